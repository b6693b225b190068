//! The worker's step, which ticks a session whenever it is due or a message comes.

use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use life_core::Interrupt;
use life_host::Next;
use life_source::Diagnostic;

use super::autosave::Autosave;
use super::{Inbox, Message, WorkerOptions};
use crate::clock::Time;
use crate::notice::Notice;
use crate::session::{Outbox, Request, Session};
use crate::simulation::Simulation;

const STALLED: &str = "paused, since a generation takes seconds and this browser cannot run it in the background; \
                       use a smaller world, a newer browser or the desktop program";

pub(super) struct Driver {
    session: Session,
    autosave: Option<Autosave>,
    interrupt: Interrupt,
    messages: Receiver<Message>,
    queue: VecDeque<Message>,
    outbox: Arc<Outbox>,
    is_finished: bool,
}

impl Driver {
    pub(super) fn new(
        simulation: Simulation,
        options: &WorkerOptions,
        (inbox, messages): (Inbox, Receiver<Message>),
        outbox: Arc<Outbox>,
    ) -> Self {
        let interrupt = inbox.interrupt.clone();
        let on_change = Box::new(move || inbox.post(Message::FileChanged));
        let session = Session::new(simulation, options.running, options.speed, outbox.clone(), on_change);
        let autosave = options.autosave.then(|| Autosave::new(session.simulation(), outbox.clone()));
        Self { session, autosave, interrupt, messages, queue: VecDeque::new(), outbox, is_finished: false }
    }

    pub(super) fn step(&mut self) -> Next {
        catch_unwind(AssertUnwindSafe(|| self.turn())).unwrap_or_else(|panic| {
            self.session.recover(cause_of(&*panic));
            if self.is_finished { Next::Done } else { self.next() }
        })
    }

    fn turn(&mut self) -> Next {
        self.interrupt.clear();
        self.queue.extend(self.messages.try_iter());
        while let Some(message) = self.queue.pop_front() {
            self.read(message);
            if self.is_finished {
                return Next::Done;
            }
        }
        // Also before the tick, since an edit must not wait for a slow generation.
        self.follow_with_autosave();
        self.tick();
        self.follow_with_autosave();
        self.next()
    }

    fn follow_with_autosave(&mut self) {
        self.autosave.iter_mut().for_each(|autosave| autosave.follow(&self.session));
    }

    fn next(&self) -> Next {
        let autosave = self.autosave.as_ref().and_then(|autosave| autosave.due(&self.session));
        let waiting = self.queue.front().map(|_| Time::ZERO);
        [self.session.due(), autosave, waiting].into_iter().flatten().min().map_or(Next::WhenWoken, Next::At)
    }

    /// Where a long generation would freeze the page, it is taken back and the world pauses.
    fn tick(&mut self) {
        let (has_stalled, generation) = (Rc::new(Cell::new(false)), self.session.simulation().generation());
        let (stalled, interrupt) = (has_stalled.clone(), self.interrupt.clone());
        life_host::when_stalling(move || {
            stalled.set(true);
            interrupt.raise();
        });
        self.session.tick(&self.interrupt);
        if has_stalled.get() && self.session.simulation().generation() == generation {
            self.session.pause();
            self.outbox.notify(Notice::warning(STALLED));
        }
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
            Message::FileChanged => {}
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

/// An autosave needs a task and the system's locks, so the session leaves it to its driver.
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
