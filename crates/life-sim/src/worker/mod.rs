//! A simulation in the background, for a front end that must never wait.

mod autosave;
mod driver;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use life_core::Interrupt;
use life_host::{Task, Waker};

use crate::session::{Event, Frame, Outbox, Request};
use crate::settings::Speed;
use crate::simulation::Simulation;
use driver::Driver;

/// How a [`Worker`] starts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorkerOptions {
    /// Whether the world runs at once.
    pub running: bool,
    /// Whether to autosave, and to offer what earlier sessions left behind.
    pub autosave: bool,
    /// Overrides the speed in the settings.
    pub speed: Option<Speed>,
}

enum Message {
    Request(Request),
    Question(Box<dyn FnOnce(&Simulation) + Send>),
    FileChanged,
    Finish { keep_unsaved: bool },
}

/// The way to the worker's thread.
#[derive(Clone)]
struct Inbox {
    sender: Sender<Message>,
    interrupt: Interrupt,
    waker: Waker,
}

impl Inbox {
    /// The thread clears the interrupt before it reads its messages, so none waits behind a long step.
    fn post(&self, message: Message) {
        let is_urgent = match &message {
            Message::Request(request) => request.abandons_generation(),
            Message::Question(_) => false,
            // The file that was saved may be the mend for a generation that would take hours.
            Message::FileChanged | Message::Finish { .. } => true,
        };
        let _ = self.sender.send(message);
        // Other messages can come faster than generations do.
        if is_urgent {
            self.interrupt.raise()
        } else {
            self.interrupt.raise_gently()
        }
        self.waker.wake();
    }
}

/// Runs a [`Simulation`] with history, live reload and autosave. Only [`finish`](Self::finish) ever waits.
///
/// The thread sleeps while nothing changes. If it panics, it pauses, says so, and goes on serving requests. In a
/// browser it takes turns with the page instead.
pub struct Worker {
    inbox: Inbox,
    outbox: Arc<Outbox>,
    sent: AtomicU64,
    task: Option<Task>,
}

impl Worker {
    /// Starts the thread, which calls `wake` whenever a frame or an event is waiting.
    ///
    /// # Panics
    /// If the system cannot start a thread.
    pub fn start(simulation: Simulation, options: WorkerOptions, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        let inbox = Inbox { sender, interrupt: Interrupt::new(), waker: Waker::default() };
        let outbox = Arc::new(Outbox::new(wake));
        let (own_inbox, own_outbox) = (inbox.clone(), outbox.clone());
        let start = move || {
            let mut driver = Driver::new(simulation, &options, (own_inbox, messages), own_outbox);
            move || driver.step()
        };
        let task = Task::repeat("life-worker", &inbox.waker, start).expect("a thread can be started");
        Self { inbox, outbox, sent: AtomicU64::new(0), task: Some(task) }
    }

    /// Queues a request or a [`Command`](crate::Command). A failure comes back as an [`Event::Notice`].
    pub fn send(&self, request: impl Into<Request>) {
        self.sent.fetch_add(1, Ordering::Relaxed);
        self.inbox.post(Message::Request(request.into()));
    }

    /// The number of requests sent. A frame reflects them all once [`Frame::answered`] reaches it.
    pub fn sent(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }

    /// Asks something of the simulation, after the requests sent so far. The world stands still meanwhile, so give
    /// a long job a [fork](Simulation::fork) instead.
    pub fn ask<T: Send + 'static>(&self, question: impl FnOnce(&Simulation) -> T + Send + 'static) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        let outbox = self.outbox.clone();
        self.inbox.post(Message::Question(Box::new(move |simulation| {
            let _ = reply.send(question(simulation));
            outbox.wake();
        })));
        answer
    }

    /// Takes the waiting frame, if anything has changed. The next is not drawn until this one is taken, unless a step
    /// of unknown length is about to begin.
    pub fn frame(&self) -> Option<Frame> {
        let frame = self.outbox.take_frame()?;
        self.inbox.waker.wake();
        Some(frame)
    }

    /// Takes the events since the last call.
    pub fn events(&self) -> Vec<Event> {
        self.outbox.take_events()
    }

    /// Carries out the requests sent so far, ends the thread, and gives its last events.
    /// With `keep_unsaved`, unsaved work stays behind as an autosave, to be offered next time.
    pub fn finish(mut self, keep_unsaved: bool) -> Vec<Event> {
        self.stop(keep_unsaved);
        self.events()
    }

    fn stop(&mut self, keep_unsaved: bool) {
        if let Some(task) = self.task.take() {
            self.inbox.post(Message::Finish { keep_unsaved });
            task.join();
        }
    }
}

impl Drop for Worker {
    /// Unsaved work is kept if the front end is going down in a panic.
    fn drop(&mut self) {
        self.stop(std::thread::panicking());
    }
}
