//! How much of the work of tiles HashLife would not have to do.
//!
//! HashLife pays only for squares that it has not met before, but pays several times what tiles do. Hashing the awake
//! tiles now and then shows how many are new, for far less than a trial of HashLife would cost.

use crate::tiles::TileEngine;
use crate::{Kernel, Rule};

/// The generations between looks. HashLife too meets a tile only once in about so many.
const SHORTEST_STRIDE: u64 = 32;
const LONGEST_STRIDE: u64 = 512;
/// With more new tiles than this in one look, looks grow rarer.
const MANY_NEW: u64 = 256;
/// The hashes that are remembered. A new one takes the place of an old one.
const SLOTS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Repetition {
    seen: Vec<u16>,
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

    pub(super) fn look(&mut self, tiles: &dyn TileEngine) {
        self.seen.resize(SLOTS, 0);
        let mut new = 0;
        tiles.hash_awake(&mut |hash| {
            let (slot, tag) = (hash as usize % SLOTS, (hash >> 16) as u16 | 1);
            new += u64::from(std::mem::replace(&mut self.seen[slot], tag) != tag);
            self.tiles += 1;
        });
        self.new += new;
        let most = (LONGEST_STRIDE / SHORTEST_STRIDE).ilog2();
        self.doublings = if new > MANY_NEW { most.min(self.doublings + 1) } else { 0 };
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
        Kernel::Conway => 2.0,
        // HashLife has a byte for each of these cells, and tiles only a few bits.
        Kernel::Totalistic | Kernel::Arrangement if rule.states() > 2 => 10.0,
        Kernel::Totalistic | Kernel::Arrangement => 1.5,
        Kernel::Tree => 0.6,
        _ => 2.0,
    }
}
