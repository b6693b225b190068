//! Life 1.05, which is blocks of rows, and Life 1.06, which is a list of coordinates.

use std::fmt::Write;

use life_core::{Cells, Point, Run};

use crate::canvas::Canvas;
use crate::input::{Input, Outcome, after_keyword, is_comment};
use crate::{Format, Metadata, PatternFile, plaintext};

pub(crate) fn read_blocks(input: Input) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::new(input));
    let (mut at, mut positioned) = (Point::default(), false);
    for line in input.lines().filter(|line| !line.is_empty()) {
        match after_keyword(line, "#P") {
            Some("") => at = Point::default(),
            Some(point) => (at, positioned) = (input.point(point)?, true),
            None if is_comment(line) => note_line(&mut metadata, line),
            None => {
                plaintext::draw_row(input, &mut canvas, at, line, true)?;
                at.y += 1;
            }
        }
    }
    Ok(PatternFile { positioned, ..PatternFile::new(Format::Life105, canvas.finish(), metadata) })
}

pub(crate) fn read_coordinates(input: Input) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::new(input));
    for line in input.lines().filter(|line| !line.is_empty()) {
        if is_comment(line) {
            note_line(&mut metadata, line);
        } else {
            canvas.run(input.point(line)?, 1, 1, line)?;
        }
    }
    Ok(PatternFile { positioned: true, ..PatternFile::new(Format::Life106, canvas.finish(), metadata) })
}

fn note_line(metadata: &mut Metadata, line: &str) {
    if let Some(rule) = after_keyword(line, "#R") {
        metadata.note_rule(rule);
    } else if after_keyword(line, "#Life").is_none() {
        metadata.note_line(line);
    }
}

pub(crate) fn write_coordinates(cells: &Cells) -> String {
    let mut text = String::from("#Life 1.06\n");
    cells.for_each_run(|Run { start, length, .. }| {
        for x in start.x..start.x + length as i64 {
            let _ = writeln!(text, "{x} {}", start.y);
        }
    });
    text
}
