//! Counting, measuring and drawing a tree, in time that follows its distinct squares.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Square};
use super::leaf::Leaf;
use super::table::{EMPTY, Id};
use crate::cells::{low_bits, set_bits};
use crate::quadtree::{BLOCK_LEVEL, quarter_offset};
use crate::{Point, Raster, Rect, State};

/// What a square holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) population: u128,
    /// The 64×64 squares that are not empty, saturating.
    pub(super) blocks: u64,
    pub(super) highest: State,
}

impl Tally {
    /// The highest level whose tallies fit in 64 bits: 33 for the population, 21 for blocks and 8 for the state.
    const PACKED_LEVEL: u32 = 16;

    /// As two halves, so that an entry of a map takes 12 bytes.
    fn packed(self) -> [u32; 2] {
        bytemuck::cast((self.population as u64) << 29 | self.blocks << 8 | u64::from(self.highest))
    }

    fn unpacked(halves: [u32; 2]) -> Self {
        let word: u64 = bytemuck::cast(halves);
        Self { population: (word >> 29).into(), blocks: word >> 8 & low_bits(21), highest: word as State }
    }
}

/// The tallies of squares that have been looked at. Branches have no room for them, since few are.
#[derive(Default)]
pub(super) struct Census {
    /// By level. Nearly all squares are small.
    small: [FxHashMap<Id, [u32; 2]>; Tally::PACKED_LEVEL as usize + 1],
    large: FxHashMap<Square, Tally>,
    count: usize,
    /// The number of tallies at which they are all forgotten.
    limit: usize,
}

impl Census {
    pub(super) fn memory(&self) -> usize {
        let small: usize = self.small.iter().map(FxHashMap::capacity).sum();
        small * size_of::<(Id, [u32; 3])>() + self.large.capacity() * size_of::<(Square, Tally)>()
    }

    /// Tallies a root, first forgetting earlier roots if they have come to outweigh it.
    pub(super) fn of_root<L: Leaf>(&mut self, forest: &Forest<L>, root: Square) -> Tally {
        if self.count < self.limit {
            return self.of(forest, root);
        }
        self.small.iter_mut().for_each(FxHashMap::clear);
        self.large.clear();
        self.count = 0;
        let tally = self.of(forest, root);
        self.limit = 4 * self.count + 1024;
        tally
    }

    fn known(&self, square: Square) -> Option<Tally> {
        match self.small.get(square.level as usize) {
            Some(tallies) => tallies.get(&square.id).copied().map(Tally::unpacked),
            None => self.large.get(&square).copied(),
        }
    }

    fn keep(&mut self, square: Square, tally: Tally) {
        self.count += 1;
        match self.small.get_mut(square.level as usize) {
            Some(tallies) => _ = tallies.insert(square.id, tally.packed()),
            None => _ = self.large.insert(square, tally),
        }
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
        if worth_keeping && let Some(tally) = self.known(square) {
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
            self.keep(square, sum);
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

    /// Visits the live cells in an area one by one.
    pub(super) fn try_for_each_live<E>(
        &self,
        root: Square,
        area: Rect,
        mut visit: impl FnMut(Point, State) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut outcome = Ok(());
        self.walk(root, area, |square, corner| {
            if let Some(part) = area.intersection(square.area(corner)).filter(|_| square.level == L::LEVEL) {
                let state =
                    |at: Point| self.leaf(square.id).get((at.x - corner.x) as usize, (at.y - corner.y) as usize);
                outcome = part.points().filter(|&at| state(at) != 0).try_for_each(|at| visit(at, state(at)));
            }
            if outcome.is_ok() { Walk::Into } else { Walk::Stop }
        });
        outcome
    }

    /// The number of 64×64 squares in which two squares of one level differ, saturating.
    pub(super) fn differing_blocks(&self, pair: [Square; 2], known: &mut FxHashMap<[Square; 2], u64>) -> u64 {
        if pair[0] == pair[1] || pair[0].level <= BLOCK_LEVEL {
            return u64::from(pair[0] != pair[1]);
        }
        if let Some(&count) = known.get(&pair) {
            return count;
        }
        let pairs = self.quarters(pair[0]).into_iter().zip(self.quarters(pair[1]));
        let count = pairs.fold(0_u64, |count, pair| count.saturating_add(self.differing_blocks(pair.into(), known)));
        known.insert(pair, count);
        count
    }

    pub(super) fn state_counts(&self, root: Square) -> [u128; 256] {
        let mut uses = FxHashMap::from_iter([(root.id, 1u128)]);
        for level in (L::LEVEL + 2..=root.level).rev() {
            for (id, times) in std::mem::take(&mut uses) {
                for quarter in self.quad(Square { level, id }).into_iter().filter(|&id| id != EMPTY) {
                    *uses.entry(quarter).or_default() += times;
                }
            }
        }
        // Leaves are not listed, since the list would be larger than their table.
        let (mut counts, mut own) = ([0; 256], [0_u32; 256]);
        for (id, times) in uses {
            let mut present = 0;
            for leaf in self.quad(Square { level: L::LEVEL + 1, id }).map(|id| self.leaf(id)) {
                for row in (0..L::SIDE).map(|y| leaf.row(y)) {
                    for state in set_bits(row.live()).map(|x| usize::from(row.state(x))) {
                        own[state] += 1;
                        present = present.max(state + 1);
                    }
                }
            }
            for (count, own) in counts.iter_mut().zip(&mut own[..present]) {
                *count += u128::from(std::mem::take(own)) * times;
            }
        }
        counts
    }
}
