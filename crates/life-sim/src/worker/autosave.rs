//! A snapshot that outlives a crash.
//!
//! Each session has a file of its own and holds a lock on it, so an autosave whose lock is free was left behind.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use life_host::{IS_BROWSER, Task, page};
use life_source::Diagnostic;

use crate::clock::Time;
use crate::files::{Disk, LockedFile};
use crate::notice::{Notice, failure};
use crate::output::{OutputFile, OutputKind};
use crate::session::{Event, Outbox, Session};
use crate::simulation::Simulation;
use crate::snapshot::SnapshotEncoder;

/// The most autosaves of earlier sessions that are offered at one start.
const MAX_OFFERED: usize = 5;

/// A page can go at any moment, so there an edit is saved within this time.
const AFTER_EDIT: Duration = Duration::from_secs(1);

pub(super) struct Autosave {
    own: Option<LockedFile>,
    offered: Vec<LockedFile>,
    /// The revision and the generation that were last saved, or that the session began with.
    saved: (u64, u64),
    saved_at: Time,
    writer: Option<Task>,
    /// A failure is reported once, until a save succeeds again.
    is_failing: Arc<AtomicBool>,
    /// Whether there are edits that no save has.
    is_at_risk: bool,
    outbox: Arc<Outbox>,
}

fn stamp(simulation: &Simulation) -> (u64, u64) {
    (simulation.revision(), simulation.generation())
}

/// A page never ends in good order, so an autosave of a world that holds no work would be offered at every visit.
fn is_worth_keeping(session: &Session) -> bool {
    !IS_BROWSER || session.is_unsaved()
}

impl Autosave {
    pub(super) fn new(simulation: &Simulation, outbox: Arc<Outbox>) -> Self {
        let offered = left_behind(&simulation.library().autosaves());
        offered.iter().for_each(|file| outbox.emit(Event::Recoverable(file.path.clone())));
        let (saved, saved_at) = (stamp(simulation), simulation.clock().now());
        Self {
            own: None,
            offered,
            saved,
            saved_at,
            writer: None,
            is_failing: Arc::default(),
            is_at_risk: false,
            outbox,
        }
    }

    /// When to save next, if there is anything new to save.
    pub(super) fn due(&self, session: &Session) -> Option<Time> {
        let (stamp, seconds) = (stamp(session.simulation()), session.simulation().settings().autosave_seconds);
        let wait = if IS_BROWSER && stamp.0 != self.saved.0 { AFTER_EDIT } else { Duration::from_secs(seconds) };
        (seconds > 0 && stamp != self.saved && is_worth_keeping(session)).then(|| self.saved_at + wait)
    }

    /// Copies the world, and gives the rest of the work of saving it.
    fn job(&mut self, simulation: &Simulation) -> impl FnOnce() -> Result<(), Diagnostic> + use<> {
        (self.saved, self.saved_at) = (stamp(simulation), simulation.clock().now());
        let (checkpoint, library, path) =
            (simulation.checkpoint(), simulation.library().clone(), self.path(simulation));
        let (budget, chart) = (simulation.universe().options().memory, simulation.chart_text());
        move || {
            let cells = checkpoint.world.cells();
            let row = |field: usize, y| cells.fields()[field].row(y);
            let world = (&checkpoint.world, cells.states(), &row as _);
            let snapshot = SnapshotEncoder::new(world, &checkpoint.origins, &library, budget)?;
            let file = OutputFile::create(&path, OutputKind::Snapshot).map_err(failure)?;
            file.save_with(|out| snapshot.write_to(out).and_then(|()| out.write_all(chart.as_bytes()))).map_err(failure)
        }
    }

    /// Saves if it is time to, and keeps the page informed.
    pub(super) fn follow(&mut self, session: &Session) {
        let simulation = session.simulation();
        if !is_worth_keeping(session) && self.own.is_some() {
            self.wait();
            self.own.take().into_iter().for_each(LockedFile::delete);
        } else if self.due(session).is_some_and(|due| due <= simulation.clock().now()) {
            self.save_in_background(simulation);
        }
        let is_at_risk = session.is_unsaved() && simulation.revision() != self.saved.0;
        if std::mem::replace(&mut self.is_at_risk, is_at_risk) != is_at_risk {
            page::set_at_risk("edits", is_at_risk);
        }
    }

    /// If the last save is still going, this one waits its next turn.
    fn save_in_background(&mut self, simulation: &Simulation) {
        self.saved_at = simulation.clock().now();
        if self.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return;
        }
        let (job, outbox, is_failing) = (self.job(simulation), self.outbox.clone(), self.is_failing.clone());
        let write = move || {
            page::set_at_risk("autosave", true);
            let saved = job();
            page::set_at_risk("autosave", saved.is_err());
            if let (false, Err(error)) = (is_failing.swap(saved.is_err(), Ordering::Relaxed), saved) {
                outbox.notify(failed(&error));
            }
        };
        let writer = Task::spawn("life-autosave", write);
        self.writer = writer.inspect_err(|error| self.outbox.notify(failed(&failure(error)))).ok();
    }

    pub(super) fn save_as_asked(&mut self, simulation: &Simulation) -> Result<(), Diagnostic> {
        self.save_now(simulation).map(|()| self.outbox.emit(Event::Autosaved))
    }

    fn save_now(&mut self, simulation: &Simulation) -> Result<(), Diagnostic> {
        self.wait();
        self.job(simulation)()
    }

    fn path(&mut self, simulation: &Simulation) -> PathBuf {
        let fresh = || simulation.library().autosaves().join(format!("{}.ron", life_host::random()));
        let path = self.own.as_ref().map_or_else(fresh, |own| own.path.clone());
        simulation.library().prepare(&path);
        if !self.own.as_ref().is_some_and(LockedFile::is_intact) {
            self.own = LockedFile::new(path.clone());
        }
        path
    }

    /// Makes a recovered autosave this session's own, so that it is there until something newer replaces it.
    pub(super) fn take_over(&mut self, path: &Path) {
        if let Some(file) = self.take_offer(path) {
            self.wait();
            self.own.replace(file).into_iter().for_each(LockedFile::delete);
        }
    }

    pub(super) fn discard(&mut self, path: &Path) {
        self.take_offer(path).into_iter().for_each(LockedFile::delete);
    }

    fn take_offer(&mut self, path: &Path) -> Option<LockedFile> {
        self.offered.iter().position(|file| file.path == path).map(|index| self.offered.remove(index))
    }

    /// Ends the session, leaving behind the given work or else nothing. Unanswered offers stay for next time.
    pub(super) fn finish(mut self, unsaved: Option<&Simulation>) {
        self.wait();
        match unsaved {
            Some(simulation) => self.save_now(simulation).unwrap_or_else(|error| self.outbox.notify(failed(&error))),
            None => self.own.into_iter().for_each(LockedFile::delete),
        }
    }

    fn wait(&mut self) {
        self.writer.take().into_iter().for_each(Task::join);
    }
}

fn failed(error: &Diagnostic) -> Notice {
    Notice::warning(format!("autosave failed: {}", error.message()))
}

/// The autosaves of sessions that have ended, newest first.
fn left_behind(folder: &Path) -> Vec<LockedFile> {
    let paths = Disk::newest_first(folder).into_iter();
    let snapshots = paths.filter(|path| path.extension().is_some_and(|extension| extension == "ron"));
    snapshots.filter_map(LockedFile::new).take(MAX_OFFERED).collect()
}
