//! Running a [`Program`] on one patch.

use fearless_simd::prelude::*;

use super::lookup::{Table, translate};
use super::measure::{Lane, Measurer, buffer};
use super::patch::Shape;
use super::program::{Interval, Measure, Program, Step, Test};
use crate::tiles::slab::Slab;
use crate::{Dice, Point, Probability, State};

/// A mask has this where its condition holds, and 0 elsewhere.
const HOLDS: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Workspace {
    masks: Vec<Slab<u8>>,
    gauge: Gauge,
}

/// Finds measures, and keeps the latest.
#[derive(Default)]
struct Gauge {
    measurer: Measurer,
    translated: Slab<u8>,
    widened: Slab<u32>,
    reading: Slab<u32>,
    offsets: Vec<usize>,
}

impl Workspace {
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        program: &Program,
        shape: Shape,
        dice: Dice,
        patch: &[State],
        next: &mut [State],
    ) {
        let length = shape.length();
        let (own, next) = (&patch[shape.offset(0, 0)..][..length], &mut next[..length]);
        translate(simd, &program.otherwise, own, next);
        let mut latest = None;
        for step in &program.steps {
            let mut depth = 0;
            for test in &step.test {
                depth += usize::from(matches!(test, Test::Within { .. } | Test::Chance(..) | Test::Constant(_)));
                if self.masks.len() < depth {
                    self.masks.push(Slab::default());
                }
                let (top, under) = self.masks[..depth].split_last_mut().expect("a test starts by pushing");
                top.grow_to(shape.capacity());
                match test {
                    Test::Within { measure, spread, intervals } => {
                        if latest.replace((measure, spread)) != Some((measure, spread)) {
                            self.gauge.read(simd, program, measure, *spread, shape, patch);
                        }
                        self.gauge.compare(*spread, intervals, &mut top[..length]);
                    }
                    Test::Chance(odds, draw) => roll(dice, *odds, *draw, shape, top),
                    Test::Constant(holds) => top[..length].fill(if *holds { HOLDS } else { 0 }),
                    Test::Not => top[..length].iter_mut().for_each(|mask| *mask = !*mask),
                    Test::And => under[depth - 2].iter_mut().zip(&top[..length]).for_each(|(mask, top)| *mask &= top),
                    Test::Or => under[depth - 2].iter_mut().zip(&top[..length]).for_each(|(mask, top)| *mask |= top),
                }
                depth -= usize::from(matches!(test, Test::And | Test::Or));
            }
            apply(simd, step, &self.masks[0], own, next);
        }
    }
}

impl Gauge {
    #[inline(always)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        program: &Program,
        measure: &Measure,
        spread: u32,
        shape: Shape,
        patch: &[State],
    ) {
        let length = shape.length();
        let narrow = &mut buffer::<u8>(&mut self.reading, shape)[..length];
        match measure {
            Measure::Neighbour(dx, dy) => narrow.copy_from_slice(&patch[shape.offset(*dx, *dy)..][..length]),
            Measure::Highest => self.measurer.highest(program, shape, patch, narrow),
            Measure::Matching(sought) => {
                self.offsets.clear();
                for span in &program.spans {
                    self.offsets.extend((span.first..=span.last).map(|dx| shape.offset(dx, span.dy)));
                }
                count_matching(simd, sought, shape.offset(0, 0), &self.offsets, patch, narrow);
            }
            Measure::Total(table) => {
                let mut values = patch;
                if let Some(table) = table {
                    self.translated.grow_to(shape.capacity());
                    translate(simd, table, patch, &mut self.translated[..shape.patch_length()]);
                    values = &self.translated;
                }
                match spread {
                    ..=0xff => self.measurer.total(program, shape, values, narrow),
                    0x100..=0xffff => wide_total::<u16>(
                        &mut self.measurer,
                        program,
                        shape,
                        values,
                        &mut self.widened,
                        &mut self.reading,
                    ),
                    _ => wide_total::<u32>(
                        &mut self.measurer,
                        program,
                        shape,
                        values,
                        &mut self.widened,
                        &mut self.reading,
                    ),
                }
            }
        }
    }

    #[inline(always)]
    fn compare(&self, spread: u32, intervals: &[Interval], mask: &mut [u8]) {
        match spread {
            ..=0xff => mark_within::<u8>(bytemuck::cast_slice(&self.reading), intervals, mask),
            0x100..=0xffff => mark_within::<u16>(bytemuck::cast_slice(&self.reading), intervals, mask),
            _ => mark_within::<u32>(&self.reading, intervals, mask),
        }
    }
}

#[inline(always)]
fn wide_total<T: Lane>(
    measurer: &mut Measurer,
    program: &Program,
    shape: Shape,
    values: &[u8],
    widened: &mut Slab<u32>,
    totals: &mut Slab<u32>,
) {
    let widened = buffer::<T>(widened, shape);
    widened.iter_mut().zip(&values[..shape.patch_length()]).for_each(|(wide, &value)| *wide = value.into());
    measurer.total(program, shape, widened, &mut buffer::<T>(totals, shape)[..shape.length()]);
}

#[inline(always)]
fn mark_within<T: Lane>(values: &[T], intervals: &[Interval], mask: &mut [u8]) {
    for (index, interval) in intervals.iter().enumerate() {
        let (start, extra) = (T::wrap(interval.start), T::wrap(interval.extra));
        let marks = values.iter().map(|value| if value.minus(start) <= extra { HOLDS } else { 0 });
        match index {
            0 => mask.iter_mut().zip(marks).for_each(|(mask, mark)| *mask = mark),
            _ => mask.iter_mut().zip(marks).for_each(|(mask, mark)| *mask |= mark),
        }
    }
}

#[inline(always)]
fn count_matching<S: Simd>(simd: S, sought: &Table, own: usize, offsets: &[usize], patch: &[State], counts: &mut [u8]) {
    let (sought, lanes, length) = (sought.reader(simd), S::u8s::LEN, counts.len());
    let from = |offset: usize| patch[offset..][..length].chunks_exact(lanes);
    let (none, one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1));
    for (turn, four) in offsets.chunks(4).enumerate() {
        // A short turn repeats its first neighbour, and gives the repeats no weight.
        let [a, b, c, d] = [0, 1, 2, 3].map(|tap| from(*four.get(tap).unwrap_or(&four[0])));
        let weights = [0, 1, 2, 3].map(|tap| if tap < four.len() { one } else { none });
        for ((counts, own), ((a, b), (c, d))) in
            counts.chunks_exact_mut(lanes).zip(from(own)).zip(a.zip(b).zip(c.zip(d)))
        {
            let sought = sought.get(simd, S::u8s::from_slice(simd, own));
            let mut count = if turn == 0 { none } else { S::u8s::from_slice(simd, counts) };
            for (neighbours, weight) in [a, b, c, d].into_iter().zip(weights) {
                count += S::u8s::from_slice(simd, neighbours).simd_eq(sought).select(weight, none);
            }
            count.store_slice(counts);
        }
    }
}

#[inline(always)]
fn roll(dice: Dice, odds: Probability, draw: u32, shape: Shape, mask: &mut [u8]) {
    let (threshold, width) = (odds.threshold(), shape.width.next_multiple_of(32));
    for row in 0..shape.height {
        let dice = dice.row(shape.corner + Point::new(0, row as i64), draw);
        let mut counter = dice.counter(shape.corner.x);
        for mask in &mut mask[row * shape.pitch()..][..width] {
            *mask = if dice.roll_and_advance(&mut counter) < threshold { HOLDS } else { 0 };
        }
    }
}

#[inline(always)]
fn apply<S: Simd>(simd: S, step: &Step, mask: &[u8], own: &[State], next: &mut [State]) {
    let (applies, to, lanes) = (step.applies.reader(simd), step.to.reader(simd), S::u8s::LEN);
    for ((next, own), mask) in next.chunks_exact_mut(lanes).zip(own.chunks_exact(lanes)).zip(mask.chunks_exact(lanes)) {
        let (own, before) = (S::u8s::from_slice(simd, own), S::u8s::from_slice(simd, next));
        let fires = S::u8s::from_slice(simd, mask) & applies.get(simd, own);
        (before ^ (before ^ to.get(simd, own)) & fires).store_slice(next);
    }
}
