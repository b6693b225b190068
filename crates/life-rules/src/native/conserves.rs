//! The `conserves` field.

use life_core::{MAX_STATES, Program};
use life_lang::Scope;
use life_source::Diagnostic;

use super::at::At;
use super::clauses::state_set;
use super::file::RuleFile;
use crate::StateInfo;

/// Adds the conserved counts to a program, in which the file's `passes` begin at `first_listed`.
pub(super) fn compile(
    file: &RuleFile,
    root: &At,
    states: &[StateInfo],
    first_listed: usize,
    scope: &mut Scope,
    program: &mut Program,
) -> Result<(), Diagnostic> {
    let (list, mut names) = (root.field("conserves"), Vec::new());
    if file.conserves.len() > MAX_STATES {
        return Err(list.place.index(MAX_STATES).error(format!("more than the limit of {MAX_STATES} entries")));
    }
    for (index, together) in file.conserves.iter().enumerate() {
        let at = list.index(index);
        let set = state_set(states, together, &at.place)?;
        let name = set.iter().map(|state| &*states[usize::from(state)].name).collect::<Vec<_>>().join(" + ");
        program.conserved.push((set, scope.span(&at.text(&name))));
        names.push(name);
    }
    let Some((pass, picture, conserved)) = program.breaks_conservation() else { return Ok(()) };
    let place = root.place.field("passes").index(pass - first_listed).field("Blocks").index(picture).field("to");
    let error = place.error(format!("this picture changes the count of `{}`", names[conserved]));
    Err(error.with_help("`conserves` says that it never changes, so `to` needs as many of it as `from` has"))
}
