//! One outcome of a sweep, averaged over everything but one or two of its inputs.

mod picture;

use std::fmt;

use life_source::{Diagnostic, terminal_safe};

use crate::Table;
use crate::sweep::{ALL_SURVIVE, SEED};
use crate::table::rounded;

/// The most values along one side.
const MAX_HEAT_MAP_SIDE: usize = 500;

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
        let outcome = table.column(outcome.unwrap_or(ALL_SURVIVE))?;
        let (x, y) = (x.map(|name| table.column(name)).transpose()?, y.map(|name| table.column(name)).transpose()?);
        let mut inputs = (1..table.column(SEED).unwrap_or(0)).filter(|&input| Some(input) != x && Some(input) != y);
        let (x, y) = (x.or_else(|| inputs.next()), y.or_else(|| inputs.next()));
        let (x, y) = (Scale::new(table, x)?, Scale::new(table, y)?);
        let mut squares = vec![(0.0, 0); x.values.len() * y.values.len()];
        let name = terminal_safe(&table.columns[outcome]).into_owned();
        for (index, row) in table.rows.iter().enumerate().filter(|(_, row)| !row[outcome].is_empty()) {
            let wordy = || {
                Diagnostic::error(format!("{name} is `{}` in row {}, which is not a number", row[outcome], index + 1))
            };
            let (sum, count) = &mut squares[y.position(row) * x.values.len() + x.position(row)];
            *sum += number(&row[outcome]).ok_or_else(wordy)?;
            *count += 1;
        }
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
    fn new(table: &Table, column: Option<usize>) -> Result<Self, Diagnostic> {
        let Some(index) = column else { return Ok(Self { column, name: String::new(), values: vec![String::new()] }) };
        let name = terminal_safe(&table.columns[index]).into_owned();
        let mut values: Vec<String> = Vec::new();
        for row in &table.rows {
            if !values.contains(&row[index]) {
                values.push(row[index].clone());
            }
            if values.len() > MAX_HEAT_MAP_SIDE {
                return Err(Diagnostic::error(format!(
                    "{name} has more than a heat map's limit of {MAX_HEAT_MAP_SIDE} values"
                )));
            }
        }
        if values.iter().all(|value| number(value).is_some()) {
            values.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("the numbers are finite"));
        }
        Ok(Self { column, name, values })
    }

    fn position(&self, row: &[String]) -> usize {
        self.column.and_then(|column| self.values.iter().position(|value| *value == row[column])).unwrap_or(0)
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
