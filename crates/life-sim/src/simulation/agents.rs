//! Adding and removing species and agents by name.

use std::path::{Path, PathBuf};

use life_agents::Species;
use life_core::{Point, Rect, Topology};
use life_formats::AgentList;
use life_model::World;
use life_source::Diagnostic;

use super::Simulation;
use crate::border;
use crate::document::Raw;
use crate::library::LISTED_SPECIES;
use crate::notice::failure;

/// A species, and the file that it came from.
type Loaded = (Species, Option<PathBuf>);

/// The cell from which an agent list counts: the world's top-left, or 0 along an endless side.
pub(super) fn list_origin(topology: Topology) -> Point {
    border::whole_area(topology, (0, 0)).origin()
}

impl Simulation {
    /// The index of the species that has this name, or whose file has.
    fn find_species(&self, name: &str) -> Option<usize> {
        let is_named = |file: &Path| {
            file == Path::new(name) || file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        self.population().index_of(name).or_else(|| self.run.species_from(is_named))
    }

    fn load_species(&mut self, name: &str) -> Result<Loaded, Diagnostic> {
        let (species, file) = self.library.load_species(name)?;
        self.warnings.extend_from_slice(species.warnings());
        Ok((species, Some(file)))
    }

    fn find_or_load_species(&mut self, name: &str) -> Result<Loaded, Diagnostic> {
        match self.find_species(name).map(|index| self.run.world.species(index)) {
            Some(species) => Ok((species.clone(), self.run.origins.species_file(species).map(Path::to_owned))),
            None => self.load_species(name),
        }
    }

    /// Has `change` give the world a species, which is loaded if need be. On failure, it is not even added.
    pub(super) fn with_species(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut World, Species) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (species, file) = self.find_or_load_species(name)?;
        change(&mut self.run.world, species.clone())?;
        self.run.origins.set_species_file(species.name(), file);
        Ok(())
    }

    pub(super) fn add_species(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (species, file) = self.load_species(name)?;
        self.run.world.add_species(species.clone())?;
        self.run.origins.set_species_file(species.name(), file);
        Ok(())
    }

    pub(super) fn remove_species(&mut self, name: &str) -> Result<(), Diagnostic> {
        let index = self.find_species(name).ok_or_else(|| {
            let names = self.population().species().map(|species| species.name());
            failure(format!("the run has no species `{name}`")).suggest(name, names)
        })?;
        self.run.origins.set_species_file(self.run.world.species(index).name(), None);
        self.run.world.remove_species(index);
        Ok(())
    }

    pub(super) fn place_agents<'a>(
        &mut self,
        named: impl IntoIterator<Item = (&'a str, Vec<Point>)>,
    ) -> Result<(), Diagnostic> {
        let (mut groups, mut origins) = (Vec::new(), self.run.origins.clone());
        for (name, points) in named {
            let (species, file) = self.find_or_load_species(name)?;
            origins.set_species_file(species.name(), file);
            groups.push((species, points));
        }
        self.run.world.place_agents(&groups, &mut self.warnings)?;
        self.run.origins = origins;
        Ok(())
    }

    pub(super) fn scatter(&mut self, species: &str, count: usize, area: Option<Rect>) -> Result<(), Diagnostic> {
        let topology = self.universe().topology();
        let area = area.unwrap_or_else(|| {
            let cells = if topology.is_finite() { None } else { self.universe().bounds() };
            cells.unwrap_or_else(|| border::whole_area(topology, self.last_size))
        });
        self.with_species(species, |world, species| world.scatter(species, count, area))
    }

    pub(super) fn remove_agents(&mut self, species: Option<&str>, area: Rect) {
        let only = species.map(|name| self.find_species(name));
        let world = &mut self.run.world;
        world.remove_agents(|agent| area.contains(agent.at) && only.is_none_or(|only| only == Some(agent.species)));
    }

    pub(super) fn import_agents(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let raw = Raw::open(path, &self.library, self.universe().options().memory)?;
        let AgentList { sheep, wolves } = raw.agent_list()?;
        let origin = list_origin(self.universe().topology());
        let placed = [sheep, wolves].map(|points| points.into_iter().map(|at| at + origin).collect());
        self.place_agents(LISTED_SPECIES.into_iter().zip(placed))
    }
}
