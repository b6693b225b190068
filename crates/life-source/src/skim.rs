//! Reading a RON text whose few large values are taken out as they pass, so that only the rest is held and parsed.

use std::io::{self, Read};

use crate::token::{self, Kind};
use crate::{Diagnostic, MAX_NESTING, MAX_SOURCE_BYTES, Source, TextStream};

const PART_BYTES: usize = if cfg!(test) { 4 } else { 64 << 10 };
/// How much of the first and the last line of a string is kept, for messages to show.
const SHOWN_BYTES: usize = 256;
const MAX_TAKEN_LINE_BYTES: usize = 256;

/// Stops at the start of each value of a RON text, so that the caller may take the value out of it.
///
/// ```
/// let mut text = life_source::TextStream::new("a.ron", &b"(\n  list: [\n    1,\n    2,\n  ],\n  x: y,\n)"[..]);
/// let (mut skimmer, mut taken) = (life_source::Skimmer::new(&mut text), 0);
/// while skimmer.next_value()? {
///     if skimmer.is_at(&["list", ""]) {
///         skimmer.take_lines(|line| line.trim().trim_end_matches(',').parse().map(|n: u8| taken += n).is_ok())?;
///     }
/// }
/// let rest = skimmer.finish();
/// assert_eq!((taken, rest.text()), (3, "(\n  list: [\n  ],\n  x: y,\n)"));
/// assert_eq!(rest.root().field("x").line(), 6);
/// # Ok::<(), life_source::Diagnostic>(())
/// ```
pub struct Skimmer<'s, 'a> {
    stream: &'s mut TextStream<'a>,
    kept: String,
    /// Each offset in `kept` at which lines were taken out, and how many have been by then.
    gaps: Vec<(usize, usize)>,
    /// For each open bracket, the name of the present field, if any, and the number of commas so far.
    path: Vec<(String, usize)>,
    word: String,
}

impl<'s, 'a> Skimmer<'s, 'a> {
    /// A skimmer at the start of a text.
    pub const fn new(stream: &'s mut TextStream<'a>) -> Self {
        Self { stream, kept: String::new(), gaps: Vec::new(), path: Vec::new(), word: String::new() }
    }

    /// Keeps the text up to where the next value could start, and says whether there is such a place.
    /// At most [`MAX_SOURCE_BYTES`] are kept in all.
    pub fn next_value(&mut self) -> Result<bool, Diagnostic> {
        while let Some((kind, length)) = self.next_token()? {
            match (kind, self.path.last_mut()) {
                (Some(Kind::Word), _) => self.word.replace_range(.., &self.stream.text()[..length]),
                (Some(Kind::Colon), Some((field, _))) => *field = std::mem::take(&mut self.word),
                (Some(Kind::Comma), Some(place)) => *place = (String::new(), place.1 + 1),
                // Parsing refuses what nests deeper.
                (Some(Kind::Open), _) => self.path.extend((self.path.len() <= MAX_NESTING).then(Default::default)),
                (Some(Kind::Close), _) => _ = self.path.pop(),
                _ => {}
            }
            self.keep(length);
            if matches!(kind, Some(Kind::Colon | Kind::Comma | Kind::Open)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the next value has this path: a field's name, or `""` for an item, within each bracket.
    pub fn is_at(&self, path: &[&str]) -> bool {
        self.path.iter().map(|(field, _)| field).eq(path)
    }

    /// The number of fields or items so far within the bracket at this place in the path.
    pub fn index(&self, depth: usize) -> usize {
        self.path.get(depth).map_or(0, |&(_, commas)| commas)
    }

    /// Takes out short lines for as long as `take` accepts them, if the present line ends here.
    pub fn take_lines(&mut self, mut take: impl FnMut(&str) -> bool) -> Result<(), Diagnostic> {
        let mut taken = 0;
        loop {
            self.stream.fill(MAX_TAKEN_LINE_BYTES)?;
            let text = self.stream.text();
            let line = text[..text.floor_char_boundary(MAX_TAKEN_LINE_BYTES)].strip_prefix('\n');
            let Some((line, _)) = line.and_then(|text| text.split_once('\n')).filter(|(line, _)| take(line)) else {
                self.note_gap(taken);
                return Ok(());
            };
            self.stream.consume(line.len() + 1);
            taken += 1;
        }
    }

    /// If the next value is a raw string, hands its content to `read`, and keeps only its start.
    pub fn take_raw_string<T>(&mut self, read: impl FnOnce(&mut dyn Read) -> T) -> Result<Option<T>, Diagnostic> {
        self.stream.fill(2 * SHOWN_BYTES)?;
        let text = self.stream.text();
        let fenced = text.trim_start().strip_prefix('r').unwrap_or_default();
        let Some(body) = fenced.trim_start_matches('#').strip_prefix('"') else { return Ok(None) };
        let closing = format!("\"{}", &fenced[..fenced.len() - body.len() - 1]);
        let shown = body[..body.floor_char_boundary(SHOWN_BYTES)].split(['\n', '"']).next().unwrap_or_default();
        let (opening, shown) = (text.len() - body.len(), shown.to_owned());
        self.keep(opening);
        self.kept += &shown;

        let first_line = self.stream.start().0;
        let mut content = Content { stream: self.stream, closing: &closing, given: 0, available: 0, failure: None };
        let value = read(&mut content);
        // A failure is kept in `content`.
        let _ = io::copy(&mut content, &mut io::sink());
        content.failure.map_or(Ok(()), Err)?;
        let (last_line, column) = self.stream.start();
        if last_line > first_line {
            self.note_gap(last_line - first_line - 1);
            self.kept += &format!("\n{}", " ".repeat((column - 1).min(SHOWN_BYTES)));
        }
        self.keep(closing.len().min(self.stream.text().len()));
        Ok(Some(value))
    }

    /// The text that was kept. Its messages count lines as the whole text does.
    pub fn finish(self) -> Source {
        Source::with_gaps(self.stream.name(), self.kept, self.gaps)
    }

    fn next_token(&mut self) -> Result<Option<(Option<Kind>, usize)>, Diagnostic> {
        self.stream.fill(PART_BYTES)?;
        while !self.stream.text().is_empty() {
            let (text, room) = (self.stream.text(), (MAX_SOURCE_BYTES as usize).saturating_sub(self.kept.len()));
            let (kind, length) = token::next(text);
            if length > room {
                let (limit, name) = (MAX_SOURCE_BYTES >> 20, self.stream.name());
                let message = format!("apart from any cells and agents, the file passes the limit of {limit} MiB");
                return Err(Diagnostic::error(message).in_file(name));
            }
            if length < text.len() || self.stream.is_at_end() {
                return Ok(Some((kind, text.ceil_char_boundary(length))));
            }
            self.stream.fill((2 * length).min(room + 1))?;
        }
        Ok(None)
    }

    fn keep(&mut self, length: usize) {
        self.kept += &self.stream.text()[..length];
        self.stream.consume(length);
    }

    fn note_gap(&mut self, lines: usize) {
        if lines > 0 {
            self.gaps.push((self.kept.len(), lines + self.gaps.last().map_or(0, |&(_, before)| before)));
        }
    }
}

/// The text up to the end of a raw string.
struct Content<'c, 'a> {
    stream: &'c mut TextStream<'a>,
    closing: &'c str,
    /// Of the stream's text, the bytes that have been read, and those that are known to be content.
    given: usize,
    available: usize,
    failure: Option<Diagnostic>,
}

impl Read for Content<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.available {
            self.stream.consume(std::mem::take(&mut self.given));
            self.available = 0;
            if let Err(failure) = self.stream.fill(PART_BYTES + self.closing.len()) {
                return Err(io::Error::other(self.failure.get_or_insert(failure).clone()));
            }
            let text = self.stream.text();
            let sure = text.len() - if self.stream.is_at_end() { 0 } else { self.closing.len() };
            let end = memchr::memmem::find(text.as_bytes(), self.closing.as_bytes());
            self.available = end.unwrap_or(text.floor_char_boundary(sure));
        }
        let length = (&self.stream.text().as_bytes()[self.given..self.available]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::tests::Trickle;

    #[test]
    fn a_string_is_taken_out_and_later_places_keep_their_lines() {
        let content = "é\"# (\n".repeat(400) + "end";
        let text = format!("(\n  inner: (big: r\"kept\"), // big: r\"\n  big: r##\"{content}\"##, last: 1,\n)");
        for step in [1, 3, 4096] {
            let mut stream = TextStream::new("test", Trickle(text.as_bytes(), step));
            let (mut skimmer, mut taken) = (Skimmer::new(&mut stream), Vec::new());
            while skimmer.next_value().unwrap() {
                if skimmer.is_at(&["big"]) {
                    taken.extend(skimmer.take_raw_string(|text| io::read_to_string(text).unwrap()).unwrap());
                }
            }
            assert_eq!(taken, [&*content]);
            let place = |source: &Source| source.root().field("last").error("").summary();
            assert_eq!(place(&skimmer.finish()), place(&Source::new("test", &text)));
        }
    }
}
