//! Text that is read a part at a time, because all of it may not fit in memory.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::Diagnostic;

/// The most bytes that are decoded at once.
const PIECE_BYTES: usize = 32 << 10;

/// The text that [`decode`](crate::decode) would give, of which only a part is held.
///
/// ```
/// let mut stream = life_source::TextStream::new("list", &b"one\r\ntwo"[..]);
/// stream.fill(100)?;
/// stream.consume(5);
/// assert_eq!((stream.text(), stream.is_at_end(), stream.start()), ("wo", true, (2, 2)));
/// # Ok::<(), life_source::Diagnostic>(())
/// ```
pub struct TextStream<'a> {
    name: String,
    decoder: DecodeReaderBytes<Box<dyn Read + 'a>, Vec<u8>>,
    /// Decoded bytes, of which the first `split` are the start of a character.
    piece: Vec<u8>,
    split: usize,
    held: String,
    /// The bytes at the start of `held` that have been consumed.
    consumed: usize,
    start: (usize, usize),
    follows_return: bool,
    is_at_end: bool,
}

impl<'a> TextStream<'a> {
    /// A stream that holds no text yet. Messages call it `name`.
    pub fn new(name: impl Into<String>, bytes: impl Read + 'a) -> Self {
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
        Self {
            name: name.into(),
            decoder: builder.build_with_buffer(Box::new(bytes) as _, vec![0; PIECE_BYTES]).expect("it is not tiny"),
            piece: vec![0; PIECE_BYTES],
            split: 0,
            held: String::new(),
            consumed: 0,
            start: (1, 1),
            follows_return: false,
            is_at_end: false,
        }
    }

    /// What messages call this text: usually its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that has been read and not yet consumed.
    pub fn text(&self) -> &str {
        &self.held[self.consumed..]
    }

    /// Whether nothing comes after [`text`](Self::text).
    pub const fn is_at_end(&self) -> bool {
        self.is_at_end
    }

    /// The line and column, counted from 1, at which [`text`](Self::text) starts.
    pub const fn start(&self) -> (usize, usize) {
        self.start
    }

    /// Reads on until [`text`](Self::text) has at least `bytes`, or all that is left.
    ///
    /// If the reader's error holds a [`Diagnostic`], that is the error.
    pub fn fill(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        while self.text().len() < bytes && !self.is_at_end {
            self.held.drain(..std::mem::take(&mut self.consumed));
            match self.read_piece() {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                    let unreadable = |error| Diagnostic::error(format!("cannot read the file: {error}"));
                    return Err(error.downcast().unwrap_or_else(|error| unreadable(error).in_file(&self.name)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Passes over the first `bytes` of [`text`](Self::text), or as many as end at a whole character.
    pub fn consume(&mut self, bytes: usize) {
        let passed = &self.text()[..self.text().floor_char_boundary(bytes)];
        let (line, column) = self.start;
        let start = match memchr::memrchr(b'\n', passed.as_bytes()) {
            Some(last) => {
                (line + memchr::memchr_iter(b'\n', passed.as_bytes()).count(), passed[last..].chars().count())
            }
            None => (line, column + passed.chars().count()),
        };
        (self.consumed, self.start) = (self.consumed + passed.len(), start);
    }

    fn read_piece(&mut self) -> io::Result<()> {
        let length = self.split + self.decoder.read(&mut self.piece[self.split..])?;
        self.is_at_end = length == self.split;
        let bytes = &self.piece[..length];
        let whole = str::from_utf8(bytes).or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]));
        let whole = whole.unwrap_or_default();
        let is_first = self.held.is_empty() && self.start == (1, 1);
        let mut rest = if is_first { whole.trim_start_matches('\u{feff}') } else { whole };
        while !rest.is_empty() {
            if std::mem::take(&mut self.follows_return) {
                rest = rest.strip_prefix('\n').unwrap_or(rest);
            }
            let end = memchr::memchr(b'\r', rest.as_bytes());
            self.held.push_str(&rest[..end.unwrap_or(rest.len())]);
            let Some(end) = end else { break };
            self.held.push('\n');
            (rest, self.follows_return) = (&rest[end + 1..], true);
        }
        let used = whole.len();
        self.piece.copy_within(used..length, 0);
        self.split = length - used;
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Gives a few bytes at a time.
    pub(crate) struct Trickle<'a>(pub(crate) &'a [u8], pub(crate) usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = buffer.len().min(self.1);
            self.0.read(&mut buffer[..length])
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_stream_gives_what_decoding_at_once_gives(
            mark in prop::sample::select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
            parts in prop::collection::vec(prop::sample::select(vec![&b"a"[..], b"\r", b"\n", b"\0", b"\xc3\xa9", b"\xe9"]), 1..30),
            step in 1..9_usize,
        ) {
            let bytes = [mark, &parts.concat()].concat();
            let (mut stream, mut text) = (TextStream::new("test", Trickle(&bytes, step)), String::new());
            while !stream.is_at_end() || !stream.text().is_empty() {
                stream.fill(step).unwrap();
                let part = &stream.text()[..stream.text().ceil_char_boundary(step)];
                text.push_str(part);
                stream.consume(part.len());
                let end = Diagnostic::error("").marking(&text, text.len()..text.len());
                prop_assert_eq!(Some(stream.start()), end.line().zip(end.column()));
            }
            prop_assert_eq!(text, crate::decode(&bytes));
        }
    }
}
