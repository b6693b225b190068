//! Every agent in a run, and the ways to look at them and change them.

use std::fmt;
use std::sync::Arc;

use life_core::{Interrupt, Point, Rect, Topology, Transaction, Universe};

use crate::chance::{Draws, Purpose, below};
use crate::habits::Habits;
use crate::herd::{Herd, Member};
use crate::species::canonical_name;
use crate::step::{self, Intent, StepReport, Stepper};
use crate::{Heading, Species};

/// The most agents that can be alive at once. At the cap, births wait for room.
pub const MAX_AGENTS: usize = 4_000_000;

/// The most species in one run.
pub const MAX_SPECIES: usize = 64;

/// How often scattering tries again for a cell that does not block the species.
const SCATTER_RETRIES: usize = 64;

/// Why agents or a species cannot be added. The population is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PopulationError {
    /// There would be more than [`MAX_AGENTS`].
    #[error("that would pass the limit of {MAX_AGENTS} agents")]
    TooManyAgents,
    /// There would be more than [`MAX_SPECIES`].
    #[error("that would pass the limit of {MAX_SPECIES} species")]
    TooManySpecies,
    /// Two species would share a name.
    #[error("the run already has another species named {0}")]
    NameTaken(String),
    /// The place is not in the world.
    #[error("agents cannot be placed outside the world")]
    OutsideWorld,
    /// Saved agents are of a species that has not been added.
    #[error("there are agents of the species {0:?}, which is not defined")]
    UnknownSpecies(String),
    /// A saved agent cannot have been written by this program.
    #[error("agent {id} {fault}")]
    Damaged {
        /// The agent's id.
        id: u64,
        /// What is wrong with it.
        fault: &'static str,
    },
}

/// One agent as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its own for life, and never given to another agent of the run.
    pub id: u64,
    /// The index of its species.
    pub species: usize,
    /// Its cell, which it may share.
    pub at: Point,
    /// It dies when this is used up.
    pub energy: f32,
    /// The generations that it has lived.
    pub age: u32,
    /// The way that it faces.
    pub heading: Heading,
    /// What a turmite remembers.
    pub memory: u8,
}

impl Agent {
    fn new(species: usize, &Member { id, at, energy, age, heading, memory, .. }: &Member) -> Self {
        Self { id, species, at, energy, age, heading, memory }
    }
}

/// The species of a run and their agents. Cloning takes constant time.
///
/// A species is known by its index. Methods panic on an index that is none.
/// Tell the population of each new rule with [`set_states`](Self::set_states) and of each new
/// topology with [`confine`](Self::confine).
#[derive(Clone, Default)]
pub struct Population {
    pub(crate) herds: Vec<Herd>,
    pub(crate) next_id: u64,
    states: Arc<[String]>,
    pub(crate) stepper: Stepper,
}

impl Population {
    /// No species and no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the name of each of the rule's states, from state 0 up. A name may be empty.
    pub fn set_states(&mut self, names: &[impl AsRef<str>]) {
        self.states = names.iter().take(life_core::MAX_STATES).map(|name| name.as_ref().to_owned()).collect();
        self.learn_habits();
    }

    /// Adds a species, or replaces the one of the same name, and gives its index.
    pub fn add_species(&mut self, species: Species) -> Result<usize, PopulationError> {
        let index = self.index_of(species.name()).unwrap_or(self.herds.len());
        match self.herds.get_mut(index) {
            Some(herd) => herd.species = species,
            None if index == MAX_SPECIES => return Err(PopulationError::TooManySpecies),
            None => {
                let habits = Arc::new(Habits::new(&species, &[], &[]));
                self.herds.push(Herd { species, habits, members: Arc::default() });
            }
        }
        self.learn_habits();
        Ok(index)
    }

    /// Gives living agents a new definition, perhaps with a new name. They keep everything else.
    pub fn replace_species(&mut self, index: usize, species: Species) -> Result<(), PopulationError> {
        if self.index_of(species.name()).is_some_and(|other| other != index) {
            return Err(PopulationError::NameTaken(species.name().to_owned()));
        }
        self.herds[index].species = species;
        self.learn_habits();
        Ok(())
    }

    /// Removes a species and its agents. The indices of later species fall by one.
    pub fn remove_species(&mut self, index: usize) {
        self.herds.remove(index);
        self.learn_habits();
    }

    fn learn_habits(&mut self) {
        let names: Vec<&str> = self.species().map(Species::name).collect();
        let habits: Vec<_> = self.species().map(|species| Habits::new(species, &self.states, &names)).collect();
        for (herd, habits) in self.herds.iter_mut().zip(habits) {
            herd.habits = Arc::new(habits);
        }
    }

    /// Every species, in order of index.
    pub fn species(&self) -> impl ExactSizeIterator<Item = &Species> {
        self.herds.iter().map(|herd| &herd.species)
    }

    /// The index of the species with this name, in any letter case.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let name = canonical_name(name);
        self.species().position(|species| species.name() == name)
    }

    /// What the species that have agents ask for and this run lacks, such as a state to eat.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        let living = self.herds.iter().filter(|herd| !herd.members.is_empty());
        living.flat_map(|herd| &herd.habits.notices).map(String::as_str)
    }

    /// The number of agents of one species.
    pub fn count(&self, species: usize) -> usize {
        self.herds[species].members.len()
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        step::headcount(&self.herds)
    }

    /// Whether no agent is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that a clone holds once this population has moved on.
    pub fn memory(&self) -> usize {
        self.herds.iter().map(|herd| herd.members.capacity() * size_of::<Member>()).sum()
    }

    /// Every agent, by species and then by id.
    pub fn iter(&self) -> impl Iterator<Item = Agent> {
        let herds = self.herds.iter().enumerate();
        herds.flat_map(|(species, herd)| herd.members.iter().map(move |member| Agent::new(species, member)))
    }

    /// The agents inside `area`, by species and then by id.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = Agent> {
        self.iter().filter(move |agent| area.contains(agent.at))
    }

    /// The smallest rectangle that holds every agent.
    pub fn bounds(&self) -> Option<Rect> {
        self.iter().map(|agent| Rect::spanning(agent.at, agent.at)).reduce(Rect::union)
    }

    /// The agent with this id, while it lives.
    pub fn get(&self, id: u64) -> Option<Agent> {
        self.find(id).map(|(species, place)| Agent::new(species, &self.herds[species].members[place]))
    }

    /// What the agent with this id will do in the next generation, and why.
    pub fn explain(&self, id: u64, universe: &Universe) -> Option<Intent> {
        let (species, place) = self.find(id)?;
        Some(step::explain(&self.herds, species, &self.herds[species].members[place], &self.states, universe))
    }

    fn find(&self, id: u64) -> Option<(usize, usize)> {
        self.herds.iter().enumerate().find_map(|(species, herd)| Some((species, herd.position(id)?)))
    }

    /// Adds one agent, facing north, and gives its id.
    pub fn place(&mut self, species: usize, at: Point, universe: &Universe) -> Result<u64, PopulationError> {
        if !universe.topology().extent().contains(at) {
            return Err(PopulationError::OutsideWorld);
        }
        self.add(species, 1, |_| (at, Heading::N))?;
        Ok(self.next_id - 1)
    }

    /// Adds agents at random places in the part of `area` that is in the world, each facing along
    /// an axis. They avoid cells that block them, unless those fill nearly all of it.
    pub fn scatter(
        &mut self,
        species: usize,
        count: usize,
        area: Rect,
        universe: &Universe,
    ) -> Result<(), PopulationError> {
        let area = area.intersection(universe.topology().extent()).ok_or(PopulationError::OutsideWorld)?;
        let habits = self.herds[species].habits.clone();
        let is_blocked = |at| habits.has_obstacles && habits.blocked[usize::from(universe.get(at))];
        let draws = Draws::new(universe.seed(), universe.generation(), Purpose::Scatter);
        self.add(species, count, |id| {
            let mut draw = draws.stream(id);
            let heading = Heading::ALL[2 * below(4, draw()) as usize];
            let mut anywhere =
                || area.origin() + Point::new(below(area.width, draw()) as i64, below(area.height, draw()) as i64);
            let open = (0..SCATTER_RETRIES).map(|_| anywhere()).find(|&at| !is_blocked(at));
            (open.unwrap_or_else(anywhere), heading)
        })
    }

    fn add(
        &mut self,
        species: usize,
        count: usize,
        pose: impl Fn(u64) -> (Point, Heading),
    ) -> Result<(), PopulationError> {
        if count > MAX_AGENTS - self.len() {
            return Err(PopulationError::TooManyAgents);
        }
        let herd = &mut self.herds[species];
        let numbers = herd.species.numbers();
        let energy = numbers.start_energy.min(numbers.max_energy) as f32;
        let ids = self.next_id..self.next_id + count as u64;
        self.next_id = ids.end;
        herd.members_mut().extend(ids.map(|id| {
            let (at, heading) = pose(id);
            Member::new(id, at, energy, heading)
        }));
        Ok(())
    }

    /// Removes the agent with this id, and says whether there was one.
    pub fn remove(&mut self, id: u64) -> bool {
        self.find(id).map(|(species, place)| self.herds[species].members_mut().remove(place)).is_some()
    }

    /// Removes every agent for which `unwanted` holds, and gives their number.
    pub fn remove_where(&mut self, mut unwanted: impl FnMut(&Agent) -> bool) -> usize {
        let before = self.len();
        for (species, herd) in self.herds.iter_mut().enumerate() {
            herd.members_mut().retain(|member| !unwanted(&Agent::new(species, member)));
        }
        before - self.len()
    }

    /// Removes the agents that lie outside a world of this shape, and gives their number.
    pub fn confine(&mut self, topology: Topology) -> usize {
        let extent = topology.extent();
        self.remove_where(|agent| !extent.contains(agent.at))
    }

    /// Removes every agent, and keeps the species.
    pub fn clear(&mut self) {
        self.herds.iter_mut().for_each(|herd| herd.members = Arc::default());
    }

    /// Lets every agent act once, as [`act`](Self::act) does, but for good and whatever memory that takes.
    pub fn step(&mut self, universe: &mut Universe) -> StepReport {
        let mut cells = Transaction::unbudgeted(universe);
        let acted = self.act(&mut cells, &Interrupt::new()).ok().flatten();
        cells.commit();
        acted.expect("nothing stops a step that has no budget and no interrupt").commit()
    }
}

impl fmt::Debug for Population {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.herds.iter().map(|herd| (herd.species.name(), herd.members.len()))).finish()
    }
}
