//! One watched path, and when a difference in it counts as a change.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::Change;
use crate::MAX_SOURCE_BYTES;
use crate::links::{folder_of, link_chain};

/// How long new content must stay the same to count as a finished save.
const SETTLE: Duration = Duration::from_millis(25);

/// The same for an empty or missing file, which is usually a save that has only begun.
const SETTLE_ABSENT: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
}

#[derive(Debug, PartialEq, Eq)]
enum Sight {
    File(Result<Vec<u8>, ErrorKind>),
    Folder(Option<Vec<Entry>>),
}

/// A file's name, with its length and time of modification.
type Entry = (OsString, Option<(u64, SystemTime)>);

#[derive(Debug)]
pub(super) struct Subject {
    kind: Kind,
    reported: Sight,
    /// What differs from `reported`, and since when.
    candidate: Option<(Sight, Instant)>,
}

impl Subject {
    pub(super) fn as_it_is(path: &Path, kind: Kind) -> Self {
        Self { kind, reported: Sight::of(path, kind), candidate: None }
    }

    pub(super) fn file_holding(bytes: &[u8]) -> Self {
        Self { kind: Kind::File, reported: Sight::File(Ok(bytes.to_vec())), candidate: None }
    }

    /// The folders in which a change would show. A watch on a file itself would die with a rename over it.
    pub(super) fn folders(&self, path: &Path) -> Vec<PathBuf> {
        match self.kind {
            Kind::File => link_chain(path).iter().map(|link| folder_of(link).to_owned()).collect(),
            Kind::Folder => vec![path.to_owned()],
        }
    }

    pub(super) const fn is_settling(&self) -> bool {
        self.candidate.is_some()
    }

    pub(super) fn look(&mut self, path: &Path, now: Instant) -> Option<Change> {
        let sight = Sight::of(path, self.kind);
        let since = self.candidate.take().filter(|(earlier, _)| *earlier == sight).map_or(now, |(_, since)| since);
        if sight == self.reported {
            return None;
        }
        // A folder has no half-written state, and a busy one would never settle.
        if self.kind == Kind::File && now - since < sight.time_to_settle() {
            self.candidate = Some((sight, since));
            return None;
        }
        self.reported = sight;
        Some(self.reported.as_change(path.to_owned()))
    }
}

impl Sight {
    fn of(path: &Path, kind: Kind) -> Self {
        match kind {
            Kind::File => Self::File(read(path).map_err(|error| error.kind())),
            Kind::Folder => Self::Folder(list(path).ok()),
        }
    }

    fn time_to_settle(&self) -> Duration {
        if matches!(self, Self::File(Ok(bytes)) if !bytes.is_empty()) { SETTLE } else { SETTLE_ABSENT }
    }

    fn as_change(&self, path: PathBuf) -> Change {
        match self {
            Self::File(Ok(bytes)) => Change::Saved { path, bytes: bytes.clone() },
            Self::File(Err(cause)) => Change::Unreadable { path, cause: *cause },
            Self::Folder(_) => Change::Folder { path },
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe could wait for ever.
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { ErrorKind::IsADirectory } else { ErrorKind::Unsupported }.into());
    }
    if metadata.len() > MAX_SOURCE_BYTES {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(MAX_SOURCE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if !matches!(name.as_encoded_bytes(), [b'.' | b'#', ..] | [.., b'~']) {
            let stamp = entry.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
            entries.push((name, stamp.ok()));
        }
    }
    entries.sort();
    Ok(entries)
}
