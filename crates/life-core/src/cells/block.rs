//! The 64×64 squares that [`Cells`](super::Cells) are stored in.

use crate::State;

pub(super) const SIDE: usize = 64;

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
            Self::Bytes(states) => states.chunks(8).enumerate().fold(0, |live, (index, eight)| {
                let mut bytes = [0; 8];
                bytes[..eight.len()].copy_from_slice(eight);
                live | nonzero_bytes(u64::from_le_bytes(bytes)) << (8 * index)
            }),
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

#[derive(Clone)]
pub(super) enum Block {
    /// States 0 and 1 only, a word a row.
    Bits(Box<[u64; SIDE]>),
    Bytes(Box<[[State; SIDE]; SIDE]>),
}

impl Block {
    pub(super) fn empty() -> Self {
        Self::Bits(Box::new([0; SIDE]))
    }

    pub(super) fn memory(&self) -> usize {
        const MAP_ENTRY: usize = 64;
        MAP_ENTRY
            + match self {
                Self::Bits(rows) => size_of_val(&**rows),
                Self::Bytes(rows) => size_of_val(&**rows),
            }
    }

    #[inline]
    pub(super) fn get(&self, column: usize, row: usize) -> State {
        match self {
            Self::Bits(rows) => (rows[row] >> column & 1) as State,
            Self::Bytes(rows) => rows[row][column],
        }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> Strip<'_> {
        match self {
            Self::Bits(rows) => Strip::Bits(rows[row], 1),
            Self::Bytes(rows) => Strip::Bytes(&rows[row]),
        }
    }

    /// Writes the cells that the strip names, starting at `column`. They all fit.
    #[inline]
    pub(super) fn write(&mut self, column: usize, row: usize, strip: Strip) {
        match (&mut *self, strip) {
            (Self::Bits(rows), Strip::Bits(bits, 0)) => rows[row] &= !(bits << column),
            (Self::Bits(rows), Strip::Bits(bits, 1)) => rows[row] |= bits << column,
            (Self::Bits(rows), Strip::Bytes(states)) if states.iter().all(|&state| state <= 1) => {
                rows[row] |= strip.live() << column;
            }
            (Self::Bits(rows), _) => {
                let bytes = rows.map(|bits| std::array::from_fn(|column| (bits >> column & 1) as State));
                *self = Self::Bytes(Box::new(bytes));
                self.write(column, row, strip);
            }
            (Self::Bytes(rows), Strip::Bits(bits, state)) => {
                set_bits(bits).for_each(|offset| rows[row][column + offset] = state);
            }
            (Self::Bytes(rows), Strip::Bytes(states)) => overlay(&mut rows[row][column..], states),
        }
    }
}

/// Copies the non-zero states.
#[inline]
pub(crate) fn overlay(cells: &mut [State], states: &[State]) {
    for (cell, &state) in cells.iter_mut().zip(states) {
        *cell = if state == 0 { *cell } else { state };
    }
}
