//! A formula with few possible inputs, as the clauses that the tile and HashLife kernels step.
//!
//! The formula is evaluated for each state with nothing else known. Where it needs a count or a neighbour's state,
//! it is evaluated again for each value of that, and so on. Values that lead to the same outcome share a clause.

use std::sync::Arc;

use life_expr::{Aggregate, Expr, Reduction, Set, Stencil, Term, Update, as_state};

use super::{Clause, Condition, Neighbourhood, Program, Rule, StateSet};
use crate::State;

/// The most terms that are evaluated, which keeps a slider quick.
const MAX_TERMS: usize = 400_000;
/// With more tests than this, the formula is quicker than its clauses.
const MAX_TESTS: usize = 600;

/// The rule as clauses, if they are few.
pub(super) fn tabulate(program: &Program) -> Option<Rule> {
    let update = program.local_update().filter(|_| program.unproved().is_empty())?;
    let mut probe = Probe { program, own: 0, known: Vec::new(), stencil: None, terms: 0 };
    let mut clauses = vec![Vec::new(); program.states];
    for (own, clauses) in (0..=State::MAX).zip(&mut clauses) {
        probe.own = own;
        probe.explore(update)?.add_clauses(own, &mut Vec::new(), clauses);
    }
    let tests: usize = clauses.iter().flatten().map(|clause| clause.when.tests().len()).sum();
    let counted = probe.stencil.map(|(_, counted)| counted);
    let other = counted.filter(|counted| !counted.offsets().eq(program.neighbourhood.offsets()));
    let rule = Rule::from_clauses(other.unwrap_or_else(|| program.neighbourhood.clone()), clauses).ok()?;
    (tests <= MAX_TESTS || rule.life_table.is_some()).then_some(rule)
}

/// Something that a condition can test.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    State(i32, i32),
    Count(StateSet),
    Sum,
    Highest,
}

#[derive(PartialEq)]
enum Outcome {
    Next(State),
    Depends(Input, Vec<(Vec<i32>, Outcome)>),
}

impl Outcome {
    fn add_clauses(&self, own: State, tests: &mut Vec<Condition>, clauses: &mut Vec<Clause>) {
        match self {
            Self::Next(to) if *to == own => {}
            Self::Next(to) => clauses.push(Clause { when: Condition::All(tests.clone()), to: *to }),
            Self::Depends(input, branches) => {
                for (values, outcome) in branches {
                    let (states, numbers) = (values.iter().map(|&value| value as State), values.iter().copied());
                    tests.push(match *input {
                        Input::State(dx, dy) => Condition::Neighbour { dx, dy, is: states.collect() },
                        Input::Count(of) => Condition::Count { of, is: numbers.collect() },
                        Input::Sum => Condition::Sum(numbers.collect()),
                        Input::Highest => Condition::Highest(states.collect()),
                    });
                    outcome.add_clauses(own, tests, clauses);
                    tests.pop();
                }
            }
        }
    }
}

/// The input that an evaluation needs next, or `None` if the formula cannot be tabulated.
type Halt = Option<Input>;

#[derive(Clone, Copy)]
enum Subject {
    At(i32, i32),
    /// Any neighbour that is in this state.
    Member(State),
}

/// The cells that an expression can name: its own, and the member of the one set that it may be inside.
#[derive(Clone, Copy)]
struct Scope {
    here: Subject,
    member: Option<Subject>,
}

struct Probe<'a> {
    program: &'a Program,
    own: State,
    known: Vec<(Input, i32)>,
    /// Clauses have one neighbourhood: the first that is met.
    stencil: Option<(Arc<Stencil>, Neighbourhood)>,
    terms: usize,
}

impl Probe<'_> {
    fn explore(&mut self, update: &Update) -> Option<Outcome> {
        let input = match self.next(update) {
            Ok(state) => return Some(Outcome::Next(state)),
            Err(halt) => halt.filter(|_| self.known.len() < 32)?,
        };
        let last = self.program.states as i32 - 1;
        let (fewest, most) = self.stencil.as_ref().map_or((0, 0), |(_, counted)| counted.count_limits());
        let values = match input {
            Input::State(..) | Input::Highest => 0..=last,
            Input::Count(_) => fewest..=most,
            Input::Sum => fewest * last..=most * last,
        };
        let mut branches: Vec<(Vec<i32>, Outcome)> = Vec::new();
        for value in values {
            self.known.push((input, value));
            let outcome = self.explore(update)?;
            self.known.pop();
            match branches.iter_mut().find(|(_, other)| *other == outcome) {
                Some((values, _)) => values.push(value),
                None => branches.push((vec![value], outcome)),
            }
        }
        if branches.len() == 1 { branches.pop().map(|(_, only)| only) } else { Some(Outcome::Depends(input, branches)) }
    }

    fn next(&mut self, update: &Update) -> Result<State, Halt> {
        let scope = Scope { here: Subject::At(0, 0), member: None };
        if self.holds(update.when.as_ref(), scope)? {
            for clause in &update.clauses {
                if self.holds(clause.when.as_ref(), scope)? {
                    return as_state(self.number(&clause.to, scope)?, self.program.states).ok_or(None);
                }
            }
        }
        Ok(self.own)
    }

    fn holds(&mut self, condition: Option<&Expr>, scope: Scope) -> Result<bool, Halt> {
        condition.map_or(Ok(true), |condition| Ok(self.number(condition, scope)? != 0.0))
    }

    fn input(&self, input: Input) -> Result<f64, Halt> {
        self.known.iter().find(|(known, _)| *known == input).map(|&(_, value)| value.into()).ok_or(Some(input))
    }

    fn number(&mut self, expr: &Expr, scope: Scope) -> Result<f64, Halt> {
        self.terms += 1;
        Ok(match expr.term() {
            _ if self.terms > MAX_TERMS => return Err(None),
            Term::Number(number) => *number,
            Term::Truth(truth) => (*truth).into(),
            Term::Param(index) => self.program.params[*index],
            Term::Unary(function, a) => function.of(self.number(a, scope)?),
            Term::Binary(function, a, b) => function.of(self.number(a, scope)?, self.number(b, scope)?),
            Term::Compare(test, a, b) => test.of(self.number(a, scope)?, self.number(b, scope)?).into(),
            Term::Not(a) => (!self.holds(Some(a), scope)?).into(),
            Term::And(a, b) => (self.holds(Some(a), scope)? && self.holds(Some(b), scope)?).into(),
            Term::Or(a, b) => (self.holds(Some(a), scope)? || self.holds(Some(b), scope)?).into(),
            Term::If(condition, a, b) => {
                let branch = if self.holds(Some(condition), scope)? { a } else { b };
                self.number(branch, scope)?
            }
            Term::State(of) => match self.subject(of, scope)? {
                Subject::At(0, 0) => self.own.into(),
                Subject::At(dx, dy) => self.input(Input::State(dx, dy))?,
                Subject::Member(state) => state.into(),
            },
            Term::Let(of, body) => {
                let here = self.subject(of, scope)?;
                self.number(body, Scope { here, member: None })?
            }
            Term::Aggregate(aggregate) => self.aggregate(aggregate, scope)?,
            _ => return Err(None),
        })
    }

    fn subject(&mut self, expr: &Expr, scope: Scope) -> Result<Subject, Halt> {
        match expr.term() {
            Term::Here => Ok(scope.here),
            Term::Local(..) => scope.member.ok_or(None),
            // The program is local, so offsets are written out and small.
            Term::At(from, dx, dy) => {
                match (self.subject(from, scope)?, self.number(dx, scope)?, self.number(dy, scope)?) {
                    (Subject::At(x, y), dx, dy) => Ok(Subject::At(x + dx.floor() as i32, y + dy.floor() as i32)),
                    _ => Err(None),
                }
            }
            _ => Err(None),
        }
    }

    fn aggregate(&mut self, aggregate: &Aggregate, scope: Scope) -> Result<f64, Halt> {
        let Set::Neighbours(of, stencil) = &aggregate.members.set else { return Err(None) };
        let (Subject::At(0, 0), None) = (self.subject(of, scope)?, scope.member) else { return Err(None) };
        let (fewest, most) = self.counted(stencil).ok_or(None)?.count_limits();
        let value = match &aggregate.reduction {
            Reduction::Sum(value) | Reduction::Mean(value) | Reduction::Max(value) => Some(value),
            _ => None,
        };
        // What a neighbour in each state adds, if it is a member.
        let mut values = Vec::new();
        for state in (0..=State::MAX).take(self.program.states) {
            let scope = Scope { member: Some(Subject::Member(state)), ..scope };
            let is_member = self.holds(aggregate.members.filter.as_ref(), scope)?;
            values.push(is_member.then(|| value.map_or(Ok(1.0), |value| self.number(value, scope))).transpose()?);
        }
        self.terms += values.len();
        let count = |is_counted: &dyn Fn(Option<f64>) -> bool| {
            let states: StateSet =
                (0..=State::MAX).zip(&values).filter(|(_, v)| is_counted(**v)).map(|(s, _)| s).collect();
            match states.iter().count() {
                0 => Ok(0.0),
                all if all == values.len() => Ok(f64::from(fewest + most)),
                _ => self.input(Input::Count(states)),
            }
        };
        let is_state =
            (0..).zip(&values).all(|(state, value)| value.map(f64::to_bits) == Some(f64::from(state).to_bits()));
        let sum = || {
            let mut different: Vec<_> = values.iter().flatten().copied().filter(|value| value.to_bits() != 0).collect();
            different.sort_by(f64::total_cmp);
            different.dedup();
            // Only small whole numbers, -0 aside, have one sum in any order.
            match different.iter().all(|&value| value.fract() == 0.0 && value != 0.0 && value.abs() < 1e8) {
                true if is_state && different.len() > 1 => self.input(Input::Sum),
                true => different.iter().try_fold(0.0, |sum, &value| Ok(sum + value * count(&|v| v == Some(value))?)),
                false => Err(None),
            }
        };
        match &aggregate.reduction {
            Reduction::Count | Reduction::Sum(_) => sum(),
            Reduction::Any if fewest == 0 => Ok((sum()? > 0.0).into()),
            Reduction::Max(_) if is_state => self.input(Input::Highest),
            Reduction::Mean(_) => match count(&|value| value.is_some())? {
                0.0 => self.number(aggregate.otherwise.as_ref().ok_or(None)?, scope),
                weight => Ok(sum()? / weight),
            },
            _ => Err(None),
        }
    }

    /// The stencil as the neighbourhood of the clauses, if it can be.
    fn counted(&mut self, stencil: &Arc<Stencil>) -> Option<&Neighbourhood> {
        if self.stencil.is_none() && stencil.neighbours().all(|(.., weight)| weight.fract() == 0.0) {
            let counted = Neighbourhood::custom(stencil.neighbours().map(|(dx, dy, weight)| (dx, dy, weight as i32)));
            self.stencil = counted.ok().filter(|it| it.count_limits().1 > 0).map(|counted| (stencil.clone(), counted));
        }
        let (first, counted) = self.stencil.as_ref()?;
        self.terms += counted.spans().len() / 8;
        (Arc::ptr_eq(first, stencil) || first == stencil).then_some(counted)
    }
}
