//! Looking at a large world can cost more than stepping it, so it is done only now and then.

use std::time::{Duration, Instant};

/// A job rests for this many times as long as it took.
const REST_PER_WORK: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(2);

/// Keeps a job that may be skipped to a small share of the time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Throttle {
    resting_until: Option<Instant>,
}

impl Throttle {
    pub(crate) fn is_rested(self) -> bool {
        self.resting_until.is_none_or(|until| until <= Instant::now())
    }

    /// The throttle for a job that began at `start` and has just ended.
    pub(crate) fn after(start: Instant) -> Self {
        Self { resting_until: Some(Instant::now() + (start.elapsed() * REST_PER_WORK).min(LONGEST_REST)) }
    }
}
