//! Moving whole trees between a forest and a [`Quadtree`].

use rustc_hash::FxHashMap;

use super::forest::{Forest, LOWEST_ROOT, Square, UNKNOWN};
use super::leaf::Leaf;
use super::table::{EMPTY, Id};
use crate::cells::Strip;
use crate::quadtree::quarter_offset;
use crate::{Node, NodeId, Point, Quadtree, QuadtreeBuilder, Rect};

impl<L: Leaf> Forest<L> {
    /// The root for a tree's cells, but for those past the limit of coordinates.
    pub(super) fn import(&mut self, tree: &Quadtree) -> Square {
        let centred = |level: u32| Rect::centred(1 << level, 1 << level);
        let fits = |&level: &u32| centred(level).encloses(tree.area());
        let level = (LOWEST_ROOT..Quadtree::MAX_LEVEL).find(fits).unwrap_or(Quadtree::MAX_LEVEL);
        let reframed = (centred(level) != tree.area()).then(|| tree.reframed(centred(level).origin(), level));
        let tree = reframed.as_ref().unwrap_or(tree);
        let mut known = vec![UNKNOWN; tree.nodes().len() + 1];
        let quad = tree.quarters(tree.root()).map(|id| self.import_node(tree, id, level - 1, &mut known));
        let root = self.join(level, quad);
        self.trimmed(root)
    }

    fn import_node(&mut self, tree: &Quadtree, node: NodeId, level: u32, known: &mut [Id]) -> Id {
        if node == NodeId::EMPTY {
            return EMPTY;
        }
        if known[node.index()] == UNKNOWN {
            known[node.index()] = if level == L::LEVEL {
                let mut leaf = L::zeroed();
                fill(&mut leaf, tree, node, level, Point::default());
                self.leaves.intern(leaf)
            } else {
                let quad = tree.quarters(node).map(|quarter| self.import_node(tree, quarter, level - 1, known));
                self.join(level, quad).id
            };
        }
        known[node.index()]
    }

    pub(super) fn export(&self, root: Square) -> Quadtree {
        let mut builder = QuadtreeBuilder::default();
        let node = self.export_square(root, &mut builder, &mut FxHashMap::default());
        builder.finish(node, root.level, root.corner())
    }

    fn export_square(
        &self,
        square: Square,
        builder: &mut QuadtreeBuilder,
        known: &mut FxHashMap<Square, NodeId>,
    ) -> NodeId {
        if square.id == EMPTY {
            return NodeId::EMPTY;
        }
        if let Some(&node) = known.get(&square) {
            return node;
        }
        let node = if square.level == L::LEVEL {
            export_part(self.leaf(square.id), L::LEVEL, Point::default(), builder)
        } else {
            let quarters = self.quarters(square).map(|quarter| self.export_square(quarter, builder, known));
            builder.add(Node::Branch(quarters))
        };
        known.insert(square, node);
        node
    }
}

/// Writes a node's cells into a leaf that is at least as large.
fn fill<L: Leaf>(leaf: &mut L, tree: &Quadtree, node: NodeId, level: u32, at: Point) {
    match tree.node(node) {
        None => {}
        Some(Node::Leaf(cells)) => {
            for (y, row) in (at.y as usize..).zip(cells.chunks(8)) {
                leaf.write(at.x as usize, y, Strip::Bytes(row));
            }
        }
        Some(Node::Branch(quarters)) => {
            for (index, &quarter) in quarters.iter().enumerate() {
                fill(leaf, tree, quarter, level - 1, at + quarter_offset(index, level));
            }
        }
    }
}

fn export_part<L: Leaf>(leaf: &L, level: u32, at: Point, builder: &mut QuadtreeBuilder) -> NodeId {
    let node = if level == Quadtree::LEAF_LEVEL {
        Node::Leaf(std::array::from_fn(|index| leaf.get(at.x as usize + index % 8, at.y as usize + index / 8)))
    } else {
        Node::Branch(std::array::from_fn(|index| {
            export_part(leaf, level - 1, at + quarter_offset(index, level), builder)
        }))
    };
    builder.add(node)
}
