//! The ways in which a run begins.

use std::collections::BTreeMap;
use std::sync::Arc;

use life_agents::{Population, Species};
use life_core::Rect;
use life_model::{FrozenWorld, Model, World};
use life_source::Diagnostic;

use super::Simulation;
use crate::border::{self, DEFAULT_SIZE};
use crate::command::Command;
use crate::document::Raw;
use crate::history::{Counted, History};
use crate::list::List;
use crate::open::WorldOptions;
use crate::run::About;

impl Simulation {
    /// Parameters come before the agents that they affect.
    pub(super) fn populate(&mut self, options: &WorldOptions, list: Option<&List>) -> Result<(), Diagnostic> {
        for (name, value) in &options.set {
            self.apply(Command::Set(name.clone(), *value))?;
        }
        list.map_or(Ok(()), |list| self.place_list(list))?;
        let area = options.size.map(|size| border::whole_area(self.universe().topology(), size));
        for (species, count) in options.spawn.iter().cloned() {
            self.apply(Command::Scatter { species, count, area })?;
        }
        let world = &mut self.run.world;
        for (name, path) in &options.fields {
            world.field_index(name)?;
            world.paste_field(&Raw::field(name, path, &self.library)?, &mut self.warnings)?;
        }
        options.measures.iter().try_for_each(|(name, formula)| world.add_measure(name, formula, "--measure"))?;
        options.stop.iter().try_for_each(|formula| world.add_stop(formula, "--stop"))?;
        self.changed();
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<(), Diagnostic> {
        let empty = self.run.world.freeze_empty();
        let mut population = empty.population().clone();
        population.forget_globals();
        self.start_again(&empty.with_population(population), World::restore)?;
        self.run.world.clear_fields(self.run.world.topology().extent());
        Ok(())
    }

    pub(super) fn randomize(&mut self, density: f64, seed: u64) -> Result<(), Diagnostic> {
        let area = self.whole_area();
        let empty = self.run.world.freeze_empty().with_seed(seed).with_population(self.population().clone());
        self.start_again(&empty.with_random_cells(area, density, self.universe().options().memory)?, World::restore)
    }

    pub(super) fn show_rule(&mut self) -> Result<(), Diagnostic> {
        let topology = border::suggested_topology(self.rule(), self.model())?;
        let (empty, area) = (self.run.world.freeze_empty(), border::whole_area(topology, DEFAULT_SIZE));
        let start = empty.with_topology(topology).with_suggested_cells(area, self.universe().options().memory)?;
        self.start_again(&start, World::start_from)
    }

    pub(super) fn set_up(&mut self, seed: Option<u64>) -> Result<(), Diagnostic> {
        let empty = self.run.world.freeze_empty().with_seed(seed.unwrap_or(self.seed()));
        self.start_with_agents(&empty.with_suggested_cells(self.whole_area(), self.universe().options().memory)?)
    }

    pub(super) fn restart_at_random(&mut self, density: f64, seed: u64) -> Result<(), Diagnostic> {
        let (empty, memory) = (self.run.world.freeze_empty().with_seed(seed), self.universe().options().memory);
        self.start_with_agents(&empty.with_random_cells(self.whole_area(), density, memory)?)
    }

    fn whole_area(&self) -> Rect {
        border::whole_area(self.universe().topology(), self.last_size)
    }

    /// Runs any setup on `start`, and scatters the starting number of each species that the model does not bring.
    fn start_with_agents(&mut self, start: &FrozenWorld) -> Result<(), Diagnostic> {
        if start.population().species().len() == 0 {
            return self.start_again(start, World::start_from);
        }
        let (roster, listed) = (self.roster(), self.model().map_or(&[][..], Model::species));
        let is_listed = |place: usize| listed.iter().any(|listed| roster.find(listed.name()) == Some(place));
        let starting = self.starting_counts();
        let count = |(place, name)| starting.get(name).filter(|_| !is_listed(place)).map_or(0, |count| *count);
        let counts: Vec<_> = roster.names().enumerate().map(count).collect();
        let (area, options) = (self.whole_area(), self.universe().options());
        // A file that came with agents describes them and their world, not just its first cells.
        let about = self.populations().next().is_some_and(|first| !first.is_empty()).then(|| self.shared_about());
        self.start_again(start, |world, start, warnings| {
            let mut fresh = World::started(start, options, warnings)?;
            for (index, (species, count)) in start.population().species().zip(counts).enumerate() {
                // A setup may also scatter a species that its model does not list.
                if count > 0 && fresh.population().count(index) == 0 {
                    fresh.scatter(species.clone(), count, area)?;
                }
            }
            *world = fresh;
            Ok(())
        })?;
        if let Some(about) = about {
            self.run.origins.about = about;
        }
        Ok(())
    }

    /// How many of each species the run began with or, if none, how many were first added by hand.
    pub(super) fn starting_counts(&self) -> BTreeMap<String, usize> {
        // The chart of a snapshot reaches back past the generation at which it was opened.
        let charted = self.recorder.counts.at(0).and_then(|counts| counts.get(self.rule().states().len()..));
        let first = |(place, species): (usize, &Species)| {
            let charted = charted.and_then(|counts| counts.get(place)).map(|count| *count as usize);
            let held = self.populations().filter_map(|agents| Some(agents.count(agents.index_of(species.name())?)));
            Some((species.name().to_owned(), charted.into_iter().chain(held).find(|count| *count > 0)?))
        };
        let counts: BTreeMap<_, _> = self.population().species().enumerate().filter_map(first).collect();
        if counts.is_empty() { self.run.origins.cleared.clone() } else { counts }
    }

    /// The agents at the run's beginning and after each edit of it; with no history, those of the present.
    fn populations(&self) -> impl Iterator<Item = Population> {
        let beginning = self.history.as_ref().and_then(History::beginning);
        let present = beginning.is_none().then(|| self.population().clone());
        let next = |edit: &Arc<Counted>| self.history.as_ref()?.next_edit(edit.checkpoint.world.generation());
        std::iter::successors(beginning, next).map(|edit| edit.checkpoint.world.population().clone()).chain(present)
    }

    /// Begins a run that owes nothing to the file that was opened, unless that is its model.
    fn start_again(
        &mut self,
        start: &FrozenWorld,
        load: impl FnOnce(&mut World, &FrozenWorld, &mut Vec<Diagnostic>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let counts = self.starting_counts();
        load(&mut self.run.world, start, &mut self.warnings)?;
        self.run.origins.cleared = if self.population().is_empty() { counts } else { BTreeMap::new() };
        self.run.origins.about = Arc::new(self.model().map(About::of_model).unwrap_or_default());
        Ok(())
    }
}
