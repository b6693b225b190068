//! Any deterministic rule of range 1 as a decision tree.

use rustc_hash::FxHashMap;

use super::{Transition, window_bit};
use crate::{Condition, DecisionTree, Rule, State, TreeBuilder};

/// A rule that needs more edges than this to be explored is asked about each cell instead.
const MOST_EDGES: usize = 1 << 18;

/// Reading order, with the centre last.
const CENTRE_LAST: [(i32, i32); 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (0, 0)];

/// A table or clauses as a tree, unless that would be too large.
pub(super) fn explore(rule: &Rule) -> Option<DecisionTree> {
    let mut order = CENTRE_LAST;
    let tests: Vec<Vec<&Condition>> = match rule.transition() {
        Transition::Table(_) => Vec::new(),
        Transition::Tree(_) | Transition::Formulas { .. } => return None,
        Transition::Clauses(states) => {
            // The centre tells which tests matter.
            order.rotate_right(1);
            states.iter().map(|clauses| clauses.iter().flat_map(|clause| clause.when.tests()).collect()).collect()
        }
    };
    let builder = TreeBuilder::new(rule.states(), &order).ok()?;
    let mut explorer = Explorer { rule, order, tests, builder, window: [0; 9], known: FxHashMap::default() };
    let root = explorer.node(0, Vec::new())?;
    explorer.builder.finish(root).ok()
}

/// Tries every state of each cell in turn, and goes on only once from beginnings that the rule
/// cannot tell apart.
struct Explorer<'a> {
    rule: &'a Rule,
    order: [(i32, i32); 9],
    /// The tests in each state's clauses; none for a rule that is a table of windows.
    tests: Vec<Vec<&'a Condition>>,
    builder: TreeBuilder,
    /// The states chosen so far, in `order`.
    window: [State; 9],
    known: FxHashMap<(usize, Vec<i32>), u32>,
}

impl Explorer<'_> {
    /// `summary` is all that the rule can learn from the first `depth` cells.
    fn node(&mut self, depth: usize, summary: Vec<i32>) -> Option<u32> {
        let key = (depth, summary);
        if let Some(&node) = self.known.get(&key) {
            return Some(node);
        }
        if self.known.len() * self.rule.states() > MOST_EDGES {
            return None;
        }
        let states = 0..self.rule.states();
        let child = |state: usize| {
            self.window[depth] = state as State;
            if depth + 1 < self.order.len() {
                return self.node(depth + 1, self.summary_with(&key.1, depth));
            }
            let place = |dx, dy| self.order.iter().position(|&offset| offset == (dx, dy)).expect("the range is 1");
            Some(self.rule.next(|dx, dy| self.window[place(dx, dy)]).into())
        };
        let children: Vec<u32> = states.map(child).collect::<Option<_>>()?;
        let node = self.builder.node(depth, &children).ok()?;
        self.known.insert(key, node);
        Some(node)
    }

    /// A summary that also covers the cell at `depth`.
    fn summary_with(&self, summary: &[i32], depth: usize) -> Vec<i32> {
        let (offset, state) = (self.order[depth], self.window[depth]);
        let earlier = |index: usize| summary.get(index).copied().unwrap_or(0);
        let Some(tests) = self.tests.get(usize::from(self.window[0])) else {
            return vec![earlier(0) + i32::from(state == 1) * i32::from(window_bit(offset.0, offset.1))];
        };
        let neighbour = self.rule.neighbourhood().offsets().find(|&(dx, dy, _)| (dx, dy) == offset);
        let weight = neighbour.map_or(0, |(.., weight)| weight);
        let totals = tests.iter().enumerate().map(|(index, test)| match test {
            Condition::Count { of, .. } if of.contains(state) => earlier(index) + weight,
            Condition::Sum(_) => earlier(index) + weight * i32::from(state),
            Condition::Highest(_) if weight != 0 => earlier(index).max(state.into()),
            Condition::Neighbour { dx, dy, is } if (*dx, *dy) == offset => is.contains(state).into(),
            _ => earlier(index),
        });
        totals.chain([self.window[0].into()]).collect()
    }
}
