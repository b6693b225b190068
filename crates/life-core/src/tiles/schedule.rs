//! Which tiles are awake.

use super::atlas::{BLANK, Tile};
use super::grid::{Directions, HERE};
use crate::cells::set_bits;

/// A change whose watchers are absent or across a seam: the tile, and the directions.
pub(super) type Undelivered = (u32, Directions);

/// 1 for each tile, from `first` on, that is to be stepped. Setting a flag needs no branch, and
/// scanning them gives the tiles in the order of memory.
pub(super) struct Flags<'a> {
    pub(super) flags: &'a mut [u8],
    pub(super) first: usize,
}

impl Flags<'_> {
    /// Wakes the tiles that see a change, and notes it if links do not reach them all.
    #[inline(always)]
    pub(super) fn announce(
        &mut self,
        tiles: &[Tile],
        index: u32,
        change: Directions,
        undelivered: &mut Vec<Undelivered>,
    ) {
        let tile = &tiles[index as usize];
        self.flags[index as usize - self.first] |= (change >> HERE & 1) as u8;
        if change & !(1 << HERE) != 0 {
            for direction in [0, 1, 2, 3, 5, 6, 7, 8] {
                // A change that is seen from outside wakes its own tile, so waking that again is idle.
                let link = tile.links[direction];
                let woken = std::hint::select_unpredictable(
                    change >> direction & 1 == 1 && link as usize != BLANK,
                    link,
                    index,
                );
                self.flags[woken as usize - self.first] = 1;
            }
        }
        if change & tile.unlinked != 0 {
            undelivered.push((index, change & tile.unlinked));
        }
    }
}

/// The tiles of one step.
#[derive(Default)]
pub(super) struct Worksheet {
    pub(super) tiles: Vec<u32>,
    /// For each of them, the tiles that see it change.
    pub(super) changes: Vec<Directions>,
}

impl Worksheet {
    pub(super) fn clear(&mut self) {
        self.tiles.clear();
    }

    /// Adds the awake tiles, which then sleep unless they are `kept` awake or woken again.
    pub(super) fn collect(&mut self, Flags { flags, first }: Flags, kept: bool) {
        const GROUP: usize = 32;
        let (groups, rest) = flags.as_chunks_mut::<GROUP>();
        let rest_start = first + groups.len() * GROUP;
        for (group, flags) in groups.iter_mut().enumerate().filter(|(_, flags)| **flags != [0; GROUP]) {
            let words = flags.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
            let awake = words.rev().fold(0, |awake, word| awake << 8 | word.wrapping_mul(0x0102_0408_1020_4080) >> 56);
            let mut offsets = set_bits(awake);
            let indices = (0..awake.count_ones()).map(|_| (first + group * GROUP + offsets.next().unwrap_or(0)) as u32);
            self.tiles.extend(indices);
            if !kept {
                *flags = [0; GROUP];
            }
        }
        self.tiles.extend((rest_start as u32..).zip(&*rest).filter(|(_, flag)| **flag != 0).map(|(index, _)| index));
        if !kept {
            rest.fill(0);
        }
        self.changes.resize(self.tiles.len(), 0);
    }

    pub(super) fn announce(&self, tiles: &[Tile], mut flags: Flags, undelivered: &mut Vec<Undelivered>) {
        for (&index, &change) in self.tiles.iter().zip(&self.changes) {
            flags.announce(tiles, index, change, undelivered);
        }
    }
}
