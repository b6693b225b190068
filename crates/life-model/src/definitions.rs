//! Changing a world's rule, species and parameters while keeping what lives in it.

use std::sync::Arc;

use life_agents::{Population, Species};
use life_core::Topology;
use life_rules::{Compiled, Param};
use life_source::Diagnostic;

use crate::experiment::Experiment;
use crate::fields::lost_fields;
use crate::frozen::FrozenWorld;
use crate::messages::{failure, rule_failure};
use crate::states::StateMatch;
use crate::world::World;

impl World {
    /// Switches to a rule and a border, and keeps the cells and the fields of the same names. They are not copied if
    /// only how they change is new. The world's model becomes that of the rule.
    pub fn set_rule(
        &mut self,
        rule: Compiled,
        topology: Topology,
        matching: StateMatch,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let is_same = Arc::ptr_eq(rule.rule(), self.universe.rule());
        let keeps_states =
            || matching.table(&self.rule, &rule).iter().zip(0..=u8::MAX).all(|(&new, old)| new == Some(old));
        if topology == self.topology() && (is_same || keeps_states()) {
            let experiment = Experiment::for_rule(self.experiment.as_ref(), &rule, warnings)?;
            if !is_same {
                self.universe.set_rule(rule.rule().clone()).map_err(|error| rule_failure(&rule, error))?;
            }
            warnings.extend(lost_fields(&self.rule, &rule));
            self.experiment = experiment;
            self.note_rule(rule);
            return Ok(());
        }
        let frozen = self.freeze().with_rule(rule, matching, self.memory_budget(), warnings)?;
        self.restore(&frozen.with_topology(topology), warnings)
    }

    /// Switches to a new version of the rule. A parameter keeps the value that it was set to, unless its default is new.
    pub fn update_rule(
        &mut self,
        rule: Compiled,
        matching: StateMatch,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.set_rule(self.with_settings_kept(rule), self.topology(), matching, warnings)
    }

    /// A new version of the rule, with the parameters that [`update_rule`](Self::update_rule) would give it.
    pub fn with_settings_kept(&self, mut rule: Compiled) -> Compiled {
        for param in settings_to_keep(self.rule.params(), rule.clone().params()) {
            // A value that no longer fits its range gives way to the default.
            rule = rule.with_params([(&param.name, param.value)]).unwrap_or(rule);
        }
        rule
    }

    /// Sets one of the rule's parameters.
    pub fn set_param(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        self.set_rule(self.rule.with_params([(name, value)])?, self.topology(), StateMatch::ByName, &mut Vec::new())
    }

    /// Adds a species, or replaces the one of the same name.
    pub fn add_species(&mut self, species: Species) -> Result<(), Diagnostic> {
        self.population.add_species(species).map(drop).map_err(failure)
    }

    /// Switches to a new version of the species at an index. Parameters are kept as for a rule.
    pub fn update_species(&mut self, index: usize, mut species: Species) -> Result<(), Diagnostic> {
        for param in settings_to_keep(self.species(index).params(), species.clone().params()) {
            species.set(&param.name, param.value)?;
        }
        self.population.replace_species(index, species).map_err(failure)
    }

    /// Removes the species at an index, and its agents.
    pub fn remove_species(&mut self, index: usize) {
        self.population.remove_species(index);
    }

    /// The species at an index.
    ///
    /// # Panics
    /// If there is none, as do the other methods that take an index.
    pub fn species(&self, index: usize) -> &Species {
        species_at(&self.population, index)
    }

    /// Takes the cells, the agents and the generation of an earlier world, and keeps the present rule, species, border
    /// and seed. `renamed` gives the index of the present species for an earlier one whose name is gone.
    pub fn reset_to(
        &mut self,
        earlier: &FrozenWorld,
        matching: StateMatch,
        renamed: impl Fn(&Species) -> Option<usize>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut population = earlier.population.clone();
        for index in (0..earlier.population.species().len()).rev() {
            let old = species_at(&earlier.population, index);
            let present = self.population.index_of(old.name()).or_else(|| renamed(old));
            if present.is_none_or(|present| population.replace_species(index, self.species(present).clone()).is_err()) {
                population.remove_species(index);
            }
        }
        for species in self.population.species() {
            population.add_species(species.clone()).map_err(failure)?;
        }
        let frozen = earlier.clone().with_rule(self.rule.clone(), matching, self.memory_budget(), warnings)?;
        let (topology, seed, experiment) = (self.topology(), self.universe.seed(), self.experiment.clone());
        self.restore(&FrozenWorld { population, topology, seed, experiment, ..frozen }, warnings)
    }
}

fn species_at(population: &Population, index: usize) -> &Species {
    population.species().nth(index).expect("the index is of a species")
}

/// The `old` parameters that were set by hand and whose default is the same in `new`.
fn settings_to_keep<'a>(old: &'a [Param], new: &[Param]) -> impl Iterator<Item = &'a Param> {
    let is_unchanged = |old: &Param| new.iter().any(|new| new.name == old.name && new.default == old.default);
    old.iter().filter(move |old| old.value != old.default && is_unchanged(old))
}
