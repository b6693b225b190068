//! The CSV files that a census and a sweep write.

mod reader;

use std::path::Path;

use life_source::Diagnostic;

use crate::shard::Label;
pub(crate) use reader::{Ending, Reader};

/// Named columns of text. A shard's table also knows what it is a part of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub(crate) label: Option<Label>,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// Reads a table, even one that a spreadsheet has saved with semicolons or tabs.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&path.to_string_lossy(), &life_formats::load_file(path)?)
    }

    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut reader = Reader::new(name, bytes, Ending::Any)?;
        let rows = reader.by_ref().collect::<Result<_, _>>()?;
        Ok(Self { rows, ..reader.heading })
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows, each with a field for every column.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// The index of the column with this name, in any letter case.
    pub fn column(&self, name: &str) -> Result<usize, Diagnostic> {
        let exact = self.columns.iter().position(|column| column == name);
        let found = exact.or_else(|| self.columns.iter().position(|column| column.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| Diagnostic::error(format!("there is no column `{name}`")).suggest(name, &self.columns))
    }

    /// The file's content.
    pub fn to_csv(&self) -> String {
        let label = self.label.iter().map(|label| format!("{label}\n"));
        label.chain(std::iter::once(&self.columns).chain(&self.rows).map(|row| csv_line(row))).collect()
    }
}

pub(crate) fn csv_line(fields: &[String]) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    writer.write_record(fields).expect("memory takes any row");
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the fields are text")
}

/// Users' text as one line that no spreadsheet runs.
pub(crate) fn text_field(text: &str) -> String {
    life_sim::spreadsheet_text(text.replace(['\n', '\t'], " ").trim())
}

/// The number with no more than so many significant digits.
pub(crate) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
