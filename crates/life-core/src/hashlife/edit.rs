//! Changing cells. Squares never change, so each edit makes a new root.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Square};
use super::leaf::Leaf;
use super::table::{EMPTY, Id};
use crate::cells::{Strip, clip, low_bits};
use crate::quadtree::{quarter_at, quarter_offset};
use crate::{Cells, Point, Rect, State};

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

    /// The root with the live cells laid over it, but for those past the limit of coordinates.
    pub(super) fn with_cells(&mut self, root: Square, cells: &Cells) -> Square {
        let mut leaves = self.cut_into_leaves(cells);
        let Some(area) = leaves.iter().map(|&(corner, _)| Rect::spanning(corner, corner)).reduce(Rect::union) else {
            return root;
        };
        let root = self.padded_over(root, area);
        leaves.iter_mut().for_each(|(corner, _)| *corner = *corner - root.corner());
        self.graft(root, &mut leaves)
    }

    /// The leaves that hold the cells, each with its top-left cell.
    fn cut_into_leaves(&mut self, cells: &Cells) -> Vec<(Point, Id)> {
        // Strips come block by block, so a few open leaves serve nearly all of them. A leaf that is
        // closed too soon is listed twice, and grafting lays one part over the other.
        const OPEN: usize = 16;
        let mut open = [(Point::default(), L::zeroed()); OPEN];
        let mut closed = Vec::new();
        let mut close = |(corner, leaf): (Point, L)| {
            if leaf != L::zeroed() {
                closed.push((corner, self.leaves.intern(leaf)));
            }
        };
        let within = L::SIDE as i64 - 1;
        cells.for_each_strip(|at, strip| {
            let Some((at, strip)) = clip(Rect::EVERYWHERE, at, strip) else { return };
            let mut live = strip.live();
            while live != 0 {
                let start = live.trailing_zeros() as usize;
                let x = at.x + start as i64;
                let (corner, column) = (Point::new(x & !within, at.y & !within), (x & within) as usize);
                let end = (start + L::SIDE - column).min(64);
                let leaf = &mut open[(x >> L::LEVEL) as usize % OPEN];
                if leaf.0 != corner {
                    close(std::mem::replace(leaf, (corner, L::zeroed())));
                }
                leaf.1.write(column, (at.y & within) as usize, strip.slice(start, end));
                live &= !low_bits(end);
            }
        });
        open.into_iter().for_each(close);
        closed
    }

    /// Lays leaves, whose corners are counted from the root's, over a square that holds them all.
    fn graft(&mut self, square: Square, leaves: &mut [(Point, Id)]) -> Square {
        match *leaves {
            [(_, id)] if square == (Square { level: L::LEVEL, id: EMPTY }) => Square { id, ..square },
            _ if square.level == L::LEVEL => leaves.iter().fold(square, |under, &(_, id)| {
                let over = *self.leaf(id);
                self.edit_leaf(under, |leaf| (0..L::SIDE).for_each(|y| leaf.write(0, y, over.row(y))))
            }),
            _ => {
                let quarter = |&(corner, _): &(Point, Id)| quarter_at(corner, square.level);
                leaves.sort_unstable_by_key(quarter);
                let mut quad = self.quad(square);
                for leaves in leaves.chunk_by_mut(|a, b| quarter(a) == quarter(b)) {
                    let id = &mut quad[quarter(&leaves[0])];
                    *id = self.graft(Square { level: square.level - 1, id: *id }, leaves).id;
                }
                self.join(square.level, quad)
            }
        }
    }

    pub(super) fn without(&mut self, root: Square, area: Rect) -> Square {
        let root = self.erase(root, area.translated(-root.corner()), &mut FxHashMap::default());
        self.trimmed(root)
    }

    /// Clears an area that is counted from the square's corner. An edge of it may cross the same
    /// square any number of times, so results are remembered.
    fn erase(&mut self, square: Square, area: Rect, known: &mut FxHashMap<(Square, Rect), Square>) -> Square {
        let whole = square.area(Point::default());
        let Some(area) = area.intersection(whole).filter(|_| square.id != EMPTY) else {
            return square;
        };
        if area == whole {
            return Square { id: EMPTY, ..square };
        }
        if square.level == L::LEVEL {
            let gap = Strip::Bits(low_bits(area.width as usize), 0);
            return self.edit_leaf(square, |leaf| {
                (area.y..area.bottom()).for_each(|y| leaf.write(area.x as usize, y as usize, gap));
            });
        }
        if let Some(&erased) = known.get(&(square, area)) {
            return erased;
        }
        let quarters = self.quarters(square);
        let quad = std::array::from_fn(|index| {
            self.erase(quarters[index], area.translated(-quarter_offset(index, square.level)), known).id
        });
        let erased = self.join(square.level, quad);
        known.insert((square, area), erased);
        erased
    }

    fn edit_leaf(&mut self, square: Square, edit: impl FnOnce(&mut L)) -> Square {
        let mut leaf = *self.leaf(square.id);
        edit(&mut leaf);
        Square { id: self.leaves.intern(leaf), ..square }
    }

    fn padded_over(&mut self, mut root: Square, area: Rect) -> Square {
        while !root.area(root.corner()).encloses(area) {
            root = self.padded(root);
        }
        root
    }
}
