//! Cells as they are read, held to the limits of memory and coordinates.

use life_core::{Cells, Point, Rect, State};

use crate::input::{Input, Outcome};

const WORD: usize = 64;
/// The least memory that 64 cells in a row of their own can take.
const BYTES_PER_LONE_WORD: u64 = 512;

#[derive(Default)]
pub(crate) struct Canvas {
    cells: Cells,
}

impl Canvas {
    /// Draws `states` rightwards from `at`. An error marks `part` of the text.
    pub(crate) fn row(&mut self, input: Input, at: Point, states: &[State], part: &str) -> Outcome<()> {
        if !fits(at, states.len() as u64) {
            return self.row_at_the_edge(input, at, states, part);
        }
        let (whole, rest) = states.as_chunks::<WORD>();
        let mut last = [0; WORD];
        last[..rest.len()].copy_from_slice(rest);
        for (index, chunk) in whole.iter().chain([&last]).enumerate() {
            let at = Point::new(at.x + (index * WORD) as i64, at.y);
            match packed(chunk) {
                Some(0) => continue,
                Some(bits) => self.cells.set_bits(at, bits, 1),
                None => self.cells.set_row(at, chunk),
            }
            self.check_memory(input, part)?;
        }
        Ok(())
    }

    /// Draws `length` live cells rightwards from `at`.
    pub(crate) fn run(&mut self, input: Input, at: Point, length: u64, state: State, part: &str) -> Outcome<()> {
        if (length / WORD as u64).saturating_mul(BYTES_PER_LONE_WORD) > input.memory as u64 {
            return Err(input.out_of_memory(part));
        }
        if !fits(at, length) {
            return Err(input.out_of_range(part));
        }
        for done in (0..length).step_by(WORD) {
            self.cells.set_run(Point::new(at.x + done as i64, at.y), (length - done).min(WORD as u64), state);
            self.check_memory(input, part)?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Cells {
        self.cells
    }

    /// Only live cells have to lie within the limit.
    #[cold]
    fn row_at_the_edge(&mut self, input: Input, at: Point, states: &[State], part: &str) -> Outcome<()> {
        let mut live = (0..).zip(states).filter(|(_, state)| **state != 0);
        live.try_for_each(|(column, &state)| {
            self.run(input, Point::new(at.x.saturating_add(column), at.y), 1, state, part)
        })
    }

    fn check_memory(&self, input: Input, part: &str) -> Outcome<()> {
        if self.cells.memory() > input.memory { Err(input.out_of_memory(part)) } else { Ok(()) }
    }
}

fn fits(at: Point, length: u64) -> bool {
    Rect::EVERYWHERE.encloses(Rect::new(at.x, at.y, length, 1))
}

/// A bit for each cell, if every state is 0 or 1.
fn packed(states: &[State; WORD]) -> Option<u64> {
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this moves the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (mut bits, mut seen) = (0, 0);
    for (index, &eight) in states.as_chunks().0.iter().enumerate() {
        let eight = u64::from_le_bytes(eight);
        bits |= eight.wrapping_mul(GATHER) >> 56 << (8 * index);
        seen |= eight;
    }
    (seen & !LOWEST_BITS == 0).then_some(bits)
}
