//! Short rows of cells, and the tricks on words that they need.

use crate::State;

/// Up to 64 cells side by side: the unit in which cells move between containers.
#[derive(Clone, Copy)]
pub(crate) enum Strip<'a> {
    /// The cells of one state; bit 0 is the leftmost.
    Bits(u64, State),
    Bytes(&'a [State]),
}

impl Strip<'_> {
    /// A bit for each cell whose state is not 0.
    #[inline]
    pub(crate) fn live(self) -> u64 {
        match self {
            Self::Bits(bits, _) => bits,
            Self::Bytes(states) => {
                let (eights, rest) = states.as_chunks::<8>();
                let last = rest.iter().rev().fold(0, |live, &state| live << 1 | u64::from(state != 0));
                eights.iter().rev().fold(last, |live, &eight| live << 8 | nonzero_bytes(u64::from_le_bytes(eight)))
            }
        }
    }

    /// The state in a column that [`Strip::live`] names.
    #[inline]
    pub(crate) fn state(self, column: usize) -> State {
        match self {
            Self::Bits(_, state) => state,
            Self::Bytes(states) => states[column],
        }
    }

    #[inline]
    pub(crate) fn highest_state(self) -> State {
        match self {
            Self::Bits(bits, state) => state * State::from(bits != 0),
            Self::Bytes(states) => states.iter().copied().fold(0, State::max),
        }
    }

    /// Columns `start..end` alone, the first of them moved to column 0. The range is not empty.
    #[inline]
    pub(crate) fn slice(self, start: usize, end: usize) -> Self {
        match self {
            Self::Bits(bits, state) => Self::Bits(bits >> start & low_bits(end - start), state),
            Self::Bytes(states) => Self::Bytes(&states[start.min(states.len())..end.min(states.len())]),
        }
    }
}

/// Gathers one bit from each byte: whether it is non-zero.
#[inline]
fn nonzero_bytes(word: u64) -> u64 {
    const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let tops = (((word & LOW_SEVEN) + LOW_SEVEN) | word) & !LOW_SEVEN;
    tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
}

/// A word whose lowest `count` bits are set, for a count from 1 to 64.
#[inline]
pub(crate) const fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(position)
    })
}

/// Copies the non-zero states.
#[inline]
pub(crate) fn overlay(cells: &mut [State], states: &[State]) {
    for (cell, &state) in cells.iter_mut().zip(states) {
        *cell = if state == 0 { *cell } else { state };
    }
}
