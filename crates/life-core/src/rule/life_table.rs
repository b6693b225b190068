//! Two-state and Generations rules of range 1: those that run on bit planes.

use crate::State;

/// Bit `3 * (dy + 1) + (dx + 1)` of a window is the cell at that offset.
pub(crate) const CENTRE: u16 = 1 << 4;

/// For each 3×3 window of cells in state 1, whether its centre is in state 1 next.
///
/// Only state 0 can be born. A cell in state 1 that does not survive goes through each higher
/// state in turn and then to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LifeTable([u64; 8]);

impl LifeTable {
    pub(crate) fn from_fn(lives: impl Fn(u16) -> bool) -> Self {
        let word = |high: usize| (0..64).map(|low| u64::from(lives((high * 64 + low) as u16)) << low).sum();
        Self(std::array::from_fn(word))
    }

    pub(crate) fn conway() -> Self {
        Self::from_fn(|window| (window & !CENTRE).count_ones() == 3 || window.count_ones() == 3)
    }

    /// The table that behaves as `next` does, if there is one. `next` takes the centre's state and
    /// the window, and must not tell other states of neighbours from 0.
    pub(super) fn recognise(states: usize, next: impl Fn(State, u16) -> State) -> Option<Self> {
        let table = Self::from_fn(|window| next(State::from(window & CENTRE != 0), window) == 1);
        let agrees = |state: State| {
            let mut windows = (0..512).filter(|window| (window & CENTRE != 0) == (state == 1));
            windows.all(|window| next(state, window) == table.next(states, state, window))
        };
        (0..states).all(|state| agrees(state as State)).then_some(table)
    }

    pub(crate) const fn words(&self) -> [u64; 8] {
        self.0
    }

    #[inline]
    pub(crate) const fn lives(&self, window: u16) -> bool {
        self.0[window as usize / 64] >> (window % 64) & 1 == 1
    }

    pub(super) fn next(&self, states: usize, state: State, window: u16) -> State {
        match state {
            0 | 1 if self.lives(window) => 1,
            0 => 0,
            _ => ((usize::from(state) + 1) % states) as State,
        }
    }

    /// Whether only the centre and the number of its eight neighbours matter.
    pub(crate) fn is_totalistic(&self) -> bool {
        const PACKED: [u16; 9] = [0, 0x1, 0x3, 0x7, 0xf, 0x2f, 0x6f, 0xef, 0x1ef];
        let packed = |window: u16| PACKED[(window & !CENTRE).count_ones() as usize] | window & CENTRE;
        (0..512).all(|window| self.lives(window) == self.lives(packed(window)))
    }
}

pub(crate) const fn window_bit(dx: i32, dy: i32) -> u16 {
    1 << (3 * (dy + 1) + dx + 1)
}
