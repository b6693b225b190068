//! Runs of arithmetic whose running value stays in the processor's registers.
//!
//! ```text
//! for each block of eight vectors:
//!     value = first input
//!     for each step: value = step(value, its inputs)
//!     output = value
//! ```
//!
//! An operation at a time over a whole row would store and load every value between any two operations. This stores
//! once, and shares the cost of choosing a step among eight vectors.

use arrayvec::ArrayVec;
use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::forms::PAGE;
use super::lookup::shuffle;
use super::run::Sources;
use super::schedule::Input;
use crate::maths::Real;

/// The most steps in a chain.
pub(super) const MAX_STEPS: usize = 32;

const VECTORS: usize = 8;

/// What is done to the running value, with the step's number or with its one or two inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Shift,
    Scale,
    Shrink,
    SubtractFromNumber,
    AtLeast,
    AtMost,
    Lookup,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    AddScaled,
    Min,
    Max,
    AddPair,
    AddProduct,
    SubtractProduct,
    /// The second input where the first is not 0.
    ReplaceIf,
    /// The second input where the first is 0.
    KeepIf,
}

/// An action, and what it needs.
#[derive(Clone, Debug)]
pub(super) struct Step<Row> {
    pub(super) action: Action,
    pub(super) number: f64,
    pub(super) inputs: ArrayVec<Row, 2>,
    pub(super) table: [u8; PAGE],
}

/// A step whose inputs have been found, and whose number has the type of the row. With none, it has its table.
struct Bound<'a, T> {
    action: Action,
    number: T,
    inputs: [&'a [T]; 2],
}

/// The input that a chain starts from, and its steps.
type Chain<'a> = (Input, &'a [Step<Input>]);

type Steps<'a, T> = ArrayVec<Bound<'a, T>, MAX_STEPS>;

#[inline(always)]
fn bind<'a, T: Pod>(steps: &'a [Step<Input>], number: fn(f64) -> T, rows: &Sources<'a>, bound: &mut Steps<'a, T>) {
    for step in steps {
        let inputs = match step.inputs[..] {
            [a] => [rows.read(a), &[]],
            [a, b] => [rows.read(a), rows.read(b)],
            _ => [bytemuck::try_cast_slice(&step.table).unwrap_or_default(), &[]],
        };
        bound.push(Bound { action: step.action, number: number(step.number), inputs });
    }
}

/// Gives each vector of a block a new value, from its old one and from the same vector of each input.
macro_rules! each {
    ($simd:ident, $block:ident, $at:ident, $value:pat_param $(, $name:ident in $input:expr)* => $new:expr) => {{
        $(let $name = &$input[$at..$at + VECTORS * V::LEN];)*
        for (_index, vector) in $block.iter_mut().enumerate() {
            $(let $name = V::from_slice($simd, &$name[_index * V::LEN..][..V::LEN]);)*
            let $value = *vector;
            *vector = $new;
        }
    }};
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(block: &[V; VECTORS], output: &mut [V::Element]) {
    for (vector, output) in block.iter().zip(output[..VECTORS * V::LEN].chunks_exact_mut(V::LEN)) {
        vector.store_slice(output);
    }
}

#[inline(always)]
pub(super) fn singles<'a, S: Simd>(simd: S, chain: Chain<'a>, rows: &Sources<'a>, output: &mut [u64], length: usize) {
    reals::<S, S::f32s>(simd, chain, rows, bytemuck::cast_slice_mut(output), length);
}

#[inline(always)]
pub(super) fn doubles<'a, S: Simd>(simd: S, chain: Chain<'a>, rows: &Sources<'a>, output: &mut [u64], length: usize) {
    reals::<S, S::f64s>(simd, chain, rows, bytemuck::cast_slice_mut(output), length);
}

/// Computes at least `length` numbers. The inputs and the output have room for a whole last block.
#[inline(always)]
fn reals<'a, S: Simd, V: SimdFloat<S, Element: Real + Pod>>(
    simd: S,
    (first, steps): Chain<'a>,
    rows: &Sources<'a>,
    output: &mut [V::Element],
    length: usize,
) {
    let (first, mut bound) = (rows.read::<V::Element>(first), Steps::new());
    bind(steps, <V::Element as Real>::of, rows, &mut bound);
    for at in (0..length).step_by(VECTORS * V::LEN) {
        let mut block = [V::splat(simd, Real::of(0.0)); VECTORS];
        each!(simd, block, at, _, a in first => a);
        for Bound { action, number, inputs } in &bound {
            let number = || V::splat(simd, *number);
            match action {
                Action::Add => each!(simd, block, at, value, a in inputs[0] => value + a),
                Action::Subtract => each!(simd, block, at, value, a in inputs[0] => value - a),
                Action::SubtractFrom => each!(simd, block, at, value, a in inputs[0] => a - value),
                Action::Multiply => each!(simd, block, at, value, a in inputs[0] => value * a),
                Action::Divide => each!(simd, block, at, value, a in inputs[0] => value / a),
                Action::DivideInto => each!(simd, block, at, value, a in inputs[0] => a / value),
                Action::Shift => each!(simd, block, at, value => value + number()),
                Action::Scale => each!(simd, block, at, value => value * number()),
                Action::Shrink => each!(simd, block, at, value => value / number()),
                Action::AtLeast => each!(simd, block, at, value => value.simd_le(number()).select(number(), value)),
                Action::AtMost => each!(simd, block, at, value => value.simd_ge(number()).select(number(), value)),
                Action::SubtractFromNumber => each!(simd, block, at, value => number() - value),
                Action::AddScaled => each!(simd, block, at, value, a in inputs[0] => value + number() * a),
                Action::AddPair => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + (a + b)),
                Action::AddProduct => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + a * b),
                Action::SubtractProduct => {
                    each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value - a * b)
                }
                _ => unreachable!("this step is for bytes"),
            }
        }
        store(&block, &mut output[at..]);
    }
}

/// Like [`reals`], for bytes.
#[inline(always)]
pub(super) fn bytes<'a, S: Simd<u8s = V>, V: SimdInt<S, Element = u8, ByteVector = V>>(
    simd: S,
    (first, steps): Chain<'a>,
    rows: &Sources<'a>,
    output: &mut [u8],
    length: usize,
) {
    let (first, mut bound, zero) = (rows.read::<u8>(first), Steps::new(), V::splat(simd, 0));
    bind(steps, |number| number as u8, rows, &mut bound);
    for at in (0..length).step_by(VECTORS * V::LEN) {
        let mut block = [zero; VECTORS];
        each!(simd, block, at, _, a in first => a);
        for Bound { action, number, inputs } in &bound {
            match action {
                Action::Add => each!(simd, block, at, value, a in inputs[0] => value + a),
                Action::AddPair => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + (a + b)),
                Action::Min => each!(simd, block, at, value, a in inputs[0] => value.min(a)),
                Action::Max => each!(simd, block, at, value, a in inputs[0] => value.max(a)),
                // No product passes 255, so two bytes can be multiplied as one word.
                Action::Scale => {
                    each!(simd, block, at, value => (S::u16s::from_bytes(value) * u16::from(*number)).to_bytes());
                }
                Action::Lookup => each!(simd, block, at, value => shuffle(simd, inputs[0], value)),
                Action::ReplaceIf => {
                    each!(simd, block, at, value, a in inputs[0], b in inputs[1] => a.simd_eq(zero).select(value, b));
                }
                Action::KeepIf => {
                    each!(simd, block, at, value, a in inputs[0], b in inputs[1] => a.simd_eq(zero).select(b, value));
                }
                _ => unreachable!("this step is for numbers"),
            }
        }
        store(&block, &mut output[at..]);
    }
}
