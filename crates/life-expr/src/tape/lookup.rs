//! Tables of bytes, read a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::forms::PAGE;
use super::graph::{Op, Property};

/// A byte for each byte, in pages of the sixteen that one shuffle can look up.
#[derive(Clone, Debug, Default)]
pub(super) struct Table(Vec<[u8; PAGE]>);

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
        Self(entries.chunks(PAGE).map(Self::page).collect())
    }

    pub(super) fn page(entries: &[u8]) -> [u8; PAGE] {
        std::array::from_fn(|index| entries.get(index).copied().unwrap_or(0))
    }

    pub(super) fn entries(&self) -> &[u8] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, simd: S, indices: S::u8s) -> S::u8s {
        let mut entries = shuffle(simd, &self.0[0], indices);
        for (number, page) in self.0.iter().enumerate().skip(1) {
            let start = S::u8s::splat(simd, (number * PAGE) as u8);
            entries = indices.simd_ge(start).select(shuffle(simd, page, indices - start), entries);
        }
        entries
    }
}

#[inline(always)]
pub(super) fn shuffle<S: Simd>(simd: S, page: &[u8; PAGE], indices: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, page)).swizzle_dyn_within_blocks(indices)
}
