//! Cells as a tree in which equal squares are stored once: what a macrocell file holds.

use rustc_hash::FxHashMap;

use crate::{Cells, Point, Rect, State};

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

/// Collects the nodes of a [`Quadtree`], children first.
#[derive(Default)]
pub struct QuadtreeBuilder {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
}

impl QuadtreeBuilder {
    /// Adds a square, or finds its equal. A branch's children must share a level.
    pub fn add(&mut self, node: Node) -> NodeId {
        if node == Node::Leaf([0; 64]) || node == Node::Branch([NodeId::EMPTY; 4]) {
            return NodeId::EMPTY;
        }
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(self.nodes.len() as u32)
        })
    }

    /// The tree whose root is `2^level` cells wide, from level 3 to [`Quadtree::MAX_LEVEL`].
    pub fn finish(self, root: NodeId, level: u32, origin: Point) -> Quadtree {
        Quadtree { nodes: self.nodes, root, level, origin }
    }
}

/// A pattern that may be far too large to expand.
#[derive(Clone, Debug)]
pub struct Quadtree {
    nodes: Vec<Node>,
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
        let mut leaves: FxHashMap<Point, [State; 64]> = FxHashMap::default();
        for (Point { x, y }, state) in cells.iter() {
            leaves.entry(Point::new(x >> 3, y >> 3)).or_insert([0; 64])[((y & 7) * 8 + (x & 7)) as usize] = state;
        }
        let mut builder = QuadtreeBuilder::default();
        let mut squares: FxHashMap<Point, NodeId> =
            leaves.into_iter().map(|(key, leaf)| (key, builder.add(Node::Leaf(leaf)))).collect();
        let mut level = Self::LEAF_LEVEL;
        let around_origin = Rect::centred(2, 2);
        while !squares.keys().all(|&key| around_origin.contains(key)) {
            let mut parents: FxHashMap<Point, [NodeId; 4]> = FxHashMap::default();
            for (Point { x, y }, id) in squares {
                parents.entry(Point::new(x >> 1, y >> 1)).or_insert([NodeId::EMPTY; 4])
                    [((y & 1) * 2 + (x & 1)) as usize] = id;
            }
            squares = parents.into_iter().map(|(key, children)| (key, builder.add(Node::Branch(children)))).collect();
            level += 1;
        }
        let quarter = |x, y| squares.get(&Point::new(x, y)).copied().unwrap_or(NodeId::EMPTY);
        let root = builder.add(Node::Branch([quarter(-1, -1), quarter(0, -1), quarter(-1, 0), quarter(0, 0)]));
        builder.finish(root, level + 1, Point::new(-1 << level, -1 << level))
    }

    /// Every node, children before their parents.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A square's content; `None` if it is empty.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id.index().checked_sub(1)?)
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

    /// Moves every cell, in constant time.
    pub fn translate(&mut self, by: Point) {
        self.origin = self.origin + by;
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u128 {
        self.fold(0, |leaf| leaf.iter().filter(|&&state| state != 0).count() as u128, |four| four.iter().sum())
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        self.fold(0, |leaf| leaf.iter().fold(0, |a, &b| a.max(b)), |four| four.into_iter().fold(0, State::max))
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        let of_leaf = |leaf: &[State; 64]| {
            let live = Rect::new(0, 0, 8, 8).points().zip(leaf).filter(|(_, state)| **state != 0);
            Some((8, live.map(|(at, _)| Rect::spanning(at, at)).reduce(Rect::union)?))
        };
        let of_branch = |four: [Option<(i64, Rect)>; 4]| {
            let half = four.iter().flatten().next()?.0;
            let placed = (0..4).filter_map(|index| Some(four[index]?.1.translated(quarter_offset(index, half))));
            Some((2 * half, placed.reduce(Rect::union)?))
        };
        self.fold(None, of_leaf, of_branch).map(|(_, bounds)| bounds.translated(self.origin))
    }

    /// The tree with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        let builder = std::cell::RefCell::new(QuadtreeBuilder::default());
        let root = self.fold(
            NodeId::EMPTY,
            |leaf| builder.borrow_mut().add(Node::Leaf(leaf.map(|state| if state == 0 { 0 } else { map(state) }))),
            |four| builder.borrow_mut().add(Node::Branch(four)),
        );
        builder.into_inner().finish(root, self.level, self.origin)
    }

    /// The cells inside `area`, unless they need more than `memory` bytes.
    pub fn to_cells(&self, area: Rect, memory: usize) -> Option<Cells> {
        let mut cells = Cells::new();
        let mut pending = vec![(self.root, self.origin, 1u64 << self.level)];
        while let Some((id, at, side)) = pending.pop() {
            match self.node(id).filter(|_| area.intersection(Rect::new(at.x, at.y, side, side)).is_some()) {
                None => {}
                Some(Node::Leaf(leaf)) => {
                    for (y, row) in (at.y..).zip(leaf.chunks(8)) {
                        cells.write_within(area, Point::new(at.x, y), crate::cells::Strip::Bytes(row));
                    }
                }
                Some(Node::Branch(four)) => pending
                    .extend((0..4).map(|index| (four[index], at + quarter_offset(index, side as i64 / 2), side / 2))),
            }
            if cells.memory() > memory {
                return None;
            }
        }
        Some(cells)
    }

    /// Computes a value for the root from one for each distinct square.
    fn fold<T: Copy>(&self, empty: T, leaf: impl Fn(&[State; 64]) -> T, branch: impl Fn([T; 4]) -> T) -> T {
        let mut values = vec![empty];
        for node in &self.nodes[..self.root.index()] {
            values.push(match node {
                Node::Leaf(cells) => leaf(cells),
                Node::Branch(children) => branch(children.map(|child| values[child.index()])),
            });
        }
        values[self.root.index()]
    }
}

fn quarter_offset(index: usize, half: i64) -> Point {
    Point::new((index % 2) as i64 * half, (index / 2) as i64 * half)
}
