//! A simulation as a person works with it: running at a speed, following its files, and drawn into frames.
//!
//! A session starts no thread and never waits. Its driver hands it requests, and ticks it when it is due.

mod editing;
mod files;
mod frame;
mod messages;
mod outbox;
mod pace;
mod playback;
#[cfg(test)]
mod tests;
mod watch;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use life_core::Interrupt;
use life_model::World;
use life_source::Diagnostic;

use crate::clock::Time;
use crate::command::{Command, Effect};
use crate::notice::{Notice, failure};
use crate::settings::Speed;
use crate::simulation::Simulation;
pub use editing::{Edit, Edited};
pub use frame::{Frame, Status};
pub use messages::{Event, Listing, Request, View};
pub(crate) use outbox::Outbox;
use playback::Playback;
use watch::Watch;

/// A move in time has this long to itself, so that a short one is whole before the next request or frame.
const SHORT_MOVE: Duration = Duration::from_millis(60);
/// The work that such a move tries first, to learn how much fits its time. Counted work can be out tenfold.
const TRIAL_WORK: u64 = 3_000_000;
/// While the world moves, stepping gets at least this many times as long as drawing.
const STEPPING_PER_DRAWING: u32 = 2;

pub(crate) struct Session {
    simulation: Simulation,
    playback: Playback,
    /// What the model asked for when it was last looked at.
    model_speed: Option<Speed>,
    watch: Watch,
    outbox: Arc<Outbox>,
    view: View,
    /// The result of the previous version of a file that was replayed on save.
    previous: Option<World>,
    kept: frame::Kept,
    listing: Option<Listing>,
    /// The time and the generation of the last reload, while nothing else has been edited since.
    reloaded: Option<(Time, u64)>,
    /// When to write the remembered settings, which a dragged slider would otherwise do at every move.
    save_settings_at: Option<Time>,
    unsaved: bool,
    answered: u64,
    /// When the next frame may be drawn, if the last one is out of date.
    redraw_at: Option<Time>,
    rest_until: Time,
}

impl Session {
    /// `on_change` is called when a followed file has changed, and a tick is therefore due.
    pub(crate) fn new(
        mut simulation: Simulation,
        running: bool,
        speed: Option<Speed>,
        outbox: Arc<Outbox>,
        on_change: Box<dyn Fn() + Send>,
    ) -> Self {
        simulation.keep_history();
        let model_speed = model_speed(&simulation);
        let mut playback =
            Playback::new(speed.or(model_speed).unwrap_or(simulation.settings().speed), simulation.clock());
        if running {
            playback.run();
        }
        let (watch, now) = (Watch::new(&simulation, on_change, &outbox), simulation.clock().now());
        Self {
            simulation,
            playback,
            model_speed,
            watch,
            outbox,
            view: View::default(),
            previous: None,
            kept: frame::Kept::default(),
            listing: None,
            reloaded: None,
            save_settings_at: Some(now),
            unsaved: false,
            answered: 0,
            redraw_at: Some(now),
            rest_until: now,
        }
    }

    pub(crate) const fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub(crate) const fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    pub(crate) fn pause(&mut self) {
        self.playback.pause();
        self.invalidate();
    }

    fn now(&self) -> Time {
        self.simulation.clock().now()
    }

    /// When there is next something to do, unless a request comes, a file changes or a frame is taken before.
    pub(crate) fn due(&self) -> Option<Time> {
        let redraw = self.redraw_at.filter(|_| self.outbox.has_room());
        [self.playback.due(&self.simulation), redraw, self.save_settings_at].into_iter().flatten().min()
    }

    /// Does what is due: reloading, at most one short step, and drawing.
    pub(crate) fn tick(&mut self, interrupt: &Interrupt) {
        if self.listing.is_none() {
            self.list();
        }
        self.follow_files();
        self.follow_model_speed();
        // What the user did is shown before a step that may be long.
        self.show();
        if self.playback.due(&self.simulation).is_some_and(|due| due <= self.now()) {
            // An older frame may be in the way, and taking it would not end the step.
            if self.playback.is_untried() && self.redraw_at.take().is_some() {
                self.show_now();
            }
            self.advance(interrupt);
            self.show();
        }
        if self.save_settings_at.is_some_and(|at| at <= self.now()) {
            self.save_settings();
        }
    }

    /// A speed that the user chose stands until the model asks for another, or for none.
    fn follow_model_speed(&mut self) {
        let asked = model_speed(&self.simulation);
        if asked != std::mem::replace(&mut self.model_speed, asked) {
            self.playback.set_speed(asked.unwrap_or(self.simulation.settings().speed));
        }
    }

    /// Counts one request as answered by `serve`, and passes on whatever comes of it.
    pub(crate) fn answer(&mut self, serve: impl FnOnce(&mut Self) -> Result<(), Diagnostic>) {
        self.answered += 1;
        self.invalidate();
        let outcome = serve(self);
        self.report(outcome);
        self.forward_notices();
    }

    pub(crate) fn serve(&mut self, request: Request) -> Result<(), Diagnostic> {
        match request {
            Request::Apply(command) => self.command(command, false)?,
            Request::Extend(command) => self.command(command, true)?,
            Request::TogglePause if self.playback.due(&self.simulation).is_some() => self.playback.pause(),
            Request::Run | Request::TogglePause => self.playback.run(),
            Request::Pause => self.playback.pause(),
            Request::Speed(speed) => self.playback.set_speed(speed),
            Request::View(view) => self.view = view,
            Request::Save(path) => self.save(path)?,
            Request::SaveAgents(path) => self.announce(self.simulation.save_agents(&path)?, path),
            Request::SaveSeries(path) => {
                self.simulation.save_series(&path).map(|()| self.announce(Vec::new(), path))?
            }
            Request::SaveResults(path) => {
                self.simulation.save_results(&path).map(|()| self.announce(Vec::new(), path))?
            }
            Request::ForgetEarlierRuns => self.simulation.forget_earlier_runs(),
            Request::SaveField(name, path) => {
                self.simulation.save_field(&name, &path).map(|()| self.announce(Vec::new(), path))?
            }
            Request::NewRule(name) => self.new_rule(&name)?,
            Request::Edit(edit) => self.serve_edit(edit)?,
            Request::Settings(settings) => self.choose_settings(settings)?,
            Request::Recover(path) => self.open_unsaved(path)?,
            Request::Autosave => return Err(failure("this session keeps no autosave")),
            Request::Discard(_) => {}
        }
        Ok(())
    }

    fn command(&mut self, command: Command, joins: bool) -> Result<(), Diagnostic> {
        let heading_for = self.playback.goal().unwrap_or(self.simulation.generation());
        match command {
            Command::GoTo(generation) => self.go_to(generation),
            Command::Back => self.go_to(self.simulation.generation_before(heading_for)?),
            Command::Step(generations) => {
                let ahead = (heading_for - self.simulation.generation()).saturating_add(generations);
                self.go_to(self.simulation.world().generation_after(ahead)?)
            }
            Command::Open(path) => {
                self.edit(Command::Open(path.clone()), joins)?;
                self.opened(&path);
                Ok(())
            }
            _ => self.edit(command, joins),
        }
    }

    fn edit(&mut self, command: Command, joins: bool) -> Result<(), Diagnostic> {
        let effect = command.edit().map(|(_, effect)| effect);
        let is_new_world = matches!(
            command,
            Command::Open(_) | Command::OpenText(_) | Command::OpenLink(_) | Command::OpenRule(_) | Command::ShowRule
        );
        // Looking through the rules is not work that anyone would want to be asked about.
        let is_work = !is_new_world
            && !matches!(
                command,
                Command::SetRule(_)
                    | Command::SetRuleText(_)
                    | Command::Reset
                    | Command::Setup { .. }
                    | Command::Restart { .. }
            );
        if joins { self.simulation.extend(command) } else { self.simulation.apply(command) }?;
        // After undo or redo the world stays put, so that the user can see where it has gone.
        if self.playback.goal().is_some() || effect.is_none() {
            self.playback.pause();
        }
        if effect != Some(Effect::Contents) {
            self.playback.relearn();
        }
        (self.previous, self.reloaded) = (None, None);
        self.unsaved |= is_work;
        if is_new_world {
            self.outbox.take_frame();
            self.outbox.emit(Event::Opened);
        }
        Ok(())
    }

    fn go_to(&mut self, generation: u64) -> Result<(), Diagnostic> {
        self.playback.go_to(&mut self.simulation, generation)?;
        let (deadline, mut work) = (self.now() + SHORT_MOVE, TRIAL_WORK);
        while self.playback.goal().is_some() {
            // The messages that are waiting have raised the shared interrupt, but this comes before them. So only a
            // budget can end a long generation here. It is then left to the ticks, which a pause can stop.
            let (start, interrupt) = (self.now(), Interrupt::with_budget(work));
            self.advance(&interrupt);
            let (took, left) = (self.simulation.clock().since(start), deadline.saturating_sub(self.now()));
            if left.is_zero() || interrupt.is_raised() && left <= took {
                break;
            } else if interrupt.is_raised() {
                work = (work as f64 * left.div_duration_f64(took)) as u64;
            }
        }
        Ok(())
    }

    fn advance(&mut self, interrupt: &Interrupt) {
        let stepped = self.playback.advance(&mut self.simulation, interrupt);
        let generation = self.simulation.generation();
        if let Some(condition) = self.simulation.stop_condition().filter(|_| self.simulation.has_stopped()) {
            self.outbox.notify(Notice::info(format!("stopped at generation {generation}, since `{condition}` holds")));
        }
        if let Err(error) = stepped {
            let mut notice = Notice::from(error);
            notice.text = format!("paused at generation {generation}: {}", notice.text);
            notice.diagnostic = notice.diagnostic.map(|error| match error.line() {
                Some(_) => error,
                None => {
                    let paused = failure(format!("paused at generation {generation}: {}", error.message()));
                    error.help().into_iter().fold(paused, Diagnostic::with_help)
                }
            });
            self.outbox.notify(notice);
        }
        self.forward_notices();
        self.redraw_at.get_or_insert(self.rest_until);
    }

    /// Asks for a new frame as soon as there is room.
    fn invalidate(&mut self) {
        self.redraw_at = Some(self.now());
    }

    fn show(&mut self) {
        if self.redraw_at.is_some_and(|at| at <= self.now()) && self.outbox.has_room() {
            self.redraw_at = None;
            self.show_now();
        }
    }

    fn show_now(&mut self) {
        let start = self.now();
        let frame = self.draw();
        self.outbox.show(frame);
        self.rest_until = self.now() + self.simulation.clock().since(start) * STEPPING_PER_DRAWING;
    }

    fn report(&self, outcome: Result<(), Diagnostic>) {
        outcome.unwrap_or_else(|error| self.outbox.notify(error));
    }

    fn forward_notices(&mut self) {
        self.simulation.take_notices().into_iter().for_each(|notice| self.outbox.notify(notice));
    }

    /// After a panic, pauses at the latest world that is known to be whole.
    pub(crate) fn recover(&mut self, cause: &str) {
        self.playback.pause();
        self.previous = None;
        let _ = catch_unwind(AssertUnwindSafe(|| self.simulation.recover()));
        // If drawing is what panics, drawing again at once would panic for ever.
        let _ = catch_unwind(AssertUnwindSafe(|| self.show_now()));
        self.redraw_at = None;
        let (error, generation) = (failure(format!("internal error: {cause}")), self.simulation.generation());
        self.outbox.notify(error.with_help(format!("the world is paused at generation {generation} and can be saved")));
    }
}

fn model_speed(simulation: &Simulation) -> Option<Speed> {
    simulation.model()?.speed().map(Speed::PerSecond)
}
