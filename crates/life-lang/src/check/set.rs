//! Sets of cells, and the variable that holds each member.

use life_expr::{Expr, Members, Set, Term, Type};

use super::Checker;
use super::name::{BuiltIn, Meaning};
use crate::names::Named;
use crate::syntax::{self, Bytes, Form, Node};
use crate::{Context, Result};

impl Checker<'_> {
    pub(super) fn is_set(&self, node: &Node) -> bool {
        matches!(*node.form, Form::Within(..)) || self.meaning_of(node).is_some_and(Meaning::is_set)
    }

    pub(super) fn set(&mut self, node: &Node) -> Result<Set> {
        const SETS: &str = "the sets are `neighbours`, a neighbourhood's name, `cells` and `cells within r`";
        let at = &node.bytes;
        let (named, radius) = match &*node.form {
            Form::Within(set, radius) => (set, Some(radius)),
            _ => (node, None),
        };
        let Form::Name(of, name) = &*named.form else {
            return Err(self.about(&named.bytes, "is not a set").with_help(SETS));
        };
        let of = of.as_ref().map(|of| self.cell(of)).transpose()?;
        let stencil = match (self.meaning(name, of.is_some())?, radius) {
            (Meaning::BuiltIn(BuiltIn::Cells), Some(radius)) => {
                return Ok(Set::Within(self.subject(of, at)?, self.number(radius)?));
            }
            (_, Some(_)) => return Err(self.about(&named.bytes, "cannot come before `within`").with_help(SETS)),
            (Meaning::BuiltIn(BuiltIn::Cells), None) if of.is_none() => return Ok(Set::Cells),
            (Meaning::BuiltIn(BuiltIn::Neighbours), None) => &self.scope.table.neighbours,
            (Meaning::Named(Named::Neighbourhood(index)), None) => &self.scope.names().neighbourhoods[index].1,
            _ => return Err(self.about(at, "is not a set").with_help(SETS)),
        };
        Ok(Set::Neighbours(self.subject(of, at)?, stencil.clone()))
    }

    /// What a short form goes over.
    pub(super) fn usual_set(&self, of: Option<Expr>, at: &Bytes) -> Result<Set> {
        match (&of, self.context) {
            (None, Context::Setup | Context::Measure) => Ok(Set::Cells),
            _ => Ok(Set::Neighbours(self.subject(of, at)?, self.scope.table.neighbours.clone())),
        }
    }

    /// Checks `n in SET if TEST`, and leaves `n` in scope.
    pub(super) fn members(&mut self, written: &syntax::Members) -> Result<Members> {
        let (set, name) = (self.set(&written.set)?, self.word(&written.variable).to_owned());
        let slot = self.declare(&name, Type::Cell, false, &written.variable)?;
        Ok(Members { set, slot, filter: written.filter.as_ref().map(|filter| self.truth(filter)).transpose()? })
    }

    /// All the members of a set, and a variable without a name that holds each.
    pub(super) fn unnamed_members(&mut self, set: Set, at: &Bytes) -> Result<(Members, Expr)> {
        let slot = self.declare("", Type::Cell, false, at)?;
        Ok((Members { set, slot, filter: None }, self.make(Term::Local(slot, Type::Cell), at)?))
    }
}
