//! Refusing what is well typed, but nearly always meant as something else.

use life_expr::{Binary, Expr, Members, Set, Term, Type, Unary, Uses};

use super::Checker;
use super::name::{BUILT_IN, Meaning};
use crate::Result;
use crate::names::Named;
use crate::syntax::{self, Bytes, Call, Form, Node};

impl Checker<'_> {
    /// `sum(fire)` would add up the state's number, whatever the members are.
    pub(super) fn refuse_state_as_value(&self, value: &Node) -> Result<()> {
        if !self.names_a_state(value) {
            return Ok(());
        }
        let state = self.text.quote(&value.bytes);
        Err(self
            .about(&value.bytes, "is a state, which is the same for every member")
            .with_help(format!("write `count({state})` for their number, or `mean(state == {state})` for their share")))
    }

    /// `sum(u for n in neighbours)` would add up the asking cell's own value.
    pub(super) fn refuse_own_value(&self, value: &Node, variable: &Bytes) -> Result<()> {
        let is_bare = matches!(*value.form, Form::Name(None, _));
        if !is_bare || !self.meaning_of(value).is_some_and(|meaning| meaning.is_of_a_cell() && !meaning.is_set()) {
            return Ok(());
        }
        let (name, variable) = (self.text.quote(&value.bytes), self.word(variable));
        Err(self
            .about(&value.bytes, "is not said of the member")
            .with_help(format!("write `{variable}.{name}`, or `self.{name}` for the asking cell's own")))
    }

    /// `any(state == fire for n in neighbours)` would test the asking cell each time. A chance differs each time.
    pub(super) fn refuse_unused_member<'e>(
        &self,
        written: &syntax::Members,
        members: &'e Members,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<()> {
        let parts: Vec<_> = parts.into_iter().chain(&members.filter).map(Expr::facts).collect();
        let differs = parts.iter().any(|part| part.reads_local(members.slot) || part.uses.any(Uses::CHANCE));
        if differs || !parts.iter().any(|part| part.uses.any(Uses::HERE)) {
            return Ok(());
        }
        let help = format!("a bare name is the asking cell's; write `{}.state`", self.word(&written.variable));
        Err(self.about(&written.variable, "is never used, so every member would give the same").with_help(help))
    }

    /// In `count(c in cells if any(fire))`, the short form would go over the world and not over `c`'s neighbours.
    pub(super) fn refuse_unclear_set(&self, call: &Call, members: &Members, at: &Bytes) -> Result<()> {
        let mut outer =
            self.locals.iter().filter(|it| it.ty == Type::Cell && !it.is_assignable && it.slot != members.slot);
        let is_world = members.set == Set::Cells && !self.is_set(&call.arguments[0]);
        let Some(member) = outer.next_back().filter(|_| is_world) else { return Ok(()) };
        let (name, owner) =
            (self.word(&call.name), if member.name.is_empty() { String::new() } else { format!("{}.", member.name) });
        let help = format!("write `{name}(n in {owner}neighbours if ...)` or `{name}(n in cells if ...)`");
        Err(self.about(at, "could mean a member's neighbours or the whole world").with_help(help))
    }

    /// `count(u)` would count the cells whose state is the asking cell's `u`.
    pub(super) fn refuse_field_as_state(&self, node: &Node) -> Result<()> {
        let Some(Meaning::Named(Named::Field(_))) = self.meaning_of(node) else { return Ok(()) };
        let help = format!("write a test, such as `{} > 0`", self.text.quote(&node.bytes));
        Err(self.about(&node.bytes, "is a field, but a state or a test is needed here").with_help(help))
    }

    /// The state that `count` looks for must be whole, and the same for every member.
    pub(super) fn refuse_unsteady_state(&self, node: &Node, state: &Expr) -> Result<()> {
        let written = self.text.quote(&node.bytes);
        if draws_each_time(state) {
            let error = self.about(&node.bytes, "would be drawn again for each member");
            return Err(error.with_help("give it a name with `let`, which is drawn once"));
        }
        let top = if let Term::Let(_, body) = state.term() { body.term() } else { state.term() };
        let is_fraction = match top {
            Term::Unary(function, _) => !matches!(function, Unary::Floor | Unary::Round),
            Term::Binary(function, ..) => *function != Binary::Remainder,
            term => matches!(term, Term::Field(..)),
        };
        if is_fraction && state.facts().uses.any(Uses::FIELD) {
            let error = self.about(&node.bytes, "comes from a field, but a state or a test is needed here");
            return Err(error.with_help(format!("write a test, such as `{written} > 0`, or `floor({written})`")));
        }
        Ok(())
    }

    /// After `let u = u + 1`, a statement that seems to change the cell would change only the variable.
    pub(super) fn refuse_hiding_the_cell(&self, name: &Bytes) -> Result<()> {
        let word = self.word(name);
        if word != "state" && !self.scope.names().fields.iter().any(|field| field == word) {
            return Ok(());
        }
        let help = format!("write `{word} = ...` to change the cell, or give the variable another name");
        Err(self.about(name, "is something that a cell holds, so it cannot name a variable").with_help(help))
    }

    /// With a state called `left`, `x == left` would compare a column with that state's number.
    pub(super) fn refuse_state_as_edge(&self, sides: [(&Node, &Expr); 2]) -> Result<()> {
        let hides_a_name = |node: &Node| BUILT_IN.iter().any(|(name, _)| *name == self.word(&node.bytes));
        let is_position = sides.iter().any(|(_, side)| matches!(side.term(), Term::Position(..)));
        match sides.iter().find(|(node, _)| is_position && self.names_a_state(node) && hides_a_name(node)) {
            Some((node, _)) => Err(self.about(&node.bytes, "is a state in this rule").with_help("rename the state")),
            None => Ok(()),
        }
    }

    /// With a state called `true`, the word would not mean that state.
    pub(super) fn refuse_truth_as_name(&self, at: &Bytes) -> Result<()> {
        if self.scope.table.meanings(self.word(at)).is_empty() {
            return Ok(());
        }
        Err(self.about(at, "is a word of the language, and also a name in this rule").with_help("change that name"))
    }
}

/// Whether it has a draw outside any `let`.
fn draws_each_time(expr: &Expr) -> bool {
    match expr.term() {
        Term::Let(of, _) | Term::Unary(_, of) | Term::Not(of) => draws_each_time(of),
        Term::Binary(_, a, b) | Term::Compare(_, a, b) => draws_each_time(a) || draws_each_time(b),
        Term::If(condition, a, b) => [condition, a, b].into_iter().any(draws_each_time),
        _ => expr.facts().uses.any(Uses::CHANCE),
    }
}
