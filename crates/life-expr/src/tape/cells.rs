//! Terms about other cells as operations on rows. A cell is one of a few offsets, each with a truth that says where.

use super::forms::Form;
use super::graph::{Lane, Property};
use super::lower::Lowering;
use crate::dice::Draw;
use crate::space::{along, place, way};
use crate::{Cell, Expr, Joins, Term, Type};

/// The furthest that a tape looks.
const MAX_REACH: i32 = 1024;

/// Where a cell lies from the one whose turn it is.
pub(super) type Offset = (i32, i32);

/// Things of which each cell has exactly one, each with the truth that says where.
pub(super) type Cases<T> = Vec<(Form, T)>;

impl Lowering<'_, '_> {
    pub(super) fn about_cells(&mut self, term: &Term, single: bool) -> Option<Form> {
        // Unless edges are twisted, the way between two offsets is the same from every cell.
        let space = Some(self.space).filter(|space| !self.is_empty && space.shape().joins != Joins::Twisted);
        let cell = |(dx, dy): Offset| Cell { x: dx.into(), y: dy.into() };
        let mut read = |of: &Expr, property: Property, lane: Lane| {
            self.of_cell(of, single, &mut |this, at| {
                Some(Form::Real(this.graph.cells(property.clone(), lane, at, &[])))
            })
        };
        match term {
            Term::Field(of, index) => read(of, Property::Field(*index), Lane::Single),
            Term::Position(axis, of) => read(of, Property::Position(*axis), Lane::Double),
            Term::State(of) => self.of_cell(of, single, &mut |this, at| Some(this.state(at))),
            Term::Offset(axis, from, to) => self.of_cell(from, single, &mut |this, from| {
                this.of_cell(to, single, &mut |_, to| {
                    Some(Form::Constant(along(*axis, way(space?, cell(from), cell(to)))))
                })
            }),
            Term::Same(a, b) => {
                let (a, b, mut is_same) = (self.cell(a)?, self.cell(b)?, Form::FALSE);
                for ((is_a, a), (is_b, b)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
                    self.has_room()?;
                    let are_one = match a.zip(*b) {
                        Some((a, b)) => a == b || place(space?, cell(a)) == place(space?, cell(b)),
                        None => a == b,
                    };
                    if are_one {
                        let is_both = self.graph.and(is_a, is_b);
                        is_same = self.graph.or(&is_same, &is_both);
                    }
                }
                Some(is_same)
            }
            _ => None,
        }
    }

    pub(super) fn named(&mut self, at: Offset, body: &Expr) -> Option<Form> {
        let key = (body.identity(), at, self.is_single, self.times.to_bits());
        if let Some((value, doubt)) = self.named.get(&key).cloned() {
            self.doubt_if(&doubt);
            return Some(value);
        }
        let known = self.with_doubt(&Form::TRUE, |this| this.as_cell(at, |this| this.number(body)))?;
        Some(self.named.entry(key).or_insert(known).0.clone())
    }

    fn as_cell<T>(&mut self, at: Offset, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.here, self.rounds, std::mem::take(&mut self.locals));
        (self.here, self.rounds) = (at, Draw::default());
        let value = lower(self);
        (self.here, self.rounds, self.locals) = outer;
        value
    }

    /// Lowers something for each cell that an expression can give. Nobody is a doubt.
    fn each_cell<T>(&mut self, of: &Expr, lower: &mut dyn FnMut(&mut Self, Offset) -> Option<T>) -> Option<Cases<T>> {
        let mut cases = Vec::new();
        for (holds, at) in self.cell(of)?.into_iter().filter(|(holds, _)| !holds.is_false()) {
            self.has_room()?;
            match at {
                Some(at) => cases.push((holds.clone(), self.with_doubt(&holds, |this| lower(this, at))?.0)),
                None => self.doubt_if(&holds),
            }
        }
        Some(cases)
    }

    /// A number about the cell that an expression gives.
    pub(super) fn of_cell(
        &mut self,
        of: &Expr,
        single: bool,
        lower: &mut dyn FnMut(&mut Self, Offset) -> Option<Form>,
    ) -> Option<Form> {
        let mut cases = self.each_cell(of, lower)?;
        let last = cases.pop().map_or(Form::FALSE, |(_, value)| value);
        Some(cases.iter().fold(last, |rest, (holds, value)| self.graph.select(single, holds, value, &rest)))
    }

    /// The cells that an expression can give, or nobody.
    pub(super) fn cell(&mut self, expr: &Expr) -> Option<Cases<Option<Offset>>> {
        let only = |at| Some(vec![(Form::TRUE, at)]);
        let nested = match expr.term() {
            Term::Here => return only(Some(self.here)),
            Term::Nobody => return only(None),
            Term::Local(slot, Type::Cell) => return only(Some(*self.locals.get(usize::from(*slot))?)),
            Term::At(from, dx, dy) => self.each_cell(from, &mut |this, at| {
                let (Form::Constant(dx), Form::Constant(dy)) = (this.finite(dx)?, this.finite(dy)?) else {
                    return None;
                };
                only(Some(moved(at, dx.floor() as i64, dy.floor() as i64)?))
            })?,
            Term::Let(of, body) => self.each_cell(of, &mut |this, at| this.as_cell(at, |this| this.cell(body)))?,
            Term::If(condition, a, b) => {
                let holds = self.number(condition)?;
                let branches = [(holds.not(), b), (holds, a)].into_iter().filter(|(holds, _)| !holds.is_false());
                let mut lower = |(holds, branch)| Some((self.with_doubt(&holds, |this| this.cell(branch))?.0, holds));
                branches.map(|branch| lower(branch).map(|(cells, holds)| (holds, cells))).collect::<Option<_>>()?
            }
            Term::Aggregate(aggregate) if aggregate.otherwise.is_none() => {
                let of = aggregate.members.set.centre()?;
                self.each_cell(of, &mut |this, at| this.best(aggregate, at))?
            }
            _ => return None,
        };
        let mut cases = Vec::new();
        for (outer, inner) in nested {
            for (holds, at) in inner {
                self.has_room()?;
                cases.push((self.graph.and(&outer, &holds), at));
            }
        }
        Some(cases)
    }
}

/// An offset and a step more, if a tape can look that far.
pub(super) fn moved((x, y): Offset, dx: i64, dy: i64) -> Option<Offset> {
    let along =
        |at: i32, by: i64| i32::try_from(by).ok()?.checked_add(at).filter(|at| (-MAX_REACH..=MAX_REACH).contains(at));
    along(x, dx).zip(along(y, dy))
}
