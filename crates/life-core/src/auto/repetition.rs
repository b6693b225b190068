//! How much of the work of tiles HashLife would not have to do.
//!
//! HashLife pays only for squares that it has not met before, but pays several times what tiles do. Hashing the awake
//! tiles now and then shows how many are new, for far less than a trial of HashLife would cost.

use crate::tiles::TileEngine;
use crate::{Kernel, Rule};

/// The generations between looks. HashLife too meets a tile only once in about so many.
const SHORTEST_STRIDE: u64 = 32;
const LONGEST_STRIDE: u64 = 512;
/// Looks grow rarer while they find more new tiles than this and hardly any old, or four times as many.
const MANY_NEW: u64 = 256;
/// The hashes that are remembered at first, and at most. A new one may take the place of an old one.
const FIRST_SLOTS: usize = 1 << 12;
const MOST_SLOTS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Repetition {
    seen: Vec<u16>,
    /// The hashes that have been entered.
    entered: u64,
    /// How often the stride has been doubled.
    doublings: u32,
    /// Since the last estimate.
    tiles: u64,
    new: u64,
}

impl Repetition {
    /// The first generation after this one in which a look is due.
    pub(super) const fn next_look(&self, generation: u64) -> u64 {
        (generation | ((SHORTEST_STRIDE << self.doublings) - 1)).saturating_add(1)
    }

    /// Hashes the awake tiles. What it remembers grows to at most `memory` bytes.
    pub(super) fn look(&mut self, tiles: &dyn TileEngine, memory: usize) {
        let slots = self.seen.len();
        if slots == 0 {
            self.seen.resize(FIRST_SLOTS, 0);
        } else if 4 * self.entered > slots as u64 && slots < MOST_SLOTS.min(memory / 4) {
            // The next bit of a hash chooses between the copies, so nothing is lost.
            self.seen.extend_from_within(..);
        }
        let (mut new, mut all, mask) = (0, 0, self.seen.len() - 1);
        tiles.hash_awake(&mut |hash| {
            let (slot, tag) = (hash as usize & mask, ((hash >> 32 ^ hash >> 20) as u16) | 1);
            new += u64::from(std::mem::replace(&mut self.seen[slot], tag) != tag);
            all += 1;
        });
        (self.tiles, self.new, self.entered) = (self.tiles + all, self.new + new, self.entered + new);
        let most = (LONGEST_STRIDE / SHORTEST_STRIDE).ilog2();
        self.doublings =
            if new > (all - all / 8).clamp(MANY_NEW, 4 * MANY_NEW) { most.min(self.doublings + 1) } else { 0 };
    }

    /// The share of the tiles that were new since this was last asked, if there has been a look.
    pub(super) fn take_novelty(&mut self) -> Option<f64> {
        let (tiles, new) = (std::mem::take(&mut self.tiles), std::mem::take(&mut self.new));
        (tiles > 0).then(|| new as f64 / tiles as f64)
    }
}

/// Roughly how many times as much a new tile costs HashLife as it costs tiles. Much of a new tile is often old.
pub(super) fn cost_of_novelty(rule: &Rule) -> f64 {
    match rule.kernel() {
        // HashLife has a byte for each of these cells, and tiles only a few bits.
        Kernel::Totalistic | Kernel::Arrangement if rule.states() > 2 => 10.0,
        Kernel::Conway | Kernel::Totalistic | Kernel::Arrangement => 1.5,
        Kernel::Tree => 0.6,
        _ => 2.0,
    }
}
