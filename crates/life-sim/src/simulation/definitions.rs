//! Switching the rule, setting parameters, and taking in new versions of files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_agents::Species;
use life_model::{Model, StateMatch};
use life_rules::Compiled;
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::border::suggested_topology;
use crate::command::Effect;
use crate::library::RuleText;
use crate::run::About;

impl Simulation {
    pub(super) fn set_rule(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (found, grid) = self.library.load_rule(text, None)?;
        self.warnings.extend_from_slice(found.rule.warnings());
        let (topology, had_model) = (grid.unwrap_or(self.universe().topology()), self.model().is_some());
        self.run.world.set_rule(found.rule, topology, StateMatch::ByNameOrNumber, &mut self.warnings)?;
        let origins = &mut self.run.origins;
        (origins.rule_file, origins.model_file) = (found.file, None);
        if had_model {
            origins.about = Arc::default();
        }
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

    /// Copies the file in which the rule is written, under a new name, and follows the copy with the parameters as
    /// they are. Under a model, that is always the model's file, since a model names its rule.
    pub(crate) fn switch_to_copy(&mut self, name: &str) -> Result<PathBuf, Diagnostic> {
        let file = match self.model() {
            Some(model) => self.library.copy_model(model, name)?,
            None => self.library.copy_rule(self.rule(), name)?,
        };
        let source = self.library.read_source(&file)?;
        self.edit("rule change", Effect::Definitions, false, |this| {
            if this.model().is_some() {
                return this.update_model(&file, &source, None);
            }
            this.update_rule(Compiled::from_source(&source)?, StateMatch::ByNameOrNumber)?;
            this.run.origins.rule_file = Some(file.clone());
            Ok(())
        })?;
        Ok(file)
    }

    /// Takes in a new version of the file of the model, the rule or a species, and says whether the run had an older
    /// one. `refused` gives the text of a file whose last version could not be taken in.
    pub(crate) fn reload(
        &mut self,
        (path, source): (&Path, &Source),
        refused: impl Fn(&Path) -> Option<Source>,
        joins: bool,
    ) -> Result<bool, Diagnostic> {
        if self.definitions().find(|(file, _)| *file == path).is_none_or(|(_, running)| running.text() == source.text())
        {
            return Ok(false);
        }
        if self.reload_both((path, source), refused, joins).is_some() {
            return Ok(true);
        }
        let reloaded = match self.run.species_from(|file| file == path) {
            Some(index) => {
                self.edit("species reload", Effect::Definitions, joins, |this| this.update_species(index, path, source))
            }
            None if self.model_file() == Some(path) => {
                self.edit("model reload", Effect::Definitions, joins, |this| this.update_model(path, source, None))
            }
            None => self.edit("rule reload", Effect::Definitions, joins, |this| {
                let in_model = this.model().map(|model| Compiled::from_model(model.source(), Some(source)));
                this.update_rule(in_model.unwrap_or_else(|| Compiled::from_source(source))?, StateMatch::ByName)
            }),
        };
        reloaded
            .map(|()| true)
            .map_err(|error| if error.file().is_none() { error.in_file(source.name()) } else { error })
    }

    /// A name that a model shares with its rule is changed in one file at a time, and neither is right alone.
    fn reload_both(
        &mut self,
        (path, source): (&Path, &Source),
        refused: impl Fn(&Path) -> Option<Source>,
        joins: bool,
    ) -> Option<()> {
        let files = [self.model_file()?.to_owned(), self.rule_file()?.to_owned()];
        let latest = |file: &Path| if file == path { Some(source.clone()) } else { refused(file) };
        let (model, rule) = latest(&files[0]).zip(latest(&files[1])).filter(|_| files.iter().any(|it| it == path))?;
        self.edit("model reload", Effect::Definitions, joins, |this| this.update_model(&files[0], &model, Some(rule)))
            .ok()
    }

    fn update_rule(&mut self, rule: Compiled, matching: StateMatch) -> Result<(), Diagnostic> {
        self.warnings.extend_from_slice(rule.warnings());
        self.run.world.update_rule(rule, matching, &mut self.warnings)
    }

    /// A rule from another file stays as it runs, or becomes `rule`, unless the model now names a different one.
    /// The world follows the model's size and border only if those were edited.
    fn update_model(&mut self, file: &Path, source: &Source, rule: Option<Source>) -> Result<(), Diagnostic> {
        let (old, new) = (self.model().cloned(), Model::parse(source)?);
        let is_same_rule = old.as_ref().is_some_and(|old| old.rule_name() == new.rule_name());
        let running =
            || RuleText::new(rule.unwrap_or_else(|| self.rule().source().clone()), self.run.origins.rule_file.clone());
        let kept = (is_same_rule && !self.rule().is_inline()).then(running);
        let found = self.library.rule_of(&new, kept, file.parent())?;
        let (before, after) =
            (suggested_topology(self.rule(), old.as_ref())?, suggested_topology(&found.rule, Some(&new))?);
        let topology = if before == after { self.universe().topology() } else { after };
        let matching = if is_same_rule { StateMatch::ByName } else { StateMatch::ByNameOrNumber };
        self.warnings.extend_from_slice(found.rule.warnings());
        let rule = self.run.world.with_settings_kept(found.rule);
        self.run.world.set_rule(rule, topology, matching, &mut self.warnings)?;
        let origins = &mut self.run.origins;
        (origins.rule_file, origins.model_file) = (found.file, Some(file.to_owned()));
        origins.about = Arc::new(About::of_model(&new));
        Ok(())
    }

    fn update_species(&mut self, index: usize, file: &Path, source: &Source) -> Result<(), Diagnostic> {
        let (old, new) = (self.run.world.species(index).clone(), Species::parse(source)?);
        self.warnings.extend_from_slice(new.warnings());
        self.run.world.update_species(index, new.clone())?;
        self.run.origins.set_species_file(old.name(), None);
        self.run.origins.set_species_file(new.name(), Some(file.to_owned()));
        Ok(())
    }

    /// The file of each species, of the rule and of the model, with the text that runs.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&Path, &Source)> {
        let species = self.population().species().map(|kind| (self.run.origins.species_file(kind), kind.source()));
        let model = self.model().map(|model| (self.model_file(), model.source()));
        species
            .chain([(self.rule_file(), self.rule().source())])
            .chain(model)
            .filter_map(|(file, source)| Some((file?, source)))
    }
}
