//! Files in a map, with which tests show that a session needs no disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use life_source::{Change, Diagnostic, Source, WriteError};

use super::{FileType, Files, NewFile, Watcher};

/// Clones share the files. Every save is a change, watched or not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    files: Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>,
    changes: Arc<Mutex<Vec<Change>>>,
}

impl Memory {
    pub(crate) fn save(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        let (path, bytes) = (self.absolute(path.as_ref()), bytes.into());
        self.files.lock().unwrap().insert(path.clone(), bytes.clone());
        self.changes.lock().unwrap().push(Change::Saved { path, bytes });
    }

    fn get(&self, path: &Path) -> Option<Vec<u8>> {
        self.files.lock().unwrap().get(&self.absolute(path)).cloned()
    }
}

impl Files for Memory {
    fn file_type(&self, path: &Path) -> Option<FileType> {
        self.get(path).map(|_| FileType::File)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, FileType)> {
        let files = self.files.lock().unwrap();
        files.keys().filter(|path| path.parent() == Some(folder)).map(|path| (path.clone(), FileType::File)).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.get(path).ok_or(ErrorKind::NotFound)?)))
    }

    fn standard_input(&self) -> Box<dyn Read> {
        Box::new(io::empty())
    }

    fn read_source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let bytes = self.get(path).ok_or_else(|| Diagnostic::error("there is no such file"))?;
        Ok(Source::from_bytes(path.display().to_string(), &bytes))
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>, WriteError> {
        Ok(Box::new(Draft { memory: self.clone(), path: path.to_owned(), bytes: Vec::new() }))
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        Path::new("/").join(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.absolute(path)
    }

    fn user_folder(&self) -> Option<PathBuf> {
        None
    }

    fn watch(&self, _: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Watcher>> {
        self.changes.lock().unwrap().clear();
        Ok(Box::new(self.clone()))
    }
}

impl Watcher for Memory {
    fn watch_file(&self, _: &Path, _: Option<&[u8]>) {}

    fn watch_folder(&self, _: &Path) {}

    fn unwatch(&self, _: &Path) {}

    fn changes(&self) -> Vec<Change> {
        std::mem::take(&mut self.changes.lock().unwrap())
    }
}

#[derive(Debug)]
struct Draft {
    memory: Memory,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl NewFile for Draft {
    fn commit(self: Box<Self>) -> Result<(), WriteError> {
        self.memory.save(self.path, self.bytes);
        Ok(())
    }

    fn commit_new(self: Box<Self>) -> Result<(), WriteError> {
        match self.memory.exists(&self.path) {
            true => Err(WriteError::new(self.path, ErrorKind::AlreadyExists.into())),
            false => self.commit(),
        }
    }
}
