//! The names that a rule gives its formulas: no two alike, and none unused.

use life_lang::{Scope, Text, check_name, spelling};
use life_source::{Diagnostic, Place};

use super::file::RuleFile;
use super::lint::MAX_WARNINGS;
use super::neighbourhood::{self, Around};
use super::spelt;
use crate::{Param, StateInfo, scope};

const MAX_NEIGHBOURHOODS: usize = 16;
/// As many as four of the largest have, so that a file is quick to read.
const MAX_NEIGHBOURS_IN_ALL: usize = 4_100_000;

pub(super) fn scope(
    file: &RuleFile,
    root: &Place,
    states: &[StateInfo],
    params: &[Param],
    around: &Around,
) -> Result<Scope, Diagnostic> {
    check_new_names(file, root, states, params)?;
    let mut names = scope::names(states, params, around.stencil());
    names.fields = file.fields.names().cloned().collect();
    let mut neighbours = 0;
    for (index, (name, shape)) in file.neighbourhoods.0.iter().enumerate() {
        let place = spelt(root, "neighbourhoods").field(name);
        if index == MAX_NEIGHBOURHOODS {
            return Err(place.key().error(format!("more than the limit of {MAX_NEIGHBOURHOODS} neighbourhoods")));
        }
        let stencil = neighbourhood::compile(Some(shape), &place)?.stencil();
        neighbours += stencil.neighbours().len();
        if neighbours > MAX_NEIGHBOURS_IN_ALL {
            let message = format!("the neighbourhoods have more than the limit of {MAX_NEIGHBOURS_IN_ALL} cells");
            return Err(place.error(message));
        }
        names.neighbourhoods.push((name.clone(), stencil));
    }
    for (name, formula) in &file.lets.0 {
        let text = Text::new(&format!("let.{name}"), &root.field("let").field(name), formula.as_str());
        names.lets.push((name.clone(), text));
    }
    Scope::new(names)
}

fn check_new_names(file: &RuleFile, root: &Place, states: &[StateInfo], params: &[Param]) -> Result<(), Diagnostic> {
    let is_other_number = |(index, state): &(usize, &StateInfo)| {
        let is_number = state.name.ends_with(|letter: char| letter.is_ascii_digit());
        is_number && state.name.parse::<f64>().is_ok_and(|number| number != *index as f64)
    };
    if let Some((index, StateInfo { name, .. })) = states.iter().enumerate().find(is_other_number) {
        let error =
            root.field("states").index(index).error(format!("in a formula, `{name}` would not mean this state"));
        return Err(error.with_help(format!("its number is {index}; give it a word for a name")));
    }
    let states = states.iter().map(|state| (spelling(&state.name), "state"));
    let mut taken: Vec<_> = states.chain(params.iter().map(|param| (param.name.clone(), "parameter"))).collect();
    let fields = file.fields.names().map(|name| (name, "fields", "field"));
    let neighbourhoods = file.neighbourhoods.names().map(|name| (name, "neighbourhoods", "neighbourhood"));
    for (name, key, noun) in fields.chain(neighbourhoods).chain(file.lets.names().map(|name| (name, "let", "`let`"))) {
        let error = |message: String| spelt(root, key).field(name).key().error(message);
        check_name(name).map_err(error)?;
        if let Some((_, other)) = taken.iter().find(|(known, _)| known == name) {
            return Err(error(format!("`{name}` is also the name of a {other}")).with_help("rename one of them"));
        }
        taken.push((name.clone(), noun));
    }
    Ok(())
}

/// A warning for each parameter and `let` that no formula uses.
pub(super) fn unused(scope: &Scope, root: &Place) -> Vec<Diagnostic> {
    let names = scope.names();
    let params = names.params.iter().enumerate().filter(|&(index, _)| !scope.uses_param(index));
    let lets = names.lets.iter().enumerate().filter(|&(index, _)| !scope.uses_let(index));
    let unused = params.map(|(_, name)| ("params", name)).chain(lets.map(|(_, (name, _))| ("let", name)));
    let warning =
        |(key, name): (_, &String)| root.field(key).field(name).key().warning(format!("no formula uses `{name}`"));
    unused.take(MAX_WARNINGS).map(warning).collect()
}
