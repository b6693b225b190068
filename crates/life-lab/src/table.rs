//! The CSV files that a census and a sweep write.

use std::path::Path;

use life_source::Diagnostic;

use crate::shard::Label;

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
        let bytes = life_formats::load_file(path)?;
        Self::parse(&path.to_string_lossy(), &life_source::decode(&bytes))
    }

    pub(crate) fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let label = Label::parse(first);
        // A shard's line that has no end was cut short by a crash or a copy.
        let body = if label.is_some() { whole_lines(rest) } else { text };
        let heading = body.trim_start().lines().next().unwrap_or_default();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(|&mark| heading.matches(char::from(mark)).count());
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter.unwrap_or(b','));
        let mut table = Self { label, ..Self::default() };
        for record in builder.from_reader(body.as_bytes()).records() {
            let record = record.map_err(|error| Diagnostic::error(error.to_string()).in_file(name))?;
            let fields: Vec<String> = record.iter().map(str::to_owned).collect();
            if fields.iter().all(String::is_empty) {
                continue;
            } else if table.columns.is_empty() {
                table.columns = fields;
            } else if fields.len() == table.columns.len() {
                table.rows.push(fields);
            } else {
                let start = record.position().map_or(0, |at| at.byte() as usize)
                    + table.label.as_ref().map_or(0, |_| first.len() + 1);
                let fault =
                    format!("this row has {} fields, but the heading has {}", fields.len(), table.columns.len());
                return Err(Diagnostic::error(fault).in_file(name).marking(text, start..start));
            }
        }
        Ok(table)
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

pub(crate) fn whole_lines(text: &str) -> &str {
    &text[..text.rfind('\n').map_or(0, |end| end + 1)]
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
