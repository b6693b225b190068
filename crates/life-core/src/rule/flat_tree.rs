//! A decision tree as a few large tables, each of which asks about several cells at once.
//!
//! ```text
//! node = 0
//! for each stage:
//!     node = stage.table[node + the sum of weight * class[state] over the stage's cells]
//! ```
//!
//! States that a depth of the tree cannot tell apart share a class, which keeps the tables small. The sums are
//! found with vectors, so only the look-ups go cell by cell, and most rules with four neighbours need only one.

use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use crate::lookup::Table;
use crate::{DecisionTree, State};

/// Positions in a table are 16 bits wide. Tests use small trees, and need them to have several stages.
const MOST_ENTRIES: usize = if cfg!(test) { 18 } else { 1 << 16 };
/// The cells that go through the stages together.
const RUN: usize = 256;

pub(crate) struct FlatTree {
    stages: Vec<Stage>,
}

struct Stage {
    inputs: Vec<Input>,
    /// A node's first position in the next table, or at last the next state.
    table: Vec<u16>,
}

struct Input {
    offset: (i32, i32),
    classes: Table,
    weight: u16,
}

/// One depth of a tree.
struct Depth {
    offset: (i32, i32),
    nodes: usize,
    /// The class of each state, and how many there are.
    classes: Table,
    width: usize,
    /// For each node and class, the child's number in the next depth, or at last the next state.
    children: Vec<u16>,
}

impl FlatTree {
    /// The tables, unless one depth is too wide for a table of its own.
    pub(super) fn new(tree: &DecisionTree) -> Option<Self> {
        let depths = depths_of(tree)?;
        let (mut rest, mut stages) = (&depths[..], Vec::<Stage>::new());
        while let Some(&Depth { nodes, .. }) = rest.first() {
            let span = |count: usize| rest[..count].iter().map(|depth| depth.width).product::<usize>();
            let count = (1..=rest.len()).take_while(|&count| nodes * span(count) <= MOST_ENTRIES).count();
            if let Some(last) = stages.last_mut() {
                last.table.iter_mut().for_each(|node| *node = (usize::from(*node) * span(count)) as u16);
            }
            stages.push(Stage::new(&rest[..count]));
            rest = &rest[count..];
        }
        Some(Self { stages })
    }

    /// Rough nanoseconds for 64 cells.
    pub(crate) fn cost(&self) -> u64 {
        let shuffles = |stage: &Stage| stage.inputs.iter().map(|input| input.classes.pages()).sum::<usize>();
        self.stages.iter().map(|stage| 20 + shuffles(stage) as u64).sum()
    }

    /// Finds the next states. `place` says where in `cells` the first of them has its neighbour at an offset, and
    /// `cells` goes on for 64 more than is needed.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(&self, simd: S, cells: &[State], place: impl Fn(i32, i32) -> usize, next: &mut [State]) {
        for (start, next) in (0..).step_by(RUN).zip(next.chunks_mut(RUN)) {
            let mut nodes = [0; RUN];
            let nodes = &mut nodes[..next.len().next_multiple_of(S::u8s::LEN)];
            for Stage { inputs, table } in &self.stages {
                for input in inputs {
                    input.add(simd, &cells[start + place(input.offset.0, input.offset.1)..][..nodes.len()], nodes);
                }
                look_up(table, nodes.as_chunks_mut().0.iter_mut().take(next.len().div_ceil(16)));
            }
            next.iter_mut().zip(&*nodes).for_each(|(next, &state)| *next = state as State);
        }
    }
}

/// Kept apart from the vector code, since the processors' own gathers are no quicker.
#[inline(never)]
fn look_up<'a>(table: &[u16], groups: impl Iterator<Item = &'a mut [u16; 16]>) {
    for nodes in groups {
        nodes.iter_mut().for_each(|node| *node = table[usize::from(*node)]);
    }
}

impl Input {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, states: &[State], nodes: &mut [u16]) {
        for (states, nodes) in states.chunks_exact(S::u8s::LEN).zip(nodes.chunks_exact_mut(S::u8s::LEN)) {
            let [classes] = self.classes.get(simd, [S::u8s::from_slice(simd, states)]);
            let ((low, high), (first, second)) = (classes.widen(), nodes.split_at_mut(S::u16s::LEN));
            (S::u16s::from_slice(simd, first) + low * self.weight).store_slice(first);
            (S::u16s::from_slice(simd, second) + high * self.weight).store_slice(second);
        }
    }
}

impl Stage {
    fn new(depths: &[Depth]) -> Self {
        let mut table: Vec<u16> = (0..depths[0].nodes).map(|node| node as u16).collect();
        for Depth { width, children, .. } in depths {
            let mut deeper = Vec::with_capacity(table.len() * width);
            table.iter().for_each(|&node| deeper.extend_from_slice(&children[usize::from(node) * width..][..*width]));
            table = deeper;
        }
        let (mut inputs, mut weight) = (Vec::new(), 1);
        for depth in depths.iter().rev().filter(|depth| depth.width > 1) {
            inputs.push(Input { offset: depth.offset, classes: depth.classes.clone(), weight: weight as u16 });
            weight *= depth.width;
        }
        Self { inputs, table }
    }
}

fn depths_of(tree: &DecisionTree) -> Option<Vec<Depth>> {
    let mut nodes = vec![tree.root];
    let depth = |(depth, &offset): (usize, &(i32, i32))| {
        let parents = std::mem::take(&mut nodes);
        let child = |parent: u32, state: usize| tree.entries[parent as usize + state];
        // One state of each class.
        let mut examples: Vec<usize> = Vec::new();
        let class_of = |state: usize| {
            let is_alike = |&other: &usize| parents.iter().all(|&parent| child(parent, state) == child(parent, other));
            examples.iter().position(is_alike).unwrap_or_else(|| {
                examples.push(state);
                examples.len() - 1
            })
        };
        let classes: Vec<usize> = (0..tree.states).map(class_of).collect();
        if parents.len() * examples.len() > MOST_ENTRIES {
            return None;
        }
        let mut numbers = FxHashMap::default();
        let number = |child: u32| match depth + 1 == tree.order.len() {
            true => child as u16,
            false => *numbers.entry(child).or_insert_with(|| {
                nodes.push(child);
                (nodes.len() - 1) as u16
            }),
        };
        let children = parents.iter().flat_map(|&parent| examples.iter().map(move |&state| child(parent, state)));
        Some(Depth {
            offset,
            nodes: parents.len(),
            classes: Table::new(tree.states, |state| classes[usize::from(state)] as u8),
            width: examples.len(),
            children: children.map(number).collect(),
        })
    };
    tree.order.iter().enumerate().map(depth).collect()
}
