//! Work that happens off the window's thread, and what to do with its result.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use life_host::{IS_BROWSER, Task, now};
use life_sim::{Interrupt, Simulation};

use super::{Controller, wake};
use crate::keys::hold_input;

/// How long the next click or key waits for a result that it may depend on.
const BRIEFLY: Duration = Duration::from_millis(250);

type Callback = Box<dyn FnOnce(&mut Controller) + Send>;

/// Lets a job on any thread have a callback run on the window's.
#[derive(Clone)]
pub(super) struct Job {
    id: u64,
    callbacks: Sender<(u64, Callback)>,
    ctx: egui::Context,
}

impl Job {
    pub(super) fn finish(&self, callback: impl FnOnce(&mut Controller) + Send + 'static) {
        self.callbacks.send((self.id, Box::new(callback))).ok();
        wake(&self.ctx);
    }
}

pub(super) struct Jobs {
    newest: Job,
    callbacks: Receiver<(u64, Callback)>,
    /// The job for which input was last held back.
    awaited: u64,
}

impl Jobs {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        let (sender, callbacks) = mpsc::channel();
        Self { newest: Job { id: 0, callbacks: sender, ctx: ctx.clone() }, callbacks, awaited: 0 }
    }

    pub(super) fn start(&mut self) -> Job {
        self.newest.id += 1;
        self.newest.clone()
    }
}

/// For a job that could take minutes, in a browser that would be frozen meanwhile.
pub(super) fn stop_if_stalling(interrupt: &Interrupt) {
    let interrupt = interrupt.clone();
    life_host::when_stalling(move || interrupt.raise());
}

impl Controller {
    /// Has the worker answer a quick question, after everything that has been sent to it.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&Simulation) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let job = self.jobs.start();
        self.connection.ask(move |simulation| {
            let answer = question(simulation);
            job.finish(|this| then(this, answer));
        });
    }

    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) -> Task {
        let job = self.jobs.start();
        let run = move || {
            let result = work();
            job.finish(|this| then(this, result));
        };
        Task::spawn("life-job", run).expect("a thread can be started")
    }

    /// Gives the newest job a moment to finish, so that a quick one keeps its place among the user's actions.
    pub(super) fn wait_briefly(&mut self) {
        let (newest, deadline) = (self.jobs.newest.id, now() + BRIEFLY);
        // There, the job cannot run until this frame has ended.
        if IS_BROWSER {
            self.jobs.awaited = newest;
            return hold_input(&self.ctx, deadline);
        }
        while let Ok((id, callback)) = self.jobs.callbacks.recv_timeout(deadline.saturating_sub(now())) {
            callback(self);
            if id == newest {
                break;
            }
        }
    }

    pub(super) fn finish_jobs(&mut self) {
        while let Ok((id, callback)) = self.jobs.callbacks.try_recv() {
            if id == self.jobs.awaited {
                hold_input(&self.ctx, Duration::ZERO);
            }
            callback(self);
        }
    }
}
