//! Undo, redo and rewinding.
//!
//! A run is a pure function of any moment in it, so the past is kept as a few checkpoints and replayed on demand.

mod timeline;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::command::Effect;
use crate::world::World;
pub(crate) use timeline::Checkpoint;
use timeline::{Edit, Shelved, Timeline};

/// The most steps that can be undone.
const MAX_UNDO_STEPS: usize = 1000;
const MAX_EDITS: usize = 2000;
const MAX_WAYPOINTS: usize = 256;
/// Under a tight budget, old undo steps go before the last of these do.
const FEW_WAYPOINTS: usize = 8;
/// The stepping between two waypoints, which is what a step back has to repeat.
const WORK_BETWEEN_WAYPOINTS: Duration = Duration::from_millis(20);
/// Large worlds space their waypoints so that stepping takes this many times as long as copying.
const WORK_PER_COPY: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

/// A moment to return to, with the run that it belonged to.
pub(crate) struct Bookmark {
    label: &'static str,
    present: Arc<Checkpoint>,
    timeline: Shelved,
}

pub(crate) struct History {
    timeline: Timeline,
    /// Set while the present has edits that no checkpoint holds; true if any was by hand.
    unsettled: Option<bool>,
    undo: VecDeque<Bookmark>,
    redo: VecDeque<Bookmark>,
    budget: usize,
    ledger: Arc<AtomicUsize>,
    work: Duration,
    copy_time: Duration,
}

impl History {
    pub(crate) fn new(generation: u64, budget: usize) -> Self {
        let mut timeline = Timeline::default();
        timeline.cut(generation);
        Self {
            timeline,
            unsettled: Some(true),
            undo: VecDeque::new(),
            redo: VecDeque::new(),
            budget,
            ledger: Arc::default(),
            work: Duration::ZERO,
            copy_time: Duration::ZERO,
        }
    }

    pub(crate) const fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
    }

    pub(crate) fn memory(&self) -> usize {
        self.ledger.load(Ordering::Relaxed)
    }

    pub(crate) fn range(&self) -> RangeInclusive<u64> {
        self.timeline.range()
    }

    pub(crate) fn label(&self, direction: Direction) -> Option<&'static str> {
        self.last(direction).map(|bookmark| bookmark.label)
    }

    /// Where undo or redo would lead.
    pub(crate) fn destination(&self, direction: Direction) -> Option<Arc<Checkpoint>> {
        self.last(direction).map(|bookmark| bookmark.present.clone())
    }

    fn last(&self, direction: Direction) -> Option<&Bookmark> {
        if direction == Direction::Undo { self.undo.back() } else { self.redo.back() }
    }

    pub(crate) fn beginning(&self) -> Option<Arc<Checkpoint>> {
        self.timeline.course.beginning.clone()
    }

    /// The world as it was last left by hand, at or before a generation.
    pub(crate) fn last_by_hand(&self, generation: u64) -> Option<Arc<Checkpoint>> {
        let edits = &self.timeline.course.edits;
        let last = edits.iter().rfind(|edit| edit.by_hand && edit.result.generation() <= generation);
        last.or(edits.first()).map(|edit| edit.result.clone())
    }

    pub(crate) fn next_edit(&self, after: u64) -> Option<Arc<Checkpoint>> {
        self.timeline.next_edit(after).cloned()
    }

    pub(crate) fn before(&self, generation: u64) -> Option<Arc<Checkpoint>> {
        self.timeline.before(generation).cloned()
    }

    /// Puts the present on the timeline if it has been edited. Call it before leaving the present.
    pub(crate) fn settle(&mut self, world: &World) -> Option<Arc<Checkpoint>> {
        let by_hand = self.unsettled?;
        let result = self.checkpoint(world);
        self.timeline.course.beginning.get_or_insert_with(|| result.clone());
        self.timeline.course.edits.push(Edit { result: result.clone(), by_hand });
        self.unsettled = None;
        self.trim(world.generation());
        Some(result)
    }

    pub(crate) fn bookmark(&mut self, world: &World, label: &'static str) -> Bookmark {
        let known = self.settle(world).or_else(|| self.before(world.generation()));
        let present = known.filter(|known| known.generation() == world.generation());
        Bookmark { label, present: present.unwrap_or_else(|| self.checkpoint(world)), timeline: self.timeline.shelve() }
    }

    /// Starts a new future at an edit. Without a bookmark, it joins the last undo step.
    pub(crate) fn edited(&mut self, before: Option<Bookmark>, generation: u64, effect: Effect) {
        self.undo.extend(before);
        self.redo.clear();
        if effect == Effect::NewRun {
            self.timeline = Timeline::default();
        }
        let by_hand = self.timeline.cut(generation) || self.unsettled == Some(true);
        self.unsettled = Some(by_hand || effect != Effect::Laws);
        self.trim(generation);
    }

    /// Notes that the world has left `here` for its [`Self::destination`].
    pub(crate) fn travel(&mut self, direction: Direction, here: Bookmark) {
        let stack = if direction == Direction::Undo { &mut self.undo } else { &mut self.redo };
        let Some(there) = stack.pop_back() else { return };
        if direction == Direction::Undo { &mut self.redo } else { &mut self.undo }.push_back(here);
        self.timeline = there.timeline.into_timeline();
        let generation = there.present.generation();
        self.timeline.add_waypoint(there.present);
        self.trim(generation);
    }

    /// Notes that stepping has brought the world here, and leaves a waypoint if one is due.
    pub(crate) fn stepped(&mut self, world: &World, took: Duration) {
        let course = &mut self.timeline.course;
        course.end = course.end.max(world.generation());
        self.work += took;
        if self.work >= WORK_BETWEEN_WAYPOINTS.max(self.copy_time * WORK_PER_COPY) {
            self.work = Duration::ZERO;
            let waypoint = self.checkpoint(world);
            self.timeline.add_waypoint(waypoint);
            self.trim(world.generation());
        }
    }

    fn checkpoint(&mut self, world: &World) -> Arc<Checkpoint> {
        let start = Instant::now();
        let checkpoint = Checkpoint::new(world.moment(), &self.ledger);
        // Agents are copied only when they next move, at about two bytes a nanosecond.
        self.copy_time = start.elapsed() + Duration::from_nanos(world.fauna.population.memory() as u64 / 2);
        checkpoint
    }

    /// Forgets what is least missed until the rest fits. The beginning and one step of undo always stay.
    fn trim(&mut self, present: u64) {
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
        while self.timeline.waypoints.len() > MAX_WAYPOINTS && self.timeline.thin(present) {}
        while self.timeline.course.edits.len() > MAX_EDITS && self.timeline.forget_start(present) {}
        while self.memory() > self.budget && self.forget_something(present) {}
    }

    fn forget_something(&mut self, present: u64) -> bool {
        let forget_oldest = |steps: &mut VecDeque<Bookmark>| steps.len() > 1 && steps.pop_front().is_some();
        self.timeline.waypoints.len() > FEW_WAYPOINTS && self.timeline.thin(present)
            || forget_oldest(&mut self.undo)
            || forget_oldest(&mut self.redo)
            || self.timeline.forget_start(present)
            || self.timeline.thin(present)
    }
}
