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
use fearless_simd::prelude::*;

use super::forms::PAGE;
use super::lookup::shuffle;
use crate::maths::Real;

/// The most steps in a chain.
pub(super) const MAX_STEPS: usize = 32;

const VECTORS: usize = 8;

/// What is done to the running value. Pairs, products and replacements take two inputs.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Step {
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    Shift(f64),
    Scale(f64),
    SubtractFromNumber(f64),
    AddScaled(f64),
    AddPair,
    AddProduct,
    SubtractProduct,
    Min,
    Max,
    Lookup([u8; PAGE]),
    /// The second input where the first is not 0.
    ReplaceIf,
    /// The second input where the first is 0.
    KeepIf,
}

/// A step, with its number in the type of the row, and its inputs.
struct Bound<'a, T> {
    step: &'a Step,
    number: T,
    inputs: [&'a [T]; 2],
}

#[inline(always)]
fn bind<'a, T>(
    steps: &'a [(Step, usize)],
    number: impl Fn(f64) -> T,
    input: impl Fn(usize) -> &'a [T],
) -> ArrayVec<Bound<'a, T>, MAX_STEPS> {
    let mut bound = ArrayVec::new();
    for (step, first) in steps {
        let (value, inputs) = match *step {
            Step::Shift(value) | Step::Scale(value) | Step::SubtractFromNumber(value) => (value, [&[][..]; 2]),
            Step::Lookup(_) => (0.0, [&[][..]; 2]),
            Step::AddScaled(value) => (value, [input(*first), &[]]),
            Step::AddPair | Step::AddProduct | Step::SubtractProduct | Step::ReplaceIf | Step::KeepIf => {
                (0.0, [input(*first), input(first + 1)])
            }
            _ => (0.0, [input(*first), &[]]),
        };
        bound.push(Bound { step, number: number(value), inputs });
    }
    bound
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

/// Computes at least `length` numbers. The inputs and the output have room for a whole last block.
#[inline(always)]
pub(super) fn reals<'a, S: Simd, V: SimdFloat<S, Element: Real>>(
    simd: S,
    steps: &'a [(Step, usize)],
    input: impl Fn(usize) -> &'a [V::Element],
    output: &mut [V::Element],
    length: usize,
) {
    let (first, steps) = (input(0), bind(steps, <V::Element as Real>::of, input));
    for at in (0..length).step_by(VECTORS * V::LEN) {
        let mut block = [V::splat(simd, Real::of(0.0)); VECTORS];
        each!(simd, block, at, _, a in first => a);
        for Bound { step, number, inputs } in &steps {
            let number = || V::splat(simd, *number);
            match step {
                Step::Add => each!(simd, block, at, value, a in inputs[0] => value + a),
                Step::Subtract => each!(simd, block, at, value, a in inputs[0] => value - a),
                Step::SubtractFrom => each!(simd, block, at, value, a in inputs[0] => a - value),
                Step::Multiply => each!(simd, block, at, value, a in inputs[0] => value * a),
                Step::Divide => each!(simd, block, at, value, a in inputs[0] => value / a),
                Step::DivideInto => each!(simd, block, at, value, a in inputs[0] => a / value),
                Step::Shift(_) => each!(simd, block, at, value => value + number()),
                Step::Scale(_) => each!(simd, block, at, value => value * number()),
                Step::SubtractFromNumber(_) => each!(simd, block, at, value => number() - value),
                Step::AddScaled(_) => each!(simd, block, at, value, a in inputs[0] => value + number() * a),
                Step::AddPair => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + (a + b)),
                Step::AddProduct => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + a * b),
                Step::SubtractProduct => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value - a * b),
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
    steps: &'a [(Step, usize)],
    input: impl Fn(usize) -> &'a [u8],
    output: &mut [u8],
    length: usize,
) {
    let (first, steps, zero) = (input(0), bind(steps, |number| number as u8, input), V::splat(simd, 0));
    for at in (0..length).step_by(VECTORS * V::LEN) {
        let mut block = [zero; VECTORS];
        each!(simd, block, at, _, a in first => a);
        for Bound { step, number, inputs } in &steps {
            match step {
                Step::Add => each!(simd, block, at, value, a in inputs[0] => value + a),
                Step::AddPair => each!(simd, block, at, value, a in inputs[0], b in inputs[1] => value + (a + b)),
                Step::Min => each!(simd, block, at, value, a in inputs[0] => value.min(a)),
                Step::Max => each!(simd, block, at, value, a in inputs[0] => value.max(a)),
                // No product passes 255, so two bytes can be multiplied as one word.
                Step::Scale(_) => {
                    each!(simd, block, at, value => (S::u16s::from_bytes(value) * u16::from(*number)).to_bytes());
                }
                Step::Lookup(page) => each!(simd, block, at, value => shuffle(simd, page, value)),
                Step::ReplaceIf => {
                    each!(simd, block, at, value, a in inputs[0], b in inputs[1] => a.simd_eq(zero).select(value, b));
                }
                Step::KeepIf => {
                    each!(simd, block, at, value, a in inputs[0], b in inputs[1] => a.simd_eq(zero).select(b, value));
                }
                _ => unreachable!("this step is for numbers"),
            }
        }
        store(&block, &mut output[at..]);
    }
}
