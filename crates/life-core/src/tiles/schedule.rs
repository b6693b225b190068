//! Which tiles are awake.

use super::atlas::{BLANK, Tile};
use super::grid::Directions;
use crate::cells::set_bits;

/// Flags are scanned this many at a time.
const GROUP: usize = 64;

#[derive(Default)]
pub(super) struct Schedule {
    /// 1 for each tile to step in the coming generation. Setting a flag needs no branch, and
    /// scanning them gives the tiles in the order of memory.
    flags: Vec<u8>,
    due: Vec<u32>,
    changes: Vec<Directions>,
}

impl Schedule {
    pub(super) fn grow_to(&mut self, tiles: usize) {
        self.flags.resize(tiles.next_multiple_of(GROUP), 0);
    }

    pub(super) fn wake(&mut self, index: usize) {
        self.flags[index] = 1;
    }

    pub(super) fn is_awake(&self, index: usize) -> bool {
        self.flags[index] != 0
    }

    /// Makes the awake tiles due, and lets them sleep unless woken again.
    pub(super) fn collect(&mut self) {
        self.due.clear();
        self.flags[BLANK] = 0;
        for (group, flags) in self.flags.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let words = flags.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
            if words.clone().fold(0, |any, word| any | word) != 0 {
                let awake =
                    words.rev().fold(0, |awake, word| awake << 8 | word.wrapping_mul(0x0102_0408_1020_4080) >> 56);
                self.due.extend(set_bits(awake).map(|offset| (group * GROUP + offset) as u32));
                *flags = [0; GROUP];
            }
        }
        self.changes.resize(self.due.len(), 0);
    }

    pub(super) fn due(&self) -> &[u32] {
        &self.due
    }

    /// The due tiles, and where to note which tiles see each of them change.
    pub(super) fn worksheet(&mut self) -> (&[u32], &mut [Directions]) {
        (&self.due, &mut self.changes)
    }

    /// Wakes the tiles that saw a change, and lists the changes that links do not carry.
    pub(super) fn spread(&mut self, tiles: &[Tile], undelivered: &mut Vec<(u32, Directions)>) {
        for (&index, &change) in self.due.iter().zip(&self.changes) {
            wake_linked(&mut self.flags, tiles, index, change, undelivered);
        }
    }

    /// As [`Schedule::spread`], for one change.
    pub(super) fn announce(
        &mut self,
        tiles: &[Tile],
        index: u32,
        change: Directions,
        undelivered: &mut Vec<(u32, Directions)>,
    ) {
        wake_linked(&mut self.flags, tiles, index, change, undelivered);
    }
}

#[inline(always)]
fn wake_linked(
    flags: &mut [u8],
    tiles: &[Tile],
    index: u32,
    change: Directions,
    undelivered: &mut Vec<(u32, Directions)>,
) {
    let tile = &tiles[index as usize];
    for (direction, &link) in tile.links.iter().enumerate() {
        flags[link as usize] |= (change >> direction & 1) as u8;
    }
    if change & tile.unlinked != 0 {
        undelivered.push((index, change & tile.unlinked));
    }
}
