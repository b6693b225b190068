//! A whole world as one RON file. `docs/snapshots.md` describes the format.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

const VERSION: u32 = 1;
