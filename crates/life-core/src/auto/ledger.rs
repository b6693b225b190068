//! When cells should move between tiles and HashLife. All work is in rough nanoseconds.
//!
//! Tiles cost much the same from one generation to the next, while HashLife starts slowly and may
//! then outrun them by any factor. So tiles set aside a share of their work for trials of HashLife,
//! and HashLife goes on for as long as the tile work that it saves pays for its own.

/// The share of the work done by tiles that trials may waste.
const SHARE_OF_PAST: f64 = 1.0 / 3.0;
/// The share of the work that tiles have before them in this step that trials may waste.
const SHARE_OF_FUTURE: f64 = 1.0 / 32.0;
const SHORTEST_TRIAL: f64 = 1e6;
/// The most savings that one trial may waste, so that a world being watched never crawls for long.
const LONGEST_TRIAL: f64 = 1e9;
/// The most savings that a trial waits for.
const LONGEST_WAIT: f64 = 30.0 * LONGEST_TRIAL;
const SHORTEST_MEASUREMENT: f64 = 2e5;
const LONGEST_MEASUREMENT: f64 = 1e8;
/// The generations after a move that are no guide to the pace of tiles, since all start awake.
const WAKING: u64 = 4;
/// HashLife that takes less for a generation than this share of a move is beyond the reach of tiles.
const UNBEATABLE: f64 = 1.0 / 1000.0;

/// Work and the generations that it bought.
#[derive(Clone, Copy, Default)]
struct Effort {
    work: f64,
    generations: f64,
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

#[derive(Default)]
pub(super) struct Ledger {
    /// The engine's count of work when it was last read.
    counted: u64,
    /// Since the cells last moved.
    stint: Effort,
    /// Since the last review.
    recent: Effort,
    /// The work for one generation on tiles, as last measured.
    tile_pace: Option<f64>,
    /// The same for HashLife.
    tree_pace: Option<f64>,
    /// The work that HashLife may still waste; below 0 when it has borrowed against the step.
    credit: f64,
    /// The funds that the next trial waits for.
    price: f64,
    /// The work in HashLife's last stint, until tiles prove faster.
    patience: f64,
}

impl Ledger {
    /// Starts a stint on an engine whose count of work is `counted`.
    pub(super) fn start(&mut self, counted: u64) {
        self.counted = counted;
        (self.stint, self.recent) = Default::default();
    }

    /// Allows no more trials.
    pub(super) const fn give_up_on_tree(&mut self) {
        (self.price, self.tree_pace) = (f64::INFINITY, None);
    }

    /// The generations that tiles step before they report.
    pub(super) fn tile_ration(&self) -> u64 {
        let expected = self.tile_pace.map_or(f64::MAX, |pace| self.measurement() / pace);
        (expected.min(self.stint.generations) as u64).max(WAKING)
    }

    /// Notes what tiles have done, and says whether a review is due.
    pub(super) fn record_tiles(&mut self, counted: u64, generations: u64) -> bool {
        self.credit += SHARE_OF_PAST * self.record(counted, generations).work;
        if self.stint.generations <= WAKING as f64 {
            self.recent = Effort::default();
        }
        self.recent.work >= self.measurement() && self.recent.generations > 0.0
    }

    /// Whether to move to HashLife, with `remaining` generations to go.
    pub(super) fn review_tiles(&mut self, remaining: u64, move_work: f64) -> bool {
        let pace = std::mem::take(&mut self.recent).pace();
        self.tile_pace = Some(pace);
        let least = SHORTEST_TRIAL.max(4.0 * move_work);
        if self.tree_pace.is_some_and(|tree_pace| tree_pace < pace) {
            self.credit = self.credit.max(least).max(self.patience);
            return true;
        }
        (self.tree_pace, self.patience) = (None, 0.0);
        if self.funds(remaining) < least.max(self.price) {
            return false;
        }
        self.price = LONGEST_WAIT.min(2.0 * self.credit);
        self.credit = self.credit.min(LONGEST_TRIAL.max(least)) - 2.0 * move_work;
        true
    }

    /// The work that HashLife does before it reports.
    pub(super) fn tree_ration(&self, remaining: u64) -> u64 {
        self.funds(remaining).clamp(self.stint.work / 8.0, self.stint.work).max(SHORTEST_TRIAL) as u64
    }

    /// Notes what HashLife has done, and says whether a review is due.
    pub(super) fn record_tree(&mut self, counted: u64, generations: u64) -> bool {
        let effort = self.record(counted, generations);
        let saved = self.tile_pace.map_or(0.0, |pace| pace * effort.generations - effort.work);
        // Old savings must not pay for ever once the pattern has changed.
        self.credit = (self.credit + saved).min(self.credit.max(2.0 * self.stint.work));
        self.recent.work >= SHORTEST_TRIAL.max(self.stint.work / 16.0)
    }

    /// Whether to move to tiles, because HashLife has run out of funds or their pace may have changed.
    pub(super) fn review_tree(&mut self, remaining: u64, move_work: impl FnOnce() -> f64) -> bool {
        let (stint, recent) = (self.stint, std::mem::take(&mut self.recent));
        let losing = self.funds(remaining) < 0.0;
        if !losing && stint.work < (4.0 * self.patience).max(16.0 * SHORTEST_TRIAL) {
            return false;
        }
        let move_work = move_work();
        let pace = if losing { stint.pace() } else { stint.pace().min(recent.pace()) };
        if stint.work < move_work * if losing { 1.0 } else { 64.0 } {
            return false;
        }
        self.patience = stint.work;
        if !losing && pace < UNBEATABLE * move_work {
            return false;
        }
        self.tree_pace = Some(pace);
        self.price = self.price.max(LONGEST_WAIT.min(2.0 * stint.work));
        true
    }

    fn record(&mut self, counted: u64, generations: u64) -> Effort {
        // Every call costs something, even if the engine counts nothing.
        let effort = Effort { work: (counted - self.counted + 1) as f64, generations: generations as f64 };
        self.counted = counted;
        self.stint.add(effort);
        self.recent.add(effort);
        effort
    }

    /// The credit, with what may be borrowed against the rest of the step.
    fn funds(&self, remaining: u64) -> f64 {
        self.credit + SHARE_OF_FUTURE * self.tile_pace.unwrap_or(0.0) * remaining as f64
    }

    /// The work over which the pace of tiles is measured.
    fn measurement(&self) -> f64 {
        (self.stint.work / 8.0).clamp(SHORTEST_MEASUREMENT, LONGEST_MEASUREMENT)
    }
}
