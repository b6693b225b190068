//! Tables indexed by state, read a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::State;

/// A byte for each state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Table(Vec<[u8; 16]>);

impl Table {
    pub(super) fn new(states: usize, entry: impl Fn(State) -> u8) -> Self {
        let entry = |state: usize| if state < states { entry(state as State) } else { 0 };
        Self((0..states).step_by(16).map(|first| std::array::from_fn(|offset| entry(first + offset))).collect())
    }

    /// The shuffles that a look-up takes.
    pub(super) fn pages(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn reader<S: Simd>(&self, simd: S) -> Reader<'_, S> {
        Reader { first: page::<S>(simd, &self.0[0]), rest: &self.0[1..] }
    }
}

/// A table with its first sixteen entries in a register.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, S: Simd> {
    first: S::u8s,
    rest: &'a [[u8; 16]],
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    pub(super) fn get(self, simd: S, states: S::u8s) -> S::u8s {
        let mut entries = self.first.swizzle_dyn_within_blocks(states);
        if !self.rest.is_empty() {
            let (low, high) = (states & 0x0f, states & 0xf0);
            for (number, entries_of_page) in self.rest.iter().enumerate() {
                let on_page = high.simd_eq(S::u8s::splat(simd, 16 * (number as u8 + 1)));
                entries = on_page.select(page::<S>(simd, entries_of_page).swizzle_dyn_within_blocks(low), entries);
            }
        }
        entries
    }
}

#[inline(always)]
fn page<S: Simd>(simd: S, entries: &[u8; 16]) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, entries))
}

/// Writes the entry of each state.
#[inline(always)]
pub(super) fn translate<S: Simd>(simd: S, table: &Table, states: &[State], entries: &mut [u8]) {
    let table = table.reader(simd);
    for (entries, states) in entries.chunks_exact_mut(S::u8s::LEN).zip(states.chunks_exact(S::u8s::LEN)) {
        table.get(simd, S::u8s::from_slice(simd, states)).store_slice(entries);
    }
}
