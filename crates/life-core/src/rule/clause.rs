//! Clauses, and their meaning one cell at a time.

use super::{Neighbourhood, StateSet, ValueSet};
use crate::{Probability, State};

/// A question about a cell's surroundings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The total weight of the neighbours whose state is in `of`.
    Count {
        /// The states that count.
        of: StateSet,
        /// The totals for which the condition holds.
        is: ValueSet,
    },
    /// The sum of each neighbour's state times its weight.
    Sum(ValueSet),
    /// The highest state among the neighbours.
    Highest(StateSet),
    /// The state of the cell at one offset, which need not be in the neighbourhood.
    Neighbour {
        /// Columns to the right.
        dx: i32,
        /// Rows down.
        dy: i32,
        /// The states for which the condition holds.
        is: StateSet,
    },
    /// Holds by chance, independently of every other chance.
    Chance(Probability),
    /// Holds if all do; with none, always.
    All(Vec<Condition>),
    /// Holds if any does; with none, never.
    Any(Vec<Condition>),
    /// Holds if the other does not.
    Not(Box<Condition>),
}

/// One way for a cell to change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    /// What must hold.
    pub when: Condition,
    /// The state that the cell takes.
    pub to: State,
}

impl Condition {
    /// The condition that always holds.
    pub const ALWAYS: Self = Self::All(Vec::new());

    /// Whether the condition holds, given the cell at each offset and the outcome of each chance.
    /// Every chance is asked about once and in order, whether or not its outcome matters.
    pub(crate) fn holds(
        &self,
        neighbourhood: &Neighbourhood,
        cell: &impl Fn(i32, i32) -> State,
        happens: &mut impl FnMut(Probability) -> bool,
    ) -> bool {
        let neighbours = || neighbourhood.offsets().map(|(dx, dy, weight)| (cell(dx, dy), weight));
        match self {
            Self::Count { of, is } => {
                is.contains(neighbours().filter(|&(state, _)| of.contains(state)).map(|(_, weight)| weight).sum())
            }
            Self::Sum(is) => is.contains(neighbours().map(|(state, weight)| i32::from(state) * weight).sum()),
            Self::Highest(is) => is.contains(neighbours().map(|(state, _)| state).max().unwrap_or(0)),
            Self::Neighbour { dx, dy, is } => is.contains(cell(*dx, *dy)),
            Self::Chance(probability) => happens(*probability),
            Self::All(parts) => parts.iter().fold(true, |all, part| part.holds(neighbourhood, cell, happens) & all),
            Self::Any(parts) => parts.iter().fold(false, |any, part| part.holds(neighbourhood, cell, happens) | any),
            Self::Not(inner) => !inner.holds(neighbourhood, cell, happens),
        }
    }

    /// Whether the condition holds in empty space; `None` if that is up to chance.
    pub(super) fn on_background(&self, neighbourhood: &Neighbourhood) -> Option<bool> {
        let settle = |parts: &[Self], decisive: bool| {
            let outcomes: Vec<_> = parts.iter().map(|part| part.on_background(neighbourhood)).collect();
            match outcomes.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!outcomes.contains(&None)).then_some(!decisive),
            }
        };
        let (negative, positive) = neighbourhood.count_limits();
        match self {
            Self::Count { of, is } => Some(is.contains(if of.contains(0) { negative + positive } else { 0 })),
            Self::Sum(is) => Some(is.contains(0)),
            Self::Highest(is) | Self::Neighbour { is, .. } => Some(is.contains(0)),
            Self::Chance(probability) => probability.foregone(),
            Self::All(parts) => settle(parts, false),
            Self::Any(parts) => settle(parts, true),
            Self::Not(inner) => inner.on_background(neighbourhood).map(|holds| !holds),
        }
    }

    /// The tests at the tips of this condition, in order.
    pub(crate) fn tests(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
            Self::Not(inner) => inner.tests(),
            test => vec![test],
        }
    }
}
