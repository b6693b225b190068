//! Tables of bytes, read a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::forms::PAGE;
use super::graph::{Op, Property};

/// A byte for each byte, in pages of the sixteen that one shuffle can look up.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pages: Vec<[u8; PAGE]>,
    /// The pages that differ from the one before. Only those take a shuffle.
    changes: Vec<usize>,
}

impl Table {
    /// The table that an operation needs, worked out once.
    pub(super) fn for_op(op: &Op) -> Self {
        let entries = match op {
            Op::Lookup(entries) => entries.to_vec(),
            // The top byte of a draw that neither is surely below the odds nor surely is not.
            Op::Cells(Property::Chance(_, odds), _) => {
                odds.iter().map(|&p| (f64::from_bits(p) * 256.0) as u8).collect()
            }
            // One period, and a vector more.
            Op::Cells(Property::Residue([step, ..], modulus), _) => {
                (0..i64::from(*modulus) + 64).map(|x| (step * x % i64::from(*modulus)) as u8).collect()
            }
            _ => Vec::new(),
        };
        let pages: Vec<_> = entries.chunks(PAGE).map(Self::page).collect();
        Self { changes: (1..pages.len()).filter(|&number| pages[number] != pages[number - 1]).collect(), pages }
    }

    pub(super) fn page(entries: &[u8]) -> [u8; PAGE] {
        std::array::from_fn(|index| entries[index.min(entries.len() - 1)])
    }

    pub(super) fn entries(&self) -> &[u8] {
        self.pages.as_flattened()
    }

    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, simd: S, indices: S::u8s) -> S::u8s {
        let within = indices & (PAGE as u8 - 1);
        let mut entries = shuffle(simd, &self.pages[0], within);
        for &number in &self.changes {
            let start = S::u8s::splat(simd, (number * PAGE) as u8);
            entries = indices.simd_ge(start).select(shuffle(simd, &self.pages[number], within), entries);
        }
        entries
    }
}

#[inline(always)]
pub(super) fn shuffle<S: Simd>(simd: S, page: &[u8], indices: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, page)).swizzle_dyn_within_blocks(indices)
}
