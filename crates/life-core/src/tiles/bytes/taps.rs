//! Sums and maxima over a neighbourhood that fit a byte.
//!
//! A few passes over the patch leave partial results, from which each cell's own follows by
//! combining a few taps. Sums wrap, so weights may be negative.

use fearless_simd::prelude::*;

use super::patch::Shape;
use super::program::Program;
use crate::tiles::slab::Slab;

/// The vectors that are worked on together, in registers.
pub(super) const ABREAST: usize = 4;

pub(super) type Block<S> = [<S as Simd>::u8s; ABREAST];

/// Where a buffer starts. All the buffers share a slab, so a tap is just a position.
#[inline(always)]
pub(super) fn buffer(memory: &mut Slab<u8>, shape: Shape, number: usize) -> usize {
    memory.grow_to((number + 1) * shape.capacity());
    number * shape.capacity()
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, memory: &[u8], at: usize) -> Block<S> {
    let block = &memory[at..at + ABREAST * S::u8s::LEN];
    let mut vectors = [S::u8s::from_slice(simd, &block[..S::u8s::LEN]); ABREAST];
    for (vector, lanes) in vectors.iter_mut().zip(block.chunks_exact(S::u8s::LEN)) {
        *vector = S::u8s::from_slice(simd, lanes);
    }
    vectors
}

#[inline(always)]
pub(super) fn store<S: Simd>(vectors: &Block<S>, memory: &mut [u8], at: usize) {
    for (vector, lanes) in vectors.iter().zip(memory[at..at + ABREAST * S::u8s::LEN].chunks_exact_mut(S::u8s::LEN)) {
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
    pub(super) fn read<S: Simd>(&self, simd: S, memory: &[u8], at: usize) -> Block<S> {
        let mut results = [S::u8s::splat(simd, 0); ABREAST];
        if self.fold == Fold::Highest {
            for &tap in &self.plain {
                merge(
                    &mut results,
                    load(simd, memory, tap + at),
                    #[inline(always)]
                    |a, b| a.max(b),
                );
            }
            return results;
        }
        for &tap in &self.plain {
            merge(
                &mut results,
                load(simd, memory, tap + at),
                #[inline(always)]
                |a, b| a + b,
            );
        }
        for &(tap, weight) in &self.weighted {
            let values = load(simd, memory, tap + at);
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
                    |a, b| a + b * weight as u8,
                ),
            }
        }
        results
    }

    /// Sets the taps that fold the neighbourhood of the patch in buffer `values`. The buffers from
    /// `spare` on take the partial results.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        (program, shape, fold): (&Program, Shape, Fold),
        memory: &mut Slab<u8>,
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
            column_sums(simd, memory, rows, columns, shape, 2 * range + 1);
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
            coarsen(simd, fold, memory, source, stride, coarser..coarser + length);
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
fn coarsen<S: Simd>(simd: S, fold: Fold, memory: &mut [u8], source: usize, stride: usize, to: std::ops::Range<usize>) {
    for at in (0..to.len()).step_by(ABREAST * S::u8s::LEN) {
        let mut results = load(simd, memory, source + at);
        for tap in [stride, 2 * stride] {
            let values = load(simd, memory, source + at + tap);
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
        store::<S>(&results, memory, to.start + at);
    }
}

/// Sums `side` rows for each row of results: directly if that is three, otherwise by adding the row
/// that enters and taking away the one that leaves.
#[inline(always)]
fn column_sums<S: Simd>(simd: S, memory: &mut [u8], rows: usize, to: usize, shape: Shape, side: usize) {
    let pitch = shape.pitch();
    if side == 3 {
        return coarsen(simd, Fold::Sum, memory, rows, pitch, to..to + shape.length());
    }
    let (before, sums) = memory.split_at_mut(to);
    for left in (0..pitch).step_by(S::u8s::LEN) {
        let mut sum = S::u8s::splat(simd, 0);
        let (first, entering) = (rows + left, rows + left + (side - 1) * pitch);
        for row in 0..side - 1 {
            sum += S::u8s::from_slice(simd, &before[first + row * pitch..][..S::u8s::LEN]);
        }
        let span = (shape.height - 1) * pitch + S::u8s::LEN;
        let (leaving, entering, sums) =
            (&before[first..][..span], &before[entering..][..span], &mut sums[left..][..span]);
        let mut at = 0;
        while at <= span - S::u8s::LEN {
            let whole = sum + S::u8s::from_slice(simd, &entering[at..at + S::u8s::LEN]);
            sum = whole - S::u8s::from_slice(simd, &leaving[at..at + S::u8s::LEN]);
            whole.store_slice(&mut sums[at..at + S::u8s::LEN]);
            at += pitch;
        }
    }
}
