//! Placing and removing agents. A species that the world lacks is added with its first agents.

use life_agents::{Agent, MAX_AGENTS, Population, PopulationError, Species};
use life_core::{Point, Rect, Universe};
use life_source::Diagnostic;

use crate::messages::{failure, left_outside, world_failure};
use crate::world::World;

impl World {
    /// Places an agent of each species on each of its cells, with a warning for those outside the world.
    pub fn place_agents(
        &mut self,
        groups: &[(Species, Vec<Point>)],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let extent = self.topology().extent();
        let all = || groups.iter().flat_map(|(_, points)| points);
        let inside = all().filter(|&&at| extent.contains(at)).count();
        self.add_agents(inside, |population, universe| {
            for (species, points) in groups {
                let index = population.add_species(species.clone())?;
                for &at in points.iter().filter(|&&at| extent.contains(at)) {
                    population.place(index, at, universe)?;
                }
            }
            Ok(())
        })?;
        warnings.extend(left_outside((all().count() - inside) as u128, "agent"));
        Ok(())
    }

    /// Places agents at random in an area.
    pub fn scatter(&mut self, species: Species, count: usize, area: Rect) -> Result<(), Diagnostic> {
        self.add_agents(count, |population, universe| {
            let index = population.add_species(species)?;
            population.scatter(index, count, area, universe)
        })
    }

    /// Removes the agents of a species from a cell, or places one if there is none.
    pub fn toggle_agent(&mut self, species: Species, at: Point) -> Result<(), Diagnostic> {
        let index = self.population.index_of(species.name());
        if self.remove_agents(|agent| Some(agent.species) == index && agent.at == at) > 0 {
            return Ok(());
        }
        self.add_agents(1, |population, universe| {
            let index = population.add_species(species)?;
            population.place(index, at, universe).map(drop)
        })
    }

    /// Removes every agent for which `unwanted` holds, and gives their number.
    pub fn remove_agents(&mut self, unwanted: impl FnMut(&Agent) -> bool) -> usize {
        let removed = self.population.remove_where(unwanted);
        // A smaller reserve is never refused.
        let _ = self.universe.reserve(self.population.reserve(0));
        removed
    }

    /// Lets `add` place `count` agents on a copy of the population, which is kept if it succeeds.
    fn add_agents(
        &mut self,
        count: usize,
        add: impl FnOnce(&mut Population, &Universe) -> Result<(), PopulationError>,
    ) -> Result<(), Diagnostic> {
        if count > MAX_AGENTS - self.population.len() {
            return Err(failure(PopulationError::TooManyAgents));
        }
        self.universe.reserve(self.population.reserve(count)).map_err(world_failure)?;
        let mut population = self.population.clone();
        let added = add(&mut population, &self.universe).map(|()| self.population = population);
        let _ = self.universe.reserve(self.population.reserve(0));
        added.map_err(failure)
    }
}
