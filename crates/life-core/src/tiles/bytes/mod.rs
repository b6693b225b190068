//! Tiles of a byte a cell, for every rule that bit planes cannot hold.
//!
//! The region of a tile that needs stepping, and what it can see, are copied into one flat patch, in which each
//! neighbour is a constant distance away. The rule then runs as a few long vector passes over the whole patch.

mod evaluate;
mod patch;
mod program;
mod taps;
mod wide;

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::format::{Batch, Format};
use super::region::Region;
use crate::cells::{Strip, overlay};
use crate::rule::{FlatTree, Transition};
use crate::{DecisionTree, Rule, State};
use evaluate::Workspace;
use patch::Shape;
use program::Program;

enum Method {
    Clauses(Program),
    FlatTree(Arc<FlatTree>),
    /// For a tree that is too wide to be flattened.
    Tree(DecisionTree),
}

pub(super) struct Bytes {
    level: Level,
    shift: u32,
    method: Method,
    may_sleep: bool,
    keeps_background: bool,
}

impl Bytes {
    pub(super) fn new(rule: &Rule, level: Level) -> Self {
        let method = match rule.transition() {
            Transition::Clauses(clauses) => Method::Clauses(Program::new(rule.neighbourhood(), clauses)),
            Transition::Tree(tree) => rule.flat_tree().map_or_else(|| Method::Tree(tree.clone()), Method::FlatTree),
            Transition::Table(_) => unreachable!("tables run on bit planes"),
            Transition::Formulas { .. } => unreachable!("formulas have engines of their own"),
        };
        // Larger tiles waste less on their margins; smaller ones stay in cache and sleep sooner.
        let shift = (4 * rule.range()).next_power_of_two().ilog2().clamp(6, 10);
        let may_sleep = rule.dependencies().is_time_invariant();
        Self { level, shift, method, may_sleep, keeps_background: rule.keeps_background() }
    }

    #[inline(always)]
    fn step_with<S: Simd>(&self, simd: S, batch: Batch, scratch: &mut Workspace) {
        let (present, other): (&[State], &mut [State]) =
            (bytemuck::cast_slice(batch.present), bytemuck::cast_slice_mut(batch.other));
        let (side, area) = (1 << self.shift, 1 << (2 * self.shift));
        for ((&index, change), region) in batch.tiles.iter().zip(batch.changes).zip(batch.regions) {
            if !region.is_empty() {
                let tile = &batch.atlas.tiles[index as usize];
                let shape = Shape::of(&batch.atlas.grid, tile, *region);
                let (patch, next) = scratch.buffers(shape);
                patch::gather(batch.atlas, tile, present, shape, patch);
                let next = &mut next[..shape.height * shape.pitch()];
                match &self.method {
                    Method::Clauses(program) => scratch.run(simd, program, shape, batch.dice),
                    Method::FlatTree(tree) => tree.run(simd, patch, |dx, dy| shape.offset(dx, dy), next),
                    Method::Tree(tree) => tree.run(patch, |dx, dy| shape.offset(dx, dy), next),
                }
                let cells = &mut other[(index as usize - batch.first_other) * area..][..area];
                // Under chance, equal surroundings promise nothing: whatever could change stays awake.
                let changed = patch::commit(simd, shape, scratch.results(shape), cells, !self.may_sleep);
                *region = if self.may_sleep || self.keeps_background { changed } else { Region::of_size(side, side) };
            }
            *change = region.watchers(&batch.atlas.grid);
        }
    }
}

impl Format for Bytes {
    type Scratch = Workspace;

    const OUTRUNS_MEMORY: bool = false;
    const HAS_REGIONS: bool = true;

    fn for_rule(&self, rule: &Rule) -> Option<Self> {
        (!rule.runs_on_bits()).then(|| Self::new(rule, self.level))
    }

    fn shift(&self) -> u32 {
        self.shift
    }

    fn words(&self) -> usize {
        (1 << (2 * self.shift)) / size_of::<u64>()
    }

    fn cost(&self) -> u64 {
        let per_64_cells = match &self.method {
            Method::Clauses(program) => 5 + program.passes(),
            Method::FlatTree(tree) => 5 + tree.cost(),
            Method::Tree(tree) => 30 * tree.order.len() as u64,
        };
        per_64_cells << (2 * self.shift - 6)
    }

    #[inline]
    fn get(&self, tile: &[u64], column: usize, row: usize) -> State {
        bytemuck::cast_slice(tile)[(row << self.shift) + column]
    }

    #[inline]
    fn set(&self, tile: &mut [u64], column: usize, row: usize, state: State) {
        bytemuck::cast_slice_mut(tile)[(row << self.shift) + column] = state;
    }

    fn write(&self, tile: &mut [u64], column: usize, row: usize, strip: Strip) {
        let cells = &mut bytemuck::cast_slice_mut(tile)[(row << self.shift) + column..];
        match strip {
            Strip::Bits(bits, state) => crate::cells::set_bits(bits).for_each(|x| cells[x] = state),
            Strip::Bytes(states) => overlay(cells, states),
        }
    }

    #[inline]
    fn for_each_strip(&self, tile: &[u64], mut visit: impl FnMut(usize, usize, Strip)) {
        for (start, words) in (0..).step_by(64).zip(tile.as_chunks::<8>().0) {
            if *words != [0; 8] {
                visit(start & ((1 << self.shift) - 1), start >> self.shift, Strip::Bytes(bytemuck::cast_slice(words)));
            }
        }
    }

    fn step(&self, batch: Batch, scratch: &mut Workspace) {
        dispatch!(self.level, simd => self.step_with(simd, batch, scratch));
    }
}
