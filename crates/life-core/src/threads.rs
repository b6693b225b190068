//! Sharing one generation's work between threads.

use std::num::NonZero;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// A thread earns its wake-up only with this many nanoseconds of work.
const MIN_SHARE: u64 = if cfg!(test) { 100 } else { 150_000 };

/// False in a process that was forked after the pool had started. It has the pool but none of its threads, and would
/// wait for them for ever.
fn has_own_pool() -> bool {
    static OWNER: AtomicU32 = AtomicU32::new(0);
    let process = std::process::id();
    OWNER.compare_exchange(0, process, Relaxed, Relaxed).err().is_none_or(|owner| owner == process)
}

/// The threads that step cells, and the working memory of each.
pub(crate) struct Crew<S> {
    /// 0 until a generation is large enough to ask the system.
    threads: usize,
    scratches: Vec<S>,
}

impl<S: Default + Send> Crew<S> {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, scratches: vec![S::default()] }
    }

    /// Drops the working memory, which is laid out for one rule.
    pub(crate) fn reset(&mut self) {
        *self = Self::new(self.threads);
    }

    /// The working memory of this thread.
    pub(crate) fn own(&mut self) -> &mut S {
        &mut self.scratches[0]
    }

    /// Does each job on a thread of its own, the last on this one.
    pub(crate) fn each<J: Send>(&mut self, jobs: Vec<J>, work: impl Fn(J, &mut S) + Sync) {
        self.scratches.resize_with(jobs.len().max(self.scratches.len()), S::default);
        let mut jobs = jobs.into_iter().rev().zip(&mut self.scratches);
        let (Some((own, own_scratch)), work) = (jobs.next(), &work) else { return };
        if jobs.len() == 0 || !has_own_pool() {
            jobs.for_each(|(job, scratch)| work(job, scratch));
            return work(own, own_scratch);
        }
        rayon::in_place_scope(|scope| {
            jobs.for_each(|(job, scratch)| scope.spawn(move |_| work(job, scratch)));
            work(own, own_scratch);
        });
    }

    /// The number of threads that `effort` nanoseconds of work are worth.
    pub(crate) fn shares(&mut self, effort: u64) -> usize {
        let worthwhile = if life_host::IS_BROWSER { 0 } else { (effort / MIN_SHARE) as usize };
        if worthwhile > 1 && self.threads == 0 {
            self.threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        }
        worthwhile.min(self.threads)
    }
}
