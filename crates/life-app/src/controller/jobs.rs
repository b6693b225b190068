//! Work that happens off the window's thread, and what to do with its result.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use life_sim::{Diagnostic, GifOptions, Interrupt, Rect, Simulation, Topology};

use super::selection::copy_of;
use super::{Bench, Tab, wake};
use crate::ui::text::{grouped, short_path};

/// How long the next click or key waits for a result that it may depend on.
const BRIEFLY: Duration = Duration::from_millis(250);

type Sequel = Box<dyn FnOnce(&mut Bench) + Send>;

/// Lets any thread have something done to the [`Bench`].
#[derive(Clone)]
pub(crate) struct Mailbox {
    sequels: Sender<(u64, Sequel)>,
    ctx: egui::Context,
    ticket: u64,
}

impl Mailbox {
    pub(crate) fn post(&self, sequel: impl FnOnce(&mut Bench) + Send + 'static) {
        self.sequels.send((self.ticket, Box::new(sequel))).ok();
        wake(&self.ctx);
    }
}

pub(super) struct Jobs {
    /// Its ticket is that of the newest job.
    mailbox: Mailbox,
    sequels: Receiver<(u64, Sequel)>,
}

impl Jobs {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        let (sender, sequels) = mpsc::channel();
        Self { mailbox: Mailbox { sequels: sender, ctx: ctx.clone(), ticket: 0 }, sequels }
    }
}

/// An animation that is being written.
pub(crate) struct Recording {
    pub(crate) interrupt: Interrupt,
    thread: Option<JoinHandle<()>>,
}

pub(crate) struct Identification {
    /// "The selection at generation 12".
    pub(crate) subject: String,
    /// A headline and a few more lines, once known.
    pub(crate) answer: Option<Result<String, Diagnostic>>,
    interrupt: Interrupt,
}

impl Drop for Identification {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}

impl Bench {
    pub(crate) fn mailbox(&mut self) -> Mailbox {
        self.jobs.mailbox.ticket += 1;
        self.jobs.mailbox.clone()
    }

    /// Has the worker answer a quick question, after everything that has been sent to it.
    pub(crate) fn ask<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&Simulation) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let mailbox = self.mailbox();
        self.worker.ask(move |simulation| {
            let answer = question(simulation);
            mailbox.post(|bench| then(bench, answer));
        });
    }

    pub(crate) fn spawn<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) -> JoinHandle<()> {
        let mailbox = self.mailbox();
        std::thread::spawn(move || {
            let result = work();
            mailbox.post(|bench| then(bench, result));
        })
    }

    /// Gives the newest job a moment to finish, so that a quick one keeps its place among the user's actions.
    pub(crate) fn wait_briefly(&mut self) {
        let (newest, deadline) = (self.jobs.mailbox.ticket, Instant::now() + BRIEFLY);
        while let Ok((ticket, sequel)) =
            self.jobs.sequels.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            sequel(self);
            if ticket == newest {
                break;
            }
        }
    }

    pub(super) fn finish_jobs(&mut self) {
        while let Ok((_, sequel)) = self.jobs.sequels.try_recv() {
            sequel(self);
        }
    }

    /// Lets a recording end cleanly, so that it leaves no temporary file.
    pub(super) fn stop_jobs(&mut self) {
        if let Some(Recording { interrupt, thread: Some(thread) }) = self.recording.take() {
            interrupt.raise();
            thread.join().ok();
        }
    }

    /// Records the run from here on a copy, while the world itself carries on.
    pub(super) fn record_gif(&mut self, path: PathBuf, options: GifOptions) {
        let interrupt = Interrupt::new();
        self.recording = Some(Recording { interrupt: interrupt.clone(), thread: None });
        self.ask(Simulation::fork, move |bench, copy| {
            let record = move || copy?.record_gif(&path, &options, &interrupt).map(|()| path);
            let thread = bench.spawn(record, |bench, outcome| {
                bench.recording = None;
                match outcome {
                    Ok(path) => bench.messages.info(format!("Saved {}", short_path(&path, bench.library.home()))),
                    Err(error) => bench.messages.report(&error),
                }
            });
            if let Some(recording) = &mut bench.recording {
                recording.thread = Some(thread);
            }
        });
    }

    pub(super) fn identify(&mut self) {
        self.show_tab(Tab::Inspect);
        let (selection, interrupt) = (self.editor.selection, Interrupt::new());
        let what = if selection.is_some() { "selection" } else { "world" };
        let subject = format!("The {what} at generation {}", grouped(self.frame.generation));
        self.identification = Some(Identification { subject, answer: None, interrupt: interrupt.clone() });
        self.ask(Simulation::fork, move |bench, copy| {
            let searching = interrupt.clone();
            bench.spawn(
                move || identity(&copy?, selection, &searching),
                move |bench, answer| {
                    // Dropping an identification raises its interrupt, so this answer is for the present one.
                    if let Some(identification) = bench.identification.as_mut().filter(|_| !interrupt.is_raised()) {
                        identification.answer = Some(answer);
                    }
                },
            );
        });
    }
}

/// A selection is followed on its own, on the endless plane if the rule allows one.
fn identity(simulation: &Simulation, selection: Option<Rect>, interrupt: &Interrupt) -> Result<String, Diagnostic> {
    let universe = simulation.universe();
    let (pattern, alone) = match selection {
        Some(area) => (copy_of(simulation, area)?.into(), universe.rule().keeps_background()),
        None => (universe.pattern(), false),
    };
    let topology = if alone { Topology::UNBOUNDED } else { universe.topology() };
    let identity = life_lab::identify(universe.rule(), topology, &pattern, life_lab::Limits::default(), interrupt);
    identity.map(|identity| identity.to_string()).map_err(|error| Diagnostic::error(error.to_string()))
}
