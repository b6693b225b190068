//! Range-1 rules as decision trees: the form that Golly's tables and trees compile to.

use rustc_hash::FxHashMap;

use super::{MAX_STATES, RuleError};
use crate::State;

/// Collects the nodes of a [`DecisionTree`], children first, storing equal nodes once.
pub struct TreeBuilder {
    states: usize,
    order: Vec<(i32, i32)>,
    entries: Vec<u32>,
    ids: FxHashMap<(usize, Box<[u32]>), u32>,
    depths: Vec<usize>,
}

impl TreeBuilder {
    /// The most entries (nodes times states) in one tree.
    pub const MAX_ENTRIES: usize = 1 << 25;

    /// A tree that asks about the cells at the offsets in `order`, first to last. They lie within
    /// range 1, and `(0, 0)` is among them.
    pub fn new(states: usize, order: &[(i32, i32)]) -> Result<Self, RuleError> {
        if !(2..=MAX_STATES).contains(&states) {
            return Err(RuleError::States);
        }
        let repeats = (1..order.len()).any(|index| order[..index].contains(&order[index]));
        if repeats || !order.contains(&(0, 0)) || order.iter().any(|(dx, dy)| dx.abs().max(dy.abs()) > 1) {
            return Err(RuleError::MalformedTree);
        }
        Ok(Self { states, order: order.to_vec(), entries: Vec::new(), ids: FxHashMap::default(), depths: Vec::new() })
    }

    /// Adds a node that asks about `order[depth]` and gives its id. There is a child for each
    /// state: the id of a node one deeper or, at the last depth, the cell's next state.
    pub fn node(&mut self, depth: usize, children: &[u32]) -> Result<u32, RuleError> {
        let fits = |&child: &u32| match depth + 1 == self.order.len() {
            true => (child as usize) < self.states,
            false => self.depths.get(child as usize) == Some(&(depth + 1)),
        };
        if children.len() != self.states || !children.iter().all(fits) {
            return Err(RuleError::MalformedTree);
        }
        if self.entries.len() >= Self::MAX_ENTRIES {
            return Err(RuleError::TreeTooLarge);
        }
        Ok(*self.ids.entry((depth, children.into())).or_insert_with(|| {
            self.entries.extend(children);
            self.depths.push(depth);
            self.depths.len() as u32 - 1
        }))
    }

    /// The tree that starts at `root`, a node of depth 0.
    pub fn finish(mut self, root: u32) -> Result<DecisionTree, RuleError> {
        if self.depths.get(root as usize) != Some(&0) {
            return Err(RuleError::MalformedTree);
        }
        let stride = self.states as u32;
        for (children, depth) in self.entries.chunks_mut(self.states).zip(&self.depths) {
            if depth + 1 < self.order.len() {
                children.iter_mut().for_each(|child| *child *= stride);
            }
        }
        Ok(DecisionTree {
            states: self.states,
            order: self.order,
            entries: self.entries,
            depths: self.depths,
            root: root * stride,
        })
    }
}

/// A rule that looks at one cell after another until it knows the next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionTree {
    pub(crate) states: usize,
    pub(crate) order: Vec<(i32, i32)>,
    /// Each node's children side by side; a child is the position of its own first entry.
    pub(crate) entries: Vec<u32>,
    pub(super) depths: Vec<usize>,
    pub(crate) root: u32,
}

impl DecisionTree {
    #[inline]
    pub(crate) fn next(&self, cell: impl Fn(i32, i32) -> State) -> State {
        self.order.iter().fold(self.root, |node, &(dx, dy)| self.entries[node as usize + usize::from(cell(dx, dy))])
            as State
    }

    /// Finds the next states of a run of cells, as [`FlatTree::run`](super::FlatTree::run) does.
    pub(crate) fn run(&self, cells: &[State], place: impl Fn(i32, i32) -> usize, next: &mut [State]) {
        /// Cells go down the tree side by side, so that their look-ups overlap.
        const ABREAST: usize = 8;
        for (start, next) in (0..).step_by(ABREAST).zip(next.chunks_mut(ABREAST)) {
            let mut nodes = [self.root; ABREAST];
            for &(dx, dy) in &self.order {
                for (node, &state) in nodes.iter_mut().zip(&cells[start + place(dx, dy)..][..ABREAST]) {
                    *node = self.entries[*node as usize + usize::from(state)];
                }
            }
            next.iter_mut().zip(nodes).for_each(|(next, state)| *next = state as State);
        }
    }

    /// Whether neighbours matter only by being in state 1 or not.
    pub(super) fn sees_only_state_one(&self) -> bool {
        let blind = |children: &[u32]| children[2..].iter().all(|&child| child == children[0]);
        self.entries
            .chunks(self.states)
            .zip(&self.depths)
            .all(|(children, &depth)| self.order[depth] == (0, 0) || blind(children))
    }
}
