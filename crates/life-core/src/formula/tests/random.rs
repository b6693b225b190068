//! Seeded random programs.

use std::sync::Arc;

use life_expr::{
    Aggregate, Axis, Binary, Clause, Comparison, Expr, Members, Reduction, Set, Site, Span, Statement, Stencil, Target,
    Term, Type, Unary, Update,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Corner, Field, Neighbourhood, Outside, Pass, Program, Rewrite, State, StateSet};

/// How much of the language a program may use.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Breadth {
    /// Counts and nearby states, as can be tabulated.
    Counts,
    /// All that can run in an endless world.
    Local,
    Everything,
}

pub(super) struct Writer {
    rng: Xoshiro256PlusPlus,
    breadth: Breadth,
    states: usize,
    fields: usize,
    stencils: Vec<Arc<Stencil>>,
    /// Named formulas, for use more than once.
    named: Vec<Expr>,
    /// The cells that are in scope have the slots below this.
    slots: u8,
    /// How many sets are being gone over.
    loops: u32,
    spans: u32,
}

impl Writer {
    pub(super) fn new(seed: u64, breadth: Breadth) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (stencils, named) = (Vec::new(), Vec::new());
        let mut writer = Self { rng, breadth, states: 2, fields: 0, stencils, named, slots: 0, loops: 0, spans: 0 };
        writer.states =
            writer.one_of(if breadth == Breadth::Counts { &[2, 2, 3, 5] } else { &[2, 2, 3, 5, 17, 101, 256] });
        writer.fields = if breadth == Breadth::Everything { writer.below(3) } else { 0 };
        writer.stencils = (0..if breadth == Breadth::Counts { 1 } else { 2 }).map(|_| writer.stencil()).collect();
        writer
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        self.rng.random_range(0..end)
    }

    pub(super) fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(2) == 0).then(|| make(self))
    }

    fn expr(&mut self, term: Term) -> Expr {
        self.spans += 1;
        Expr::new(term, Span { text: 0, start: self.spans, end: self.spans })
    }

    fn site(&mut self) -> Site {
        Site(self.rng.random())
    }

    fn literal(&mut self, number: f64) -> Expr {
        self.expr(Term::Number(number))
    }

    fn stencil(&mut self) -> Arc<Stencil> {
        let kind = self.below(5);
        let range =
            self.one_of(if kind == 3 && self.breadth == Breadth::Everything { &[1, 2, 2, 5] } else { &[1, 1, 1, 2] });
        let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
        let taps = square.map(|(dx, dy): (i32, i32)| match kind {
            0 | 1 => (dx, dy, f64::from(dx.abs().max(dy.abs()) == 1)),
            2 => (dx, dy, f64::from(dx.abs() + dy.abs() == 1)),
            3 if self.breadth > Breadth::Counts => (dx, dy, 0.7 / f64::from(1 + dx * dx + dy * dy)),
            _ => (dx, dy, self.one_of(&[0.0, 0.0, 0.0, 1.0, 1.0, 2.0, -1.0])),
        });
        Arc::new(Stencil::new(taps.collect::<Vec<_>>()))
    }

    /// One of the first `counts`, `local` or `all` kinds, as the breadth allows.
    fn kind(&mut self, counts: usize, local: usize, all: usize) -> usize {
        self.below([counts, local, all][self.breadth as usize])
    }

    fn cell(&mut self, depth: u32) -> Expr {
        let term = match if depth == 0 { self.below(6) } else { self.kind(8, 11, 13) } {
            0..=4 if self.slots > 0 => Term::Local(
                self.slots - 1 - self.below(4).min(usize::from(self.slots)).saturating_sub(2) as u8,
                Type::Cell,
            ),
            0..=5 => Term::Here,
            6 | 7 => {
                let [dx, dy] = [(); 2].map(|()| self.one_of(&[-2.0, -1.0, 0.0, 1.0, 1.5]));
                Term::At(self.cell(depth - 1), self.literal(dx), self.literal(dy))
            }
            8 | 9 if self.loops == 0 => {
                let (site, keys) = (self.site(), self.below(3));
                self.aggregate(depth, |this| Reduction::Best(site, (0..keys).map(|_| this.number(depth - 1)).collect()))
            }
            8..=10 => Term::If(self.truth(depth - 1), self.cell(depth - 1), self.cell(depth - 1)),
            11 => Term::At(self.cell(depth - 1), self.number(0), self.number(0)),
            _ => Term::Cell(self.number(0), self.number(0)),
        };
        self.expr(term)
    }

    fn members(&mut self, depth: u32) -> Members {
        let set = match self.kind(5, 6, 7) {
            5 => {
                let radius = self.one_of(&[0.5, 1.0, 1.5, 2.0, 1.0, 1.5, -1e308]);
                Set::Within(self.cell(0), self.literal(radius))
            }
            _ => Set::Neighbours(self.cell(0), self.one_of(&self.stencils.clone())),
        };
        (self.slots, self.loops) = (self.slots + 1, self.loops + 1);
        Members { set, slot: self.slots - 1, filter: self.maybe(|this| this.truth(depth.min(2) - 1)) }
    }

    fn aggregate(&mut self, depth: u32, reduction: impl FnOnce(&mut Self) -> Reduction) -> Term {
        let (members, reduction) = (self.members(depth), reduction(self));
        (self.slots, self.loops) = (self.slots - 1, self.loops - 1);
        let may_be_empty = !matches!(reduction, Reduction::Best(..) | Reduction::Any) && self.below(8) > 0;
        Term::Aggregate(Aggregate { members, reduction, otherwise: may_be_empty.then(|| self.number(0)) })
    }

    fn reduction(&mut self, value: impl FnOnce(&mut Self) -> Expr) -> Reduction {
        let kinds = [Reduction::Sum, Reduction::Sum, Reduction::Sum, Reduction::Mean, Reduction::Max, Reduction::Min];
        self.maybe(|this| this.maybe(|_| ()))
            .flatten()
            .map_or_else(|| self.one_of(&kinds)(value(self)), |()| Reduction::Count)
    }

    /// One value from the whole world, as in a measure.
    pub(super) fn survey(&mut self, depth: u32) -> Expr {
        let outer = std::mem::replace(&mut self.slots, 0);
        let member = self.expr(Term::Local(outer, Type::Cell));
        let of_member = |this: &mut Self, body: Expr| match body.facts().uses.any(life_expr::Uses::CHANCE) {
            true => this.expr(Term::State(member.clone())),
            false => this.expr(Term::Let(member.clone(), body)),
        };
        let filter = self.maybe(|this| this.truth(depth)).filter(|it| !it.facts().uses.any(life_expr::Uses::CHANCE));
        let (filter, value) = (filter.map(|filter| of_member(self, filter)), self.number(depth));
        let value = of_member(self, value);
        let reduction = match self.below(8) {
            0 => self.one_of(&[Reduction::Median, Reduction::Deviation, Reduction::Gini])(value),
            _ => self.reduction(|_| value),
        };
        self.slots = outer;
        let (members, otherwise) = (Members { set: Set::Cells, slot: outer, filter }, Some(self.literal(0.0)));
        self.expr(Term::Aggregate(Aggregate { members, reduction, otherwise }))
    }

    pub(super) fn number(&mut self, depth: u32) -> Expr {
        use Binary::{Add, Atan2, Divide, Max, Min, Multiply, Power, Remainder, Subtract};
        use Unary::{Abs, Cos, Exp, Floor, Ln, Negate, Round, Sin, Sqrt};
        let inner = depth.saturating_sub(1);
        let term = match if depth == 0 { self.below(5) } else { self.kind(15, 20, 23) } {
            0 => Term::Number(self.one_of(&[0.0, 1.0, 2.0, 3.0, -1.0, -2.0, 0.5, 0.3, 7.0, 1e-7])),
            1 if self.below(2) == 0 => Term::Param(self.below(2)),
            1..=3 if self.fields > 0 => Term::Field(self.cell(inner), self.below(self.fields)),
            1..=4 => Term::State(self.cell(inner)),
            // The shapes that a tape fuses.
            5 if self.fields > 0 => {
                let (rate, level, field) = (self.literal(0.3), self.number(0), self.number(0));
                let gap = self.maybe(|this| this.expr(Term::Binary(Subtract, level, field.clone()))).unwrap_or(field);
                let mut parts = [self.expr(Term::Binary(Multiply, rate, gap)), self.number(inner)];
                parts.rotate_left(self.below(2));
                let [a, b] = parts;
                Term::Binary(self.one_of(&[Add, Subtract]), a, b)
            }
            5..=8 => Term::Binary(self.one_of(&[Add, Add, Subtract, Multiply]), self.number(inner), self.number(inner)),
            9 => {
                let function = self.one_of(&[Divide, Divide, Remainder, Power, Power, Min, Max, Atan2]);
                Term::Binary(function, self.number(inner), self.number(inner / 2))
            }
            10 => Term::Unary(self.one_of(&[Negate, Abs, Floor, Round, Sqrt, Exp, Ln, Sin, Cos]), self.number(inner)),
            11 => Term::If(self.truth(inner), self.number(inner), self.number(inner)),
            12 | 13 if self.loops < 2 => self.aggregate(depth, |this| this.reduction(|this| this.number(inner.min(2)))),
            12..=14 => Term::Let(self.cell(0), self.named(inner)),
            15 => self.one_of(&[Term::Random, Term::Random, Term::Normal])(self.site()),
            16 => {
                let (low, more) = (self.number(inner), self.literal(3.5));
                Term::RandomInt(self.site(), low.clone(), self.expr(Term::Binary(Add, low, more)))
            }
            17 => Term::Position(self.one_of(&[Axis::X, Axis::Y]), self.cell(inner)),
            18 => {
                let (of, modulus) = (self.cell(0), self.one_of(&[2.0, 3.0, 7.0, 100.0]));
                let [x, y] = [Axis::X, Axis::Y].map(|axis| self.expr(Term::Position(axis, of.clone())));
                let x = self
                    .maybe(|this| Term::Binary(Multiply, this.literal(-3.0), x.clone()))
                    .map_or(x, |x| self.expr(x));
                let sum = Term::Binary(self.one_of(&[Add, Subtract]), x, y);
                Term::Binary(Remainder, self.expr(sum), self.literal(modulus))
            }
            19 => Term::Offset(self.one_of(&[Axis::X, Axis::Y]), self.cell(0), self.cell(inner)),
            20 if self.loops == 0 => return self.survey(inner.min(1)),
            _ => self.one_of(&[Term::Generation, Term::Width, Term::Height]),
        };
        self.expr(term)
    }

    fn named(&mut self, depth: u32) -> Expr {
        if self.named.len() < 2 {
            let outer = std::mem::replace(&mut self.slots, 0);
            let body = self.number(depth.min(2));
            self.slots = outer;
            self.named.push(body);
        }
        self.one_of(&self.named.clone())
    }

    fn truth(&mut self, depth: u32) -> Expr {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let inner = depth.saturating_sub(1);
        let term = match if depth == 0 { 0 } else { self.kind(8, 11, 11) } {
            4 => Term::Not(self.truth(inner)),
            5 | 6 => self.one_of(&[Term::And, Term::Or])(self.truth(inner), self.truth(inner)),
            7 if self.loops < 2 => self.aggregate(depth, |_| Reduction::Any),
            8 | 9 => {
                let (number, scale) = (self.number(inner), self.literal(0.17));
                Term::Chance(self.site(), self.expr(Term::Binary(Binary::Multiply, number, scale)))
            }
            10 => Term::Same(self.cell(inner), self.cell(inner)),
            _ => {
                let test = self.one_of(&[Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater]);
                Term::Compare(test, self.number(depth), self.number(inner / 2))
            }
        };
        self.expr(term)
    }

    /// Nearly always a state, if the number is finite.
    fn state(&mut self, depth: u32) -> Expr {
        let number = self.number(depth);
        if self.below(30) == 0 {
            return number;
        }
        let (whole, states) = (self.expr(Term::Unary(Unary::Floor, number)), self.literal(self.states as f64));
        self.expr(Term::Binary(Binary::Remainder, whole, states))
    }

    fn update(&mut self) -> Update {
        let mut update = Update::default();
        update.when = self.maybe(|this| this.truth(2));
        for _ in 0..self.below(3) + usize::from(self.fields == 0) {
            let depth = self.below(4) as u32;
            update.clauses.push(Clause { when: self.maybe(|this| this.truth(3)), to: self.state(depth) });
        }
        if self.breadth < Breadth::Everything && self.below(3) > 0 {
            // So that empty space stays empty.
            let (here, member, zero) =
                (self.expr(Term::Here), self.expr(Term::Local(0, Type::Cell)), self.literal(0.0));
            let is_live = Term::Compare(Comparison::Greater, self.expr(Term::State(member)), zero);
            let set = Set::Neighbours(here, self.stencils[0].clone());
            let members = Members { set, slot: 0, filter: Some(self.expr(is_live)) };
            update.when =
                Some(self.expr(Term::Aggregate(Aggregate { members, reduction: Reduction::Any, otherwise: None })));
        }
        for index in (0..self.fields).rev() {
            if self.below(4) > 0 {
                update.fields.push((index, self.number(4)));
            }
        }
        update
    }

    fn rewrite(&mut self) -> Rewrite {
        let states = |this: &mut Self| {
            let kind = this.below(3);
            (0..=State::MAX).filter(|&state| usize::from(state % 2) != kind).collect::<StateSet>()
        };
        let corner = |this: &mut Self| match this.below(6) {
            from @ 0..4 => Corner::Carry(from),
            _ => Corner::State(this.below(this.states) as State),
        };
        let mut rewrite = Rewrite::new([(); 4].map(|()| states(self)), [(); 4].map(|()| corner(self)));
        self.slots = 4;
        (rewrite.mirror, rewrite.rotate) = (self.below(2) == 0, self.below(2) == 0);
        rewrite.when = self.maybe(|this| this.truth(1));
        self.slots = 0;
        rewrite
    }

    fn statements(&mut self, depth: u32) -> Vec<Statement> {
        let mut statement = |_| match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => Statement::Swap(self.cell(0), self.cell(1)),
            1 if self.fields > 0 => {
                Statement::Assign(self.cell(1), Target::Field(self.below(self.fields)), self.number(1))
            }
            1 | 2 => Statement::Assign(self.cell(1), Target::State, self.state(1)),
            3 => Statement::If(self.truth(2), self.statements(depth - 1), self.statements(depth - 1)),
            4 => Statement::Repeat(self.literal(2.5), self.statements(depth - 1)),
            _ => {
                let statement = Statement::For(self.members(1), Span::default(), self.statements(depth - 1));
                (self.slots, self.loops) = (self.slots - 1, self.loops - 1);
                statement
            }
        };
        (0..2).map(&mut statement).collect()
    }

    /// `has_statements` allows passes that go one by one.
    pub(super) fn program(&mut self, has_statements: bool) -> Program {
        let mut program = Program::new(self.states, Neighbourhood::moore(1).unwrap());
        program.params = vec![0.25, 2.0];
        for index in 0..self.fields {
            let outside = self.one_of(&[Outside::Value(0.0), Outside::Value(1.5), Outside::Nearest]);
            let start = Term::Random(self.site());
            program.fields.push(Field { start: Some(self.expr(start)), outside, ..Field::new(format!("f{index}")) });
        }
        for _ in 0..self.kind(1, 1, 3) + 1 {
            program.passes.push(match self.kind(1, 1, 8) {
                6 => Pass::Blocks((0..self.one_of(&[1, 3, 20])).map(|_| self.rewrite()).collect()),
                7 if has_statements => Pass::OneByOne(self.statements(1)),
                _ => Pass::Together(self.update()),
            });
        }
        program
    }
}
