//! Counting, measuring and drawing a tree, in time that follows its distinct squares.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Square};
use super::leaf::Leaf;
use super::table::{EMPTY, Id};
use crate::cells::count_states;
use crate::quadtree::{BLOCK_LEVEL, LEAST_BLOCK_MEMORY, quarter_offset};
use crate::{Cells, Point, Raster, Rect, State};

/// What a square holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) population: u128,
    /// The 64×64 squares that are not empty, saturating.
    pub(super) blocks: u64,
    highest: State,
}

/// The tallies of squares that have been looked at. Branches have no room for them, since few are.
#[derive(Default)]
pub(super) struct Census {
    tallies: FxHashMap<Square, Tally>,
    /// The number of tallies at which they are all forgotten.
    limit: usize,
}

impl Census {
    pub(super) fn memory(&self) -> usize {
        self.tallies.capacity() * size_of::<(Square, Tally)>()
    }

    /// Tallies a root, first forgetting earlier roots if they have come to outweigh it.
    pub(super) fn of_root<L: Leaf>(&mut self, forest: &Forest<L>, root: Square) -> Tally {
        if self.tallies.len() < self.limit {
            return self.of(forest, root);
        }
        self.tallies.clear();
        let tally = self.of(forest, root);
        self.limit = 4 * self.tallies.len() + 1024;
        tally
    }

    fn of<L: Leaf>(&mut self, forest: &Forest<L>, square: Square) -> Tally {
        if square.id == EMPTY {
            return Tally::default();
        }
        if square.level == L::LEVEL {
            let (population, highest) = forest.leaf(square.id).tally(0, 0, L::SIDE);
            return Tally { population: population.into(), blocks: 1, highest };
        }
        let worth_keeping = square.level > L::LEVEL + 1;
        if worth_keeping && let Some(&tally) = self.tallies.get(&square) {
            return tally;
        }
        let mut sum = Tally::default();
        for quarter in forest.quarters(square) {
            let tally = self.of(forest, quarter);
            sum.population += tally.population;
            sum.blocks = if square.level > BLOCK_LEVEL { sum.blocks.saturating_add(tally.blocks) } else { 1 };
            sum.highest = sum.highest.max(tally.highest);
        }
        if worth_keeping {
            self.tallies.insert(square, sum);
        }
        sum
    }

    pub(super) fn render<L: Leaf>(&mut self, forest: &Forest<L>, root: Square, raster: &mut Raster) {
        self.of_root(forest, root);
        let (view, shrink) = (raster.viewport().cells(), raster.viewport().shrink);
        forest.walk(root, view, |square, corner| {
            // The root is the one square that does not lie on the grid of its size.
            if square.level <= shrink && square != root {
                let tally = self.of(forest, square);
                raster.add(corner, tally.highest, tally.population as f32);
                return Walk::Past;
            }
            if square.level == L::LEVEL {
                draw_leaf(forest.leaf(square.id), corner, raster);
            }
            Walk::Into
        });
    }

    /// The cells in an area, unless they need more than `memory` bytes.
    pub(super) fn copy<L: Leaf>(
        &mut self,
        forest: &Forest<L>,
        root: Square,
        area: Rect,
        memory: usize,
    ) -> Option<Cells> {
        let (mut cells, mut fits) = (Cells::new(), true);
        forest.walk(root, area, |square, corner| {
            if square.level == L::LEVEL {
                let leaf = forest.leaf(square.id);
                (0..L::SIDE).for_each(|y| cells.write_within(area, corner + Point::new(0, y as i64), leaf.row(y)));
                fits &= cells.memory() <= memory;
            } else if square.level > BLOCK_LEVEL && area.encloses(square.area(corner)) {
                fits &= self.of(forest, square).blocks
                    <= (memory.saturating_sub(cells.memory()) / LEAST_BLOCK_MEMORY) as u64;
            }
            if fits { Walk::Into } else { Walk::Stop }
        });
        fits.then_some(cells)
    }
}

fn draw_leaf<L: Leaf>(leaf: &L, corner: Point, raster: &mut Raster) {
    let pixel = 1 << raster.viewport().shrink;
    for y in (0..L::SIDE).step_by(pixel) {
        if pixel == 1 {
            raster.add_strip(corner + Point::new(0, y as i64), leaf.row(y));
            continue;
        }
        for x in (0..L::SIDE).step_by(pixel) {
            let (population, highest) = leaf.tally(x, y, pixel);
            if population > 0 {
                raster.add(corner + Point::new(x as i64, y as i64), highest, population as f32);
            }
        }
    }
}

/// Where a walk goes from a square.
pub(super) enum Walk {
    Into,
    Past,
    Stop,
}

impl<L: Leaf> Forest<L> {
    /// Visits the squares that are not empty and touch `area`, each with its corner, parents first.
    pub(super) fn walk(&self, root: Square, area: Rect, mut visit: impl FnMut(Square, Point) -> Walk) {
        let wanted = |&(square, corner): &(Square, Point)| {
            square.id != EMPTY && area.intersection(square.area(corner)).is_some()
        };
        let mut pending = Vec::from_iter(Some((root, root.corner())).filter(wanted));
        while let Some((square, corner)) = pending.pop() {
            match visit(square, corner) {
                Walk::Stop => return,
                Walk::Into if square.level > L::LEVEL => {
                    let corners = (0..4).map(|index| corner + quarter_offset(index, square.level));
                    pending.extend(self.quarters(square).into_iter().zip(corners).filter(wanted));
                }
                _ => {}
            }
        }
    }

    pub(super) fn state_counts(&self, root: Square) -> [u128; 256] {
        let mut uses = FxHashMap::from_iter([(root.id, 1u128)]);
        for level in (L::LEVEL + 1..=root.level).rev() {
            for (id, times) in std::mem::take(&mut uses) {
                for quarter in self.quad(Square { level, id }).into_iter().filter(|&id| id != EMPTY) {
                    *uses.entry(quarter).or_default() += times;
                }
            }
        }
        let mut counts = [0; 256];
        for (id, times) in uses {
            let leaf = self.leaf(id);
            let mut own = [0; 256];
            (0..L::SIDE).for_each(|y| count_states(&mut own, leaf.row(y)));
            let present = usize::from(leaf.tally(0, 0, L::SIDE).1) + 1;
            counts.iter_mut().zip(&own[..present]).for_each(|(count, own)| *count += own * times);
        }
        counts
    }

    pub(super) fn bounds(&self, root: Square) -> Option<Rect> {
        let [left, top, right, bottom] =
            [[0, 2, 1, 3], [0, 1, 2, 3], [1, 3, 0, 2], [2, 3, 0, 1]].map(|order| self.edge(root, order));
        Some(Rect::spanning(Point::new(left?.x, top?.y), Point::new(right?.x, bottom?.y)))
    }

    /// A point in line with the outermost live cell on the side where the first two quarters in
    /// `order` lie.
    fn edge(&self, root: Square, order: [usize; 4]) -> Option<Point> {
        let (mut outermost, mut corner) = (vec![root.id], root.corner());
        for level in (L::LEVEL + 1..=root.level).rev() {
            let quarters = |pair: &[usize]| -> Vec<Id> {
                let quads = outermost.iter().map(|&id| self.quad(Square { level, id }));
                quads.flat_map(|quad| [quad[pair[0]], quad[pair[1]]]).filter(|&id| id != EMPTY).collect()
            };
            let (index, mut ids) =
                order.chunks(2).map(|pair| (pair[0], quarters(pair))).find(|(_, ids)| !ids.is_empty())?;
            ids.sort_unstable();
            ids.dedup();
            (outermost, corner) = (ids, corner + quarter_offset(index, level));
        }
        let rows = (0..L::SIDE).map(|y| outermost.iter().fold(0, |live, &id| live | self.leaf(id).row(y).live()));
        let bounds = crate::cells::bounds_of_rows(corner, rows)?;
        Some(if order[0] == 0 { bounds.origin() } else { Point::new(bounds.right() - 1, bounds.bottom() - 1) })
    }
}
