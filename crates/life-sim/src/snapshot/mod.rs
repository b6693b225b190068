//! A whole world as one RON file. `docs/snapshots.md` describes the format.

mod read;
mod write;

use life_source::Source;

pub(crate) use read::read;
pub(crate) use write::write;

const VERSION: u32 = 1;

/// Whether the text, even if broken, has a field that only snapshots have.
pub(crate) fn is_snapshot(source: &Source) -> bool {
    ["generation", "cells"].iter().any(|field| source.peek(field).is_some())
}
