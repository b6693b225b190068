//! A world's first cells, fields and agents.

use life_agents::Population;
use life_core::{Cells, EngineOptions, Frozen, Interrupt, Pattern, Rect, State, Transaction, Universe, WorldError};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::binding::Bound;
use crate::drawing::check_room;
use crate::fields::noise;
use crate::frozen::FrozenWorld;
use crate::messages::{failure, world_failure};
use crate::world::World;

/// The density of the start of a rule that suggests none.
const DEFAULT_DENSITY: f64 = 0.35;

impl FrozenWorld {
    /// The same with the cells that show its rule off, in `area` and at most `memory` bytes.
    pub fn with_suggested_cells(self, area: Rect, memory: usize) -> Result<Self, Diagnostic> {
        let Some(start) = self.rule.start() else {
            let is_in_model = self.rule.model().is_some();
            return if is_in_model { Ok(self) } else { self.with_random_cells(area, DEFAULT_DENSITY, memory) };
        };
        let patch = start.patch.map(|(width, height)| Rect::centred(width.into(), height.into()));
        let area = patch.and_then(|patch| patch.intersection(self.topology.extent())).unwrap_or(area);
        check_room(area, live_shares(&self.rule).last().map_or(0, |&(state, _)| state), memory)?;
        let cells = Pattern::from(start.populate(area, self.seed));
        Ok(self.with_cells(cells))
    }

    /// The same with random cells from its seed, in `area` and at most `memory` bytes. Under a rule of fields
    /// alone, it is the first field that is random, here and in the other random fills.
    pub fn with_random_cells(self, area: Rect, density: f64, memory: usize) -> Result<Self, Diagnostic> {
        if !self.rule.has_states() {
            let field = noise(&self.rule, area, checked(density)?, self.seed, None, memory)?;
            return Ok(self.with_cells(Frozen::default().with_fields(vec![field])));
        }
        let cells = Pattern::from(random_cells(&self.rule, area, density, self.seed, memory)?);
        Ok(self.with_cells(cells))
    }
}

impl World {
    /// A world at its start: the cells of a frozen one, then the rule's start formulas and its grids, the starts of
    /// the globals, and the setup.
    pub fn started(
        frozen: &FrozenWorld,
        options: EngineOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let bound =
            Bound::new(frozen.rule.clone(), at_start(&frozen.population)?, frozen.experiment.as_ref(), warnings)?;
        let fill = |universe: &mut Universe, cells: &Frozen| {
            let outside = universe.load(&cells.to_pattern())?;
            universe.start().map(|()| outside)
        };
        let mut world = Self::filled(frozen, bound, options, fill, warnings)?;
        for grid in frozen.rule.start().into_iter().flat_map(|start| &start.fields) {
            world.paste_field(grid, warnings)?;
        }
        world = world.with_starts()?;
        world.run_setup().map(|()| world)
    }

    /// Becomes what [`started`](Self::started) makes.
    pub fn start_from(&mut self, frozen: &FrozenWorld, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        if frozen.rule.format() == 1 {
            // Nothing runs that could fail halfway, so no second world is needed.
            return self.restore(frozen, warnings);
        }
        Self::started(frozen, self.universe.options(), warnings).map(|world| *self = world)
    }

    /// Runs the model's setup, if there is one, on the world as it stands.
    pub fn run_setup(&mut self) -> Result<(), Diagnostic> {
        let Some(experiment) = self.experiment.as_ref().filter(|it| !it.setup.is_empty()) else { return Ok(()) };
        let mut cells = Transaction::new(&mut self.universe);
        let mut population = self.population.clone();
        let ran = population.play(&experiment.scope, &mut cells, |stage, cells| {
            let context = cells.setup_context(stage.params(), &Interrupt::never);
            stage.crowd().run(&experiment.setup, cells.space(), context).map_err(WorldError::Fault)
        });
        let ran = ran.and_then(|()| cells.reserve(population.reserve(0)));
        ran.map(move |()| cells.commit()).map_err(|error| self.explain_error(error))?;
        self.population = population;
        Ok(())
    }

    /// Lays random cells from the run's seed over an area.
    pub fn add_random_cells(&mut self, area: Rect, density: f64) -> Result<(), Diagnostic> {
        if !self.rule.has_states() {
            let (seed, under) = (self.universe.seed(), Some(&self.universe));
            let field = noise(&self.rule, area, checked(density)?, seed, under, self.memory_budget())?;
            return self.paste_field(&field, &mut Vec::new());
        }
        let cells = random_cells(&self.rule, area, density, self.universe.seed(), self.memory_budget())?;
        self.universe.paste(&cells).map(drop).map_err(world_failure)
    }

    /// Replaces the cells of an area with random ones, from a seed of their own.
    pub fn random_fill(&mut self, area: Rect, density: f64, seed: u64) -> Result<(), Diagnostic> {
        let Some(area) = area.intersection(self.topology().extent()) else { return Ok(()) };
        if !self.rule.has_states() {
            let field = noise(&self.rule, area, checked(density)?, seed, None, self.memory_budget())?;
            return self.paste_field(&field, &mut Vec::new());
        }
        let cells = random_cells(&self.rule, area, density, seed, self.memory_budget())?;
        let universe = &mut self.universe;
        let old = universe.copy(area).map_err(world_failure)?;
        universe.clear(area);
        universe.paste(&cells).map(drop).or_else(|error| universe.paste(&old).and(Err(error))).map_err(world_failure)
    }
}

/// A population whose globals wait for their starts. If it has no agents, their ids begin again too: chances are drawn
/// by id, and a seed must give the same run however many have lived before.
fn at_start(population: &Population) -> Result<Population, Diagnostic> {
    let mut fresh = if population.is_empty() { Population::new() } else { population.clone() };
    population.species().try_for_each(|species| fresh.add_species(species.clone()).map(drop))?;
    fresh.forget_globals();
    Ok(fresh)
}

/// Random cells. The live ones share out the states as the rule's suggested start does, or are in state 1.
fn random_cells(rule: &Compiled, area: Rect, density: f64, seed: u64, memory: usize) -> Result<Cells, Diagnostic> {
    let (density, mut shares) = (checked(density)?, live_shares(rule));
    if shares.is_empty() {
        shares.push((1, 1.0));
    }
    let total: f64 = shares.iter().map(|(_, share)| share).sum();
    shares.iter_mut().for_each(|(_, share)| *share = *share / total * density);
    check_room(area, shares.last().map_or(0, |&(state, _)| state), memory)?;
    Ok(Cells::random(area, &shares, seed))
}

fn checked(density: f64) -> Result<f64, Diagnostic> {
    let is_share = (0.0..=1.0).contains(&density);
    if is_share { Ok(density) } else { Err(failure(format!("a density must be from 0 to 1, not {density}"))) }
}

fn live_shares(rule: &Compiled) -> Vec<(State, f64)> {
    let densities = rule.start().map_or(&[][..], |start| &start.densities);
    (0..=State::MAX).zip(densities.iter().copied()).filter(|&(state, share)| state != 0 && share > 0.0).collect()
}
