//! Arithmetic on whole rows, done beforehand wherever a value can only be one of a few.
//!
//! A value such as `exp(-2 * spin * sum(spin) / t)` is one of ten numbers. It is kept as a row of bytes that says
//! which, and a table of the ten. A function of it changes only the table, so the exponential is taken ten times and
//! not once a cell, and it is taken by the same code as in the reference.

use std::rc::Rc;

use super::graph::{Graph, Lane, Op, Operand, Property};
use crate::dice::Draw;
use crate::maths::{is_whole, multiplied, rounded, whole_exponent};
use crate::walk::as_state;
use crate::{Axis, Binary, Comparison, Unary};

/// The entries that one shuffle looks up.
pub(super) const PAGE: usize = 16;

/// A number for each cell. A truth is 0 or 1, and never `Real`.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Constant(f64),
    /// Bytes, and the value that each stands for.
    Small(Operand, Rc<[f64]>),
    Real(Operand),
}

impl Form {
    pub(super) const FALSE: Self = Self::Constant(0.0);
    pub(super) const TRUE: Self = Self::Constant(1.0);

    fn small(index: Operand, table: impl IntoIterator<Item = f64>) -> Self {
        let table: Rc<[f64]> = table.into_iter().collect();
        let is_constant = table.iter().all(|value| value.to_bits() == table[0].to_bits());
        if is_constant { Self::Constant(table[0]) } else { Self::Small(index, table) }
    }

    /// Bytes that stand for themselves.
    pub(super) fn bytes(index: Operand, values: usize) -> Self {
        Self::small(index, (0..values).map(|value| value as f64))
    }

    /// `None` if it is `Real`.
    pub(super) fn map(&self, function: impl Fn(f64) -> f64) -> Option<Self> {
        match self {
            Self::Constant(value) => Some(Self::Constant(function(*value))),
            Self::Small(index, table) => Some(Self::small(*index, table.iter().copied().map(function))),
            Self::Real(_) => None,
        }
    }

    pub(super) fn not(&self) -> Self {
        self.map(|truth| 1.0 - truth).expect("a truth is small")
    }

    pub(super) fn is_false(&self) -> bool {
        matches!(self, Self::Constant(value) if *value == 0.0)
    }

    /// The values that it can have, in order; `None` if it is `Real`.
    fn values(&self) -> Option<Vec<f64>> {
        match self {
            Self::Constant(value) => Some(vec![*value]),
            Self::Small(_, table) => Some(distinct(table.to_vec())),
            Self::Real(_) => None,
        }
    }
}

fn distinct(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.dedup_by_key(|value| value.to_bits());
    values
}

fn rank(values: &[f64], value: f64) -> u8 {
    values.partition_point(|other| other.total_cmp(&value).is_lt()) as u8
}

const fn lane_of(single: bool) -> Lane {
    if single { Lane::Single } else { Lane::Double }
}

impl Graph {
    /// A form that is not `Real` as a byte for each value.
    pub(super) fn encode(&mut self, form: &Form, byte: impl Fn(f64) -> u8) -> Operand {
        match form {
            Form::Constant(value) => self.fill(byte(*value).into(), Lane::Byte),
            Form::Small(index, table) if (0..=u8::MAX).zip(table.iter()).all(|(at, &value)| byte(value) == at) => {
                *index
            }
            Form::Small(index, table) => {
                self.add(Op::Lookup(table.iter().copied().map(byte).collect()), Lane::Byte, &[*index])
            }
            Form::Real(_) => unreachable!("only small forms are encoded"),
        }
    }

    /// A form as a row of numbers.
    pub(super) fn real(&mut self, form: &Form, single: bool) -> Operand {
        let lane = lane_of(single);
        match form {
            Form::Constant(value) => self.fill(rounded(single, *value), lane),
            Form::Real(operand) if self.nodes[operand.node].lane == lane => *operand,
            Form::Real(operand) => self.add(Op::Convert, lane, &[*operand]),
            Form::Small(_, table) if table.iter().all(|&value| f64::from(value as u8).to_bits() == value.to_bits()) => {
                let bytes = self.encode(form, |value| value as u8);
                self.add(Op::Convert, lane, &[bytes])
            }
            Form::Small(index, table) => {
                let entries = (0..256).map(|at| table.get(at).map_or(0, |&value| rounded(single, value).to_bits()));
                self.add(Op::Gather(entries.collect()), lane, &[*index])
            }
        }
    }

    /// The form with 32 bits, if `single`.
    pub(super) fn rounded(&mut self, single: bool, form: Form) -> Form {
        match single {
            true => form.map(|value| rounded(true, value)).unwrap_or_else(|| Form::Real(self.real(&form, true))),
            false => form,
        }
    }

    pub(super) fn unary(&mut self, function: Unary, single: bool, a: &Form) -> Form {
        if function == Unary::Negate {
            return self.binary(Binary::Multiply, single, a, &Form::Constant(-1.0));
        }
        a.map(|a| function.at(single, a)).unwrap_or_else(|| {
            let a = self.real(a, single);
            Form::Real(self.add(Op::Unary(function), lane_of(single), &[a]))
        })
    }

    pub(super) fn binary(&mut self, function: Binary, single: bool, a: &Form, b: &Form) -> Form {
        if let Some(small) = self.combine(a, b, &|a, b| function.at(single, a, b)) {
            return small;
        }
        if let (Binary::Power, Form::Constant(exponent)) = (function, b)
            && let Some(times) = whole_exponent(rounded(single, *exponent))
        {
            let base = Form::Real(self.real(a, single));
            let product = multiplied(&base, times, |a, b| self.binary(Binary::Multiply, single, a, b));
            return if *exponent < 0.0 { self.binary(Binary::Divide, single, &Form::TRUE, &product) } else { product };
        }
        let args = [self.real(a, single), self.real(b, single)];
        Form::Real(self.add(Op::Binary(function), lane_of(single), &args))
    }

    pub(super) fn compare(&mut self, test: Comparison, single: bool, a: &Form, b: &Form) -> Form {
        self.combine(a, b, &|a, b| test.at(single, a, b).into()).unwrap_or_else(|| {
            let args = [self.real(a, single), self.real(b, single)];
            Form::bytes(self.add(Op::Compare(test), Lane::Byte, &args), 2)
        })
    }

    pub(super) fn and(&mut self, a: &Form, b: &Form) -> Form {
        self.binary(Binary::Min, false, a, b)
    }

    pub(super) fn or(&mut self, a: &Form, b: &Form) -> Form {
        self.binary(Binary::Max, false, a, b)
    }

    /// `a` where the condition holds and `b` elsewhere, with 32 bits if `single`.
    pub(super) fn select(&mut self, single: bool, condition: &Form, a: &Form, b: &Form) -> Form {
        let (a, b) = (self.rounded(single, a.clone()), self.rounded(single, b.clone()));
        let (index, truths) = match condition {
            Form::Small(index, truths) => (*index, truths),
            _ => return if condition.is_false() { b } else { a },
        };
        let entry = |form: &Form, at: usize| match form {
            Form::Constant(value) => Some(*value),
            Form::Small(other, table) if *other == index => table.get(at).copied(),
            _ => None,
        };
        let entries = truths.iter().enumerate().map(|(at, &truth)| entry(if truth == 0.0 { &b } else { &a }, at));
        if let Some(table) = entries.collect::<Option<Vec<_>>>() {
            return Form::small(index, table);
        }
        let (mask, a, b) = match **truths {
            [1.0, 0.0] => (index, b, a),
            _ => (self.encode(condition, |truth| truth as u8), a, b),
        };
        match a.values().zip(b.values()).map(|(a, b)| distinct([a, b].concat())).filter(|all| all.len() <= 256) {
            Some(values) => {
                let [a, b] = [a, b].map(|form| self.encode(&form, |value| rank(&values, value)));
                Form::small(self.add(Op::Select, Lane::Byte, &[mask, a, b]), values)
            }
            None => {
                let [a, b] = [a, b].map(|form| self.real(&form, single));
                Form::Real(self.add(Op::Select, lane_of(single), &[mask, a, b]))
            }
        }
    }

    /// A small form that equals the number wherever that is whole and from 0 to below `end`, which is at most 256.
    pub(super) fn below(&mut self, number: &Form, end: usize) -> Form {
        number.map(|number| as_state(number, end).unwrap_or(0).into()).unwrap_or_else(|| {
            let (number, last) = (self.real(number, false), self.fill((end - 1) as f64, Lane::Byte));
            let byte = self.add(Op::Convert, Lane::Byte, &[number]);
            Form::bytes(self.add(Op::Binary(Binary::Min), Lane::Byte, &[byte, last]), end)
        })
    }

    /// Whether the draw of the cell at an offset is below the odds.
    pub(super) fn chance(&mut self, draw: Draw, at: (i32, i32), odds: &Form) -> Form {
        let (index, table) = match odds.map(|odds| if odds > 0.0 { odds.min(1.0) } else { 0.0 }) {
            Some(Form::Constant(odds @ (0.0 | 1.0))) => return Form::Constant(odds),
            Some(Form::Constant(odds)) => (self.fill(0.0, Lane::Byte), Rc::from([odds])),
            Some(Form::Small(index, table)) => self.without_repeats(index, table),
            _ => {
                let unit = self.unit(draw, at);
                return self.compare(Comparison::Greater, false, odds, &unit);
            }
        };
        let property = Property::Chance(draw, table.iter().map(|odds| odds.to_bits()).collect());
        Form::bytes(self.cells(property, Lane::Byte, at, &[index]), 2)
    }

    pub(super) fn unit(&mut self, draw: Draw, at: (i32, i32)) -> Form {
        Form::Real(self.cells(Property::Unit(draw), Lane::Double, at, &[]))
    }

    /// The remainder of a whole linear function of one cell's position, such as `(x + y) % 2`, if it is that.
    pub(super) fn residue(&mut self, a: &Form, modulus: &Form) -> Option<Form> {
        let (&Form::Real(a), &Form::Constant(modulus)) = (a, modulus) else { return None };
        let mut at = None;
        let terms = self.linear(a, &mut at, 5).filter(|_| is_whole(modulus) && (2.0..=128.0).contains(&modulus))?;
        let property = Property::Residue(terms.map(|term| term.rem_euclid(modulus as i64)), modulus as u8);
        Some(Form::bytes(self.cells(property, Lane::Byte, at?, &[]), modulus as usize))
    }

    /// `[a, b, c]` if the operand is `ax + by + c`, with parts so small that 64 bits hold it exactly.
    fn linear(&self, operand: Operand, at: &mut Option<(i32, i32)>, depth: u32) -> Option<[i64; 3]> {
        let node = &self.nodes[operand.node];
        let mut part = |index: usize| self.linear(self.arg(operand, index), at, depth.checked_sub(1)?);
        let terms = match node.op {
            _ if node.lane != Lane::Double => return None,
            Op::Binary(function) => match (function, part(0)?, part(1)?) {
                (Binary::Add, a, b) => [0, 1, 2].map(|term| a[term] + b[term]),
                (Binary::Subtract, a, b) => [0, 1, 2].map(|term| a[term] - b[term]),
                (Binary::Multiply, [0, 0, times], a) | (Binary::Multiply, a, [0, 0, times]) => {
                    a.map(|term| term.saturating_mul(times))
                }
                _ => return None,
            },
            Op::Cells(Property::Position(axis), dy)
                if *at.get_or_insert((operand.shift, dy)) == (operand.shift, dy) =>
            {
                [i64::from(axis == Axis::X), i64::from(axis == Axis::Y), 0]
            }
            _ => [0, 0, self.constant(operand).filter(|&number| is_whole(number))? as i64],
        };
        terms.iter().zip([1 << 16, 1 << 16, 1 << 48]).all(|(term, most)| term.unsigned_abs() <= most).then_some(terms)
    }

    /// The same form with no value twice in its table.
    fn without_repeats(&mut self, index: Operand, table: Rc<[f64]>) -> (Operand, Rc<[f64]>) {
        let values = distinct(table.to_vec());
        if values.len() == table.len() {
            return (index, table);
        }
        (self.encode(&Form::Small(index, table), |value| rank(&values, value)), values.into())
    }

    /// A function of two forms, if it can be small too.
    fn combine(&mut self, a: &Form, b: &Form, function: &dyn Fn(f64, f64) -> f64) -> Option<Form> {
        let ((first, rows), (second, columns)) = match (a, b) {
            (Form::Constant(a), _) => return b.map(|b| function(*a, b)),
            (_, Form::Constant(b)) => return a.map(|a| function(a, *b)),
            (Form::Small(first, a), Form::Small(second, b)) if first == second => {
                return Some(Form::small(*first, a.iter().zip(b.iter()).map(|(&a, &b)| function(a, b))));
            }
            (Form::Small(first, a), Form::Small(second, b)) => {
                (self.without_repeats(*first, a.clone()), self.without_repeats(*second, b.clone()))
            }
            _ => return None,
        };
        // The result often follows from the sum of the bytes, or from one of them. It always follows from the pair.
        let mut ways = [(Binary::Min, 1), (Binary::Max, 1), (Binary::Add, 1), (Binary::Add, columns.len())].into_iter();
        let (merge, scale, table) = ways.find_map(|(merge, scale)| {
            let index = |row: usize, column: usize| merge.apply((row * scale) as f64, column as f64) as usize;
            let length = Some(index(rows.len() - 1, columns.len() - 1) + 1).filter(|&length| length <= 256)?;
            let mut table = vec![None; length];
            for (row, column) in (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (row, column))) {
                self.entries += 1;
                let value = function(rows[row], columns[column]);
                if table[index(row, column)].get_or_insert(value).to_bits() != value.to_bits() {
                    return None;
                }
            }
            Some((merge, scale, table))
        })?;
        let first = if scale == 1 { first } else { self.add(Op::Times(scale as u8), Lane::Byte, &[first]) };
        Some(Form::small(self.add(Op::Binary(merge), Lane::Byte, &[first, second]), table.into_iter().flatten()))
    }
}
