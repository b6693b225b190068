//! Moving through generations, forward and back.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use life_agents::{MAX_AGENTS, Species};
use life_core::{Interrupt, Point};
use life_model::StateMatch;
use life_source::Diagnostic;

use super::Simulation;
use crate::clock::Throttle;
use crate::command::Effect;
use crate::history::{Direction, History};
use crate::notice::failure;
use crate::run::{Checkpoint, Run};

/// The largest world that is counted after every step for charts, and with agents or chance at every generation.
const MAX_CLOSELY_COUNTED_CELLS: u128 = 512 * 512;

/// What went wrong in the generation that a world could not take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepFault {
    /// The cause, with the place of the formula.
    pub error: Diagnostic,
    /// The cell whose turn it was, if it was any's.
    pub cell: Option<Point>,
    /// The id of the agent whose turn it was, if it was any's.
    pub agent: Option<u64>,
}

/// Why a world goes no further as it stands.
pub(super) enum Halt {
    Stop,
    Fault(StepFault),
}

impl Simulation {
    /// From now on, keeps what undo, reset, rewinding and charts need, within the settings' budget.
    pub fn keep_history(&mut self) {
        if self.history.is_none() {
            self.history = Some(History::new(self.generation(), self.settings().history_bytes(), self.clock));
            self.take_saved_chart();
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

    /// Advances by `generations`. An interrupt, an error or a [stop condition](Self::has_stopped) stops it early, at
    /// a whole generation.
    ///
    /// After rewinding, it repeats the edits that were made on the way, and so arrives at the same world.
    pub fn step(&mut self, generations: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let end = self.world().generation_after(generations)?;
        if self.history.is_none() {
            return self.advance(end, interrupt);
        }
        self.settle();
        self.sample_if_affordable();
        while self.generation() < end && !interrupt.is_raised() && !self.has_stopped() {
            self.step_recorded(end, interrupt)?;
        }
        Ok(())
    }

    /// Whether the last step ended early because a stop condition holds. No step moves until the world is changed.
    pub const fn has_stopped(&self) -> bool {
        matches!(self.halt, Some(Halt::Stop))
    }

    /// Whether the cells alone decide the future, so that it repeats if they do on the same background.
    pub fn can_repeat(&self) -> bool {
        self.world().can_repeat()
    }

    /// Whether nothing lives, and nothing will. A world with fields always holds something.
    pub fn is_extinct(&self) -> bool {
        self.world().is_extinct()
    }

    /// What makes the run stop, as one formula on one line.
    pub fn stop_condition(&self) -> Option<String> {
        self.world().stop_condition()
    }

    /// The fault of a formula that ended the last step, until the world is changed.
    pub const fn fault(&self) -> Option<&StepFault> {
        if let Some(Halt::Fault(fault)) = &self.halt { Some(fault) } else { None }
    }

    /// Steps towards `end`, as far as the next generation at which history has something to do.
    fn step_recorded(&mut self, end: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let (from, start) = (self.generation(), self.clock.now());
        let edit = self.history.as_ref().and_then(|history| history.next_edit(from));
        let change = self.history.as_ref().and_then(|history| history.next_parameter_change(from));
        let stops = [
            edit.as_ref().map(|edit| edit.checkpoint.world.generation()),
            change.as_ref().map(|change| change.generation),
            self.is_closely_counted().then_some(from + 1),
            self.next_reading(),
        ];
        let stepped = self.advance(stops.into_iter().flatten().fold(end, u64::min), interrupt);
        if let Some(change) = change.filter(|change| change.generation == self.generation()) {
            change.repeat(&mut self.run)?;
            self.changed();
        }
        if let Some(edit) = edit.filter(|edit| edit.checkpoint.world.generation() == self.generation()) {
            self.run.restore(&edit.checkpoint, &mut self.warnings)?;
            self.changed();
        }
        self.sample_if_affordable();
        if let Some(history) = &mut self.history {
            history.stepped(&self.run, self.clock.since(start));
        }
        stepped
    }

    fn is_closely_counted(&self) -> bool {
        self.is_small() && !self.world().can_repeat() && self.recorder.counts.lacks(self.generation() + 1)
    }

    pub(super) fn is_small(&self) -> bool {
        self.universe().topology().extent().area() <= MAX_CLOSELY_COUNTED_CELLS
    }

    fn advance(&mut self, end: u64, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let (generations, refused, stops) = (end - self.generation(), self.totals.refused_births, self.totals.stops);
        let stepped = if self.keeps_past || self.history.is_some() {
            self.run.past.step(&mut self.run.world, generations, interrupt, &mut self.totals)
        } else {
            self.run.world.step(generations, interrupt, &mut self.totals)
        };
        let (cell, agent) = (self.totals.faulty_cell.take(), self.totals.faulty_agent.take());
        self.halt = match &stepped {
            Err(error) if error.line().is_some() => Some(Halt::Fault(StepFault { error: error.clone(), cell, agent })),
            _ => (self.totals.stops > stops).then_some(Halt::Stop),
        };
        if self.totals.refused_births > refused {
            self.complain(format!("the limit of {MAX_AGENTS} agents is reached, so births wait for room"));
        }
        stepped
    }

    fn complain(&mut self, text: String) {
        if !self.complaints.contains(&text) {
            self.warnings.push(Diagnostic::warning(&text));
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
            Some(known) if generation < present || known.checkpoint.world.generation() > present => {
                self.run.restore(&known.checkpoint, &mut self.warnings)?;
                self.changed();
                Ok(())
            }
            None if generation < present => Err(self.too_early()),
            _ => Ok(()),
        }
    }

    pub(crate) fn generation_before(&self, generation: u64) -> Result<u64, Diagnostic> {
        generation.checked_sub(1).filter(|before| before >= self.timeline().start()).ok_or_else(|| self.too_early())
    }

    fn too_early(&self) -> Diagnostic {
        failure(format!("the run goes back no further than generation {}", self.timeline().start()))
    }

    fn settle(&mut self) {
        if let Some(history) = &mut self.history {
            history.settle(&self.run);
        }
    }

    pub(crate) fn label(&self, direction: Direction) -> Option<&'static str> {
        self.history.as_ref()?.label(direction)
    }

    pub(super) fn travel(&mut self, direction: Direction) -> Result<(), Diagnostic> {
        self.settle();
        let nothing =
            || failure(format!("there is nothing to {}", if direction == Direction::Undo { "undo" } else { "redo" }));
        let (state, history) = self.run_state().zip(self.history.as_mut()).ok_or_else(nothing)?;
        let (label, there) = history.label(direction).zip(history.destination(direction)).ok_or_else(nothing)?;
        let here = history.undo_step(&self.run, label);
        self.run.restore(&there.checkpoint, &mut self.warnings)?;
        history.travel(direction, here);
        self.chart_travel(state, direction);
        self.edits += 1;
        self.changed();
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let beginning = self.history.as_ref().and_then(History::beginning);
        self.return_to(&beginning.ok_or_else(|| failure("this simulation keeps no history to reset from"))?.checkpoint)
    }

    /// Takes the cells, the agents and the generation of a checkpoint, and keeps today's definitions.
    fn return_to(&mut self, Checkpoint { world, origins, past }: &Checkpoint) -> Result<(), Diagnostic> {
        let is_same_file = origins.file_of_rule().is_some_and(|file| Some(file) == self.run.origins.file_of_rule());
        let matching = if is_same_file { StateMatch::ByName } else { StateMatch::ByNameOrNumber };
        let files: Vec<_> = self.population().species().map(|species| self.run.origins.species_file(species)).collect();
        let renamed =
            |old: &Species| files.iter().position(|file| file.is_some() && *file == origins.species_file(old));
        self.run.world.reset_to(world, matching, renamed, &mut self.warnings)?;
        self.run.origins.about = origins.about.clone();
        self.run.past.clone_from(past);
        Ok(())
    }

    /// Returns, under today's definitions, to the world as it was last left by hand. It joins the last undo step.
    pub(crate) fn restart(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let Some(start) = self.history.as_ref().and_then(|history| history.last_by_hand(self.generation())) else {
            return Ok(());
        };
        self.edit("replay", Effect::Definitions, true, |this| this.return_to(&start.checkpoint))
    }

    /// After a panic, replaces a world that may be damaged with the latest one that is known to be whole.
    pub(crate) fn recover(&mut self) -> Result<(), Diagnostic> {
        // Only an edited present is not yet on the timeline, and copying it may itself be what panics.
        let _ = catch_unwind(AssertUnwindSafe(|| self.settle()));
        if let Some(known) = self.history.as_ref().and_then(|history| history.before(self.generation())) {
            self.run = Run::new(&known.checkpoint, self.universe().options(), &mut self.warnings)?;
            self.changed();
        }
        Ok(())
    }

    pub(super) fn sample(&mut self) {
        if self.recorder.counts.lacks(self.generation()) {
            let start = self.clock.now();
            self.recorder.counts.record(self.generation(), self.counts());
            self.sampling = Throttle::after(start, self.clock.now());
        }
    }

    fn sample_if_affordable(&mut self) {
        self.measure_if_affordable();
        if self.is_small() || self.recorder.first_generation().is_none() || self.sampling.is_rested(self.clock.now()) {
            self.sample();
        }
    }
}
