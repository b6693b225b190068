//! Sums and maxima over a neighbourhood, in time that grows slowly with its range.
//!
//! Arithmetic wraps, in the narrowest type whose values can tell all possible results apart.

use super::patch::{BLOCK, Shape};
use super::program::Program;
use crate::tiles::slab::Slab;

pub(super) trait Lane: Copy + Default + Ord + From<u8> + bytemuck::Pod {
    fn wrap(value: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! lane {
    ($($type:ty),*) => {$(
        impl Lane for $type {
            #[inline(always)]
            fn wrap(value: u32) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}
lane!(u8, u16, u32);

/// Consecutive values to be combined into each result, from an offset on.
#[derive(Clone, Copy)]
struct Window {
    offset: usize,
    length: usize,
    weight: i32,
}

/// Working memory. Buffers are words so that they can hold any [`Lane`].
#[derive(Default)]
pub(super) struct Measurer {
    columns: Slab<u32>,
    folder: Folder,
}

impl Measurer {
    /// Writes each cell's weighted sum of its neighbours' `values`.
    #[inline(always)]
    pub(super) fn total<T: Lane>(&mut self, program: &Program, shape: Shape, values: &[T], totals: &mut [T]) {
        let Some(range) = program.square else {
            self.folder.set_windows(program, shape, true);
            return self.folder.fold(shape, values, shape.patch_length(), totals, T::plus);
        };
        let (pitch, side) = (shape.pitch(), 2 * range + 1);
        let columns = buffer::<T>(&mut self.columns, shape);
        let rows = &values[shape.offset(-(range as i32), -(range as i32))..];
        let length = shape.length() + side;
        if range == 1 {
            let (above, here, below) = (&rows[..length], &rows[pitch..][..length], &rows[2 * pitch..][..length]);
            for (index, column) in columns[..length].iter_mut().enumerate() {
                *column = above[index].plus(here[index]).plus(below[index]);
            }
        } else {
            running_sums(rows, pitch, side, shape.height, columns);
        }
        self.folder.windows.clear();
        self.folder.windows.push(Window { offset: 0, length: side, weight: 1 });
        self.folder.fold(shape, columns, length, totals, T::plus);
        for (total, &own) in totals.iter_mut().zip(&values[shape.offset(0, 0)..]) {
            *total = total.minus(own);
        }
    }

    /// Writes each cell's highest neighbour.
    #[inline(always)]
    pub(super) fn highest(&mut self, program: &Program, shape: Shape, states: &[u8], highest: &mut [u8]) {
        self.folder.set_windows(program, shape, false);
        self.folder.fold(shape, states, shape.patch_length(), highest, u8::max);
    }
}

#[inline(always)]
pub(super) fn buffer<T: Lane>(slab: &mut Slab<u32>, shape: Shape) -> &mut [T] {
    slab.grow_to((shape.capacity() * size_of::<T>()).div_ceil(size_of::<u32>()));
    bytemuck::cast_slice_mut(slab)
}

/// Sums `side` rows for each of `height`, by adding the row that enters and taking the one that leaves.
#[inline(always)]
fn running_sums<T: Lane>(rows: &[T], pitch: usize, side: usize, height: usize, sums: &mut [T]) {
    const STRIP: usize = 32;
    for left in (0..pitch).step_by(STRIP) {
        let strip = |row: usize| rows[row * pitch + left..].first_chunk::<STRIP>().expect("buffers have slack");
        let mut sum = [T::default(); STRIP];
        for row in 0..side - 1 {
            let entering = strip(row);
            (0..STRIP).for_each(|x| sum[x] = sum[x].plus(entering[x]));
        }
        for row in 0..height {
            let (entering, leaving) = (strip(row + side - 1), strip(row));
            (0..STRIP).for_each(|x| sum[x] = sum[x].plus(entering[x]));
            sums[row * pitch + left..][..STRIP].copy_from_slice(&sum);
            (0..STRIP).for_each(|x| sum[x] = sum[x].minus(leaving[x]));
        }
    }
}

/// Combines windows by their digits in base 4: each level's values stand for four of the last's.
#[derive(Default)]
struct Folder {
    windows: Vec<Window>,
    taps: Vec<(i32, usize)>,
    levels: [Slab<u32>; 2],
    zeros: Slab<u32>,
}

impl Folder {
    #[inline(always)]
    fn set_windows(&mut self, program: &Program, shape: Shape, weighted: bool) {
        self.windows.clear();
        self.windows.extend(program.spans.iter().map(|span| Window {
            offset: shape.offset(span.first, span.dy),
            length: (span.last - span.first + 1) as usize,
            weight: if weighted { span.weight } else { 1 },
        }));
    }

    /// `length` is how many of the values the windows reach.
    #[inline(always)]
    fn fold<T: Lane>(
        &mut self,
        shape: Shape,
        values: &[T],
        length: usize,
        results: &mut [T],
        combine: impl Fn(T, T) -> T + Copy,
    ) {
        let zeros = &*buffer::<T>(&mut self.zeros, shape);
        let [mut level, mut coarser] = self.levels.each_mut();
        let (mut stride, mut started) = (1, false);
        loop {
            let source: &[T] = if stride == 1 { values } else { bytemuck::cast_slice(level) };
            let last = self.windows.iter().all(|window| window.length <= 4);
            self.taps.clear();
            for window in &mut self.windows {
                let digit = if last { window.length } else { window.length % 4 };
                self.taps.extend((0..digit).map(|tap| (window.weight, window.offset + tap * stride)));
                *window =
                    Window { offset: window.offset + digit * stride, length: (window.length - digit) / 4, ..*window };
            }
            self.taps.sort_unstable();
            for four in self.taps.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(4)) {
                let taps = [0, 1, 2, 3].map(|tap| four.get(tap).map_or(zeros, |&(_, offset)| &source[offset..]));
                match (four[0].0, started) {
                    (1, false) => pass(results, taps, combine, |_, new| new),
                    (1, true) => pass(results, taps, combine, combine),
                    (weight, _) => {
                        let (weight, kept) = (T::wrap(weight as u32), T::from(started.into()));
                        pass(results, taps, combine, |old, new| old.times(kept).plus(new.times(weight)));
                    }
                }
                started = true;
            }
            if last {
                break;
            }
            let taps = [0, 1, 2, 3].map(|tap| &source[tap * stride..]);
            pass(&mut buffer::<T>(coarser, shape)[..length.next_multiple_of(BLOCK)], taps, combine, |_, new| new);
            (level, coarser, stride) = (coarser, level, 4 * stride);
        }
        if !started {
            results.fill(T::default());
        }
    }
}

#[inline(always)]
fn pass<T: Lane>(results: &mut [T], [a, b, c, d]: [&[T]; 4], combine: impl Fn(T, T) -> T, merge: impl Fn(T, T) -> T) {
    let length = results.len() / BLOCK * BLOCK;
    let (results, a, b, c, d) = (&mut results[..length], &a[..length], &b[..length], &c[..length], &d[..length]);
    for index in 0..length {
        results[index] = merge(results[index], combine(combine(a[index], b[index]), combine(c[index], d[index])));
    }
}
