//! The time, which decides how work is spread out and never what comes of it.

use std::time::Duration;

/// A job rests for this many times as long as it took.
const REST_PER_WORK: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(2);

/// How long it is since a clock started.
pub(crate) type Time = Duration;

#[derive(Clone, Copy)]
pub(crate) struct Clock(pub(crate) fn() -> Time);

impl Clock {
    pub(crate) const SYSTEM: Self = Self(life_host::now);

    pub(crate) fn now(self) -> Time {
        self.0()
    }

    pub(crate) fn since(self, earlier: Time) -> Duration {
        self.now().saturating_sub(earlier)
    }
}

/// Keeps a job that may be skipped to a small share of the time. Looking at a large world can cost more than
/// stepping it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Throttle {
    resting_until: Time,
}

impl Throttle {
    pub(crate) fn is_rested(self, now: Time) -> bool {
        self.resting_until <= now
    }

    /// The throttle for a job that ran from `start` to `end`.
    pub(crate) fn after(start: Time, end: Time) -> Self {
        Self { resting_until: end + (end.saturating_sub(start) * REST_PER_WORK).min(LONGEST_REST) }
    }
}
