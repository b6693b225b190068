//! Switching the rule, setting parameters, and taking in new versions of files.

use std::path::Path;

use life_agents::Species;
use life_model::StateMatch;
use life_rules::Compiled;
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::command::Effect;

impl Simulation {
    pub(super) fn set_rule(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (found, grid) = self.library.load_rule(text, None)?;
        self.warnings.extend_from_slice(found.rule.warnings());
        let topology = grid.unwrap_or(self.universe().topology());
        self.run.world.set_rule(found.rule, topology, StateMatch::ByNameOrNumber, &mut self.warnings)?;
        self.run.origins.rule_file = found.file;
        Ok(())
    }

    pub(super) fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let is_the_rules = self.rule().params().iter().any(|param| param.name == name);
        match name.split_once('.').filter(|_| !is_the_rules) {
            Some((species, name)) => self.with_species(species, |world, mut species| {
                species.set(name, value)?;
                world.add_species(species)
            }),
            None => self.run.world.set_param(name, value),
        }
    }

    /// Follows a copy of the rule's file instead, with the parameters as they are.
    pub(crate) fn switch_to_copy(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let source = self.library.read_source(file)?;
        self.edit("rule change", Effect::Definitions, false, |this| {
            this.update_rule(&source, StateMatch::ByNameOrNumber)?;
            this.run.origins.rule_file = Some(file.to_owned());
            Ok(())
        })
    }

    /// Takes in a new version of the rule's file or a species', and says whether the run had an older one.
    pub(crate) fn reload(&mut self, path: &Path, source: &Source, joins: bool) -> Result<bool, Diagnostic> {
        if self.definitions().find(|(file, _)| *file == path).is_none_or(|(_, running)| running.text() == source.text())
        {
            return Ok(false);
        }
        let reloaded = match self.run.species_from(|file| file == path) {
            Some(index) => {
                self.edit("species reload", Effect::Definitions, joins, |this| this.update_species(index, path, source))
            }
            None => self
                .edit("rule reload", Effect::Definitions, joins, |this| this.update_rule(source, StateMatch::ByName)),
        };
        reloaded
            .map(|()| true)
            .map_err(|error| if error.file().is_none() { error.in_file(source.name()) } else { error })
    }

    fn update_rule(&mut self, source: &Source, matching: StateMatch) -> Result<(), Diagnostic> {
        let rule = Compiled::from_source(source)?;
        self.warnings.extend_from_slice(rule.warnings());
        self.run.world.update_rule(rule, matching, &mut self.warnings)
    }

    fn update_species(&mut self, index: usize, file: &Path, source: &Source) -> Result<(), Diagnostic> {
        let (old, new) = (self.run.world.species(index).clone(), Species::parse(source)?);
        self.warnings.extend_from_slice(new.warnings());
        self.run.world.update_species(index, new.clone())?;
        self.run.origins.set_species_file(old.name(), None);
        self.run.origins.set_species_file(new.name(), Some(file.to_owned()));
        Ok(())
    }

    /// The file of the rule and of each species, with the text that runs.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&Path, &Source)> {
        let species = self.population().species().map(|kind| (self.run.origins.species_file(kind), kind.source()));
        species.chain([(self.rule_file(), self.rule().source())]).filter_map(|(file, source)| Some((file?, source)))
    }
}
