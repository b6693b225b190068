//! Sharing one generation's tiles between threads.

use super::format::{Batch, Format};
use crate::threads::Crew;

/// In a browser, the page may have a turn after about this many nanoseconds of a generation.
const PART_EFFORT: u64 = match () {
    () if cfg!(test) => 100,
    () if life_host::IS_BROWSER => 200_000,
    () => u64::MAX,
};

impl<S: Default + Send> Crew<S> {
    /// Steps a batch that takes about `effort` nanoseconds on one thread.
    pub(super) fn step(&mut self, format: &impl Format<Scratch = S>, mut batch: Batch, effort: u64) {
        if self.is_alone_for(effort) {
            return self.step_alone(format, batch, effort);
        }
        let cuts = self.cut(effort, batch.tiles.len(), 1);
        let mut batches: Vec<_> =
            cuts[1..cuts.len() - 1].iter().rev().map(|&cut| split_off(&mut batch, cut, format.words())).collect();
        batches.push(batch);
        batches.reverse();
        self.each(batches, |batch, scratch| format.step(batch, scratch));
    }

    fn step_alone(&mut self, format: &impl Format<Scratch = S>, mut batch: Batch, effort: u64) {
        let part = batch.tiles.len().div_ceil((effort / PART_EFFORT).max(1) as usize);
        while batch.tiles.len() > part {
            let rest = split_off(&mut batch, part, format.words());
            format.step(std::mem::replace(&mut batch, rest), self.own());
            life_host::yield_now();
        }
        format.step(batch, self.own());
    }
}

/// Takes all but the first `keep` tiles out of a batch.
fn split_off<'a>(batch: &mut Batch<'a>, keep: usize, words: usize) -> Batch<'a> {
    let (first, tiles, changes, regions, other);
    first = batch.tiles[keep] as usize;
    (batch.tiles, tiles) = batch.tiles.split_at(keep);
    (batch.changes, changes) = std::mem::take(&mut batch.changes).split_at_mut(keep);
    (batch.other, other) = std::mem::take(&mut batch.other).split_at_mut((first - batch.first_other) * words);
    let kept_regions = keep.min(batch.regions.len());
    (batch.regions, regions) = std::mem::take(&mut batch.regions).split_at_mut(kept_regions);
    Batch { tiles, changes, regions, other, first_other: first, ..*batch }
}
