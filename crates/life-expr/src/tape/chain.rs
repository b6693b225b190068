//! Runs of arithmetic whose running value stays in the processor's registers.
//!
//! ```text
//! for each block of vectors:
//!     value = first input
//!     for each step: value = step(value, its inputs)
//!     output = value
//! ```
//!
//! An operation at a time over a whole row would store and load every value between any two operations. This stores
//! once, and shares the cost of choosing a step among a block's vectors.

use arrayvec::ArrayVec;
use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::forms::PAGE;
use super::lookup::shuffle;
use super::run::{Sources, store_finite};
use super::schedule::Input;
use crate::maths::{Real, TINY};

/// The most steps in a chain.
pub(super) const MAX_STEPS: usize = 32;

/// The vectors in a block of numbers, which leave four of sixteen registers free; in those at a row's end; and in a
/// block of bytes.
const LONG: usize = 12;
const SHORT: usize = 4;
const BYTES: usize = 8;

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
    /// Adds a share of the gap from an input up to a level, as in `rate * (1 - u)`.
    AddScaledGap,
    ScaleAndAdd,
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
    pub(super) level: f64,
    pub(super) inputs: ArrayVec<Row, 2>,
    pub(super) table: [u8; PAGE],
}

/// A step whose inputs have been found, and whose number has the type of the row. With none, it has its table.
/// Each block is taken off the inputs, because addresses without an index are quicker on some processors.
struct Bound<'a, T> {
    action: Action,
    number: T,
    level: T,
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
        bound.push(Bound { action: step.action, number: number(step.number), level: number(step.level), inputs });
    }
}

/// Takes a block off the front of a row.
#[inline(always)]
fn take<'a, T>(row: &mut &'a [T], length: usize) -> &'a [T] {
    let block;
    (block, *row) = row.split_at(length);
    block
}

/// Gives each vector of a block a new value, from its old one and from the same vector of the next block of each input.
macro_rules! each {
    ($simd:ident, $block:ident, $value:pat_param $(, $name:ident in $input:expr)* => $new:expr) => {{
        $(let $name = take(&mut $input, $block.len() * V::LEN);)*
        for (_index, vector) in $block.iter_mut().enumerate() {
            $(let $name = V::from_slice($simd, &$name[_index * V::LEN..][..V::LEN]);)*
            let $value = *vector;
            *vector = $new;
        }
    }};
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>, const N: usize>(block: &[V; N], output: &mut [V::Element]) {
    for (vector, output) in block.iter().zip(output[..N * V::LEN].chunks_exact_mut(V::LEN)) {
        vector.store_slice(output);
    }
}

/// Computes `length` numbers into the register, or else into a field, and then says whether they were all finite.
#[inline(always)]
pub(super) fn singles<'a, S: Simd>(
    simd: S,
    chain: Chain<'a>,
    rows: &Sources<'a>,
    (register, field): (&mut [u64], Option<&mut [f32]>),
    length: usize,
) -> bool {
    let (register, whole) = (bytemuck::cast_slice_mut(register), length - length % (SHORT * S::f32s::LEN));
    let (mut largest, is_field) = (S::i32s::splat(simd, 0), field.is_some());
    let (outputs, rest) = match field {
        // What does not fill a block goes by way of the register.
        Some(field) => {
            let (direct, rest) = field.split_at_mut(whole);
            ([direct, &mut register[..rest.len().next_multiple_of(SHORT * S::f32s::LEN)]], rest)
        }
        None => ([&mut register[..length.next_multiple_of(SHORT * S::f32s::LEN)], &mut [][..]], &mut [][..]),
    };
    reals::<S, S::f32s>(
        simd,
        chain,
        rows,
        (outputs, is_field),
        #[inline(always)]
        |value| {
            // Without their signs, the bits of floats are in the order of their sizes.
            let size = value.abs().bitcast::<S::i32s>();
            largest = largest.max(size);
            (size.simd_gt(TINY.to_bits() as i32 - 1).to_vector() & value.bitcast::<S::i32s>()).bitcast()
        },
    );
    store_finite(register, rest) && largest.reduce_max() < f32::INFINITY.to_bits() as i32
}

#[inline(always)]
pub(super) fn doubles<'a, S: Simd>(simd: S, chain: Chain<'a>, rows: &Sources<'a>, register: &mut [u64], length: usize) {
    let output = &mut bytemuck::cast_slice_mut(register)[..length.next_multiple_of(SHORT * S::f64s::LEN)];
    reals::<S, S::f64s>(simd, chain, rows, ([output, &mut []], false), |value| value);
}

/// Fills two outputs of whole short blocks, one after the other. If `is_field`, `flush` sees each vector of the first.
#[inline(always)]
fn reals<'a, S: Simd, V: SimdFloat<S, Element: Real + Pod>>(
    simd: S,
    (first, steps): Chain<'a>,
    rows: &Sources<'a>,
    ([main, last], is_field): ([&mut [V::Element]; 2], bool),
    mut flush: impl FnMut(V) -> V,
) {
    let (mut first, mut bound) = (rows.read::<V::Element>(first), Steps::new());
    bind(steps, <V::Element as Real>::of, rows, &mut bound);
    let mut long = main.chunks_exact_mut(LONG * V::LEN);
    for output in &mut long {
        block::<S, V, LONG>(simd, &mut first, &mut bound, is_field.then_some(&mut flush), output);
    }
    for (outputs, is_field) in [(long.into_remainder(), is_field), (last, false)] {
        for output in outputs.chunks_exact_mut(SHORT * V::LEN) {
            block::<S, V, SHORT>(simd, &mut first, &mut bound, is_field.then_some(&mut flush), output);
        }
    }
}

#[inline(always)]
fn block<S: Simd, V: SimdFloat<S, Element: Real>, const N: usize>(
    simd: S,
    first: &mut &[V::Element],
    steps: &mut [Bound<V::Element>],
    flush: Option<&mut impl FnMut(V) -> V>,
    output: &mut [V::Element],
) {
    let mut block = [V::splat(simd, Real::of(0.0)); N];
    each!(simd, block, _, a in *first => a);
    for Bound { action, number, level, inputs: [one, two] } in steps {
        let number = || V::splat(simd, *number);
        match action {
            Action::Add => each!(simd, block, value, a in *one => value + a),
            Action::Subtract => each!(simd, block, value, a in *one => value - a),
            Action::SubtractFrom => each!(simd, block, value, a in *one => a - value),
            Action::Multiply => each!(simd, block, value, a in *one => value * a),
            Action::Divide => each!(simd, block, value, a in *one => value / a),
            Action::DivideInto => each!(simd, block, value, a in *one => a / value),
            Action::Shift => each!(simd, block, value => value + number()),
            Action::Scale => each!(simd, block, value => value * number()),
            Action::Shrink => each!(simd, block, value => value / number()),
            Action::AtLeast => each!(simd, block, value => value.simd_le(number()).select(number(), value)),
            Action::AtMost => each!(simd, block, value => value.simd_ge(number()).select(number(), value)),
            Action::SubtractFromNumber => each!(simd, block, value => number() - value),
            Action::AddScaled => each!(simd, block, value, a in *one => value + number() * a),
            Action::AddScaledGap => {
                each!(simd, block, value, a in *one => value + number() * (V::splat(simd, *level) - a));
            }
            Action::ScaleAndAdd => each!(simd, block, value, a in *one => value * number() + a),
            Action::AddPair => each!(simd, block, value, a in *one, b in *two => value + (a + b)),
            Action::AddProduct => each!(simd, block, value, a in *one, b in *two => value + a * b),
            Action::SubtractProduct => each!(simd, block, value, a in *one, b in *two => value - a * b),
            _ => unreachable!("this step is for bytes"),
        }
    }
    match flush {
        Some(flush) => {
            for (&vector, output) in block.iter().zip(output[..N * V::LEN].chunks_exact_mut(V::LEN)) {
                flush(vector).store_slice(output);
            }
        }
        None => store(&block, output),
    }
}

/// Computes at least `length` bytes.
#[inline(always)]
pub(super) fn bytes<'a, S: Simd<u8s = V>, V: SimdInt<S, Element = u8, ByteVector = V>>(
    simd: S,
    (first, steps): Chain<'a>,
    rows: &Sources<'a>,
    output: &mut [u8],
    length: usize,
) {
    let (mut first, mut bound, zero) = (rows.read::<u8>(first), Steps::new(), V::splat(simd, 0));
    bind(steps, |number| number as u8, rows, &mut bound);
    for output in output[..length.next_multiple_of(BYTES * V::LEN)].chunks_exact_mut(BYTES * V::LEN) {
        let mut block = [zero; BYTES];
        each!(simd, block, _, a in first => a);
        for Bound { action, number, inputs: [one, two], .. } in &mut bound {
            match action {
                Action::Add => each!(simd, block, value, a in *one => value + a),
                Action::AddPair => each!(simd, block, value, a in *one, b in *two => value + (a + b)),
                Action::Min => each!(simd, block, value, a in *one => value.min(a)),
                Action::Max => each!(simd, block, value, a in *one => value.max(a)),
                // No product passes 255, so two bytes can be multiplied as one word.
                Action::Scale => {
                    each!(simd, block, value => (S::u16s::from_bytes(value) * u16::from(*number)).to_bytes())
                }
                Action::Lookup => each!(simd, block, value => shuffle(simd, one, value)),
                Action::ReplaceIf => {
                    each!(simd, block, value, a in *one, b in *two => a.simd_eq(zero).select(value, b))
                }
                Action::KeepIf => each!(simd, block, value, a in *one, b in *two => a.simd_eq(zero).select(b, value)),
                _ => unreachable!("this step is for numbers"),
            }
        }
        store(&block, output);
    }
}
