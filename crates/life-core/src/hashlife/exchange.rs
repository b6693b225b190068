//! Moving whole trees between a forest and a [`Quadtree`].

use super::HashLife;
use super::forest::{Forest, LOWEST_ROOT, Square};
use super::leaf::Leaf;
use super::table::{EMPTY, Id};
use crate::pattern::Layout;
use crate::quadtree::{self, BLOCK_LEVEL, Tree, quarter_offset};
use crate::{Point, Quadtree, Rect};

impl<L: Leaf> Forest<L> {
    /// The root for a tree's cells, but for those past the limit of coordinates; `None` if the forest passes
    /// `memory` bytes on the way.
    pub(super) fn import(&mut self, tree: &Quadtree, memory: usize) -> Option<Square> {
        let centred = |level: u32| Rect::centred(1 << level, 1 << level);
        let fits = |&level: &u32| centred(level).encloses(tree.area());
        let level = (LOWEST_ROOT..Quadtree::MAX_LEVEL).find(fits).unwrap_or(Quadtree::MAX_LEVEL);
        let reframed;
        let tree = if centred(level) == tree.area() {
            tree
        } else {
            let room = memory.saturating_add(LEAST_REFRAMING_MEMORY);
            reframed = Quadtree::cut(Layout::Tree(tree), centred(level).origin(), level, room, usize::MAX)?;
            &reframed
        };
        let mut importer = Importer { forest: self, tree, known: vec![EMPTY; tree.iter().len() + 1], memory };
        let quad = importer.quarters(tree.root_id(), level)?;
        let root = self.join(level, quad);
        Some(self.trimmed(root))
    }
}

/// Reframing a small tree takes far more than the tree does.
const LEAST_REFRAMING_MEMORY: usize = 32 << 20;

struct Importer<'a, L> {
    forest: &'a mut Forest<L>,
    tree: &'a Quadtree,
    /// The square of each node that has been imported.
    known: Vec<Id>,
    memory: usize,
}

impl<L: Leaf> Importer<'_, L> {
    fn quarters(&mut self, node: u32, level: u32) -> Option<[Id; 4]> {
        let [a, b, c, d] = self.tree.quarters(node, level);
        let mut square = |node| self.square(node, level - 1);
        Some([square(a)?, square(b)?, square(c)?, square(d)?])
    }

    fn square(&mut self, node: u32, level: u32) -> Option<Id> {
        if node != 0 && self.known[node as usize] == EMPTY {
            if level == BLOCK_LEVEL + 2 && self.forest.memory() > self.memory {
                return None;
            }
            self.known[node as usize] = if level == L::LEVEL {
                let mut leaf = L::zeroed();
                self.fill(&mut leaf, node, level, Point::default());
                self.forest.leaves.intern(leaf)
            } else {
                let quad = self.quarters(node, level)?;
                self.forest.join(level, quad).id
            };
        }
        Some(self.known[node as usize])
    }

    /// Writes a node's cells into a leaf that is at least as large.
    fn fill(&self, leaf: &mut L, node: u32, level: u32, at: Point) {
        if level == Quadtree::LEAF_LEVEL {
            let part = self.tree.leaf(node);
            return (0..8).for_each(|y| leaf.write(at.x as usize, at.y as usize + y, part.row(y)));
        }
        for (index, quarter) in self.tree.quarters(node, level).into_iter().enumerate() {
            self.fill(leaf, quarter, level - 1, at + quarter_offset(index, level));
        }
    }
}

/// A quarter of a 16×16 leaf is named by four times the leaf's id, plus its place in it.
impl<L: Leaf> Tree for HashLife<L> {
    fn root_id(&self) -> u32 {
        self.root.id
    }

    fn area(&self) -> Rect {
        self.root.area(self.root.corner())
    }

    fn quarters(&self, id: u32, level: u32) -> [u32; 4] {
        if level > L::LEVEL {
            return self.forest.quad(Square { level, id });
        }
        let leaf = self.forest.leaf(id);
        std::array::from_fn(|index| if leaf.part(index) == quadtree::Leaf::EMPTY { 0 } else { 4 * id + index as u32 })
    }

    fn leaf(&self, id: u32) -> quadtree::Leaf {
        let parts = if L::LEVEL == Quadtree::LEAF_LEVEL { 1 } else { 4 };
        self.forest.leaf(id / parts).part((id % parts) as usize)
    }

    fn blocks(&self) -> u64 {
        self.tally().blocks
    }
}
