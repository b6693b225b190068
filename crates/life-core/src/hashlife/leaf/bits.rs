//! Leaves of 16×16 cells in two states.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16, u32x8};

use super::{Leaf, Stepped};
use crate::cells::{Strip, low_bits};
use crate::hashlife::table::{Entry, Quad};
use crate::tiles::SquareKernel;
use crate::{Kernel, Rule, State, quadtree};

/// Row `y` is at `[y % 4][y / 4]`, and bit 0 is its leftmost cell.
pub(in crate::hashlife) type Bits = [[u16; 4]; 4];

/// 32×32 cells, with row `y` in lane `y / 4` of vector `y % 4`. Most rows then have their
/// neighbours in the same lane of another vector.
type Rows<S> = [u32x8<S>; 4];

pub(in crate::hashlife) enum BitKernel {
    Conway(Level),
    Other(Box<SquareKernel>),
}

impl BitKernel {
    pub(in crate::hashlife) fn new(rule: &Rule, level: Level) -> Self {
        match rule.kernel() == Kernel::Conway && rule.in_odd_generations().is_none() {
            true => Self::Conway(level),
            false => Self::Other(Box::new(SquareKernel::new(rule, level))),
        }
    }
}

impl Entry for Bits {
    type Key = Self;

    fn new(key: Self) -> Self {
        key
    }

    fn key(&self) -> &Self {
        self
    }
}

impl Leaf for Bits {
    const LEVEL: u32 = 4;
    const TWO_STATES: bool = true;

    type Kernel = BitKernel;

    fn get(&self, x: usize, y: usize) -> State {
        (self[y % 4][y / 4] >> x & 1) as State
    }

    fn row(&self, y: usize) -> Strip<'_> {
        Strip::Bits(self[y % 4][y / 4].into(), 1)
    }

    #[inline]
    fn part(&self, index: usize) -> quadtree::Leaf {
        let row = |y: usize| (self[y % 4][y / 4] >> (index % 2 * 8)) as u8;
        quadtree::Leaf::Bits(std::array::from_fn(|y| row(index / 2 * 8 + y)))
    }

    fn write(&mut self, x: usize, y: usize, strip: Strip) {
        let (row, named) = (&mut self[y % 4][y / 4], (strip.live() << x) as u16);
        *row = if matches!(strip, Strip::Bits(_, 0)) { *row & !named } else { *row | named };
    }

    #[inline]
    fn tally(&self, x: usize, y: usize, side: usize) -> (u32, State) {
        let columns = low_bits(side) << x;
        let count = if side == Self::SIDE {
            bytemuck::cast::<Self, [u64; 4]>(*self).iter().map(|word| word.count_ones()).sum()
        } else {
            let rows = (y..y + side).map(|y| (u64::from(self[y % 4][y / 4]) & columns) >> x);
            rows.fold(0, |packed, row| packed << side | row).count_ones()
        };
        (count, State::from(count > 0))
    }

    fn step(
        kernel: &mut BitKernel,
        leaves: &[Self],
        quads: &[Quad],
        generations: u32,
        middles: &mut [Self],
    ) -> Stepped {
        let work = match kernel {
            BitKernel::Conway(level) => {
                dispatch!(*level, simd => step_conway(simd, leaves, quads, generations, middles));
                quads.len() as u64 * u64::from(generations) * 4
            }
            BitKernel::Other(kernel) => {
                let fours = quads.chunks(4).zip(middles.chunks_mut(4));
                fours.for_each(|(quads, middles)| step_four(kernel, leaves, quads, generations, middles));
                quads.len().div_ceil(4) as u64 * (100 + u64::from(generations) * kernel.cost())
            }
        };
        Stepped { work, still: 0 }
    }
}

/// Steps up to four quads as the quarters of one square. Where they meet, they spoil only cells that are not needed.
fn step_four(kernel: &mut SquareKernel, leaves: &[Bits], quads: &[Quad], generations: u32, middles: &mut [Bits]) {
    let corner = |index: usize, side: usize| (index % 2 * side, index / 2 * side);
    let mut rows = [0; 64];
    for (number, quad) in quads.iter().enumerate() {
        for (index, leaf) in quad.map(|id| &leaves[id as usize]).into_iter().enumerate() {
            let ((left, top), (x, y)) = (corner(number, 32), corner(index, 16));
            for (y, row) in rows[top + y..][..16].iter_mut().enumerate() {
                *row |= u64::from(leaf[y % 4][y / 4]) << (left + x);
            }
        }
    }
    kernel.step(&mut rows, generations);
    for (number, middle) in middles.iter_mut().enumerate().take(quads.len()) {
        let (left, top) = corner(number, 32);
        for (y, row) in rows[top + 8..][..16].iter().enumerate() {
            middle[y % 4][y / 4] = (row >> (left + 8)) as u16;
        }
    }
}

#[inline(always)]
fn step_conway<S: Simd>(simd: S, leaves: &[Bits], quads: &[Quad], generations: u32, middles: &mut [Bits]) {
    for (&quad, middle) in quads.iter().zip(middles) {
        let mut rows = assemble(simd, leaves, quad);
        for _ in 0..generations {
            rows = conway(rows);
        }
        *middle = middle_of(rows);
    }
}

#[inline(always)]
fn assemble<S: Simd>(simd: S, leaves: &[Bits], [nw, ne, sw, se]: Quad) -> Rows<S> {
    let [a, b, c, d] = side_by_side(simd, &leaves[nw as usize], &leaves[ne as usize]);
    let [e, f, g, h] = side_by_side(simd, &leaves[sw as usize], &leaves[se as usize]);
    [a.combine(e), b.combine(f), c.combine(g), d.combine(h)]
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, left: &Bits, right: &Bits) -> [fearless_simd::u32x4<S>; 4] {
    let (left, right) = (u16x16::from_slice(simd, left.as_flattened()), u16x16::from_slice(simd, right.as_flattened()));
    let (low, high) = left.interleave(right);
    let ((a, b), (c, d)) = (low.bitcast::<u32x8<S>>().split(), high.bitcast::<u32x8<S>>().split());
    [a, b, c, d]
}

#[inline(always)]
fn middle_of<S: Simd>([a, b, c, d]: Rows<S>) -> Bits {
    bytemuck::cast(middle_rows(a, b).narrow(middle_rows(c, d)).to_array())
}

/// Lanes 2 to 5 of each vector, from column 8 on.
#[inline(always)]
fn middle_rows<S: Simd>(first: u32x8<S>, second: u32x8<S>) -> u32x8<S> {
    let ((a, b), (c, d)) = (first.split(), second.split());
    a.slide::<2>(b).combine(c.slide::<2>(d)) >> 8
}

/// The row above each row. What wraps round spoils only cells that are not needed.
#[inline(always)]
fn above<S: Simd>([a, b, c, d]: Rows<S>) -> Rows<S> {
    [d.rotate_elements_right::<1>(), a, b, c]
}

#[inline(always)]
fn below<S: Simd>([a, b, c, d]: Rows<S>) -> Rows<S> {
    [b, c, d, a.rotate_elements_left::<1>()]
}

/// The low and the high bit of the sum of three bits.
#[inline(always)]
fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>, c: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// The low and the high bit of the sum of each cell and those to its left and right.
#[inline(always)]
fn row_sums<S: Simd>(rows: Rows<S>) -> (Rows<S>, Rows<S>) {
    let (mut low, mut high) = (rows, rows);
    for index in 0..4 {
        (low[index], high[index]) = add(rows[index] << 1, rows[index] >> 1, rows[index]);
    }
    (low, high)
}

#[inline(always)]
fn conway<S: Simd>(mut rows: Rows<S>) -> Rows<S> {
    let (low, high) = row_sums(rows);
    let (low_above, low_below, high_above, high_below) = (above(low), below(low), above(high), below(high));
    for (index, row) in rows.iter_mut().enumerate() {
        let (left, right) = (*row << 1, *row >> 1);
        let (odd, carry) = add(low_above[index], low_below[index], left ^ right);
        let (up, down, beside) = (high_above[index], high_below[index], left & right);
        let one_pair = ((up | down) ^ (beside | carry)) & (up ^ down ^ beside ^ carry);
        *row = one_pair & (odd | *row);
    }
    rows
}
