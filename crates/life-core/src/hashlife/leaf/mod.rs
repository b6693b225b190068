//! The smallest squares, which hold cells and are stepped by vector kernels.

mod bits;
mod bytes;
mod layers;

use super::table::{Entry, Quad};
use crate::cells::Strip;
use crate::{State, quadtree};
pub(super) use bits::{BitKernel, Bits};
pub(super) use bytes::{ByteKernel, Bytes};

pub(super) struct Stepped {
    /// In rough nanoseconds.
    pub(super) work: u64,
    /// A bit for each quad in which a generation changes none but perhaps the outermost cells, if that was found out.
    pub(super) still: u64,
}

pub(super) trait Leaf: Entry<Key = Self> + Eq + Send {
    /// A leaf is `2^LEVEL` cells wide.
    const LEVEL: u32;
    const SIDE: usize = 1 << Self::LEVEL;
    const TWO_STATES: bool;
    /// Whether stepping tells which quads are still. Machines of many states mostly are, and two-state ash blinks.
    const FINDS_STILL: bool = !Self::TWO_STATES;

    /// A rule, made ready for these leaves.
    type Kernel: Send;

    fn get(&self, x: usize, y: usize) -> State;
    fn row(&self, y: usize) -> Strip<'_>;
    /// One of its 8×8 squares, in reading order.
    fn part(&self, index: usize) -> quadtree::Leaf;
    /// Writes the cells that the strip names, starting at column `x`. They all fit.
    fn write(&mut self, x: usize, y: usize, strip: Strip);
    /// The number of live cells in a square part, and the highest of their states.
    fn tally(&self, x: usize, y: usize, side: usize) -> (u32, State);

    /// Finds the middle of each quad of `leaves` after at most `SIDE / 2` generations.
    fn step(
        kernel: &mut Self::Kernel,
        leaves: &[Self],
        quads: &[Quad],
        generations: u32,
        middles: &mut [Self],
    ) -> Stepped;
}
