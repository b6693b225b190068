//! The system clipboard, on a thread of its own, because its owner may be slow to answer.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// A quick answer keeps its place among other input; a slower one arrives as its own event.
const PATIENCE: Duration = Duration::from_millis(300);

enum Request {
    Write(String),
    Read,
}

pub(super) struct Clipboard {
    requests: Sender<Request>,
    answers: Receiver<String>,
}

impl Clipboard {
    pub(super) fn new(ctx: egui::Context) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        std::thread::spawn(move || {
            let mut system = arboard::Clipboard::new().ok();
            // Where the system refuses, copying and pasting still work within the window.
            let mut fallback = String::new();
            for request in inbox {
                match request {
                    Request::Write(text) => {
                        let taken = system.as_mut().is_some_and(|system| system.set_text(&text).is_ok());
                        fallback = if taken { String::new() } else { text };
                    }
                    Request::Read => {
                        let text = system.as_mut().and_then(|system| system.get_text().ok());
                        outbox.send(text.unwrap_or_else(|| fallback.clone())).ok();
                        ctx.request_repaint();
                    }
                }
            }
        });
        Self { requests, answers }
    }

    pub(super) fn write(&self, text: String) {
        self.requests.send(Request::Write(text)).ok();
    }

    pub(super) fn read(&self) -> Option<String> {
        self.requests.send(Request::Read).ok()?;
        self.answers.recv_timeout(PATIENCE).ok()
    }

    /// The answer to a [`read`](Self::read) that gave up waiting.
    pub(super) fn late_answer(&self) -> Option<String> {
        self.answers.try_recv().ok()
    }
}
