//! The tile engine: only occupied tiles are stored, and only those whose surroundings changed are
//! stepped.
//!
//! Each tile holds two generations. If all that a tile can see is as it was two generations ago,
//! its next generation is the one that it already holds, so still lifes and blinkers cost nothing.

mod atlas;
mod bits;
mod bytes;
mod format;
mod grid;
mod region;
mod schedule;
mod seam;
mod slab;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod threads;
mod wave;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::cells::{Strip, clip, count_states};
use crate::engine::{Clock, Engine};
use crate::pattern::{Grid, Layout, keys_touching};
use crate::threads::Crew;
use crate::{Cells, EngineOptions, Interrupt, Pattern, Point, Raster, Rect, Rule, State, Topology, WorldError};
pub(crate) use bits::SquareKernel;
use format::Format;
use region::Region;
use store::Store;

/// What tiles offer beyond other engines: loading in two steps, so that the old cells can be freed between them.
pub(crate) trait TileEngine: Engine {
    /// The tiles that must be added for the cells, if the budget has room for them.
    fn plan(&self, cells: Layout) -> Result<Vec<Point>, WorldError>;
    /// Lays the cells over the world, given their plan.
    fn fill(&mut self, plan: Vec<Point>, cells: Layout);
    /// The number of tiles.
    fn count(&self) -> usize;
    /// Whether no tile needs stepping until there is an edit.
    fn is_asleep(&self) -> bool;
    /// What the last generation took for each tile that it stepped, if any.
    fn work_per_tile(&self) -> Option<f64>;
    /// Visits a hash of the cells of each tile that is awake.
    fn hash_awake(&self, visit: &mut dyn FnMut(u64));
    /// Visits a hash of the place and the cells of each tile that is not empty.
    fn hash_occupied(&self, visit: &mut dyn FnMut(u64));
}

/// What tiles are likely to take for a 64×64 square under a rule of range 1.
pub(crate) struct BlockCost {
    /// Rough nanoseconds for a generation in which it changes.
    pub(crate) work: u64,
    pub(crate) memory: usize,
}

impl BlockCost {
    pub(crate) fn of(rule: &Rule, options: EngineOptions) -> Self {
        fn in_format<F: Format>(format: F) -> BlockCost {
            // A region is guessed to be a quarter of its tile.
            let work = if F::HAS_REGIONS { step::REGION_WORK + format.cost() / 4 } else { format.cost() };
            BlockCost { work, memory: 2 * format.words() * size_of::<u64>() + atlas::TILE_MEMORY }
        }
        let level = crate::backend::level(options);
        match rule.runs_on_bits() {
            true => in_format(bits::Bits::new(rule, level)),
            false => in_format(bytes::Bytes::new(rule, level)),
        }
    }
}

/// An empty world on the fastest kernel that can step the rule. It must be filled before any other use.
pub(crate) fn unfilled(rule: &Rule, topology: Topology, options: EngineOptions) -> Box<dyn TileEngine> {
    let level = crate::backend::level(options);
    match rule.runs_on_bits() {
        true => Box::new(Tiles::new(bits::Bits::new(rule, level), rule, topology, options)),
        false => Box::new(Tiles::new(bytes::Bytes::new(rule, level), rule, topology, options)),
    }
}

/// A world of these cells.
pub(crate) fn new(
    rule: &Rule,
    topology: Topology,
    options: EngineOptions,
    cells: Layout,
) -> Result<Box<dyn TileEngine>, WorldError> {
    let mut tiles = unfilled(rule, topology, options);
    let plan = tiles.plan(cells)?;
    tiles.fill(plan, cells);
    Ok(tiles)
}

struct Tiles<F: Format> {
    format: F,
    store: Store,
    crew: Crew<F::Scratch>,
    /// What steps the odd generations, under a rule that differs in them.
    odd: Option<Box<(F, Crew<F::Scratch>)>>,
    /// Whether the present generation was odd when it was reached.
    is_odd: bool,
    work: u64,
    /// The tiles that the last generation stepped, and its work.
    last: (u64, u64),
    /// Whether the generation that the store holds besides the present one really led to it.
    stepped: bool,
    /// Whether the rule needs every tile of the world, and they are yet to be added.
    must_cover: bool,
}

impl<F: Format> Tiles<F> {
    fn new(format: F, rule: &Rule, topology: Topology, options: EngineOptions) -> Self {
        let grid = grid::Grid::new(topology, format.shift(), rule.range());
        let (store, crew) =
            (Store::new(grid, format.words(), F::HAS_REGIONS, options.memory), Crew::new(options.threads));
        let odd =
            rule.in_odd_generations().map(|rule| format.for_rule(rule).expect("inverted cells suit the same format"));
        let odd = odd.map(|format| Box::new((format, Crew::new(options.threads))));
        Self {
            format,
            store,
            crew,
            odd,
            is_odd: false,
            work: 0,
            last: (0, 0),
            stepped: false,
            must_cover: !rule.keeps_background(),
        }
    }

    /// Visits the live cells of every tile that touches `area`.
    fn for_each_strip(&self, area: Rect, mut visit: impl FnMut(Point, Strip)) {
        for (index, square) in self.store.touching(area) {
            self.for_each_strip_of(index, square, &mut visit);
        }
    }

    fn for_each_strip_of(&self, index: usize, square: Rect, mut visit: impl FnMut(Point, Strip)) {
        self.format.for_each_strip(self.store.cells(index), |column, row, strip| {
            visit(square.origin() + Point::new(column as i64, row as i64), strip);
        });
    }

    /// Writes the part of a strip that lies inside the world.
    fn write(&mut self, at: Point, strip: Strip) {
        let grid = &self.store.atlas.grid;
        let Some((at, strip)) = clip(grid.extent, at, strip) else { return };
        let (key, column, row) = grid.locate(at);
        let room = (grid.side() - column).min(64);
        self.write_in_tile(key, column, row, strip.slice(0, room));
        if room < 64 {
            self.write_in_tile(key + Point::new(1, 0), 0, row, strip.slice(room, 64));
        }
        self.stepped = false;
    }

    #[inline(always)]
    fn write_in_tile(&mut self, key: Point, column: usize, row: usize, strip: Strip) {
        let live = strip.live();
        if live != 0 {
            self.format.write(self.store.edit(key, Region::of_row(column, row, live)), column, row, strip);
        }
    }
}

impl<F: Format> Grid for Tiles<F> {
    fn origin(&self) -> Point {
        self.store.atlas.grid.extent.origin()
    }

    fn for_each_strip_near(&self, area: Rect, visit: &mut dyn FnMut(Point, Strip)) {
        let atlas = &self.store.atlas;
        let Some(area) = area.intersection(atlas.grid.extent) else { return };
        let keys = keys_touching(area, self.origin(), atlas.grid.shift);
        if keys.area() > atlas.count() as u128 {
            return self.for_each_strip(area, visit);
        }
        for (key, index) in keys.points().map(|key| (key, atlas.find(key))).filter(|&(_, index)| index != atlas::BLANK)
        {
            self.for_each_strip_of(index, atlas.grid.square(key), &mut *visit);
        }
    }
}

impl<F: Format> TileEngine for Tiles<F> {
    fn plan(&self, cells: Layout) -> Result<Vec<Point>, WorldError> {
        let (store, grid) = (&self.store, self.store.atlas.grid);
        if self.must_cover {
            return store.afford(grid.keys().area()).map(|()| Vec::new());
        }
        let keys = cells.keys(grid.extent, self.origin(), grid.shift, store.most_tiles());
        let mut keys = keys.ok_or(WorldError::Memory { budget: store.budget })?;
        keys.retain(|&key| store.atlas.find(key) == atlas::BLANK);
        store.afford(keys.len() as u128).map(|()| keys)
    }

    fn fill(&mut self, plan: Vec<Point>, cells: Layout) {
        if std::mem::take(&mut self.must_cover) {
            self.store.cover_world();
        }
        self.store.add_all(plan);
        cells.for_each_strip(self.store.atlas.grid.extent, |at, strip| {
            self.write(at, strip);
            true
        });
    }

    fn count(&self) -> usize {
        self.store.atlas.count()
    }

    fn is_asleep(&self) -> bool {
        self.stepped && self.last.0 == 0
    }

    fn work_per_tile(&self) -> Option<f64> {
        let (tiles, work) = self.last;
        (tiles > 0).then(|| work as f64 / tiles as f64)
    }

    fn hash_awake(&self, visit: &mut dyn FnMut(u64)) {
        self.store.awake().for_each(|index| visit(FxBuildHasher.hash_one(self.store.cells(index))));
    }

    fn hash_occupied(&self, visit: &mut dyn FnMut(u64)) {
        let occupied =
            self.store.atlas.iter().filter(|&(index, _)| self.store.cells(index) != self.store.cells(atlas::BLANK));
        occupied.for_each(|(index, key)| visit(FxBuildHasher.hash_one((key, self.store.cells(index)))));
    }
}

impl<F: Format> Engine for Tiles<F> {
    fn get(&self, at: Point) -> State {
        let (key, column, row) = self.store.atlas.grid.locate(at);
        self.format.get(self.store.cells(self.store.atlas.find(key)), column, row)
    }

    fn set(&mut self, at: Point, state: State) {
        let (key, column, row) = self.store.atlas.grid.locate(at);
        if state != 0 || self.store.atlas.find(key) != atlas::BLANK {
            self.format.set(self.store.edit(key, Region::of_row(column, row, 1)), column, row, state);
            self.stepped = false;
        }
    }

    fn set_within_budget(&mut self, at: Point, state: State) -> Result<(), WorldError> {
        if state != 0 && self.store.atlas.find(self.store.atlas.grid.locate(at).0) == atlas::BLANK {
            self.store.afford(1)?;
        }
        self.set(at, state);
        Ok(())
    }

    fn set_budget(&mut self, budget: usize) {
        self.store.budget = budget;
    }

    fn set_rule(&mut self, rule: &Rule) -> bool {
        let Some(format) = self.format.for_rule(rule) else { return false };
        (self.format, self.stepped) = (format, false);
        self.crew.reset();
        self.wake_all();
        true
    }

    fn paste(&mut self, cells: &Cells) -> Result<(), WorldError> {
        self.plan(Layout::Grid(cells)).map(|plan| self.fill(plan, Layout::Grid(cells)))
    }

    fn clear(&mut self, area: Rect) {
        let mut doomed = Vec::new();
        for (index, square) in self.store.touching(area).collect::<Vec<_>>() {
            self.for_each_strip_of(index, square, |at, strip| {
                doomed.extend(clip(area, at, strip).map(|(at, strip)| (at, strip.live())));
            });
            doomed.drain(..).for_each(|(at, live)| self.write(at, Strip::Bits(live, 0)));
        }
    }

    fn copy(&self, area: Rect) -> Result<Cells, WorldError> {
        let mut cells = Cells::aligned_to(self.store.atlas.grid.extent.origin());
        self.for_each_strip(area, |at, strip| cells.write_within(area, at, strip));
        Ok(cells)
    }

    fn pattern(&self) -> Pattern {
        let mut cells = Cells::aligned_to(self.store.atlas.grid.extent.origin());
        self.for_each_strip(Rect::EVERYWHERE, |at, strip| cells.write(at, strip));
        cells.into()
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Grid(self)
    }

    fn advance(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        self.step_until(clock, until, interrupt)
    }

    fn is_still(&self) -> bool {
        self.stepped && self.store.generations_match()
    }

    fn population(&self) -> u128 {
        let mut population = 0;
        self.for_each_strip(Rect::EVERYWHERE, |_, strip| population += u64::from(strip.live().count_ones()));
        population.into()
    }

    fn highest_state(&self) -> State {
        let mut highest = 0;
        self.for_each_strip(Rect::EVERYWHERE, |_, strip| highest = strip.highest_state().max(highest));
        highest
    }

    fn state_counts(&self) -> [u128; 256] {
        let mut counts = [0; 256];
        self.for_each_strip(Rect::EVERYWHERE, |_, strip| count_states(&mut counts, strip));
        counts
    }

    fn bounds(&self) -> Option<Rect> {
        let mut bounds: Option<Rect> = None;
        for (index, square) in self.store.touching(Rect::EVERYWHERE) {
            if !bounds.is_some_and(|known| known.encloses(square)) {
                self.for_each_strip_of(index, square, |at, strip| {
                    let (first, last) = (strip.live().trailing_zeros().into(), strip.live().ilog2().into());
                    let row = Rect::spanning(at + Point::new(first, 0), at + Point::new(last, 0));
                    bounds = Some(bounds.map_or(row, |known| known.union(row)));
                });
            }
        }
        bounds
    }

    fn render(&self, raster: &mut Raster) {
        self.for_each_strip(raster.viewport().cells(), |at, strip| raster.add_strip(at, strip));
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn memory(&self) -> usize {
        self.store.memory()
    }
}
