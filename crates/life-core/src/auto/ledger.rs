//! When cells should move between tiles and HashLife. All work is in rough nanoseconds.
//!
//! Tiles cost much the same from one generation to the next, while HashLife starts slowly and may then outrun them by
//! any factor. So tiles set aside a share of their work for trials of HashLife: a small one, or a large one if they
//! keep meeting the same cells. HashLife goes on for as long as the tile work that it saves pays for its own, or
//! is soon likely to.

use super::trend::Trend;
use crate::hashlife::Ration;

/// The share of the work of tiles that trials may waste when nothing speaks for HashLife.
const BLIND_SHARE: f64 = 1.0 / 40.0;
/// The most of the rest of a step that is borrowed against, unless a move costs more. It may never be taken.
/// It is also the most that a trial does on the strength of its trend.
const LARGEST_LOAN: f64 = 2e9;
const SHORTEST_TRIAL: f64 = 5e5;
/// A trial also takes at least the work of so many moves.
const MOVES_IN_TRIAL: f64 = 8.0;
/// The most that one trial may waste outside a long step, so that a world being watched never crawls for long.
const LONGEST_TRIAL: f64 = 5e8;
const SHORTEST_MEASUREMENT: f64 = 5e4;
const LONGEST_MEASUREMENT: f64 = 2e7;
/// The most work that HashLife does between estimates of the pace of tiles, unless they cost much.
const LONGEST_GUESS: f64 = 5e8;
/// The generations after a move that are no guide to the pace of tiles, since all start awake.
const WAKING: u64 = 4;
/// How much of the work on new cells is still counted as recent after a review.
const RECALL: f64 = 0.85;
/// How many times as much new cells cost HashLife while it knows none of their parts either.
const COLD_START: f64 = 4.0;
/// Less novelty than this is not told apart.
const LEAST_NOVELTY: f64 = 0.02;
/// HashLife is far ahead when it is this many times as fast as tiles.
const FAR_AHEAD: f64 = 8.0;
/// Estimates of the pace of tiles leave out what lies around the changes, and are raised by at most this factor.
const MOST_CORRECTION: f64 = 4.0;
/// The correction stops growing once this many times as much changes, since that may be quite another pattern.
const CORRECTED_GROWTH: f64 = 16.0;
/// A forecast may be this many times the work of tiles. Growth makes them slower, and early leaps are dear.
const FORECAST_MARGIN: f64 = 3.0;

/// Work and the generations that it bought.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) work: f64,
    pub(super) generations: f64,
}

impl Effort {
    fn add(&mut self, other: Self) {
        self.work += other.work;
        self.generations += other.generations;
    }

    /// The work for one generation.
    fn pace(self) -> f64 {
        self.work / self.generations
    }
}

pub(super) struct Ledger {
    /// The count of work when it was last read.
    counted: u64,
    /// The generations that tiles have stepped.
    age: f64,
    /// Since the cells last moved.
    stint: Effort,
    /// Since the last review.
    recent: Effort,
    trend: Trend,
    /// The generations of the leap that HashLife is in the middle of.
    unfinished: f64,
    /// The work for one generation on tiles, as last measured or estimated.
    tile_pace: f64,
    /// The work of the stint at which HashLife next estimates that.
    estimate_at: f64,
    /// The first estimate in this stint, and the pace that was measured before it as a multiple of that.
    correction: Option<(f64, f64)>,
    /// The share of the tiles that were new when last looked at, and what each such share costs HashLife.
    novelty: f64,
    cost_of_novelty: f64,
    /// How far the saving that those promise is believed. It halves with each trial that fails.
    trust: f64,
    /// The work that tiles have lately spent on new cells. HashLife must meet them too before it gains.
    novel_work: f64,
    /// The work of the last move, or of the next.
    move_work: f64,
    /// The work that HashLife may still waste; below 0 when it has borrowed against the step.
    credit: f64,
    /// The number of moves whose work it may waste besides. Cells that came as a tree have earned no credit.
    overdraft: f64,
    /// The funds that the next trial waits for.
    price: f64,
    /// When a trial last failed: the generations that were left of the step, and the novelty.
    failure: Option<(u64, f64)>,
}

impl Ledger {
    /// For new cells or a new rule. Cells that came as a tree are likely to suit HashLife.
    pub(super) fn new(counted: u64, is_tree: bool, cost_of_novelty: f64) -> Self {
        Self {
            counted,
            age: 0.0,
            stint: Effort::default(),
            recent: Effort::default(),
            trend: Trend::default(),
            unfinished: 0.0,
            tile_pace: 0.0,
            estimate_at: 0.0,
            correction: None,
            novelty: if is_tree { 0.5 / cost_of_novelty } else { 1.0 },
            cost_of_novelty,
            trust: 1.0,
            novel_work: 0.0,
            move_work: 0.0,
            credit: 0.0,
            overdraft: if is_tree { MOVES_IN_TRIAL } else { 1.0 },
            price: 0.0,
            failure: None,
        }
    }

    /// Starts a stint on the other engine.
    pub(super) fn start(&mut self, counted: u64) {
        (self.counted, self.estimate_at, self.correction) = (counted, 0.0, None);
        (self.stint, self.recent, self.trend) = Default::default();
    }

    /// Allows no more trials.
    pub(super) const fn give_up_on_tree(&mut self) {
        (self.price, self.failure) = (f64::INFINITY, None);
    }

    /// The generations that tiles step before they report.
    pub(super) fn tile_ration(&self) -> u64 {
        ((self.measurement() / self.tile_pace).min(self.stint.generations) as u64).max(WAKING)
    }

    /// Whether tiles have done enough for a look at their cells to be worth its cost.
    pub(super) fn is_worth_looking(&self) -> bool {
        self.stint.work >= SHORTEST_MEASUREMENT && self.price.is_finite()
    }

    pub(super) fn record_tiles(&mut self, counted: u64, generations: u64) {
        self.age += generations as f64;
        self.credit += self.share() * self.record(counted, generations).work;
        if self.stint.generations <= WAKING as f64 {
            self.recent = Effort::default();
        }
    }

    pub(super) fn are_tiles_due(&self) -> bool {
        self.recent.work >= self.measurement() && self.recent.generations > 0.0
    }

    /// Whether to move to HashLife, with `remaining` generations to go.
    pub(super) fn review_tiles(
        &mut self,
        remaining: u64,
        novelty: Option<f64>,
        move_work: f64,
        may_leave: bool,
    ) -> bool {
        let recent = std::mem::take(&mut self.recent);
        (self.tile_pace, self.move_work) = (recent.pace(), move_work);
        self.novelty = novelty.map_or(self.novelty, |novelty| novelty.max(LEAST_NOVELTY).midpoint(self.novelty));
        self.novel_work = RECALL * self.novel_work + self.novelty * recent.work;
        // A failure tells nothing of far longer steps, or of cells that repeat far more.
        if self.failure.take_if(|(left, novelty)| remaining / 16 > *left || 3.0 * self.novelty < *novelty).is_some() {
            (self.trust, self.price, self.credit) = (1.0, 0.0, self.credit.max(0.0));
        }
        let learning = COLD_START * self.cost_of_novelty * self.novel_work * self.trust * self.saving();
        let least = SHORTEST_TRIAL.max(MOVES_IN_TRIAL * move_work).max(learning);
        if !may_leave || self.funds(remaining) < least.max(self.price) {
            return false;
        }
        self.price = 2.0 * self.funds(remaining);
        let longest = LONGEST_TRIAL.max(least).max(self.tile_pace * remaining as f64 / 4.0);
        self.credit = self.credit.min(longest) - 2.0 * move_work;
        true
    }

    /// What HashLife does before it reports.
    pub(super) fn tree_ration(&self, remaining: u64) -> Ration {
        let work = self.funds(remaining).clamp(self.stint.work / 8.0, self.stint.work).max(SHORTEST_TRIAL);
        // A leap that is given up saves nothing, so in a close race there is a review before each long one.
        let is_far_ahead = FAR_AHEAD * self.stint.work < self.tile_pace * self.stint.generations;
        Ration { work: work as u64, leap_work: if is_far_ahead { u64::MAX } else { work as u64 } }
    }

    pub(super) fn record_tree(&mut self, counted: u64, generations: u64, unfinished: u64) {
        self.unfinished = unfinished as f64;
        let effort = self.record(counted, generations);
        self.trend.record(self.stint);
        let saved = self.tile_pace * effort.generations - effort.work;
        // Old savings must not pay for ever once the pattern has changed.
        self.credit = (self.credit + saved).min(self.credit.max(self.stint.work / 2.0));
    }

    pub(super) fn is_tree_due(&self) -> bool {
        self.recent.work >= SHORTEST_TRIAL.max(self.stint.work / 16.0).min(LONGEST_GUESS)
    }

    /// Whether the pace of tiles may have changed by enough to pay for estimating it again.
    pub(super) fn wants_tile_pace(&self) -> bool {
        self.stint.work >= self.estimate_at
    }

    /// Takes an estimate of the pace of tiles, which took `work` to make.
    pub(super) fn set_tile_pace(&mut self, pace: f64, work: f64) {
        let correction = if pace > 0.0 { (self.tile_pace / pace).clamp(1.0, MOST_CORRECTION) } else { 1.0 };
        let (first, factor) = *self.correction.get_or_insert((pace, correction));
        let pace = pace + (factor - 1.0) * pace.min(CORRECTED_GROWTH * first);
        self.tile_pace = pace;
        let is_beyond_doubt = FAR_AHEAD.powi(2) * self.stint.work < pace * self.stint.generations;
        let wait = if is_beyond_doubt { LONGEST_GUESS } else { self.stint.work.min(LONGEST_GUESS) };
        self.estimate_at = self.stint.work + wait.max(32.0 * work);
    }

    /// Whether HashLife is behind, and has wasted more than it may. The trial then counts as failed.
    pub(super) fn review_tree(&mut self, remaining: u64, move_work: impl FnOnce() -> f64) -> bool {
        let is_behind = std::mem::take(&mut self.recent).pace() > self.tile_pace;
        // A leap pays only when it ends, so it may first spend what it will save.
        let funds = self.funds(remaining) + self.tile_pace * self.unfinished.min(remaining as f64);
        let has_failed =
            is_behind && funds < 0.0 && !self.is_catching_up(remaining) && funds < -self.overdraft * move_work();
        if has_failed {
            self.overdraft = 1.0;
            self.price = self.price.min(2.0 * self.stint.work);
            (self.trust, self.failure) = (self.trust / 2.0, Some((remaining, self.novelty)));
        }
        has_failed
    }

    fn is_catching_up(&self, remaining: u64) -> bool {
        let forecast = self.trend.forecast(self.stint, remaining).filter(|_| self.stint.work < LARGEST_LOAN);
        forecast.is_some_and(|ahead| ahead.work < FORECAST_MARGIN * self.tile_pace * ahead.generations)
    }

    fn record(&mut self, counted: u64, generations: u64) -> Effort {
        // Every call costs something, even if the engine counts nothing.
        let effort = Effort { work: (counted - self.counted + 1) as f64, generations: generations as f64 };
        self.counted = counted;
        self.stint.add(effort);
        self.recent.add(effort);
        effort
    }

    /// The share of the work of tiles that trials may waste.
    fn share(&self) -> f64 {
        BLIND_SHARE + self.trust * self.saving() * self.saving()
    }

    /// The share of their work that HashLife is expected to save tiles.
    fn saving(&self) -> f64 {
        (1.0 - self.cost_of_novelty * self.novelty).max(0.0)
    }

    /// The work that tiles would have before them. A run of short steps is likely to go on for as long as it has.
    fn ahead(&self, remaining: u64) -> f64 {
        self.tile_pace * self.age.max(remaining as f64)
    }

    /// The credit, with what may be borrowed against the rest of the step.
    fn funds(&self, remaining: u64) -> f64 {
        let most = (self.share() * LARGEST_LOAN).max(MOVES_IN_TRIAL * self.move_work);
        self.credit + most.min(self.share() * self.ahead(remaining))
    }

    /// The work over which the pace of tiles is measured.
    fn measurement(&self) -> f64 {
        (self.stint.work / 16.0).clamp(SHORTEST_MEASUREMENT, LONGEST_MEASUREMENT)
    }
}
