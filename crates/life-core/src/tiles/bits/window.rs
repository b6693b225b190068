//! Looking each cell's 3×3 window up in the rule's table, a row of 64 cells at a time.
//!
//! ```text
//! three(row) = west + 2 * centre + 4 * east          a byte for each cell
//! lives      = outcomes[three(above) + 8 * three(below)] >> three(here) & 1
//! ```
//!
//! Both look-ups are byte shuffles. It takes as long for any rule, where a circuit grows with the rule's exceptions.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64};

use super::Plane;
use super::sums::{PADDED, Rows, for_each_line};
use crate::rule::LifeTable;

pub(super) struct WindowTable {
    outcomes: [u8; 64],
}

impl WindowTable {
    /// The words of working memory that it needs.
    pub(super) const MEMORY: usize = 3 * PADDED;

    pub(super) fn new(table: &LifeTable) -> Self {
        let window = |outer: usize, middle: usize| (outer % 8 + 8 * middle + 64 * (outer / 8)) as u16;
        let outcomes = |outer| (0..8).map(|middle| u8::from(table.lives(window(outer, middle))) << middle).sum();
        Self { outcomes: std::array::from_fn(outcomes) }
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
        let columns = memory.as_chunks_mut::<PADDED>().0.first_chunk_mut::<3>().expect("there are `MEMORY` words");
        let mut live = V::splat(simd, u64::from(self.outcomes[0] & 1));
        for_each_line::<S, V>(
            simd,
            around,
            #[inline(always)]
            |line, cells| {
                for (cells, column) in cells.into_iter().zip(&mut *columns) {
                    live |= cells;
                    cells.put(column, line);
                }
            },
        );
        let outcomes = u8x64::from_slice(simd, &self.outcomes);
        let bits = u8x64::block_splat(u8x16::from_fn(simd, |three| 1 << (three % 8)));
        lives.fill(0);
        // A band that sees nothing stays empty, unless empty space comes to life.
        for lane in (0..V::LEN).filter(|&lane| live.as_slice()[lane] != 0) {
            let (mut above, mut here) = (three(simd, columns, lane), three(simd, columns, V::LEN + lane));
            for line in 0..V::LINES {
                let below = three(simd, columns, (line + 2) * V::LEN + lane);
                let outcome =
                    outcomes.swizzle_dyn(above & 0o07 | below & 0o70) & bits.swizzle_dyn_within_blocks(here & 0o07);
                lives[line * V::LEN + lane] = outcome.simd_ne(0).to_bitmask();
                (above, here) = (here, below);
            }
        }
    }
}

/// For each cell of a row, itself and the two beside it as an octal digit, which is written twice.
#[inline(always)]
fn three<S: Simd>(simd: S, columns: &[[u64; PADDED]; 3], slot: usize) -> u8x64<S> {
    let mut digits = u8x64::splat(simd, 0);
    for (column, value) in columns.iter().zip([0o11, 0o22, 0o44]) {
        digits = mask8x64::from_bitmask(simd, column[slot]).select(digits + value, digits);
    }
    digits
}
