//! The 8×8 squares at the bottom of a tree.

use crate::State;
use crate::cells::{Strip, spread};

/// Equal cells make equal leaves: `Bytes` always holds a state above 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaf {
    /// A byte a row, whose bit 0 is the leftmost cell.
    Bits([u8; 8]),
    Bytes([State; 64]),
}

impl Leaf {
    pub(crate) const EMPTY: Self = Self::Bits([0; 8]);

    #[inline]
    pub(crate) fn of(states: [State; 64]) -> Self {
        if states.iter().fold(0, |all, state| all | state) > 1 {
            return Self::Bytes(states);
        }
        Self::Bits(Strip::Bytes(&states).live().to_le_bytes())
    }

    #[inline]
    pub(crate) fn states(&self) -> [State; 64] {
        match self {
            Self::Bits(rows) => bytemuck::cast(rows.map(|bits| spread(bits).to_le_bytes())),
            Self::Bytes(states) => *states,
        }
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> Strip<'_> {
        match self {
            Self::Bits(rows) => Strip::Bits(rows[y].into(), 1),
            Self::Bytes(states) => Strip::Bytes(&states[8 * y..][..8]),
        }
    }

    /// A bit for each cell whose state is not 0, row by row.
    pub(crate) fn live(&self) -> u64 {
        match self {
            Self::Bits(rows) => u64::from_le_bytes(*rows),
            Self::Bytes(states) => Strip::Bytes(states).live(),
        }
    }

    /// The leaf that lies over a square of four, `x` and `y` cells from its top-left one.
    pub(super) fn over(four: &[Self; 4], x: usize, y: usize) -> Self {
        if let [Self::Bits(a), Self::Bits(b), Self::Bits(c), Self::Bits(d)] = four {
            let line = |y: usize| u16::from_le_bytes(if y < 8 { [a[y], b[y]] } else { [c[y - 8], d[y - 8]] });
            return Self::Bits(std::array::from_fn(|row| (line(y + row) >> x) as u8));
        }
        let mut whole = [[0; 16]; 16];
        for (index, leaf) in four.iter().enumerate() {
            for (line, row) in whole[index / 2 * 8..].iter_mut().zip(leaf.states().chunks_exact(8)) {
                line[index % 2 * 8..][..8].copy_from_slice(row);
            }
        }
        let mut states = [0; 64];
        states.chunks_exact_mut(8).zip(&whole[y..]).for_each(|(row, line)| row.copy_from_slice(&line[x..x + 8]));
        Self::of(states)
    }
}
