//! Two generations of every tile, and the bookkeeping that lets most of them sleep.

use super::atlas::{Atlas, BLANK, Tile};
use super::format::Batch;
use super::grid::{Beside, Directions, Grid, HERE};
use super::region::Region;
use super::schedule::{Flags, Undelivered, Worksheet};
use super::slab::Slab;
use super::wave::{self, Band};
use crate::cells::set_bits;
use crate::{Border, Dice, Point, Rect, WorldError};

/// Kernels may read this many words past the last tile.
const SLACK: usize = 8;
/// Fewer new tiles than this are not worth a search for empty ones.
const MIN_GROWTH: usize = 16;

/// Two regions for each tile.
#[derive(Default)]
struct Changes {
    /// Where its cells may differ from those of two generations ago.
    changed: Vec<Region>,
    /// Where the present generation has been edited.
    edited: Vec<Region>,
}

pub(super) struct Store {
    pub(super) atlas: Atlas,
    /// The tiles to step in the coming generation; in a wave, also those for the one after.
    awake: [Vec<u8>; 2],
    /// The generations in the next round: those for which no other tile can need stepping.
    next_round: u64,
    sheet: Worksheet,
    /// Only in a format that has regions.
    changes: Option<Changes>,
    /// The region of each tile on the sheet.
    regions: Vec<Region>,
    words: usize,
    present: Slab<u64>,
    /// It is not made until it is needed, so that loading holds only one generation beside the pattern.
    other: Slab<u64>,
    edited: Vec<u32>,
    undelivered: Vec<Undelivered>,
    /// The number of tiles at which empty ones are next dropped.
    sweep_at: usize,
    pub(super) budget: usize,
}

impl Store {
    pub(super) fn new(grid: Grid, words: usize, has_regions: bool, budget: usize) -> Self {
        let mut store = Self {
            atlas: Atlas::new(grid),
            awake: Default::default(),
            next_round: 1,
            sheet: Worksheet::default(),
            changes: has_regions.then(Changes::default),
            regions: Vec::new(),
            words,
            present: Slab::default(),
            other: Slab::default(),
            edited: Vec::new(),
            undelivered: Vec::new(),
            sweep_at: MIN_GROWTH,
            budget,
        };
        store.make_room();
        store
    }

    /// Adds every tile for good, for a rule under which an empty tile need not stay so. The caller has afforded them.
    pub(super) fn cover_world(&mut self) {
        self.add_all(self.atlas.grid.keys().points());
        for key in self.atlas.grid.keys().points() {
            self.wake_whole(self.atlas.find(key), 0);
        }
        self.sweep_at = usize::MAX;
    }

    /// Adds absent tiles, which the caller has afforded.
    pub(super) fn add_all(&mut self, keys: impl IntoIterator<Item = Point>) {
        keys.into_iter().for_each(|key| _ = self.atlas.insert(key));
        self.make_room();
    }

    /// The most tiles that the budget could hold.
    pub(super) const fn most_tiles(&self) -> usize {
        self.budget / self.tile_memory()
    }

    pub(super) fn memory(&self) -> usize {
        self.atlas.memory(self.tile_memory())
    }

    #[inline]
    pub(super) fn cells(&self, index: usize) -> &[u64] {
        &self.present[index * self.words..][..self.words]
    }

    /// A tile's cells, for a change within a region that is not empty.
    #[inline]
    pub(super) fn edit(&mut self, key: Point, region: Region) -> &mut [u64] {
        let index = match self.atlas.find(key) {
            BLANK => self.add(key),
            index => index,
        };
        self.note_edit(index, region, region.watchers(&self.atlas.grid));
        &mut self.present[index * self.words..][..self.words]
    }

    /// Has every cell of a tile stepped, as after an edit that `watchers` see too.
    pub(super) fn wake_whole(&mut self, index: usize, watchers: Directions) {
        let side = self.atlas.grid.side();
        self.note_edit(index, Region::of_size(side, side), watchers | 1 << HERE);
    }

    #[inline]
    fn note_edit(&mut self, index: usize, region: Region, watchers: Directions) {
        let edited = &mut self.atlas.tiles[index].edited;
        if *edited == 0 {
            self.edited.push(index as u32);
        }
        *edited |= watchers;
        if let Some(Changes { edited, .. }) = &mut self.changes {
            edited[index] = edited[index].union(region);
        }
    }

    /// The index and square of each tile that has cells in `area`.
    pub(super) fn touching(&self, area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        let squares = self.atlas.iter().map(|(index, key)| (index, self.atlas.grid.square(key)));
        squares.filter(move |(_, square)| square.intersection(area).is_some())
    }

    /// Forgets all but the present cells. Every tile must then be [woken whole](Self::wake_whole).
    pub(super) fn forget_past(&mut self) {
        self.other.grow_to(self.present.len());
        self.other.fill(0);
        self.awake[0].fill(0);
        self.undelivered.clear();
        if let Some(Changes { changed, edited }) = &mut self.changes {
            changed.fill(Region::EMPTY);
            edited.fill(Region::EMPTY);
        }
        self.edited.drain(..).for_each(|index| self.atlas.tiles[index as usize].edited = 0);
        self.sweep();
    }

    pub(super) fn generations_match(&self) -> bool {
        *self.present == *self.other
    }

    /// Wakes or adds every tile that the next generation can change. After an error it can be tried again.
    pub(super) fn begin_generation(&mut self) -> Result<(), WorldError> {
        self.other.grow_to(self.present.len());
        for index in self.edited.iter().map(|&index| index as usize) {
            self.next_round = 1;
            if let Some(Changes { changed, edited }) = &mut self.changes {
                changed[index] = changed[index].union(edited[index]);
            }
            let watchers = std::mem::take(&mut self.atlas.tiles[index].edited);
            let mut flags = Flags { flags: &mut self.awake[0], first: 0 };
            flags.announce(&self.atlas.tiles, index as u32, watchers, &mut self.undelivered);
        }
        if self.atlas.count() >= self.sweep_at {
            self.sweep();
        }
        while let Some(&(index, watchers)) = self.undelivered.last() {
            if let Err(error) = self.deliver(index as usize, watchers) {
                let memory = self.memory();
                self.sweep();
                if self.memory() > memory - memory / 16 || !matches!(error, WorldError::Memory { .. }) {
                    return Err(error);
                }
            } else {
                self.undelivered.pop();
            }
        }
        Ok(())
    }

    /// The number of awake tiles, if the world is large and mostly awake and its rows see only the rows beside them.
    pub(super) fn awake_for_wave(&self) -> Option<u64> {
        const MIN_TILES: usize = if cfg!(test) { 2 } else { 2048 };
        let Grid { topology, .. } = self.atlas.grid;
        let suits = self.atlas.count() >= MIN_TILES
            && self.atlas.grid.range == 1
            && self.edited.is_empty()
            && self.atlas.is_complete()
            && matches!(topology.border(), Border::Closed | Border::Loop)
            && self.atlas.grid.keys().height >= wave::MIN_ROWS as u64;
        let awake = suits.then(|| self.awake[0].iter().map(|&flag| u64::from(flag)).sum::<u64>());
        awake.filter(|&awake| awake as usize > self.atlas.count() / 8)
    }

    /// Has the whole world taken through a wave, and leaves it ready for a round of so many generations.
    pub(super) fn wave(&mut self, next_round: u64, run: impl FnOnce(Band)) {
        let is_round = self.atlas.is_plain && self.next_round >= wave::DEPTH as u64;
        self.next_round = if self.atlas.is_plain { next_round } else { 1 };
        let (cells, flags) = ([&mut *self.present, &mut *self.other], self.awake.each_mut().map(Vec::as_mut_slice));
        run(Band { atlas: &self.atlas, first: 0, cells, flags, is_round, next_round: self.next_round });
        if is_round {
            self.awake[0].fill(0);
            self.awake.swap(0, 1);
        }
    }

    /// Lists the awake tiles, and gives the most generations that stepping only them can take.
    pub(super) fn begin_round(&mut self) -> u64 {
        self.sheet.clear();
        self.sheet.collect(Flags { flags: &mut self.awake[0], first: 0 }, false);
        if let Some(Changes { changed, .. }) = &self.changes {
            let region = |&index: &u32| Region::watching(&self.atlas, &self.atlas.tiles[index as usize], changed);
            self.regions.clear();
            self.regions.extend(self.sheet.tiles.iter().map(region));
        }
        if self.atlas.is_plain { self.next_round } else { 1 }
    }

    /// The tiles that the next generation is known to step.
    pub(super) fn awake(&self) -> impl Iterator<Item = usize> {
        let groups = (0..).step_by(32).zip(self.awake[0].as_chunks::<32>().0).filter(|(_, flags)| **flags != [0; 32]);
        groups.flat_map(|(first, flags)| (first..).zip(flags)).filter(|(_, flag)| **flag != 0).map(|(index, _)| index)
    }

    /// The tiles of this round.
    pub(super) fn listed(&self) -> &[u32] {
        &self.sheet.tiles
    }

    /// How many of them see across a seam.
    pub(super) fn listed_seams(&self) -> u64 {
        let has_ghosts =
            |&&index: &&u32| self.atlas.tiles[index as usize].seam.as_ref().is_some_and(|seam| !seam.ghosts.is_empty());
        if self.atlas.is_plain { 0 } else { self.sheet.tiles.iter().filter(has_ghosts).count() as u64 }
    }

    /// Their regions, in a format that has them.
    pub(super) fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// Has the listed tiles taken one generation on. See [`Batch::next_round`].
    pub(super) fn step(&mut self, dice: Dice, next_round: u64, kernel: impl FnOnce(Batch)) {
        // A change gets across a seam, or to the limit of coordinates, only a generation at a time. And an edit may
        // show as a change only in the second generation after it.
        self.next_round = if self.atlas.is_plain && self.edited.is_empty() { next_round } else { next_round.min(1) };
        kernel(Batch {
            atlas: &self.atlas,
            dice,
            tiles: &self.sheet.tiles,
            present: &self.present,
            first_present: 0,
            other: &mut self.other,
            first_other: 0,
            next_round: self.next_round,
            changes: &mut self.sheet.changes,
            regions: &mut self.regions,
        });
        std::mem::swap(&mut self.present, &mut self.other);
    }

    pub(super) fn end_round(&mut self) {
        self.sheet.announce(&self.atlas.tiles, Flags { flags: &mut self.awake[0], first: 0 }, &mut self.undelivered);
        if let Some(Changes { changed, .. }) = &mut self.changes {
            self.sheet.tiles.iter().zip(&self.regions).for_each(|(&index, &region)| changed[index as usize] = region);
        }
        // An edited generation does not follow from the one before, so it cannot be reused.
        for index in self.edited.drain(..).map(|index| index as usize) {
            self.awake[0][index] = 1;
            if let Some(Changes { changed, edited }) = &mut self.changes {
                changed[index] = changed[index].union(std::mem::replace(&mut edited[index], Region::EMPTY));
            }
        }
    }

    /// Passes generations in which every tile sleeps.
    pub(super) fn idle(&mut self, generations: u64) {
        if generations % 2 == 1 {
            std::mem::swap(&mut self.present, &mut self.other);
        }
    }

    fn deliver(&mut self, index: usize, watchers: Directions) -> Result<(), WorldError> {
        for direction in set_bits(watchers.into()) {
            match self.atlas.grid.beside(self.atlas.tiles[index].key, direction) {
                Beside::Tile(key) => self.wake_or_add(key)?,
                Beside::Limit => return Err(WorldError::Coordinates),
                Beside::Edge => {}
            }
        }
        let partner = |tile: &Tile, number: usize| tile.seam.as_ref()?.partners.get(number).copied();
        let mut number = 0;
        while let Some(key) = partner(&self.atlas.tiles[index], number) {
            self.wake_or_add(key)?;
            number += 1;
        }
        Ok(())
    }

    /// Wakes a tile, adding it if it is absent.
    fn wake_or_add(&mut self, key: Point) -> Result<(), WorldError> {
        let index = match self.atlas.find(key) {
            BLANK => self.afford(1).map(|()| self.add(key))?,
            index => index,
        };
        self.other.grow_to(self.present.len());
        self.awake[0][index] = 1;
        Ok(())
    }

    #[cold]
    fn add(&mut self, key: Point) -> usize {
        let index = self.atlas.insert(key);
        self.make_room();
        index
    }

    fn make_room(&mut self) {
        let tiles = self.atlas.tiles.len();
        self.present.grow_to(tiles * self.words + SLACK);
        if let Some(Changes { changed, edited }) = &mut self.changes {
            changed.resize(tiles, Region::EMPTY);
            edited.resize(tiles, Region::EMPTY);
        }
        self.awake.iter_mut().for_each(|flags| flags.resize(tiles.next_multiple_of(32), 0));
    }

    pub(super) fn afford(&self, tiles: u128) -> Result<(), WorldError> {
        let needed = self.memory() as u128 + tiles * (self.tile_memory() + size_of::<Tile>()) as u128;
        if tiles == 0 || needed <= self.budget as u128 {
            Ok(())
        } else {
            Err(WorldError::Memory { budget: self.budget })
        }
    }

    const fn tile_memory(&self) -> usize {
        2 * self.words * size_of::<u64>()
    }

    /// Drops the sleeping tiles that are empty in both generations.
    fn sweep(&mut self) {
        if self.sweep_at == usize::MAX {
            return;
        }
        let is_empty =
            |slab: &[u64], index: usize| slab[index * self.words..][..self.words].iter().all(|&word| word == 0);
        let spare = |&index: &usize| {
            self.awake[0][index] == 0 && is_empty(&self.present, index) && is_empty(&self.other, index)
        };
        let mut spare: Vec<usize> = self.atlas.iter().map(|(index, _)| index).filter(spare).collect();
        while let Some(index) = spare.pop() {
            self.atlas.remove(index);
        }
        self.sweep_at = self.atlas.count() + (self.atlas.count() / 4).max(MIN_GROWTH);
    }
}
