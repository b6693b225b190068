//! Changing cells. Squares never change, so each edit makes a new root.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Square};
use super::leaf::Leaf;
use super::table::EMPTY;
use crate::cells::{Strip, low_bits};
use crate::pattern::Layout;
use crate::quadtree::{BLOCK_LEVEL, by_quarter, quarter_at, quarter_offset};
use crate::{Point, Rect, State};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Inside,
    Outside,
}

impl<L: Leaf> Forest<L> {
    pub(super) fn get(&self, root: Square, at: Point) -> State {
        if !root.area(root.corner()).contains(at) {
            return 0;
        }
        let (mut square, at) = (root, at - root.corner());
        while square.level > L::LEVEL && square.id != EMPTY {
            square = self.quarters(square)[quarter_at(at, square.level)];
        }
        if square.id == EMPTY { 0 } else { self.leaf(square.id).get(at.x as usize % L::SIDE, at.y as usize % L::SIDE) }
    }

    pub(super) fn with_cell(&mut self, root: Square, at: Point, state: State) -> Square {
        let root = self.padded_over(root, Rect::spanning(at, at));
        let root = self.set_within(root, at - root.corner(), state);
        self.trimmed(root)
    }

    fn set_within(&mut self, square: Square, at: Point, state: State) -> Square {
        if square.level == L::LEVEL {
            return self.edit_leaf(square, |leaf| {
                leaf.write(at.x as usize % L::SIDE, at.y as usize % L::SIDE, Strip::Bits(1, state));
            });
        }
        let (mut quad, index) = (self.quad(square), quarter_at(at, square.level));
        quad[index] = self.set_within(Square { level: square.level - 1, id: quad[index] }, at, state).id;
        self.join(square.level, quad)
    }

    /// The root with the live cells that lie in the `world` laid over it; `None` if the forest passes `memory` bytes
    /// on the way.
    pub(super) fn with_cells(&mut self, root: Square, cells: Layout, world: Rect, memory: usize) -> Option<Square> {
        let mut corners = cells.corners(world, Point::default());
        // A root of the least size does not lie on the grid of blocks.
        let area = corners.iter().fold(Rect::centred(128, 128), |area, &at| area.union(Rect::spanning(at, at)));
        let root = self.padded_over(root, area);
        let root = self.with_blocks(root, root.corner(), &mut corners, (cells, world), memory)?;
        Some(self.trimmed(root))
    }

    /// Lays the 64×64 blocks that have these `corners` over a square that holds them all.
    fn with_blocks(
        &mut self,
        square: Square,
        corner: Point,
        corners: &mut [Point],
        (cells, world): (Layout, Rect),
        memory: usize,
    ) -> Option<Square> {
        if square.level == BLOCK_LEVEL {
            let (mut leaves, area) = ([[L::zeroed(); 8]; 8], square.area(corner).intersection(world)?);
            cells.for_each_strip(area, |at, strip| {
                write_across(&mut leaves, at - corner, strip);
                true
            });
            return Some(self.with_leaves(square, Point::default(), &leaves));
        }
        if square.level == BLOCK_LEVEL + 2 && self.memory() > memory {
            return None;
        }
        let mut quad = self.quad(square);
        for (index, corners) in by_quarter(corners, corner, square.level) {
            let quarter = Square { level: square.level - 1, id: quad[index] };
            let corner = corner + quarter_offset(index, square.level);
            quad[index] = self.with_blocks(quarter, corner, corners, (cells, world), memory)?.id;
        }
        Some(self.join(square.level, quad))
    }

    /// Lays a block's leaves over the square that lies at `at` in it.
    fn with_leaves(&mut self, square: Square, at: Point, leaves: &[[L; 8]; 8]) -> Square {
        if square.level > L::LEVEL {
            let (before, mut quad) = (self.quad(square), self.quad(square));
            for (index, id) in quad.iter_mut().enumerate() {
                let quarter = Square { level: square.level - 1, id: *id };
                *id = self.with_leaves(quarter, at + quarter_offset(index, square.level), leaves).id;
            }
            return if quad == before { square } else { self.join(square.level, quad) };
        }
        match &leaves[at.y as usize / L::SIDE][at.x as usize / L::SIDE] {
            over if *over == L::zeroed() => square,
            over if square.id == EMPTY => Square { id: self.leaves.intern(*over), ..square },
            over => self.with_leaf(square, over),
        }
    }

    pub(super) fn without(&mut self, root: Square, area: Rect) -> Square {
        let root = self.erase(root, area.translated(-root.corner()), Side::Inside, &mut FxHashMap::default());
        self.trimmed(root)
    }

    pub(super) fn only(&mut self, root: Square, area: Rect) -> Square {
        let root = self.erase(root, area.translated(-root.corner()), Side::Outside, &mut FxHashMap::default());
        self.trimmed(root)
    }

    /// Clears one side of an area that is counted from the square's corner. An edge of it may cross the same
    /// square any number of times, so results are remembered.
    fn erase(
        &mut self,
        square: Square,
        area: Rect,
        side: Side,
        known: &mut FxHashMap<(Square, Rect), Square>,
    ) -> Square {
        let whole = square.area(Point::default());
        let all_on = |lies: Side| if lies == side { Square { id: EMPTY, ..square } } else { square };
        let Some(area) = area.intersection(whole).filter(|_| square.id != EMPTY) else {
            return all_on(Side::Outside);
        };
        if area == whole {
            return all_on(Side::Inside);
        }
        self.pieces += 1;
        if square.level == L::LEVEL {
            return self.edit_leaf(square, |leaf| {
                for y in 0..L::SIDE {
                    let is_crossed = (area.y..area.bottom()).contains(&(y as i64));
                    let inside = if is_crossed { low_bits(area.width as usize) << area.x } else { 0 };
                    let doomed = if side == Side::Inside { inside } else { low_bits(L::SIDE) ^ inside };
                    leaf.write(0, y, Strip::Bits(doomed, 0));
                }
            });
        }
        if let Some(&erased) = known.get(&(square, area)) {
            return erased;
        }
        let quarters = self.quarters(square);
        let quad = std::array::from_fn(|index| {
            self.erase(quarters[index], area.translated(-quarter_offset(index, square.level)), side, known).id
        });
        let erased = self.join(square.level, quad);
        known.insert((square, area), erased);
        erased
    }

    /// A leaf with the live cells of another laid over it.
    pub(super) fn with_leaf(&mut self, square: Square, over: &L) -> Square {
        self.edit_leaf(square, |leaf| (0..L::SIDE).for_each(|y| leaf.write(0, y, over.row(y))))
    }

    fn edit_leaf(&mut self, square: Square, edit: impl FnOnce(&mut L)) -> Square {
        let mut leaf = *self.leaf(square.id);
        edit(&mut leaf);
        Square { id: self.leaves.intern(leaf), ..square }
    }

    pub(super) fn padded_over(&mut self, mut root: Square, area: Rect) -> Square {
        while !root.area(root.corner()).encloses(area) {
            root = self.padded(root);
        }
        root
    }
}

/// Writes a strip that lies at `at` in a block into the leaves that it crosses.
fn write_across<L: Leaf>(leaves: &mut [[L; 8]; 8], at: Point, strip: Strip) {
    let (mut live, y) = (strip.live(), at.y as usize);
    while live != 0 {
        let start = live.trailing_zeros() as usize;
        let x = at.x as usize + start;
        let end = (start + L::SIDE - x % L::SIDE).min(64);
        leaves[y / L::SIDE][x / L::SIDE].write(x % L::SIDE, y % L::SIDE, strip.slice(start, end));
        live &= !low_bits(end);
    }
}
