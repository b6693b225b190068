//! The two ways in which expressions change cells.

use crate::{Expr, Members, Set, Slot};

/// What a cell holds that can be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Its state.
    State,
    /// Its value of the field with this index.
    Field(usize),
}

/// One step of a turn. Each sees the changes before it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Statement {
    /// Gives a variable a value, for the first time or again.
    Let(Slot, Expr),
    /// Gives a cell, the first, a new state or field value, the second. Beyond a closed edge it does nothing.
    Assign(Expr, Target, Expr),
    /// Two cells exchange their states and fields. Beyond a closed edge it does nothing.
    Swap(Expr, Expr),
    /// A condition, what is done if it holds, and what is done otherwise.
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// Statements for each member. The members are fixed before the first is visited.
    For(Members, crate::Span, Vec<Statement>),
    /// Statements that are run so many times, rounded down.
    Repeat(Expr, Vec<Statement>),
}

impl Statement {
    /// Its own expressions, without those of the statements inside it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let parts = match self {
            Self::Let(_, a) | Self::If(a, ..) | Self::Repeat(a, _) => [Some(a), None, None],
            Self::Assign(a, _, b) | Self::Swap(a, b) => [Some(a), Some(b), None],
            Self::For(Members { set, filter, .. }, ..) => match set {
                Set::Neighbours(of, _) => [Some(of), None, filter.as_ref()],
                Set::Within(of, radius) => [Some(of), Some(radius), filter.as_ref()],
                Set::Cells => [None, None, filter.as_ref()],
            },
        };
        parts.into_iter().flatten()
    }

    /// Visits this statement and every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let (first, second) = match self {
            Self::If(_, then, otherwise) => (&then[..], &otherwise[..]),
            Self::For(.., body) | Self::Repeat(_, body) => (&body[..], &[][..]),
            _ => return,
        };
        first.iter().chain(second).for_each(|statement| statement.walk(visit));
    }
}

/// One way for a cell's state to change.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// What must hold; by default, nothing.
    pub when: Option<Expr>,
    /// The next state.
    pub to: Expr,
}

/// A cell's next state and fields, all worked out from the world as it stands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// What must hold for the cell to change at all.
    pub when: Option<Expr>,
    /// The first that holds gives the next state. With none, the state stays.
    pub clauses: Vec<Clause>,
    /// The index and the next value of each field that changes, each at most once.
    pub fields: Vec<(usize, Expr)>,
    /// Whether arithmetic on fields has 64 bits, as in a start, and not 32.
    pub is_precise: bool,
}

impl Update {
    /// Every expression in it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let clauses = self.clauses.iter().flat_map(|clause| clause.when.iter().chain([&clause.to]));
        self.when.iter().chain(clauses).chain(self.fields.iter().map(|(_, next)| next))
    }
}
