//! Running statements, which change the world as they go.

use super::sets::{Group, Visit};
use super::{Evaluator, Outcome};
use crate::{Cause, Cell, Expr, Fault, Members, Shape, SpaceMut, Span, Statement, Target, Value};

impl Evaluator<'_> {
    /// Runs statements as the turn with this number, for a cell or for none. A fault leaves what was done before it.
    pub fn run(
        &mut self,
        space: &mut dyn SpaceMut,
        statements: &[Statement],
        cell: Option<Cell>,
        turn: u64,
    ) -> Result<(), Fault> {
        self.begin(cell);
        (self.dice, self.is_single, self.may_write) = (self.context.dice.turn(turn), false, true);
        self.block(space, statements).map_err(|fault| *fault)
    }

    fn block(&mut self, space: &mut dyn SpaceMut, statements: &[Statement]) -> Outcome<()> {
        statements.iter().try_for_each(|statement| self.statement(space, statement))
    }

    fn statement(&mut self, space: &mut dyn SpaceMut, statement: &Statement) -> Outcome<()> {
        match statement {
            Statement::Let(slot, value) => {
                let value = self.value(space, value)?;
                self.set_local(*slot, value);
            }
            Statement::Assign(cell, Target::State, value) => {
                if let Some(cell) = self.target(space, cell)? {
                    let state = self.state(space, value)?;
                    self.set_state(space, cell, state, value.span())?;
                }
            }
            Statement::Assign(cell, Target::Field(index), value) => {
                if let Some(cell) = self.target(space, cell)? {
                    let value = self.field_value(space, value)?;
                    space.set_field(*index, cell, value);
                    self.shared.clear();
                }
            }
            Statement::Swap(a, b) => {
                if let (Some(first), Some(second)) = (self.target(space, a)?, self.target(space, b)?) {
                    self.swap(space, first, second, b.span())?;
                }
            }
            Statement::If(condition, then, otherwise) => {
                let branch = if self.truth(space, condition)? { then } else { otherwise };
                self.block(space, branch)?;
            }
            Statement::For(members, span, body) => self.in_loop(|this| this.for_loop(space, members, *span, body))?,
            Statement::Repeat(times, body) => {
                let (rounds, outer) = (self.finite(space, times)?.floor().max(0.0), self.rounds);
                self.in_loop(|this| {
                    this.repeat(rounds, terms(body), times.span())?;
                    (0..rounds as u64).try_for_each(|index| {
                        this.round(outer, index, times.span())?;
                        this.block(space, body)
                    })
                })?;
            }
        }
        Ok(())
    }

    fn for_loop(&mut self, space: &mut dyn SpaceMut, members: &Members, span: Span, body: &[Statement]) -> Outcome<()> {
        let visit = Visit { group: self.group(space, &members.set)?, members, span, outer: self.rounds };
        self.enter(space, visit, terms(body).saturating_add(members.filter.as_ref().map_or(0, |f| f.facts().size)))?;
        let mut fixed = Vec::new();
        let everywhere =
            space.shape().size().filter(|_| matches!(visit.group, Group::Cells) && members.filter.is_none());
        if everywhere.is_none() {
            self.for_each(space, visit, false, &mut |this, index, cell| this.hold(&mut fixed, (index, cell), span))?;
        }
        let all = everywhere.into_iter().flat_map(|size| (0..(size[0] * size[1]) as u64).map(move |n| (n, size)));
        all.map(|(index, size)| (index, Shape::nth(size, index))).chain(fixed).try_for_each(|(index, cell)| {
            self.round(visit.outer, index, span)?;
            self.set_local(members.slot, Value::Cell(cell));
            self.block(space, body)
        })
    }

    /// The cell that a statement writes; `None` past a closed edge.
    fn target(&mut self, space: &dyn SpaceMut, cell: &Expr) -> Outcome<Option<Cell>> {
        Ok(space.resolve(self.cell(space, cell)?))
    }

    fn set_state(&mut self, space: &mut dyn SpaceMut, cell: Cell, state: u8, span: Span) -> Outcome<()> {
        self.shared.clear();
        if space.set_state(cell, state) { Ok(()) } else { self.fault(Cause::Memory, span) }
    }

    fn swap(&mut self, space: &mut dyn SpaceMut, a: Cell, b: Cell, span: Span) -> Outcome<()> {
        for index in 0..space.fields() {
            let values = (space.field(index, a), space.field(index, b));
            space.set_field(index, a, values.1);
            space.set_field(index, b, values.0);
        }
        let states = (space.state(a), space.state(b));
        self.set_state(space, a, states.1, span)?;
        self.set_state(space, b, states.0, span)
    }
}

/// The terms in one round of a loop, the round itself included.
fn terms(body: &[Statement]) -> u32 {
    let mut terms = 1u32;
    for statement in body {
        statement.walk(&mut |inner| terms = inner.expressions().fold(terms, |n, e| n.saturating_add(e.facts().size)));
    }
    terms
}
