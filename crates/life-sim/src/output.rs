//! The one way to write a file that the user has named.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use life_formats::AgentList;
use life_source::{Source, WriteError};

use crate::files::{Disk, FileType, Files, NewFile};
use crate::kind::Kind;

/// The extensions of files that people write by hand, and of snapshots.
const GUARDED_EXTENSIONS: [&str; 5] = ["ron", "json", "rule", "table", "tree"];
/// How much of an existing file is read to tell what it is.
const HEAD_BYTES: u64 = 1 << 20;
/// The same for a file of another name, which is most often a large pattern.
const SHORT_HEAD_BYTES: u64 = 32 << 10;

/// What an [`OutputFile`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputKind {
    /// A whole world, as RON.
    Snapshot,
    /// Cells, in any format.
    Pattern,
    /// A PNG or a GIF.
    Picture,
    /// CSV with a header.
    Table,
    /// A list of agents, classic or as a table.
    AgentList,
    /// States or a field, for NumPy.
    Array,
}

/// A file that takes its place on [`commit`](Self::commit), and leaves no trace if it is dropped before that.
///
/// A RON, JSON or `.rule` file, by its name or by its content, is replaced only by its own kind of output. So a slip
/// on the command line cannot destroy a rule, a model, a species, settings or a snapshot.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    file: Box<dyn NewFile>,
}

impl OutputFile {
    /// Starts a file. Its folder must exist.
    pub fn create(path: &Path, kind: OutputKind) -> Result<Self, WriteError> {
        Self::create_in(&Disk, path, kind)
    }

    /// Fails as [`create`](Self::create) would, so that a long run is not wasted, and writes nothing.
    pub fn check(path: &Path, kind: OutputKind) -> Result<(), WriteError> {
        // Opening a pipe would wait for its reader, and closing it would send that reader away.
        if Disk.file_type(path) == Some(FileType::Stream) { Ok(()) } else { Self::create(path, kind).map(drop) }
    }

    /// Whether two paths lead to one file, which need not exist yet.
    pub fn is_same(one: &Path, other: &Path) -> bool {
        Disk.resolve(one) == Disk.resolve(other)
    }

    pub(crate) fn create_in(files: &dyn Files, path: &Path, kind: OutputKind) -> Result<Self, WriteError> {
        let failed = |cause| WriteError::new(path, cause);
        if let Some(existing) = obstacle(files, path, kind).map_err(failed)? {
            let cause = format!("this is {existing}, which would be lost; choose another name, or delete it first");
            return Err(failed(io::Error::new(ErrorKind::AlreadyExists, cause)));
        }
        Ok(Self { path: path.to_owned(), file: files.create(path)? })
    }

    /// Writes the whole content, and commits it.
    pub fn save(self, bytes: &[u8]) -> Result<(), WriteError> {
        self.save_with(|out| out.write_all(bytes))
    }

    /// Lets `write` write the whole content, and commits it.
    pub(crate) fn save_with(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        write(&mut self).map_err(|cause| self.error(cause))?;
        self.commit()
    }

    /// Puts what was written in its place.
    pub fn commit(self) -> Result<(), WriteError> {
        self.file.commit()
    }

    /// Names the file in an error from writing to it.
    pub(crate) fn error(&self, cause: io::Error) -> WriteError {
        WriteError::new(&self.path, cause)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// What is at the path, if this output may not replace it.
fn obstacle(files: &dyn Files, path: &Path, output: OutputKind) -> io::Result<Option<&'static str>> {
    // An open descriptor such as `/dev/stdout` is added to, wherever it leads.
    let is_descriptor =
        ["/dev", "/dev/fd", "/proc/self/fd"].iter().any(|folder| path.parent() == Some(Path::new(folder)));
    if is_descriptor || !files.is_file(path) {
        return Ok(None);
    }
    let has_guarded_name = is_guarded_name(path) || is_guarded_name(&files.resolve(path));
    let length = if has_guarded_name { HEAD_BYTES } else { SHORT_HEAD_BYTES };
    let head = match files.open(path).map(|file| head_of(file, length)) {
        Ok(head) => head,
        Err(cause) => return if has_guarded_name { Err(cause) } else { Ok(None) },
    };
    let source = Source::from_bytes("", &head);
    let kind = Kind::of(&source, path);
    let is_guarded =
        has_guarded_name || matches!(kind, Kind::Rule | Kind::Model | Kind::Species | Kind::Settings | Kind::Snapshot);
    if !is_guarded || source.text().trim().is_empty() || output.could_have_written(kind, &head) {
        return Ok(None);
    }
    Ok(Some(if kind == Kind::Pattern { "another kind of file" } else { kind.description() }))
}

fn is_guarded_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let extension = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.');
    extension.is_some_and(|(_, extension)| GUARDED_EXTENSIONS.contains(&extension))
}

/// As much of the start as can be read, decompressed.
fn head_of(file: Box<dyn Read>, length: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = life_formats::decompressing("", file).map(|plain| plain.take(length).read_to_end(&mut head));
    head
}

impl OutputKind {
    fn could_have_written(self, kind: Kind, head: &[u8]) -> bool {
        // The start of a long file cannot be parsed, but nobody writes so much by hand.
        let is_cut = head.len() as u64 == HEAD_BYTES;
        let first_word = head.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let is_table = first_word > 0 && head.get(first_word) == Some(&b',') || head.starts_with(b"# life ");
        let is_picture = head.starts_with(b"\x89PNG") || head.starts_with(b"GIF8");
        match (self, kind) {
            (Self::Snapshot, Kind::Snapshot) | (Self::AgentList, Kind::AgentList) => true,
            (Self::Array, _) => head.starts_with(life_formats::NPY_SIGNATURE),
            (Self::Table, Kind::Pattern) => is_table,
            (Self::Picture, Kind::Pattern) => is_picture,
            (Self::Pattern, Kind::Pattern) if is_cut => !is_table && !is_picture,
            (Self::Pattern, Kind::Pattern) => life_formats::read_within("", head, 16 << 20).is_ok() && !is_picture,
            // One agent alone also reads as a world.
            (Self::AgentList, Kind::Pattern) => AgentList::read("", head).is_ok(),
            _ => false,
        }
    }
}

/// The text, quoted with an apostrophe if a spreadsheet would take it for a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let text = life_source::terminal_safe(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}
