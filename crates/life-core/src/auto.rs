//! Which engine holds the cells, and when they move to the other.
//!
//! Tiles cost much the same from one generation to the next, while HashLife starts slowly and may
//! then outrun them by any factor. So tiles set aside a share of their work for trials of HashLife,
//! and HashLife goes on for as long as the tile work that it saves pays for its own.

use std::sync::Arc;

use crate::engine::{Clock, Engine};
use crate::hashlife::{self, TreeEngine};
use crate::{EngineChoice, EngineOptions, Interrupt, Pattern, Rect, Rule, Topology, WorldError};

/// The share of the work done by tiles that trials may waste.
const SHARE_OF_PAST: f64 = 1.0 / 4.0;
/// The share of the work that tiles have before them in this step that trials may waste.
const SHARE_OF_FUTURE: f64 = 1.0 / 32.0;
/// The least work worth a trial, in rough nanoseconds, as all work is here.
const SHORTEST_TRIAL: f64 = 1e6;
/// The least work over which the pace of tiles is measured.
const SHORTEST_MEASUREMENT: f64 = 2e5;
/// The work of moving one 64×64 square from an engine to the other.
const MOVE_WORK: f64 = 4000.0;
/// Tiles made from a tree may take one part in this many of the memory; HashLife has the rest.
const TILE_PARTS: usize = 8;

/// Makes a tile engine with no cells.
type MakeTiles = fn(&Arc<Rule>, Topology, EngineOptions) -> Result<Box<dyn Engine>, WorldError>;

enum InUse {
    Tiles(Box<dyn Engine>),
    Tree(Box<dyn TreeEngine>),
}

/// The engine that holds a world's cells, and all that it takes to replace it.
pub(crate) struct Engines {
    pub(crate) rule: Arc<Rule>,
    pub(crate) topology: Topology,
    pub(crate) options: EngineOptions,
    /// What was asked for, or tiles if HashLife cannot step the world.
    choice: EngineChoice,
    make_tiles: MakeTiles,
    in_use: InUse,
    /// HashLife with all that it has learnt, while tiles have yet to show that they are faster.
    parked: Option<Box<dyn TreeEngine>>,
    ledger: Ledger,
}

/// Work and the generations that it bought.
#[derive(Clone, Copy, Default)]
struct Effort {
    work: f64,
    generations: f64,
}

impl Effort {
    fn add(&mut self, other: Self) {
        self.work += other.work;
        self.generations += other.generations;
    }

    /// The work for one generation.
    fn pace(self) -> f64 {
        self.work / self.generations
    }
}

#[derive(Default)]
struct Ledger {
    /// The engine's count of work when it was last read.
    counted: u64,
    /// Since the cells last moved.
    stint: Effort,
    /// Since the pace of tiles was last measured.
    recent: Effort,
    /// The work for one generation on tiles; 0 until it is measured.
    tile_pace: f64,
    /// The same over HashLife's last stint.
    tree_pace: f64,
    /// The work that HashLife may still waste. It goes below 0 when a trial is paid for in advance.
    credit: f64,
    /// The work in HashLife's last stint.
    trial: f64,
    /// The same, until tiles prove faster: how long HashLife is next left alone follows from it.
    patience: f64,
}

impl Ledger {
    fn record(&mut self, work: u64, generations: u64) -> Effort {
        // Every call costs something, even if the engine counts nothing.
        let effort = Effort { work: (work - self.counted + 1) as f64, generations: generations as f64 };
        self.counted = work;
        self.stint.add(effort);
        self.recent.add(effort);
        effort
    }

    /// The credit, with what may be borrowed against the rest of the step.
    fn funds(&self, remaining: u64) -> f64 {
        self.credit + SHARE_OF_FUTURE * self.tile_pace * remaining as f64
    }

    /// The work after which the pace of tiles is measured again.
    fn measurement(&self) -> f64 {
        SHORTEST_MEASUREMENT.max(self.stint.work / 8.0).min(1e8)
    }
}

impl Engines {
    pub(crate) fn new(
        rule: Arc<Rule>,
        topology: Topology,
        options: EngineOptions,
        make_tiles: MakeTiles,
    ) -> Result<Self, WorldError> {
        let choice = if hashlife::supports(&rule, topology) { options.engine } else { EngineChoice::Tiles };
        let in_use = match choice {
            EngineChoice::HashLife => InUse::Tree(hashlife::empty(&rule, options)),
            _ => InUse::Tiles(make_tiles(&rule, topology, options)?),
        };
        Ok(Self { rule, topology, options, choice, make_tiles, in_use, parked: None, ledger: Ledger::default() })
    }

    #[inline]
    pub(crate) fn current(&self) -> &dyn Engine {
        match &self.in_use {
            InUse::Tiles(tiles) => &**tiles,
            InUse::Tree(tree) => &**tree,
        }
    }

    #[inline]
    pub(crate) fn current_mut(&mut self) -> &mut dyn Engine {
        match &mut self.in_use {
            InUse::Tiles(tiles) => &mut **tiles,
            InUse::Tree(tree) => &mut **tree,
        }
    }

    pub(crate) const fn kind(&self) -> EngineChoice {
        match self.in_use {
            InUse::Tiles(_) => EngineChoice::Tiles,
            InUse::Tree(_) => EngineChoice::HashLife,
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.current().memory() + self.parked.as_ref().map_or(0, |tree| tree.memory())
    }

    /// Replaces every cell, or changes nothing.
    pub(crate) fn load(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        let as_tree = match (self.choice, pattern) {
            (EngineChoice::Tiles, _) => false,
            (EngineChoice::Auto, Pattern::Cells(_)) => false,
            // A tree that came from HashLife goes back to it, and another is expanded only if that is cheap.
            (EngineChoice::Auto, Pattern::Tree(tree)) => {
                matches!(self.in_use, InUse::Tree(_)) || tree.blocks() > tree.nodes().len() as u128
            }
            (EngineChoice::HashLife, _) => true,
        };
        if as_tree {
            return self.load_tree(pattern);
        }
        match self.load_tiles(pattern) {
            Err(WorldError::Memory { .. }) if self.choice == EngineChoice::Auto => self.load_tree(pattern),
            outcome => outcome,
        }
    }

    fn load_tiles(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        let budget = self.options.memory;
        let mut tiles = (self.make_tiles)(&self.rule, self.topology, self.options)?;
        match pattern {
            Pattern::Cells(cells) => tiles.paste(cells)?,
            Pattern::Tree(tree) => {
                tiles.paste(&tree.to_cells(self.topology.extent(), budget).ok_or(WorldError::Memory { budget })?)?;
            }
        }
        self.ledger = Ledger::default();
        self.parked = None;
        self.switch_to(InUse::Tiles(tiles));
        Ok(())
    }

    fn load_tree(&mut self, pattern: &Pattern) -> Result<(), WorldError> {
        if let InUse::Tree(tree) = &mut self.in_use {
            return tree.replace(pattern);
        }
        let mut tree = self.parked.take().unwrap_or_else(|| hashlife::empty(&self.rule, self.options));
        tree.replace(pattern)?;
        self.switch_to(InUse::Tree(tree));
        Ok(())
    }

    /// Starts a stint, and gives the engine that was in use.
    fn switch_to(&mut self, engine: InUse) -> InUse {
        let old = std::mem::replace(&mut self.in_use, engine);
        self.ledger.counted = self.current().work();
        (self.ledger.stint, self.ledger.recent) = Default::default();
        old
    }

    pub(crate) fn advance(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        if self.choice != EngineChoice::Auto {
            return self.current_mut().advance(clock, until, interrupt);
        }
        let mut stuck_at = None;
        while clock.generation < until && !interrupt.is_raised() {
            let on_tiles = matches!(self.in_use, InUse::Tiles(_));
            let outcome =
                if on_tiles { self.run_tiles(clock, until, interrupt) } else { self.run_tree(clock, until, interrupt) };
            let Err(error) = outcome else { continue };
            // A world that is too large for one engine may fit the other.
            let worth_moving = matches!(error, WorldError::Memory { .. })
                && stuck_at.replace(clock.generation) != Some(clock.generation);
            if !(worth_moving && if on_tiles { self.move_to_tree() } else { self.move_to_tiles(self.options.memory) }) {
                return Err(error);
            }
            self.parked = None;
        }
        Ok(())
    }

    /// Steps tiles for about as long as one measurement takes, then starts a trial if one is due.
    fn run_tiles(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        let (InUse::Tiles(tiles), ledger) = (&mut self.in_use, &mut self.ledger) else { return Ok(()) };
        let expected = if ledger.tile_pace > 0.0 { ledger.measurement() / ledger.tile_pace } else { f64::MAX };
        let generations = (expected.min(ledger.stint.generations) as u64).max(4).next_multiple_of(4);
        let start = clock.generation;
        let outcome = tiles.advance(clock, until.min(start.saturating_add(generations)), interrupt);
        ledger.credit += SHARE_OF_PAST * ledger.record(tiles.work(), clock.generation - start).work;
        // The first generations are no guide: every tile starts awake.
        if ledger.stint.generations <= 4.0 {
            ledger.recent = Effort::default();
        }
        if outcome.is_err() || ledger.recent.work < ledger.measurement() || ledger.recent.generations == 0.0 {
            return outcome;
        }
        ledger.tile_pace = std::mem::take(&mut ledger.recent).pace();

        let move_work = MOVE_WORK * (tiles.memory() / tile_memory(&self.rule)) as f64;
        let least = SHORTEST_TRIAL.max(4.0 * move_work);
        if self.parked.is_some() && ledger.tree_pace < ledger.tile_pace {
            ledger.credit = ledger.credit.max(least).max(ledger.patience);
        } else {
            (self.parked, ledger.patience) = (None, 0.0);
            if ledger.funds(until - clock.generation) < least.max(2.0 * ledger.trial) {
                return Ok(());
            }
            ledger.credit -= 2.0 * move_work;
        }
        self.move_to_tree();
        Ok(())
    }

    /// Steps HashLife until it runs out of credit, or it is time to measure tiles again.
    fn run_tree(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        let (InUse::Tree(tree), ledger) = (&mut self.in_use, &mut self.ledger) else { return Ok(()) };
        let allowance = ledger.funds(until - clock.generation).min(ledger.stint.work).max(ledger.stint.work / 8.0);
        let limit = tree.work().saturating_add(allowance.max(SHORTEST_TRIAL) as u64);
        let start = clock.generation;
        let outcome = tree.advance_within(clock, until, interrupt, limit);
        let effort = ledger.record(tree.work(), clock.generation - start);
        // Old savings must not pay for ever once the pattern has changed.
        let most = ledger.credit.max(2.0 * ledger.stint.work);
        ledger.credit = most.min(ledger.credit + ledger.tile_pace * effort.generations - effort.work);
        if outcome.is_err() || ledger.recent.work < SHORTEST_TRIAL.max(ledger.stint.work / 16.0) {
            return outcome;
        }
        let recent = std::mem::take(&mut ledger.recent);

        let losing = ledger.tile_pace > 0.0 && ledger.funds(until - clock.generation) < 0.0;
        let stale = ledger.stint.work > (4.0 * ledger.patience).max(16.0 * SHORTEST_TRIAL);
        if !losing && !stale {
            return Ok(());
        }
        let move_work = MOVE_WORK * tree.blocks() as f64;
        if ledger.stint.work > move_work * if losing { 1.0 } else { 64.0 } {
            ledger.tree_pace = if losing { ledger.stint.pace() } else { ledger.stint.pace().min(recent.pace()) };
            (ledger.trial, ledger.patience) = (ledger.stint.work, ledger.stint.work);
            self.move_to_tiles(self.options.memory / TILE_PARTS);
        }
        Ok(())
    }

    fn move_to_tree(&mut self) -> bool {
        self.load_tree(&self.current().pattern()).is_ok()
    }

    /// Expands the tree if tiles would take no more than `memory`, and parks HashLife.
    fn move_to_tiles(&mut self, memory: usize) -> bool {
        let InUse::Tree(tree) = &self.in_use else { return false };
        if tree.blocks() > (memory / tile_memory(&self.rule)) as u64 {
            return false;
        }
        let expanded = (self.make_tiles)(&self.rule, self.topology, self.options)
            .and_then(|mut tiles| tiles.paste(&tree.copy(Rect::EVERYWHERE)?).map(|()| tiles));
        let Ok(tiles) = expanded else { return false };
        if let InUse::Tree(tree) = self.switch_to(InUse::Tiles(tiles)) {
            self.parked = Some(tree);
        }
        true
    }
}

/// Roughly the bytes that tiles take for a 64×64 square.
fn tile_memory(rule: &Rule) -> usize {
    if rule.states() == 2 { 2048 } else { 8192 }
}
