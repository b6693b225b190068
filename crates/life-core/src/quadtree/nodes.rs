//! The nodes of a tree in 16 bytes each, and the builder that stores each of them once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Leaf, Node, NodeId, Quadtree};
use crate::{Point, State, growth};

/// A branch's quarters; or [`BITS`], 0 and a leaf's bits; or [`BYTES`], 0, a leaf's hash and its place in `leaves`.
type Entry = [u32; 4];

const BITS: u32 = u32::MAX;
const BYTES: u32 = u32::MAX - 1;

/// Every node but the empty one, children before their parents. A node's id is one more than its place.
#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    entries: Vec<Entry>,
    /// The leaves that hold a state above 1.
    leaves: Vec<[State; 64]>,
}

impl Nodes {
    pub(super) const fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) const fn memory(&self) -> usize {
        self.entries.len() * size_of::<Entry>() + self.leaves.len() * size_of::<[State; 64]>()
    }

    #[inline]
    fn entry(&self, id: u32) -> Entry {
        self.entries.get((id as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// `None` for a leaf.
    #[inline]
    pub(super) fn quarters(&self, id: u32) -> Option<[u32; 4]> {
        Some(self.entry(id)).filter(|entry| entry[0] < BYTES)
    }

    /// A branch counts as empty.
    #[inline]
    pub(super) fn leaf(&self, id: u32) -> Leaf {
        match self.entry(id) {
            [BITS, _, low, high] => Leaf::Bits(bytemuck::cast([low, high])),
            [BYTES, _, _, place] => Leaf::Bytes(self.leaves[place as usize]),
            _ => Leaf::EMPTY,
        }
    }

    pub(super) fn node(&self, id: u32) -> Node {
        self.quarters(id).map_or_else(|| Node::Leaf(self.leaf(id).states()), |four| Node::Branch(four.map(NodeId)))
    }
}

/// Collects the nodes of a [`Quadtree`], children first.
#[derive(Default)]
pub struct QuadtreeBuilder {
    nodes: Nodes,
    /// The ids, by open addressing. A hash map would hold every node a second time.
    slots: Vec<u32>,
    leaves: usize,
}

impl QuadtreeBuilder {
    /// Adds a square, or finds its equal. A branch's children must share a level.
    pub fn add(&mut self, node: Node) -> NodeId {
        NodeId(match node {
            Node::Leaf(states) => self.add_leaf(&Leaf::of(states)),
            Node::Branch(four) => self.add_branch(four.map(|id| id.0)),
        })
    }

    /// The bytes that the finished tree will take. Until then, the builder takes up to half as much again.
    pub const fn memory(&self) -> usize {
        self.nodes.memory()
    }

    /// The tree whose root is `2^level` cells wide, from level 3 to [`Quadtree::MAX_LEVEL`].
    pub fn finish(self, root: NodeId, level: u32, origin: Point) -> Quadtree {
        Quadtree { nodes: self.nodes, listed: Default::default(), root, level, origin }
    }

    /// The number of different leaves.
    pub(super) const fn leaves(&self) -> usize {
        self.leaves
    }

    pub(super) fn add_branch(&mut self, four: [u32; 4]) -> u32 {
        if four == [0; 4] { 0 } else { self.find_or_add(four, None) }
    }

    pub(super) fn add_leaf(&mut self, leaf: &Leaf) -> u32 {
        match leaf {
            Leaf::Bits([0, 0, 0, 0, 0, 0, 0, 0]) => 0,
            Leaf::Bits(rows) => {
                let [low, high] = bytemuck::cast(*rows);
                self.find_or_add([BITS, 0, low, high], None)
            }
            Leaf::Bytes(states) => {
                let entry = [BYTES, 0, FxBuildHasher.hash_one(states) as u32, self.nodes.leaves.len() as u32];
                self.find_or_add(entry, Some(states))
            }
        }
    }

    fn find_or_add(&mut self, entry: Entry, states: Option<&[State; 64]>) -> u32 {
        if 4 * self.nodes.len() >= 3 * self.slots.len() {
            self.index();
        }
        let Nodes { entries, leaves } = &mut self.nodes;
        let slot = find_slot(&mut self.slots, entry, |id| {
            let known = entries[id as usize - 1];
            states.map_or(known == entry, |states| known[..3] == entry[..3] && leaves[known[3] as usize] == *states)
        });
        if *slot == 0 {
            growth::push(entries, entry);
            states.into_iter().for_each(|states| growth::push(leaves, *states));
            self.leaves += usize::from(entry[0] >= BYTES);
            *slot = entries.len() as u32;
        }
        *slot
    }

    /// Makes the slots anew, at most half full.
    #[cold]
    fn index(&mut self) {
        const ROOMY_NODES: usize = 1 << 18;
        self.slots = Vec::new();
        self.slots = vec![0; 2 * self.nodes.len() + 4 * self.nodes.len().min(ROOMY_NODES) + 64];
        (1..).zip(&self.nodes.entries).for_each(|(id, &entry)| *find_slot(&mut self.slots, entry, |_| false) = id);
    }
}

/// The slot that holds the id that `is_it` picks, or else the free one where that belongs.
#[inline]
fn find_slot(slots: &mut [u32], [a, b, c, d]: Entry, is_it: impl Fn(u32) -> bool) -> &mut u32 {
    let [left, right]: [u64; 2] = bytemuck::cast([a, b, c, if a == BYTES { 0 } else { d }]);
    let product = u128::from(left ^ 0x9e37_79b9_7f4a_7c15) * u128::from(right ^ 0xd6e8_feb8_6659_fd93);
    let hash = ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut place = ((u128::from(hash) * slots.len() as u128) >> 64) as usize;
    while slots[place] != 0 && !is_it(slots[place]) {
        place = if place + 1 == slots.len() { 0 } else { place + 1 };
    }
    &mut slots[place]
}
