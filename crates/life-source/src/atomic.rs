//! Writes that leave the old file or the new one, never a part of either.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{PathPersistError, TempPath};

use crate::links::{folder_of, link_chain};

/// In milliseconds, about a second in all.
const WAITS_FOR_A_READER: [u64; 6] = [2, 10, 40, 150, 300, 500];

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", path.display().to_string().replace(char::is_control, "?"), explain(cause))]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    /// Names the file in an error from writing to it.
    pub fn new(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self { path: path.into(), cause }
    }

    /// The kind of the underlying error.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }
}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full; free some space or save elsewhere",
        ErrorKind::FileTooLarge => "the file is larger than this system allows; save elsewhere or in a smaller format",
        _ if may_be_in_use(cause) => "it or its folder is read-only, or another program has it open; save elsewhere",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "it or its folder is read-only; save elsewhere",
        ErrorKind::NotFound | ErrorKind::NotADirectory => "its folder does not exist",
        ErrorKind::IsADirectory => "it is a folder; give the name of a file",
        _ => return cause.to_string(),
    }
    .to_owned()
}

/// Windows refuses to replace a file that is open, with one of these errors.
fn may_be_in_use(cause: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(cause.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// Replaces the file at `path` with `bytes`, as an [`AtomicFile`] does.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes).map_err(|cause| WriteError::new(path, cause))?;
    file.commit()
}

/// A buffered file that takes its place only on [`commit`](Self::commit). Dropped before that, it leaves no trace.
///
/// It keeps the permissions of the file that it replaces, and writes through a symbolic link. A device or a
/// pipe, such as `/dev/stdout`, cannot be replaced and is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    replacement: Option<Replacement>,
}

#[derive(Debug)]
struct Replacement {
    temporary: TempPath,
    target: PathBuf,
}

impl AtomicFile {
    /// Starts a file. Its folder must exist.
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        let (file, replacement) = open(path).map_err(|cause| WriteError::new(path, cause))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, file), replacement })
    }

    /// Syncs what was written and renames it into place.
    pub fn commit(self) -> Result<(), WriteError> {
        self.finish(replace)
    }

    /// Like [`commit`](Self::commit), but fails with [`ErrorKind::AlreadyExists`] rather than replace a file.
    pub fn commit_new(self) -> Result<(), WriteError> {
        self.finish(|temporary, target| temporary.persist_noclobber(target))
    }

    fn finish(self, rename: impl FnOnce(TempPath, &Path) -> Result<(), PathPersistError>) -> Result<(), WriteError> {
        let failed = |cause| WriteError::new(&self.path, cause);
        let file = self.writer.into_inner().map_err(|error| failed(error.into_error()))?;
        let Some(Replacement { temporary, target }) = self.replacement else { return Ok(()) };
        file.sync_all().map_err(failed)?;
        drop(file);
        rename(temporary, &target).map_err(|error| failed(error.error))?;
        // Makes the rename durable. Not every system can sync a folder, and the file is whole either way.
        let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Waits for a reader that is in the way, such as our own watcher or a virus scanner.
fn replace(mut temporary: TempPath, target: &Path) -> Result<(), PathPersistError> {
    for wait in WAITS_FOR_A_READER {
        match temporary.persist(target) {
            Err(failed) if may_be_in_use(&failed.error) => temporary = failed.path,
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(wait));
    }
    temporary.persist(target)
}

fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    #[cfg(windows)]
    if let Some(stream) = open_stream(path) {
        return Ok((stream?, None));
    }
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if old.as_ref().is_some_and(Metadata::is_dir) || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let chain = link_chain(path);
    #[cfg(unix)]
    if let Some(stream) = chain.iter().find_map(|link| open_descriptor(link)) {
        return Ok((stream?, None));
    }
    match &old {
        Some(old) if !old.is_file() => return Ok((File::options().write(true).open(path)?, None)),
        // A rename would succeed, against the wish of whoever protected the file.
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let target = chain.last().map_or(path, PathBuf::as_path).to_owned();
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".life-")
        .suffix(".tmp")
        .make_in(folder_of(&target), |name| File::create_new(name))?
        .into_parts();
    if let Some(old) = old {
        inherit_access(&file, &old);
    }
    Ok((file, Some(Replacement { temporary, target })))
}

/// Opens a path that stands for one of the process's open files, which may itself be a regular file.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;

    let name = ["/dev/fd", "/proc/self/fd", "/dev"].iter().find_map(|folder| path.strip_prefix(folder).ok())?;
    // A duplicate shares its position, so what the process prints later follows what is written here.
    match name.to_str()? {
        "1" | "stdout" => Some(io::stdout().as_fd().try_clone_to_owned().map(File::from)),
        "2" | "stderr" => Some(io::stderr().as_fd().try_clone_to_owned().map(File::from)),
        number => number.parse::<u32>().is_ok().then(|| File::options().append(true).open(path)),
    }
}

/// Windows has no paths for standard output and error, so Unix's stand for them. Its `NUL` has no metadata.
#[cfg(windows)]
fn open_stream(path: &Path) -> Option<io::Result<File>> {
    use std::os::windows::io::AsHandle;

    match path.to_str()? {
        "/dev/stdout" | "/dev/fd/1" => Some(io::stdout().as_handle().try_clone_to_owned().map(File::from)),
        "/dev/stderr" | "/dev/fd/2" => Some(io::stderr().as_handle().try_clone_to_owned().map(File::from)),
        name => name.eq_ignore_ascii_case("nul").then(|| File::options().write(true).open(path)),
    }
}

/// Some file systems have no owners or permissions, and only root may give a file away; neither stops a save.
fn inherit_access(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    }
    let _ = file.set_permissions(old.permissions());
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn the_old_content_stays_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.rle");
        write_atomically(&path, b"old").unwrap();
        for (commit, expected) in [(false, "old"), (true, "new")] {
            let mut file = AtomicFile::create(&path).unwrap();
            file.write_all(b"new").unwrap();
            file.flush().unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
            if commit {
                file.commit().unwrap()
            } else {
                drop(file)
            }
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
            assert_eq!(names(folder.path()), ["world.rle"]);
        }
    }

    #[test]
    fn a_file_is_replaced_although_something_is_reading_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.rle");
        write_atomically(&path, b"old").unwrap();
        let (mut file, reader) = (AtomicFile::create(&path).unwrap(), File::open(&path).unwrap());
        file.write_all(b"new").unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(100));
            drop(reader);
        });
        file.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[test]
    fn the_null_device_takes_anything_and_stays_empty() {
        let path = Path::new(if cfg!(windows) { "NUL" } else { "/dev/null" });
        write_atomically(path, b"lost").unwrap();
        assert_eq!(io::read_to_string(File::open(path).unwrap().take(4)).unwrap(), "");
    }

    #[test]
    fn commit_new_spares_a_file_that_appeared_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rule.ron");
        let file = AtomicFile::create(&path).unwrap();
        fs::write(&path, "mine").unwrap();
        assert_eq!(file.commit_new().unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }

    #[test]
    fn errors_name_the_file_and_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let protected = folder.path().join("protected.rle");
        fs::write(&protected, "old").unwrap();
        let mut permissions = fs::metadata(&protected).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&protected, permissions).unwrap();
        for (path, cause) in [
            (folder.path().join("missing/world.rle"), "its folder does not exist"),
            (folder.path().to_owned(), "it is a folder"),
            (protected, "read-only"),
        ] {
            let message = write_atomically(&path, b"new").unwrap_err().to_string();
            assert!(message.contains(cause) && message.contains(path.to_str().unwrap()), "{message}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        symlink("target", &link).unwrap();
        write_atomically(&link, b"through a dangling link").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(unix)]
    #[test]
    fn an_open_descriptor_is_written_in_place() {
        use std::os::fd::AsRawFd;

        let (mut reader, writer) = io::pipe().unwrap();
        write_atomically(Path::new(&format!("/dev/fd/{}", writer.as_raw_fd())), b"piped").unwrap();
        let mut bytes = [0; 5];
        reader.read_exact(&mut bytes).unwrap();
        assert_eq!(&bytes, b"piped");
    }
}
