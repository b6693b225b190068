//! The 64×64 blocks that [`Cells`](super::Cells) are stored in.
//!
//! A block is a chain of bit planes, one for each binary digit of its highest state, so it never takes more than one
//! generation of a tile. All planes lie in one array, whose memory goes back to the system when it is dropped.

use super::Strip;
use crate::{Point, State, growth};

pub(super) const SIDE: usize = 64;

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// One binary digit of each cell, a word a row.
type Plane = [u64; SIDE];

/// The place of a block's lowest plane.
#[derive(Clone, Copy)]
pub(super) struct Block(u32);

#[derive(Clone, Default)]
pub(super) struct Planes {
    planes: Vec<Plane>,
    /// The place of the plane of the next digit, or 0 if there is none.
    next: Vec<u32>,
    blocks: usize,
}

/// The number of binary digits in a state.
pub(super) const fn depth(state: State) -> usize {
    (State::BITS - state.leading_zeros()) as usize
}

/// The bytes that so many blocks take, with so many planes in all.
pub(super) const fn memory_for(blocks: usize, planes: usize) -> usize {
    const MAP_ENTRY: usize = 48;
    blocks * MAP_ENTRY + planes * (size_of::<Plane>() + size_of::<u32>())
}

impl Planes {
    pub(super) const fn memory(&self) -> usize {
        memory_for(self.blocks, self.planes.len())
    }

    pub(super) fn are_empty(&self) -> bool {
        self.planes.iter().all(|plane| *plane == [0; SIDE])
    }

    pub(super) fn clear(&mut self) {
        self.planes.clear();
        self.next.clear();
        self.blocks = 0;
    }

    #[cold]
    pub(super) fn add(&mut self) -> Block {
        self.blocks += 1;
        Block(self.add_plane())
    }

    fn add_plane(&mut self) -> u32 {
        growth::push(&mut self.planes, [0; SIDE]);
        self.next.push(0);
        self.next.len() as u32 - 1
    }

    #[inline]
    fn of(&self, block: Block) -> impl Iterator<Item = &Plane> {
        let next = |&place: &u32| Some(self.next[place as usize]).filter(|&next| next != 0);
        std::iter::successors(Some(block.0), next).map(|place| &self.planes[place as usize])
    }

    /// The plane of a block that has only one: the usual case, for which everything has a short way.
    #[inline]
    fn only(&self, block: Block) -> Option<&Plane> {
        (self.next[block.0 as usize] == 0).then(|| &self.planes[block.0 as usize])
    }

    #[inline]
    pub(super) fn get(&self, block: Block, column: usize, row: usize) -> State {
        self.of(block).zip(0..).fold(0, |state, (plane, digit)| state | ((plane[row] >> column & 1) as State) << digit)
    }

    /// A bit for each cell whose state is not 0.
    pub(super) fn live(&self, block: Block) -> Plane {
        let mut live = self.planes[block.0 as usize];
        self.of(block).skip(1).for_each(|plane| live.iter_mut().zip(plane).for_each(|(live, word)| *live |= word));
        live
    }

    pub(super) fn highest_state(&self, block: Block) -> State {
        if let Some(plane) = self.only(block) {
            return State::from(plane.iter().any(|&row| row != 0));
        }
        // From the top digit down, keep the cells that have the digit, if any do.
        let (mut cells, mut highest) = ([u64::MAX; SIDE], 0);
        for digit in (0..self.of(block).count()).rev() {
            let Some(plane) = self.of(block).nth(digit) else { continue };
            let with_digit = std::array::from_fn(|row| cells[row] & plane[row]);
            if with_digit != [0; SIDE] {
                (cells, highest) = (with_digit, highest | 1 << digit);
            }
        }
        highest
    }

    /// One row, spelled out in `states` if it has any above 1.
    #[inline(always)]
    pub(super) fn row<'a>(&self, block: Block, row: usize, states: &'a mut [State; SIDE]) -> Strip<'a> {
        if self.of(block).skip(1).all(|plane| plane[row] == 0) {
            return Strip::Bits(self.planes[block.0 as usize][row], 1);
        }
        self.spell(block, row, states);
        Strip::Bytes(states)
    }

    fn spell(&self, block: Block, row: usize, states: &mut [State; SIDE]) {
        let mut words = [0; 8];
        for (digit, plane) in self.of(block).enumerate() {
            words.iter_mut().zip(plane[row].to_le_bytes()).for_each(|(word, bits)| *word |= spread(bits) << digit);
        }
        *states = bytemuck::cast(words.map(u64::to_le_bytes));
    }

    /// Visits the live cells of the block whose top-left cell is `corner`.
    #[inline]
    pub(super) fn for_each_strip(&self, block: Block, corner: Point, mut visit: impl FnMut(Point, Strip)) {
        if let Some(plane) = self.only(block) {
            let rows = (corner.y..).zip(plane).filter(|(_, bits)| **bits != 0);
            return rows.for_each(|(y, &bits)| visit(Point::new(corner.x, y), Strip::Bits(bits, 1)));
        }
        let mut states = [0; SIDE];
        for row in 0..SIDE {
            match self.row(block, row, &mut states) {
                Strip::Bits(0, _) => {}
                strip => visit(Point::new(corner.x, corner.y + row as i64), strip),
            }
        }
    }

    /// Writes the cells that the strip names, starting at `column`. They all fit.
    #[inline]
    pub(super) fn write(&mut self, block: Block, column: usize, row: usize, strip: Strip) {
        match strip {
            Strip::Bits(bits, 1) if self.only(block).is_some() => self.planes[block.0 as usize][row] |= bits << column,
            _ => self.write_any(block, column, row, strip),
        }
    }

    #[inline(never)]
    fn write_any(&mut self, block: Block, column: usize, row: usize, strip: Strip) {
        let named = strip.live() << column;
        match strip {
            Strip::Bits(_, state) => {
                self.write_digits(block, row, named, depth(state), |digit| named * u64::from(state >> digit & 1));
            }
            Strip::Bytes(states) => {
                let mut whole = [0; SIDE];
                whole[..states.len()].copy_from_slice(states);
                let words = bytemuck::cast::<_, [[State; 8]; 8]>(whole).map(u64::from_le_bytes);
                let depth = depth(whole.iter().fold(0, |all, state| all | state));
                let plane = |digit: usize| u64::from_le_bytes(words.map(|word| gathered(word >> digit)));
                self.write_digits(block, row, named, depth, |digit| plane(digit) << column);
            }
        }
    }

    /// Replaces the `named` cells of a row in every plane, of which there will be at least `depth`.
    #[inline]
    fn write_digits(&mut self, block: Block, row: usize, named: u64, depth: usize, bits: impl Fn(usize) -> u64) {
        let mut place = block.0 as usize;
        for digit in 0..State::BITS as usize {
            let word = &mut self.planes[place][row];
            *word = *word & !named | bits(digit);
            if self.next[place] == 0 {
                if digit + 1 >= depth {
                    return;
                }
                self.next[place] = self.add_plane();
            }
            place = self.next[place] as usize;
        }
    }
}

/// The lowest bit of each byte. The product moves them all into the top byte.
#[inline]
const fn gathered(bytes: u64) -> u8 {
    ((bytes & LOWEST_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// A byte for each bit. Each byte picks its own bit out of a copy, and the sum carries that to its top.
#[inline]
pub(crate) const fn spread(bits: u8) -> u64 {
    ((((bits as u64 * LOWEST_BITS) & 0x8040_2010_0804_0201) + 0x7f * LOWEST_BITS) >> 7) & LOWEST_BITS
}
