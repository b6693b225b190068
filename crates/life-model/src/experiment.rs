//! A setup, measures and stop conditions, with their names bound to one rule.

use std::sync::Arc;

use life_expr::{Expr, Statement};
use life_lang::{Context, Scope, Text, Want, spelling};
use life_rules::Compiled;
use life_source::{Diagnostic, Source, one_line};

use crate::model::Model;

const MAX_MEASURES: usize = 256;
const MAX_NAME_CHARS: usize = 60;

/// A formula that was given to a run from outside its model.
#[derive(Clone, Debug)]
pub(crate) enum Addition {
    Measure { name: String, text: Text },
    Stop(Text),
}

#[derive(Clone, Debug)]
pub(crate) struct Experiment {
    pub(crate) model: Option<Model>,
    /// The text of the rule that it is bound to. The values of the parameters do not matter.
    rule: Source,
    additions: Vec<Addition>,
    pub(crate) scope: Scope,
    pub(crate) setup: Vec<Statement>,
    pub(crate) measures: Vec<(String, Expr)>,
    pub(crate) stops: Vec<Stop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub(crate) text: String,
    pub(crate) condition: Expr,
    pub(crate) scope: Scope,
    /// The measures that it names. It reads their values as parameters that follow the rule's.
    pub(crate) measures: Vec<usize>,
}

impl Experiment {
    /// What goes with a rule: its model's formulas, and those that were added to `earlier` and still make sense.
    pub(crate) fn for_rule(
        earlier: Option<&Arc<Self>>,
        rule: &Compiled,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Self>>, Diagnostic> {
        let is_bound = |it: &Self| it.rule == *rule.source() && it.model.as_ref().map(Model::source) == rule.model();
        let additions = earlier.map_or(&[][..], |earlier| &earlier.additions);
        if earlier.is_some_and(|earlier| is_bound(earlier)) {
            return Ok(earlier.cloned());
        } else if rule.model().is_none() && additions.is_empty() {
            return Ok(None);
        }
        let mut experiment = Self::new(rule)?;
        for addition in additions {
            let dropped = experiment.add(addition.clone()).err();
            warnings.extend(dropped.map(|error| error.into_warning().with_help("the run goes on without it")));
        }
        Ok(Some(Arc::new(experiment)))
    }

    pub(crate) fn new(rule: &Compiled) -> Result<Self, Diagnostic> {
        let mut experiment = Self {
            model: rule.model().map(Model::parse).transpose()?,
            rule: rule.source().clone(),
            additions: Vec::new(),
            scope: rule.scope().clone(),
            setup: Vec::new(),
            measures: Vec::new(),
            stops: Vec::new(),
        };
        if let Some(model) = experiment.model.clone() {
            experiment.bind(&model)?;
        }
        Ok(experiment)
    }

    fn bind(&mut self, model: &Model) -> Result<(), Diagnostic> {
        let (file, root) = (model.file(), model.source().root());
        if let Some(setup) = &file.setup {
            let text = Text::new("setup", &root.field("setup"), setup.as_str());
            self.setup = self.scope.statements(&text, Context::Setup)?;
        }
        for (name, formula) in &file.measures.0 {
            let place = root.field("measures").field(name);
            check_name(name, &self.measures).map_err(|fault| place.key().error(fault))?;
            self.add_measure(name, &Text::new(&format!("measures.{name}"), &place, formula.as_str()))?;
        }
        let stop = file.stop.as_ref().map(|stop| Text::new("stop", &root.field("stop"), stop.as_str()));
        stop.map_or(Ok(()), |stop| self.add_stop(&stop))
    }

    pub(crate) fn add(&mut self, addition: Addition) -> Result<(), Diagnostic> {
        match &addition {
            Addition::Measure { name, text } => {
                check_name(name, &self.measures).map_err(Diagnostic::error)?;
                self.add_measure(name, text)?;
            }
            Addition::Stop(text) => self.add_stop(text)?,
        }
        self.additions.push(addition);
        Ok(())
    }

    /// It takes the place of a measure of the same name.
    fn add_measure(&mut self, name: &str, text: &Text) -> Result<(), Diagnostic> {
        let formula = self.scope.formula(text, Context::Measure, Want::NumberOrTruth)?;
        match self.measures.iter().position(|(other, _)| other == name) {
            Some(index) => self.measures[index].1 = formula,
            None if self.measures.len() < MAX_MEASURES => self.measures.push((name.to_owned(), formula)),
            None => return Err(Diagnostic::error(format!("there are more than the limit of {MAX_MEASURES} measures"))),
        }
        Ok(())
    }

    fn add_stop(&mut self, text: &Text) -> Result<(), Diagnostic> {
        let (mut scope, measures) = (self.scope.clone(), self.measures_named_in(text.as_str()));
        if !measures.is_empty() {
            let mut names = scope.names().clone();
            names.params.extend(measures.iter().map(|&index| self.measures[index].0.clone()));
            scope = Scope::new(names)?;
        }
        let condition = scope.formula(text, Context::Measure, Want::Truth)?;
        self.stops.push(Stop { text: one_line(text.as_str().trim()), condition, scope, measures });
        Ok(())
    }

    /// The measures whose names are words of a text, and are not the rule's names too.
    fn measures_named_in(&self, text: &str) -> Vec<usize> {
        let names = self.scope.names();
        let taken = || {
            let lets = names.lets.iter().map(|(name, _)| name);
            names.states.iter().chain(&names.params).chain(&names.fields).chain(lets)
        };
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        // After a dot or before a bracket, a word is a cell's property or a function.
        let stands_alone = |(at, word): (usize, &str)| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            let is_whole = !before.ends_with(is_letter) && !after.starts_with(is_letter);
            is_whole && !before.ends_with('.') && !after.trim_start().starts_with('(')
        };
        let is_named = |name: &str| {
            text.match_indices(&spelling(name)).any(stands_alone)
                && taken().all(|other| spelling(other) != spelling(name))
        };
        (0..self.measures.len()).filter(|&index| is_named(&self.measures[index].0)).collect()
    }
}

fn check_name(name: &str, measures: &[(String, Expr)]) -> Result<(), String> {
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || one_line(name.trim()) != name {
        return Err(format!(
            "a measure's name is plain text of 1 to {MAX_NAME_CHARS} characters, with no spaces at its ends"
        ));
    }
    if let Some((other, _)) = measures.iter().find(|(other, _)| other != name && spelling(other) == spelling(name)) {
        return Err(format!("the measures `{other}` and `{name}` would both be `{}` in a formula", spelling(name)));
    }
    Ok(())
}
