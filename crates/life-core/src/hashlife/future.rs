//! The HashLife recursion, a batch of squares at a time.
//!
//! The future of a square comes from two rounds of futures one level down: nine overlapping squares,
//! then four made of their results. Doing each round for a whole batch lets the cache misses of
//! hundreds of searches overlap, where the usual depth-first recursion waits for each in turn.

use std::ops::Range;

use super::HashLife;
use super::forest::{FUTURE, PENDING, STILL, Square, UNKNOWN};
use super::leaf::{Leaf, Stepped};
use super::table::{EMPTY, Entry, Id, Quad};
use crate::Interrupt;
use crate::cells::set_bits;

/// The most squares in one batch, which has a bit of a word for each.
const BATCH: usize = 64;
/// Rough nanoseconds that a square takes, apart from those below it.
const BRANCH_WORK: u64 = 150;
/// Rough nanoseconds that a batch takes, apart from its squares.
const BATCH_WORK: u64 = 150;

/// Why a leap was given up. What it had found out is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Interrupted,
    Memory,
}

/// When a leap must be given up.
pub(super) struct Limits<'a> {
    pub(super) interrupt: &'a Interrupt,
    /// The count of work at which to stop.
    pub(super) work: u64,
}

/// Lists that every batch uses, none of them across the recursion.
pub(super) struct Scratch<L> {
    /// The quarters of the batch's squares.
    quads: Vec<Quad>,
    keys: Vec<Quad>,
    leaves: Vec<L>,
    /// The squares that the last round gave.
    results: Vec<Id>,
}

impl<L> Scratch<L> {
    pub(super) const fn new() -> Self {
        Self { quads: Vec::new(), keys: Vec::new(), leaves: Vec::new(), results: Vec::new() }
    }
}

impl<L: Leaf> HashLife<L> {
    /// The root after from 1 to 2^59 generations. Collection may renumber every other square.
    pub(super) fn future_of(&mut self, mut root: Square, generations: u64, limits: &Limits) -> Result<Square, Stop> {
        let level = root.level.max(generations.next_power_of_two().ilog2() + 1) + 2;
        while root.level < level {
            root = self.forest.padded(root);
        }
        self.forest.floors[level as usize].asked.push(root.id);
        if let Err(stop) = self.answer(level, generations, limits) {
            self.abandon_work();
            return Err(stop);
        }
        Ok(self.forest.trimmed(Square { level: level - 1, id: self.scratch.results[0] & !STILL }))
    }

    fn abandon_work(&mut self) {
        for floor in &mut self.forest.floors {
            let (entries, asked, pending) = floor.in_progress();
            asked.clear();
            for id in pending.drain(..) {
                let future = &mut entries[id as usize][FUTURE];
                *future = if *future == PENDING { UNKNOWN } else { *future };
            }
        }
    }

    /// Turns the branches that are asked of a floor into results: their middles, `generations` later.
    fn answer(&mut self, level: u32, generations: u64, limits: &Limits) -> Result<(), Stop> {
        let count = self.list_pending(level, generations);
        for first in (0..count).step_by(BATCH) {
            if self.work >= self.next_check {
                self.check(limits)?;
            }
            let batch = first..count.min(first + BATCH);
            self.fetch_quads(level, batch.clone());
            for index in set_bits(self.work_out(level, generations, limits)?) {
                self.scratch.results[index] = self.still_future(level, first + index, self.scratch.results[index]);
            }
            let (entries, _, pending) = self.forest.floors[level as usize].in_progress();
            for (&id, &future) in pending[batch].iter().zip(&self.scratch.results) {
                entries[id as usize][FUTURE] = future;
            }
        }
        let (entries, asked, pending) = self.forest.floors[level as usize].in_progress();
        self.scratch.results.clear();
        self.scratch.results.extend(
            asked
                .iter()
                .map(|&id| entries[id as usize][FUTURE] | if L::FINDS_STILL && id == EMPTY { STILL } else { 0 }),
        );
        asked.clear();
        pending.clear();
        Ok(())
    }

    /// Lists, once each, the asked entries whose futures are not known, and counts them.
    fn list_pending(&mut self, level: u32, generations: u64) -> usize {
        let floor = &mut self.forest.floors[level as usize];
        floor.asked_nearer = generations < 1 << (level - 2);
        if floor.asked_nearer {
            let (low, high, parity) = (generations as u32, (generations >> 32) as u32, u32::from(self.is_odd));
            let key = |id| if id == EMPTY { [EMPTY; 4] } else { [id, low, high, parity] };
            self.scratch.keys.clear();
            self.scratch.keys.extend(floor.asked.drain(..).map(key));
            floor.nearer.intern_all(&self.scratch.keys, &mut floor.asked);
        } else if self.nearly_full {
            floor.note_asked();
        }
        let (entries, asked, pending) = floor.in_progress();
        pending.resize(asked.len(), EMPTY);
        let (places, mut distinct) = (&mut pending[..], 0);
        for asked in asked.chunks(64) {
            // Marking is a pass of its own so that entries with known futures are only read.
            let is_unknown = |id: &Id| u64::from(entries[*id as usize][FUTURE] == UNKNOWN);
            for index in set_bits(asked.iter().rfold(0, |unknown, id| 2 * unknown + is_unknown(id))) {
                let id = asked[index];
                places[distinct] = id;
                distinct += usize::from(std::mem::replace(&mut entries[id as usize][FUTURE], PENDING) == UNKNOWN);
            }
        }
        pending.truncate(distinct);
        distinct
    }

    fn fetch_quads(&mut self, level: u32, batch: Range<usize>) {
        let floor = &self.forest.floors[level as usize];
        let (branches, nearer) = (floor.branches.entries(), floor.nearer.entries());
        let branch = |id: Id| if floor.asked_nearer { nearer[id as usize][0] } else { id };
        self.scratch.quads.clear();
        self.scratch.quads.extend(floor.pending[batch].iter().map(|&id| *branches[branch(id) as usize].key()));
    }

    /// The future of a pending square that is still. Only quads of leaves have a `result` already.
    fn still_future(&mut self, level: u32, index: usize, result: Id) -> Id {
        if level == L::LEVEL + 1 {
            return result | STILL;
        }
        self.fetch_quads(level, index..index + 1);
        let quarter = |index: usize| Square { level: level - 1, id: self.scratch.quads[0][index] };
        let middle = std::array::from_fn(|index| self.forest.quad(quarter(index))[3 - index]);
        self.forest.join(level - 1, middle).id | STILL
    }

    /// Turns the fetched quads into results, and gives a bit for each that is [still](STILL). Above the quads of leaves,
    /// those get no result: leaving out their second round leaves out most of the squares that lie across them.
    fn work_out(&mut self, level: u32, generations: u64, limits: &Limits) -> Result<u64, Stop> {
        let count = self.scratch.quads.len();
        self.work += BATCH_WORK + count as u64 * BRANCH_WORK;
        if level == L::LEVEL + 1 {
            return Ok(self.step_leaves(generations as u32));
        }
        let (below, half) = (level - 1, 1 << (level - 3));
        self.list_overlaps(below);
        if generations > half {
            let floor = &mut self.forest.floors[below as usize];
            floor.branches.intern_all(&self.scratch.keys, &mut floor.asked);
            floor.asked.extend_from_slice(self.scratch.quads.as_flattened());
            self.answer(below, half, limits)?;
        } else {
            self.take_middles(below);
        }

        let Scratch { keys, results, .. } = &mut self.scratch;
        let (overlaps, corners) = results.split_at(5 * count);
        keys.resize(4 * count, [EMPTY; 4]);
        let nines = overlaps.as_chunks().0.iter().zip(corners.as_chunks().0);
        let mut still = 0;
        for (index, (four, (&[n, w, c, e, s], &[nw, ne, sw, se]))) in
            keys.as_chunks_mut().0.iter_mut().zip(nines).enumerate()
        {
            *four = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
            if L::FINDS_STILL {
                let is_still = nw & n & ne & w & c & e & sw & s & se & STILL != 0;
                let kept = if is_still { EMPTY } else { !STILL };
                four.as_flattened_mut().iter_mut().for_each(|id| *id &= kept);
                still |= u64::from(is_still) << index;
            }
        }
        let floor = &mut self.forest.floors[below as usize];
        floor.branches.intern_all(keys, &mut floor.asked);
        self.answer(below, if generations > half { generations - half } else { generations }, limits)?;

        let Scratch { keys, results, .. } = &mut self.scratch;
        if L::FINDS_STILL {
            results.iter_mut().for_each(|id| *id &= !STILL);
        }
        keys.clear();
        keys.extend_from_slice(results.as_chunks().0);
        results.clear();
        self.forest.floors[below as usize].branches.intern_all(keys, results);
        Ok(still)
    }

    /// Lists as keys the five squares that straddle the quarters of each fetched quad.
    fn list_overlaps(&mut self, below: u32) {
        let Scratch { quads, keys, .. } = &mut self.scratch;
        let branches = self.forest.floors[below as usize].branches.entries();
        keys.resize(5 * quads.len(), [EMPTY; 4]);
        for (five, &[nw, ne, sw, se]) in keys.as_chunks_mut().0.iter_mut().zip(quads.iter()) {
            let branch = |id: Id| &branches[id as usize];
            let (nw, ne, sw, se) = (branch(nw), branch(ne), branch(sw), branch(se));
            *five = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
        }
    }

    /// A first round in which no time passes: the results are the middles of the overlaps, then of
    /// the quarters.
    fn take_middles(&mut self, below: u32) {
        let Scratch { quads, keys, results, .. } = &mut self.scratch;
        let branches = self.forest.floors[below as usize].branches.entries();
        keys.extend(quads.as_flattened().iter().map(|&id| branches[id as usize].key()));
        if below == L::LEVEL + 1 {
            std::mem::swap(quads, keys);
            self.step_leaves(0);
            return;
        }
        let table = &mut self.forest.floors[below as usize - 1].branches;
        let branches = table.entries();
        for quad in keys.iter_mut() {
            *quad = std::array::from_fn(|quarter| branches[quad[quarter] as usize][3 - quarter]);
        }
        results.clear();
        table.intern_all(keys, results);
    }

    /// Turns fetched quads of leaves into results, and gives a bit for each that is still.
    fn step_leaves(&mut self, generations: u32) -> u64 {
        let Scratch { quads, leaves, results, .. } = &mut self.scratch;
        leaves.resize(quads.len(), L::zeroed());
        let kernel = self.odd_kernel.as_mut().filter(|_| self.is_odd).unwrap_or(&mut self.kernel);
        let Stepped { work, still } = L::step(kernel, self.forest.leaves.entries(), quads, generations, leaves);
        self.work += work;
        results.clear();
        self.forest.leaves.intern_all(leaves, results);
        still
    }
}
