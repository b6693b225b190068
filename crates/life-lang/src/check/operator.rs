//! Arithmetic, comparisons, logic and choices.

use life_expr::{Binary, Comparison, Expr, Term, Type, Unary};

use super::Checker;
use crate::Result;
use crate::syntax::{Bytes, Node};

impl Checker<'_> {
    pub(super) fn negation(&mut self, a: &Node, at: &Bytes) -> Result<Expr> {
        let a = self.number(a)?;
        match *a.term() {
            Term::Number(number) => self.constant(-number, at),
            _ => self.make(Term::Unary(Unary::Negate, a), at),
        }
    }

    pub(super) fn opposite(&mut self, a: &Node, at: &Bytes) -> Result<Expr> {
        let a = self.truth(a)?;
        self.make(Term::Not(a), at)
    }

    pub(super) fn arithmetic(&mut self, operator: Binary, a: &Node, b: &Node, at: &Bytes) -> Result<Expr> {
        let (a, b) = (self.number(a)?, self.number(b)?);
        self.binary(operator, a, b, at)
    }

    pub(super) fn logic(&mut self, join: fn(Expr, Expr) -> Term, a: &Node, b: &Node, at: &Bytes) -> Result<Expr> {
        let (a, b) = (self.truth(a)?, self.truth(b)?);
        self.make(join(a, b), at)
    }

    pub(super) fn choice(
        &mut self,
        condition: &Node,
        [first, second]: [&Node; 2],
        at: &Bytes,
        branch: fn(&mut Self, &Node) -> Result<Expr>,
    ) -> Result<Expr> {
        let (condition, a, b) = (self.truth(condition)?, branch(self, first)?, branch(self, second)?);
        if a.facts().ty != b.facts().ty {
            return Err(self.unlike([(first, &a), (second, &b)]));
        }
        self.make(Term::If(condition, a, b), at)
    }

    /// `a < b < c` is `a < b and b < c`.
    pub(super) fn comparisons(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Result<Expr> {
        let mut left = (first, self.value(first)?);
        let mut all = None;
        for (comparison, node) in rest {
            let right = self.value(node)?;
            let link = self.comparison(*comparison, [(left.0, &left.1), (node, &right)])?;
            all = Some(match all {
                Some(so_far) => self.make(Term::And(so_far, link), &(first.bytes.start..node.bytes.end))?,
                None => link,
            });
            left = (node, right);
        }
        Ok(all.unwrap_or(left.1))
    }

    fn comparison(&self, comparison: Comparison, sides: [(&Node, &Expr); 2]) -> Result<Expr> {
        let [(first, a), (second, b)] = sides;
        let at = &(first.bytes.start..second.bytes.end);
        self.refuse_state_as_edge(sides)?;
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if let Some((node, side)) = sides.iter().find(|(_, side)| is_order && side.facts().ty != Type::Number) {
            return Err(self.mismatch(node, side.facts().ty, Type::Number));
        }
        match (a.facts().ty, comparison) {
            (ty, _) if ty != b.facts().ty => Err(self.unlike(sides)),
            (Type::Cell, Comparison::Equal) => self.make(Term::Same(a.clone(), b.clone()), at),
            (Type::Cell, _) => self.make(Term::Not(self.make(Term::Same(a.clone(), b.clone()), at)?), at),
            _ => self.make(Term::Compare(comparison, a.clone(), b.clone()), at),
        }
    }

    /// The error for two values that should be of one type. A cell is the likelier slip, and then the second.
    fn unlike(&self, [(first, a), (second, b)]: [(&Node, &Expr); 2]) -> life_source::Diagnostic {
        match (a.facts().ty, b.facts().ty) {
            (Type::Cell, other) => self.mismatch(first, Type::Cell, other),
            (needed, found) => self.mismatch(second, found, needed),
        }
    }
}
