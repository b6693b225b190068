//! Sharing one generation's work between threads.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

/// Rough nanoseconds to hand a job to a helper that is looking for one.
const HANDOVER: u64 = if cfg!(test) { 50 } else { 2_000 };
/// A helper that sleeps earns its wake-up only with this many nanoseconds of work.
const WORTH_WAKING: u64 = if cfg!(test) { 100 } else { 100_000 };
/// Smaller jobs wake one after so many of them, in the hope of more.
const JOBS_BEFORE_WAKING: u32 = 32;
/// How often a thread that has done its share offers its core to others before it sleeps. Waking takes longer than
/// many a generation.
const WAITING_TURNS: u32 = 500;
/// The factor by which a thread's part grows or shrinks from one job to the next.
const NUDGE: f64 = 1.03;

/// The helpers that are looking for work.
static LOOKING: AtomicUsize = AtomicUsize::new(0);

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// The threads that help the one that steps. A process that was forked after they had started has none of them, and
/// would wait for them for ever.
fn helpers() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<(u32, Option<ThreadPool>)> = OnceLock::new();
    let start = || ThreadPoolBuilder::new().num_threads(cores().max(2) - 1).build().ok();
    let (owner, pool) = POOL.get_or_init(|| (std::process::id(), start()));
    pool.as_ref().filter(|_| *owner == std::process::id())
}

/// Keeps a helper looking for work for a while after its last job, unless as many as are `wanted` already do.
fn stay_awake(helpers: &ThreadPool, wanted: usize) {
    thread_local!(static IS_LOOKING: Cell<bool> = const { Cell::new(false) });
    if IS_LOOKING.get() {
        return;
    }
    helpers.spawn(move || {
        if LOOKING.load(Relaxed) >= wanted || IS_LOOKING.replace(true) {
            return;
        }
        LOOKING.fetch_add(1, Relaxed);
        let mut idle = 0;
        while idle < WAITING_TURNS {
            idle = if rayon::yield_now() == Some(Yield::Executed) { 0 } else { idle + 1 };
            thread::yield_now();
        }
        LOOKING.fetch_sub(1, Relaxed);
        IS_LOOKING.set(false);
    });
}

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Apart<S>(S);

/// The threads that step cells, and the working memory of each.
pub(crate) struct Crew<S> {
    /// 0 until a generation is large enough to ask the system.
    threads: usize,
    /// The jobs that a helper could have shared, had it been awake.
    missed: u32,
    /// The size of this thread's job over that of a helper's, for little work and for much. Cores differ in speed, and
    /// so do parts of a world, so whoever finishes first gets more the next time.
    weights: [f64; 2],
    /// Which of them the last cut was by.
    scale: usize,
    scratches: Vec<Apart<S>>,
}

impl<S: Default + Send> Crew<S> {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, missed: 0, weights: [1.0; 2], scale: 0, scratches: vec![Apart::default()] }
    }

    /// Drops the working memory, which is laid out for one rule.
    pub(crate) fn reset(&mut self) {
        *self = Self::new(self.threads);
    }

    /// The working memory of this thread.
    pub(crate) fn own(&mut self) -> &mut S {
        &mut self.scratches[0].0
    }

    /// Does each job on a thread of its own, the first on this one. They are those of the last [cut](Self::cut).
    pub(crate) fn each<J: Send>(&mut self, jobs: Vec<J>, work: impl Fn(J, &mut S) + Sync) {
        self.scratches.resize_with(jobs.len().max(self.scratches.len()), Apart::default);
        let mut jobs = jobs.into_iter().zip(self.scratches.iter_mut().map(|scratch| &mut scratch.0));
        let (Some((own, own_scratch)), work) = (jobs.next(), &work) else { return };
        let Some(helpers) = (jobs.len() > 0).then(helpers).flatten() else {
            jobs.for_each(|(job, scratch)| work(job, scratch));
            return work(own, own_scratch);
        };
        let (count, unfinished) = (jobs.len(), &AtomicUsize::new(jobs.len()));
        helpers.in_place_scope(|scope| {
            for (job, scratch) in jobs {
                scope.spawn(move |_| {
                    work(job, scratch);
                    stay_awake(helpers, count);
                    unfinished.fetch_sub(1, Relaxed);
                });
            }
            work(own, own_scratch);
            let weight = &mut self.weights[self.scale];
            *weight = if unfinished.load(Relaxed) > 0 { *weight * NUDGE } else { *weight / NUDGE }.clamp(0.5, 2.0);
            // The scope itself would wait by sleeping.
            (0..WAITING_TURNS).take_while(|_| unfinished.load(Relaxed) > 0).for_each(|_| thread::yield_now());
        });
    }

    /// Cuts so many things, which take `effort` nanoseconds in all, into a job for each thread that they are worth. A job
    /// has at least `least` of them, if there are as many. The first cut is at 0 and the last at `count`.
    pub(crate) fn cut(&mut self, effort: u64, count: usize, least: usize) -> Vec<usize> {
        let helpers = self.shares(effort).min(count / least).max(1) - 1;
        self.scale = usize::from(effort >= WORTH_WAKING);
        let weight = self.weights[self.scale];
        let own = ((count as f64 * weight / (weight + helpers as f64)).round() as usize)
            .max(least)
            .min(count - helpers * least);
        let later = (1..=helpers).map(|helper| own + (count - own) * helper / helpers);
        [0, if helpers == 0 { count } else { own }].into_iter().chain(later).collect()
    }

    /// Whether there is no point in a [cut](Self::cut).
    #[inline]
    pub(crate) const fn is_alone_for(&self, effort: u64) -> bool {
        life_host::IS_BROWSER || self.threads == 1 || effort < 4 * HANDOVER
    }

    fn shares(&mut self, effort: u64) -> usize {
        if self.is_alone_for(effort) {
            return 1;
        }
        if self.threads == 0 {
            self.threads = cores();
        }
        // Each further thread saves less and costs one more handover.
        let worthwhile = ((effort / HANDOVER).isqrt() as usize).min(self.threads);
        let shares = worthwhile.min(((effort / WORTH_WAKING) as usize).max(1 + LOOKING.load(Relaxed)));
        self.missed += u32::from(shares < worthwhile);
        if self.missed == JOBS_BEFORE_WAKING {
            self.missed = 0;
            helpers().into_iter().for_each(|helpers| stay_awake(helpers, worthwhile - 1));
        }
        shares
    }
}

#[test]
fn cuts_cover_everything_and_leave_no_job_too_small() {
    for (threads, weight, count) in
        (1..5).flat_map(|n| [0.5, 2.0].map(|w| (n, w))).flat_map(|(n, w)| (1..40).map(move |c| (n, w, c)))
    {
        let cuts = Crew::<()> { weights: [weight; 2], ..Crew::new(threads) }.cut(1_000_000, count, 3);
        assert_eq!((cuts[0], cuts[cuts.len() - 1], cuts.len() - 1), (0, count, threads.min(count / 3).max(1)));
        assert!(cuts.windows(2).all(|cut| cut[1] - cut[0] >= count.min(3)), "{cuts:?}");
    }
}
