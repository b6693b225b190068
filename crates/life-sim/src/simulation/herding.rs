//! Adding and removing species and agents.

use std::path::Path;

use life_core::{Point, Rect, Topology, Universe};
use life_formats::AgentList;
use life_source::Diagnostic;

use super::Simulation;
use crate::document::Raw;
use crate::notice::failure;
use crate::start;
use crate::world::{Fauna, left_outside};

/// The species on the two lines of a classic agent list.
pub(crate) const LISTED_SPECIES: [&str; 2] = ["sheep", "wolf"];

/// The cell from which an agent list counts: the world's top-left, or 0 along an endless side.
pub(crate) fn list_origin(topology: Topology) -> Point {
    start::field(topology, (0, 0)).origin()
}

impl Simulation {
    /// Changes the agents of one species, loading it first if need be. On failure, it is not even loaded.
    pub(super) fn change_fauna(
        &mut self,
        species: &str,
        change: impl FnOnce(&mut Fauna, usize, &Universe) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut fauna = self.world.fauna.clone();
        let index = fauna.need(species, &self.library, &mut self.notices)?;
        change(&mut fauna, index, self.universe())?;
        self.world.fauna = fauna;
        Ok(())
    }

    pub(super) fn add_species(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.world.fauna.load(name, &self.library, &mut self.notices).map(drop)
    }

    pub(super) fn remove_species(&mut self, name: &str) -> Result<(), Diagnostic> {
        let index = self.world.fauna.find(name).ok_or_else(|| {
            let names = self.population().species().map(|species| species.name());
            failure(format!("the run has no species `{name}`")).suggest(name, names)
        })?;
        self.world.fauna.remove(index);
        Ok(())
    }

    pub(super) fn toggle_agent(&mut self, species: &str, at: Point) -> Result<(), Diagnostic> {
        self.change_fauna(species, |Fauna { population, .. }, index, universe| {
            match population.remove_where(|agent| agent.species == index && agent.at == at) {
                0 => population.place(index, at, universe).map(drop).map_err(failure),
                _ => Ok(()),
            }
        })
    }

    pub(super) fn place_agents<'a>(
        &mut self,
        herds: impl IntoIterator<Item = (&'a str, Vec<Point>)>,
    ) -> Result<(), Diagnostic> {
        let (mut fauna, extent, mut outside) = (self.world.fauna.clone(), self.universe().topology().extent(), 0);
        for (species, points) in herds {
            let index = fauna.need(species, &self.library, &mut self.notices)?;
            for at in points {
                if extent.contains(at) {
                    fauna.population.place(index, at, self.universe()).map_err(failure)?;
                } else {
                    outside += 1;
                }
            }
        }
        self.world.fauna = fauna;
        self.notices.extend(left_outside(outside, "agent"));
        Ok(())
    }

    pub(super) fn scatter(&mut self, species: &str, count: usize, area: Option<Rect>) -> Result<(), Diagnostic> {
        let topology = self.universe().topology();
        let area = area.unwrap_or_else(|| {
            let cells = if topology.is_finite() { None } else { self.universe().bounds() };
            cells.unwrap_or_else(|| start::field(topology, self.last_size))
        });
        self.change_fauna(species, |fauna, index, universe| {
            fauna.population.scatter(index, count, area, universe).map_err(failure)
        })
    }

    pub(super) fn remove_agents(&mut self, species: Option<&str>, area: Rect) {
        let only = species.map(|name| self.world.fauna.find(name));
        let population = &mut self.world.fauna.population;
        population.remove_where(|agent| area.contains(agent.at) && only.is_none_or(|only| only == Some(agent.species)));
    }

    pub(super) fn import_agents(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let raw = Raw::read(path, &self.library)?;
        let AgentList { sheep, wolves } = AgentList::read(&raw.name, &raw.bytes)?;
        let origin = list_origin(self.universe().topology());
        let placed = [sheep, wolves].map(|points| points.into_iter().map(|at| at + origin).collect());
        self.place_agents(LISTED_SPECIES.into_iter().zip(placed))
    }
}
