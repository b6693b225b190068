//! A world, and copying it.

use std::sync::Arc;

use life_agents::Population;
use life_core::{EngineOptions, Frozen, Rect, Topology, Universe, WorldError};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::experiment::Experiment;
use crate::frozen::FrozenWorld;
use crate::messages::{left_outside, rule_failure, world_failure};
use crate::model::Model;

/// Cells, a rule, agents and a seed. Its future depends on nothing else.
///
/// A method that fails changes nothing. One that has to leave something out adds a warning to the list that it is
/// given.
pub struct World {
    pub(crate) universe: Universe,
    pub(crate) rule: Compiled,
    pub(crate) population: Population,
    pub(crate) experiment: Option<Arc<Experiment>>,
}

impl World {
    /// A world with the content of a frozen one.
    pub fn new(
        frozen: &FrozenWorld,
        options: EngineOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut world = Self::blank(frozen, options)?;
        world.load(frozen, Universe::restore, warnings).map(|()| world)
    }

    /// A world with the rule and the border of a frozen one, and nothing in it.
    pub(crate) fn blank(frozen: &FrozenWorld, options: EngineOptions) -> Result<Self, Diagnostic> {
        let mut universe = Universe::new(frozen.rule.rule().clone(), frozen.topology, options)
            .map_err(|error| rule_failure(&frozen.rule, error))?;
        universe.reserve(frozen.population.reserve(0)).map_err(world_failure)?;
        Ok(Self { universe, rule: frozen.rule.clone(), population: Population::new(), experiment: None })
    }

    /// Takes on the content of a frozen world. Under the same rule and border, the engine keeps what it has learnt.
    pub fn restore(&mut self, frozen: &FrozenWorld, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let is_same_engine =
            frozen.topology == self.topology() && Arc::ptr_eq(frozen.rule.rule(), self.universe.rule());
        if is_same_engine && self.universe.reserve(frozen.population.reserve(0)).is_ok() {
            self.load(frozen, Universe::restore, warnings)
        } else {
            Self::new(frozen, self.universe.options(), warnings).map(|world| *self = world)
        }
    }

    /// `fill` gives the universe its cells, and counts those that do not fit.
    pub(crate) fn load(
        &mut self,
        frozen: &FrozenWorld,
        fill: impl FnOnce(&mut Universe, &Frozen) -> Result<u128, WorldError>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let experiment = Experiment::for_rule(frozen.experiment.as_ref(), &frozen.rule, warnings)?;
        // Start formulas can read both.
        let set_time = |universe: &mut Universe, (generation, seed)| {
            universe.set_generation(generation);
            universe.set_seed(seed);
        };
        let before = (self.generation(), self.universe.seed());
        set_time(&mut self.universe, (frozen.generation, frozen.seed));
        let outside = fill(&mut self.universe, &frozen.cells).inspect_err(|_| set_time(&mut self.universe, before));
        warnings.extend(left_outside(outside.map_err(|error| rule_failure(&frozen.rule, error))?, "cell"));
        let cut = |area: Rect| area.area() - area.intersection(frozen.topology.extent()).map_or(0, Rect::area);
        let kept =
            frozen.cells.fields().iter().filter(|it| frozen.rule.fields().iter().any(|own| own.name == *it.name));
        warnings.extend(left_outside(kept.map(|field| cut(field.area)).sum(), "field value"));
        self.experiment = experiment;
        self.population = frozen.population.clone();
        self.note_rule(frozen.rule.clone());
        if self.population.bounds().is_some_and(|bounds| !frozen.topology.extent().encloses(bounds)) {
            warnings.extend(left_outside(self.population.confine(frozen.topology) as u128, "agent"));
        }
        Ok(())
    }

    /// Keeps the rule that the universe now runs, and tells the agents the names of its states.
    pub(crate) fn note_rule(&mut self, rule: Compiled) {
        let names = rule.states().iter().map(|state| if rule.has_named_states() { &*state.name } else { "" });
        self.population.set_states(&names.collect::<Vec<_>>());
        self.rule = rule;
    }

    /// A copy of everything.
    pub fn freeze(&self) -> FrozenWorld {
        let frozen = self.freeze_empty().with_population(self.population.clone());
        frozen.with_cells(self.universe.freeze()).with_generation(self.generation())
    }

    /// Generation 0 with the same rule, species, border and seed, and with no cells or agents.
    pub fn freeze_empty(&self) -> FrozenWorld {
        let mut population = self.population.clone();
        population.clear();
        let (topology, seed, rule) = (self.topology(), self.universe.seed(), self.rule.clone());
        FrozenWorld { population, experiment: self.experiment.clone(), ..FrozenWorld::new(rule, topology, seed) }
    }

    /// A world with the same future, which may use the machine otherwise.
    pub fn fork(&self, options: EngineOptions) -> Result<Self, Diagnostic> {
        Self::new(&self.freeze(), options, &mut Vec::new())
    }

    /// Changes the size and the border, and keeps what fits.
    pub fn set_topology(&mut self, topology: Topology, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        self.restore(&self.freeze().with_topology(topology), warnings)
    }

    /// Changes the seed of all chance from here on.
    pub const fn set_seed(&mut self, seed: u64) {
        self.universe.set_seed(seed);
    }

    /// The cells.
    pub const fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The rule.
    pub const fn rule(&self) -> &Compiled {
        &self.rule
    }

    /// The model that the rule is part of.
    pub fn model(&self) -> Option<&Model> {
        self.experiment.as_ref()?.model.as_ref()
    }

    /// The species and their agents.
    pub const fn population(&self) -> &Population {
        &self.population
    }

    /// The size and the border.
    pub const fn topology(&self) -> Topology {
        self.universe.topology()
    }

    /// The generation that it has reached.
    pub const fn generation(&self) -> u64 {
        self.universe.generation()
    }

    /// The smallest rectangle that holds every live cell and every agent.
    pub fn bounds(&self) -> Option<Rect> {
        self.universe.bounds().into_iter().chain(self.population.bounds()).reduce(Rect::union)
    }

    pub(crate) const fn memory_budget(&self) -> usize {
        self.universe.options().memory
    }
}
