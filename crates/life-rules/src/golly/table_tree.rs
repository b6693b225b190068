//! From a table's transitions to a decision tree.
//!
//! The tree asks about the centre and then each neighbour. A node stands for the list of what the
//! transitions that still match demand of the remaining cells, so equal lists share a node.

use std::rc::Rc;

use life_core::{DecisionTree, MAX_STATES, State, TreeBuilder};
use rustc_hash::FxHashMap;

use super::symmetry::Symmetry;
use super::table::{SetId, Table};

/// Bounds on the time and the memory that one table can take.
const MAX_STEPS: usize = 200_000_000;
const MAX_HELD: usize = 40_000_000;

/// What is left of a transition. Ids below [`MAX_STATES`] have no cells left, and are the output.
type RestId = u32;

#[derive(Clone, Copy)]
struct Rest {
    /// What the next cell must be in.
    set: SetId,
    tail: RestId,
    output: State,
    /// Whether any remaining cells match.
    certain: bool,
}

/// Each set that the next cell may be matched with, and what is then left.
type Choices = Rc<[(SetId, RestId)]>;

struct Builder<'a> {
    table: &'a Table,
    members: Vec<Vec<State>>,
    tree: TreeBuilder,
    rests: Vec<Rest>,
    rest_ids: FxHashMap<(SetId, RestId), RestId>,
    permutations: FxHashMap<RestId, Choices>,
    nodes: FxHashMap<Vec<RestId>, u32>,
    /// For each rest, the last list in which it was seen.
    seen_in: Vec<usize>,
    steps: usize,
    held: usize,
}

pub(super) fn build(table: &Table) -> Result<DecisionTree, String> {
    let order: Vec<_> = [(0, 0)].iter().chain(table.ring.offsets).copied().collect();
    let mut builder = Builder {
        table,
        members: table.sets.iter().map(|set| set.iter().collect()).collect(),
        tree: TreeBuilder::new(table.states, &order).map_err(|error| error.to_string())?,
        rests: (0..=State::MAX).map(|output| Rest { set: 0, tail: 0, output, certain: true }).collect(),
        rest_ids: FxHashMap::default(),
        permutations: FxHashMap::default(),
        nodes: FxHashMap::default(),
        seen_in: Vec::new(),
        steps: 0,
        held: 0,
    };
    let mut rests: Vec<_> = table.transitions.iter().map(|it| builder.chain(&it.inputs, it.output.into())).collect();
    let mut unchanged = vec![table.states as SetId; order.len()];
    for state in 0..table.states as u32 {
        unchanged[0] = state;
        rests.push(builder.chain(&unchanged, state));
    }
    let root = builder.node(0, rests)?;
    builder.tree.finish(root).map_err(|error| error.to_string())
}

impl Builder<'_> {
    /// The rest that demands `sets` of the next cells, and then `tail`.
    fn chain(&mut self, sets: &[SetId], tail: RestId) -> RestId {
        sets.iter().rev().fold(tail, |tail, &set| {
            *self.rest_ids.entry((set, tail)).or_insert_with(|| {
                let Rest { output, certain, .. } = self.rests[tail as usize];
                self.rests.push(Rest { set, tail, output, certain: certain && set as usize == self.table.states });
                self.rests.len() as RestId - 1
            })
        })
    }

    /// When order does not matter, the next cell can be matched with any of the sets.
    fn permutations(&mut self, rest: RestId) -> Choices {
        if let Some(known) = self.permutations.get(&rest) {
            return known.clone();
        }
        let (mut before, mut choices, mut at) = (Vec::new(), Vec::new(), rest);
        while at as usize >= MAX_STATES {
            let Rest { set, tail, .. } = self.rests[at as usize];
            if before.last() != Some(&set) {
                choices.push((set, self.chain(&before, tail)));
            }
            before.push(set);
            at = tail;
        }
        self.permutations.entry(rest).or_insert(choices.into()).clone()
    }

    fn node(&mut self, depth: usize, rests: Vec<RestId>) -> Result<u32, String> {
        if depth > self.table.ring.offsets.len() {
            return Ok(rests[0]);
        }
        if let Some(&known) = self.nodes.get(&rests) {
            return Ok(known);
        }
        let mut children = Vec::with_capacity(self.table.states);
        // Most transitions treat most states alike.
        for same in self.split(depth, &rests)?.chunk_by_mut(|one, other| one == other) {
            let list = self.simplified(std::mem::take(&mut same[0]));
            children.resize(children.len() + same.len(), self.node(depth + 1, list)?);
        }
        let node = self.tree.node(depth, &children).map_err(|error| error.to_string())?;
        self.held += rests.len() + 16;
        self.nodes.insert(rests, node);
        Ok(node)
    }

    /// For each state of the next cell, the rests that go on matching, in order.
    fn split(&mut self, depth: usize, rests: &[RestId]) -> Result<Vec<Vec<RestId>>, String> {
        let mut lists = vec![Vec::new(); self.table.states];
        let permute = depth > 0 && self.table.symmetry == Symmetry::Permute;
        let mut added = 0;
        for &rest in rests {
            let Rest { set, tail, .. } = self.rests[rest as usize];
            let any_order = permute.then(|| self.permutations(rest));
            for &(set, tail) in any_order.as_deref().unwrap_or(&[(set, tail)]) {
                let members = &self.members[set as usize];
                members.iter().for_each(|&state| lists[usize::from(state)].push(tail));
                added += members.len();
            }
            if self.steps + added > MAX_STEPS || self.held + added + 4 * self.rests.len() > MAX_HELD {
                return Err(format!(
                    "the table is too intricate: the limit is {MAX_STEPS} steps and {MAX_HELD} entries to compile it"
                ));
            }
        }
        self.steps += added + 2 * lists.len();
        life_host::yield_now();
        Ok(lists)
    }

    /// A shorter list with the same meaning, in a form that more lists share.
    fn simplified(&mut self, mut list: Vec<RestId>) -> Vec<RestId> {
        let output = |rest: RestId| self.rests[rest as usize].output;
        let last = list.iter().position(|&rest| self.rests[rest as usize].certain).unwrap_or(list.len() - 1);
        let fallback = list[last];
        list.truncate(last);
        self.steps += 1;
        self.seen_in.resize(self.rests.len(), 0);
        list.retain(|&rest| std::mem::replace(&mut self.seen_in[rest as usize], self.steps) != self.steps);
        while list.pop_if(|&mut rest| output(rest) == output(fallback)).is_some() {}
        list.chunk_by_mut(|&a, &b| output(a) == output(b)).for_each(<[RestId]>::sort_unstable);
        list.push(fallback);
        list.shrink_to_fit();
        list
    }
}
