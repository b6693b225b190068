//! From expressions to operations on rows.
//!
//! Every branch is worked out for every cell, so nothing here can fault. Instead a row of truths, the *doubt*, marks
//! the cells for which the reference might, and their rows are left to the reference.

use rustc_hash::FxHashMap;

use super::forms::Form;
use super::graph::{Graph, Lane, Operand, Property};
use crate::dice::Draw;
use crate::walk::{along, place, way};
use crate::{Binary, Cell, Comparison, Evaluator, Expr, Joins, Site, Space, Term, Type, Unary, Update, Uses};

/// Limits on the terms that are visited, the nodes and the entries of tables, past which the reference is used.
const LIMITS: [usize; 3] = [1 << 22, 1 << 15, 1 << 25];
/// The furthest that a tape looks.
const MAX_REACH: i32 = 1024;

/// Where a cell lies from the one whose turn it is.
pub(super) type Offset = (i32, i32);

/// Things of which each cell has exactly one, each with the truth that says where.
pub(super) type Cases<T> = Vec<(Form, T)>;

/// Its methods give `None` for what a tape cannot do.
pub(super) struct Lowering<'a, 'b> {
    pub(super) graph: Graph,
    pub(super) space: &'a dyn Space,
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
    named: FxHashMap<(usize, Offset, bool, u64), (Form, Form)>,
    terms: usize,
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn new(space: &'a dyn Space, evaluator: &'a mut Evaluator<'b>) -> Self {
        let (times, is_single) = evaluator.standing();
        Self {
            graph: Graph::default(),
            space,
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
        let state = self.graph.below(number, self.evaluator.states());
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
    fn with_doubt<T>(&mut self, holds: &Form, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<(T, Form)> {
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

    fn state(&mut self, at: Offset) -> Form {
        match self.is_empty {
            true => Form::FALSE,
            false => Form::bytes(self.graph.cells(Property::State, Lane::Byte, at, &[]), self.evaluator.states()),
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
        Some(self.graph.rounded(single, form))
    }

    fn shared(&mut self, expr: &Expr) -> Option<Form> {
        let reads_cells = expr.facts().reach.is_none();
        self.is_for_now |= reads_cells || expr.facts().uses.any(Uses::GENERATION);
        match self.evaluator.shared_number(self.space, expr, self.is_single) {
            _ if self.is_empty && (self.is_for_now || expr.facts().uses.any(Uses::POSITION)) => None,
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

    fn about_cells(&mut self, term: &Term, single: bool) -> Option<Form> {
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

    fn named(&mut self, at: Offset, body: &Expr) -> Option<Form> {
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
