//! Which engine holds the cells, and when they move to the other.

mod cycle;
mod formulas;
mod ledger;
mod race;
mod repetition;
mod space;
#[cfg(test)]
mod tests;
mod trend;

use std::sync::Arc;

use crate::engine::{Clock, Engine};
use crate::formula::{Dense, Sparse};
use crate::hashlife::{self, TreeEngine};
use crate::pattern::Layout;
use crate::quadtree::{BLOCK_LEVEL, Tree};
use crate::tiles::TileEngine;
use crate::{
    Cells, EngineChoice, EngineOptions, Interrupt, Kernel, Pattern, Point, Rect, Rule, State, Topology, WorldError,
    tiles,
};
use ledger::Ledger;
use repetition::{Repetition, cost_of_novelty};
use space::Undo;

/// In a world of fewer cells, HashLife's leaps are too short for it to be worth a trial.
const LEAST_AREA_FOR_TREE: u128 = 128 * 128;

enum InUse {
    Tiles(Box<dyn TileEngine>),
    Tree(Box<dyn TreeEngine>),
    Dense(Box<Dense>),
    Sparse(Box<Sparse>),
}

/// The engine that holds a world's cells, and all that it takes to replace it.
pub(crate) struct Engines {
    pub(crate) rule: Arc<Rule>,
    pub(crate) topology: Topology,
    pub(crate) options: EngineOptions,
    /// The bytes of the budget that are not for the cells.
    reserved: usize,
    /// What was asked for, or tiles if HashLife is no use for the world.
    choice: EngineChoice,
    in_use: InUse,
    /// HashLife with all that it has learnt, while tiles are in use.
    parked: Option<Box<dyn TreeEngine>>,
    ledger: Ledger,
    repetition: Repetition,
    /// The work for a generation of an awake tile, as last measured.
    block_work: Option<f64>,
    /// What makes the count of work run on when one engine takes over from another.
    work_offset: u64,
    pub(crate) undo: Undo,
}

impl Engines {
    pub(crate) fn new(rule: Arc<Rule>, topology: Topology, options: EngineOptions) -> Result<Self, WorldError> {
        let is_small = topology.extent().area() < LEAST_AREA_FOR_TREE;
        let is_for_tiles = !hashlife::supports(&rule) || is_small && options.engine == EngineChoice::Auto;
        let choice = if is_for_tiles { EngineChoice::Tiles } else { options.engine };
        let in_use = match (InUse::for_formulas(&rule, topology, options, Layout::Grid(&Cells::new())), choice) {
            (Some(formulas), _) => formulas?,
            (None, EngineChoice::HashLife) => InUse::Tree(hashlife::empty(&rule, topology, options)),
            _ => InUse::Tiles(tiles::new(&rule, topology, options, Layout::Grid(&Cells::new()))?),
        };
        let ledger = Ledger::new(0, false, cost_of_novelty(&rule));
        Ok(Self {
            rule,
            topology,
            options,
            reserved: 0,
            choice,
            in_use,
            parked: None,
            ledger,
            repetition: Repetition::default(),
            block_work: None,
            work_offset: 0,
            undo: Undo::default(),
        })
    }

    #[inline]
    pub(crate) fn current(&self) -> &(dyn Engine + 'static) {
        match &self.in_use {
            InUse::Tiles(tiles) => &**tiles,
            InUse::Tree(tree) => &**tree,
            InUse::Dense(dense) => &**dense,
            InUse::Sparse(sparse) => &**sparse,
        }
    }

    #[inline]
    pub(crate) fn current_mut(&mut self) -> &mut (dyn Engine + 'static) {
        match &mut self.in_use {
            InUse::Tiles(tiles) => &mut **tiles,
            InUse::Tree(tree) => &mut **tree,
            InUse::Dense(dense) => &mut **dense,
            InUse::Sparse(sparse) => &mut **sparse,
        }
    }

    pub(crate) const fn kind(&self) -> EngineChoice {
        match self.in_use {
            InUse::Tree(_) => EngineChoice::HashLife,
            _ => EngineChoice::Tiles,
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.current().memory() + self.parked.as_ref().map_or(0, |tree| tree.memory())
    }

    /// The bytes that the cells may take.
    const fn budget(&self) -> usize {
        self.options.memory - self.reserved
    }

    const fn engine_options(&self) -> EngineOptions {
        EngineOptions { memory: self.budget(), ..self.options }
    }

    /// Sets part of the budget aside, if the cells leave that much, and says whether they do.
    pub(crate) fn reserve(&mut self, bytes: usize) -> bool {
        if bytes == self.reserved {
            return true;
        }
        // HashLife makes room by forgetting, and says at its next step if that is not enough.
        let needed = if let InUse::Tree(_) = self.in_use { 0 } else { self.current().memory() };
        if bytes > self.reserved && bytes.saturating_add(needed) > self.options.memory {
            return false;
        }
        (self.reserved, self.parked) = (bytes, None);
        let budget = self.budget();
        self.current_mut().set_budget(budget);
        true
    }

    #[inline]
    pub(crate) fn set_within_budget(&mut self, at: Point, state: State) -> Result<(), WorldError> {
        match self.current_mut().set_within_budget(at, state) {
            Err(_) if self.choice == EngineChoice::Auto && self.move_for_room() => {
                self.current_mut().set_within_budget(at, state)
            }
            outcome => outcome,
        }
    }

    /// Changes the rule if the cells can stay where they are, and says whether they could.
    pub(crate) fn set_rule(&mut self, rule: &Arc<Rule>) -> bool {
        let needs = |rule: &Rule| {
            let tabulated = || (rule.range(), rule.keeps_background(), hashlife::supports(rule));
            (rule.states(), rule.untabulated().is_none().then(tabulated))
        };
        let alternates = rule.in_odd_generations().or(self.rule.in_odd_generations()).is_some();
        let is_set = !alternates && needs(rule) == needs(&self.rule) && self.current_mut().set_rule(rule);
        if is_set {
            self.rule = rule.clone();
            self.forget_trials();
        }
        is_set
    }

    pub(crate) const fn reserved(&self) -> usize {
        self.reserved
    }

    /// Replaces every cell, or changes nothing.
    pub(crate) fn load(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        if let InUse::Dense(dense) = &mut self.in_use {
            dense.clear(self.topology.extent());
            dense.lay(pattern.layout());
            return Ok(());
        }
        if let Some(engine) = InUse::for_formulas(&self.rule, self.topology, self.engine_options(), pattern.layout()) {
            return engine.map(|engine| self.in_use = engine);
        }
        let is_large_machine = self.choice != EngineChoice::Tiles && self.is_large_machine(pattern);
        let as_tree = match (self.choice, pattern) {
            (EngineChoice::Tiles, _) => false,
            (EngineChoice::Auto, _) if is_large_machine => true,
            (EngineChoice::Auto, Pattern::Cells(_)) => false,
            // A tree that came from HashLife goes back to it, and another is expanded only if that is cheap.
            (EngineChoice::Auto, Pattern::Tree(tree)) => {
                matches!(self.in_use, InUse::Tree(_)) || tree.blocks() > tree.iter().len() as u64
            }
            (EngineChoice::HashLife, _) => true,
        };
        match (!as_tree).then(|| self.load_tiles(pattern)) {
            None => self.load_tree(pattern)?,
            Some(Err(WorldError::Memory { .. })) if self.choice == EngineChoice::Auto => self.load_tree(pattern)?,
            Some(outcome) => outcome?,
        }
        if let (InUse::Tree(tree), true) = (&mut self.in_use, is_large_machine) {
            tree.expect_stillness();
        }
        self.forget_trials();
        Ok(())
    }

    /// Whether it is a large pattern of a rule table on the endless plane. Those are nearly always still but for a few
    /// signals, and their tiles are slow to make.
    fn is_large_machine(&self, pattern: &Pattern) -> bool {
        const MOST_TILES: usize = 1024;
        self.rule.kernel() == Kernel::Tree
            && self.topology == Topology::UNBOUNDED
            && pattern.layout().keys(Rect::EVERYWHERE, Point::default(), BLOCK_LEVEL, MOST_TILES).is_none()
    }

    fn forget_trials(&mut self) {
        self.ledger =
            Ledger::new(self.current().work(), matches!(self.in_use, InUse::Tree(_)), cost_of_novelty(&self.rule));
        (self.repetition, self.block_work, self.parked) = Default::default();
    }

    fn load_tiles(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        let (tiles, cells) = (tiles::unfilled(&self.rule, self.topology, self.engine_options()), pattern.layout());
        let plan = tiles.plan(cells)?;
        // Nothing can fail now, so the old cells go before the new ones come.
        self.parked = None;
        self.switch_to(InUse::Tiles(tiles));
        if let InUse::Tiles(tiles) = &mut self.in_use {
            tiles.fill(plan, cells);
        }
        Ok(())
    }

    fn load_tree(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        if let InUse::Tree(tree) = &mut self.in_use {
            return tree.replace(pattern);
        }
        self.start_tree(|tree, _| tree.replace(pattern))
    }

    /// Moves from tiles to a tree that `fill` has given its cells.
    fn start_tree(
        &mut self,
        fill: impl FnOnce(&mut dyn TreeEngine, &dyn Engine) -> Result<(), WorldError>,
    ) -> Result<(), WorldError> {
        let mut tree =
            self.parked.take().unwrap_or_else(|| hashlife::empty(&self.rule, self.topology, self.engine_options()));
        fill(&mut *tree, self.current())?;
        self.switch_to(InUse::Tree(tree));
        Ok(())
    }

    /// Starts a stint, and gives the engine that was in use.
    fn switch_to(&mut self, engine: InUse) -> InUse {
        let (work, old) = (self.work(), std::mem::replace(&mut self.in_use, engine));
        self.work_offset = work.wrapping_sub(self.current().work());
        self.ledger.start(self.current().work());
        old
    }

    /// A running count of the effort that all engines have spent on stepping.
    fn work(&self) -> u64 {
        self.work_offset.wrapping_add(self.current().work())
    }

    pub(crate) fn advance(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        // On the endless plane, HashLife finds repeats by itself. Fields hardly ever repeat, and a copy of them would
        // take half as much memory again.
        let seeks_period = self.options.engine != EngineChoice::Tiles
            && (self.choice == EngineChoice::Tiles || self.topology != Topology::UNBOUNDED)
            && self.rule.dependencies().is_time_invariant()
            && self.rule.fields().is_empty();
        match seeks_period {
            true => self.advance_by_periods(clock, until, interrupt),
            false => self.advance_plainly(clock, (until, until), interrupt),
        }
    }

    /// Takes every generation up to `until`, as part of a step that ends at `goal`.
    fn advance_plainly(
        &mut self,
        clock: &mut Clock,
        (until, goal): (u64, u64),
        interrupt: &Interrupt,
    ) -> Result<(), WorldError> {
        match self.choice {
            EngineChoice::Auto => self.advance_on_either(clock, (until, goal), interrupt),
            _ => self.current_mut().advance(clock, until, interrupt),
        }
    }
}
