//! Sharing one generation's tiles between threads.

use std::num::NonZero;

use super::format::{Batch, Format};

/// A thread earns its wake-up only with this many nanoseconds of work.
const MIN_SHARE: u64 = if cfg!(test) { 100 } else { 150_000 };

/// The threads that step tiles, and the working memory of each.
pub(super) struct Crew<S> {
    /// 0 until a generation is large enough to ask the system.
    threads: usize,
    scratches: Vec<S>,
}

impl<S: Default + Send> Crew<S> {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, scratches: vec![S::default()] }
    }

    /// Steps a batch that takes about `effort` nanoseconds on one thread.
    pub(super) fn step(&mut self, format: &impl Format<Scratch = S>, mut batch: Batch, effort: u64) {
        let shares = self.shares(effort).min(batch.tiles.len());
        if shares < 2 {
            return format.step(batch, &mut self.scratches[0]);
        }
        self.scratches.resize_with(shares.max(self.scratches.len()), S::default);
        let (own, others) = self.scratches[..shares].split_at_mut(1);
        rayon::in_place_scope(|scope| {
            for (done, scratch) in others.iter_mut().enumerate() {
                let keep = batch.tiles.len() - batch.tiles.len() / (shares - done);
                let share = split_off(&mut batch, keep, format.words());
                scope.spawn(move |_| format.step(share, scratch));
            }
            format.step(batch, &mut own[0]);
        });
    }

    fn shares(&mut self, effort: u64) -> usize {
        let worthwhile = (effort / MIN_SHARE) as usize;
        if worthwhile > 1 && self.threads == 0 {
            self.threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        }
        worthwhile.min(self.threads)
    }
}

/// Takes all but the first `keep` tiles out of a batch.
fn split_off<'a>(batch: &mut Batch<'a>, keep: usize, words: usize) -> Batch<'a> {
    let (first, tiles, changes, other);
    first = batch.tiles[keep] as usize;
    (batch.tiles, tiles) = batch.tiles.split_at(keep);
    (batch.changes, changes) = std::mem::take(&mut batch.changes).split_at_mut(keep);
    (batch.other, other) = std::mem::take(&mut batch.other).split_at_mut((first - batch.first) * words);
    Batch { tiles, changes, other, first, ..*batch }
}
