//! What a name means, bare or after a dot.

use life_expr::{Axis, Binary, Expr, Slot, Term, Type, Unary, Uses};

use super::Checker;
use crate::names::Named;
use crate::syntax::{Bytes, Form, Node};
use crate::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Local(Slot, Type),
    Named(Named),
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BuiltIn {
    State,
    Position(Axis),
    Neighbours,
    Cells,
    Generation,
    Size(Axis),
    First(Axis),
    Last(Axis),
    Here,
    Nobody,
    Pi,
}

pub(super) const BUILT_IN: [(&str, BuiltIn); 17] = [
    ("state", BuiltIn::State),
    ("x", BuiltIn::Position(Axis::X)),
    ("y", BuiltIn::Position(Axis::Y)),
    ("neighbours", BuiltIn::Neighbours),
    ("cells", BuiltIn::Cells),
    ("generation", BuiltIn::Generation),
    ("width", BuiltIn::Size(Axis::X)),
    ("height", BuiltIn::Size(Axis::Y)),
    ("left", BuiltIn::First(Axis::X)),
    ("right", BuiltIn::Last(Axis::X)),
    ("top", BuiltIn::First(Axis::Y)),
    ("bottom", BuiltIn::Last(Axis::Y)),
    ("self", BuiltIn::Here),
    ("here", BuiltIn::Here),
    ("nobody", BuiltIn::Nobody),
    ("pi", BuiltIn::Pi),
    ("neighbors", BuiltIn::Neighbours),
];

impl Meaning {
    pub(super) const fn is_set(self) -> bool {
        matches!(self, Self::Named(Named::Neighbourhood(_)) | Self::BuiltIn(BuiltIn::Neighbours | BuiltIn::Cells))
    }

    /// Whether it can follow a dot.
    pub(super) const fn is_of_a_cell(self) -> bool {
        match self {
            Self::Named(named) => named.is_of_a_cell(),
            Self::BuiltIn(BuiltIn::State | BuiltIn::Position(_)) => true,
            _ => self.is_set(),
        }
    }
}

impl Checker<'_> {
    /// A variable hides a name of the rule, which hides a built-in one.
    fn look_up(&self, word: &str, is_dotted: bool) -> Option<Meaning> {
        let local = self.locals.iter().rfind(|local| local.name == word).map(|it| Meaning::Local(it.slot, it.ty));
        let named = self.scope.table.meanings(word).iter().map(|&named| Meaning::Named(named));
        let built_in = BUILT_IN.iter().filter(|(name, _)| *name == word).map(|&(_, it)| Meaning::BuiltIn(it));
        local.into_iter().chain(named).chain(built_in).find(|meaning| !is_dotted || meaning.is_of_a_cell())
    }

    /// What a node means, if it is a known name.
    pub(super) fn meaning_of(&self, node: &Node) -> Option<Meaning> {
        let Form::Name(of, name) = &*node.form else { return None };
        self.look_up(self.word(name), of.is_some())
    }

    /// The one thing that a name means.
    pub(super) fn meaning(&self, name: &Bytes, is_dotted: bool) -> Result<Meaning> {
        self.refuse_hyphenated(name)?;
        if !is_dotted && self.repeated.iter().any(|repeated| repeated == self.word(name)) {
            return Err(self.about(name, "stands for more than one cell").with_help("give each a letter of its own"));
        }
        let meaning = self.look_up(self.word(name), is_dotted).ok_or_else(|| self.unknown_name(name, is_dotted))?;
        let mut named = self.scope.table.meanings(self.word(name)).iter().filter(|it| !is_dotted || it.is_of_a_cell());
        match (meaning, named.nth(1)) {
            (Meaning::Named(first), Some(second)) => Err(self
                .about(name, &format!("is the name of both {} and {}", first.kind(), second.kind()))
                .with_help("rename one of them")),
            _ => Ok(meaning),
        }
    }

    pub(super) fn name(&mut self, of: Option<&Node>, name: &Bytes, at: &Bytes) -> Result<Expr> {
        let of = of.map(|of| self.cell(of)).transpose()?;
        match self.meaning(name, of.is_some())? {
            Meaning::Named(Named::Let(index)) => self.named_formula(index, of, name, at),
            meaning => self.plain_name(meaning, of, at),
        }
    }

    fn plain_name(&mut self, meaning: Meaning, of: Option<Expr>, at: &Bytes) -> Result<Expr> {
        let term = match meaning {
            Meaning::Local(slot, ty) => Term::Local(slot, ty),
            Meaning::Named(Named::State(index)) => Term::Number(index as f64),
            Meaning::Named(Named::Param(index)) => {
                self.scope.used_params[index] = true;
                Term::Param(index)
            }
            Meaning::Named(Named::Field(index)) => Term::Field(self.subject(of, at)?, index),
            Meaning::BuiltIn(BuiltIn::State) => Term::State(self.subject(of, at)?),
            Meaning::BuiltIn(BuiltIn::Position(axis)) => Term::Position(axis, self.subject(of, at)?),
            Meaning::BuiltIn(BuiltIn::Generation) => Term::Generation,
            Meaning::BuiltIn(BuiltIn::Size(axis)) => size(axis),
            Meaning::BuiltIn(BuiltIn::First(axis)) => return self.first(axis, at),
            Meaning::BuiltIn(BuiltIn::Last(axis)) => {
                let beyond = self.binary(Binary::Add, self.first(axis, at)?, self.make(size(axis), at)?, at)?;
                Term::Binary(Binary::Subtract, beyond, self.constant(1.0, at)?)
            }
            Meaning::BuiltIn(BuiltIn::Here) => return self.here(at),
            Meaning::BuiltIn(BuiltIn::Nobody) => Term::Nobody,
            Meaning::BuiltIn(BuiltIn::Pi) => Term::Number(std::f64::consts::PI),
            _ => return Err(self.set_as_value(at)),
        };
        self.make(term, at)
    }

    /// The world's first column or row.
    fn first(&self, axis: Axis, at: &Bytes) -> Result<Expr> {
        let half = self.binary(Binary::Divide, self.make(size(axis), at)?, self.constant(2.0, at)?, at)?;
        self.binary(Binary::Subtract, self.constant(0.0, at)?, self.make(Term::Unary(Unary::Floor, half), at)?, at)
    }

    fn named_formula(&mut self, index: usize, of: Option<Expr>, name: &Bytes, at: &Bytes) -> Result<Expr> {
        let body = self.body_of_let(index, name)?;
        let is_anyones = !body.facts().uses.any(Uses::HERE | Uses::CHANCE);
        let cell = match (of.or_else(|| self.subject.clone()), self.context) {
            (Some(cell), _) => cell,
            // Every world has this cell.
            (None, Context::Setup | Context::Measure) if is_anyones => {
                self.make(Term::Cell(self.constant(0.0, at)?, self.constant(0.0, at)?), at)?
            }
            (None, _) => self.here(at)?,
        };
        self.make(Term::Let(cell, body), at)
    }

    pub(super) fn body_of_let(&mut self, index: usize, name: &Bytes) -> Result<Expr> {
        if self.scope.open_lets.contains(&index) {
            return Err(self.circle(index, name));
        }
        self.scope.used_lets[index] = true;
        self.scope.body_of_let(index, self.depth)
    }

    /// The cell that something is said of: the one before its dot, the member in a short form, or else `here`.
    pub(super) fn subject(&self, of: Option<Expr>, at: &Bytes) -> Result<Expr> {
        of.or_else(|| self.subject.clone()).map_or_else(|| self.here(at), Ok)
    }

    pub(super) fn here(&self, at: &Bytes) -> Result<Expr> {
        let (place, help) = match self.context {
            Context::Cell => return self.make(Term::Here, at),
            Context::Constant => return Err(self.outside_a_world(at)),
            Context::Setup => ("a setup", "name a cell, as in `cell(0, 0).state`, or write `for c in cells { ... }`"),
            Context::Measure => {
                ("a measure", "go over the cells, as in `mean(state)`, or name one: `cell(0, 0).state`")
            }
        };
        Err(self.about(at, &format!("needs a cell, and in {place} it is no cell's turn")).with_help(help))
    }
}

const fn size(axis: Axis) -> Term {
    match axis {
        Axis::X => Term::Width,
        Axis::Y => Term::Height,
    }
}
