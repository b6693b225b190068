//! Larger than Life on a square neighbourhood: the rules of longer range that run on bit planes.

use super::{Rule, Transition};
use crate::{Condition, State};

/// A row of the square must fit five bits.
const MOST_RANGE: u32 = 15;

/// For each number of cells in state 1 in the square, its centre included, whether the centre is in state 1 next.
/// Other states follow each other as in a [`LifeTable`](super::LifeTable).
pub(crate) struct CountTable {
    /// For a centre in state 0 and in state 1, the counts at which the answer turns. Below the first it is no.
    pub(crate) turns: [Vec<u16>; 2],
}

impl CountTable {
    pub(super) fn recognise(rule: &Rule) -> Option<Self> {
        let Transition::Clauses(clauses) = rule.transition() else { return None };
        let (range, side) = (rule.range() as i32, 2 * rule.range() as i32 + 1);
        let is_count = |test: &Condition| matches!(test, Condition::Count { .. } | Condition::Sum(_));
        let around = || rule.neighbourhood().offsets().filter(|&(dx, dy, _)| (dx, dy) != (0, 0));
        let after = |state: usize| ((state + 1) % rule.states()) as State;
        let decays = |state: usize| {
            clauses[state].iter().all(|clause| clause.when.tests().is_empty())
                && rule.next(|_, _| state as State) == after(state)
        };
        let suits = (2..=MOST_RANGE).contains(&rule.range())
            && rule.transition().tests().all(is_count)
            && rule.sees_only_state_one()
            && around().all(|(.., weight)| weight == 1)
            && around().count() as i32 == side * side - 1
            && (2..rule.states()).all(decays);
        let turns = |centre: State| {
            let (mut turns, mut lived) = (Vec::new(), false);
            for count in 0..side * side {
                // The first so many neighbours in reading order are live.
                let next = rule.next(|dx, dy| match (dy + range) * side + dx + range {
                    _ if (dx, dy) == (0, 0) => centre,
                    place => State::from(place - i32::from(place > side * side / 2) < count),
                });
                (next == 1 || next == centre * after(1)).then_some(())?;
                if std::mem::replace(&mut lived, next == 1) != lived {
                    turns.push(count as u16 + u16::from(centre));
                }
            }
            Some(turns)
        };
        suits.then(|| Some(Self { turns: [turns(0)?, turns(1)?] }))?
    }
}
