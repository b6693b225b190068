//! A named text.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::outline::Node;
use crate::{Diagnostic, text};

/// The largest rule, species or settings file that [`Source::read`] accepts.
pub const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// Text with `\n` line ends, and the name that messages about it use. Clones share the text.
#[derive(Clone)]
pub struct Source(Arc<Shared>);

struct Shared {
    name: String,
    text: String,
    /// Each offset after which lines of the file are missing, and how many are by then.
    gaps: Vec<(usize, usize)>,
    line_starts: OnceLock<Vec<usize>>,
    outline: OnceLock<Node>,
}

impl Source {
    /// A source from text, whatever its line ends.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::with_gaps(name, text::normalise(text.into().into()).into_owned(), Vec::new())
    }

    pub(crate) fn with_gaps(name: impl Into<String>, text: String, gaps: Vec<(usize, usize)>) -> Self {
        Self(Arc::new(Shared { name: name.into(), text, gaps, line_starts: OnceLock::new(), outline: OnceLock::new() }))
    }

    /// A source from the bytes of a file; see [`decode`](crate::decode).
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, text::decode(bytes))
    }

    /// Reads a file of at most [`MAX_SOURCE_BYTES`], and names the source by its path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_from(path.as_ref().display().to_string(), File::open(path))
    }

    /// As [`read`](Self::read), from whatever came of opening a file of this name.
    pub fn read_from(name: String, file: std::io::Result<impl Read>) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        match file.and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 <= MAX_SOURCE_BYTES => Ok(Self::from_bytes(&name, &bytes)),
            Ok(_) => Err(format!("the file is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)),
            Err(error) => Err(format!("cannot read the file: {error}")),
        }
        .map_err(|message| Diagnostic::error(message).in_file(name))
    }

    /// What messages call this source: usually its path.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line, counted from 1, that holds a byte of the text.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) + self.lines_missing_before(offset)
    }

    /// An error that marks these bytes of the text.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let start = (1 + self.lines_missing_before(span.start), 1);
        Diagnostic::error(message).in_file(self.name()).marking(self.text(), span).counted_from(start)
    }

    /// An error that marks `part`, a slice of [`text`](Self::text). Any other string marks nothing.
    pub fn error_at(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        match self.span_of(part) {
            Some(span) => self.error(span, message),
            None => Diagnostic::error(message).in_file(self.name()),
        }
    }

    /// Where `part` lies, if it is a slice of [`text`](Self::text).
    pub fn span_of(&self, part: &str) -> Option<Range<usize>> {
        let start = part.as_ptr().addr().checked_sub(self.text().as_ptr().addr())?;
        (start + part.len() <= self.text().len()).then(|| start..start + part.len())
    }

    /// The offset of a line, counted from 1.
    pub(crate) fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text().len())
    }

    fn lines_missing_before(&self, offset: usize) -> usize {
        let earlier = &self.0.gaps[..self.0.gaps.partition_point(|&(gap, _)| gap < offset)];
        earlier.last().map_or(0, |&(_, lines)| lines)
    }

    fn line_starts(&self) -> &[usize] {
        let later = || self.text().match_indices('\n').map(|(offset, _)| offset + 1);
        self.0.line_starts.get_or_init(|| std::iter::once(0).chain(later()).collect())
    }

    pub(crate) fn outline(&self) -> &Node {
        self.0.outline.get_or_init(|| Node::of(self.text()))
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.text()) == (other.name(), other.text())
    }
}

impl Eq for Source {}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name(), self.text().len())
    }
}
