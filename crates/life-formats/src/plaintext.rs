//! The `.cells` format: rows of `.` and `O` under comments that start with `!`.

use std::io::{self, Write};

use life_core::{PatternRef, Point, Rect, State};

use crate::canvas::Canvas;
use crate::input::{Input, Outcome, is_comment, strip_prefix_any_case};
use crate::stream::Stream;
use crate::write::write_rows;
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
    canvas.row(input, at, &states, row)
}

pub(crate) fn read(stream: &mut Stream) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::default());
    let dotted = stream.held().lines().any(|line| !is_comment(line) && line.contains('.'));
    let (mut frame, mut y) = (Rect::new(0, 0, 0, 0), 0);
    let mut read_line = |input: Input, line: &str, metadata: &mut Metadata| {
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
        Ok(())
    };
    stream.for_each_part(&mut metadata, |input, metadata| {
        input.text.lines().try_for_each(|line| read_line(input, line, metadata))
    })?;
    Ok(PatternFile::new(Format::Plaintext, canvas.finish(), metadata).framed(frame))
}

/// Whether a `!Rule:` comment can carry this text. With spaces, it would be taken for prose.
pub(crate) fn can_name(rule: &str) -> bool {
    !rule.is_empty() && !rule.contains(char::is_whitespace)
}

pub(crate) fn write(out: &mut impl Write, cells: PatternRef, area: Rect, metadata: &Metadata) -> io::Result<()> {
    metadata.write_description(out, ["!Name: ", "!Author: ", "!"])?;
    if let Some(rule) = metadata.rule_line().filter(|rule| can_name(rule) && !crate::write::is_conway(rule)) {
        writeln!(out, "!Rule: {rule}")?;
    }
    write_rows(out, cells, area, |state| if state == 0 { "." } else { "O" })
}
