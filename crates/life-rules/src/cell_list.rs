//! Cell-list JSON: an array with one entry a state.

use life_core::{Clause, Condition, Neighbourhood, Rule, State};
use life_source::{Color, Diagnostic, Place, Source};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::compiled::Parts;
use crate::explain::{Reason, Reasons};

/// One state of a cell-list rule.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "CellListEntry")]
pub(crate) struct Entry {
    cell: Cell,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Cell {
    /// The state's number.
    value: State,
    color: Option<Color>,
    /// Values for the sum of the eight neighbours' states. An empty list always holds.
    #[serde(default)]
    condition_count_near: Vec<i32>,
    /// Values for the highest state among the eight neighbours. An empty list always holds.
    #[serde(default)]
    condition_highest_near: Vec<i32>,
    /// The next state if both conditions hold.
    if_value: State,
    /// The next state otherwise.
    else_value: State,
}

pub(crate) fn compile(source: &Source) -> Result<Parts, Diagnostic> {
    let cells: Vec<Cell> = source.parse::<Vec<Entry>>()?.into_iter().map(|entry| entry.cell).collect();
    let root = source.root();
    let place = |index: usize| root.index(index).field("cell");
    let highest = cells.iter().map(|cell| cell.value).max().unwrap_or(0);
    if highest == 0 || cells.iter().all(|cell| cell.value != 0) {
        return Err(root.error("a rule needs an entry for state 0 and for at least one other"));
    }
    let states = usize::from(highest) + 1;
    let (mut clauses, mut reasons, mut warnings) = (vec![Vec::new(); states], vec![Vec::new(); states], Vec::new());
    for (index, cell) in cells.iter().enumerate() {
        let (place, state) = (place(index), usize::from(cell.value));
        if !clauses[state].is_empty() {
            return Err(place.field("value").error(format!("state {state} has two entries")));
        }
        cell.check_targets(&cells, &place)?;
        warnings.extend(cell.impossible_values(highest.into(), &place));
        (clauses[state], reasons[state]) = cell.clauses(&place);
    }
    if let Some(gap) = clauses.iter().position(Vec::is_empty) {
        warnings.push(root.warning(format!("state {gap} has no entry, so a cell in it never changes")));
    }
    let rule = Neighbourhood::moore(1).and_then(|moore| Rule::from_clauses(moore, clauses));
    let rule = rule.map_err(|error| root.error(error.to_string()))?;
    let mut parts = Parts { warnings, ..Parts::new(source, rule, Reasons::Clauses(reasons)) };
    for cell in &cells {
        let shown = &mut parts.states[usize::from(cell.value)];
        shown.color = cell.color.unwrap_or(shown.color);
    }
    Ok(parts)
}

impl Cell {
    fn check_targets(&self, cells: &[Self], place: &Place) -> Result<(), Diagnostic> {
        for (field, target) in [("ifValue", self.if_value), ("elseValue", self.else_value)] {
            if cells.iter().all(|cell| cell.value != target) {
                let help = format!("add an entry whose `value` is {target}");
                return Err(place.field(field).error(format!("unknown state {target}")).with_help(help));
            }
        }
        Ok(())
    }

    /// Such files run in the program that they come from, so these are only warnings.
    fn impossible_values(&self, highest: i32, place: &Place) -> impl Iterator<Item = Diagnostic> {
        let lists = [
            ("conditionCountNear", &self.condition_count_near, "the sum of the neighbours", 8 * highest),
            ("conditionHighestNear", &self.condition_highest_near, "the highest neighbour", highest),
        ];
        lists.into_iter().filter_map(|(field, values, subject, most)| {
            let index = values.iter().position(|value| !(0..=most).contains(value))?;
            let message = format!("{subject} is never {}: it is from 0 to {most}", values[index]);
            Some(place.field(field).index(index).warning(message))
        })
    }

    fn clauses(&self, place: &Place) -> (Vec<Clause>, Vec<Reason>) {
        let (sums, highest) = (&self.condition_count_near, &self.condition_highest_near);
        let mut tests = Vec::new();
        if !sums.is_empty() {
            let test = Condition::Sum(sums.iter().copied().collect());
            tests.push((test, format!("the sum of its neighbours is one of {sums:?}")));
        }
        if !highest.is_empty() {
            let test = Condition::Highest(highest.iter().filter_map(|&state| State::try_from(state).ok()).collect());
            tests.push((test, format!("its highest neighbour is one of {highest:?}")));
        }
        let (tests, words): (Vec<_>, Vec<_>) = tests.into_iter().unzip();
        let reason = |field, because| Reason { because, line: Some(place.field(field).line()) };
        if tests.is_empty() {
            let always = Clause { when: Condition::ALWAYS, to: self.if_value };
            return (vec![always], vec![reason("ifValue", "it always does".into())]);
        }
        let words = words.join(" and ");
        let clauses = vec![
            Clause { when: Condition::All(tests), to: self.if_value },
            Clause { when: Condition::ALWAYS, to: self.else_value },
        ];
        (clauses, vec![reason("ifValue", words.clone()), reason("elseValue", format!("it is not so that {words}"))])
    }
}
