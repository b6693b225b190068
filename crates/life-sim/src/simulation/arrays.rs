//! Cells and fields as arrays, row by row from the top.

use std::io::{self, Write};

use life_core::{Cells, FieldValues, Point, Rect, State, Universe, Viewport, WorldError};
use life_formats::{MAX_FILE_BYTES, NpyType, write_npy_header};
use life_model::PasteMode;
use life_source::Diagnostic;

use super::Simulation;
use crate::clip::Clip;
use crate::command::Command;
use crate::notice::{Notice, failure};

/// The most cells that are held at once on their way out.
const PART_CELLS: u64 = 1 << 22;

/// The states or one field in a rectangle. They stay in the world until they are written.
pub struct Array<'a> {
    universe: &'a Universe,
    area: Rect,
    field: Option<usize>,
}

impl Array<'_> {
    /// The cells that it covers.
    pub const fn area(&self) -> Rect {
        self.area
    }

    /// How many bytes [`write_to`](Self::write_to) writes.
    pub const fn bytes(&self) -> usize {
        self.area.area() as usize * if self.field.is_some() { size_of::<f32>() } else { size_of::<State>() }
    }

    /// Writes a byte for each state, or a little-endian `f32` for each value of the field.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        let Some(field) = self.field else {
            let render = |pixels| self.universe.render(Viewport { pixels, shrink: 0 });
            return parts(self.area).try_for_each(|part| out.write_all(render(part).states()));
        };
        let mut bytes = Vec::new();
        (self.area.y..self.area.bottom()).try_for_each(|y| {
            bytes.clear();
            bytes.extend(self.universe.field_row(field, y).iter().flat_map(|value| value.to_le_bytes()));
            out.write_all(&bytes)
        })
    }

    pub(super) fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        let values = if self.field.is_some() { NpyType::Field } else { NpyType::States };
        write_npy_header(&mut *out, values, (self.area.width, self.area.height))?;
        self.write_to(out)
    }

    /// Says where it lies, if the size of the world does not.
    pub(super) fn position(&self) -> Option<Notice> {
        let Rect { x, y, .. } = self.area;
        let text = || format!("the world is endless, so the array spans its live cells, from ({x}, {y})");
        (!self.universe.topology().is_finite() && self.area.area() > 0).then(|| Notice::info(text()))
    }
}

/// In reading order: bands of whole rows, or pieces of a row that is too long.
fn parts(area: Rect) -> impl Iterator<Item = Rect> {
    let (rows, end) = ((PART_CELLS / area.width.max(1)).max(1), if area.width == 0 { area.y } else { area.bottom() });
    (area.y..end).step_by(rows as usize).flat_map(move |y| {
        let pieces = (area.x..area.right()).step_by(PART_CELLS as usize);
        pieces.filter_map(move |x| Rect::new(x, y, PART_CELLS, rows).intersection(area))
    })
}

impl Simulation {
    /// What an array of all the cells covers: a bounded side whole, and an endless one as far as cells live.
    pub fn array_area(&self) -> Rect {
        let topology = self.universe().topology();
        let all = topology.extent();
        let live = if topology.is_finite() { None } else { self.universe().bounds() }.unwrap_or(Rect::new(0, 0, 0, 0));
        let (x, width) = if topology.width().is_some() { (all.x, all.width) } else { (live.x, live.width) };
        let (y, height) = if topology.height().is_some() { (all.y, all.height) } else { (live.y, live.height) };
        Rect::new(x, y, width, height)
    }

    /// The states in a part of the world, unless they are too many.
    pub fn cell_array(&self, area: Rect) -> Result<Array<'_>, Diagnostic> {
        if area.area() > MAX_FILE_BYTES.into() {
            let (Rect { width, height, .. }, limit) = (area, MAX_FILE_BYTES >> 20);
            let error = failure(format!("an array of {width}x{height} cells would pass the limit of {limit} MiB"));
            return Err(error.with_help("RLE (.rle) and macrocell (.mc) take no room for empty space"));
        }
        self.check_inside(area)?;
        Ok(Array { universe: self.universe(), area, field: None })
    }

    /// All the values of a field.
    pub fn field_array(&self, name: &str) -> Result<Array<'_>, Diagnostic> {
        Ok(Array { universe: self.universe(), area: self.array_area(), field: Some(self.world().field_index(name)?) })
    }

    /// Gives a part of the world these states, or changes nothing. Fields and agents stay.
    pub fn paste_cell_array(&mut self, area: Rect, states: &[State]) -> Result<(), Diagnostic> {
        self.lay_array(area, states, area)
    }

    /// The same, and every other cell becomes empty.
    pub fn set_cell_array(&mut self, area: Rect, states: &[State]) -> Result<(), Diagnostic> {
        self.check_inside(area)?;
        self.lay_array(area, states, self.universe().bounds().map_or(area, |live| live.union(area)))
    }

    /// Gives a field a value for every cell, or changes nothing.
    pub fn set_field_array(&mut self, name: &str, values: Vec<f32>) -> Result<(), Diagnostic> {
        let area = self.field_array(name)?.area;
        check_length(area, values.len())?;
        self.apply(Command::PasteField(FieldValues::new(name, area, values)))
    }

    fn lay_array(&mut self, area: Rect, states: &[State], replaced: Rect) -> Result<(), Diagnostic> {
        self.check_inside(area)?;
        check_length(area, states.len())?;
        let (highest, known) = (states.iter().copied().max().unwrap_or(0), self.rule().states().len());
        if usize::from(highest) >= known {
            return Err(failure(WorldError::NoSuchState { state: highest, states: known }));
        }
        let mut cells = Cells::new();
        for (row, y) in states.chunks(area.width.max(1) as usize).zip(area.y..) {
            cells.set_row(Point::new(area.x, y), row);
        }
        self.apply(Command::PasteAs(Clip::new(cells.into(), replaced, None), PasteMode::Copy))
    }

    fn check_inside(&self, area: Rect) -> Result<(), Diagnostic> {
        let world = self.universe().topology().extent();
        // The far edges of any other rectangle could overflow.
        let is_sound =
            Rect::EVERYWHERE.contains(area.origin()) && area.width.max(area.height) <= Rect::EVERYWHERE.width;
        if is_sound && world.encloses(area) {
            return Ok(());
        }
        let (Rect { x, y, width, height }, right, bottom) = (area, world.right() - 1, world.bottom() - 1);
        let error = failure(format!("{width}x{height} cells from ({x}, {y}) do not fit in the world"));
        Err(error.with_help(format!("it reaches from ({}, {}) to ({right}, {bottom})", world.x, world.y)))
    }
}

fn check_length(area: Rect, length: usize) -> Result<(), Diagnostic> {
    let error = || failure(format!("there are {length} values for {}x{} cells", area.width, area.height));
    if length as u128 == area.area() { Ok(()) } else { Err(error()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cover_an_area_in_reading_order() {
        for (width, height) in [(3, 2), (5000, 2000), (2 * PART_CELLS + 1, 2), (1, PART_CELLS + 7), (0, 1 << 60)] {
            let (area, mut done) = (Rect::new(-7, -9, width, height), 0);
            for part in parts(area) {
                assert!(part.area() <= PART_CELLS.into() && (part.width == width || part.height == 1));
                assert_eq!(part.origin() - area.origin(), Point::new((done % width) as i64, (done / width) as i64));
                done += part.area() as u64;
            }
            assert_eq!(done, width * height);
        }
    }
}
