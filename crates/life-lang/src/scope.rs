//! Compiling texts against the names of one rule.

use std::sync::Arc;

use life_expr::{Expr, Slot, Span, Statement, Type};

use crate::check::Checker;
use crate::names::Table;
use crate::{MAX_LETS, MAX_TERMS_IN_ALL, Names, Result, Text, parse};

/// Where a text is used, which decides what it may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Context {
    /// In a rule, where it is one cell's turn. Short forms go over that cell's neighbours.
    Cell,
    /// In a setup. It is no cell's turn, and short forms go over all cells.
    Setup,
    /// In a measure or a stop condition: as in a setup, but with statistics and without chance.
    Measure,
    /// Apart from any world.
    Constant,
}

/// What a formula must give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Want {
    /// A number.
    Number,
    /// True or false.
    Truth,
    /// A state's number or, if there are two states, a truth.
    State,
    /// Either.
    NumberOrTruth,
}

/// The names of a rule, and the texts that have been compiled against them.
///
/// It is cheap to clone. A clone understands every [`Span`] that was made before it, so a rule's scope can go on to
/// compile a model's texts, and then explain the faults of both.
#[derive(Clone, Debug)]
pub struct Scope {
    pub(crate) table: Arc<Table>,
    /// What [`Span::text`] counts. Those of the `let`s come first.
    pub(crate) texts: Arc<Vec<Text>>,
    /// All are there once the scope has been made.
    lets: Arc<Vec<Option<Expr>>>,
    /// The `let`s that are being compiled, each for the one before it.
    pub(crate) open_lets: Vec<usize>,
    pub(crate) used_params: Vec<bool>,
    pub(crate) used_lets: Vec<bool>,
    terms: u32,
}

impl Scope {
    /// A scope, once its `let`s are found to be sound.
    pub fn new(names: Names) -> Result<Self> {
        if let Some((_, text)) = names.lets.get(MAX_LETS) {
            return Err(text.error(&(0..0), format!("this passes the limit of {MAX_LETS} `let`s")));
        }
        let mut scope = Self {
            texts: Arc::new(names.lets.iter().map(|(_, text)| text.clone()).collect()),
            lets: Arc::new(vec![None; names.lets.len()]),
            open_lets: Vec::new(),
            used_params: vec![false; names.params.len()],
            used_lets: vec![false; names.lets.len()],
            terms: 0,
            table: Arc::new(Table::new(names)),
        };
        for index in 0..scope.lets.len() {
            scope.body_of_let(index, 0)?;
        }
        Ok(scope)
    }

    /// The names.
    pub fn names(&self) -> &Names {
        &self.table.names
    }

    /// Compiles a formula.
    pub fn formula(&mut self, text: &Text, context: Context, want: Want) -> Result<Expr> {
        self.formula_with(text, context, want, &[])
    }

    /// Compiles a formula that has variables, which its evaluator must be given. Two may share a slot.
    pub fn formula_with(
        &mut self,
        text: &Text,
        context: Context,
        want: Want,
        locals: &[(&str, Slot, Type)],
    ) -> Result<Expr> {
        let (node, index) = (parse::formula(text)?, self.span(text).text);
        let expr = Checker::new(self, index, context, 0).given(locals)?.wanted(&node, want)?;
        self.count_terms(text, expr.facts().size)?;
        Ok(expr)
    }

    /// Compiles statements.
    pub fn statements(&mut self, text: &Text, context: Context) -> Result<Vec<Statement>> {
        let (lines, index) = (parse::statements(text)?, self.span(text).text);
        let (statements, terms) = Checker::new(self, index, context, 0).program(&lines)?;
        self.count_terms(text, terms)?;
        Ok(statements)
    }

    /// Remembers a text, which need not be a formula, and gives the span of all of it.
    pub fn span(&mut self, text: &Text) -> Span {
        Arc::make_mut(&mut self.texts).push(text.clone());
        Span { text: self.texts.len() as u32 - 1, start: 0, end: text.as_str().len() as u32 }
    }

    /// Whether any text so far names the parameter with this index.
    pub fn uses_param(&self, index: usize) -> bool {
        self.used_params.get(index) == Some(&true)
    }

    /// Whether any text so far names the `let` with this index.
    pub fn uses_let(&self, index: usize) -> bool {
        self.used_lets.get(index) == Some(&true)
    }

    /// Compiles a `let` when it is first asked for, which is `depth` levels into another.
    pub(crate) fn body_of_let(&mut self, index: usize, depth: u32) -> Result<Expr> {
        if let Some(body) = &self.lets[index] {
            return Ok(body.clone());
        }
        let text = self.texts[index].clone();
        let node = parse::formula(&text)?;
        self.open_lets.push(index);
        let body = Checker::new(self, index as u32, Context::Cell, depth).value(&node)?;
        self.open_lets.pop();
        self.count_terms(&text, body.facts().size)?;
        Arc::make_mut(&mut self.lets)[index] = Some(body.clone());
        Ok(body)
    }

    fn count_terms(&mut self, text: &Text, terms: u32) -> Result<()> {
        if self.terms + terms > MAX_TERMS_IN_ALL {
            let message = format!("with this one, the formulas pass the limit of {MAX_TERMS_IN_ALL} terms in all");
            return Err(text.error(&(0..text.as_str().len()), message));
        }
        self.terms += terms;
        Ok(())
    }
}
