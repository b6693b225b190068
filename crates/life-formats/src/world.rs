//! Rows of states separated by `;` that make up a whole closed world, and what spreadsheets make of them.

use life_core::{Border, Cells, Rect, State};

use crate::board::read_rows;
use crate::input::{Input, Outcome, strip_prefix_any_case};
use crate::write::push_rows;
use crate::{Format, PatternFile};

/// In order of preference: a row with `;` may also hold decimal commas and stray spaces.
const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

pub(crate) fn is_row(line: &str) -> bool {
    let belongs = |letter: char| letter.is_ascii_digit() || is_padding(letter) || matches!(letter, '.' | '-' | '+');
    is_separator_hint(line) || line.contains(SEPARATORS) && line.chars().all(belongs)
}

/// Excel's first line, `sep=;`.
pub(crate) fn is_separator_hint(line: &str) -> bool {
    strip_prefix_any_case(line.trim_matches('"'), "sep=").is_some()
}

/// What spreadsheets put around the values of a row.
pub(crate) fn is_padding(letter: char) -> bool {
    SEPARATORS.contains(&letter) || letter.is_whitespace() || matches!(letter, '"' | '\'')
}

pub(crate) fn read(input: Input) -> Outcome<PatternFile> {
    read_rows(input, (Format::World, Border::Closed), |line, states| {
        // A row that has lost a cell from either end is then caught by its length.
        let row = line.trim_matches(is_padding);
        if row.is_empty() || is_separator_hint(line) {
            return Ok(());
        }
        let separator = SEPARATORS.into_iter().find(|&separator| row.contains(separator)).unwrap_or(';');
        for field in row.split(separator).filter(|field| separator != ' ' || !field.is_empty()) {
            states.push(state(input, field)?);
        }
        Ok(())
    })
}

fn state(input: Input, field: &str) -> Outcome<State> {
    if let &[digit @ b'0'..=b'9'] = field.as_bytes() {
        return Ok(digit - b'0');
    }
    let value = field.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '"' | '\''));
    if value.is_empty() {
        return Err(input.error(field, "this cell is blank").with_help("write 0 for an empty cell"));
    }
    let whole = match value.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => value,
    };
    whole.parse().map_err(|_| input.error(value, format!("expected a state from 0 to 255, found `{value}`")))
}

pub(crate) fn write(cells: &Cells, area: Rect) -> String {
    let fields: Vec<String> = (0..=State::MAX).map(|state| format!("{state};")).collect();
    let mut text = String::new();
    push_rows(&mut text, cells, area, |state| &fields[usize::from(state)]);
    text
}
