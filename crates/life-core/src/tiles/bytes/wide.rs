//! Totals that do not fit a byte, from running sums.
//!
//! Sums wrap, in the narrowest type that can tell all possible ones apart.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use super::evaluate::HOLDS;
use super::patch::Shape;
use super::program::{Interval, Program};

pub(super) trait Total:
    Copy + Default + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn wrap(value: u32) -> Self;
}

impl Total for Wrapping<u16> {
    #[inline(always)]
    fn wrap(value: u32) -> Self {
        Self(value as u16)
    }
}

impl Total for Wrapping<u32> {
    #[inline(always)]
    fn wrap(value: u32) -> Self {
        Self(value)
    }
}

#[derive(Default)]
pub(super) struct Totals<T> {
    /// One for each result.
    totals: Vec<T>,
    columns: Vec<T>,
    /// The sum of all that lies before each place.
    before: Vec<T>,
}

impl<T: Total> Totals<T> {
    /// Finds each cell's weighted sum of its neighbours' `values`, which are laid out as the patch.
    #[inline(always)]
    pub(super) fn find(&mut self, program: &Program, shape: Shape, values: &[u8]) {
        self.totals.resize(self.totals.len().max(shape.length()), T::default());
        match program.square {
            Some(range) => self.over_square(range as i32, shape, values),
            None => self.over_spans(program, shape, values),
        }
    }

    /// The sum of each column moves down a row at a time, so the range adds nothing to the cost of a cell.
    #[inline(always)]
    fn over_square(&mut self, range: i32, shape: Shape, values: &[u8]) {
        let (side, pitch) = (2 * range as usize + 1, shape.pitch());
        let row = |number: usize| &values[shape.offset(-range, -range) + number * pitch..][..shape.width + side - 1];
        self.columns.clear();
        self.columns.resize(shape.width + side - 1, T::default());
        for number in 0..side - 1 {
            update(&mut self.columns, row(number), T::add);
        }
        for (number, totals) in self.totals.chunks_mut(pitch).take(shape.height).enumerate() {
            update(&mut self.columns, row(number + side - 1), T::add);
            accumulate(self.columns.iter().copied(), &mut self.before);
            let own = &row(number + side / 2)[side / 2..];
            for ((total, &own), (&start, &end)) in
                totals.iter_mut().zip(own).zip(self.before.iter().zip(&self.before[side..]))
            {
                *total = end - start - T::wrap(own.into());
            }
            update(&mut self.columns, row(number), T::sub);
        }
    }

    #[inline(always)]
    fn over_spans(&mut self, program: &Program, shape: Shape, values: &[u8]) {
        accumulate(values[..shape.patch_length()].iter().map(|&value| T::wrap(value.into())), &mut self.before);
        for (number, totals) in self.totals.chunks_mut(shape.pitch()).take(shape.height).enumerate() {
            let (totals, before) = (&mut totals[..shape.width], &self.before[number * shape.pitch()..]);
            totals.fill(T::default());
            for span in &program.spans {
                let (starts, ends) =
                    (&before[shape.offset(span.first, span.dy)..], &before[shape.offset(span.last, span.dy) + 1..]);
                let weight = T::wrap(span.weight as u32);
                for (total, (&start, &end)) in totals.iter_mut().zip(starts.iter().zip(ends)) {
                    *total = *total + (end - start) * weight;
                }
            }
        }
    }

    /// Marks where the totals last found lie in one of the intervals.
    #[inline(always)]
    pub(super) fn mark(&self, intervals: &[Interval], mask: &mut [u8]) {
        mask.fill(0);
        for interval in intervals {
            let (start, extra) = (T::wrap(interval.start), T::wrap(interval.extra));
            for (mask, &total) in mask.iter_mut().zip(&self.totals) {
                *mask |= if total - start <= extra { HOLDS } else { 0 };
            }
        }
    }
}

#[inline(always)]
fn update<T: Total>(sums: &mut [T], values: &[u8], combine: impl Fn(T, T) -> T) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = combine(*sum, T::wrap(value.into()));
    }
}

#[inline(always)]
fn accumulate<T: Total>(values: impl ExactSizeIterator<Item = T>, before: &mut Vec<T>) {
    before.resize(values.len() + 1, T::default());
    let mut sum = T::default();
    for (before, value) in before[1..].iter_mut().zip(values) {
        sum = sum + value;
        *before = sum;
    }
}
