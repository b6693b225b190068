//! Cells in reading order, as runs.

use super::planes::SIDE;
use super::{Cells, Strip, low_bits};
use crate::{Point, State};

/// Neighbouring cells of one row that share a live state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The leftmost cell.
    pub start: Point,
    /// The number of cells.
    pub length: u64,
    /// Their state, never 0.
    pub state: State,
}

impl Cells {
    /// Visits every longest run, top to bottom and left to right.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) {
        let mut blocks: Vec<_> = self.blocks.iter().map(|(&key, &block)| (self.corner(key), block)).collect();
        blocks.sort_unstable_by_key(|(corner, _)| (corner.y, corner.x));
        let mut open: Option<Run> = None;
        let mut extend = |run: Run| match &mut open {
            Some(last) if last.state == run.state && last.start + Point::new(last.length as i64, 0) == run.start => {
                last.length += run.length;
            }
            _ => open.replace(run).into_iter().for_each(&mut visit),
        };
        let mut states = [0; SIDE];
        for band in blocks.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in 0..SIDE {
                for &(corner, block) in band {
                    let strip = self.planes.row(block, row, &mut states);
                    runs_of_strip(Point::new(corner.x, corner.y + row as i64), strip, &mut extend);
                }
            }
        }
        open.into_iter().for_each(visit);
    }
}

fn runs_of_strip(at: Point, strip: Strip, visit: &mut impl FnMut(Run)) {
    let mut live = strip.live();
    while live != 0 {
        let column = live.trailing_zeros() as usize;
        let state = strip.state(column);
        let length = match strip {
            Strip::Bits(..) => (live >> column).trailing_ones() as usize,
            Strip::Bytes(states) => states[column..].iter().take_while(|&&next| next == state).count(),
        };
        visit(Run { start: Point::new(at.x + column as i64, at.y), length: length as u64, state });
        live &= !low_bits(column + length);
    }
}
