//! The worker's loop.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use life_core::Interrupt;
use life_source::Diagnostic;

use super::autosave::Autosave;
use super::motion::Motion;
use super::watch::Watch;
use super::{Inbox, Message, Outbox, WorkerOptions, lock};
use crate::command::Effect;
use crate::notice::failure;
use crate::world::World;
use crate::{Command, Event, Listing, Request, Simulation, View};

/// A move in time has this long to itself, so that a short one is whole before the next request or frame.
const SHORT_JOURNEY: Duration = Duration::from_millis(60);
/// While the world moves, stepping gets at least this many times as long as drawing.
const STEPPING_PER_DRAWING: u32 = 2;

pub(super) struct Runner {
    pub(super) simulation: Simulation,
    pub(super) motion: Motion,
    pub(super) watch: Watch,
    pub(super) autosave: Option<Autosave>,
    pub(super) outbox: Arc<Outbox>,
    interrupt: Interrupt,
    queue: VecDeque<Message>,
    pub(super) view: View,
    /// The result of the previous version of a file that was replayed on save.
    pub(super) previous: Option<World>,
    pub(super) listing: Option<Listing>,
    /// The time and the generation of the last reload, while nothing else has been edited since.
    pub(super) reloaded: Option<(Instant, u64)>,
    /// When to write the remembered settings, which a dragged slider would otherwise do at every move.
    pub(super) remember_at: Option<Instant>,
    pub(super) unsaved: bool,
    pub(super) answered: u64,
    /// When the next frame may be drawn, if the last one is out of date.
    redraw_at: Option<Instant>,
    rest_until: Instant,
    is_finished: bool,
}

impl Runner {
    pub(super) fn new(mut simulation: Simulation, options: &WorkerOptions, inbox: Inbox, outbox: Arc<Outbox>) -> Self {
        simulation.keep_history();
        let mut motion = Motion::new(options.speed.unwrap_or(simulation.settings().speed));
        if options.running {
            motion.run();
        }
        let interrupt = inbox.interrupt.clone();
        let watch = Watch::new(&simulation, move || inbox.post(Message::Nudge), &outbox);
        let autosave = options.autosave.then(|| Autosave::new(&simulation, outbox.clone()));
        let now = Instant::now();
        Self {
            simulation,
            motion,
            watch,
            autosave,
            outbox,
            interrupt,
            queue: VecDeque::new(),
            view: View::default(),
            previous: None,
            listing: None,
            reloaded: None,
            remember_at: Some(now),
            unsaved: false,
            answered: 0,
            redraw_at: Some(now),
            rest_until: now,
            is_finished: false,
        }
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        self.list();
        while !self.is_finished {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.turn(messages))) {
                self.recover(&*panic);
            }
        }
    }

    fn turn(&mut self, messages: &Receiver<Message>) {
        self.wait(messages);
        while let Some(message) = self.queue.pop_front() {
            self.read(message);
            self.forward_notices();
            if self.is_finished {
                return;
            }
        }
        self.follow_files();
        // What the user did is shown before a step that may be long.
        self.show();
        if self.motion.due(&self.simulation).is_some_and(|due| due <= Instant::now()) {
            self.advance(&self.interrupt.clone());
            self.show();
        }
        self.do_chores();
    }

    /// Sleeps until there is something to do, and gathers the messages.
    fn wait(&mut self, messages: &Receiver<Message>) {
        let redraw = self.redraw_at.filter(|_| self.outbox.has_room());
        let autosave = self.autosave.as_ref().and_then(|autosave| autosave.due(&self.simulation));
        let due = [self.motion.due(&self.simulation), redraw, autosave, self.remember_at].into_iter().flatten().min();
        if self.queue.is_empty() {
            self.queue.extend(match due {
                Some(due) => messages.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => messages.recv().ok(),
            });
        }
        self.interrupt.clear();
        self.queue.extend(messages.try_iter());
    }

    fn read(&mut self, message: Message) {
        match message {
            Message::Request(request) => {
                self.answered += 1;
                self.invalidate();
                if !matches!(self.queue.front(), Some(Message::Request(next)) if request.is_superseded_by(next)) {
                    let outcome = self.serve(request);
                    self.report(outcome);
                }
            }
            Message::Question(question) => question(&self.simulation),
            Message::Nudge => {}
            Message::Finish { keep_unsaved } => {
                self.is_finished = true;
                self.remember();
                if let Some(autosave) = self.autosave.take() {
                    autosave.finish((keep_unsaved && self.unsaved).then_some(&self.simulation));
                }
            }
        }
    }

    fn serve(&mut self, request: Request) -> Result<(), Diagnostic> {
        match request {
            Request::Apply(command) => self.command(command, false)?,
            Request::Extend(command) => self.command(command, true)?,
            Request::TogglePause if self.motion.due(&self.simulation).is_some() => self.motion.pause(),
            Request::Run | Request::TogglePause => self.motion.run(),
            Request::Pause => self.motion.pause(),
            Request::Speed(speed) => self.motion.set_speed(speed),
            Request::View(view) => self.view = view,
            Request::Save(path) => self.save(path)?,
            Request::SaveAgents(path) => self.announce(self.simulation.save_agents(&path)?, path),
            Request::SaveSeries(path) => {
                self.simulation.save_series(&path).map(|()| self.announce(Vec::new(), path))?
            }
            Request::NewRule(name) => self.new_rule(&name)?,
            Request::Settings(settings) => self.choose_settings(settings)?,
            Request::Autosave => self.autosave_now()?,
            Request::Recover(path) => self.recover_autosave(&path)?,
            Request::Discard(path) => self.autosave.iter_mut().for_each(|autosave| autosave.discard(&path)),
        }
        Ok(())
    }

    pub(super) fn command(&mut self, command: Command, joins: bool) -> Result<(), Diagnostic> {
        let heading_for = self.motion.goal().unwrap_or(self.simulation.generation());
        match command {
            Command::GoTo(generation) => self.go_to(generation),
            Command::Back => self.go_to(self.simulation.generation_before(heading_for)?),
            Command::Step(generations) => {
                let ahead = (heading_for - self.simulation.generation()).saturating_add(generations);
                self.go_to(self.simulation.generation_after(ahead)?)
            }
            Command::Open(path) => {
                self.edit(Command::Open(path.clone()), joins)?;
                self.opened(&path);
                Ok(())
            }
            _ => self.edit(command, joins),
        }
    }

    pub(super) fn edit(&mut self, command: Command, joins: bool) -> Result<(), Diagnostic> {
        let effect = command.edit().map(|(_, effect)| effect);
        let is_new_world = matches!(command, Command::Open(_) | Command::ShowRule);
        // Looking through the rules is not work that anyone would want to be asked about.
        let is_work = !is_new_world && !matches!(command, Command::SetRule(_) | Command::Reset);
        if joins { self.simulation.extend(command) } else { self.simulation.apply(command) }?;
        // After undo or redo the world stays put, so that the user can see where it has gone.
        if self.motion.goal().is_some() || effect.is_none() {
            self.motion.pause();
        }
        if effect != Some(Effect::Contents) {
            self.motion.relearn();
        }
        (self.previous, self.reloaded) = (None, None);
        self.unsaved |= is_work;
        if is_new_world {
            lock(&self.outbox.frame).take();
            self.outbox.emit(Event::Opened);
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, generation: u64) -> Result<(), Diagnostic> {
        self.motion.go_to(&mut self.simulation, generation)?;
        let deadline = Instant::now() + SHORT_JOURNEY;
        // The messages that are waiting have raised the shared interrupt, but this comes before them.
        let interrupt = Interrupt::new();
        while self.motion.goal().is_some() {
            self.advance(&interrupt);
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    fn advance(&mut self, interrupt: &Interrupt) {
        let stepped = self.motion.advance(&mut self.simulation, interrupt);
        self.report(stepped.map_err(|error| {
            let paused = failure(format!("paused at generation {}: {}", self.simulation.generation(), error.message()));
            error.help().into_iter().fold(paused, Diagnostic::with_help)
        }));
        self.forward_notices();
        self.redraw_at.get_or_insert(self.rest_until);
    }

    /// Asks for a new frame as soon as there is room.
    pub(super) fn invalidate(&mut self) {
        self.redraw_at = Some(Instant::now());
    }

    fn show(&mut self) {
        if self.redraw_at.is_some_and(|at| at <= Instant::now()) && self.outbox.has_room() {
            self.redraw_at = None;
            self.show_now();
        }
    }

    fn show_now(&mut self) {
        let start = Instant::now();
        let frame = self.draw();
        self.outbox.show(frame);
        self.rest_until = Instant::now() + start.elapsed() * STEPPING_PER_DRAWING;
    }

    pub(super) fn report(&self, outcome: Result<(), Diagnostic>) {
        outcome.unwrap_or_else(|error| self.outbox.notify(error));
    }

    pub(super) fn forward_notices(&mut self) {
        self.simulation.take_notices().into_iter().for_each(|notice| self.outbox.notify(notice));
    }

    fn recover(&mut self, panic: &(dyn Any + Send)) {
        self.motion.pause();
        self.previous = None;
        let _ = catch_unwind(AssertUnwindSafe(|| self.simulation.recover()));
        // If drawing is what panics, drawing again at once would panic for ever.
        let _ = catch_unwind(AssertUnwindSafe(|| self.show_now()));
        self.redraw_at = None;
        let cause =
            panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        let error = failure(format!("internal error: {}", cause.unwrap_or("unknown cause")));
        let generation = self.simulation.generation();
        self.outbox.notify(error.with_help(format!("the world is paused at generation {generation} and can be saved")));
    }
}
