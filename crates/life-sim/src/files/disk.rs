//! The operating system's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use life_source::{AtomicFile, Change, Diagnostic, Source, WriteError};

use super::{FileType, Files, NewFile, Watcher};

#[derive(Debug)]
pub(crate) struct Disk;

impl Disk {
    /// The current folder if it is laid out as a home, and otherwise the user's data folder.
    pub(crate) fn default_home() -> PathBuf {
        let has = |folder: &str| Path::new(folder).is_dir();
        let is_here = Path::new("config/settings.ron").is_file() || has("rules") && (has("agents") || has("saves"));
        let data = (!is_here).then(|| directories::ProjectDirs::from("", "", "life")).flatten();
        data.map_or_else(|| ".".into(), |folders| folders.data_dir().to_owned())
    }

    pub(crate) fn newest_first(folder: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<_> = Self.list(folder).into_iter().map(|(path, _)| path).collect();
        let modified =
            |path: &PathBuf| fs::metadata(path).and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        paths.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
        paths
    }
}

/// A file that no other session may use. The system drops the lock beside it when the process dies.
pub(crate) struct LockedFile {
    pub(crate) path: PathBuf,
    lock: Option<File>,
}

impl LockedFile {
    /// Fails only if another session holds it. Where files cannot be locked, it always succeeds.
    pub(crate) fn new(path: PathBuf) -> Option<Self> {
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().create(true).write(true).truncate(false).open(path.with_extension("lock")).ok();
        let is_held = lock.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)));
        (!is_held).then_some(Self { path, lock })
    }

    /// The folder may have been missing, or deleted with the lock in it.
    pub(crate) fn is_intact(&self) -> bool {
        self.path.with_extension("lock").exists()
    }

    pub(crate) fn delete(self) {
        let _ = fs::remove_file(&self.path);
        drop(self.lock);
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

fn type_of(kind: fs::FileType) -> FileType {
    match kind {
        _ if kind.is_file() => FileType::File,
        _ if kind.is_dir() => FileType::Folder,
        _ => FileType::Stream,
    }
}

impl Files for Disk {
    fn file_type(&self, path: &Path) -> Option<FileType> {
        fs::metadata(path).ok().map(|file| type_of(file.file_type()))
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, FileType)> {
        let item = |item: fs::DirEntry| {
            let kind = match item.file_type().ok()? {
                link if link.is_symlink() => self.file_type(&item.path()).filter(|&kind| kind != FileType::Folder)?,
                kind => type_of(kind),
            };
            Some((item.path(), kind))
        };
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(item).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn standard_input(&self) -> Box<dyn Read> {
        Box::new(io::stdin().lock())
    }

    fn read_source(&self, path: &Path) -> Result<Source, Diagnostic> {
        Source::read(path)
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>, WriteError> {
        Ok(Box::new(AtomicFile::create(path)?))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        life_source::resolve_path(&self.absolute(path))
    }

    fn user_folder(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn watch(&self, on_change: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Watcher>> {
        Ok(Box::new(life_source::Watcher::new(on_change)?))
    }
}

impl NewFile for AtomicFile {
    fn commit(self: Box<Self>) -> Result<(), WriteError> {
        (*self).commit()
    }

    fn commit_new(self: Box<Self>) -> Result<(), WriteError> {
        (*self).commit_new()
    }
}

impl Watcher for life_source::Watcher {
    fn watch_file(&self, path: &Path, known: Option<&[u8]>) {
        match known {
            Some(known) => self.watch_file_from(path, known),
            None => self.watch_file(path),
        }
    }

    fn watch_folder(&self, path: &Path) {
        self.watch_folder(path);
    }

    fn unwatch(&self, path: &Path) {
        self.unwatch(path);
    }

    fn changes(&self) -> Vec<Change> {
        self.changes()
    }
}
