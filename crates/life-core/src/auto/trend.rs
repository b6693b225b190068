//! How the work of a trial of HashLife grows with the generations that it has taken.
//!
//! In chaos it grows in proportion. In a regular pattern each leap costs little more than the last, which was half as
//! long, so a trial that is still behind tiles can be seen to be catching up.

use super::ledger::Effort;

/// A mark is made when the generations have grown by this factor.
const MARK_GROWTH: f64 = 1.5;
/// A trend no longer holds once the work has grown by this factor with no new mark.
const STALE_GROWTH: f64 = 3.0;
/// Work that grows with a higher power of the generations than this is not told apart from chaos.
const HIGHEST_POWER: f64 = 0.8;
/// A trend is followed for at most this many times the generations that it was seen in.
const REACH: f64 = 1000.0;

/// The last three marks, oldest first.
#[derive(Default)]
pub(super) struct Trend([Effort; 3]);

impl Trend {
    /// Takes the effort of the trial so far.
    pub(super) fn record(&mut self, stint: Effort) {
        let [_, middle, last] = self.0;
        if stint.generations > MARK_GROWTH * last.generations {
            self.0 = [middle, last, stint];
        }
    }

    /// The likely effort of going on for up to `remaining` generations, if the trial is getting clearly quicker.
    pub(super) fn forecast(&self, stint: Effort, remaining: u64) -> Option<Effort> {
        let [first, _, last] = self.0;
        if first.generations == 0.0 || stint.work > STALE_GROWTH * last.work {
            return None;
        }
        let power = (last.work / first.work).ln() / (last.generations / first.generations).ln();
        let generations = (remaining as f64).min(REACH * last.generations);
        let work_after = |more: f64| last.work * ((stint.generations + more) / last.generations).powf(power);
        let work = work_after(generations) - work_after(0.0);
        (power < HIGHEST_POWER).then_some(Effort { work, generations })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After 81 generations, well past a mark, whose work was this power of their number.
    fn forecast(power: f64, more_work: f64, remaining: u64) -> Option<f64> {
        let effort = |generations: f64| Effort { work: generations.powf(power), generations };
        let mut trend = Trend::default();
        (0..=81).for_each(|generations| trend.record(effort(generations.into())));
        let stint = Effort { work: effort(81.0).work + more_work, ..effort(81.0) };
        trend.forecast(stint, remaining).map(|ahead| ahead.work)
    }

    #[test]
    fn the_forecast_follows_the_curve_from_the_present() {
        for (remaining, work) in [(1, 82_f64.sqrt() - 9.0), (19, 1.0), (943, 23.0)] {
            assert!((forecast(0.5, 0.0, remaining).unwrap() - work).abs() < 1e-9);
        }
    }

    #[test]
    fn a_steady_pace_and_a_stale_trend_promise_nothing() {
        assert_eq!([forecast(1.0, 0.0, 1000), forecast(0.5, 100.0, 1000)], [None, None]);
    }
}
