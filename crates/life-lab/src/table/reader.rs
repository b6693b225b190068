//! Reading a table row by row.

use std::io::{self, Read};
use std::path::Path;

use life_source::{Diagnostic, TextStream};

use super::Table;
use crate::shard::Label;

/// A longer row is no table's, and might never end.
const MAX_ROW_BYTES: usize = 1 << 20;

/// What to make of a last line that has no line break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It is a row, unless the table is a shard's.
    Any,
    /// It was cut short by a crash or a copy.
    LineBreak,
}

/// The rows of a table, each with a field for every column.
pub(crate) struct Reader<'a> {
    /// The label and the columns.
    pub(crate) heading: Table,
    pub(crate) delimiter: u8,
    records: csv::Reader<Lines<'a>>,
    record: csv::StringRecord,
}

impl<'a> Reader<'a> {
    /// The file may be gzipped.
    pub(crate) fn open(path: &Path, ending: Ending) -> Result<Self, Diagnostic> {
        Self::new(&path.to_string_lossy(), life_formats::open_file(path)?, ending)
    }

    pub(crate) fn new(name: &str, bytes: impl Read + 'a, ending: Ending) -> Result<Self, Diagnostic> {
        let mut text = TextStream::new(name, bytes);
        text.fill(MAX_ROW_BYTES)?;
        let first = text.text().split_inclusive('\n').next().unwrap_or_default();
        let label = Label::parse(first);
        text.consume(if label.is_some() { first.len() } else { 0 });
        let names = text.text().trim_start().lines().next().unwrap_or_default();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(|&mark| names.matches(char::from(mark)).count());
        let (delimiter, ending) = (delimiter.unwrap_or(b','), if label.is_some() { Ending::LineBreak } else { ending });
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let mut reader = Self {
            heading: Table { label, ..Table::default() },
            delimiter,
            records: builder.from_reader(Lines { text, ending, row_bytes: 0 }),
            record: csv::StringRecord::new(),
        };
        reader.heading.columns = reader.fields()?.unwrap_or_default();
        Ok(reader)
    }

    /// An error in this file.
    pub(crate) fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(self.records.get_ref().text.name())
    }

    /// An error in the row that was read last.
    pub(crate) fn fault_in_row(&self, message: impl Into<String>) -> Diagnostic {
        let line =
            self.record.position().map_or(1, |at| at.line() as usize) + usize::from(self.heading.label.is_some());
        let text = Vec::from_iter(&self.record).join(&char::from(self.delimiter).to_string());
        self.fault(message).marking(&text, 0..0).counted_from((line, 1))
    }

    /// The next row that is not blank.
    fn fields(&mut self) -> Result<Option<Vec<String>>, Diagnostic> {
        loop {
            self.records.get_mut().row_bytes = 0;
            match self.records.read_record(&mut self.record).map_err(|error| self.explain(error))? {
                false => return Ok(None),
                true if self.record.iter().all(|field| field.trim().is_empty()) => {}
                true => return Ok(Some(self.record.iter().map(|field| field.trim().to_owned()).collect())),
            }
        }
    }

    fn explain(&self, error: csv::Error) -> Diagnostic {
        let general = self.fault(error.to_string());
        if let csv::ErrorKind::Io(error) = error.into_kind() { error.downcast().unwrap_or(general) } else { general }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Vec<String>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let wanted = self.heading.columns.len();
        Some(self.fields().transpose()?.and_then(|fields| match fields.len() {
            found if found == wanted => Ok(fields),
            found => Err(self.fault_in_row(format!("this row has {found} fields, but the heading has {wanted}"))),
        }))
    }
}

/// The text, as far as it counts.
struct Lines<'a> {
    text: TextStream<'a>,
    ending: Ending,
    /// How much was handed on since the last row ended.
    row_bytes: usize,
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.text.text().contains('\n') {
            self.text.fill(2 * MAX_ROW_BYTES).map_err(io::Error::other)?;
        }
        if self.row_bytes > MAX_ROW_BYTES {
            let cause = format!("a row passes the limit of {MAX_ROW_BYTES} bytes, so this is no table");
            return Err(io::Error::other(Diagnostic::error(cause).in_file(self.text.name())));
        }
        let mut text = self.text.text();
        if self.ending == Ending::LineBreak && (self.text.is_at_end() || text.contains('\n')) {
            text = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        }
        let length = text.floor_char_boundary(buffer.len());
        buffer[..length].copy_from_slice(&text.as_bytes()[..length]);
        self.text.consume(length);
        self.row_bytes += length;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(text: &str, ending: Ending) -> Result<usize, Diagnostic> {
        Reader::new("t.csv", text.as_bytes(), ending)?.try_fold(0, |count, row| row.map(|_| count + 1))
    }

    #[test]
    fn a_long_table_loses_only_a_line_that_was_cut() {
        let text = format!("a,b\r\n{}1,2", "é,23456\r\n".repeat(400_000));
        assert_eq!((count(&text, Ending::Any), count(&text, Ending::LineBreak)), (Ok(400_001), Ok(400_000)));
    }

    #[test]
    fn a_row_that_never_ends_is_refused() {
        for ending in [Ending::Any, Ending::LineBreak] {
            let endless = Reader::new("t.csv", io::repeat(b'x'), ending).err().unwrap();
            let unclosed = count(&format!("a,b\n\"{}", "1,2\n".repeat(MAX_ROW_BYTES)), ending).unwrap_err();
            assert!(endless.message().contains("limit") && unclosed.message().contains("limit"));
        }
    }
}
