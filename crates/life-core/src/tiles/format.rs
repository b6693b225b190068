//! What the tile engine asks of a way to store and step cells.

use super::atlas::Atlas;
use super::grid::Directions;
use super::region::Region;
use crate::cells::Strip;
use crate::{Dice, Rule, State};

/// Tiles to take one generation on.
pub(super) struct Batch<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) dice: Dice,
    /// Ascending indices.
    pub(super) tiles: &'a [u32],
    /// The present cells of the tiles from `first_present` on.
    pub(super) present: &'a [u64],
    pub(super) first_present: usize,
    /// The cells of one generation ago, from the tile `first_other` on, to be replaced by the next.
    pub(super) other: &'a mut [u64],
    pub(super) first_other: usize,
    /// The generations in the next round, if this is the last of its own. Otherwise it is 0, and changes go unnoted.
    pub(super) next_round: u64,
    /// For each of `tiles`, to be set to the tiles that can see a replaced cell differ, in that many generations.
    pub(super) changes: &'a mut [Directions],
    /// In a format that has them, the region of each of `tiles` to step, to be set to the one in which cells differ.
    pub(super) regions: &'a mut [Region],
}

pub(super) trait Format: Send + Sync + Sized {
    /// Working memory for one thread.
    type Scratch: Default + Send;

    /// Whether stepping is quick enough to wait on memory, and so is best done in waves. Waves roll no
    /// dice, and only in them is `first_present` other than 0.
    const OUTRUNS_MEMORY: bool;
    /// Whether it steps only a [`Region`] of each tile.
    const HAS_REGIONS: bool;

    /// The same layout for another rule of the same states and range, if this kind of kernel is the one for it.
    fn for_rule(&self, rule: &Rule) -> Option<Self>;
    /// A tile's side is `2^shift`.
    fn shift(&self) -> u32;
    /// The words in a tile. All are 0 in an empty one.
    fn words(&self) -> usize;
    /// Roughly the nanoseconds that stepping a whole tile takes.
    fn cost(&self) -> u64;
    /// The generations to take before the next look for changes, when so many of all the tiles are awake.
    fn round(&self, _awake: u64, _tiles: u64) -> u64 {
        1
    }
    fn get(&self, tile: &[u64], column: usize, row: usize) -> State;
    fn set(&self, tile: &mut [u64], column: usize, row: usize, state: State);
    /// Sets the cells that the strip names. They all fit.
    fn write(&self, tile: &mut [u64], column: usize, row: usize, strip: Strip);
    /// Visits the live cells by column and row.
    fn for_each_strip(&self, tile: &[u64], visit: impl FnMut(usize, usize, Strip));
    fn step(&self, batch: Batch, scratch: &mut Self::Scratch);
}
