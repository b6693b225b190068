//! Tiles of bit planes, for two-state and Generations rules of range 1, and for Larger than Life on a square.
//!
//! Plane 0 marks state 1. Further planes hold, in binary, how far a dying cell has got.

mod births;
mod circuit;
mod counter;
mod kernel;
mod square;
mod sums;
mod window;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::format::{Batch, Format};
use super::slab::Slab;
use crate::cells::{Strip, set_bits};
use crate::{Kernel, Rule, State};
use births::Births;
pub(crate) use square::SquareKernel;

const SIDE: usize = 64;
/// The generations between looks at what has changed. A lane's band has at least `LONG_ROUND` rows.
const SHORT_ROUND: usize = 3;
const LONG_ROUND: usize = 8;
/// Fewer awake tiles than this are likely to lie apart, and a long round would wake too many around them.
const MANY_AWAKE: u64 = if cfg!(test) { 4 } else { 256 };
/// A world is busy if at most one part in this many of its tiles sleeps.
const ASLEEP_PARTS: u64 = if cfg!(test) { 2 } else { 16 };

/// One bit of each cell, a word a row.
///
/// Rows are interleaved so that each lane of a vector walks down its own band of the tile: the rows
/// above and below a vector's rows are simply the vectors before and after it. Under a longer range they
/// lie in their plain order.
type Plane = [u64; SIDE];

pub(super) struct Bits {
    level: Level,
    /// The words in a vector.
    lanes: usize,
    /// Where each row is in a plane.
    slots: [u8; SIDE],
    range: usize,
    states: usize,
    planes: usize,
    /// `None` for Conway's rule, which has code of its own.
    births: Option<Births>,
}

impl Bits {
    /// For a rule that runs on bits.
    pub(super) fn new(rule: &Rule, level: Level) -> Self {
        Self::with_lanes(rule, level, native_lanes(level))
    }

    pub(super) fn with_lanes(rule: &Rule, level: Level, lanes: usize) -> Self {
        Self {
            level,
            lanes,
            slots: slots(if rule.range() == 1 { lanes } else { 1 }),
            range: rule.range() as usize,
            states: rule.states(),
            planes: 1 + (rule.states() - 2).checked_ilog2().map_or(0, |top| top as usize + 1),
            births: (rule.kernel() != Kernel::Conway).then(|| Births::new(rule, lanes)).flatten(),
        }
    }

    #[inline(always)]
    fn slot(&self, row: usize) -> usize {
        usize::from(self.slots[row % SIDE]) % SIDE
    }

    fn write_bits(&self, tile: &mut [u64], row: usize, bits: u64, state: State) {
        let code = encode(state);
        for (index, plane) in tile.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let word = &mut plane[self.slot(row)];
            *word = if code >> index & 1 == 1 { *word | bits } else { *word & !bits };
        }
    }
}

fn native_lanes(level: Level) -> usize {
    fn lanes<S: Simd>(_: S) -> usize {
        S::u64s::LEN
    }
    dispatch!(level, simd => lanes(simd))
}

/// Where each row is in a plane.
fn slots(lanes: usize) -> [u8; SIDE] {
    let band = SIDE / lanes;
    std::array::from_fn(|row| (row % band * lanes + row / band) as u8)
}

/// The cost with vectors of so many words, given that with the widest.
const fn by_lanes(cost: u64, lanes: usize) -> u64 {
    cost * 8 / lanes as u64
}

/// A state's bit in each plane.
const fn encode(state: State) -> u16 {
    if state < 2 { state as u16 } else { (state as u16 - 1) << 1 }
}

impl Format for Bits {
    type Scratch = Slab<u64>;

    const OUTRUNS_MEMORY: bool = true;
    const HAS_REGIONS: bool = false;

    fn for_rule(&self, rule: &Rule) -> Option<Self> {
        rule.runs_on_bits().then(|| Self::with_lanes(rule, self.level, self.lanes))
    }

    fn shift(&self) -> u32 {
        SIDE.ilog2()
    }

    fn words(&self) -> usize {
        self.planes * SIDE
    }

    fn cost(&self) -> u64 {
        let commit = by_lanes(10 * self.planes as u64, self.lanes);
        self.births.as_ref().map_or(by_lanes(18, self.lanes), |births| births.cost() + commit)
    }

    /// A longer round wakes more tiles. Other rules than Conway's take too long for that, unless few are left to wake.
    fn round(&self, awake: u64, tiles: u64) -> u64 {
        match self.births {
            Some(_) if self.range > 1 || awake < tiles - tiles / ASLEEP_PARTS || awake < MANY_AWAKE => 1,
            None if awake < MANY_AWAKE => SHORT_ROUND as u64,
            _ => LONG_ROUND as u64,
        }
    }

    #[inline]
    fn get(&self, tile: &[u64], column: usize, row: usize) -> State {
        let planes = tile.as_chunks::<SIDE>().0.iter().rev();
        let code = planes.fold(0, |code, plane| code << 1 | plane[self.slot(row)] >> column & 1);
        (if code < 2 { code } else { code / 2 + 1 }) as State
    }

    #[inline]
    fn set(&self, tile: &mut [u64], column: usize, row: usize, state: State) {
        self.write_bits(tile, row, 1 << column, state);
    }

    fn write(&self, tile: &mut [u64], column: usize, row: usize, strip: Strip) {
        match strip {
            Strip::Bits(bits, state) => self.write_bits(tile, row, bits << column, state),
            Strip::Bytes(states) => set_bits(strip.live()).for_each(|x| self.set(tile, column + x, row, states[x])),
        }
    }

    #[inline]
    fn for_each_strip(&self, tile: &[u64], mut visit: impl FnMut(usize, usize, Strip)) {
        if tile.iter().fold(0, |any, word| any | word) == 0 {
            return;
        }
        let (live, decay) = tile.split_at(SIDE);
        for row in 0..SIDE {
            let slot = self.slot(row);
            if live[slot] != 0 {
                visit(0, row, Strip::Bits(live[slot], 1));
            }
            let words = || decay.as_chunks::<SIDE>().0.iter().map(|plane| plane[slot]);
            let mut dying = words().fold(0, |any, word| any | word);
            while dying != 0 {
                let column = dying.trailing_zeros() as usize;
                let alike =
                    words().fold(dying, |alike, word| alike & if word >> column & 1 == 1 { word } else { !word });
                visit(0, row, Strip::Bits(alike, self.get(tile, column, row)));
                dying ^= alike;
            }
        }
    }

    fn step(&self, batch: Batch, scratch: &mut Self::Scratch) {
        // Tests run the widest layout on narrower hardware too.
        #[cfg(test)]
        if self.lanes == 8 {
            return dispatch!(self.level, simd => kernel::step::<_, fearless_simd::u64x8<_>>(simd, self, batch, scratch));
        }
        dispatch!(self.level, simd => kernel::step_native(simd, self, batch, scratch));
    }
}
