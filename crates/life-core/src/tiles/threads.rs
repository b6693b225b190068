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

    /// Drops the working memory, which is laid out for one rule.
    pub(super) fn reset(&mut self) {
        *self = Self::new(self.threads);
    }

    /// Steps a batch that takes about `effort` nanoseconds on one thread.
    pub(super) fn step(&mut self, format: &impl Format<Scratch = S>, mut batch: Batch, effort: u64) {
        let shares = self.shares(effort).min(batch.tiles.len());
        if shares < 2 {
            return format.step(batch, &mut self.scratches[0]);
        }
        let share = batch.tiles.len() / shares;
        let mut batches: Vec<_> =
            (1..shares).rev().map(|before| split_off(&mut batch, before * share, format.words())).collect();
        batches.push(batch);
        self.each(batches, |batch, scratch| format.step(batch, scratch));
    }

    /// Does each job on a thread of its own, the last on this one.
    pub(super) fn each<J: Send>(&mut self, jobs: Vec<J>, work: impl Fn(J, &mut S) + Sync) {
        self.scratches.resize_with(jobs.len().max(self.scratches.len()), S::default);
        let mut jobs = jobs.into_iter().rev().zip(&mut self.scratches);
        let (Some((own, own_scratch)), work) = (jobs.next(), &work) else { return };
        if jobs.len() == 0 {
            return work(own, own_scratch);
        }
        rayon::in_place_scope(|scope| {
            jobs.for_each(|(job, scratch)| scope.spawn(move |_| work(job, scratch)));
            work(own, own_scratch);
        });
    }

    /// The number of threads that `effort` nanoseconds of work are worth.
    pub(super) fn shares(&mut self, effort: u64) -> usize {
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
    (batch.other, other) = std::mem::take(&mut batch.other).split_at_mut((first - batch.first_other) * words);
    Batch { tiles, changes, other, first_other: first, ..*batch }
}
