//! How many vector instructions the processor can do, which is what limits Conway's kernel.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Enough sums at once that none waits for another, and few enough for the registers.
const SUMS: usize = 12;
const TURNS: usize = 20_000_000;

/// The instructions a second on the widest vectors, and the bits in one.
pub(crate) fn instructions_a_second() -> (f64, usize) {
    let mut bits = 0;
    let seconds = (0..super::REPEATS).map(|_| super::seconds(|| bits = dispatch!(Level::new(), simd => add(simd))));
    ((SUMS * TURNS) as f64 / seconds.fold(f64::MAX, f64::min), bits)
}

/// Adding costs what logic does, and the compiler cannot merge two additions into one instruction.
#[inline(always)]
fn add<S: Simd>(simd: S) -> usize {
    let mut sums = black_box([S::u64s::splat(simd, 1); SUMS]);
    for _ in 0..TURNS {
        for index in 0..SUMS {
            sums[index] += sums[(index + 1) % SUMS];
        }
    }
    black_box(sums);
    64 * S::u64s::LEN
}
