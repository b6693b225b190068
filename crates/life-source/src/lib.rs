//! Text files as people save them, and diagnostics that point into them.

mod atomic;
mod links;
mod watch;

pub use atomic::{AtomicFile, WriteError, write_atomically};
pub use watch::{Change, Watcher};
