//! Clauses rearranged for vectors: states that ask the same question share one pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::Table;
use crate::rule::Span;
use crate::{Clause, Condition, Neighbourhood, Probability, State, StateSet, ValueSet};

/// Up to this many neighbours, comparing each of them beats counting several states one by one.
const MAX_COMPARED: usize = 48;

/// A number that is found for every cell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    /// The weighted sum of a value for each neighbour's state, or of the state itself.
    Total(Option<Table>),
    /// The number of neighbours in the state that the table gives for the cell's own.
    Matching(Table),
    Highest,
    Neighbour(i32, i32),
}

/// The values from `start` to `start + extra`, in wrapping arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Interval {
    pub(super) start: u32,
    pub(super) extra: u32,
}

/// One instruction of a stack machine whose values are masks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// Pushes whether a measure, whose values span `spread`, lies in one of the intervals.
    Within {
        measure: Measure,
        spread: u32,
        intervals: Vec<Interval>,
    },
    /// Pushes whether the numbered draw comes up.
    Chance(Probability, u32),
    Constant(bool),
    And,
    Or,
    Not,
}

/// Where the test holds, cells in a state marked in `applies` become what `to` gives.
pub(super) struct Step {
    pub(super) test: Vec<Test>,
    pub(super) applies: Table,
    pub(super) to: Table,
}

pub(super) struct Program {
    pub(super) spans: Vec<Span>,
    /// The range, if the neighbourhood is the whole square around the cell.
    pub(super) square: Option<usize>,
    /// What each state becomes when no test holds.
    pub(super) otherwise: Table,
    /// Later steps overrule earlier ones.
    pub(super) steps: Vec<Step>,
}

impl Program {
    pub(super) fn new(neighbourhood: &Neighbourhood, clauses: &[Vec<Clause>]) -> Self {
        let states = clauses.len();
        let tested = |state: usize| clauses[state].iter().take_while(|clause| clause.when != Condition::ALWAYS).count();
        let otherwise = Table::new(states, |state| {
            clauses[usize::from(state)].get(tested(state.into())).map_or(state, |clause| clause.to)
        });
        let mut draws = vec![0; states];
        let mut steps = Vec::new();
        for place in 0..(0..states).map(tested).max().unwrap_or(0) {
            let here: Vec<_> = (0..states)
                .filter(|&state| place < tested(state))
                .map(|state| (state, &clauses[state][place]))
                .collect();
            let compiler = Compiler::new(neighbourhood, states, &here);
            let mut groups: Vec<(Vec<Test>, Vec<Option<State>>)> = Vec::new();
            let mut numbers = FxHashMap::default();
            for &(state, clause) in &here {
                let mut test = Vec::new();
                compiler.compile(&clause.when, state, &mut draws[state], &mut test);
                let number = *numbers.entry(test.clone()).or_insert(groups.len());
                if number == groups.len() {
                    groups.push((test, vec![None; states]));
                }
                groups[number].1[state] = Some(clause.to);
            }
            steps.extend(groups.into_iter().map(|(test, to)| Step {
                test,
                applies: Table::new(states, |state| to[usize::from(state)].map_or(0, |_| u8::MAX)),
                to: Table::new(states, |state| to[usize::from(state)].unwrap_or(0)),
            }));
        }
        steps.reverse();
        let range = neighbourhood.range();
        let is_square = Neighbourhood::moore(range).is_ok_and(|moore| moore.spans() == neighbourhood.spans());
        Self { spans: neighbourhood.spans().to_vec(), square: is_square.then_some(range as usize), otherwise, steps }
    }

    /// Roughly how many times a patch is gone over.
    pub(super) fn passes(&self) -> u64 {
        let measuring = if self.square.is_some() { 4 } else { self.spans.len() };
        let of_test = |test: &Test| match test {
            Test::Within { intervals, .. } => measuring + intervals.len(),
            Test::Chance(..) => 10,
            _ => 1,
        };
        self.steps.iter().map(|step| step.test.iter().map(of_test).sum::<usize>() + step.to.pages()).sum::<usize>()
            as u64
    }
}

/// Compiles the clauses that stand at the same place in their states' lists.
struct Compiler<'a> {
    neighbourhood: &'a Neighbourhood,
    states: usize,
    /// For each state, the one state that its clause counts, if comparing with that is worthwhile.
    sought: Vec<Option<State>>,
}

impl<'a> Compiler<'a> {
    fn new(neighbourhood: &'a Neighbourhood, states: usize, clauses: &[(usize, &Clause)]) -> Self {
        let mut sought = vec![None; states];
        for &(state, clause) in clauses {
            sought[state] = clause.when.tests().into_iter().find_map(|test| match test {
                Condition::Count { of, .. } => only_state(*of, states),
                _ => None,
            });
        }
        let plain = neighbourhood.spans().iter().all(|span| span.weight == 1);
        let few = neighbourhood.offsets().nth(MAX_COMPARED).is_none();
        if !plain || !few || sought.iter().flatten().collect::<FxHashSet<_>>().len() < 2 {
            sought.fill(None);
        }
        Self { neighbourhood, states, sought }
    }

    fn compile(&self, condition: &Condition, state: usize, draws: &mut u32, code: &mut Vec<Test>) {
        let top = self.states as i32 - 1;
        let (fewest, most) = self.neighbourhood.count_limits();
        let values = |states: &StateSet| states.iter().map(i32::from).collect::<ValueSet>();
        match condition {
            Condition::Count { of, is } => code.push(within(self.counting(*of, state), fewest, most, is)),
            Condition::Sum(is) => code.push(within(Measure::Total(None), fewest * top, most * top, is)),
            Condition::Highest(is) => code.push(within(Measure::Highest, 0, top, &values(is))),
            Condition::Neighbour { dx, dy, is } => code.push(within(Measure::Neighbour(*dx, *dy), 0, top, &values(is))),
            Condition::Chance(odds) => {
                code.push(odds.foregone().map_or(Test::Chance(*odds, *draws), Test::Constant));
                *draws += 1;
            }
            Condition::Not(inner) => {
                self.compile(inner, state, draws, code);
                code.push(Test::Not);
            }
            Condition::All(parts) | Condition::Any(parts) => {
                let all = matches!(condition, Condition::All(_));
                code.extend(parts.is_empty().then_some(Test::Constant(all)));
                for (index, part) in parts.iter().enumerate() {
                    self.compile(part, state, draws, code);
                    code.extend((index > 0).then_some(if all { Test::And } else { Test::Or }));
                }
            }
        }
    }

    fn counting(&self, of: StateSet, state: usize) -> Measure {
        match only_state(of, self.states) {
            Some(only) if self.sought[state] == Some(only) => {
                Measure::Matching(Table::new(self.states, |state| self.sought[usize::from(state)].unwrap_or(0)))
            }
            Some(1) if self.states == 2 => Measure::Total(None),
            _ => Measure::Total(Some(Table::new(self.states, |state| of.contains(state).into()))),
        }
    }
}

fn only_state(set: StateSet, states: usize) -> Option<State> {
    let mut members = set.iter().take_while(|&state| usize::from(state) < states);
    members.next().filter(|_| members.next().is_none())
}

/// The test that a measure, which runs from `lowest` to `highest`, is in a set.
fn within(measure: Measure, lowest: i32, highest: i32, set: &ValueSet) -> Test {
    let possible = set.ranges().iter().map(|range| (lowest.max(*range.start()), highest.min(*range.end())));
    let intervals: Vec<_> = possible
        .filter(|(start, end)| start <= end)
        .map(|(start, end)| Interval { start: start as u32, extra: end.abs_diff(start) })
        .collect();
    if intervals.is_empty() {
        Test::Constant(false)
    } else {
        Test::Within { measure, spread: highest.abs_diff(lowest), intervals }
    }
}
