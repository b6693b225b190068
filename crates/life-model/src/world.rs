//! A world, and copying it.

use std::sync::Arc;

use life_agents::Population;
use life_core::{EngineOptions, Frozen, Rect, Topology, Universe};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::frozen::FrozenWorld;
use crate::messages::{left_outside, world_failure};

/// Cells, a rule, agents and a seed. Its future depends on nothing else.
///
/// A method that fails changes nothing. One that has to leave something out adds a warning to the list that it is
/// given.
pub struct World {
    pub(crate) universe: Universe,
    pub(crate) rule: Compiled,
    pub(crate) population: Population,
}

impl World {
    /// A world with the content of a frozen one.
    pub fn new(
        frozen: &FrozenWorld,
        options: EngineOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut universe =
            Universe::new(frozen.rule.rule().clone(), frozen.topology, options).map_err(world_failure)?;
        universe.reserve(frozen.population.reserve(0)).map_err(world_failure)?;
        let mut world = Self { universe, rule: frozen.rule.clone(), population: Population::new() };
        world.load(frozen, warnings).map(|()| world)
    }

    /// Takes on the content of a frozen world. Under the same rule and border, the engine keeps what it has learnt.
    pub fn restore(&mut self, frozen: &FrozenWorld, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let is_same_engine =
            frozen.topology == self.topology() && Arc::ptr_eq(frozen.rule.rule(), self.universe.rule());
        if is_same_engine && self.universe.reserve(frozen.population.reserve(0)).is_ok() {
            self.load(frozen, warnings)
        } else {
            Self::new(frozen, self.universe.options(), warnings).map(|world| *self = world)
        }
    }

    fn load(&mut self, frozen: &FrozenWorld, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        warnings.extend(left_outside(self.universe.restore(&frozen.cells).map_err(world_failure)?, "cell"));
        self.universe.set_generation(frozen.generation);
        self.universe.set_seed(frozen.seed);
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
        FrozenWorld { cells: Frozen::default(), topology, generation: 0, seed, rule, population }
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
