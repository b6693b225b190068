//! The evaluator that walks the tree, one cell at a time. It defines what every faster path must give.

mod sets;
mod statements;
mod survey;

use rustc_hash::FxHashMap;
pub(crate) use sets::{offsets_within, places_within};

use crate::dice::Draw;
use crate::maths::rounded;
use crate::space::Filled;
use crate::{Axis, Cause, Cell, Dice, Expr, Fault, Joins, Space, Span, Term, Type, Unary, Update, Uses, Value};

/// A fault is rare and large, so it is boxed.
type Outcome<T> = Result<T, Box<Fault>>;

/// The most terms whose values are noted for one expression.
const MAX_NOTES: usize = 64;

/// All that expressions read besides the world.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The values of the parameters.
    pub params: &'a [f64],
    /// The number of states.
    pub states: usize,
    /// The generation.
    pub generation: u64,
    /// The source of chance.
    pub dice: Dice,
    /// How many turns the pass has, for the limit on work.
    pub turns: f64,
    /// Asked now and then in long loops.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Context<'a> {
    /// One turn in generation 0, which is never interrupted.
    pub fn new(params: &'a [f64], states: usize) -> Self {
        Self { params, states, generation: 0, dice: Dice::default(), turns: 1.0, is_interrupted: &|| false }
    }
}

/// Evaluates expressions and runs statements. It remembers sums over the whole world, so the world may not change
/// behind its back.
pub struct Evaluator<'a> {
    context: Context<'a>,
    dice: Dice,
    /// The cell whose turn it is.
    turn: Option<Cell>,
    /// The cell that is asked: another within a named formula that was asked of another.
    here: Cell,
    locals: Vec<Value>,
    /// Where the variables of the innermost named formula start.
    base: usize,
    rounds: Draw,
    /// How many times the pass may come to this point.
    times: f64,
    /// Whether arithmetic on fields has 32 bits.
    is_single: bool,
    /// Whether statements may change the world between two looks at it.
    may_write: bool,
    takes_shortcuts: bool,
    /// The aggregates that are the same for every cell, by identity and by whether they have 32 bits.
    shared: FxHashMap<(usize, bool), Outcome<Value>>,
    /// The rounds of all loops so far.
    steps: u32,
    notes: Option<Vec<(Span, Value)>>,
}

/// The value of an expression that reads no world.
pub fn evaluate_constant(expr: &Expr, params: &[f64], locals: &[Value]) -> Result<Value, Fault> {
    Evaluator::new(Context::new(params, 2)).evaluate(&Filled(0), expr, None, locals)
}

impl<'a> Evaluator<'a> {
    /// An evaluator that goes over the whole world by the quickest way that gives the same result.
    pub fn new(context: Context<'a>) -> Self {
        Self { takes_shortcuts: true, ..Self::naive(context) }
    }

    /// An evaluator that visits every member of every set.
    pub fn naive(context: Context<'a>) -> Self {
        Self {
            context,
            dice: context.dice,
            turn: None,
            here: Cell::default(),
            locals: Vec::new(),
            base: 0,
            rounds: Draw::default(),
            times: context.turns,
            is_single: false,
            may_write: false,
            takes_shortcuts: false,
            shared: FxHashMap::default(),
            steps: 0,
            notes: None,
        }
    }

    /// The values of the terms that a reader cannot see for themselves, since the last call. The first call starts
    /// the noting of them.
    pub fn take_notes(&mut self) -> Vec<(Span, Value)> {
        self.notes.replace(Vec::new()).unwrap_or_default()
    }

    /// Makes later calls to [`evaluate`](Self::evaluate) step fields with 32 bits, or not.
    pub const fn set_single(&mut self, is_single: bool) {
        self.is_single = is_single;
    }

    /// The value of an expression, for a cell or for none. `locals` are the variables from slot 0 on.
    pub fn evaluate(
        &mut self,
        space: &dyn Space,
        expr: &Expr,
        cell: Option<Cell>,
        locals: &[Value],
    ) -> Result<Value, Fault> {
        self.begin(cell);
        self.locals.extend_from_slice(locals);
        self.value(space, expr).map(|value| resolved(space, value)).map_err(|fault| *fault)
    }

    /// A cell's next state. Its next value of each field that the update names goes to `fields`, in the same order.
    pub fn update(&mut self, space: &dyn Space, update: &Update, cell: Cell, fields: &mut [f32]) -> Result<u8, Fault> {
        self.begin(Some(cell));
        self.next(space, update, fields).map_err(|fault| *fault)
    }

    fn next(&mut self, space: &dyn Space, update: &Update, fields: &mut [f32]) -> Outcome<u8> {
        self.is_single = false;
        let mut state = space.state(self.here);
        let changes = self.holds(space, update.when.as_ref())?;
        for clause in update.clauses.iter().filter(|_| changes) {
            if self.holds(space, clause.when.as_ref())? {
                state = self.state(space, &clause.to)?;
                break;
            }
        }
        self.is_single = !update.is_precise;
        for (value, (index, next)) in fields.iter_mut().zip(&update.fields) {
            *value = if changes { self.field_value(space, next)? } else { space.field(*index, self.here) };
        }
        Ok(state)
    }

    /// How many times the pass may come to this point, and whether arithmetic on fields has 32 bits.
    pub(crate) const fn standing(&self) -> (f64, bool) {
        (self.times, self.is_single)
    }

    pub(crate) const fn states(&self) -> usize {
        self.context.states
    }

    /// The value of an expression that is the same for every cell, unless it faults.
    pub(crate) fn shared_number(&mut self, space: &dyn Space, expr: &Expr, is_single: bool) -> Option<f64> {
        let outer = (self.base, self.is_single);
        (self.base, self.is_single) = (self.locals.len(), is_single);
        let number = self.number(space, expr);
        self.locals.truncate(self.base);
        (self.base, self.is_single) = outer;
        number.ok()
    }

    fn begin(&mut self, cell: Option<Cell>) {
        (self.turn, self.here) = (cell, cell.unwrap_or_default());
        (self.base, self.rounds, self.times) = (0, Draw::default(), self.context.turns);
        self.locals.clear();
    }

    #[cold]
    fn fault<T>(&self, cause: Cause, span: Span) -> Outcome<T> {
        Err(Box::new(Fault::new(cause, span, self.turn)))
    }

    fn state(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<u8> {
        let number = self.number(space, expr)?;
        match as_state(number, self.context.states) {
            Some(state) => Ok(state),
            None => self.fault(Cause::NoSuchState(number.into()), expr.span()),
        }
    }

    fn field_value(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<f32> {
        let number = self.number(space, expr)?;
        match number as f32 {
            value if value.is_finite() => Ok(crate::flushed(value)),
            _ => self.fault(Cause::NotFinite(number.into()), expr.span()),
        }
    }

    fn finite(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<f64> {
        let number = self.number(space, expr)?;
        if number.is_finite() { Ok(number) } else { self.fault(Cause::NotFinite(number.into()), expr.span()) }
    }

    fn holds(&mut self, space: &dyn Space, condition: Option<&Expr>) -> Outcome<bool> {
        condition.map_or(Ok(true), |condition| self.truth(space, condition))
    }

    #[inline]
    fn truth(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<bool> {
        Ok(self.number(space, expr)? != 0.0)
    }

    fn value(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<Value> {
        Ok(match expr.facts().ty {
            Type::Cell => self.cell_or_nobody(space, expr)?.map_or(Value::Nobody, Value::Cell),
            ty => typed(ty, self.number(space, expr)?),
        })
    }

    #[inline]
    fn has_single(&self, expr: &Expr) -> bool {
        self.is_single && expr.facts().uses.any(Uses::FIELD)
    }

    #[inline]
    fn unit(&self, space: &dyn Space, draw: Draw) -> f64 {
        self.dice.unit(draw, space.resolve(self.here).unwrap_or(self.here))
    }

    #[inline]
    fn set_local(&mut self, slot: u8, value: Value) {
        let index = self.base + usize::from(slot);
        if index >= self.locals.len() {
            self.locals.resize(index + 1, Value::Nobody);
        }
        self.locals[index] = value;
    }

    #[inline]
    fn local(&self, slot: u8) -> Value {
        self.locals.get(self.base + usize::from(slot)).copied().unwrap_or(Value::Nobody)
    }

    /// A number, or 1 or 0 for a truth.
    fn number(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<f64> {
        let single = self.has_single(expr);
        let number = match expr.term() {
            Term::Number(number) => return Ok(*number),
            Term::Truth(truth) => return Ok(f64::from(*truth)),
            Term::Unary(function, a) => return Ok(function.at(single, self.number(space, a)?)),
            Term::Binary(function, a, b) => {
                return Ok(function.at(single, self.number(space, a)?, self.number(space, b)?));
            }
            Term::Compare(test, a, b) => {
                return Ok(test.at(single, self.number(space, a)?, self.number(space, b)?).into());
            }
            Term::Not(a) => return Ok((!self.truth(space, a)?).into()),
            Term::And(a, b) => return Ok((self.truth(space, a)? && self.truth(space, b)?).into()),
            Term::Or(a, b) => return Ok((self.truth(space, a)? || self.truth(space, b)?).into()),
            Term::If(condition, a, b) => {
                let branch = if self.truth(space, condition)? { a } else { b };
                return Ok(rounded(single, self.number(space, branch)?));
            }
            Term::Param(index) => self.context.params[*index],
            Term::Local(slot, _) => untyped(self.local(*slot)),
            Term::State(of) => space.state(self.cell(space, of)?).into(),
            Term::Field(of, index) => space.field(*index, self.cell(space, of)?).into(),
            Term::Let(of, body) => self.as_cell(space, of, |this| this.number(space, body))?,
            Term::Aggregate(aggregate) => untyped(self.aggregate(space, expr, aggregate)?),
            _ => self.less_common(space, expr)?,
        };
        let number = rounded(single, number);
        if self.notes.is_some() {
            self.note(expr, typed(expr.facts().ty, number));
        }
        Ok(number)
    }

    /// Apart from [`Self::number`], to keep its frames on the stack small.
    #[inline(never)]
    fn less_common(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<f64> {
        let side = |this: &Self, axis: usize| match space.shape().sides[axis] {
            Some(side) => Ok(f64::from(side)),
            None => this.fault(Cause::Endless, expr.span()),
        };
        Ok(match expr.term() {
            Term::Generation => self.context.generation as f64,
            Term::Width => side(self, 0)?,
            Term::Height => side(self, 1)?,
            Term::Chance(site, odds) => (self.number(space, odds)? > self.unit(space, self.rounds.at(*site))).into(),
            Term::Random(site) => self.unit(space, self.rounds.at(*site)),
            Term::Normal(site) => {
                // Box and Muller's method.
                let [radius, angle] = [0, 1].map(|part| self.unit(space, self.rounds.round(part).at(*site)));
                (-2.0 * Unary::Ln.apply(1.0 - radius)).sqrt() * Unary::Cos.apply(360.0 * angle)
            }
            Term::RandomInt(site, low, high) => {
                let (low, high) = (-(-self.finite(space, low)?).floor(), self.finite(space, high)?.floor());
                if low > high {
                    return self.fault(Cause::EmptyRange, expr.span());
                }
                low + (self.unit(space, self.rounds.at(*site)) * (high - low + 1.0)).floor()
            }
            Term::Same(a, b) => {
                let (a, b) = (self.cell_or_nobody(space, a)?, self.cell_or_nobody(space, b)?);
                (a.map(|a| place(space, a)) == b.map(|b| place(space, b))).into()
            }
            Term::Position(axis, of) => along(*axis, place(space, self.cell(space, of)?)),
            Term::Offset(axis, from, to) => along(*axis, way(space, self.cell(space, from)?, self.cell(space, to)?)),
            _ => unreachable!("types were checked"),
        })
    }

    #[inline]
    fn cell(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<Cell> {
        match expr.term() {
            Term::Here => Ok(self.here),
            _ => self.cell_or_nobody(space, expr)?.map_or_else(|| self.fault(Cause::Nobody, expr.span()), Ok),
        }
    }

    fn cell_or_nobody(&mut self, space: &dyn Space, expr: &Expr) -> Outcome<Option<Cell>> {
        let cell = |value| if let Value::Cell(cell) = value { Some(cell) } else { None };
        let mut moved = |from: Option<&Expr>, x, y| -> Outcome<_> {
            let from = from.map_or(Ok(Cell::default()), |from| self.cell(space, from))?;
            Ok(Some(from.moved(self.finite(space, x)?.floor() as i64, self.finite(space, y)?.floor() as i64)))
        };
        let found = match expr.term() {
            Term::Here => return Ok(Some(self.here)),
            Term::Nobody => return Ok(None),
            Term::Local(slot, _) => return Ok(cell(self.local(*slot))),
            Term::At(from, dx, dy) => return moved(Some(from), dx, dy),
            Term::Cell(x, y) => return moved(None, x, y),
            Term::If(condition, a, b) => {
                let branch = if self.truth(space, condition)? { a } else { b };
                return self.cell_or_nobody(space, branch);
            }
            Term::Let(of, body) => self.as_cell(space, of, |this| this.cell_or_nobody(space, body))?,
            Term::Aggregate(aggregate) => cell(self.aggregate(space, expr, aggregate)?),
            _ => unreachable!("types were checked"),
        };
        if self.notes.is_some() {
            self.note(expr, resolved(space, found.map_or(Value::Nobody, Value::Cell)));
        }
        Ok(found)
    }

    /// Evaluates a named formula as a cell would. Its draws depend on that cell, and not on who asks.
    #[inline]
    fn as_cell<T>(&mut self, space: &dyn Space, of: &Expr, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let cell = self.cell(space, of)?;
        let outer = (self.here, self.base, self.rounds);
        let notes = self.notes.take_if(|_| cell != outer.0);
        (self.here, self.base, self.rounds) = (cell, self.locals.len(), Draw::default());
        let outcome = body(self);
        self.locals.truncate(self.base);
        (self.here, self.base, self.rounds) = outer;
        if notes.is_some() {
            self.notes = notes;
        }
        outcome
    }

    #[cold]
    fn note(&mut self, expr: &Expr, value: Value) {
        let note = (expr.span(), value);
        if let Some(notes) = self.notes.as_mut().filter(|notes| notes.len() < MAX_NOTES && !notes.contains(&note)) {
            notes.push(note);
        }
    }
}

/// The state with this number, if there is one.
#[inline]
pub(crate) fn as_state(number: f64, states: usize) -> Option<u8> {
    Some(number as u8).filter(|&state| f64::from(state) == number && usize::from(state) < states)
}

fn typed(ty: Type, number: f64) -> Value {
    if ty == Type::Truth { Value::Truth(number != 0.0) } else { Value::Number(number) }
}

#[inline]
pub(crate) fn untyped(value: Value) -> f64 {
    match value {
        Value::Number(number) => number,
        value => f64::from(value == Value::Truth(true)),
    }
}

/// Where a cell is: in the world, unless it lies past a closed edge.
#[inline]
pub(crate) fn place(space: &dyn Space, cell: Cell) -> Cell {
    space.resolve(cell).unwrap_or(cell)
}

fn resolved(space: &dyn Space, value: Value) -> Value {
    if let Value::Cell(cell) = value { Value::Cell(place(space, cell)) } else { value }
}

#[inline]
pub(crate) const fn along(axis: Axis, cell: Cell) -> f64 {
    match axis {
        Axis::X => cell.x as f64,
        Axis::Y => cell.y as f64,
    }
}

/// The offset from one cell to another: as it was reached if that is short, or else round a loop if that is.
pub(crate) fn way(space: &dyn Space, from: Cell, to: Cell) -> Cell {
    let shape = space.shape();
    let shorten = |from: Cell, to: Cell| {
        let short = |offset: i64, side: Option<u32>| match side.map(i64::from) {
            Some(side) if shape.joins != Joins::Closed => (offset + side / 2).rem_euclid(side) - side / 2,
            _ => offset,
        };
        let way = Cell { x: short(to.x - from.x, shape.sides[0]), y: short(to.y - from.y, shape.sides[1]) };
        (place(space, from.moved(way.x, way.y)) == place(space, to)).then_some(way)
    };
    shorten(from, to).unwrap_or_else(|| {
        let (from, to) = (place(space, from), place(space, to));
        Cell { x: to.x - from.x, y: to.y - from.y }
    })
}
