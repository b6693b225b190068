//! Working room for one 64×64 block on its way between a tree and rows.

use crate::cells::{Strip, set_bits};
use crate::quadtree::Leaf;
use crate::{Point, State};

const SIDE: usize = 64;

/// Each cell is written at most once between clearings.
pub(crate) struct Window {
    /// The cells that came as bits of state 1, so that two states never touch `bytes`.
    bits: [u64; SIDE],
    bytes: Option<Box<[[State; SIDE]; SIDE]>>,
}

impl Window {
    pub(crate) const fn new() -> Self {
        Self { bits: [0; SIDE], bytes: None }
    }

    fn bytes(&mut self) -> &mut [[State; SIDE]; SIDE] {
        self.bytes.get_or_insert_with(|| Box::new([[0; SIDE]; SIDE]))
    }

    /// Writes the cells that the strip names. They all fit.
    #[inline]
    pub(crate) fn write(&mut self, at: Point, strip: Strip) {
        let (x, y) = (at.x as usize, at.y as usize);
        match strip {
            Strip::Bits(bits, 1) => self.bits[y] |= bits << x,
            Strip::Bits(bits, state) => set_bits(bits).for_each(|column| self.bytes()[y][x + column] = state),
            Strip::Bytes(states) => self.bytes()[y][x..][..states.len()].copy_from_slice(states),
        }
    }

    /// Writes the leaf whose top-left cell is `at`.
    #[inline]
    pub(crate) fn write_leaf(&mut self, at: Point, leaf: &Leaf) {
        (0..8).for_each(|y| self.write(at + Point::new(0, y as i64), leaf.row(y)));
    }

    /// The leaf whose top-left cell is `at`.
    pub(crate) fn leaf(&self, at: Point) -> Leaf {
        let (x, y) = (at.x as usize, at.y as usize);
        let bits = Leaf::Bits(std::array::from_fn(|row| (self.bits[y + row] >> x) as u8));
        let Some(bytes) = &self.bytes else { return bits };
        let mut states = bits.states();
        for (row, line) in states.as_chunks_mut::<8>().0.iter_mut().zip(&bytes[y..]) {
            row.iter_mut().zip(&line[x..x + 8]).for_each(|(state, other)| *state |= other);
        }
        Leaf::of(states)
    }

    /// Visits the live cells, given the block's top-left cell.
    pub(crate) fn for_each_strip(&self, corner: Point, visit: &mut dyn FnMut(Point, Strip)) {
        for y in 0..SIDE {
            let at = corner + Point::new(0, y as i64);
            if self.bits[y] != 0 {
                visit(at, Strip::Bits(self.bits[y], 1));
            }
            if let Some(bytes) = self.bytes.as_ref().filter(|bytes| bytes[y] != [0; SIDE]) {
                visit(at, Strip::Bytes(&bytes[y]));
            }
        }
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        if self.bytes.is_none() && other.bytes.is_none() {
            return self.bits == other.bits;
        }
        (0..64).map(|index| Point::new(index % 8 * 8, index / 8 * 8)).all(|at| self.leaf(at) == other.leaf(at))
    }
}
