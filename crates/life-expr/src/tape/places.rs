//! Rows of values that follow from where each cell is: positions, remainders of them, and draws.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::graph::Property;
use super::lookup::Table;
use crate::dice::RowDice;
use crate::space::{along, place};
use crate::{Axis, Cell, Dice, Rows, Space};

/// The cells whose draws are made at once.
const BATCH: usize = 1024;

/// Cells side by side, some of which may lie outside the rows.
pub(super) struct Stretch<'a> {
    pub(super) space: &'a dyn Space,
    pub(super) rows: &'a Rows<'a>,
    pub(super) dice: Dice,
    pub(super) first: Cell,
    pub(super) length: usize,
}

impl Stretch<'_> {
    /// `indices` choose the odds of a chance.
    pub(super) fn describe(&self, property: &Property, table: &Table, indices: &[u8], output: &mut [u64]) {
        let (level, inside) = (self.rows.level, self.inside());
        let first = self.first.moved(inside.start as i64, 0);
        // Where a cell outside the rows is, only the world can say.
        let seen = |index: usize| place(self.space, self.first.moved(index as i64, 0));
        match property {
            Property::Position(axis) => self.write(
                output,
                |values: &mut [f64]| match axis {
                    Axis::X => (first.x..).zip(&mut values[..inside.len()]).for_each(|(x, value)| *value = x as f64),
                    Axis::Y => values[..inside.len()].fill(first.y as f64),
                },
                |index| along(*axis, seen(index)),
            ),
            Property::IsInside => self.write(
                output,
                |values| values[..inside.len()].fill(1),
                |index| u8::from(self.space.resolve(self.first.moved(index as i64, 0)).is_some()),
            ),
            &Property::Residue([a, b, c], modulus) => {
                let residue = |Cell { x, y }| (a * x + b * y + c).rem_euclid(modulus.into()) as u8;
                let quickly = |values: &mut [u8]| {
                    dispatch!(level, simd => residues(simd, table, modulus, residue(first), values, inside.len()));
                };
                self.write(output, quickly, |index| residue(seen(index)));
            }
            Property::Unit(draw) => {
                let dice = self.dice.row(*draw, first);
                let quickly =
                    |values: &mut [f64]| dispatch!(level, _simd => units(dice, first.x, &mut values[..inside.len()]));
                self.write(output, quickly, |index| self.dice.unit(*draw, seen(index)));
            }
            Property::Chance(draw, odds) => {
                let odds = |index: usize| f64::from_bits(odds[usize::from(indices[index])]);
                let chances = Chances { dice: self.dice.row(*draw, first), table, indices: &indices[inside.start..] };
                let quickly = |values: &mut [u8]| {
                    let odds = |index| odds(inside.start + index);
                    dispatch!(level, simd => chances.draw(simd, first.x, odds, values, inside.len()));
                };
                self.write(output, quickly, |index| u8::from(odds(index) > self.dice.unit(*draw, seen(index))));
            }
            Property::State | Property::Field(_) => unreachable!("these are read where they lie"),
        }
    }

    /// Which of the cells lie inside the rows.
    fn inside(&self) -> Range<usize> {
        let (column, row) = (self.first.x - self.rows.origin.x, self.first.y - self.rows.origin.y);
        let index = |edge: usize| (edge as i64 - column).clamp(0, self.length as i64) as usize;
        if (0..self.rows.size[1] as i64).contains(&row) { index(0)..index(self.rows.size[0]) } else { 0..0 }
    }

    /// `inside` starts at the first cell inside the rows, and may write past the last.
    fn write<T: Pod>(&self, output: &mut [u64], inside: impl FnOnce(&mut [T]), outside: impl Fn(usize) -> T) {
        let (output, range) = (cast_slice_mut(output), self.inside());
        inside(&mut output[range.start..]);
        (0..range.start).chain(range.end..self.length).for_each(|index| output[index] = outside(index));
    }
}

#[inline(always)]
fn units(dice: RowDice, first: i64, values: &mut [f64]) {
    for (index, value) in values.iter_mut().enumerate() {
        *value = dice.unit(first + index as i64);
    }
}

#[inline(always)]
fn residues<S: Simd>(simd: S, steps: &Table, modulus: u8, first: u8, values: &mut [u8], length: usize) {
    let (period, lanes) = (usize::from(modulus), S::u8s::LEN);
    let (mut phase, advance) = (0, lanes % period);
    for output in values.chunks_exact_mut(lanes).take(length.div_ceil(lanes)) {
        let sums = S::u8s::from_slice(simd, &steps.entries()[phase..phase + lanes]) + first;
        sums.min(sums - modulus).store_slice(output);
        phase = if phase + advance >= period { phase + advance - period } else { phase + advance };
    }
}

/// Compares the top byte of each cell's draw with that of its odds. Only where they are equal, in one cell of 256, is
/// the rest of the draw needed.
struct Chances<'a> {
    dice: RowDice,
    table: &'a Table,
    indices: &'a [u8],
}

impl Chances<'_> {
    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, first: i64, odds: impl Fn(usize) -> f64, values: &mut [u8], length: usize) {
        let lanes = S::u8s::LEN;
        let (zero, one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1));
        let (mut words, mut ties) = ([0u32; BATCH / 4 + 8], [(0u16, 0u64); BATCH / 16 + 1]);
        for start in (0..length).step_by(BATCH) {
            let (x, count) = (first + start as i64, (length - start).min(BATCH));
            let (group, skipped) = ((x as i32 >> 2) as u32, (x & 3) as usize);
            for (index, word) in words[..(skipped + count).div_ceil(32) * 8].iter_mut().enumerate() {
                *word = self.dice.top_bytes(group.wrapping_add(index as u32)).to_le();
            }
            let (tops, mut tied) = (&cast_slice::<_, u8>(&words)[skipped..], 0);
            let rows = tops.chunks_exact(lanes).zip(self.indices[start..].chunks_exact(lanes));
            let rows = rows.zip(values[start..].chunks_exact_mut(lanes)).take(count.div_ceil(lanes));
            for (number, ((tops, indices), output)) in rows.enumerate() {
                let tops = S::u8s::from_slice(simd, tops);
                let limits = self.table.get(simd, S::u8s::from_slice(simd, indices));
                tops.simd_ge(limits).select(zero, one).store_slice(output);
                // Ties are listed without a branch, which would often be guessed wrong.
                ties[tied] = ((number * lanes) as u16, tops.simd_eq(limits).to_bitmask());
                tied += usize::from(ties[tied].1 != 0);
            }
            for &(offset, mut bits) in &ties[..tied] {
                while bits != 0 {
                    let index = start + usize::from(offset) + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    if index < length {
                        values[index] = u8::from(odds(index) > self.dice.unit(first + index as i64));
                    }
                }
            }
        }
    }
}
