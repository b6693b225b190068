//! One rule for each kernel.

use std::ops::RangeInclusive;

use life_core::{Clause, Condition, Neighbourhood, Probability, Rule, State, StateSet, ValueSet};

const CENTRE: u16 = 1 << 4;

fn moore(range: u32) -> Neighbourhood {
    Neighbourhood::moore(range).unwrap()
}

fn count(of: State, is: RangeInclusive<i32>) -> Condition {
    Condition::Count { of: StateSet::from_iter([of]), is: ValueSet::from_iter([is]) }
}

fn clause(when: Condition, to: State) -> Clause {
    Clause { when, to }
}

fn lives(births: &[u32], survivals: &[u32], window: u16) -> bool {
    (if window & CENTRE == 0 { births } else { survivals }).contains(&(window & !CENTRE).count_ones())
}

pub(crate) fn generations(births: &[u32], survivals: &[u32], states: usize) -> Rule {
    Rule::from_windows(states, moore(1), |window| lives(births, survivals, window)).unwrap()
}

/// B3/S2-i34q.
pub(crate) fn tlife() -> Rule {
    let exceptions = [0o070, 0o222, 0o433, 0o166, 0o334, 0o661];
    Rule::from_windows(2, moore(1), |window| lives(&[3], &[2, 3], window) != exceptions.contains(&window)).unwrap()
}

pub(crate) fn bosco() -> Rule {
    let dead = vec![clause(count(1, 34..=45), 1)];
    let live = vec![clause(Condition::Not(Box::new(count(1, 33..=57))), 0)];
    Rule::from_clauses(moore(5), vec![dead, live]).unwrap()
}

pub(crate) fn cyclic(states: State) -> Rule {
    let clauses = (1..=states).map(|next| vec![clause(count(next % states, 1..=8), next % states)]);
    Rule::from_clauses(moore(1), clauses.collect()).unwrap()
}

pub(crate) fn gas() -> Rule {
    let ignite = vec![clause(Condition::Highest(StateSet::from_iter([5])), 5)];
    let fade = (0..5).map(|lower| vec![clause(Condition::ALWAYS, lower)]);
    Rule::from_clauses(moore(1), [ignite].into_iter().chain(fade).collect()).unwrap()
}

pub(crate) fn forest_fire() -> Rule {
    let chance = |odds| Condition::Chance(Probability::new(odds).unwrap());
    let ground = vec![clause(chance(0.01), 1)];
    let tree = vec![clause(count(2, 1..=8), 2), clause(chance(0.00001), 2)];
    Rule::from_clauses(moore(1), vec![ground, tree, vec![clause(Condition::ALWAYS, 0)]]).unwrap()
}
