//! A whole world as one RON file. `docs/snapshots.md` describes the format.

mod read;
mod write;

pub(crate) use read::Skimmed;
pub(crate) use write::SnapshotEncoder;

const VERSION: u32 = 1;
