//! Moving through generations, forward and back.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use life_agents::MAX_AGENTS;
use life_core::{Interrupt, WorldError};
use life_source::Diagnostic;

use super::Simulation;
use crate::command::Effect;
use crate::history::{Direction, History};
use crate::laws::Succession;
use crate::notice::failure;
use crate::throttle::Throttle;
use crate::world::{Moment, World, world_failure};
use crate::{Notice, Series};

/// The largest world that is counted after every step for charts, and with agents or chance at every generation.
const MAX_CLOSELY_COUNTED_CELLS: u128 = 512 * 512;

impl Simulation {
    /// From now on, keeps what undo, reset, rewinding and charts need, within the settings' budget.
    pub fn keep_history(&mut self) {
        if self.history.is_none() {
            self.history = Some(History::new(self.generation(), self.settings().history_bytes()));
            self.changed();
        }
    }

    /// The generations that have been reached and can be returned to.
    pub fn timeline(&self) -> RangeInclusive<u64> {
        self.history.as_ref().map_or(self.generation()..=self.generation(), History::range)
    }

    /// The bytes that history holds.
    pub fn history_memory(&self) -> usize {
        self.history.as_ref().map_or(0, History::memory)
    }

    /// Advances by `generations`. An interrupt or an error stops it early, at a whole generation.
    ///
    /// After rewinding, it repeats the edits that were made on the way, and so arrives at the same world.
    pub fn step(&mut self, generations: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let end = self.generation_after(generations)?;
        if self.history.is_none() {
            return self.advance(end, interrupt);
        }
        self.settle();
        self.sample_if_affordable();
        while self.generation() < end && !interrupt.is_raised() {
            self.step_recorded(end, interrupt)?;
        }
        Ok(())
    }

    /// Steps towards `end`, as far as the next generation at which history has something to do.
    fn step_recorded(&mut self, end: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let (from, start) = (self.generation(), Instant::now());
        let edit = self.history.as_ref().and_then(|history| history.next_edit(from));
        let stop = if self.is_closely_counted() { from + 1 } else { end };
        let stepped = self.advance(edit.as_ref().map_or(stop, |edit| stop.min(edit.moment.generation)), interrupt);
        if let Some(edit) = edit.filter(|edit| edit.moment.generation == self.generation()) {
            self.become_moment(&edit.moment)?;
            self.changed();
        }
        self.sample_if_affordable();
        if let Some(history) = &mut self.history {
            history.stepped(&self.world, start.elapsed());
        }
        stepped
    }

    fn is_closely_counted(&self) -> bool {
        let is_lively = !self.population().is_empty() || !self.rule().rule().is_deterministic();
        self.is_small() && is_lively && self.recorder.lacks(self.generation() + 1)
    }

    fn is_small(&self) -> bool {
        self.universe().topology().extent().area() <= MAX_CLOSELY_COUNTED_CELLS
    }

    fn advance(&mut self, end: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        while !self.population().is_empty() && self.generation() < end && !interrupt.is_raised() {
            let report = self.world.step_with_agents().map_err(world_failure)?;
            self.agent_steps += report.acted as u128;
            if report.refused_births > 0 {
                self.complain(format!("the limit of {MAX_AGENTS} agents is reached, so births wait for room"));
            }
        }
        if self.population().is_empty() && self.generation() < end {
            self.world.universe.step(end - self.generation(), interrupt).map_err(world_failure)?;
        }
        Ok(())
    }

    fn complain(&mut self, text: String) {
        if !self.complaints.contains(&text) {
            self.notices.push(Notice::warning(&text));
            self.complaints.push(text);
        }
    }

    /// Moves to a generation. Going back needs [history](Self::keep_history).
    pub fn go_to(&mut self, generation: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        self.seek(generation)?;
        self.step(generation - self.generation(), interrupt)
    }

    /// Jumps to the checkpoint from which a generation is nearest, unless the present is nearer.
    pub(crate) fn seek(&mut self, generation: u64) -> Result<(), Diagnostic> {
        self.settle();
        let present = self.generation();
        match self.history.as_ref().and_then(|history| history.before(generation)) {
            Some(known) if generation < present || known.moment.generation > present => {
                self.become_moment(&known.moment)?;
                self.changed();
                Ok(())
            }
            None if generation < present => Err(self.too_early()),
            _ => Ok(()),
        }
    }

    pub(crate) fn generation_after(&self, generations: u64) -> Result<u64, Diagnostic> {
        self.generation().checked_add(generations).ok_or_else(|| world_failure(WorldError::Generations))
    }

    pub(crate) fn generation_before(&self, generation: u64) -> Result<u64, Diagnostic> {
        generation.checked_sub(1).filter(|before| before >= self.timeline().start()).ok_or_else(|| self.too_early())
    }

    fn too_early(&self) -> Diagnostic {
        failure(format!("the run goes back no further than generation {}", self.timeline().start()))
    }

    fn settle(&mut self) {
        if let Some(history) = &mut self.history {
            history.settle(&self.world);
        }
    }

    pub(crate) fn label(&self, direction: Direction) -> Option<&'static str> {
        self.history.as_ref()?.label(direction)
    }

    pub(super) fn travel(&mut self, direction: Direction) -> Result<(), Diagnostic> {
        self.settle();
        let nothing =
            || failure(format!("there is nothing to {}", if direction == Direction::Undo { "undo" } else { "redo" }));
        let history = self.history.as_mut().ok_or_else(nothing)?;
        let (label, there) = history.label(direction).zip(history.destination(direction)).ok_or_else(nothing)?;
        let (here, beginning) = (history.bookmark(&self.world, label), history.beginning());
        self.world.assume(&there.moment, &mut self.notices)?;
        history.travel(direction, here);
        let is_same_run = beginning.zip(history.beginning()).is_some_and(|(old, new)| Arc::ptr_eq(&old, &new));
        self.undone_to = if is_same_run { self.undone_to.min(self.generation()) } else { 0 };
        self.recorder.cut(self.undone_to);
        self.changed();
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let beginning = self.history.as_ref().and_then(History::beginning);
        self.return_to(&beginning.ok_or_else(|| failure("this simulation keeps no history to reset from"))?.moment)
    }

    /// Takes the cells, the agents and the generation of an earlier moment, and keeps today's laws.
    fn return_to(&mut self, earlier: &Moment) -> Result<(), Diagnostic> {
        let mut moment = earlier.clone();
        let is_same_file = moment.law.file.is_some() && moment.law.file == self.world.law.file;
        let succession = if is_same_file { Succession::NewVersion } else { Succession::OtherRule };
        moment.change_rule(self.world.law.clone(), succession, self.memory_budget(), &mut self.notices)?;
        moment.fauna.adopt_species(&self.world.fauna)?;
        self.become_moment(&Moment { topology: self.universe().topology(), seed: self.seed(), ..moment })
    }

    /// Returns, under today's laws, to the world as it was last left by hand. It joins the last undo step.
    pub(crate) fn restart(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let Some(start) = self.history.as_ref().and_then(|history| history.last_by_hand(self.generation())) else {
            return Ok(());
        };
        self.edit("replay", Effect::Laws, true, |this| this.return_to(&start.moment))
    }

    /// After a panic, replaces a world that may be damaged with the latest one that is known to be whole.
    pub(crate) fn recover(&mut self) -> Result<(), Diagnostic> {
        // Only an edited present is not yet on the timeline, and copying it may itself be what panics.
        let _ = catch_unwind(AssertUnwindSafe(|| self.settle()));
        if let Some(known) = self.history.as_ref().and_then(|history| history.before(self.generation())) {
            self.world = World::new(&known.moment, self.universe().options(), &mut self.notices)?;
            self.changed();
        }
        Ok(())
    }

    fn sample(&mut self) {
        if self.recorder.lacks(self.generation()) {
            let start = Instant::now();
            self.recorder.record(self.generation(), self.counts());
            self.sampling = Throttle::after(start);
        }
    }

    fn sample_if_affordable(&mut self) {
        if self.is_small() || self.sampling.is_rested() {
            self.sample();
        }
    }

    /// The counts of the run so far, for a chart.
    pub(crate) fn series(&mut self) -> Series {
        self.sample();
        self.recorder.chart(self.generation())
    }

    pub(crate) fn save_series(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.sample();
        self.library.prepare(path);
        self.recorder.save(path, self.generation()).map_err(failure)
    }
}
