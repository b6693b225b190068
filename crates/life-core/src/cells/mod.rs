//! A sparse set of cells with no rule attached: a pattern, a clipboard, a checkpoint.

mod planes;
mod random;
mod runs;
mod strip;
#[cfg(test)]
mod tests;

use std::fmt;

use rustc_hash::FxHashMap;

use crate::pattern::{Grid, keys_touching};
use crate::{PatternRef, Point, Raster, Rect, State, Transform, Viewport};
pub(crate) use planes::spread;
use planes::{Block, Planes, SIDE};
pub use runs::Run;
pub(crate) use strip::{Strip, low_bits, overlay, set_bits};

/// Cells anywhere on the plane. Memory follows the occupied 64×64 squares, not the extent.
#[derive(Clone, Default)]
pub struct Cells {
    /// The top-left cell of block `(0, 0)`.
    origin: Point,
    blocks: FxHashMap<Point, Block>,
    planes: Planes,
}

impl Cells {
    /// No cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// No cells, stored so that rows which start a multiple of 64 cells from `origin` are quickest.
    pub(crate) fn aligned_to(origin: Point) -> Self {
        Self { origin: Point::new(origin.x & 63, origin.y & 63), ..Self::new() }
    }

    /// The bytes in use, for holding untrusted input to a limit.
    pub const fn memory(&self) -> usize {
        self.planes.memory()
    }

    /// The most bytes that a 64×64 square takes if no state is above `highest`.
    pub(crate) const fn block_memory(highest: State) -> usize {
        planes::memory_for(1, planes::depth(highest | 1))
    }

    /// The state at a point.
    pub fn get(&self, at: Point) -> State {
        let (key, column, row) = self.locate(at);
        self.blocks.get(&key).map_or(0, |&block| self.planes.get(block, column, row))
    }

    /// Sets one cell.
    pub fn set(&mut self, at: Point, state: State) {
        self.set_bits(at, 1, state);
    }

    /// Sets the cell `at + (i, 0)` for each set bit `i`. The fastest way in for two states.
    pub fn set_bits(&mut self, at: Point, bits: u64, state: State) {
        self.write(at, Strip::Bits(bits, state));
    }

    /// Writes the non-zero `states` rightwards from `at`. The fastest way in for many states.
    pub fn set_row(&mut self, at: Point, states: &[State]) {
        for (index, chunk) in states.chunks(SIDE).enumerate() {
            self.write(Point::new(at.x + (index * SIDE) as i64, at.y), Strip::Bytes(chunk));
        }
    }

    /// Sets `length` cells rightwards from `at`.
    pub fn set_run(&mut self, at: Point, length: u64, state: State) {
        for done in (0..length).step_by(SIDE) {
            let bits = low_bits((length - done).min(SIDE as u64) as usize);
            self.set_bits(Point::new(at.x + done as i64, at.y), bits, state);
        }
    }

    /// Lays the live cells of `other` over these.
    pub fn paste(&mut self, other: &Self) {
        other.for_each_strip(|at, strip| self.write(at, strip));
    }

    /// Moves every cell, in constant time.
    pub fn translate(&mut self, by: Point) {
        self.origin = self.origin + by;
    }

    /// The cells inside `area`.
    pub fn cropped(&self, area: Rect) -> Self {
        let mut inside = Self::aligned_to(self.origin);
        self.for_each_strip(|at, strip| inside.write_within(area, at, strip));
        inside
    }

    /// The cells turned or mirrored about `(0, 0)`.
    pub fn transformed(&self, transform: Transform) -> Self {
        self.iter().map(|(at, state)| (transform.apply(at), state)).collect()
    }

    /// The cells with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        let mut mapped = Self::aligned_to(self.origin);
        self.for_each_strip(|at, strip| match strip {
            Strip::Bits(bits, state) => mapped.set_bits(at, bits, map(state)),
            Strip::Bytes(states) => {
                let row: [State; SIDE] = std::array::from_fn(|x| if states[x] == 0 { 0 } else { map(states[x]) });
                mapped.set_row(at, &row);
            }
        });
        mapped
    }

    /// Whether no cell is live.
    pub fn is_empty(&self) -> bool {
        self.planes.are_empty()
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u64 {
        let rows = self.blocks.values().map(|&block| self.planes.live(block));
        rows.map(|rows| rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>()).sum()
    }

    /// The number of cells in each state. State 0 is counted as none.
    pub fn state_counts(&self) -> [u128; 256] {
        let mut counts = [0; 256];
        self.for_each_strip(|_, strip| count_states(&mut counts, strip));
        counts
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        self.blocks.values().map(|&block| self.planes.highest_state(block)).max().unwrap_or(0)
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        let of_block = |(&key, &block)| bounds_of_rows(self.corner(key), self.planes.live(block).into_iter());
        self.blocks.iter().filter_map(of_block).reduce(Rect::union)
    }

    /// Every live cell, in no particular order. [`Cells::for_each_run`] goes in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Point, State)> {
        self.blocks.iter().flat_map(move |(&key, &block)| {
            let corner = self.corner(key);
            let cell = move |column: usize, row: usize| {
                (corner + Point::new(column as i64, row as i64), self.planes.get(block, column, row))
            };
            let rows = self.planes.live(block).into_iter().enumerate();
            rows.flat_map(move |(row, live)| set_bits(live).map(move |column| cell(column, row)))
        })
    }

    /// A picture of the cells.
    pub fn render(&self, viewport: Viewport) -> Raster {
        let mut raster = Raster::blank(viewport);
        self.for_each_strip(|at, strip| raster.add_strip(at, strip));
        raster
    }

    pub(crate) fn for_each_strip(&self, mut visit: impl FnMut(Point, Strip)) {
        self.blocks.iter().for_each(|(&key, &block)| self.planes.for_each_strip(block, self.corner(key), &mut visit));
    }

    /// Removes every cell, and keeps the room.
    pub(crate) fn clear(&mut self) {
        self.blocks.clear();
        self.planes.clear();
    }

    /// Writes the part of a strip that lies inside `area`.
    pub(crate) fn write_within(&mut self, area: Rect, at: Point, strip: Strip) {
        if let Some((at, strip)) = clip(area, at, strip) {
            self.write(at, strip);
        }
    }

    pub(crate) fn write(&mut self, at: Point, strip: Strip) {
        let (key, column, row) = self.locate(at);
        self.write_in_block(key, column, row, strip.slice(0, SIDE - column));
        if column > 0 {
            self.write_in_block(Point::new(key.x + 1, key.y), 0, row, strip.slice(SIDE - column, SIDE));
        }
    }

    fn write_in_block(&mut self, key: Point, column: usize, row: usize, strip: Strip) {
        let erases = matches!(strip, Strip::Bits(_, 0));
        if strip.live() == 0 || erases && !self.blocks.contains_key(&key) {
            return;
        }
        let block = *self.blocks.entry(key).or_insert_with(|| self.planes.add());
        self.planes.write(block, column, row, strip);
    }

    fn corner(&self, key: Point) -> Point {
        self.origin + Point::new(key.x * SIDE as i64, key.y * SIDE as i64)
    }

    #[inline]
    fn locate(&self, at: Point) -> (Point, usize, usize) {
        let Point { x, y } = at - self.origin;
        (Point::new(x >> 6, y >> 6), (x & 63) as usize, (y & 63) as usize)
    }
}

impl Grid for Cells {
    fn origin(&self) -> Point {
        self.origin
    }

    fn for_each_strip_near(&self, area: Rect, visit: &mut dyn FnMut(Point, Strip)) {
        let mut visit_block = |key, block| self.planes.for_each_strip(block, self.corner(key), &mut *visit);
        let keys = keys_touching(area, self.origin, SIDE.ilog2());
        if keys.area() <= self.blocks.len() as u128 {
            let blocks = keys.points().filter_map(|key| Some((key, *self.blocks.get(&key)?)));
            blocks.for_each(|(key, block)| visit_block(key, block));
        } else {
            self.blocks
                .iter()
                .filter(|(key, _)| keys.contains(**key))
                .for_each(|(&key, &block)| visit_block(key, block));
        }
    }
}

/// The part of a strip that lies inside `area`.
#[inline]
pub(crate) fn clip(area: Rect, at: Point, strip: Strip) -> Option<(Point, Strip)> {
    let inside = area.intersection(Rect::new(at.x, at.y, SIDE as u64, 1))?;
    let start = (inside.x - at.x) as usize;
    Some((inside.origin(), strip.slice(start, start + inside.width as usize)))
}

pub(crate) fn count_states(counts: &mut [u128; 256], strip: Strip) {
    match strip {
        Strip::Bits(bits, state) => counts[usize::from(state)] += u128::from(bits.count_ones()),
        Strip::Bytes(states) => set_bits(strip.live()).for_each(|column| counts[usize::from(states[column])] += 1),
    }
}

/// The bounds of the set bits in rows that run down from `corner`. There are at most 64.
pub(crate) fn bounds_of_rows(corner: Point, rows: impl Iterator<Item = u64>) -> Option<Rect> {
    let (columns, rows) = rows
        .enumerate()
        .fold((0u64, 0u64), |(columns, rows), (row, bits)| (columns | bits, rows | u64::from(bits != 0) << row));
    (columns != 0).then(|| {
        let first = Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into());
        let last = Point::new(columns.ilog2().into(), rows.ilog2().into());
        Rect::spanning(corner + first, corner + last)
    })
}

impl FromIterator<(Point, State)> for Cells {
    fn from_iter<I: IntoIterator<Item = (Point, State)>>(cells: I) -> Self {
        let mut all = Self::new();
        cells.into_iter().for_each(|(at, state)| all.set(at, state));
        all
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        PatternRef::from(self) == PatternRef::from(other)
    }
}

impl Eq for Cells {}

impl fmt::Debug for Cells {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut list = formatter.debug_list();
        self.for_each_run(|Run { start, length, state }| {
            list.entry(&format_args!("{},{}: {length}×{state}", start.x, start.y));
        });
        list.finish()
    }
}
