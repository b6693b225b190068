//! Clauses rearranged for vectors: states that ask the same question share one pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::HOLDS;
use crate::lookup::Table;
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
    /// The topmost mask, which is popped.
    Mask,
}

/// The values from `start` to `start + extra`, in wrapping arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Interval {
    pub(super) start: u32,
    pub(super) extra: u32,
}

/// Where a measure lies in one of the intervals, cells become what `to` gives for their state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Outcome {
    pub(super) intervals: Vec<Interval>,
    /// 0 for the states that are exempt.
    pub(super) to: Table,
    /// All bits set for the states that this outcome leaves alone.
    pub(super) exempt: Table,
}

/// What is done with a measure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Use {
    /// Pushes whether it lies in one of the intervals.
    Push(Vec<Interval>),
    /// Sets next states. Later outcomes overrule earlier ones, here and across the program.
    Decide(Vec<Outcome>),
}

/// One instruction of a stack machine whose values are masks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Read(Measure, Use),
    /// As pushing a [`Measure::Total`], for one whose values span more than a byte.
    WideTotal {
        values: Option<Table>,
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

impl Op {
    pub(super) const fn pushes(&self) -> bool {
        matches!(self, Self::Read(_, Use::Push(_)) | Self::WideTotal { .. } | Self::Chance(..) | Self::Constant(_))
    }

    pub(super) const fn pops(&self) -> bool {
        matches!(self, Self::Read(Measure::Mask, _) | Self::And | Self::Or)
    }
}

pub(super) struct Program {
    pub(super) spans: Vec<Span>,
    /// The range, if the neighbourhood is the whole square around the cell.
    pub(super) square: Option<usize>,
    /// What each state becomes when no test holds.
    pub(super) otherwise: Table,
    /// At least one of them decides.
    pub(super) ops: Vec<Op>,
}

impl Program {
    pub(super) fn new(neighbourhood: &Neighbourhood, clauses: &[Vec<Clause>]) -> Self {
        let states = clauses.len();
        let tested = |state: usize| clauses[state].iter().take_while(|clause| clause.when != Condition::ALWAYS).count();
        let otherwise = Table::new(states, |state| {
            clauses[usize::from(state)].get(tested(state.into())).map_or(state, |clause| clause.to)
        });
        let mut draws = vec![0; states];
        let mut groups = Vec::new();
        for place in 0..(0..states).map(tested).max().unwrap_or(0) {
            let here = clauses.iter().enumerate().filter(|&(state, _)| place < tested(state));
            let here: Vec<_> = here.map(|(state, clauses)| (state, &clauses[place])).collect();
            groups.extend(Compiler::new(neighbourhood, states, &here).group(&here, &mut draws));
        }
        let mut ops = Vec::new();
        groups.into_iter().rev().for_each(|group| group.emit(&mut ops));
        if ops.is_empty() {
            ops.push(Op::Read(Measure::Neighbour(0, 0), Use::Decide(Vec::new())));
        }
        let range = neighbourhood.range();
        let is_square = Neighbourhood::moore(range).is_ok_and(|moore| moore.spans() == neighbourhood.spans());
        Self { spans: neighbourhood.spans().to_vec(), square: is_square.then_some(range as usize), otherwise, ops }
    }

    /// Roughly how many times a patch is gone over.
    pub(super) fn passes(&self) -> u64 {
        let measuring = if self.square.is_some() { 4 } else { self.spans.len() };
        let of_op = |op: &Op| match op {
            Op::Read(_, Use::Decide(outcomes)) => measuring + outcomes.len() * self.otherwise.pages(),
            Op::Read(..) => measuring,
            Op::WideTotal { .. } => 4 * measuring,
            Op::Chance(..) => 10,
            _ => 1,
        };
        self.ops.iter().map(of_op).sum::<usize>() as u64
    }
}

/// Clauses of different states that have the same test.
struct Group {
    test: Vec<Op>,
    to: Vec<Option<State>>,
}

impl Group {
    fn emit(self, ops: &mut Vec<Op>) {
        let (measure, intervals) = match &self.test[..] {
            [Op::Read(measure, Use::Push(intervals))] => (measure.clone(), intervals.clone()),
            test => {
                ops.extend_from_slice(test);
                (Measure::Mask, vec![Interval { start: HOLDS.into(), extra: 0 }])
            }
        };
        let to = Table::new(self.to.len(), |state| self.to[usize::from(state)].unwrap_or(0));
        let exempt = Table::new(self.to.len(), |state| self.to[usize::from(state)].map_or(u8::MAX, |_| 0));
        let outcome = Outcome { intervals, to, exempt };
        match ops.last_mut() {
            Some(Op::Read(last, Use::Decide(outcomes))) if *last == measure => outcomes.push(outcome),
            _ => ops.push(Op::Read(measure, Use::Decide(vec![outcome]))),
        }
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

    /// `draws` counts each state's chances so far.
    fn group(&self, clauses: &[(usize, &Clause)], draws: &mut [u32]) -> Vec<Group> {
        let (mut groups, mut numbers) = (Vec::new(), FxHashMap::default());
        for &(state, clause) in clauses {
            let mut test = Vec::new();
            self.compile(&clause.when, state, &mut draws[state], &mut test);
            let number = *numbers.entry(test.clone()).or_insert(groups.len());
            if number == groups.len() {
                groups.push(Group { test, to: vec![None; self.states] });
            }
            groups[number].to[state] = Some(clause.to);
        }
        groups
    }

    fn compile(&self, condition: &Condition, state: usize, draws: &mut u32, code: &mut Vec<Op>) {
        let top = self.states as i32 - 1;
        let (fewest, most) = self.neighbourhood.count_limits();
        let values = |states: &StateSet| states.iter().map(i32::from).collect::<ValueSet>();
        match condition {
            Condition::Count { of, is } => code.push(within(self.counting(*of, state), fewest, most, is)),
            Condition::Sum(is) => code.push(within(Measure::Total(None), fewest * top, most * top, is)),
            Condition::Highest(is) => code.push(within(Measure::Highest, 0, top, &values(is))),
            Condition::Neighbour { dx, dy, is } => code.push(within(Measure::Neighbour(*dx, *dy), 0, top, &values(is))),
            Condition::Chance(odds) => {
                code.push(odds.foregone().map_or(Op::Chance(*odds, *draws), Op::Constant));
                *draws += 1;
            }
            Condition::Not(inner) => match &**inner {
                // As one test, it can share a pass with others that count the same.
                Condition::Count { of, is } => {
                    code.push(within(self.counting(*of, state), fewest, most, &is.complement()));
                }
                _ => {
                    self.compile(inner, state, draws, code);
                    code.push(Op::Not);
                }
            },
            Condition::All(parts) | Condition::Any(parts) => {
                let all = matches!(condition, Condition::All(_));
                code.extend(parts.is_empty().then_some(Op::Constant(all)));
                for (index, part) in parts.iter().enumerate() {
                    self.compile(part, state, draws, code);
                    code.extend((index > 0).then_some(if all { Op::And } else { Op::Or }));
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
fn within(measure: Measure, lowest: i32, highest: i32, set: &ValueSet) -> Op {
    let possible = set.ranges().iter().map(|range| (lowest.max(*range.start()), highest.min(*range.end())));
    let intervals: Vec<_> = possible
        .filter(|(start, end)| start <= end)
        .map(|(start, end)| Interval { start: start as u32, extra: end.abs_diff(start) })
        .collect();
    match (measure, highest.abs_diff(lowest)) {
        _ if intervals.is_empty() => Op::Constant(false),
        (Measure::Total(values), spread @ 0x100..) => Op::WideTotal { values, spread, intervals },
        (measure, _) => Op::Read(measure, Use::Push(intervals)),
    }
}
