//! MCell's "Rules table": three settings, then each state's next state for 0 to 9 firing neighbours.

use life_core::{Clause, Condition, MAX_STATES, Neighbourhood, Rule, RuleError, State, StateSet};

use super::{Fault, Parsed, number};
use crate::explain::{Reason, Reasons};

pub(super) const WIREWORLD_NAME: &str = "WireWorld";
const WIREWORLD: [[State; 9]; 4] = [[0; 9], [2; 9], [3; 9], [3, 1, 1, 3, 3, 3, 3, 3, 3]];
const ROW: usize = 10;

pub(super) fn parse(text: &str) -> Result<Parsed, Fault<'_>> {
    let entry = |piece| State::try_from(number(piece)?).map_err(|_| Fault::new(piece, RuleError::States));
    let numbers: Vec<State> = text.trim_end_matches(',').split(',').map(entry).collect::<Result<_, _>>()?;
    let [shape @ 1..=2, middle @ 0..=1, odd @ 0..=1, _, _, _, ..] = numbers[..] else {
        let help = "five numbers are a Larger than Life rule; an MCell table starts with 1 or 2, then 0 or 1 twice";
        return Err(Fault::new(text, "this list of numbers is not a rule").with_help(help));
    };
    let mut table = numbers[3..].to_vec();
    let states = table.len().div_ceil(ROW).max(table.iter().fold(2, |most, &to| most.max(usize::from(to) + 1)));
    if states > MAX_STATES {
        return Err(Fault::new(text, RuleError::States));
    }
    table.resize(states * ROW, 0);

    let firing: StateSet = (0..=State::MAX).filter(|&state| state == 1 || (odd == 1 && state % 2 == 1)).collect();
    let rows = (0..=State::MAX).zip(table.chunks(ROW));
    let rows = rows.map(|(state, row)| &row[usize::from(middle == 1 && firing.contains(state))..][..9]);
    let is_wireworld = (shape, odd) == (1, 0) && rows.clone().eq(WIREWORLD.iter().map(|row| &row[..]));
    let (clauses, reasons) = rows.map(|row| clauses(row, firing)).unzip();
    let around = if shape == 1 { Neighbourhood::moore(1) } else { Neighbourhood::von_neumann(1) };
    let rule =
        around.and_then(|around| Rule::from_clauses(around, clauses)).map_err(|error| Fault::new(text, error))?;
    let spelling = numbers.iter().map(State::to_string).collect::<Vec<_>>().join(",");
    let spelling = super::describing(&rule).or((!is_wireworld).then_some(spelling));
    Ok(Parsed { rule, spelling, reasons: Reasons::Clauses(reasons) })
}

/// A clause for each next state in a row.
fn clauses(row: &[State], firing: StateSet) -> (Vec<Clause>, Vec<Reason>) {
    let clause = |to| {
        let counts: Vec<i32> = (0..).zip(row).filter(|&(_, &next)| next == to).map(|(count, _)| count).collect();
        let (when, because) = match counts.len() == row.len() {
            true => (Condition::ALWAYS, "it always does".into()),
            false => {
                let because = format!("its number of firing neighbours is one of {counts:?}");
                (Condition::Count { of: firing, is: counts.into_iter().collect() }, because)
            }
        };
        (Clause { when, to }, Reason { because, line: None })
    };
    row.iter().copied().collect::<StateSet>().iter().map(clause).unzip()
}
