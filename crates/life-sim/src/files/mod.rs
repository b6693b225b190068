//! All that a simulation asks of the place where files are kept.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(test)]
mod memory;

use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use life_source::{Change, Diagnostic, Source, WriteError};

#[cfg(target_family = "wasm")]
pub(crate) use browser::{Disk, LockedFile};
#[cfg(not(target_family = "wasm"))]
pub(crate) use disk::{Disk, LockedFile};
#[cfg(test)]
pub(crate) use memory::Memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    File,
    Folder,
    /// A pipe or a device: it cannot be read twice, and opening it may wait.
    Stream,
}

pub(crate) trait Files: Debug + Send + Sync + RefUnwindSafe {
    /// What is at a path, through any links; `None` if nothing is.
    fn file_type(&self, path: &Path) -> Option<FileType>;
    /// What a folder holds, but for links to folders, which could go round in circles.
    fn list(&self, folder: &Path) -> Vec<(PathBuf, FileType)>;
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    fn standard_input(&self) -> Box<dyn Read>;
    /// A rule, a species or settings, within their limit.
    fn read_source(&self, path: &Path) -> Result<Source, Diagnostic>;
    /// Starts a file that may replace any other. What the user names goes through `OutputFile` instead.
    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>, WriteError>;
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    /// The path from the root, as it is spelt.
    fn absolute(&self, path: &Path) -> PathBuf;
    /// The one spelling that every path to a file has, whether or not the file exists.
    fn resolve(&self, path: &Path) -> PathBuf;
    /// The folder that `~` stands for.
    fn user_folder(&self) -> Option<PathBuf>;
    /// Starts to watch nothing. `on_change` is called whenever changes are waiting.
    fn watch(&self, on_change: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Watcher>>;

    fn exists(&self, path: &Path) -> bool {
        self.file_type(path).is_some()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.file_type(path) == Some(FileType::File)
    }
}

/// What standard input is called in messages.
pub(crate) const STANDARD_INPUT: &str = "standard input";

/// A file that takes its place whole when it is committed, and otherwise leaves no trace.
pub(crate) trait NewFile: Write + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn commit(self: Box<Self>) -> Result<(), WriteError>;
    /// Fails with [`io::ErrorKind::AlreadyExists`] rather than replace a file.
    fn commit_new(self: Box<Self>) -> Result<(), WriteError>;
}

/// What [`life_source::Watcher`] does for the disk.
pub(crate) trait Watcher {
    /// Reports a file whenever it differs from `known`, or else from what it holds now.
    fn watch_file(&self, path: &Path, known: Option<&[u8]>);
    fn watch_folder(&self, path: &Path);
    fn unwatch(&self, path: &Path);
    fn changes(&self) -> Vec<Change>;
}
