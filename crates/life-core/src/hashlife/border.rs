//! Bounded worlds. A leap is taken on the endless plane, with what is seen past the edges laid around the world, and
//! then all that lies outside is cut away.

use rustc_hash::FxHashMap;

use super::collect::Keep;
use super::forest::{Forest, Square};
use super::future::{Limits, Stop};
use super::leaf::Leaf;
use super::table::{EMPTY, Id, Quad};
use super::{CHECK_INTERVAL, HashLife};
use crate::engine::Engine;
use crate::pattern::Layout;
use crate::quadtree::BLOCK_LEVEL;
use crate::{Border, Cells, Point, Rect, Topology};

/// A leap across looping edges is at most one part in this many of the world, since its margin is stepped as well.
const MARGIN_PARTS: u64 = 8;
/// Rough nanoseconds that the border takes in a leap, for each level of the tree.
const LEVEL_WORK: u64 = 200;
/// Rough nanoseconds to cut or move a square, or to set a cell past an edge.
const PIECE_WORK: u64 = 100;

/// The cells of a world. An endless side goes on past the limit of coordinates, so that reaching it is noticed.
pub(super) fn inside(topology: Topology) -> Rect {
    let side = |length: Option<u32>| length.map_or(Layout::ALL.width, u64::from);
    Rect::centred(side(topology.width()), side(topology.height()))
}

impl<L: Leaf> HashLife<L> {
    /// The most generations that one leap can take from the root.
    pub(super) fn room_to_leap(&self) -> u64 {
        if self.topology == Topology::UNBOUNDED {
            return u64::MAX;
        }
        let (Some(cells), world) = (self.bounds(), inside(self.topology)) else { return u64::MAX };
        let gaps =
            [cells.x - world.x, cells.y - world.y, world.right() - cells.right(), world.bottom() - cells.bottom()];
        let margin =
            if self.topology.border() == Border::Loop { world.width.min(world.height) / MARGIN_PARTS } else { 0 };
        1 << gaps.into_iter().fold(i64::MAX, i64::min).cast_unsigned().max(margin).max(1).ilog2()
    }

    /// The root that `pick` names, after so many generations, for which there is [room](Self::room_to_leap). As with
    /// [`Self::future_of`], other squares may be renumbered.
    pub(super) fn leap_from(
        &mut self,
        pick: fn(&Self) -> Square,
        generations: u64,
        limits: &Limits,
    ) -> Result<Square, Stop> {
        if self.topology == Topology::UNBOUNDED {
            return self.future_of(pick(self), generations, limits);
        }
        let (before, pieces) = (self.work, self.forest.pieces);
        let surrounded = match self.surrounded(pick(self), generations, limits) {
            Err(Stop::Memory) => {
                self.collect(Keep::Nothing);
                self.surrounded(pick(self), generations, limits)?
            }
            outcome => outcome?,
        };
        self.work += (self.forest.pieces - pieces) * PIECE_WORK;
        // That work is lost if the leap is given up, so the leap gets as much again, and always makes headway.
        self.next_check = self.work + (self.work - before).max(CHECK_INTERVAL.min(self.budget as u64 / 64));
        let future = self.future_of(surrounded, generations, limits)?;
        let (pieces, root) = (self.forest.pieces, self.forest.only(future, inside(self.topology)));
        self.work += (self.forest.pieces - pieces) * PIECE_WORK;
        Ok(root)
    }

    /// A root with all that it sees past the edges in so many generations.
    fn surrounded(&mut self, root: Square, generations: u64, limits: &Limits) -> Result<Square, Stop> {
        self.work += LEVEL_WORK * u64::from(root.level);
        let memory = (self.budget / 8 * 7).saturating_sub(self.census.borrow().memory());
        match self.topology.border() {
            Border::Closed => Ok(root),
            Border::Loop => self.with_margins(root, generations, memory).ok_or(Stop::Memory),
            _ => self.with_ring(root, memory, limits),
        }
    }

    /// Copies so many columns and rows from each edge to just past the opposite one, unless that passes `memory` bytes.
    fn with_margins(&mut self, mut root: Square, margin: u64, memory: usize) -> Option<Square> {
        let (width, height, all) = (self.topology.width(), self.topology.height(), Layout::ALL);
        let columns = |x: i64, count: u64| Rect::new(x, all.y, count, all.height);
        let rows = |y: i64, count: u64| Rect::new(all.x, y, all.width, count);
        let axes: [(_, _, &dyn Fn(i64, u64) -> Rect); 2] =
            [(width, Point::new(1, 0), &columns), (height, Point::new(0, 1), &rows)];
        for (side, along, lines) in axes {
            let Some(side) = side.map(i64::from) else { continue };
            let (start, margin, world) = (-(side / 2), margin.min(side as u64), root);
            for (first, by) in [(start, side), (start + side - margin as i64, -side)] {
                let edge = self.forest.only(world, lines(first, margin));
                if edge.id != EMPTY {
                    let copy = self.forest.translated(edge, Point::new(along.x * by, along.y * by), memory)?;
                    root = self.forest.united(root, copy);
                }
            }
        }
        Some(root)
    }

    /// Sets the cells just outside the world. Edges that meet out of step are no copy of the world, so this is good for
    /// one generation only.
    fn with_ring(&mut self, root: Square, memory: usize, limits: &Limits) -> Result<Square, Stop> {
        let (topology, world) = (self.topology, self.topology.extent());
        let outside = |at: Point| Rect::spanning(at, at).grown(1).points().filter(move |&at| !world.contains(at));
        let [first, last] = [world.origin(), Point::new(world.right() - 1, world.bottom() - 1)];
        let corners = [Point::new(last.x, first.y), Point::new(first.x, last.y)];
        let (mut ring, room) = (Cells::new(), memory.saturating_sub(self.forest.memory()));
        for edge in corners.into_iter().flat_map(|corner| [first, last].map(|end| Rect::spanning(corner, end))) {
            self.forest.try_for_each_live(root, edge, |cell, state| {
                // Seeing is mutual, so a cell is seen only by those that it sees.
                let watchers = outside(cell).filter_map(|at| topology.resolve(at));
                let copies = watchers.flat_map(outside).filter(|&at| topology.resolve(at) == Some(cell));
                copies.for_each(|at| ring.set(at, state));
                self.work += PIECE_WORK;
                match () {
                    () if ring.memory() > room => Err(Stop::Memory),
                    () if limits.interrupt.is_urgent() => Err(Stop::Interrupted),
                    () => Ok(()),
                }
            })?;
        }
        let memory = memory.saturating_sub(ring.memory());
        self.forest.with_cells(root, Layout::Grid(&ring), world.grown(1), memory).ok_or(Stop::Memory)
    }
}

/// A translation that is under way.
struct Shift {
    /// Where each new square starts among four old ones, modulo their side.
    offset: Point,
    known: FxHashMap<(u32, Quad), Id>,
    /// The bytes that it and the forest may take.
    memory: usize,
}

impl<L: Leaf> Forest<L> {
    /// The root with every cell moved, unless that passes `memory` bytes.
    fn translated(&mut self, root: Square, by: Point, memory: usize) -> Option<Square> {
        // The cells lie in the middle half, and move by less than a quarter.
        let reach = Rect::centred(1, 1).union(Rect::spanning(by, -by));
        let root = self.padded_over(root, reach);
        let root = self.padded(root);
        let mut quad = [EMPTY; 4];
        quad[usize::from(by.x > 0) + 2 * usize::from(by.y > 0)] = root.id;
        let mut shift = Shift { offset: -by, known: FxHashMap::default(), memory };
        let id = self.straddling(quad, root.level, &mut shift)?;
        self.pieces += shift.known.len() as u64;
        Some(Square { id, ..root })
    }

    /// The square that lies across four of its own level.
    fn straddling(&mut self, quad: Quad, level: u32, shift: &mut Shift) -> Option<Id> {
        let [x, y] = [shift.offset.x, shift.offset.y].map(|cells| cells.cast_unsigned() & ((1 << level) - 1));
        if quad == [EMPTY; 4] || (x, y) == (0, 0) {
            return Some(quad[0]);
        }
        if let Some(&id) = shift.known.get(&(level, quad)) {
            return Some(id);
        }
        if level == BLOCK_LEVEL + 2
            && self.memory() + shift.known.capacity() * size_of::<(u32, Quad, Id)>() > shift.memory
        {
            return None;
        }
        let id = if level == L::LEVEL {
            let (x, y, mut leaf) = (x as usize, y as usize, L::zeroed());
            for row in 0..L::SIDE {
                let part = |side: usize| self.leaf(quad[(y + row) / L::SIDE * 2 + side]).row((y + row) % L::SIDE);
                leaf.write(0, row, part(0).slice(x, L::SIDE));
                if x > 0 {
                    leaf.write(L::SIDE - x, row, part(1).slice(0, x));
                }
            }
            self.leaves.intern(leaf)
        } else {
            let sixteen = quad.map(|id| self.quad(Square { level, id }));
            let (left, top) = ((x >> (level - 1)) as usize, (y >> (level - 1)) as usize);
            let at = |column: usize, row: usize| sixteen[row / 2 * 2 + column / 2][row % 2 * 2 + column % 2];
            let mut quarters = [EMPTY; 4];
            for (index, quarter) in quarters.iter_mut().enumerate() {
                let (column, row) = (left + index % 2, top + index / 2);
                let four = [at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)];
                *quarter = self.straddling(four, level - 1, shift)?;
            }
            self.join(level, quarters).id
        };
        shift.known.insert((level, quad), id);
        Some(id)
    }

    /// The root that has the cells of both.
    fn united(&mut self, under: Square, over: Square) -> Square {
        let [under, over] = self.levelled([under, over]);
        let root = self.laid_over(under, over.id, &mut FxHashMap::default());
        self.trimmed(root)
    }

    fn laid_over(&mut self, under: Square, over: Id, known: &mut FxHashMap<(Square, Id), Square>) -> Square {
        if under.id == EMPTY || over == EMPTY {
            return Square { id: under.id.max(over), ..under };
        }
        if under.level == L::LEVEL {
            let over = *self.leaf(over);
            return self.with_leaf(under, &over);
        }
        if let Some(&square) = known.get(&(under, over)) {
            return square;
        }
        let (unders, overs) = (self.quarters(under), self.quad(Square { id: over, ..under }));
        let quad = std::array::from_fn(|index| self.laid_over(unders[index], overs[index], known).id);
        let square = self.join(under.level, quad);
        known.insert((under, over), square);
        square
    }
}
