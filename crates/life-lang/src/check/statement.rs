//! Statements.

use life_expr::{Binary, Expr, Set, Statement, Target, Term, Type, Uses};

use super::Checker;
use super::name::{BuiltIn, Meaning};
use crate::names::Named;
use crate::syntax::{self, Bytes, Call, Form, Line, Node};
use crate::{MAX_TERMS, Result};

impl Checker<'_> {
    /// The statements of a whole text, and the number of their terms.
    pub(crate) fn program(mut self, lines: &[Line]) -> Result<(Vec<Statement>, u32)> {
        Ok((self.block(lines, &(0..0))?, self.terms))
    }

    fn block(&mut self, lines: &[Line], at: &Bytes) -> Result<Vec<Statement>> {
        self.nested(at, |this| {
            let mut statements = Vec::new();
            for line in lines {
                this.line(line, &mut statements)?;
            }
            Ok(statements)
        })
    }

    fn line(&mut self, line: &Line, statements: &mut Vec<Statement>) -> Result<()> {
        let statement = match line {
            Line::Let(name, value) => self.declaration(name, value),
            Line::Assign(target, operator, value) => self.assignment(target, *operator, value, statements),
            Line::Act(node) => self.action(node),
            Line::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Line::For(members, body) => self.nested(&members.variable, |this| this.each(members, body)),
            Line::Repeat(times, body) => self.repetition(times, body),
        };
        statements.push(statement?);
        Ok(())
    }

    /// Counts an expression's terms towards the limit of the whole text.
    fn counted(&mut self, expr: Expr, at: &Bytes) -> Result<Expr> {
        self.terms += expr.facts().size;
        if self.terms > MAX_TERMS { Err(self.text.too_large(at)) } else { Ok(expr) }
    }

    fn part(&mut self, node: &Node, check: impl FnOnce(&mut Self, &Node) -> Result<Expr>) -> Result<Expr> {
        let expr = check(self, node)?;
        self.counted(expr, &node.bytes)
    }

    fn declaration(&mut self, name: &Bytes, value: &Node) -> Result<Statement> {
        self.refuse_hiding_the_cell(name)?;
        let (value, word) = (self.part(value, Self::value)?, self.word(name).to_owned());
        Ok(Statement::Let(self.declare(&word, value.facts().ty, true, name)?, value))
    }

    fn branch(&mut self, condition: &Node, then: &[Line], otherwise: &[Line]) -> Result<Statement> {
        let at = &condition.bytes;
        Ok(Statement::If(self.part(condition, Self::truth)?, self.block(then, at)?, self.block(otherwise, at)?))
    }

    fn repetition(&mut self, times: &Node, body: &[Line]) -> Result<Statement> {
        Ok(Statement::Repeat(self.part(times, Self::number)?, self.block(body, &times.bytes)?))
    }

    fn each(&mut self, written: &syntax::Members, body: &[Line]) -> Result<Statement> {
        let (members, at) = (self.members(written)?, &written.set.bytes);
        let of_set = match &members.set {
            Set::Neighbours(cell, _) => vec![cell],
            Set::Within(cell, radius) => vec![cell, radius],
            _ => Vec::new(),
        };
        for expr in of_set.into_iter().chain(&members.filter) {
            self.counted(expr.clone(), at)?;
        }
        Ok(Statement::For(members, self.span(at), self.block(body, at)?))
    }

    fn assignment(
        &mut self,
        target: &Node,
        operator: Option<Binary>,
        value: &Node,
        statements: &mut Vec<Statement>,
    ) -> Result<Statement> {
        let (at, whole) = (&target.bytes, &(target.bytes.start..value.bytes.end));
        let Form::Name(of, name) = &*target.form else { return Err(self.unassignable(at)) };
        let of = of.as_ref().map(|of| self.cell(of)).transpose()?;
        let part = match self.meaning(name, of.is_some())? {
            Meaning::Local(slot, ty) if self.locals.iter().any(|local| local.slot == slot && local.is_assignable) => {
                let value = match operator {
                    Some(operator) => self.arithmetic(operator, target, value, whole)?,
                    None => self.typed(value, ty)?,
                };
                return Ok(Statement::Let(slot, self.counted(value, whole)?));
            }
            Meaning::BuiltIn(BuiltIn::State) => Target::State,
            Meaning::Named(Named::Field(index)) => Target::Field(index),
            _ => return Err(self.unassignable(at)),
        };
        let cell = self.subject(of, at)?;
        let mut cell = self.counted(cell, at)?;
        let value = self.nested(at, |this| {
            let Some(operator) = operator else {
                return if part == Target::State { this.state(value) } else { this.number(value) };
            };
            // The cell that is read must be the one that is written, so it is drawn only once.
            if cell.facts().uses.any(Uses::CHANCE) {
                let slot = this.declare("", Type::Cell, false, at)?;
                statements.push(Statement::Let(slot, cell.clone()));
                cell = Expr::new(Term::Local(slot, Type::Cell), cell.span());
            }
            let old = if let Target::Field(index) = part {
                Term::Field(cell.clone(), index)
            } else {
                Term::State(cell.clone())
            };
            let (old, change) = (this.make(old, at)?, this.number(value)?);
            this.binary(operator, old, change, whole)
        })?;
        Ok(Statement::Assign(cell, part, self.counted(value, whole)?))
    }

    fn unassignable(&self, at: &Bytes) -> life_source::Diagnostic {
        self.about(at, "cannot be given a value")
            .with_help("only a cell's `state`, its fields and a variable from a `let` statement can")
    }

    fn action(&mut self, node: &Node) -> Result<Statement> {
        let at = &node.bytes;
        let help = match &*node.form {
            Form::Call(call) if self.word(&call.name) == "swap" => return self.swap(call, at),
            Form::Compare(..) => "write `=` to assign; `==` compares",
            _ => "a statement assigns with `=`, or is a `let`, `if`, `for`, `repeat` or `swap`",
        };
        self.value(node)?;
        Err(self.about(at, "is a value, and does nothing").with_help(help))
    }

    fn swap(&mut self, call: &Call, at: &Bytes) -> Result<Statement> {
        let ([other], None, None) = (&call.arguments[..], &call.members, &call.otherwise) else {
            let error = self.text.error(at, "`swap` takes one cell");
            return Err(error.with_help("write `swap(o)`, or `a.swap(b)` for two other cells"));
        };
        let of = call.of.as_ref().map(|of| self.cell(of)).transpose()?;
        let cell = self.subject(of, at)?;
        Ok(Statement::Swap(self.counted(cell, at)?, self.part(other, Self::cell)?))
    }
}
