//! Counting the live cells in a large square around each cell, with a plane for each bit of the count.
//!
//! ```text
//! row[y]   = the sum of the 2r + 1 shifted copies of the cells in row y
//! count[y] = row[y - r] + ... + row[y + r]
//! ```
//!
//! The second sum goes by doubling, so it takes a few additions for any range. Rows lie in their plain order, and a
//! vector that is read some words on is the same rows moved up.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::sums::{Rows, full_add};
use super::{Plane, SIDE, by_lanes};
use crate::rule::CountTable;

/// More rows than the longest range.
const MARGIN: usize = 16;
/// The rows of a tile and its margins, and room for the last vectors to run over.
const TALL: usize = SIDE + 2 * MARGIN + 32;
/// The vectors of a tile that are worked on together, in registers.
const ABREAST: usize = 4;
/// The most bits in the sum of a row, and in a count.
const ROW_BITS: usize = 5;
const COUNT_BITS: usize = 10;

type Number = [[u64; TALL]; COUNT_BITS];

pub(super) struct Counter {
    range: usize,
    turns: [Vec<u16>; 2],
    lanes: usize,
}

impl Counter {
    /// The words of working memory that it needs.
    pub(super) const MEMORY: usize = (3 + 2 * COUNT_BITS) * TALL;

    pub(super) fn new(table: &CountTable, range: usize, lanes: usize) -> Self {
        Self { range, turns: table.turns.clone(), lanes }
    }

    /// Rough nanoseconds for a tile.
    pub(super) fn cost(&self) -> u64 {
        by_lanes(100 + 20 * self.range as u64 + 8 * self.turns.iter().flatten().count() as u64, self.lanes)
    }

    /// Marks in `lives` the cells that would be born or survive.
    #[inline(always)]
    pub(super) fn run<S: Simd, V: Rows<S>>(
        &self,
        simd: S,
        around: &[&Plane; 9],
        memory: &mut [u64],
        lives: &mut Plane,
    ) {
        let (columns, numbers) =
            memory.as_chunks_mut::<TALL>().0.split_first_chunk_mut::<3>().expect("there are `MEMORY` words");
        let [power, count] =
            numbers.as_chunks_mut::<COUNT_BITS>().0.first_chunk_mut().expect("there are `MEMORY` words");
        for (index, column) in columns.iter_mut().enumerate() {
            column[..MARGIN].copy_from_slice(&around[index][SIDE - MARGIN..]);
            column[MARGIN..][..SIDE].copy_from_slice(around[index + 3]);
            column[MARGIN + SIDE..][..MARGIN].copy_from_slice(&around[index + 6][..MARGIN]);
        }
        lives.fill(0);
        let Some(rows) = self.rows_to_count::<S, V>(simd, columns) else { return };
        let height = rows.len();
        self.sum_rows::<S, V>(simd, columns, rows.clone(), power);

        // `power` has the sums of `length` rows, and `count` those of the first `done`.
        let (side, mut length, mut done) = (2 * self.range + 1, 1, 1);
        let bits = |rows: usize| (rows * side).ilog2() as usize + 1;
        for (place, (count, power)) in count.iter_mut().zip(&*power).enumerate().take(bits(side)) {
            count[..SIDE].copy_from_slice(if place < bits(1) { &power[..SIDE] } else { &[0; SIDE] });
        }
        while 2 * length < side {
            double::<S, V>(simd, &mut power[..=bits(length)], length, height + side - 2 * length);
            length *= 2;
            if side & length != 0 {
                add::<S, V>(simd, &mut count[..bits(done + length)], &power[..bits(length)], done, height);
                done += length;
            }
        }
        self.decide::<S, V>(simd, &count[..bits(side)], &around[4][rows.clone()], &mut lives[rows]);
    }

    /// The rows outside which no cell can live, in whole lots of vectors.
    #[inline(always)]
    fn rows_to_count<S: Simd, V: Rows<S>>(
        &self,
        simd: S,
        [west, own, east]: &[[u64; TALL]; 3],
    ) -> Option<Range<usize>> {
        if self.turns[0].first() == Some(&0) {
            return Some(0..SIDE);
        }
        let (near_west, near_east, mut live) = (!(u64::MAX >> self.range), !(u64::MAX << self.range), 0_u128);
        for line in 0..(SIDE + 2 * MARGIN) / V::LEN {
            let seen = V::line(simd, west, line) & near_west
                | V::line(simd, own, line)
                | V::line(simd, east, line) & near_east;
            live |= u128::from(seen.simd_ne(0).to_bitmask()) << (line * V::LEN);
        }
        // Row `y` of the tile now sees bits `y` to `y + 2 * range`.
        let live = live >> (MARGIN - self.range) & !(u128::MAX << (SIDE + 2 * self.range));
        let end = SIDE.min(live.checked_ilog2()? as usize + 1);
        let top = (live.trailing_zeros() as usize).saturating_sub(2 * self.range);
        let height = (end - top).next_multiple_of(ABREAST * V::LEN);
        Some(top.min(SIDE - height)..SIDE.min(top + height))
    }

    /// Sums each cell and those beside it, in all the rows that some `rows` can see.
    #[inline(always)]
    fn sum_rows<S: Simd, V: Rows<S>>(
        &self,
        simd: S,
        [west, own, east]: &[[u64; TALL]; 3],
        rows: Range<usize>,
        sums: &mut Number,
    ) {
        for row in (0..rows.len() + 2 * self.range).step_by(V::LEN) {
            let from = rows.start + row + MARGIN - self.range;
            let (mut far_west, mut far_east): (V, V) = (at(simd, west, from), at(simd, east, from));
            let mut digits = [V::splat(simd, 0); ROW_BITS];
            digits[0] = at(simd, own, from);
            let (mut west, mut east) = (digits[0], digits[0]);
            for _ in 0..self.range {
                (west, far_west) = ((west + west) | far_west >> 63, far_west + far_west);
                (east, far_east) = (east >> 1 | far_east << 63, far_east >> 1);
                let mut carry;
                (digits[0], carry) = full_add(digits[0], west, east);
                for digit in &mut digits[1..] {
                    (*digit, carry) = (*digit ^ carry, *digit & carry);
                }
            }
            for (digit, plane) in digits.into_iter().zip(&mut *sums) {
                digit.put(&mut plane[row..], 0);
            }
        }
    }

    #[inline(always)]
    fn decide<S: Simd, V: Rows<S>>(&self, simd: S, count: &[[u64; TALL]], own: &[u64], lives: &mut [u64]) {
        for first in (0..lives.len() / V::LEN).step_by(ABREAST) {
            let mut answers = [V::splat(simd, 0); ABREAST];
            for (turns, not_for) in self.turns.iter().zip([u64::MAX, 0]) {
                for &turn in turns {
                    // Whether the count's lowest bits make at least as much as the turn's.
                    let mut reaches = [V::splat(simd, u64::MAX); ABREAST];
                    for (place, plane) in count.iter().enumerate() {
                        let is_clear = V::splat(simd, u64::from(turn >> place & 1).wrapping_sub(1));
                        for (line, reaches) in (first..).zip(&mut reaches) {
                            *reaches = full_add(*reaches, V::line(simd, plane, line), is_clear).1;
                        }
                    }
                    for (line, (answer, reaches)) in (first..).zip(answers.iter_mut().zip(reaches)) {
                        *answer ^= reaches & (V::line(simd, own, line) ^ not_for);
                    }
                }
            }
            (first..).zip(answers).for_each(|(line, answer)| answer.put(lives, line));
        }
    }
}

#[inline(always)]
fn at<S: Simd, V: Rows<S>>(simd: S, plane: &[u64; TALL], row: usize) -> V {
    V::line(simd, &plane[row..], 0)
}

/// Adds to the numbers in so many `rows` those that lie `down` rows further on. The last plane takes the carry.
#[inline(always)]
fn double<S: Simd, V: Rows<S>>(simd: S, planes: &mut [[u64; TALL]], down: usize, rows: usize) {
    let (top, planes) = planes.split_last_mut().expect("a number has bits");
    for first in (0..rows).step_by(ABREAST * V::LEN) {
        let mut carries = [V::splat(simd, 0); ABREAST];
        for plane in planes.iter_mut() {
            let (words, mut digits) = (&plane[first + down..][..ABREAST * V::LEN], carries);
            for (line, digit) in digits.iter_mut().enumerate() {
                *digit = V::line(simd, words, line);
            }
            let words = &mut plane[first..][..ABREAST * V::LEN];
            for (line, (digit, carry)) in digits.into_iter().zip(&mut carries).enumerate() {
                let total;
                (total, *carry) = full_add(V::line(simd, words, line), digit, *carry);
                total.put(words, line);
            }
        }
        let words = &mut top[first..][..ABREAST * V::LEN];
        carries.into_iter().enumerate().for_each(|(line, carry)| carry.put(words, line));
    }
}

/// The same, where those that are added lie in other planes, which are as many or one less.
#[inline(always)]
fn add<S: Simd, V: Rows<S>>(simd: S, sums: &mut [[u64; TALL]], others: &[[u64; TALL]], down: usize, rows: usize) {
    for first in (0..rows).step_by(ABREAST * V::LEN) {
        let mut carries = [V::splat(simd, 0); ABREAST];
        for (place, sums) in sums.iter_mut().enumerate() {
            let other = others.get(place).map_or(&[0; SIDE][..], |other| &other[first + down..]);
            let (sums, other) = (&mut sums[first..][..ABREAST * V::LEN], &other[..ABREAST * V::LEN]);
            for (line, carry) in carries.iter_mut().enumerate() {
                let total;
                (total, *carry) = full_add(V::line(simd, sums, line), V::line(simd, other, line), *carry);
                total.put(sums, line);
            }
        }
    }
}
