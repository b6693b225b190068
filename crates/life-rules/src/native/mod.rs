//! The native language: one model, in RON or JSON.

mod clauses;
mod counts;
mod examples;
mod file;
mod lint;
mod neighbourhood;
mod picture;
mod scalars;
mod start;

use std::sync::Arc;

use life_core::{MAX_STATES, RuleError};
use life_source::{Diagnostic, Place, Source};

use crate::compiled::{Parts, one_line, stem};
use crate::states::fade_after;
use crate::{Param, StateInfo, rulestring};
use clauses::Lowering;
pub(crate) use file::RuleFile;
use picture::Legend;

/// The newest version of the format. Every earlier one must stay readable.
const VERSION: u32 = 1;

pub(crate) fn compile(source: &Source) -> Result<Parts, Diagnostic> {
    source.check_version(VERSION)?;
    let file: RuleFile = source.parse()?;
    let root = source.root();
    check_state_names(&file, &root.field("states"))?;
    let mut parts = match &file.rule {
        Some(rulestring) => short_form(source, &file, rulestring)?,
        None => long_form(source, &file)?,
    };
    parts.named_states = !file.states.is_empty();
    parts.name = file.name.clone().filter(|name| !name.trim().is_empty()).unwrap_or_else(|| stem(source));
    parts.description.clone_from(&file.description);
    let legend = Legend::new(&file, parts.states.len(), &root.field("states"))?;
    if let Some(definition) = &file.start {
        parts.start = Some(start::compile(definition, &parts, &legend, &root.field("start"))?);
    }
    let failures = examples::check(&file, &parts, &legend)?;
    parts.failed_examples = failures.len();
    parts.warnings = failures;
    if file.rule.is_none() {
        parts.warnings.extend(lint::warnings(&file, &parts)?);
    }
    parts.file = (!parts.params.is_empty()).then(|| Arc::new(file));
    Ok(parts)
}

/// The same rule with other values for its parameters.
pub(crate) fn with_params(file: &RuleFile, parts: &Parts, params: Vec<Param>) -> Result<Parts, Diagnostic> {
    let lowering = Lowering::new(&parts.states, params, parts.rule.neighbourhood());
    let Parts { rule, rulestring, reasons, params, .. } = lowering.rule(file, &parts.source)?;
    Ok(Parts { rule, rulestring, reasons, params, ..parts.clone() })
}

fn long_form(source: &Source, file: &RuleFile) -> Result<Parts, Diagnostic> {
    let root = source.root();
    if file.states.len() < 2 {
        let help = "list the `states` with their clauses, or give a rulestring such as rule: \"B3/S23\"";
        return Err(root.field("states").error(RuleError::States.to_string()).with_help(help));
    }
    let states = dressed(StateInfo::numbered(file.states.len()), file);
    let neighbourhood = neighbourhood::compile(file.neighbourhood.as_ref(), &neighbourhood_place(source))?;
    Lowering::new(&states, params(file, &root.field("params"))?, &neighbourhood).rule(file, source)
}

fn short_form(source: &Source, file: &RuleFile, text: &str) -> Result<Parts, Diagnostic> {
    let root = source.root();
    let with_clauses = file.states.iter().position(|state| !state.next.is_empty());
    let surplus = [
        with_clauses.map(|index| root.field("states").index(index).field("next")),
        file.neighbourhood.as_ref().map(|_| neighbourhood_place(source)),
        file.params.0.first().map(|_| root.field("params")),
    ];
    if let Some(place) = surplus.into_iter().flatten().next() {
        let error = place.key().error("a rulestring says everything about how cells change");
        return Err(error.with_help("remove either this or `rule`"));
    }
    let place = root.field("rule");
    let parts = rulestring::parts(source, text, Some(place.line()));
    let mut parts = parts.map_err(|fault| fault.report(|_, message| place.error(message)))?;
    let (given, count) = (file.states.len(), parts.states.len());
    if given > count {
        return Err(root.field("states").index(count).error(format!("the rulestring has only {count} states")));
    }
    parts.states = dressed(parts.states, file);
    if given >= 2 {
        fade_after(&mut parts.states, given - 1);
    }
    for state in given..count {
        while parts.states[..state].iter().any(|earlier| earlier.name == parts.states[state].name) {
            parts.states[state].name.push('\'');
        }
    }
    Ok(parts)
}

fn neighbourhood_place(source: &Source) -> Place<'_> {
    source.root().field(if source.peek("neighborhood").is_some() { "neighborhood" } else { "neighbourhood" })
}

/// The states, with the names and colours that the file gives.
fn dressed(mut states: Vec<StateInfo>, file: &RuleFile) -> Vec<StateInfo> {
    for (state, given) in states.iter_mut().zip(&file.states) {
        *state = StateInfo { name: given.name.clone(), color: given.color.unwrap_or(state.color) };
    }
    states
}

fn check_state_names(file: &RuleFile, place: &Place) -> Result<(), Diagnostic> {
    if file.states.len() > MAX_STATES {
        return Err(place.index(MAX_STATES).error(RuleError::States.to_string()));
    }
    for (index, state) in file.states.iter().enumerate() {
        let place = place.index(index).field("name");
        if state.name.is_empty() || one_line(&state.name) != state.name {
            return Err(place.error("a state's name is plain text, with no spaces at its ends"));
        }
        if file.states[..index].iter().any(|earlier| earlier.name == state.name) {
            return Err(place.error(format!("two states are named `{}`", state.name)));
        }
    }
    Ok(())
}

fn params(file: &RuleFile, place: &Place) -> Result<Vec<Param>, Diagnostic> {
    let param = |(name, definition): &(String, file::ParamDef)| {
        let (place, &file::ParamDef { value, min, max, .. }) = (place.field(name), definition);
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(counts::is_name_letter) {
            return Err(place.key().error("a parameter's name is a letter, then letters, digits or underscores"));
        }
        if !(min.is_finite() && max.is_finite() && min <= max) {
            return Err(place.field("max").error(format!("{min} to {max} is not a range")));
        }
        if !(min..=max).contains(&value) {
            return Err(place.field("value").error(format!("{value} is outside the range, {min} to {max}")));
        }
        Ok(Param::new(name, one_line(&definition.help), value, min..=max))
    };
    file.params.0.iter().map(param).collect()
}

/// The same message and help, marking a place.
fn placed(error: &Diagnostic, place: &Place) -> Diagnostic {
    error.help().into_iter().fold(place.error(error.message()), Diagnostic::with_help)
}
