//! The far future of a time-invariant world that has come to repeat, as a bounded one must in the end.
//!
//! The world is hashed at uneven intervals. With even ones, a period would show only after its least common multiple
//! with them. Two equal hashes suggest a period, which is believed once stepping it has brought back every cell.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Engines, InUse};
use crate::cells::Strip;
use crate::engine::Clock;
use crate::{Frozen, Interrupt, Rect, WorldError};

/// The least gap between looks at the world. Every gap is even, since a rule may differ in odd generations.
const FIRST_STRIDE: u64 = 64;
/// Stepping takes at least this many times the work of looking.
const STEPS_PER_LOOK: u64 = 32;
/// With more hashes than this, they are forgotten and looks grow rarer.
const MOST_HASHES: usize = 1 << 15;
/// A small budget allows fewer: one for so many bytes.
const BUDGET_PER_HASH: usize = 512;

impl Engines {
    /// Steps to generation `until`, and skips whole periods once the world is seen to repeat.
    pub(super) fn advance_by_periods(
        &mut self,
        clock: &mut Clock,
        until: u64,
        interrupt: &Interrupt,
    ) -> Result<(), WorldError> {
        let (mut stride, mut seen) = (FIRST_STRIDE, FxHashMap::default());
        while (until - clock.generation) / 4 > stride && !interrupt.is_raised() {
            let (gap, work) = (stride + 2 * (FxBuildHasher.hash_one(clock.generation) % (stride / 2)), self.work());
            let next_look = clock.generation + gap;
            self.advance_plainly(clock, (next_look, until), interrupt)?;
            if clock.generation < next_look {
                break;
            }
            if seen.len() >= MOST_HASHES.min(self.budget() / BUDGET_PER_HASH) {
                seen.clear();
                stride *= 2;
            } else if !self.is_worth_a_look(stride, self.work() - work) {
                stride *= 2;
                continue;
            }
            let Some(then) = seen.insert(self.hash(), clock.generation) else { continue };
            let period = clock.generation - then;
            // The copy must fit beside the world.
            if period > (until - clock.generation) / 2 || self.memory() > self.budget() / 2 {
                continue;
            }
            let (earlier, end) = (Frozen::of(self.current()), clock.generation + period);
            self.advance_plainly(clock, (end, until), interrupt)?;
            if clock.generation == end && earlier.is_held_by(self.current()) {
                clock.generation = until - (until - end) % period;
                interrupt.report(clock.generation);
                break;
            }
        }
        self.advance_plainly(clock, (until, until), interrupt)
    }

    /// Whether looks are cheap beside the stepping between them, which took `work`.
    fn is_worth_a_look(&self, stride: u64, work: u64) -> bool {
        match &self.in_use {
            // Its hash is at hand, but a look cuts a leap short.
            InUse::Tree(tree) => stride / 4 >= tree.room_to_leap(),
            InUse::Tiles(tiles) => work >= STEPS_PER_LOOK * (tiles.memory() / 64) as u64,
            _ => work >= STEPS_PER_LOOK * (self.current().memory() / 4) as u64,
        }
    }

    /// The same for the same cells, while the same engine holds them and HashLife forgets nothing.
    fn hash(&self) -> u64 {
        let mut sum = 0_u64;
        // Squaring keeps the sum from being blind to cells that trade places.
        let mut add = |hash: u64| sum = sum.wrapping_add(hash.wrapping_mul(hash | 1));
        match &self.in_use {
            InUse::Tree(tree) => add(FxBuildHasher.hash_one((tree.area().width, tree.root_id()))),
            InUse::Tiles(tiles) => tiles.hash_occupied(&mut add),
            _ => self.current().layout().for_each_strip(Rect::EVERYWHERE, |at, strip| {
                add(match strip {
                    Strip::Bits(bits, state) => FxBuildHasher.hash_one((at, bits, state)),
                    Strip::Bytes(states) => FxBuildHasher.hash_one((at, states)),
                });
                true
            }),
        }
        sum
    }
}
