//! Tiles of a byte a cell, for every rule that bit planes cannot hold.
//!
//! A tile and what it can see are copied into one flat patch, in which each neighbour is a constant
//! distance away. The rule then runs as a few long vector passes over the whole patch.

mod evaluate;
mod lookup;

mod patch;
mod program;
mod taps;
mod wide;

use fearless_simd::{Level, Simd, dispatch};

use super::format::{Batch, Format};
use super::grid::HERE;

use crate::cells::{Strip, overlay};
use crate::rule::Transition;
use crate::{DecisionTree, Rule, State};
use evaluate::Workspace;
use patch::Shape;
use program::Program;

enum Method {
    Clauses(Program),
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
            Transition::Tree(tree) => Method::Tree(tree.clone()),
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
        let area = 1 << (2 * self.shift);
        for (&index, change) in batch.tiles.iter().zip(batch.changes) {
            let tile = &batch.atlas.tiles[index as usize];
            let whole = Shape::of(&batch.atlas.grid, tile);
            let patch = scratch.buffers(whole).0;
            patch::gather(batch.atlas, tile, present, whole, patch);
            let shape = if self.keeps_background { whole.without_empty_rows(simd, patch) } else { whole };
            match &self.method {
                Method::Clauses(program) => scratch.run(simd, program, shape, batch.dice),
                Method::Tree(tree) => walk_tree(tree, self.keeps_background, shape, scratch.buffers(shape)),
            }
            let cells = &mut other[(index as usize - batch.first_other) * area..][..area];
            // Under chance, equal surroundings promise nothing: whatever could change stays awake.
            *change = patch::commit(simd, shape, whole.height, scratch.buffers(shape).1, cells, !self.may_sleep)
                | u16::from(!self.may_sleep && !self.keeps_background) << HERE;
        }
    }
}

fn walk_tree(tree: &DecisionTree, keeps_background: bool, shape: Shape, (patch, next): (&mut [State], &mut [State])) {
    /// Cells that walk side by side, so that their look-ups overlap.
    const ABREAST: usize = 8;
    let mut offsets = [0; 9];
    for (offset, &(dx, dy)) in offsets.iter_mut().zip(&tree.order) {
        *offset = shape.offset(dx, dy);
    }
    let offsets = &offsets[..tree.order.len()];
    for (start, next) in (0..).step_by(ABREAST).zip(next[..shape.length()].as_chunks_mut::<ABREAST>().0) {
        let states = |offset: usize| *patch[start + offset..].first_chunk::<ABREAST>().expect("patches have slack");
        if keeps_background && offsets.iter().all(|&offset| states(offset) == [0; ABREAST]) {
            *next = [0; ABREAST];
            continue;
        }
        let mut nodes = [tree.root; ABREAST];
        for &offset in offsets {
            for (node, state) in nodes.iter_mut().zip(states(offset)) {
                *node = tree.entries[*node as usize + usize::from(state)];
            }
        }
        *next = nodes.map(|state| state as State);
    }
}

impl Format for Bytes {
    type Scratch = Workspace;

    const OUTRUNS_MEMORY: bool = false;

    fn for_rule(&self, rule: &Rule) -> Option<Self> {
        rule.life_table().is_none().then(|| Self::new(rule, self.level))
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
            Method::Tree(_) => 80,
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
