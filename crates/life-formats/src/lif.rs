//! Life 1.05, which is blocks of rows, and Life 1.06, which is a list of coordinates.

use std::io::{self, Write};

use life_core::{PatternRef, Point, Run};

use crate::canvas::Canvas;
use crate::input::{Outcome, after_keyword, is_comment};
use crate::stream::Stream;
use crate::{Format, Metadata, PatternFile, plaintext};

pub(crate) fn read_blocks(stream: &mut Stream) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::default());
    let (mut at, mut positioned) = (Point::default(), false);
    stream.for_each_line(&mut metadata, |input, line, metadata| {
        match after_keyword(line, "#P") {
            Some("") => at = Point::default(),
            Some(point) => (at, positioned) = (input.point(point)?, true),
            None if line.is_empty() => {}
            None if is_comment(line) => note_line(metadata, line),
            None => {
                plaintext::draw_row(input, &mut canvas, at, line, true)?;
                at.y += 1;
            }
        }
        Ok(())
    })?;
    Ok(PatternFile { positioned, ..PatternFile::new(Format::Life105, canvas.finish(), metadata) })
}

pub(crate) fn read_coordinates(stream: &mut Stream) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::default());
    stream.for_each_line(&mut metadata, |input, line, metadata| {
        if is_comment(line) {
            note_line(metadata, line);
        } else if !line.is_empty() {
            canvas.run(input, input.point(line)?, 1, 1, line)?;
        }
        Ok(())
    })?;
    Ok(PatternFile { positioned: true, ..PatternFile::new(Format::Life106, canvas.finish(), metadata) })
}

fn note_line(metadata: &mut Metadata, line: &str) {
    if let Some(rule) = after_keyword(line, "#R") {
        metadata.note_rule(rule);
    } else if after_keyword(line, "#Life").is_none() {
        metadata.note_line(line);
    }
}

pub(crate) fn write_coordinates(out: &mut impl Write, cells: PatternRef) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    cells.try_for_each_run(|Run { start, length, .. }| {
        (start.x..start.x + length as i64).try_for_each(|x| writeln!(out, "{x} {}", start.y))
    })
}
