//! A sparse set of cells with no rule attached: a pattern, a clipboard, a checkpoint.

mod block;
mod random;
mod runs;
#[cfg(test)]
mod tests;

use std::fmt;

use rustc_hash::FxHashMap;

use crate::{Point, Raster, Rect, State, Transform, Viewport};
use block::{Block, SIDE};
pub(crate) use block::{Strip, low_bits, overlay, set_bits};
pub use runs::Run;

/// Cells anywhere on the plane. Memory follows the occupied 64×64 squares, not the extent.
#[derive(Clone, Default)]
pub struct Cells {
    /// The top-left cell of block `(0, 0)`.
    origin: Point,
    blocks: FxHashMap<Point, Block>,
    memory: usize,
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
        self.memory
    }

    /// The state at a point.
    pub fn get(&self, at: Point) -> State {
        let (key, column, row) = self.locate(at);
        self.blocks.get(&key).map_or(0, |block| block.get(column, row))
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
        self.strips().all(|(_, strip)| strip.live() == 0)
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u64 {
        self.strips().map(|(_, strip)| u64::from(strip.live().count_ones())).sum()
    }

    /// The number of cells in each state. State 0 is counted as none.
    pub fn state_counts(&self) -> [u128; 256] {
        let mut counts = [0; 256];
        self.for_each_strip(|_, strip| count_states(&mut counts, strip));
        counts
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        let highest = |(_, strip): (Point, Strip)| match strip {
            Strip::Bits(bits, _) => State::from(bits != 0),
            Strip::Bytes(states) => states.iter().copied().max().unwrap_or(0),
        };
        self.strips().map(highest).max().unwrap_or(0)
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.patches().reduce(Rect::union)
    }

    /// Every live cell, in no particular order. [`Cells::for_each_run`] goes in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Point, State)> {
        self.strips().flat_map(|(at, strip)| {
            set_bits(strip.live()).map(move |column| (Point::new(at.x + column as i64, at.y), strip.state(column)))
        })
    }

    /// A picture of the cells.
    pub fn render(&self, viewport: Viewport) -> Raster {
        let mut raster = Raster::blank(viewport);
        self.for_each_strip(|at, strip| raster.add_strip(at, strip));
        raster
    }

    /// Small rectangles that together hold every live cell.
    pub(crate) fn patches(&self) -> impl Iterator<Item = Rect> {
        self.blocks
            .iter()
            .filter_map(|(&key, block)| bounds_of_rows(self.corner(key), (0..SIDE).map(|row| block.row(row).live())))
    }

    pub(crate) fn for_each_strip(&self, mut visit: impl FnMut(Point, Strip)) {
        for (&key, block) in &self.blocks {
            let corner = self.corner(key);
            for (y, strip) in
                (corner.y..).zip((0..SIDE).map(|row| block.row(row))).filter(|(_, strip)| strip.live() != 0)
            {
                visit(Point::new(corner.x, y), strip);
            }
        }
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
        let block = self.blocks.entry(key).or_insert_with(|| {
            let block = Block::empty();
            self.memory += block.memory();
            block
        });
        self.memory -= block.memory();
        block.write(column, row, strip);
        self.memory += block.memory();
    }

    fn strips(&self) -> impl Iterator<Item = (Point, Strip<'_>)> {
        self.blocks.iter().flat_map(|(&key, block)| {
            let corner = self.corner(key);
            (0..SIDE).map(move |row| (Point::new(corner.x, corner.y + row as i64), block.row(row)))
        })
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
        self.population() == other.population() && self.iter().all(|(at, state)| other.get(at) == state)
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
