//! The worker's loop, which ticks a session whenever it is due or a message comes.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use life_core::Interrupt;
use life_source::Diagnostic;

use super::autosave::Autosave;
use super::{Inbox, Message, WorkerOptions};
use crate::session::{Outbox, Request, Session};
use crate::simulation::Simulation;

pub(super) struct Driver {
    session: Session,
    autosave: Option<Autosave>,
    interrupt: Interrupt,
    queue: VecDeque<Message>,
    is_finished: bool,
}

impl Driver {
    pub(super) fn new(simulation: Simulation, options: &WorkerOptions, inbox: Inbox, outbox: Arc<Outbox>) -> Self {
        let interrupt = inbox.interrupt.clone();
        let on_change = Box::new(move || inbox.post(Message::Wake));
        let session = Session::new(simulation, options.running, options.speed, outbox.clone(), on_change);
        let autosave = options.autosave.then(|| Autosave::new(session.simulation(), outbox));
        Self { session, autosave, interrupt, queue: VecDeque::new(), is_finished: false }
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        while !self.is_finished {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.turn(messages))) {
                self.session.recover(cause_of(&*panic));
            }
        }
    }

    fn turn(&mut self, messages: &Receiver<Message>) {
        self.wait(messages);
        while let Some(message) = self.queue.pop_front() {
            self.read(message);
            if self.is_finished {
                return;
            }
        }
        self.session.tick(&self.interrupt);
        self.autosave.iter_mut().for_each(|autosave| autosave.save_if_due(self.session.simulation()));
    }

    /// Sleeps until there is something to do, and gathers the messages.
    fn wait(&mut self, messages: &Receiver<Message>) {
        let simulation = self.session.simulation();
        let autosave = self.autosave.as_ref().and_then(|autosave| autosave.due(simulation));
        if self.queue.is_empty() {
            self.queue.extend(match self.session.due().into_iter().chain(autosave).min() {
                Some(due) => messages.recv_timeout(due.saturating_sub(simulation.clock().now())).ok(),
                None => messages.recv().ok(),
            });
        }
        self.interrupt.clear();
        self.queue.extend(messages.try_iter());
    }

    fn read(&mut self, message: Message) {
        match message {
            Message::Request(request) => {
                let is_skipped =
                    matches!(self.queue.front(), Some(Message::Request(next)) if request.is_superseded_by(next));
                let autosave = self.autosave.as_mut();
                self.session.answer(|session| if is_skipped { Ok(()) } else { serve(request, session, autosave) });
            }
            Message::Question(question) => question(self.session.simulation()),
            Message::Wake => {}
            Message::Finish { keep_unsaved } => {
                self.is_finished = true;
                self.session.save_settings();
                if let Some(autosave) = self.autosave.take() {
                    autosave.finish((keep_unsaved && self.session.is_unsaved()).then(|| self.session.simulation()));
                }
            }
        }
    }
}

/// An autosave needs a thread and the system's locks, so the session leaves it to its driver.
fn serve(request: Request, session: &mut Session, autosave: Option<&mut Autosave>) -> Result<(), Diagnostic> {
    match (request, autosave) {
        (Request::Autosave, Some(autosave)) => autosave.save_as_asked(session.simulation())?,
        (Request::Discard(path), Some(autosave)) => autosave.discard(&path),
        (Request::Recover(path), Some(autosave)) => {
            session.serve(Request::Recover(path.clone()))?;
            autosave.take_over(&path);
        }
        (request, _) => session.serve(request)?,
    }
    Ok(())
}

fn cause_of(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("unknown cause")
}
