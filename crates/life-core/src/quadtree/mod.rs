//! Cells as a tree in which equal squares are stored once: what a macrocell file holds.

mod cut;
mod leaf;
mod nodes;
mod tree;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::pattern::Layout;
use crate::{Cells, Point, Rect, State};
pub(crate) use leaf::Leaf;
use nodes::Nodes;
pub use nodes::QuadtreeBuilder;
pub(crate) use tree::Tree;

/// The level of the squares in which [`Cells`] and tiles are stored.
pub(crate) const BLOCK_LEVEL: u32 = 6;

/// A square in a [`Quadtree`] or its builder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The empty square of any size.
    pub const EMPTY: Self = Self(0);

    /// 0 for the empty square; otherwise one more than the place in [`Quadtree::nodes`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A square that is not empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// 8×8 cells, row by row: level 3.
    Leaf([State; 64]),
    /// The top-left, top-right, bottom-left and bottom-right squares of the level below.
    Branch([NodeId; 4]),
}

/// A pattern that may be far too large to expand.
#[derive(Clone, Debug)]
pub struct Quadtree {
    nodes: Nodes,
    /// The nodes in their public form, which is four times as large, once they have been asked for.
    listed: OnceLock<Vec<Node>>,
    root: NodeId,
    level: u32,
    origin: Point,
}

impl Quadtree {
    /// The level of a leaf.
    pub const LEAF_LEVEL: u32 = 3;
    /// The level of a root that spans every coordinate.
    pub const MAX_LEVEL: u32 = 61;

    /// The same cells as a tree centred on `(0, 0)`.
    pub fn from_cells(cells: &Cells) -> Self {
        let (centred, bounds) = (|level: u32| Rect::centred(1 << level, 1 << level), cells.bounds());
        let holds_all = |&level: &u32| bounds.is_none_or(|bounds| centred(level).encloses(bounds));
        let level = (Self::LEAF_LEVEL + 1..63).find(holds_all).unwrap_or(63);
        Self::cut_all(Layout::Grid(cells), centred(level).origin(), level)
    }

    /// Every node, children before their parents. The list is made on first use: [`iter`](Self::iter) makes none.
    pub fn nodes(&self) -> &[Node] {
        self.listed.get_or_init(|| self.iter().collect())
    }

    /// The [`nodes`](Self::nodes), one at a time.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Node> {
        (1..self.nodes.len() as u32 + 1).map(|id| self.nodes.node(id))
    }

    /// A square's content, from the list of [`nodes`](Self::nodes); `None` if it is empty.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes().get(id.index().checked_sub(1)?)
    }

    /// The square that holds everything.
    pub const fn root(&self) -> NodeId {
        self.root
    }

    /// The root is `2^level` cells wide.
    pub const fn level(&self) -> u32 {
        self.level
    }

    /// The root's top-left cell.
    pub const fn origin(&self) -> Point {
        self.origin
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.nodes.memory() + self.listed.get().map_or(0, |nodes| size_of_val(&nodes[..]))
    }

    /// Moves every cell, in constant time.
    pub fn translate(&mut self, by: Point) {
        self.origin = self.origin + by;
    }

    /// The cells in the square `2^level` wide whose top-left cell is `origin`, as a tree with that
    /// square for its root. Nothing is expanded, and equal cells give equal [`nodes`](Self::nodes).
    pub fn reframed(&self, origin: Point, level: u32) -> Self {
        Self::cut_all(Layout::Tree(self), origin, level)
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u128 {
        self.sum(Self::LEAF_LEVEL, |id| self.nodes.leaf(id).live().count_ones())
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        let of_leaf =
            |leaf: Leaf| if let Leaf::Bytes(states) = leaf { states.into_iter().fold(0, State::max) } else { 1 };
        self.fold(|highest: &[State], id| match self.nodes.quarters(id) {
            Some(four) => four.into_iter().fold(0, |most, id| highest[id as usize].max(most)),
            None => of_leaf(self.nodes.leaf(id)),
        })
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        (self as &dyn Tree).bounds()
    }

    /// The tree with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        let mut builder = QuadtreeBuilder::default();
        let mapped = |leaf: Leaf| Leaf::of(leaf.states().map(|state| if state == 0 { 0 } else { map(state) }));
        let root = self.fold(|ids: &[u32], id| match self.nodes.quarters(id) {
            Some(four) => builder.add_branch(four.map(|id| ids[id as usize])),
            None => builder.add_leaf(&mapped(self.nodes.leaf(id))),
        });
        builder.finish(NodeId(root), self.level, self.origin)
    }

    /// The cells inside `area`, unless they need more than `memory` bytes.
    pub fn to_cells(&self, area: Rect, memory: usize) -> Option<Cells> {
        Layout::Tree(self).copy(area, memory)
    }

    /// Computes a value for the root from one for each node, given those of the nodes before it.
    fn fold<T: Copy + Default>(&self, mut value: impl FnMut(&[T], u32) -> T) -> T {
        let mut values = Vec::with_capacity(self.root.index() + 1);
        values.push(T::default());
        (1..=self.root.0).for_each(|id| values.push(value(&values, id)));
        values[self.root.index()]
    }

    /// Adds up a value for every use of a square of level `lowest`.
    fn sum(&self, lowest: u32, value: impl Fn(u32) -> u32) -> u128 {
        let mut sums = Sums { small: vec![0; self.nodes.len() + 1], large: FxHashMap::default() };
        sums.of(self, self.root.0, self.level.saturating_sub(lowest), &value)
    }
}

/// The known sums by id: nearly all fit 32 bits, and there 0 stands for none.
struct Sums {
    small: Vec<u32>,
    large: FxHashMap<u32, u128>,
}

impl Sums {
    fn of(&mut self, tree: &Quadtree, id: u32, height: u32, value: &impl Fn(u32) -> u32) -> u128 {
        let Some(four) = tree.nodes.quarters(id).filter(|_| id != 0 && height > 0) else {
            return if id == 0 { 0 } else { value(id).into() };
        };
        if let Some(&sum @ 1..) = self.small.get(id as usize) {
            return sum.into();
        }
        if let Some(&sum) = self.large.get(&id) {
            return sum;
        }
        let sum = four.into_iter().map(|id| self.of(tree, id, height - 1, value)).sum();
        match (u32::try_from(sum), self.small.get_mut(id as usize)) {
            (Ok(small @ 1..), Some(place)) => *place = small,
            _ => _ = self.large.insert(id, sum),
        }
        sum
    }
}

impl Tree for Quadtree {
    fn root_id(&self) -> u32 {
        self.root.0
    }

    fn area(&self) -> Rect {
        square(self.origin, self.level)
    }

    fn quarters(&self, id: u32, _: u32) -> [u32; 4] {
        self.nodes.quarters(id).unwrap_or_default()
    }

    fn leaf(&self, id: u32) -> Leaf {
        self.nodes.leaf(id)
    }

    fn blocks(&self) -> u64 {
        self.sum(BLOCK_LEVEL, |_| 1).try_into().unwrap_or(u64::MAX)
    }
}

const fn square(corner: Point, level: u32) -> Rect {
    Rect::new(corner.x, corner.y, 1 << level, 1 << level)
}

/// How far a quarter's top-left cell is from that of its square, whose level is `level`.
pub(crate) const fn quarter_offset(index: usize, level: u32) -> Point {
    Point::new(((index % 2) as i64) << (level - 1), ((index / 2) as i64) << (level - 1))
}

/// Which quarter of its square of this level holds a point that is counted from the root's corner.
pub(crate) const fn quarter_at(at: Point, level: u32) -> usize {
    ((at.y >> (level - 1) & 1) * 2 + (at.x >> (level - 1) & 1)) as usize
}

/// Shares out points among the quarters of the square that holds them, and gives those that get any, in order.
pub(crate) fn by_quarter(
    points: &mut [Point],
    corner: Point,
    level: u32,
) -> impl Iterator<Item = (usize, &mut [Point])> {
    let quarter = move |at: &Point| quarter_at(*at - corner, level);
    points.sort_unstable_by_key(quarter);
    points.chunk_by_mut(move |a, b| quarter(a) == quarter(b)).map(move |points| (quarter(&points[0]), points))
}
