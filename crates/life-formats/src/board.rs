//! Rows of `0` and `1` that make up a whole looping world.

use std::io::{self, Write};

use life_core::{Border, PatternRef, Point, Rect, State};

use crate::canvas::Canvas;
use crate::input::{Input, Outcome};
use crate::stream::Stream;
use crate::world::is_remark;
use crate::write::write_rows;
use crate::{Format, Metadata, PatternFile};

pub(crate) fn read(stream: &mut Stream) -> Outcome<PatternFile> {
    read_rows(stream, (Format::Board, Border::Loop), |input, row, states| {
        if let Some(column) = row.bytes().position(|digit| !matches!(digit, b'0' | b'1')) {
            let help = "a board has only `0` and `1`; for more states, put `;` after each cell";
            return Err(input.unexpected(&row[column..], "a 0/1 board").with_help(help));
        }
        states.extend(row.bytes().map(|digit| digit - b'0'));
        Ok(())
    })
}

/// Reads a world whose rows are all of one length. A line in which `parse` finds no states is no row.
pub(crate) fn read_rows(
    stream: &mut Stream,
    kind: (Format, Border),
    mut parse: impl FnMut(Input, &str, &mut Vec<State>) -> Outcome<()>,
) -> Outcome<PatternFile> {
    let (mut metadata, mut canvas) = (Metadata::default(), Canvas::default());
    let (mut width, mut height, mut states) = (0, 0, Vec::new());
    stream.for_each_line(&mut metadata, |input, line, metadata| {
        if is_remark(line) {
            metadata.note_line(line);
            return Ok(());
        }
        states.clear();
        parse(input, line, &mut states)?;
        if states.is_empty() {
            return Ok(());
        }
        if height > 0 && states.len() != width {
            let message = format!("row {} has {} cells, but row 1 has {width}", height + 1, states.len());
            return Err(input.error(line, message).with_help("every row must be of the same length"));
        }
        canvas.row(input, Point::new(0, height as i64), &states, line)?;
        (width, height) = (states.len(), height + 1);
        Ok(())
    })?;
    PatternFile::whole_world(stream.held(), kind, (width, height), canvas.finish(), metadata)
}

pub(crate) fn write(out: &mut impl Write, cells: PatternRef, area: Rect) -> io::Result<()> {
    write_rows(out, cells, area, |state| if state == 0 { "0" } else { "1" })
}
