//! Everything that decides a run's future: alive as a [`World`], or frozen as a [`Moment`].

use std::path::PathBuf;
use std::sync::Arc;

use life_agents::{Population, StepReport};
use life_core::{EngineOptions, Interrupt, Pattern, Rect, Topology, Universe, WorldError};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::Notice;
use crate::notice::{counted, failure};

/// What the opened file said about itself. It is safe to print on a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The description, a line each.
    pub comments: Vec<String>,
}

/// A rule, and the file that it came from.
#[derive(Clone)]
pub(crate) struct Law {
    pub(crate) rule: Compiled,
    pub(crate) file: Option<PathBuf>,
}

/// The species and their agents, and the file that each species came from.
#[derive(Clone, Default)]
pub(crate) struct Fauna {
    pub(crate) population: Population,
    pub(crate) files: Vec<Option<PathBuf>>,
}

/// A world at one generation, apart from any engine: a checkpoint, or the content of a snapshot.
#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) cells: Pattern,
    pub(crate) topology: Topology,
    pub(crate) generation: u64,
    pub(crate) seed: u64,
    pub(crate) law: Law,
    pub(crate) fauna: Fauna,
    pub(crate) about: Arc<About>,
}

impl Moment {
    pub(crate) fn empty(law: Law, topology: Topology, seed: u64) -> Self {
        let (cells, fauna, about) = Default::default();
        Self { cells, topology, generation: 0, seed, law, fauna, about }
    }

    pub(crate) fn memory(&self) -> usize {
        size_of::<Self>() + self.cells.memory() + self.fauna.population.memory()
    }
}

pub(crate) struct World {
    pub(crate) universe: Universe,
    pub(crate) law: Law,
    pub(crate) fauna: Fauna,
    pub(crate) about: Arc<About>,
}

impl World {
    /// Brings a moment to life, and reports the cells and agents that lie outside its border.
    pub(crate) fn new(moment: &Moment, options: EngineOptions, notices: &mut Vec<Notice>) -> Result<Self, Diagnostic> {
        let universe =
            Universe::new(moment.law.rule.rule().clone(), moment.topology, options).map_err(world_failure)?;
        let mut world = Self { universe, law: moment.law.clone(), fauna: Fauna::default(), about: Arc::default() };
        world.assume(moment, notices).map(|()| world)
    }

    /// Becomes another moment, or stays as it is. Under the same laws the engine keeps what it has learnt.
    pub(crate) fn assume(&mut self, moment: &Moment, notices: &mut Vec<Notice>) -> Result<(), Diagnostic> {
        let Moment { cells, topology, law, about, .. } = moment;
        if *topology != self.universe.topology() || !Arc::ptr_eq(law.rule.rule(), self.universe.rule()) {
            *self = Self::new(moment, self.universe.options(), notices)?;
            return Ok(());
        }
        notices.extend(left_outside(self.universe.load(cells).map_err(world_failure)?, "cell"));
        self.universe.set_generation(moment.generation);
        self.universe.set_seed(moment.seed);
        (self.law, self.fauna, self.about) = (law.clone(), moment.fauna.clone(), about.clone());
        let population = &mut self.fauna.population;
        population.set_states(&state_names(&law.rule));
        if population.bounds().is_some_and(|bounds| !topology.extent().encloses(bounds)) {
            notices.extend(left_outside(population.confine(*topology) as u128, "agent"));
        }
        Ok(())
    }

    pub(crate) fn moment(&self) -> Moment {
        self.moment_with(self.universe.pattern())
    }

    /// The present with other cells.
    pub(crate) fn moment_with(&self, cells: Pattern) -> Moment {
        Moment {
            cells,
            topology: self.universe.topology(),
            generation: self.generation(),
            seed: self.universe.seed(),
            law: self.law.clone(),
            fauna: self.fauna.clone(),
            about: self.about.clone(),
        }
    }

    pub(crate) const fn generation(&self) -> u64 {
        self.universe.generation()
    }

    /// The smallest rectangle that holds every live cell and every agent.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.universe.bounds().into_iter().chain(self.fauna.population.bounds()).reduce(Rect::union)
    }

    /// One whole generation: the agents act, then the cells update.
    pub(crate) fn step_with_agents(&mut self) -> Result<StepReport, WorldError> {
        let report = self.fauna.population.step(&mut self.universe);
        self.universe.step(1, &Interrupt::new()).map(|()| report)
    }
}

/// The name of each state; empty where the rule gives none.
fn state_names(rule: &Compiled) -> Vec<&str> {
    rule.states().iter().map(|state| if rule.has_named_states() { &*state.name } else { "" }).collect()
}

/// Reports the cells or agents that did not fit, if there were any.
pub(crate) fn left_outside(count: u128, noun: &str) -> Option<Notice> {
    let (lies, was) = if count == 1 { ("does", "was") } else { ("do", "were") };
    let text = || format!("{} {lies} not fit in the world and {was} left out", counted(count, noun));
    (count > 0).then(|| Notice::warning(text()))
}

pub(crate) fn world_failure(error: WorldError) -> Diagnostic {
    match error {
        WorldError::EndlessBackground => {
            failure(error).with_help("give the world a size, and a closed or looping border")
        }
        WorldError::Memory { .. } => failure(error).with_help("`memory_mb` in config/settings.ron sets the budget"),
        WorldError::NoSuchState { .. } => failure(error).with_help("choose a rule that has this state"),
        _ => failure(error),
    }
}
