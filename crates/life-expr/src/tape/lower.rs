//! From expressions to operations on rows.
//!
//! Every branch is worked out for every cell, so nothing here can fault. Instead a row of truths, the *doubt*, marks
//! the cells for which the reference might, and their rows are left to the reference.

use rustc_hash::FxHashMap;

use super::cells::Offset;
use super::forms::Form;
use super::graph::{Graph, Lane, Operand, Property};
use crate::dice::Draw;
use crate::{Binary, Comparison, Context, Evaluator, Expr, Site, Space, Term, Unary, Update, Uses};

/// Limits on the terms that are visited, the nodes and the entries of tables, past which the reference is used.
const LIMITS: [usize; 3] = [1 << 20, 1 << 15, 1 << 24];

/// Its methods give `None` for what a tape cannot do.
pub(super) struct Lowering<'a, 'b> {
    pub(super) graph: Graph,
    pub(super) space: &'a dyn Space,
    pub(super) context: Context<'b>,
    /// For what is the same in every cell.
    evaluator: &'a mut Evaluator<'b>,
    pub(super) doubt: Form,
    pub(super) here: Offset,
    pub(super) locals: Vec<Offset>,
    pub(super) rounds: Draw,
    pub(super) times: f64,
    pub(super) is_single: bool,
    /// Whether every state is taken to be 0, in a world of any shape.
    pub(super) is_empty: bool,
    /// Whether the generation or the world's content has been built in.
    pub(super) is_for_now: bool,
    /// The value and the doubt of each named formula, for each cell that it was asked of.
    pub(super) named: FxHashMap<(usize, Offset, bool, u64), (Form, Form)>,
    terms: usize,
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn new(space: &'a dyn Space, evaluator: &'a mut Evaluator<'b>) -> Self {
        let (context, times, is_single) = evaluator.standing();
        Self {
            graph: Graph::default(),
            space,
            context,
            evaluator,
            doubt: Form::FALSE,
            here: (0, 0),
            locals: Vec::new(),
            rounds: Draw::default(),
            times,
            is_single,
            is_empty: false,
            is_for_now: false,
            named: FxHashMap::default(),
            terms: 0,
        }
    }

    /// The next state, and the next value of each field that changes.
    pub(super) fn update(&mut self, update: &Update) -> Option<(Form, Vec<Operand>)> {
        self.is_single = false;
        let changes = update.when.as_ref().map_or(Some(Form::TRUE), |when| self.number(when))?;
        let (mut cases, mut is_open) = (Vec::new(), changes.clone());
        for clause in &update.clauses {
            let when = |this: &mut Self| clause.when.as_ref().map_or(Some(Form::TRUE), |when| this.number(when));
            let holds = self.only_if(&is_open, when)?;
            let applies = self.graph.and(&is_open, &holds);
            let to = self.only_if(&applies, |this| this.number(&clause.to).map(|to| this.as_state(&to)))?;
            is_open = self.graph.and(&is_open, &holds.not());
            cases.push((holds, to));
        }
        let old = self.state((0, 0));
        let new = cases.iter().rev().fold(old.clone(), |rest, (holds, to)| self.graph.select(false, holds, to, &rest));
        let state = self.graph.select(false, &changes, &new, &old);
        self.is_single = !update.is_precise;
        let mut field = |(index, next): &(usize, Expr)| {
            let new = self.only_if(&changes, |this| this.number(next))?;
            let old = Form::Real(self.graph.cells(Property::Field(*index), Lane::Single, (0, 0), &[]));
            let value = self.graph.select(true, &changes, &new, &old);
            Some(self.graph.real(&value, true))
        };
        Some((state, update.fields.iter().map(&mut field).collect::<Option<_>>()?))
    }

    /// A small form whose values are all states.
    fn as_state(&mut self, number: &Form) -> Form {
        let state = self.graph.below(number, self.context.states);
        let is_none = self.graph.compare(Comparison::NotEqual, false, &state, number);
        self.doubt_if(&is_none);
        state
    }

    pub(super) fn doubt_if(&mut self, condition: &Form) {
        self.doubt = self.graph.or(&self.doubt, condition);
    }

    /// Lowers what the reference evaluates only where a condition holds. Elsewhere its value means nothing.
    pub(super) fn only_if(&mut self, holds: &Form, lower: impl FnOnce(&mut Self) -> Option<Form>) -> Option<Form> {
        if holds.is_false() { Some(Form::FALSE) } else { self.with_doubt(holds, lower).map(|(value, _)| value) }
    }

    /// The result of `lower`, and its own doubt, which counts where the condition holds.
    pub(super) fn with_doubt<T>(
        &mut self,
        holds: &Form,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(T, Form)> {
        let outer = std::mem::replace(&mut self.doubt, Form::FALSE);
        let value = lower(self)?;
        let own = std::mem::replace(&mut self.doubt, outer);
        let counted = self.graph.and(holds, &own);
        self.doubt_if(&counted);
        Some((value, own))
    }

    pub(super) fn has_single(&self, expr: &Expr) -> bool {
        self.is_single && expr.facts().uses.any(Uses::FIELD)
    }

    pub(super) fn has_room(&mut self) -> Option<()> {
        self.terms += 1;
        let used = [self.terms, self.graph.nodes.len(), self.graph.entries];
        used.iter().zip(LIMITS).all(|(&used, most)| used <= most).then_some(())
    }

    pub(super) fn state(&mut self, at: Offset) -> Form {
        match self.is_empty {
            true => Form::FALSE,
            false => Form::bytes(self.graph.cells(Property::State, Lane::Byte, at, &[]), self.context.states),
        }
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Option<Form> {
        self.has_room()?;
        if expr.facts().is_shared() {
            return self.shared(expr);
        }
        let single = self.has_single(expr);
        let form = match expr.term() {
            Term::Unary(function, a) => self.number(a).map(|a| self.graph.unary(*function, single, &a))?,
            Term::Binary(function, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                let may_be_residue = *function == Binary::Remainder && !single && self.space.shape().size().is_some();
                let residue = may_be_residue.then(|| self.graph.residue(&a, &b)).flatten();
                residue.unwrap_or_else(|| self.graph.binary(*function, single, &a, &b))
            }
            Term::Compare(test, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                self.graph.compare(*test, single, &a, &b)
            }
            Term::Let(of, body) => self.of_cell(of, single, &mut |this, at| this.named(at, body))?,
            Term::Aggregate(aggregate) => self.aggregate(aggregate, single)?,
            Term::Not(a) => self.number(a)?.not(),
            Term::And(..) | Term::Or(..) | Term::If(..) => self.branches(expr.term(), single)?,
            Term::Chance(..) | Term::Random(_) | Term::Normal(_) | Term::RandomInt(..) => self.draw(expr.term())?,
            term => self.about_cells(term, single)?,
        };
        self.graph.entries += if let Form::Small(_, table) = &form { table.len() } else { 0 };
        Some(self.graph.rounded(single, form))
    }

    fn shared(&mut self, expr: &Expr) -> Option<Form> {
        let reads_cells = expr.facts().reach.is_none();
        self.is_for_now |= reads_cells || expr.facts().uses.any(Uses::GENERATION);
        if self.is_empty && (self.is_for_now || expr.facts().uses.any(Uses::POSITION)) {
            return None;
        }
        match self.evaluator.shared_number(self.space, expr, self.is_single) {
            Some(number) => Some(Form::Constant(number)),
            None => {
                (self.doubt, self.is_for_now) = (Form::TRUE, true);
                Some(Form::FALSE)
            }
        }
    }

    fn branches(&mut self, term: &Term, single: bool) -> Option<Form> {
        let (Term::And(first, a) | Term::Or(first, a) | Term::If(first, a, _)) = term else { return None };
        let first = self.number(first)?;
        let is_needed = if let Term::Or(..) = term { first.not() } else { first.clone() };
        let a = self.only_if(&is_needed, |this| this.number(a))?;
        Some(match term {
            Term::If(.., b) => {
                let b = self.only_if(&first.not(), |this| this.number(b))?;
                self.graph.select(single, &first, &a, &b)
            }
            Term::And(..) => self.graph.and(&first, &a),
            _ => self.graph.or(&first, &a),
        })
    }

    pub(super) fn unit(&mut self, rounds: Draw, site: Site) -> Form {
        self.graph.unit(rounds.at(site), self.here)
    }

    fn draw(&mut self, term: &Term) -> Option<Form> {
        use Binary::{Add, Multiply, Subtract};
        Some(match term {
            Term::Chance(site, odds) => {
                let odds = self.number(odds)?;
                self.graph.chance(self.rounds.at(*site), self.here, &odds)
            }
            Term::Random(site) => self.unit(self.rounds, *site),
            Term::Normal(site) => {
                let [radius, angle] = [0, 1].map(|part| self.unit(self.rounds.round(part), *site));
                let graph = &mut self.graph;
                let radius = graph.binary(Subtract, false, &Form::TRUE, &radius);
                let radius = graph.unary(Unary::Ln, false, &radius);
                let radius = graph.binary(Multiply, false, &Form::Constant(-2.0), &radius);
                let angle = graph.binary(Multiply, false, &Form::Constant(360.0), &angle);
                let (radius, cosine) =
                    (graph.unary(Unary::Sqrt, false, &radius), graph.unary(Unary::Cos, false, &angle));
                graph.binary(Multiply, false, &radius, &cosine)
            }
            Term::RandomInt(site, low, high) => {
                let (low, high, unit) = (self.finite(low)?, self.finite(high)?, self.unit(self.rounds, *site));
                let graph = &mut self.graph;
                let low =
                    [Unary::Negate, Unary::Floor, Unary::Negate].iter().fold(low, |a, &f| graph.unary(f, false, &a));
                let high = graph.unary(Unary::Floor, false, &high);
                let is_empty = graph.compare(Comparison::Greater, false, &low, &high);
                let span = graph.binary(Subtract, false, &high, &low);
                let span = graph.binary(Add, false, &span, &Form::TRUE);
                let scaled = graph.binary(Multiply, false, &unit, &span);
                let above = graph.unary(Unary::Floor, false, &scaled);
                self.doubt_if(&is_empty);
                self.graph.binary(Add, false, &low, &above)
            }
            _ => return None,
        })
    }

    pub(super) fn finite(&mut self, expr: &Expr) -> Option<Form> {
        let number = self.number(expr)?;
        let size = self.graph.unary(Unary::Abs, false, &number);
        let is_finite = self.graph.compare(Comparison::Less, false, &size, &Form::Constant(f64::INFINITY));
        self.doubt_if(&is_finite.not());
        Some(number)
    }
}
