//! Cutting a tree out of stored cells, at any offset.
//!
//! Nodes are added depth first, quarter by quarter, so equal cells give equal nodes however they were stored.

use rustc_hash::FxHashMap;

use super::{
    BLOCK_LEVEL, Leaf, NodeId, Quadtree, QuadtreeBuilder, Tree, by_quarter, quarter_at, quarter_offset, square,
};
use crate::Point;
use crate::pattern::{Layout, Window};

/// Once this many results are remembered, those for the two lowest levels no longer are: they would outweigh the tree.
const MANY_KNOWN: usize = 1 << 17;

impl Quadtree {
    /// The cells in a square as a tree with that square for its root, unless it passes either limit.
    pub(crate) fn cut(cells: Layout, origin: Point, level: u32, memory: usize, max_leaves: usize) -> Option<Self> {
        let mut cutter =
            Cutter { builder: QuadtreeBuilder::default(), known: FxHashMap::default(), memory, max_leaves };
        let root = match cells {
            Layout::Grid(_) => cutter.of_grid(cells, &mut cells.corners(square(origin, level), origin), origin, level),
            Layout::Tree(tree) => cutter.of_tree(tree, origin, level),
        }?;
        cutter.fits().then(|| cutter.builder.finish(NodeId(root), level, origin))
    }

    pub(crate) fn cut_all(cells: Layout, origin: Point, level: u32) -> Self {
        Self::cut(cells, origin, level, usize::MAX, usize::MAX).expect("nothing passes these limits")
    }
}

/// Each method gives the id of a square in the builder, or `None` once a limit is passed.
struct Cutter {
    builder: QuadtreeBuilder,
    /// The offset is the same all over a level, so four squares of a tree always give the same one.
    known: FxHashMap<(u32, [u32; 4]), u32>,
    memory: usize,
    max_leaves: usize,
}

impl Cutter {
    fn fits(&self) -> bool {
        // A map takes its old and its new room while it grows.
        let known = self.known.capacity() * 2 * size_of::<((u32, [u32; 4]), u32)>();
        // The builder's index takes half as much again, and a grid's list of blocks and its own slack a quarter.
        self.builder.memory() / 8 * 14 + known <= self.memory && self.builder.leaves() <= self.max_leaves
    }

    fn branch(&mut self, mut quarter: impl FnMut(&mut Self, usize) -> Option<u32>) -> Option<u32> {
        let four = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.fits().then(|| self.builder.add_branch(four))
    }

    /// `corners` are those of the blocks in the square that are not empty.
    fn of_grid(&mut self, cells: Layout, corners: &mut [Point], corner: Point, level: u32) -> Option<u32> {
        if level <= BLOCK_LEVEL {
            return self.of_window(&cells.window(square(corner, level)), Point::default(), level);
        }
        let mut four = [0; 4];
        for (index, corners) in by_quarter(corners, corner, level) {
            four[index] = self.of_grid(cells, corners, corner + quarter_offset(index, level), level - 1)?;
        }
        Some(self.builder.add_branch(four))
    }

    fn of_window(&mut self, window: &Window, at: Point, level: u32) -> Option<u32> {
        if level <= Quadtree::LEAF_LEVEL {
            return Some(self.builder.add_leaf(&window.leaf(at)));
        }
        self.branch(|this, index| this.of_window(window, at + quarter_offset(index, level), level - 1))
    }

    fn of_tree(&mut self, tree: &dyn Tree, corner: Point, level: u32) -> Option<u32> {
        if square(corner, level).intersection(tree.area()).is_none() {
            return Some(0);
        }
        if level > tree.level() {
            return self.branch(|this, index| this.of_tree(tree, corner + quarter_offset(index, level), level - 1));
        }
        let offset = corner - tree.area().origin();
        let under = std::array::from_fn(|index| square_at(tree, offset + quarter_offset(index, level + 1), level));
        self.over(tree, under, offset, level)
    }

    /// The square that lies over four of its own size, at `offset` modulo that size.
    fn over(&mut self, tree: &dyn Tree, mut under: [u32; 4], offset: Point, level: u32) -> Option<u32> {
        let (x, y) = (offset.x & ((1 << level) - 1), offset.y & ((1 << level) - 1));
        for (index, id) in under.iter_mut().enumerate() {
            if (x == 0 && index % 2 == 1) || (y == 0 && index / 2 == 1) {
                *id = 0;
            }
        }
        if under == [0; 4] {
            return Some(0);
        }
        if let Some(&id) = self.known.get(&(level, under)) {
            return Some(id);
        }
        let id = if level <= Quadtree::LEAF_LEVEL {
            let leaves = under.map(|id| if id == 0 { Leaf::EMPTY } else { tree.leaf(id) });
            self.builder.add_leaf(&Leaf::over(&leaves, x as usize, y as usize))
        } else {
            let quarters = under.map(|id| if id == 0 { [0; 4] } else { tree.quarters(id, level) });
            let (column, row) = ((x >> (level - 1)) as usize, (y >> (level - 1)) as usize);
            let part = |x: usize, y: usize| quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            self.branch(|this, index| {
                let (x, y) = (column + index % 2, row + index / 2);
                this.over(tree, [part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1)], offset, level - 1)
            })?
        };
        if level > Quadtree::LEAF_LEVEL + 1 || self.known.len() < MANY_KNOWN {
            self.known.insert((level, under), id);
        }
        Some(id)
    }
}

/// The tree's square of this level that holds a point counted from its origin.
fn square_at(tree: &dyn Tree, at: Point, level: u32) -> u32 {
    let root = if square(Point::default(), tree.level()).contains(at) { tree.root_id() } else { 0 };
    (level + 1..=tree.level()).rev().fold(root, |id, level| tree.quarters(id, level)[quarter_at(at, level)])
}
