//! Expressions, with every name resolved and every type known.

use std::sync::Arc;

use crate::{Binary, Comparison, Stencil, Unary};

/// The most variables, members of sets included, that can be in scope at once.
pub const MAX_SLOTS: usize = 64;

/// Where a variable is kept: below [`MAX_SLOTS`], and different from that of every other variable in scope.
pub type Slot = u8;

/// Where something was written. Only whoever made it knows what the numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// Which text.
    pub text: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

/// Tells one use of chance from every other. Two terms with the same site draw the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site(pub u64);

/// What kind of value an expression has. A state is a number here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A number.
    Number,
    /// True or false. Where a number is wanted, it is 1 or 0.
    Truth,
    /// A cell, or nobody.
    Cell,
}

/// An expression. Clones share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(Arc<Node>);

#[derive(Debug, PartialEq)]
struct Node {
    term: Term,
    span: Span,
    facts: Facts,
}

/// What an expression does with the expressions inside it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    /// A number that is written out.
    Number(f64),
    /// `true` or `false`.
    Truth(bool),
    /// The parameter with this index.
    Param(usize),
    /// The generation.
    Generation,
    /// The world's width.
    Width,
    /// The world's height.
    Height,
    /// A variable, or the member of a set.
    Local(Slot, Type),
    /// A function of one number.
    Unary(Unary, Expr),
    /// A function of two numbers.
    Binary(Binary, Expr, Expr),
    /// A comparison of two numbers or truths.
    Compare(Comparison, Expr, Expr),
    /// The opposite of a truth.
    Not(Expr),
    /// Whether both hold. The second is evaluated only if the first does.
    And(Expr, Expr),
    /// Whether either holds. The second is evaluated only if the first does not.
    Or(Expr, Expr),
    /// A condition, the value if it holds, and the value otherwise.
    If(Expr, Expr, Expr),
    /// True with this probability.
    Chance(Site, Expr),
    /// A number from 0 up to 1.
    Random(Site),
    /// A number from the normal distribution with mean 0 and deviation 1.
    Normal(Site),
    /// A whole number between these two, both included.
    RandomInt(Site, Expr, Expr),
    /// The cell whose turn it is.
    Here,
    /// No cell.
    Nobody,
    /// The cell so many columns right of and rows below a cell.
    At(Expr, Expr, Expr),
    /// The cell with this x and y.
    Cell(Expr, Expr),
    /// Whether two cells are the same one, or both nobody.
    Same(Expr, Expr),
    /// A cell's state.
    State(Expr),
    /// A cell's value of the field with this index.
    Field(Expr, usize),
    /// A cell's x or y.
    Position(Axis, Expr),
    /// The way from the first cell to the second along an axis, the short way round.
    Offset(Axis, Expr, Expr),
    /// A named formula, the second, as the cell that the first gives would evaluate it. It has variables of its own.
    Let(Expr, Expr),
    /// One value from all the members of a set.
    Aggregate(Aggregate),
}

/// One of the two directions of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// To the right.
    X,
    /// Down.
    Y,
}

/// Cells that can be gone over.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Set {
    /// The neighbours of a cell, with their weights.
    Neighbours(Expr, Arc<Stencil>),
    /// The other cells within a straight distance, the second, of a cell.
    Within(Expr, Expr),
    /// Every cell of a bounded world, or every live cell of an endless one.
    Cells,
}

impl Set {
    /// The cell that it lies around, if any.
    pub(crate) const fn centre(&self) -> Option<&Expr> {
        match self {
            Self::Neighbours(of, _) | Self::Within(of, _) => Some(of),
            Self::Cells => None,
        }
    }
}

/// The members of a set that pass a test.
#[derive(Clone, Debug, PartialEq)]
pub struct Members {
    /// The set.
    pub set: Set,
    /// The variable that holds each member in turn.
    pub slot: Slot,
    /// The test, if there is one.
    pub filter: Option<Expr>,
}

/// One value from all the members of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregate {
    /// What is gone over.
    pub members: Members,
    /// What is made of them.
    pub reduction: Reduction,
    /// The value if the reduction needs a member and there is none.
    pub otherwise: Option<Expr>,
}

/// How the members of a set become one value. Each expression is evaluated for each member.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reduction {
    /// Their total weight.
    Count,
    /// Whether there is one. That all pass a test is that there is none that fails it.
    Any,
    /// The weighted sum.
    Sum(Expr),
    /// The weighted mean.
    Mean(Expr),
    /// The lowest.
    Min(Expr),
    /// The highest.
    Max(Expr),
    /// The middle value, or the mean of the middle two.
    Median(Expr),
    /// The standard deviation, dividing by the number of members.
    Deviation(Expr),
    /// Gini's coefficient of inequality.
    Gini(Expr),
    /// A member with the highest first key, then second, and so on, by lot among equals. With no keys, any member.
    Best(Site, Vec<Expr>),
}

/// What is known of an expression without evaluating it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// Its type.
    pub ty: Type,
    /// The number of its terms, with named formulas written out.
    pub size: u32,
    /// How deeply its terms nest, with named formulas written out. Evaluators recurse that far.
    pub depth: u32,
    /// No less than how far from its cell it looks along either axis; `None` if only running it would tell.
    pub reach: Option<u32>,
    /// What it reads.
    pub uses: Uses,
    /// A bit for each variable that it reads and does not itself bind.
    pub(crate) locals: u64,
}

/// A set of the things that an expression can read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u8);

impl Uses {
    /// The cell whose turn it is.
    pub const HERE: Self = Self(1);
    /// A field.
    pub const FIELD: Self = Self(2);
    /// Where a cell is, or the size or shape of the world.
    pub const POSITION: Self = Self(4);
    /// The generation.
    pub const GENERATION: Self = Self(8);
    /// Chance, lots included.
    pub const CHANCE: Self = Self(16);

    /// Whether it has any of the others.
    #[inline]
    pub const fn any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

impl std::ops::BitOr for Uses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Expr {
    /// An expression. Whoever makes it sees to it that the parts have the right types and do not nest too deeply.
    pub fn new(term: Term, span: Span) -> Self {
        Self(Arc::new(Node { facts: term.facts(), term, span }))
    }

    /// What it does.
    #[inline]
    pub fn term(&self) -> &Term {
        &self.0.term
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// What is known of it.
    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.0.facts
    }

    /// The same for clones, and different for any other expression that exists.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// How many cells it stands for as an offset or a radius, if it is written out.
    fn distance(&self) -> Option<u32> {
        match self.term() {
            Term::Number(number) => Some(number.abs().ceil() as u32),
            Term::Unary(Unary::Negate, inner) => inner.distance(),
            _ => None,
        }
    }
}

impl Term {
    fn facts(&self) -> Facts {
        let (number, truth, cell) = (Facts::of(Type::Number), Facts::of(Type::Truth), Facts::of(Type::Cell));
        match self {
            Self::Number(_) | Self::Param(_) => number,
            Self::Truth(_) => truth,
            Self::Generation => number.using(Uses::GENERATION),
            Self::Width | Self::Height => number.using(Uses::POSITION),
            Self::Local(slot, ty) => Facts { locals: 1 << slot, ..Facts::of(*ty) },
            Self::Unary(_, a) | Self::State(a) => number.with([a]),
            Self::Binary(_, a, b) => number.with([a, b]),
            Self::Compare(_, a, b) | Self::And(a, b) | Self::Or(a, b) => truth.with([a, b]),
            Self::Not(a) => truth.with([a]),
            Self::If(condition, a, b) => Facts::of(a.facts().ty).with([condition, a, b]),
            Self::Chance(_, odds) => truth.using(Uses::CHANCE).with([odds]),
            Self::Random(_) | Self::Normal(_) => number.using(Uses::CHANCE),
            Self::RandomInt(_, a, b) => number.using(Uses::CHANCE).with([a, b]),
            Self::Here => cell.using(Uses::HERE),
            Self::Nobody => cell,
            Self::At(from, dx, dy) => {
                cell.with([from, dx, dy]).further(dx.distance().zip(dy.distance()).map(|(dx, dy)| dx.max(dy)))
            }
            Self::Cell(x, y) => cell.using(Uses::POSITION).with([x, y]).further(None),
            Self::Same(a, b) => truth.using(Uses::POSITION).with([a, b]),
            Self::Field(of, _) => number.using(Uses::FIELD).with([of]),
            Self::Position(_, of) => number.using(Uses::POSITION).with([of]),
            Self::Offset(_, a, b) => number.using(Uses::POSITION).with([a, b]),
            Self::Let(of, body) => {
                let uses = Uses(body.facts().uses.0 & !Uses::HERE.0) | of.facts().uses;
                let both = Facts::of(body.facts().ty).with([of, body]);
                Facts { uses, reach: body.facts().reach, ..both }.further(of.facts().reach)
            }
            Self::Aggregate(aggregate) => aggregate.facts(),
        }
    }
}

impl Aggregate {
    fn facts(&self) -> Facts {
        let own = match self.reduction {
            Reduction::Any => Facts::of(Type::Truth),
            Reduction::Best(..) => Facts::of(Type::Cell).using(Uses::CHANCE),
            _ => Facts::of(Type::Number),
        };
        let mut each = own.with(self.members.filter.iter().chain(self.reduction.values()));
        each.locals &= !(1 << self.members.slot);
        let beyond = |of: &Expr, range: Option<u32>| range.zip(of.facts().reach).map(|(a, b)| a.saturating_add(b));
        let all = match &self.members.set {
            Set::Neighbours(of, stencil) => each.further(beyond(of, Some(stencil.range()))).with([of]),
            Set::Within(of, radius) => {
                each.using(Uses::POSITION).further(beyond(of, radius.distance())).with([of, radius])
            }
            Set::Cells => each.using(Uses::POSITION).further(None),
        };
        all.with(&self.otherwise)
    }

    /// The terms that are evaluated for each member.
    pub(crate) fn size_for_each(&self) -> u32 {
        Facts::of(Type::Number).with(self.members.filter.iter().chain(self.reduction.values())).size
    }
}

impl Reduction {
    /// What is evaluated for each member that passes the test.
    pub(crate) fn values(&self) -> &[Expr] {
        match self {
            Self::Count | Self::Any => &[],
            Self::Sum(value)
            | Self::Mean(value)
            | Self::Min(value)
            | Self::Max(value)
            | Self::Median(value)
            | Self::Deviation(value)
            | Self::Gini(value) => std::slice::from_ref(value),
            Self::Best(_, keys) => keys,
        }
    }
}

impl Facts {
    const fn of(ty: Type) -> Self {
        Self { ty, size: 1, depth: 1, reach: Some(0), uses: Uses(0), locals: 0 }
    }

    fn using(self, uses: Uses) -> Self {
        Self { uses: self.uses | uses, ..self }
    }

    fn further(self, by: Option<u32>) -> Self {
        Self { reach: self.reach.zip(by).map(|(reach, by)| reach.saturating_add(by)), ..self }
    }

    fn with<'a>(self, parts: impl IntoIterator<Item = &'a Expr>) -> Self {
        parts.into_iter().map(Expr::facts).fold(self, |all, part| Self {
            ty: all.ty,
            size: all.size.saturating_add(part.size),
            depth: all.depth.max(part.depth + 1),
            reach: all.reach.zip(part.reach).map(|(a, b)| a.max(b)),
            uses: all.uses | part.uses,
            locals: all.locals | part.locals,
        })
    }

    /// Whether it has the same value for every cell of one world.
    pub(crate) fn is_shared(&self) -> bool {
        self.locals == 0 && !self.uses.any(Uses::HERE | Uses::CHANCE)
    }
}
