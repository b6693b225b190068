//! Cells as a tree in which equal squares are stored once: what a macrocell file holds.

use rustc_hash::FxHashMap;

use crate::cells::{Strip, bounds_of_rows};
use crate::{Cells, Point, Rect, Run, State};

/// The level of the squares in which [`Cells`] and tiles are stored.
pub(crate) const BLOCK_LEVEL: u32 = 6;
/// The bytes that such a square takes with a bit a cell.
pub(crate) const LEAST_BLOCK_MEMORY: usize = 512;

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

    /// Adds the leaves that hold the cells, a row of them at a time, and gives each by its place.
    fn add_leaves(&mut self, cells: &Cells) -> Vec<(Point, NodeId)> {
        let mut placed = Vec::new();
        let mut close = |row: i64, open: &mut FxHashMap<i64, [State; 64]>| {
            let leaves = std::mem::take(open).into_iter();
            placed.extend(leaves.map(|(column, leaf)| (Point::new(column, row), self.add(Node::Leaf(leaf)))));
        };
        let (mut row, mut open) = (0, FxHashMap::default());
        cells.for_each_run(|Run { start: Point { mut x, y }, length, state }| {
            if row != y >> 3 {
                close(std::mem::replace(&mut row, y >> 3), &mut open);
            }
            let end = x + length as i64;
            while x < end {
                let count = (end - x).min(8 - (x & 7));
                let leaf = open.entry(x >> 3).or_insert([0; 64]);
                leaf[((y & 7) * 8 + (x & 7)) as usize..][..count as usize].fill(state);
                x += count;
            }
        });
        close(row, &mut open);
        placed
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
        let mut builder = QuadtreeBuilder::default();
        let mut squares = builder.add_leaves(cells);
        let mut level = Self::LEAF_LEVEL;
        let around_origin = Rect::centred(2, 2);
        while !squares.iter().all(|&(key, _)| around_origin.contains(key)) {
            let mut parents: FxHashMap<Point, [NodeId; 4]> = FxHashMap::default();
            for (Point { x, y }, id) in squares {
                parents.entry(Point::new(x >> 1, y >> 1)).or_insert([NodeId::EMPTY; 4])
                    [((y & 1) * 2 + (x & 1)) as usize] = id;
            }
            squares = parents.into_iter().map(|(key, children)| (key, builder.add(Node::Branch(children)))).collect();
            level += 1;
        }
        let quarter =
            |x, y| squares.iter().find(|square| square.0 == Point::new(x, y)).map_or(NodeId::EMPTY, |square| square.1);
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

    /// The cells in the square `2^level` wide whose top-left cell is `origin`, as a tree with that
    /// square for its root. Nothing is expanded, and equal cells give equal [`nodes`](Self::nodes).
    pub fn reframed(&self, origin: Point, level: u32) -> Self {
        let mut reframer = Reframer { source: self, builder: QuadtreeBuilder::default(), known: FxHashMap::default() };
        let root = reframer.square(origin, level);
        reframer.builder.finish(root, level, origin)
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
            let rows = leaf.chunks(8).map(|row| Strip::Bytes(row).live());
            Some((Self::LEAF_LEVEL, bounds_of_rows(Point::default(), rows)?))
        };
        let of_branch = |four: [Option<(u32, Rect)>; 4]| {
            let level = four.iter().flatten().next()?.0 + 1;
            let placed = (0..4).filter_map(|index| Some(four[index]?.1.translated(quarter_offset(index, level))));
            Some((level, placed.reduce(Rect::union)?))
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
        if area.encloses(self.area()) && self.blocks() > (memory / LEAST_BLOCK_MEMORY) as u128 {
            return None;
        }
        let mut cells = Cells::new();
        let mut pending = vec![(self.root, self.origin, self.level)];
        while let Some((id, at, level)) = pending.pop() {
            match self.node(id).filter(|_| area.intersection(square(at, level)).is_some()) {
                None => {}
                Some(Node::Leaf(leaf)) => {
                    for (y, row) in (at.y..).zip(leaf.chunks(8)) {
                        cells.write_within(area, Point::new(at.x, y), Strip::Bytes(row));
                    }
                }
                Some(Node::Branch(four)) => {
                    pending.extend((0..4).map(|index| (four[index], at + quarter_offset(index, level), level - 1)));
                }
            }
            if cells.memory() > memory {
                return None;
            }
        }
        Some(cells)
    }

    /// The cells that the root covers.
    pub(crate) const fn area(&self) -> Rect {
        square(self.origin, self.level)
    }

    /// The quarters of a square that is not a leaf.
    pub(crate) fn quarters(&self, id: NodeId) -> [NodeId; 4] {
        if let Some(Node::Branch(four)) = self.node(id) { *four } else { [NodeId::EMPTY; 4] }
    }

    /// The number of 64×64 squares that are not empty.
    pub(crate) fn blocks(&self) -> u128 {
        let of_branch = |four: [(u32, u128); 4]| {
            let level = four.iter().fold(0, |level, quarter| quarter.0.max(level)) + 1;
            (level, if level > BLOCK_LEVEL { four.iter().map(|quarter| quarter.1).sum() } else { 1 })
        };
        self.fold((0, 0), |_| (Self::LEAF_LEVEL, 1), of_branch).1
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

/// Cuts squares out of a tree at any offset.
struct Reframer<'a> {
    source: &'a Quadtree,
    builder: QuadtreeBuilder,
    /// The offset is the same all over a level, so four squares always give the same one.
    known: FxHashMap<[NodeId; 4], NodeId>,
}

impl Reframer<'_> {
    fn square(&mut self, corner: Point, level: u32) -> NodeId {
        if square(corner, level).intersection(self.source.area()).is_none() {
            return NodeId::EMPTY;
        }
        if level > self.source.level {
            let quarters = std::array::from_fn(|index| self.square(corner + quarter_offset(index, level), level - 1));
            return self.builder.add(Node::Branch(quarters));
        }
        let offset = corner - self.source.origin;
        let under = std::array::from_fn(|index| self.source_square(offset + quarter_offset(index, level + 1), level));
        self.cut(under, offset, level)
    }

    /// The source's square of this level that holds a point counted from its origin.
    fn source_square(&self, at: Point, level: u32) -> NodeId {
        let inside = square(Point::default(), self.source.level).contains(at);
        let root = if inside { self.source.root } else { NodeId::EMPTY };
        (level + 1..=self.source.level).rev().fold(root, |id, level| self.source.quarters(id)[quarter_at(at, level)])
    }

    /// The square that lies over four of its own size, at `offset` modulo that size.
    fn cut(&mut self, mut under: [NodeId; 4], offset: Point, level: u32) -> NodeId {
        let (x, y) = (offset.x & ((1 << level) - 1), offset.y & ((1 << level) - 1));
        for (index, id) in under.iter_mut().enumerate() {
            if (x == 0 && index % 2 == 1) || (y == 0 && index / 2 == 1) {
                *id = NodeId::EMPTY;
            }
        }
        if under == [NodeId::EMPTY; 4] {
            return NodeId::EMPTY;
        }
        if let Some(&id) = self.known.get(&under) {
            return id;
        }
        let node = if level == Quadtree::LEAF_LEVEL {
            Node::Leaf(self.cut_leaf(under, x as usize, y as usize))
        } else {
            let quarters = under.map(|id| self.source.quarters(id));
            let (column, row) = ((x >> (level - 1)) as usize, (y >> (level - 1)) as usize);
            let part = |x: usize, y: usize| quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            Node::Branch(std::array::from_fn(|index| {
                let (x, y) = (column + index % 2, row + index / 2);
                self.cut([part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1)], offset, level - 1)
            }))
        };
        let id = self.builder.add(node);
        self.known.insert(under, id);
        id
    }

    fn cut_leaf(&self, under: [NodeId; 4], x: usize, y: usize) -> [State; 64] {
        let mut whole = [[0; 16]; 16];
        for (index, id) in under.into_iter().enumerate() {
            if let Some(Node::Leaf(cells)) = self.source.node(id) {
                for (line, row) in whole[index / 2 * 8..].iter_mut().zip(cells.chunks_exact(8)) {
                    line[index % 2 * 8..][..8].copy_from_slice(row);
                }
            }
        }
        let mut leaf = [0; 64];
        leaf.chunks_exact_mut(8).zip(&whole[y..]).for_each(|(row, line)| row.copy_from_slice(&line[x..x + 8]));
        leaf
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
