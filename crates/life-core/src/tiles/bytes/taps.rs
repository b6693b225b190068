//! Sums and maxima over a neighbourhood, in time that grows slowly with its range.
//!
//! A few passes over the patch leave partial results, from which each cell's own follows by
//! combining a few taps. Sums wrap, in the narrowest type that can tell all possible ones apart.

use fearless_simd::prelude::*;

use super::patch::Shape;
use super::program::Program;
use crate::tiles::slab::Slab;

/// The vectors that are worked on together, in registers.
pub(super) const ABREAST: usize = 4;

pub(super) trait Lane: Copy + Default + From<u8> {
    fn wrap(value: u32) -> Self;
}

impl Lane for u8 {
    fn wrap(value: u32) -> Self {
        value as Self
    }
}

impl Lane for u16 {
    fn wrap(value: u32) -> Self {
        value as Self
    }
}

impl Lane for u32 {
    fn wrap(value: u32) -> Self {
        value
    }
}

/// Where a buffer starts. All the buffers of one type share a slab, so a tap is just a position.
#[inline(always)]
pub(super) fn buffer<T: Lane>(memory: &mut Slab<T>, shape: Shape, number: usize) -> usize {
    memory.grow_to((number + 1) * shape.capacity());
    number * shape.capacity()
}

#[inline(always)]
pub(super) fn load<S: Simd, V: SimdBase<S>>(simd: S, memory: &[V::Element], at: usize) -> [V; ABREAST] {
    let block = &memory[at..at + ABREAST * V::LEN];
    let mut vectors = [V::from_slice(simd, &block[..V::LEN]); ABREAST];
    for (vector, lanes) in vectors.iter_mut().zip(block.chunks_exact(V::LEN)) {
        *vector = V::from_slice(simd, lanes);
    }
    vectors
}

#[inline(always)]
pub(super) fn store<S: Simd, V: SimdBase<S>>(vectors: &[V; ABREAST], memory: &mut [V::Element], at: usize) {
    for (vector, lanes) in vectors.iter().zip(memory[at..at + ABREAST * V::LEN].chunks_exact_mut(V::LEN)) {
        vector.store_slice(lanes);
    }
}

#[inline(always)]
pub(super) fn merge<V: Copy, W: Copy>(into: &mut [V; ABREAST], other: [W; ABREAST], combine: impl Fn(V, W) -> V) {
    for (vector, other) in into.iter_mut().zip(other) {
        *vector = combine(*vector, other);
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Fold {
    #[default]
    Sum,
    Highest,
}

/// Consecutive values that go into each result.
#[derive(Clone, Copy)]
struct Window {
    offset: usize,
    length: usize,
    weight: i32,
}

/// The positions of the values that make up the first cell's result.
#[derive(Default)]
pub(super) struct Taps {
    fold: Fold,
    pub(super) plain: Vec<usize>,
    weighted: Vec<(usize, i32)>,
    windows: Vec<Window>,
}

impl Taps {
    #[inline(always)]
    pub(super) fn set(&mut self, positions: impl IntoIterator<Item = usize>) {
        self.fold = Fold::Sum;
        self.weighted.clear();
        self.plain.clear();
        self.plain.extend(positions);
    }

    /// The results from the cell `at` on.
    #[inline(always)]
    pub(super) fn read<S: Simd, V: SimdInt<S, Element: Lane>>(
        &self,
        simd: S,
        memory: &[V::Element],
        at: usize,
    ) -> [V; ABREAST] {
        let mut results = [V::splat(simd, V::Element::default()); ABREAST];
        if self.fold == Fold::Highest {
            for &tap in &self.plain {
                merge(
                    &mut results,
                    load::<S, V>(simd, memory, tap + at),
                    #[inline(always)]
                    |a, b| a.max(b),
                );
            }
            return results;
        }
        for &tap in &self.plain {
            merge(
                &mut results,
                load::<S, V>(simd, memory, tap + at),
                #[inline(always)]
                |a, b| a + b,
            );
        }
        for &(tap, weight) in &self.weighted {
            let values = load::<S, V>(simd, memory, tap + at);
            match weight {
                -1 => merge(
                    &mut results,
                    values,
                    #[inline(always)]
                    |a, b| a - b,
                ),
                _ => merge(
                    &mut results,
                    values,
                    #[inline(always)]
                    |a, b| a + b * V::Element::wrap(weight as u32),
                ),
            }
        }
        results
    }

    /// Sets the taps that fold the neighbourhood of the patch in buffer `values`. The buffers from
    /// `spare` on take the partial results.
    #[inline(always)]
    pub(super) fn prepare<S: Simd, V: SimdInt<S, Element: Lane>>(
        &mut self,
        simd: S,
        (program, shape, fold): (&Program, Shape, Fold),
        memory: &mut Slab<V::Element>,
        [values, mut spare]: [usize; 2],
    ) {
        self.set([]);
        self.fold = fold;
        self.windows.clear();
        let (mut source, mut length) = (values * shape.capacity(), shape.patch_length());
        if let Some(range) = program.square.filter(|_| fold == Fold::Sum) {
            self.weighted.push((source + shape.offset(0, 0), -1));
            self.windows.push(Window { offset: 0, length: 2 * range + 1, weight: 1 });
            let (rows, columns) =
                (source + shape.offset(-(range as i32), -(range as i32)), buffer(memory, shape, spare));
            column_sums::<S, V>(simd, memory, rows, columns, shape, 2 * range + 1);
            (source, length, spare) = (columns, shape.length(), spare + 1);
        } else {
            self.windows.extend(program.spans.iter().map(|span| Window {
                offset: shape.offset(span.first, span.dy),
                length: (span.last - span.first + 1) as usize,
                weight: if fold == Fold::Sum { span.weight } else { 1 },
            }));
        }
        // Each window is taken by its digits in base 3: a level's values stand for three of the last's.
        let mut stride = 1;
        while self.take_digits(source, stride) {
            let coarser = buffer(memory, shape, spare);
            coarsen::<S, V>(simd, fold, memory, source, stride, coarser..coarser + length);
            (source, stride, spare) = (coarser, 3 * stride, spare + 1);
        }
    }

    /// Taps what each window needs at this level, and says whether a coarser one is worthwhile.
    fn take_digits(&mut self, source: usize, stride: usize) -> bool {
        const TAPS_PER_PASS: usize = 5;
        let saved: usize = self.windows.iter().map(|window| window.length / 3 * 2).sum();
        let coarser = saved > TAPS_PER_PASS;
        for Window { offset, length, weight } in &mut self.windows {
            let digit = if coarser { *length % 3 } else { *length };
            let taps = (0..digit).map(|tap| source + *offset + tap * stride);
            match *weight {
                1 => self.plain.extend(taps),
                weight => self.weighted.extend(taps.map(|tap| (tap, weight))),
            }
            (*offset, *length) = (*offset + digit * stride, (*length - digit) / 3);
        }
        coarser
    }
}

#[inline(always)]
fn coarsen<S: Simd, V: SimdInt<S>>(
    simd: S,
    fold: Fold,
    memory: &mut [V::Element],
    source: usize,
    stride: usize,
    to: std::ops::Range<usize>,
) {
    for at in (0..to.len()).step_by(ABREAST * V::LEN) {
        let mut results = load::<S, V>(simd, memory, source + at);
        for tap in [stride, 2 * stride] {
            let values = load::<S, V>(simd, memory, source + at + tap);
            match fold {
                Fold::Sum => merge(
                    &mut results,
                    values,
                    #[inline(always)]
                    |a, b| a + b,
                ),
                Fold::Highest => merge(
                    &mut results,
                    values,
                    #[inline(always)]
                    |a, b| a.max(b),
                ),
            }
        }
        store(&results, memory, to.start + at);
    }
}

/// Sums `side` rows for each row of results: directly if that is three, otherwise by adding the row
/// that enters and taking away the one that leaves.
#[inline(always)]
fn column_sums<S: Simd, V: SimdInt<S, Element: Lane>>(
    simd: S,
    memory: &mut [V::Element],
    rows: usize,
    to: usize,
    shape: Shape,
    side: usize,
) {
    let pitch = shape.pitch();
    if side == 3 {
        return coarsen::<S, V>(simd, Fold::Sum, memory, rows, pitch, to..to + shape.length());
    }
    let (before, sums) = memory.split_at_mut(to);
    for left in (0..pitch).step_by(V::LEN) {
        let mut sum = V::splat(simd, V::Element::default());
        let (first, entering) = (rows + left, rows + left + (side - 1) * pitch);
        for row in 0..side - 1 {
            sum += V::from_slice(simd, &before[first + row * pitch..][..V::LEN]);
        }
        let span = (shape.height - 1) * pitch + V::LEN;
        let (leaving, entering, sums) =
            (&before[first..][..span], &before[entering..][..span], &mut sums[left..][..span]);
        let mut at = 0;
        while at <= span - V::LEN {
            sum += V::from_slice(simd, &entering[at..at + V::LEN]);
            sum.store_slice(&mut sums[at..at + V::LEN]);
            sum -= V::from_slice(simd, &leaving[at..at + V::LEN]);
            at += pitch;
        }
    }
}
