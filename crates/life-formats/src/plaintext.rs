//! The `.cells` format: rows of `.` and `O` under comments that start with `!`.

use life_core::{Cells, Point, Rect, State};

use crate::canvas::Canvas;
use crate::input::{Input, Outcome, is_comment, strip_prefix_any_case};
use crate::write::push_rows;
use crate::{Format, Metadata, PatternFile};

fn state(letter: u8) -> Option<State> {
    match letter {
        b'.' | b' ' => Some(0),
        b'O' | b'o' | b'*' | b'X' => Some(1),
        _ => None,
    }
}

pub(crate) fn is_row(line: &str) -> bool {
    line.bytes().all(|letter| state(letter).is_some())
}

/// Draws one row of a picture. Spaces may stand for dead cells only in a picture that has no dots.
pub(crate) fn draw_row(input: Input, canvas: &mut Canvas, at: Point, row: &str, dotted: bool) -> Outcome<()> {
    if let Some(column) = row.bytes().position(|letter| state(letter).is_none() || dotted && letter == b' ') {
        let help = "a dead cell is `.`, and a live one is `O` or `*`";
        return Err(input.unexpected(&row[column..], "a row of cells").with_help(help));
    }
    let states: Vec<State> = row.bytes().map(|letter| state(letter).unwrap_or(0)).collect();
    canvas.row(at, &states, row)
}

pub(crate) fn read(input: Input) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::new(input));
    let dotted = input.lines().any(|line| !is_comment(line) && line.contains('.'));
    let (mut frame, mut y) = (Rect::new(0, 0, 0, 0), 0);
    for line in input.text.lines() {
        let trimmed = line.trim();
        if is_comment(trimmed) {
            match strip_prefix_any_case(trimmed[1..].trim_start(), "rule:").map(str::trim) {
                Some(rule) if can_name(rule) => metadata.note_rule(rule),
                _ => metadata.note_line(trimmed),
            }
        } else if !trimmed.is_empty() {
            let row = if dotted { trimmed } else { line.trim_end() };
            draw_row(input, &mut canvas, Point::new(0, y), row, dotted)?;
            y += 1;
            frame = Rect::new(0, 0, frame.width.max(row.len() as u64), y as u64);
        } else if y > 0 {
            y += 1;
        }
    }
    Ok(PatternFile::new(Format::Plaintext, canvas.finish(), metadata).framed(frame))
}

/// Whether a `!Rule:` comment can carry this text. With spaces, it would be taken for prose.
pub(crate) fn can_name(rule: &str) -> bool {
    !rule.is_empty() && !rule.contains(char::is_whitespace)
}

pub(crate) fn write(cells: &Cells, area: Rect, metadata: &Metadata) -> String {
    let mut text = String::new();
    metadata.write_description(&mut text, ["!Name: ", "!Author: ", "!"]);
    if let Some(rule) = metadata.rule_line().filter(|rule| can_name(rule) && !crate::write::is_conway(rule)) {
        text += &format!("!Rule: {rule}\n");
    }
    push_rows(&mut text, cells, area, |state| if state == 0 { "." } else { "O" });
    text
}
