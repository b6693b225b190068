//! The files that a page keeps in the browser's storage. The other side is `site/store.js` in `life-web`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use life_host::page;
use life_source::{Change, Diagnostic, Source, WriteError};

use super::{FileType, Files, NewFile, Watcher};

/// Home, and also the current folder.
const HOME: &str = "/life";

#[derive(Debug)]
pub(crate) struct Disk;

impl Disk {
    pub(crate) fn default_home() -> PathBuf {
        HOME.into()
    }

    /// The files at any depth below a folder.
    pub(crate) fn newest_first(folder: &Path) -> Vec<PathBuf> {
        page::ask("list", &key(folder)).lines().map(PathBuf::from).collect()
    }
}

fn key(path: &Path) -> String {
    Disk.resolve(path).to_string_lossy().into_owned()
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    page::call("read", &key(path), &[])
        .ok_or_else(|| io::Error::new(ErrorKind::NotFound, "this browser has none of that name"))
}

impl Files for Disk {
    /// A folder is there for as long as a file is in it.
    fn file_type(&self, path: &Path) -> Option<FileType> {
        let is_file = page::call("has", &key(path), &[]).is_some();
        if is_file { Some(FileType::File) } else { Self::newest_first(path).first().map(|_| FileType::Folder) }
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, FileType)> {
        let (files, whole) = (Self::newest_first(folder), self.resolve(folder));
        let names: BTreeSet<_> =
            files.iter().filter_map(|file| file.strip_prefix(&whole).ok()?.iter().next()).collect();
        names
            .into_iter()
            .map(|name| folder.join(name))
            .filter_map(|path| Some((path.clone(), self.file_type(&path)?)))
            .collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Reader(Cursor::new(read(path)?))))
    }

    fn standard_input(&self) -> Box<dyn Read> {
        Box::new(io::empty())
    }

    fn read_source(&self, path: &Path) -> Result<Source, Diagnostic> {
        Source::read_from(path.display().to_string(), self.open(path))
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>, WriteError> {
        Ok(Box::new(Writer { path: path.to_owned(), bytes: Vec::new() }))
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        Path::new(HOME).join(path).components().collect()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.absolute(path).components().fold(PathBuf::new(), |mut tidy, part| {
            if part == Component::ParentDir {
                _ = tidy.pop()
            } else {
                tidy.push(part)
            }
            tidy
        })
    }

    fn user_folder(&self) -> Option<PathBuf> {
        None
    }

    /// The page wakes every task when a file changes.
    fn watch(&self, _: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Watcher>> {
        page::ask("changes", "");
        Ok(Box::<Watched>::default())
    }
}

/// Lets the page have its turns while a large file is read.
struct Reader(Cursor<Vec<u8>>);

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        life_host::yield_now();
        self.0.read(buffer)
    }
}

#[derive(Debug)]
struct Writer {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        life_host::yield_now();
        if self.bytes.len() + bytes.len() > page::MAX_FILE_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl NewFile for Writer {
    /// The page has the file at once. It tells the user itself if the browser then refuses to keep it.
    fn commit(self: Box<Self>) -> Result<(), WriteError> {
        page::call("write", &key(&self.path), &self.bytes);
        Ok(())
    }

    fn commit_new(self: Box<Self>) -> Result<(), WriteError> {
        if Disk.exists(&self.path) {
            Err(WriteError::new(self.path, ErrorKind::AlreadyExists.into()))
        } else {
            self.commit()
        }
    }
}

#[derive(Default)]
struct Watched {
    files: RefCell<BTreeSet<PathBuf>>,
    folders: RefCell<BTreeSet<PathBuf>>,
    /// Files that had changed before they were watched.
    late: RefCell<Vec<PathBuf>>,
}

impl Watcher for Watched {
    fn watch_file(&self, path: &Path, known: Option<&[u8]>) {
        self.files.borrow_mut().insert(path.to_owned());
        if known.is_some_and(|known| read(path).ok().as_deref() != Some(known)) {
            self.late.borrow_mut().push(path.to_owned());
        }
    }

    fn watch_folder(&self, path: &Path) {
        self.folders.borrow_mut().insert(path.to_owned());
    }

    fn unwatch(&self, path: &Path) {
        self.files.borrow_mut().remove(path);
        self.folders.borrow_mut().remove(path);
    }

    fn changes(&self) -> Vec<Change> {
        let changed: BTreeSet<_> =
            page::ask("changes", "").lines().map(PathBuf::from).chain(self.late.take()).collect();
        let (files, folders) = (self.files.borrow(), self.folders.borrow());
        let files = files.intersection(&changed).cloned().map(|path| match read(&path) {
            Ok(bytes) => Change::Saved { path, bytes },
            Err(error) => Change::Unreadable { path, cause: error.kind() },
        });
        let folders = folders.iter().filter(|folder| changed.iter().any(|path| path.parent() == Some(folder)));
        files.chain(folders.map(|path| Change::Folder { path: path.clone() })).collect()
    }
}

/// A file that no other tab may use. The browser drops the lock with the page.
pub(crate) struct LockedFile {
    pub(crate) path: PathBuf,
}

impl LockedFile {
    /// Fails only if another tab holds it.
    pub(crate) fn new(path: PathBuf) -> Option<Self> {
        page::call("lock", &key(&path), &[]).map(|_| Self { path })
    }

    pub(crate) const fn is_intact(&self) -> bool {
        true
    }

    pub(crate) fn delete(self) {
        page::ask("remove", &key(&self.path));
    }
}
