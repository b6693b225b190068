//! The checkpoints from which any generation of a run can be replayed.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use crate::world::Moment;

/// A moment whose bytes are on a ledger for as long as anything holds it.
pub(crate) struct Checkpoint {
    pub(crate) moment: Moment,
    bytes: usize,
    ledger: Arc<AtomicUsize>,
}

impl Checkpoint {
    pub(super) fn new(moment: Moment, ledger: &Arc<AtomicUsize>) -> Arc<Self> {
        let bytes = moment.memory();
        ledger.fetch_add(bytes, Ordering::Relaxed);
        Arc::new(Self { moment, bytes, ledger: ledger.clone() })
    }

    pub(super) const fn generation(&self) -> u64 {
        self.moment.generation
    }
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.ledger.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// The world as the edits of one generation left it. Replay cannot reproduce it.
#[derive(Clone)]
pub(super) struct Edit {
    pub(super) result: Arc<Checkpoint>,
    /// Whether cells or agents were changed, rather than only the laws.
    pub(super) by_hand: bool,
}

/// What defines a run: its beginning and its edits.
#[derive(Clone, Default)]
pub(super) struct Course {
    /// Kept for reset even when the early edits are forgotten.
    pub(super) beginning: Option<Arc<Checkpoint>>,
    /// In order of generation.
    pub(super) edits: Vec<Edit>,
    /// The furthest generation that has been reached.
    pub(super) end: u64,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub(super) course: Course,
    /// In order of generation. They only shorten replay, so any of them can go.
    pub(super) waypoints: Vec<Arc<Checkpoint>>,
}

/// A timeline put aside for undo. It keeps no waypoint alive.
pub(super) struct Shelved {
    course: Course,
    waypoints: Vec<Weak<Checkpoint>>,
}

impl Shelved {
    pub(super) fn into_timeline(self) -> Timeline {
        Timeline { course: self.course, waypoints: self.waypoints.iter().filter_map(Weak::upgrade).collect() }
    }
}

impl Timeline {
    pub(super) fn shelve(&self) -> Shelved {
        Shelved { course: self.course.clone(), waypoints: self.waypoints.iter().map(Arc::downgrade).collect() }
    }

    pub(super) fn range(&self) -> RangeInclusive<u64> {
        self.course.edits.first().map_or(self.course.end, |edit| edit.result.generation())..=self.course.end
    }

    /// Forgets this generation and all later ones, and says whether this one had been edited by hand.
    pub(super) fn cut(&mut self, generation: u64) -> bool {
        let kept = self.course.edits.partition_point(|edit| edit.result.generation() < generation);
        let by_hand = self.course.edits.get(kept).is_some_and(|e| e.by_hand && e.result.generation() == generation);
        self.course.edits.truncate(kept);
        self.course.beginning.take_if(|beginning| beginning.generation() >= generation);
        self.course.end = generation;
        self.waypoints.retain(|waypoint| waypoint.generation() < generation);
        by_hand
    }

    pub(super) fn next_edit(&self, after: u64) -> Option<&Arc<Checkpoint>> {
        let edits = &self.course.edits;
        edits.get(edits.partition_point(|edit| edit.result.generation() <= after)).map(|edit| &edit.result)
    }

    /// The last checkpoint at or before a generation.
    pub(super) fn before(&self, generation: u64) -> Option<&Arc<Checkpoint>> {
        let all = self.waypoints.iter().chain(self.course.edits.iter().map(|edit| &edit.result));
        all.filter(|checkpoint| checkpoint.generation() <= generation).max_by_key(|checkpoint| checkpoint.generation())
    }

    pub(super) fn add_waypoint(&mut self, waypoint: Arc<Checkpoint>) {
        if let Err(place) = self.waypoints.binary_search_by_key(&waypoint.generation(), |other| other.generation()) {
            self.waypoints.insert(place, waypoint);
        }
    }

    /// Drops the waypoint that is least missed, so that they stay dense near the present and sparse far from it.
    pub(super) fn thin(&mut self, present: u64) -> bool {
        let range = self.range();
        let at = |index: usize| self.waypoints.get(index).map(|waypoint| waypoint.generation());
        let worth = |index: usize| {
            let previous = index.checked_sub(1).and_then(at).unwrap_or(*range.start());
            let gap = at(index + 1).unwrap_or(*range.end()).abs_diff(previous);
            gap as f64 / (self.waypoints[index].generation().abs_diff(present) as f64 + 1.0).sqrt()
        };
        let least = (0..self.waypoints.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b)));
        least.map(|index| self.waypoints.remove(index)).is_some()
    }

    /// Moves the start of the timeline up to its second edit, unless that would pass the present.
    pub(super) fn forget_start(&mut self, present: u64) -> bool {
        let second = self.course.edits.get(1).map(|edit| edit.result.generation());
        let Some(start) = second.filter(|&start| start <= present) else { return false };
        self.course.edits.remove(0);
        self.waypoints.retain(|waypoint| waypoint.generation() > start);
        true
    }
}
