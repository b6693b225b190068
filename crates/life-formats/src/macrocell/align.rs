//! Cutting a tree along other lines, without expanding it.
//!
//! A square of the new tree overlaps at most four squares of the old one at the same level, always at the
//! same offset. So those four decide its content, and each combination needs working out only once.

use life_core::{Node, NodeId, Point, Quadtree, QuadtreeBuilder};
use rustc_hash::FxHashMap;

use super::{LEAF_SIDE, Leaf};

/// A square of the old tree, or an ancestor that holds the old root in its top-left corner.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Old {
    Node(NodeId),
    Ancestor,
}

const EMPTY: Old = Old::Node(NodeId::EMPTY);

/// The square of `2^level` cells around `centre`, with its nodes numbered in the order of a walk from the
/// top left. `None` if that takes more than `limit` different squares.
pub(super) fn centred(old: &Quadtree, centre: Point, level: u32, limit: usize) -> Option<Quadtree> {
    let offset = centre - old.origin();
    let mut cutter = Cutter { old, offset, builder: QuadtreeBuilder::default(), done: FxHashMap::default(), limit };
    let below = level - 1;
    let mut quarters = [NodeId::EMPTY; 4];
    for (index, quarter) in (0..).zip(&mut quarters) {
        let (x, y) = ((offset.x >> below) + index % 2 - 1, (offset.y >> below) + index / 2 - 1);
        let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| cutter.find(below, x, y));
        *quarter = cutter.cut(below, four)?;
    }
    let root = cutter.builder.add(Node::Branch(quarters));
    Some(cutter.builder.finish(root, level, centre - Point::new(1 << below, 1 << below)))
}

struct Cutter<'a> {
    old: &'a Quadtree,
    /// From the old tree's corner to a corner that new squares of every level share.
    offset: Point,
    builder: QuadtreeBuilder,
    done: FxHashMap<(u32, [Old; 4]), NodeId>,
    limit: usize,
}

impl Cutter<'_> {
    /// The old square of this level in column `x` and row `y`, counted from the old tree's corner.
    fn find(&self, level: u32, x: i64, y: i64) -> Old {
        let top = self.old.level().max(level);
        if (x | y) >> (top - level) != 0 {
            return EMPTY;
        }
        (level..top).rev().fold(self.corner(top), |square, below| {
            let bit = |coordinate: i64| (coordinate >> (below - level) & 1) as usize;
            self.quarters(below + 1, square)[2 * bit(y) + bit(x)]
        })
    }

    fn corner(&self, level: u32) -> Old {
        if level > self.old.level() { Old::Ancestor } else { Old::Node(self.old.root()) }
    }

    fn quarters(&self, level: u32, square: Old) -> [Old; 4] {
        match square {
            Old::Ancestor => [self.corner(level - 1), EMPTY, EMPTY, EMPTY],
            Old::Node(id) => match self.old.node(id) {
                Some(Node::Branch(quarters)) => quarters.map(Old::Node),
                _ => [EMPTY; 4],
            },
        }
    }

    fn cut(&mut self, level: u32, mut four: [Old; 4]) -> Option<NodeId> {
        let within = |offset: i64| offset & ((1 << level) - 1);
        let (x, y) = (within(self.offset.x), within(self.offset.y));
        if x == 0 {
            (four[1], four[3]) = (EMPTY, EMPTY);
        }
        if y == 0 {
            (four[2], four[3]) = (EMPTY, EMPTY);
        }
        if four == [EMPTY; 4] {
            return Some(NodeId::EMPTY);
        }
        if let Some(&id) = self.done.get(&(level, four)) {
            return Some(id);
        }
        let node = match level {
            Quadtree::LEAF_LEVEL => Node::Leaf(self.cut_leaf(four, x as usize, y as usize)),
            _ => {
                Node::Branch(self.cut_branch(level, four, (x >> (level - 1)) as usize, (y >> (level - 1)) as usize)?)
            }
        };
        let id = self.builder.add(node);
        self.done.insert((level, four), id);
        (self.done.len() <= self.limit).then_some(id)
    }

    /// The quarters of the square that starts in column `x` and row `y` of the sixteen old quarters.
    fn cut_branch(&mut self, level: u32, four: [Old; 4], x: usize, y: usize) -> Option<[NodeId; 4]> {
        let sixteen = four.map(|square| self.quarters(level, square));
        let at = |x: usize, y: usize| sixteen[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let mut quarter = |x, y| self.cut(level - 1, [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]);
        Some([quarter(x, y)?, quarter(x + 1, y)?, quarter(x, y + 1)?, quarter(x + 1, y + 1)?])
    }

    fn cut_leaf(&self, four: [Old; 4], x: usize, y: usize) -> Leaf {
        let leaves = four.map(|square| match square {
            Old::Node(id) if let Some(Node::Leaf(leaf)) = self.old.node(id) => leaf,
            _ => &[0; _],
        });
        std::array::from_fn(|index| {
            let (x, y) = (x + index % LEAF_SIDE, y + index / LEAF_SIDE);
            leaves[y / LEAF_SIDE * 2 + x / LEAF_SIDE][y % LEAF_SIDE * LEAF_SIDE + x % LEAF_SIDE]
        })
    }
}
