//! Tables indexed by state, read a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::State;

/// A byte for each state, in pages of the sixteen that one shuffle can look up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    first: [u8; 16],
    rest: Vec<[u8; 16]>,
}

impl Table {
    pub(crate) fn new(states: usize, entry: impl Fn(State) -> u8) -> Self {
        let entry = |state: usize| if state < states { entry(state as State) } else { 0 };
        let page = |first: usize| std::array::from_fn(|offset| entry(first + offset));
        Self { first: page(0), rest: (16..states).step_by(16).map(page).collect() }
    }

    /// The shuffles that a look-up takes.
    pub(crate) fn pages(&self) -> usize {
        1 + self.rest.len()
    }

    #[inline(always)]
    pub(crate) fn get<S: Simd, const N: usize>(&self, simd: S, states: [S::u8s; N]) -> [S::u8s; N] {
        let (mut entries, first) = (states, page(simd, &self.first));
        for entry in &mut entries {
            *entry = first.swizzle_dyn_within_blocks(*entry);
        }
        for (number, rest) in self.rest.iter().enumerate() {
            let (page, start) = (page(simd, rest), S::u8s::splat(simd, 16 * (number as u8 + 1)));
            for (entry, state) in entries.iter_mut().zip(states) {
                *entry = state.simd_ge(start).select(page.swizzle_dyn_within_blocks(state - start), *entry);
            }
        }
        entries
    }
}

#[inline(always)]
fn page<S: Simd>(simd: S, entries: &[u8; 16]) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, entries))
}
