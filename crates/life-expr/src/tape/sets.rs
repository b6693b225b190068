//! Aggregates as operations on rows: a set is written out, member by member.

use super::cells::{Cases, Offset, moved};
use super::forms::Form;
use super::graph::{Lane, Property};
use super::lower::Lowering;
use crate::dice::Draw;
use crate::maths::rounded;
use crate::stencil::Summation;
use crate::walk::{offsets_within, places_within};
use crate::{Aggregate, Binary, Comparison, Expr, Joins, Members, Reduction, Set, Shape, Stencil, Unary};

/// The most places that are looked at for the cells within a distance.
const MAX_PLACES: f64 = 16_384.0;

/// A set's members, each with the number of its round.
struct Listed<'a> {
    members: &'a Members,
    places: Vec<(u64, Offset)>,
    outer: Draw,
    sees_outside: bool,
}

impl Lowering<'_, '_> {
    pub(super) fn aggregate(&mut self, aggregate: &Aggregate, single: bool) -> Option<Form> {
        self.of_cell(aggregate.members.set.centre()?, single, &mut |this, at| {
            let (value, is_empty) =
                this.over_set(aggregate, at, |this, listed| this.reduce(listed, &aggregate.reduction))?;
            let Some(otherwise) = &aggregate.otherwise else {
                this.doubt_if(&is_empty);
                return Some(value);
            };
            let otherwise = this.only_if(&is_empty, |this| this.number(otherwise))?;
            Some(this.graph.select(single, &is_empty, &otherwise, &value))
        })
    }

    /// Lists the set around a cell, and enters a loop over it.
    fn over_set<T>(
        &mut self,
        aggregate: &Aggregate,
        at: Offset,
        lower: impl FnOnce(&mut Self, &Listed) -> Option<T>,
    ) -> Option<T> {
        let (members, shape) = (&aggregate.members, self.space.shape());
        let (rounds, steps): (f64, Vec<_>) = match &members.set {
            Set::Neighbours(_, stencil) => {
                let steps = (0..).zip(stencil.taps()).map(|(index, tap)| (index, tap.dx.into(), tap.dy.into()));
                (stencil.taps().len() as f64, steps.collect())
            }
            Set::Within(_, radius) if shape.joins != Joins::Twisted => {
                let Form::Constant(radius) = self.finite(radius)? else { return None };
                // Around a cell past a closed edge, the reference looks further.
                if at != (0, 0) && shape.joins == Joins::Closed && shape.window(radius) != Shape::ENDLESS.window(radius)
                {
                    return None;
                }
                let places = Some(places_within(shape, radius)).filter(|&places| places <= MAX_PLACES)?;
                (places, offsets_within(shape, radius).collect())
            }
            _ => return None,
        };
        let places =
            steps.into_iter().map(|(index, dx, dy)| Some((index, moved(at, dx, dy)?))).collect::<Option<_>>()?;
        let sees_outside =
            matches!(members.set, Set::Neighbours(..)) && !matches!(aggregate.reduction, Reduction::Best(..));
        let outer = (self.times, self.rounds);
        self.times *= rounds;
        if self.times * f64::from(aggregate.size_for_each()) > self.context.max_work {
            return None;
        }
        let value = lower(self, &Listed { members, places, outer: outer.1, sees_outside });
        (self.times, self.rounds) = outer;
        value
    }

    /// Makes one of the listed cells the member, and gives whether it passes the test.
    fn admits(&mut self, listed: &Listed, index: usize) -> Option<Form> {
        self.has_room()?;
        let (round, at) = listed.places[index];
        self.rounds = listed.outer.round(round);
        self.set_member(listed.members, at);
        let is_inside = match listed.sees_outside || self.space.shape().has_no_outside() {
            true => Form::TRUE,
            false => Form::bytes(self.graph.cells(Property::IsInside, Lane::Byte, at, &[]), 2),
        };
        let Some(filter) = &listed.members.filter else { return Some(is_inside) };
        let passes = self.only_if(&is_inside, |this| this.number(filter))?;
        Some(self.graph.and(&is_inside, &passes))
    }

    pub(super) fn set_member(&mut self, members: &Members, at: Offset) {
        let slot = usize::from(members.slot);
        self.locals.resize(self.locals.len().max(slot + 1), at);
        self.locals[slot] = at;
    }

    /// A member's value, or 1 if there is none to take; and `absent` if it fails the test.
    fn member(&mut self, listed: &Listed, index: usize, value: Option<&Expr>, absent: f64) -> Option<Form> {
        let is_member = self.admits(listed, index)?;
        let Some(value) = value else { return Some(is_member) };
        let number = self.only_if(&is_member, |this| this.number(value))?;
        Some(self.graph.select(self.has_single(value), &is_member, &number, &Form::Constant(absent)))
    }

    /// Combines the members in reading order, with 64 bits.
    fn fold(&mut self, listed: &Listed, value: Option<&Expr>, function: Binary, start: f64) -> Option<Form> {
        // The lowest or highest of 32-bit values is one of them.
        let single = function != Binary::Add && value.is_some_and(|value| self.has_single(value));
        (0..listed.places.len()).try_fold(Form::Constant(start), |so_far, index| {
            let member = self.member(listed, index, value, start)?;
            Some(self.graph.binary(function, single, &so_far, &member))
        })
    }

    /// The sum of a value, or of 1, and whether it has 32 bits.
    fn sum(&mut self, listed: &Listed, value: Option<&Expr>) -> Option<(Form, bool)> {
        let Set::Neighbours(_, stencil) = &listed.members.set else {
            return Some((self.fold(listed, value, Binary::Add, 0.0)?, false));
        };
        if value.is_none() && listed.members.filter.is_none() {
            return Some((Form::Constant(stencil.total_weight()), false));
        }
        let single = value.is_some_and(|value| self.has_single(value));
        Some((Stencil::sum(stencil, &mut Weighing { lowering: self, listed, value, single }).ok()?, single))
    }

    /// The value, and whether it needed a member and had none.
    fn reduce(&mut self, listed: &Listed, reduction: &Reduction) -> Option<(Form, Form)> {
        let value = reduction.values().first();
        let (function, start) = match reduction {
            Reduction::Count | Reduction::Sum(_) => return Some((self.sum(listed, value)?.0, Form::FALSE)),
            Reduction::Any => return Some((self.fold(listed, None, Binary::Max, 0.0)?, Form::FALSE)),
            Reduction::Mean(_) => {
                let ((weight, _), (sum, single)) = (self.sum(listed, None)?, self.sum(listed, value)?);
                let is_empty = self.graph.compare(Comparison::Equal, false, &weight, &Form::FALSE);
                return Some((self.graph.binary(Binary::Divide, single, &sum, &weight), is_empty));
            }
            Reduction::Min(_) => (Binary::Min, f64::INFINITY),
            Reduction::Max(_) => (Binary::Max, f64::NEG_INFINITY),
            _ => return None,
        };
        let extreme = self.fold(listed, value, function, start)?;
        let extreme = self.graph.binary(Binary::Add, self.has_single(value?), &extreme, &Form::FALSE);
        Some((extreme, self.fold(listed, None, Binary::Max, 0.0)?.not()))
    }

    /// Which member around a cell is the best: by lot among those that share the highest keys.
    pub(super) fn best(&mut self, aggregate: &Aggregate, at: Offset) -> Option<Cases<Option<Offset>>> {
        let Reduction::Best(site, keys) = &aggregate.reduction else { return None };
        self.over_set(aggregate, at, |this, listed| {
            let (mut is_top, mut values) = (Vec::new(), vec![Vec::new(); keys.len()]);
            for index in 0..listed.places.len() {
                is_top.push(this.admits(listed, index)?);
                for (key, values) in keys.iter().zip(&mut values) {
                    values.push(this.only_if(&is_top[index], |this| this.finite(key))?);
                }
            }
            let (unit, graph) = (this.unit(listed.outer, *site), &mut this.graph);
            for values in values {
                let lowest = Form::Constant(f64::NEG_INFINITY);
                let top = is_top.iter().zip(&values).fold(lowest.clone(), |top, (is_top, value)| {
                    let value = graph.select(false, is_top, value, &lowest);
                    graph.binary(Binary::Max, false, &top, &value)
                });
                for (is_top, value) in is_top.iter_mut().zip(&values) {
                    let is_equal = graph.compare(Comparison::Equal, false, value, &top);
                    *is_top = graph.and(is_top, &is_equal);
                }
            }
            let mut before = vec![Form::FALSE];
            for (index, is_top) in is_top.iter().enumerate() {
                before.push(graph.binary(Binary::Add, false, &before[index], is_top));
            }
            let equals = &before[is_top.len()];
            let lot = graph.binary(Binary::Multiply, false, &unit, equals);
            let lot = graph.unary(Unary::Floor, false, &lot);
            let lot = if is_top.len() <= 256 { graph.below(&lot, is_top.len().max(1)) } else { lot };
            let mut cases = vec![(graph.compare(Comparison::Equal, false, equals, &Form::FALSE), None)];
            for ((is_top, before), &(_, at)) in is_top.iter().zip(&before).zip(&listed.places) {
                let is_drawn = graph.compare(Comparison::Equal, false, before, &lot);
                cases.push((graph.and(is_top, &is_drawn), Some(at)));
            }
            Some(cases)
        })
    }
}

struct Weighing<'a, 'b, 'c> {
    lowering: &'a mut Lowering<'b, 'c>,
    listed: &'a Listed<'a>,
    value: Option<&'a Expr>,
    single: bool,
}

impl Summation for Weighing<'_, '_, '_> {
    type Value = Form;
    type Error = ();

    fn member(&mut self, index: usize) -> Result<Form, ()> {
        self.lowering.member(self.listed, index, self.value, 0.0).ok_or(())
    }

    fn constant(&mut self, number: f64) -> Form {
        Form::Constant(rounded(self.single, number))
    }

    fn add(&mut self, a: Form, b: Form) -> Form {
        self.lowering.graph.binary(Binary::Add, self.single, &a, &b)
    }

    fn multiply(&mut self, a: Form, b: Form) -> Form {
        self.lowering.graph.binary(Binary::Multiply, self.single, &a, &b)
    }
}
