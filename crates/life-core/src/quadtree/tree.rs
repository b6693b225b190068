//! What can be found out about any tree of squares: a [`Quadtree`] or HashLife's.

use super::{BLOCK_LEVEL, Leaf, Quadtree, quarter_offset, square};
use crate::cells::bounds_of_rows;
use crate::pattern::Window;
use crate::{Point, Rect};

/// Squares that are named by a level and an id. Id 0 is the empty square.
pub(crate) trait Tree {
    fn root_id(&self) -> u32;
    /// The cells that the root covers.
    fn area(&self) -> Rect;
    /// The quarters of a square above the level of leaves.
    fn quarters(&self, id: u32, level: u32) -> [u32; 4];
    fn leaf(&self, id: u32) -> Leaf;
    /// The number of 64×64 squares that are not empty, saturating.
    fn blocks(&self) -> u64;
}

impl dyn Tree + '_ {
    pub(crate) fn level(&self) -> u32 {
        self.area().width.ilog2()
    }

    /// Visits the 64×64 squares that are not empty and touch `area`, each with its corner, until `visit` says no more.
    pub(crate) fn for_each_block(&self, area: Rect, mut visit: impl FnMut(Point, &Window) -> bool) {
        self.walk(self.root_id(), self.area().origin(), self.level(), area, &mut |id, corner, level| {
            let mut window = Window::new();
            self.draw(id, Point::default(), level, &mut window);
            visit(corner, &window)
        });
    }

    /// The number of such squares that lie wholly inside `area`, counted until it passes `most`.
    pub(crate) fn blocks_inside(&self, area: Rect, most: u64) -> u64 {
        let mut count = 0;
        self.walk(self.root_id(), self.area().origin(), self.level(), area, &mut |_, corner, level| {
            count += u64::from(area.encloses(square(corner, level)));
            count <= most
        });
        count
    }

    fn walk(
        &self,
        id: u32,
        at: Point,
        level: u32,
        area: Rect,
        visit: &mut impl FnMut(u32, Point, u32) -> bool,
    ) -> bool {
        if id == 0 || area.intersection(square(at, level)).is_none() {
            return true;
        }
        if level <= BLOCK_LEVEL {
            return visit(id, at, level);
        }
        let mut quarters = self.quarters(id, level).into_iter().enumerate();
        quarters.all(|(index, id)| self.walk(id, at + quarter_offset(index, level), level - 1, area, visit))
    }

    fn draw(&self, id: u32, at: Point, level: u32, window: &mut Window) {
        if level <= Quadtree::LEAF_LEVEL {
            return window.write_leaf(at, &self.leaf(id));
        }
        for (index, id) in self.quarters(id, level).into_iter().enumerate().filter(|&(_, id)| id != 0) {
            self.draw(id, at + quarter_offset(index, level), level - 1, window);
        }
    }

    /// The smallest rectangle that holds every live cell.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let [left, top, right, bottom] =
            [[0, 2, 1, 3], [0, 1, 2, 3], [1, 3, 0, 2], [2, 3, 0, 1]].map(|order| self.edge(order));
        Some(Rect::spanning(Point::new(left?.x, top?.y), Point::new(right?.x, bottom?.y)))
    }

    /// A point in line with the outermost live cell on the side where the first two quarters in `order` lie.
    fn edge(&self, order: [usize; 4]) -> Option<Point> {
        let (mut outermost, mut corner) = (vec![self.root_id()], self.area().origin());
        for level in (Quadtree::LEAF_LEVEL + 1..=self.level()).rev() {
            let quarters = |pair: &[usize]| -> Vec<u32> {
                let fours = outermost.iter().map(|&id| self.quarters(id, level));
                fours.flat_map(|four| [four[pair[0]], four[pair[1]]]).filter(|&id| id != 0).collect()
            };
            let (index, mut ids) =
                order.chunks(2).map(|pair| (pair[0], quarters(pair))).find(|(_, ids)| !ids.is_empty())?;
            ids.sort_unstable();
            ids.dedup();
            (outermost, corner) = (ids, corner + quarter_offset(index, level));
        }
        let live = outermost.iter().fold(0, |live, &id| live | self.leaf(id).live());
        let bounds = bounds_of_rows(corner, live.to_le_bytes().into_iter().map(u64::from))?;
        Some(if order[0] == 0 { bounds.origin() } else { Point::new(bounds.right() - 1, bounds.bottom() - 1) })
    }
}
