//! One outcome of a sweep, averaged over everything but one or two of its inputs.

mod picture;

use std::fmt;
use std::path::Path;

use life_source::{Diagnostic, terminal_safe};
use rustc_hash::FxHashMap;

use crate::Table;
use crate::sweep::{ALL_SURVIVE, SEED};
use crate::table::{Ending, Reader, rounded};

/// The most values along one side.
pub(crate) const MAX_HEAT_MAP_SIDE: usize = 500;

/// The mean of one column for each pair of values in two others. `Display` gives it as a table of text.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    outcome: String,
    x: Scale,
    y: Scale,
    /// The sum and the number of values in each square, row by row.
    squares: Vec<(f64, u64)>,
}

/// A side of the map. One with no column has a single, blank value.
#[derive(Clone, Debug, PartialEq)]
struct Scale {
    column: Option<usize>,
    name: String,
    values: Vec<String>,
}

impl HeatMap {
    /// By default the outcome is `all_survive`, and the sides are the first two inputs. Blank fields are left out of a mean.
    pub fn new(table: &Table, outcome: Option<&str>, x: Option<&str>, y: Option<&str>) -> Result<Self, Diagnostic> {
        Self::of_rows(table, table.rows.iter().map(Ok), outcome, (x, y))
    }

    /// Like [`new`](Self::new) for the table in a file, of which it holds one row at a time.
    pub fn read(path: &Path, outcome: Option<&str>, x: Option<&str>, y: Option<&str>) -> Result<Self, Diagnostic> {
        let reader = Reader::open(path, Ending::Any)?;
        Self::of_rows(&reader.heading.clone(), reader, outcome, (x, y))
    }

    fn of_rows(
        heading: &Table,
        rows: impl Iterator<Item = Result<impl AsRef<[String]>, Diagnostic>>,
        outcome: Option<&str>,
        (x, y): (Option<&str>, Option<&str>),
    ) -> Result<Self, Diagnostic> {
        let outcome = heading.column(outcome.unwrap_or(ALL_SURVIVE))?;
        let column = |name: Option<&str>| name.map(|name| heading.column(name)).transpose();
        let (x, y) = (column(x)?, column(y)?);
        let mut inputs = (1..heading.column(SEED).unwrap_or(0)).filter(|&input| Some(input) != x && Some(input) != y);
        let (x, y) = (x.or_else(|| inputs.next()), y.or_else(|| inputs.next()));
        let (mut x, mut y) = (Scale::new(heading, x), Scale::new(heading, y));
        let name = terminal_safe(&heading.columns[outcome]).into_owned();
        let mut sums: FxHashMap<_, (f64, u64)> = FxHashMap::default();
        for (index, row) in rows.enumerate() {
            let row = row?;
            let (square, field) = ((x.add(row.as_ref())?, y.add(row.as_ref())?), &row.as_ref()[outcome]);
            if !field.is_empty() {
                let wordy = || format!("{name} is `{field}` in row {}, which is not a number", index + 1);
                let (sum, count) = sums.entry(square).or_default();
                *sum += number(field).ok_or_else(|| Diagnostic::error(wordy()))?;
                *count += 1;
            }
        }
        let (across, up) = (x.sort(), y.sort());
        let squares = up.iter().flat_map(|&y| across.iter().map(move |&x| (x, y)));
        let squares = squares.map(|square| sums.get(&square).copied().unwrap_or_default()).collect();
        Ok(Self { outcome: name, x, y, squares })
    }

    fn mean(&self, x: usize, y: usize) -> Option<f64> {
        let (sum, count) = self.squares[y * self.x.values.len() + x];
        (count > 0).then(|| sum / count as f64)
    }

    fn title(&self) -> String {
        format!("{}, averaged over the runs in each square", self.outcome)
    }
}

impl Scale {
    fn new(heading: &Table, column: Option<usize>) -> Self {
        match column {
            Some(index) => {
                Self { column, name: terminal_safe(&heading.columns[index]).into_owned(), values: Vec::new() }
            }
            None => Self { column, name: String::new(), values: vec![String::new()] },
        }
    }

    /// The index of the row's value, which is added if it is new.
    fn add(&mut self, row: &[String]) -> Result<usize, Diagnostic> {
        let Some(value) = self.column.map(|column| &row[column]) else { return Ok(0) };
        if let Some(index) = self.values.iter().rposition(|known| known == value) {
            return Ok(index);
        } else if self.values.len() == MAX_HEAT_MAP_SIDE {
            let cause = format!("{} has more than a heat map's limit of {MAX_HEAT_MAP_SIDE} values", self.name);
            return Err(Diagnostic::error(cause).with_help("use fewer values, or other columns for --x and --y"));
        }
        self.values.push(value.clone());
        Ok(self.values.len() - 1)
    }

    /// Puts the values in order if they are numbers, and gives the index that each had.
    fn sort(&mut self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        if let Some(numbers) = self.values.iter().map(|value| number(value)).collect::<Option<Vec<_>>>() {
            order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        self.values = order.iter().map(|&index| self.values[index].clone()).collect();
        order
    }
}

/// A sweep writes no thousands separators, so a comma is a spreadsheet's decimal mark.
fn number(field: &str) -> Option<f64> {
    field.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Three significant digits, but every digit of a whole part.
fn brief(mean: f64) -> String {
    if mean.abs() >= 1000.0 { format!("{mean:.0}") } else { rounded(mean, 3).to_string() }
}

impl fmt::Display for HeatMap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The first input runs down the page, since a sweep of one input can have many values.
        let heading = [&self.x.name].into_iter().chain(&self.y.values).map(|text| terminal_safe(text).into_owned());
        let mut lines: Vec<Vec<String>> = vec![heading.collect()];
        for (x, value) in self.x.values.iter().enumerate() {
            let means = (0..self.y.values.len()).map(|y| self.mean(x, y).map_or_else(|| "-".into(), brief));
            lines.push([terminal_safe(value).into_owned()].into_iter().chain(means).collect());
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
        write!(out, "mean of {}", self.outcome)?;
        if self.y.column.is_some() {
            write!(out, "\n{:1$}  {2}", "", widths[0], self.y.name)?;
        }
        lines.iter().filter(|line| line.iter().any(|field| !field.is_empty())).try_for_each(|line| {
            let fields: Vec<String> =
                line.iter().zip(&widths).map(|(field, &width)| format!("{field:>width$}")).collect();
            write!(out, "\n{}", fields.join("  ").trim_end())
        })
    }
}
