//! Several generations in one pass over a world that is larger than the cache.
//!
//! The rows of tiles are cut into a band for each thread. A wave runs down each band, taking one
//! row a generation on, the row above it two, and so on, while they are all in cache. It stays one
//! more row clear of the band's ends with each generation; the wedges left there are done last.

use std::ops::Range;

use super::atlas::Atlas;
use super::format::{Batch, Format};
use super::schedule::{Flags, Undelivered, Worksheet};
use crate::Dice;
use crate::threads::Crew;

/// The generations in one pass. It is even, so the present ends up where it began.
pub(super) const DEPTH: usize = 8;

/// A band needs room for the wedges at both its ends.
pub(super) const MIN_ROWS: usize = 2 * DEPTH + 2;

/// Consecutive tiles of a world in which all tiles exist, in reading order.
pub(super) struct Band<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) first: usize,
    /// The cells and flags of even and of odd generations.
    pub(super) cells: [&'a mut [u64]; 2],
    pub(super) flags: [&'a mut [u8]; 2],
    /// Whether the first flags hold for every generation. The second are then for the round after.
    pub(super) is_round: bool,
    /// The [`Batch::next_round`] of the last generation.
    pub(super) next_round: u64,
}

impl<'a> Band<'a> {
    /// Takes the whole world [`DEPTH`] generations on, at a cost of about `effort` for each.
    pub(super) fn run<F: Format>(mut self, format: &F, crew: &mut Crew<F::Scratch>, dice: Dice, effort: u64) {
        let rows = self.atlas.grid.keys().height as usize;
        let cuts = crew.cut(effort * DEPTH as u64, rows, MIN_ROWS);
        let mut rest = self.reborrow();
        let mut bands: Vec<_> =
            cuts.windows(2).skip(1).rev().map(|cut| (cut[0]..cut[1], rest.split_off(cut[0], format.words()))).collect();
        bands.push((0..cuts[1], rest));
        bands.reverse();
        crew.each(bands, |(rows, band), scratch| band.sweep(format, scratch, dice, rows));

        let mut sheet = Worksheet::default();
        for generation in 0..DEPTH {
            let wedges = cuts.iter().map(|&cut| cut.saturating_sub(generation + 1)..rows.min(cut + generation + 1));
            self.step(generation, wedges, &mut sheet, dice, |batch| {
                let effort = batch.tiles.len() as u64 * format.cost();
                crew.step(format, batch, effort);
            });
        }
    }

    fn sweep<F: Format>(mut self, format: &F, scratch: &mut F::Scratch, dice: Dice, rows: Range<usize>) {
        let mut sheet = Worksheet::default();
        for front in rows.start + 1..rows.end - 1 {
            life_host::yield_now();
            for generation in (0..DEPTH).take_while(|generation| front > rows.start + 2 * generation) {
                let row = front - generation;
                self.step(generation, std::iter::once(row..row + 1), &mut sheet, dice, |batch| {
                    format.step(batch, scratch)
                });
            }
        }
    }

    fn step(
        &mut self,
        generation: usize,
        rows: impl Iterator<Item = Range<usize>>,
        sheet: &mut Worksheet,
        dice: Dice,
        kernel: impl FnOnce(Batch),
    ) {
        let (atlas, first) = (self.atlas, self.first);
        let (now, next) = (generation % 2, 1 - generation % 2);
        let (awake, woken) = if self.is_round { (0, 1) } else { (now, next) };
        let next_round = if generation + 1 == DEPTH { self.next_round } else { u64::from(!self.is_round) };
        sheet.clear();
        for rows in rows {
            let (start, end) = (self.start_of(rows.start), self.start_of(rows.end));
            sheet.collect(
                Flags { flags: &mut self.flags[awake][start - first..end - first], first: start },
                self.is_round,
            );
        }
        let [present, other] = self.cells.get_disjoint_mut([now, next]).expect("one is even and one odd");
        let (tiles, changes) = (&sheet.tiles, &mut sheet.changes);
        let (first_present, first_other, regions) = (first, first, &mut []);
        kernel(Batch { atlas, dice, tiles, present, first_present, other, first_other, next_round, changes, regions });
        if next_round == 0 {
            return;
        }
        let mut seams: Vec<Undelivered> = Vec::new();
        sheet.announce(&atlas.tiles, Flags { flags: self.flags[woken], first }, &mut seams);
        for seam in seams.iter().filter_map(|&(index, _)| atlas.tiles[index as usize].seam.as_ref()) {
            seam.partners.iter().for_each(|&key| self.flags[woken][atlas.find(key) - first] = 1);
        }
    }

    fn start_of(&self, row: usize) -> usize {
        1 + row * self.atlas.grid.keys().width as usize
    }

    fn reborrow(&mut self) -> Band<'_> {
        let (cells, flags) =
            (self.cells.each_mut().map(|cells| &mut **cells), self.flags.each_mut().map(|flags| &mut **flags));
        Band {
            atlas: self.atlas,
            first: self.first,
            cells,
            flags,
            is_round: self.is_round,
            next_round: self.next_round,
        }
    }

    /// Takes away the rows from `row` on.
    fn split_off(&mut self, row: usize, words: usize) -> Self {
        let kept = self.start_of(row) - self.first;
        let cells =
            self.cells.each_mut().map(|cells| cells.split_off_mut(kept * words..).expect("the row is in the band"));
        let flags = self.flags.each_mut().map(|flags| flags.split_off_mut(kept..).expect("the row is in the band"));
        Self { first: self.first + kept, cells, flags, ..*self }
    }
}
