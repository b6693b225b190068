//! Rows of states separated by `;` that make up a whole closed world, and what spreadsheets make of them.

use std::io::{self, Write};

use life_core::{Border, PatternRef, Rect, State};
use life_source::Diagnostic;

use crate::board::read_rows;
use crate::input::{Input, Outcome, after_keyword, strip_prefix_any_case};
use crate::stream::Stream;
use crate::write::write_rows;
use crate::{Format, PatternFile};

/// In order of preference: a row with `;` may also hold decimal commas and stray spaces.
const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

/// Whether a line is mostly numbers between separators. A few bad cells then get their own message.
pub(crate) fn is_row(line: &str) -> bool {
    let fields = || line.split(is_padding).filter(|field| !field.is_empty());
    let numbers = fields().filter(|field| field.parse::<f64>().is_ok()).count();
    is_separator_hint(line) || line.contains(SEPARATORS) && 3 * numbers >= 2 * fields().count()
}

/// A comment needs a space after its `#`, since a spreadsheet's errors look like `#N/A`.
pub(crate) fn is_remark(line: &str) -> bool {
    line.starts_with('!') || after_keyword(line, "#").is_some()
}

/// Excel's first line, `sep=;`.
pub(crate) fn is_separator_hint(line: &str) -> bool {
    strip_prefix_any_case(line.trim_matches('"'), "sep=").is_some()
}

/// What spreadsheets put around the values of a row.
pub(crate) fn is_padding(letter: char) -> bool {
    SEPARATORS.contains(&letter) || letter.is_whitespace() || matches!(letter, '"' | '\'')
}

pub(crate) fn read(stream: &mut Stream) -> Outcome<PatternFile> {
    let has_cells = |line: &str| !is_remark(line) && !is_separator_hint(line) && !line.chars().all(is_padding);
    let margin = stream.held().lines().filter(|line| has_cells(line)).map(blanks_before).min().unwrap_or(0);
    read_rows(stream, (Format::World, Border::Closed), |input, line, states| {
        if !has_cells(line) {
            return Ok(());
        }
        if blanks_before(line) > margin {
            return Err(blank(input, &line[..0]));
        }
        if blanks_before(line) < margin {
            return Err(input.error(line, "this row starts further left than those above it"));
        }
        // A row that has lost its last cell is caught by its length.
        let row = line.trim_matches(is_padding);
        let separator = SEPARATORS.into_iter().find(|&separator| row.contains(separator)).unwrap_or(';');
        for field in row.split(separator).filter(|field| separator != ' ' || !field.is_empty()) {
            states.push(state(input, field)?);
        }
        Ok(())
    })
}

/// The number of empty columns at the start of a line.
fn blanks_before(line: &str) -> usize {
    line.chars().take_while(|&letter| is_padding(letter)).filter(|letter| matches!(letter, ';' | ',')).count()
}

fn blank(input: Input, field: &str) -> Diagnostic {
    input.error(field, "this cell is blank").with_help("write 0 for an empty cell")
}

fn state(input: Input, field: &str) -> Outcome<State> {
    if let &[digit @ b'0'..=b'9'] = field.as_bytes() {
        return Ok(digit - b'0');
    }
    let value = field.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '"' | '\''));
    if value.is_empty() {
        return Err(blank(input, field));
    }
    let unreadable = || input.error(value, format!("expected a state from 0 to 255, found `{value}`"));
    whole_number(value).and_then(|number| State::try_from(number).ok()).ok_or_else(unreadable)
}

/// A whole number as a spreadsheet may write it: `52`, `52.0` or `5.2E+01`. From 2^53 up a float is not exact.
pub(crate) fn whole_number(word: &str) -> Option<i64> {
    let number = word.parse::<f64>().ok()?;
    (number.fract() == 0.0 && number.abs() < (1u64 << 53) as f64).then_some(number as i64)
}

pub(crate) fn write(out: &mut impl Write, cells: PatternRef, area: Rect) -> io::Result<()> {
    let fields: Vec<String> = (0..=State::MAX).map(|state| format!("{state};")).collect();
    write_rows(out, cells, area, |state| &fields[usize::from(state)])
}
