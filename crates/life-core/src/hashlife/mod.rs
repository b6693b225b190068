//! HashLife: the world as a tree in which equal squares are stored once and remember their futures.

mod border;
mod collect;
mod edit;
mod exchange;
mod forest;
mod future;
mod leaf;
mod leaps;
mod pages;
mod survey;
mod table;
#[cfg(test)]
pub(crate) mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use crate::engine::{Clock, Engine};
use crate::pattern::Layout;
use crate::quadtree::Tree;
use crate::{
    Cells, EngineOptions, Interrupt, Pattern, Point, Quadtree, Raster, Rect, Rule, State, Topology, WorldError,
};
use collect::Keep;
use forest::{Forest, LOWEST_ROOT, Square};
use future::{Limits, Scratch, Stop};
use leaf::{BitKernel, Bits, ByteKernel, Bytes, Leaf};
use survey::{Census, Tally};
use table::EMPTY;

/// A long step is taken in leaps that double from this, so that an interrupt loses only the last.
const FIRST_LEAP: u64 = 8;
const FIRST_LEAP_IF_STILL: u64 = 1 << 12;
/// With more memory, one table could run out of ids.
const MOST_MEMORY: u64 = 32 << 30;
/// Rough nanoseconds between looks at the interrupt and the memory.
const CHECK_INTERVAL: u64 = 100_000;
/// Rough nanoseconds that an edit takes for each level of the tree.
const EDIT_WORK: u64 = 100;

/// Cells that are loaded may fill more of the budget than a step can, so that any world that stopped is opened again.
const LOADED_EIGHTHS: u64 = 7;
/// With an index that has just doubled, this comes to half of the budget.
const TAKEN_OVER_EIGHTHS: u64 = 3;
const NO_CELLS: Square = Square { level: LOWEST_ROOT, id: EMPTY };

/// What HashLife offers beyond other engines.
pub(crate) trait TreeEngine: Engine + Tree {
    /// Replaces every cell, or changes nothing. What is known of futures is kept.
    fn replace(&mut self, pattern: &Pattern) -> Result<(), WorldError>;
    /// The same from tiles, which stay alive meanwhile and so leave only half of the budget.
    fn take_over(&mut self, tiles: &dyn Engine) -> Result<(), WorldError>;
    /// Like [`Engine::advance`], but also stops early once its ration is spent. Gives the length of the leap
    /// that was cut short, or 0.
    fn advance_within(
        &mut self,
        clock: &mut Clock,
        until: u64,
        interrupt: &Interrupt,
        ration: Ration,
    ) -> Result<u64, WorldError>;
    /// The longest leap that the world's edges allow.
    fn room_to_leap(&self) -> u64;
    /// About how many 64×64 squares will differ in two generations, unless there is no room or time to tell.
    fn changing_blocks(&mut self, interrupt: &Interrupt) -> Option<u64>;
    /// Lets the next leap be long. Each leap goes over the whole pattern, which is wasteful if most of it is still.
    fn expect_stillness(&mut self);
    /// Frees all but the present cells.
    fn forget(&mut self);
}

/// How much work HashLife may do in one go, in rough nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Ration {
    pub(crate) work: u64,
    /// A leap that takes more than this in its last go is not followed by a longer one. With any limit here, a go also
    /// ends when the next leap would not fit into it.
    pub(crate) leap_work: u64,
}

/// Whether HashLife can step a rule.
pub(crate) fn supports(rule: &Rule) -> bool {
    rule.dependencies().is_uniform() && rule.range() == 1 && rule.keeps_background() && rule.untabulated().is_none()
}

/// An empty world under a rule that HashLife [`supports`].
pub(crate) fn empty(rule: &Arc<Rule>, topology: Topology, options: EngineOptions) -> Box<dyn TreeEngine> {
    let level = crate::backend::level(options);
    if rule.states() == 2 && rule.life_table().is_some() {
        let odd_kernel = rule.in_odd_generations().map(|odd| BitKernel::new(odd, level));
        Box::new(HashLife::<Bits> {
            odd_kernel,
            ..HashLife::new(BitKernel::new(rule, level), topology, options.memory)
        })
    } else {
        Box::new(HashLife::<Bytes>::new(ByteKernel::new(rule.clone(), level), topology, options.memory))
    }
}

/// Draws a tree without expanding it.
pub(crate) fn render(tree: &Quadtree, raster: &mut Raster) {
    let mut forest = Forest::<Bytes>::new();
    if let Some(root) = forest.import(tree, usize::MAX) {
        Census::default().render(&forest, root, raster);
    }
}

struct HashLife<L: Leaf> {
    forest: Forest<L>,
    topology: Topology,
    kernel: L::Kernel,
    /// Under a rule that differs in odd generations, every leap starts in an even one, or is one generation of this.
    odd_kernel: Option<L::Kernel>,
    /// Whether the leap under way is such a generation.
    is_odd: bool,
    scratch: Scratch<L>,
    census: RefCell<Census>,
    /// Centred on the origin, and no larger than it need be.
    root: Square,
    /// The root before the last leap.
    earlier: Square,
    /// The most generations in the next leap.
    leap: u64,
    /// Whether that has just grown, or the cells are new. Only then may a leap be shortened for the sake of later ones.
    is_leap_new: bool,
    still: bool,
    /// Whether a collection is near enough for use to be worth noting.
    nearly_full: bool,
    budget: usize,
    /// A running count of effort, in rough nanoseconds.
    work: u64,
    next_check: u64,
    /// The part of the work that an interrupt has been told of.
    reported: u64,
}

impl<L: Leaf> HashLife<L> {
    fn new(kernel: L::Kernel, topology: Topology, budget: usize) -> Self {
        Self {
            forest: Forest::new(),
            topology,
            kernel,
            odd_kernel: None,
            is_odd: false,
            scratch: Scratch::new(),
            census: RefCell::default(),
            root: NO_CELLS,
            earlier: NO_CELLS,
            leap: FIRST_LEAP,
            is_leap_new: true,
            still: false,
            nearly_full: false,
            budget,
            work: 0,
            next_check: 0,
            reported: 0,
        }
    }

    fn check(&mut self, limits: &Limits) -> Result<(), Stop> {
        limits.interrupt.spend(self.work - std::mem::replace(&mut self.reported, self.work));
        if limits.interrupt.is_raised() || self.work >= limits.work {
            return Err(Stop::Interrupted);
        }
        if self.make_room() { Ok(()) } else { Err(Stop::Memory) }
    }

    /// Collects garbage if memory is short, and says whether there is room to go on.
    fn make_room(&mut self) -> bool {
        // The last quarter is for an index that doubles, and for counting cells.
        let limit = (MOST_MEMORY.min(self.budget as u64) / 4 * 3) as usize;
        self.next_check = self.work + CHECK_INTERVAL.min(limit as u64 / 32);
        let memory = self.memory();
        self.nearly_full = (limit / 3 * 2..=limit).contains(&memory);
        if memory <= limit {
            return true;
        }
        // Keep as much as leaves enough room that collecting does not take all the time.
        let attempts = [(Keep::Recent, limit / 6 * 5), (Keep::Futures, limit / 3 * 2), (Keep::Nothing, limit / 8 * 7)];
        attempts.into_iter().any(|(keep, most)| {
            self.collect(keep);
            self.memory() <= most
        })
    }

    fn collect(&mut self, keep: Keep) {
        self.census.take();
        self.work += self.forest.memory() as u64 / 8;
        let mut roots = [self.root, self.earlier];
        self.forest.collect(&mut roots, keep);
        [self.root, self.earlier] = roots;
    }

    /// Takes a new root, and says whether it is still within the budget, as far as is known.
    fn edited(&mut self, root: Square) -> bool {
        (self.root, self.earlier, self.still) = (root, root, false);
        (self.leap, self.is_leap_new) = (FIRST_LEAP, true);
        self.work += EDIT_WORK * u64::from(root.level);
        let fits = self.work < self.next_check || self.make_room();
        if !fits {
            // Not every edit can be refused, and then the next step will say that the world is too large.
            self.next_check = self.work + self.memory() as u64;
        }
        fits
    }

    /// Takes the root that `build` makes of the present one, if the forest stays within `eighths` of the budget.
    fn adopt(
        &mut self,
        eighths: u64,
        build: impl Fn(&mut Forest<L>, Square, usize) -> Option<Square>,
    ) -> Result<(), WorldError> {
        let limit = (MOST_MEMORY.min(self.budget as u64) / 8 * eighths) as usize;
        self.earlier = self.root;
        loop {
            let before = self.memory();
            let room = limit.saturating_sub(self.census.borrow().memory());
            if let Some(root) = build(&mut self.forest, self.root, room).filter(|_| self.memory() <= limit) {
                self.edited(root);
                return Ok(());
            }
            // Try again only if there was garbage in the way.
            self.collect(Keep::Nothing);
            if self.memory() + limit / 64 >= before {
                return Err(WorldError::Memory { budget: self.budget });
            }
        }
    }

    fn tally(&self) -> Tally {
        self.census.borrow_mut().of_root(&self.forest, self.root)
    }
}

impl<L: Leaf> TreeEngine for HashLife<L> {
    fn replace(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        let world = self.topology.extent();
        self.adopt(LOADED_EIGHTHS, |forest, _, memory| match pattern {
            Pattern::Cells(cells) => forest.with_cells(NO_CELLS, Layout::Grid(cells), world, memory),
            Pattern::Tree(tree) => forest.import(tree, memory).map(|root| forest.only(root, world)),
        })
    }

    fn take_over(&mut self, tiles: &dyn Engine) -> Result<(), WorldError> {
        let world = self.topology.extent();
        self.adopt(TAKEN_OVER_EIGHTHS, |forest, _, memory| forest.with_cells(NO_CELLS, tiles.layout(), world, memory))
    }

    fn advance_within(
        &mut self,
        clock: &mut Clock,
        until: u64,
        interrupt: &Interrupt,
        ration: Ration,
    ) -> Result<u64, WorldError> {
        self.leap_until(clock, until, interrupt, ration)
    }

    fn room_to_leap(&self) -> u64 {
        Self::room_to_leap(self)
    }

    fn changing_blocks(&mut self, interrupt: &Interrupt) -> Option<u64> {
        (self.is_odd, self.reported) = (false, self.work);
        // An edge that leaves room for only one generation spoils no more than the cells beside it.
        let later = self.leap_from(|tree| tree.root, 2, &Limits { interrupt, work: u64::MAX }).ok()?;
        let roots = self.forest.levelled([self.root, later]);
        Some(self.forest.differing_blocks(roots, &mut Default::default()))
    }

    fn expect_stillness(&mut self) {
        self.leap = FIRST_LEAP_IF_STILL;
    }

    fn forget(&mut self) {
        self.earlier = self.root;
        self.collect(Keep::Nothing);
    }
}

impl<L: Leaf> Engine for HashLife<L> {
    fn get(&self, at: Point) -> State {
        self.forest.get(self.root, at)
    }

    fn set(&mut self, at: Point, state: State) {
        let root = self.forest.with_cell(self.root, at, state);
        self.edited(root);
    }

    fn set_within_budget(&mut self, at: Point, state: State) -> Result<(), WorldError> {
        let root = self.forest.with_cell(self.root, at, state);
        if self.edited(root) { Ok(()) } else { Err(WorldError::Memory { budget: self.budget }) }
    }

    fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
    }

    /// Every future in the forest is the old rule's.
    fn set_rule(&mut self, _: &Rule) -> bool {
        false
    }

    fn paste(&mut self, cells: &Cells) -> Result<(), WorldError> {
        let world = self.topology.extent();
        self.adopt(LOADED_EIGHTHS, |forest, root, memory| forest.with_cells(root, Layout::Grid(cells), world, memory))
    }

    fn clear(&mut self, area: Rect) {
        let root = self.forest.without(self.root, area);
        self.edited(root);
    }

    fn copy(&self, area: Rect) -> Result<Cells, WorldError> {
        self.layout().copy(area, self.budget).ok_or(WorldError::Memory { budget: self.budget })
    }

    fn pattern(&self) -> Pattern {
        Pattern::Tree(Quadtree::cut_all(self.layout(), self.root.corner(), self.root.level))
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Tree(self)
    }

    fn advance(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        self.advance_within(clock, until, interrupt, Ration { work: u64::MAX, leap_work: u64::MAX }).map(drop)
    }

    fn is_still(&self) -> bool {
        self.still
    }

    fn population(&self) -> u128 {
        self.tally().population
    }

    fn highest_state(&self) -> State {
        self.tally().highest
    }

    fn state_counts(&self) -> [u128; 256] {
        if L::TWO_STATES {
            return std::array::from_fn(|state| if state == 1 { self.population() } else { 0 });
        }
        self.forest.state_counts(self.root)
    }

    fn bounds(&self) -> Option<Rect> {
        (self as &dyn Tree).bounds()
    }

    fn render(&self, raster: &mut Raster) {
        self.census.borrow_mut().render(&self.forest, self.root, raster);
    }

    fn memory(&self) -> usize {
        self.forest.memory() + self.census.borrow().memory()
    }

    fn work(&self) -> u64 {
        self.work
    }
}
