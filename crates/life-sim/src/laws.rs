//! Changing a world's rule, species and parameters while keeping what lives in it.

use std::path::{Path, PathBuf};

use life_agents::Species;
use life_core::{Pattern, State};
use life_rules::{Compiled, name_key};
use life_source::{Diagnostic, Source};

use crate::notice::{counted, failure};
use crate::world::{Fauna, Law, Moment};
use crate::{Library, Notice, drawing};

/// What becomes of cells whose state's name is not in the new rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Succession {
    /// It is a new version of the same rule, so their state has vanished.
    NewVersion,
    /// It is another rule with names of its own, so they keep their number.
    OtherRule,
}

/// The state of `new` that takes over from each state of `old`, if one does.
fn successors(old: &Compiled, new: &Compiled, succession: Succession) -> Vec<Option<State>> {
    let by_name = old.has_named_states() && new.has_named_states();
    let successor = |index: usize| {
        let namesake = new.states().iter().position(|state| by_name && state.name == old.states()[index].name);
        let same_number = (index < new.states().len()).then_some(index);
        match succession {
            Succession::NewVersion if by_name => namesake,
            Succession::OtherRule if index != 0 => namesake.or(same_number),
            _ => same_number,
        }
    };
    (0..old.states().len()).map(|index| successor(index).map(|index| index as State)).collect()
}

impl Moment {
    /// Puts the cells under another rule, and reports those whose state it lacks.
    pub(crate) fn change_rule(
        &mut self,
        law: Law,
        succession: Succession,
        memory: usize,
        notices: &mut Vec<Notice>,
    ) -> Result<(), Diagnostic> {
        let successors = successors(&self.law.rule, &law.rule, succession);
        let vanished = |state: State| successors[usize::from(state)].is_none();
        let next = |state: State| successors[usize::from(state)].unwrap_or(0);
        let live_states = || (1..successors.len()).map(|state| state as State);
        if live_states().any(vanished) {
            notices.extend(self.loss(vanished));
        }
        if next(0) != 0 && self.topology.is_finite() {
            self.cells = self.with_background(next, memory)?;
        } else if live_states().any(|state| next(state) != state) {
            self.cells = self.cells.map_states(next);
        }
        self.law = law;
        Ok(())
    }

    fn loss(&self, vanished: impl Fn(State) -> bool) -> Option<Notice> {
        let lost = self.cells.map_states(|state| if vanished(state) { state } else { 0 });
        let count = Some(lost.population()).filter(|&count| count > 0)?;
        let highest = lost.highest_state();
        let name = &self.law.rule.states()[usize::from(highest)].name;
        let alone = lost.map_states(|state| State::from(state == highest)).population() == count;
        let which = if alone { format!("the state `{name}`") } else { format!("several states, `{name}` among them") };
        Some(Notice::warning(format!("the rule lacks {which}, so {} became state 0", counted(count, "cell"))))
    }

    /// The cells renumbered, when the background too has moved to another number.
    fn with_background(&self, next: impl Fn(State) -> State, memory: usize) -> Result<Pattern, Diagnostic> {
        let extent = self.topology.extent();
        drawing::check_room(extent, State::MAX, memory)?;
        let old = self.cells.to_tree().to_cells(extent, usize::MAX).unwrap_or_default();
        let mut cells = drawing::solid(extent, next(0));
        old.for_each_run(|run| cells.set_run(run.start, run.length, next(run.state)));
        Ok(cells.into())
    }
}

impl Law {
    pub(crate) fn set(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        self.rule = self.rule.with_params([(name, value)])?;
        Ok(())
    }

    /// A new version of the file. A parameter keeps the value that it was set to, unless the file changed it.
    pub(crate) fn revised(&self, source: &Source) -> Result<Self, Diagnostic> {
        let mut law = Self { rule: Compiled::from_source(source)?, file: self.file.clone() };
        for old in self.rule.params().iter().filter(|old| old.value != old.default) {
            if law.rule.params().iter().any(|new| new.name == old.name && new.default == old.default) {
                // A value that no longer fits its range gives way to the file's.
                let _ = law.set(&old.name, old.value);
            }
        }
        Ok(law)
    }

    /// The rulestring, or else a name by which the rule can be found again.
    pub(crate) fn header_name(&self) -> String {
        let own = self.rule.header_name();
        let stem = self.file.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
        stem.filter(|stem| self.rule.rulestring().is_none() && name_key(stem) != name_key(&own))
            .map_or(own, str::to_owned)
    }
}

impl Fauna {
    pub(crate) fn species(&self, index: usize) -> &Species {
        self.population.species().nth(index).expect("the index is of a species")
    }

    /// Adds a species, or replaces the one of the same name.
    pub(crate) fn add(&mut self, species: Species, file: Option<PathBuf>) -> Result<usize, Diagnostic> {
        let index = self.population.add_species(species).map_err(failure)?;
        self.files.resize(self.population.species().len(), None);
        self.files[index] = file;
        Ok(index)
    }

    pub(crate) fn load(
        &mut self,
        name: &str,
        library: &Library,
        notices: &mut Vec<Notice>,
    ) -> Result<usize, Diagnostic> {
        let (species, file) = library.load_species(name)?;
        notices.extend(species.warnings().iter().cloned().map(Notice::from));
        self.add(species, Some(file))
    }

    /// The species that has this name, or whose file has.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let is_named = |file: &Path| {
            file == Path::new(name) || file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        self.population
            .index_of(name)
            .or_else(|| self.files.iter().position(|file| file.as_deref().is_some_and(is_named)))
    }

    /// The species of this name, which is loaded unless the run has it.
    pub(crate) fn need(
        &mut self,
        name: &str,
        library: &Library,
        notices: &mut Vec<Notice>,
    ) -> Result<usize, Diagnostic> {
        self.find(name).map_or_else(|| self.load(name, library, notices), Ok)
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.population.remove_species(index);
        self.files.remove(index);
    }

    pub(crate) fn set(&mut self, index: usize, name: &str, value: f64) -> Result<(), Diagnostic> {
        let mut species = self.species(index).clone();
        species.set(name, value)?;
        self.population.replace_species(index, species).map_err(failure)
    }

    /// Takes in a new version of a species' file. Parameters are kept as for a rule.
    pub(crate) fn revise(&mut self, index: usize, source: &Source) -> Result<(), Diagnostic> {
        let mut species = Species::parse(source)?;
        for old in self.species(index).parameters().iter().filter(|old| old.value != old.default) {
            if species.parameters().iter().any(|new| new.name == old.name && new.default == old.default) {
                species.set(old.name, old.value)?;
            }
        }
        self.population.replace_species(index, species).map_err(|error| failure(error).in_file(source.name()))
    }

    /// Gives these agents the species of `today`, and drops those whose species is gone.
    pub(crate) fn adopt_species(&mut self, today: &Self) -> Result<(), Diagnostic> {
        for index in (0..self.files.len()).rev() {
            let same_file = today.files.iter().position(|file| file.is_some() && *file == self.files[index]);
            match today.population.index_of(self.species(index).name()).or(same_file) {
                Some(heir) if self.population.replace_species(index, today.species(heir).clone()).is_ok() => {}
                _ => self.remove(index),
            }
        }
        for (species, file) in today.population.species().zip(&today.files) {
            self.add(species.clone(), file.clone())?;
        }
        Ok(())
    }
}
