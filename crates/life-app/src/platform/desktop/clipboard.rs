//! The system clipboard, on a thread of its own, because its owner may be slow to answer.
//!
//! macroquad's own widgets, which cannot be switched off, empty the clipboard before every frame in which Ctrl and C
//! or X are down. So its text is noted when Ctrl goes down, and put back once those keys are up.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

/// A quick answer keeps its place among other input; a slower one arrives as its own event.
const PATIENCE: Duration = Duration::from_millis(300);

enum Request {
    Write(String),
    Read { is_emptied: bool },
    Note,
    PutBack,
}

pub(super) struct Clipboard {
    requests: Sender<Request>,
    answers: Receiver<String>,
    has_control: bool,
    is_emptied: bool,
}

impl Clipboard {
    pub(super) fn new(ctx: egui::Context) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        std::thread::spawn(move || {
            let mut store = Store { system: arboard::Clipboard::new().ok(), text: String::new(), is_refused: false };
            for request in inbox {
                match request {
                    Request::Write(text) => {
                        store.text = text;
                        store.write();
                    }
                    Request::Read { is_emptied } => {
                        outbox.send(if is_emptied { store.text.clone() } else { store.read() }).ok();
                        ctx.request_repaint();
                    }
                    Request::Note => store.text = store.read(),
                    Request::PutBack => store.write(),
                }
            }
        });
        Self { requests, answers, has_control: false, is_emptied: false }
    }

    /// Must come first in a frame, to see the keys as macroquad's widgets saw them.
    pub(super) fn follow_keys(&mut self) {
        let has_control = is_key_down(KeyCode::LeftControl) || is_key_down(KeyCode::RightControl);
        let is_emptied =
            has_control && [KeyCode::C, KeyCode::X].into_iter().any(|key| is_key_down(key) || is_key_pressed(key));
        if self.is_emptied && !is_emptied {
            self.requests.send(Request::PutBack).ok();
        } else if has_control && !self.has_control {
            self.requests.send(Request::Note).ok();
        }
        (self.has_control, self.is_emptied) = (has_control, is_emptied);
    }

    pub(super) fn write(&self, text: String) {
        self.requests.send(Request::Write(text)).ok();
    }

    pub(super) fn read(&self) -> Option<String> {
        self.requests.send(Request::Read { is_emptied: self.is_emptied }).ok()?;
        self.answers.recv_timeout(PATIENCE).ok()
    }

    /// The answer to a [`read`](Self::read) that gave up waiting.
    pub(super) fn late_answer(&self) -> Option<String> {
        self.answers.try_recv().ok()
    }
}

struct Store {
    system: Option<arboard::Clipboard>,
    /// What the clipboard was last known to hold.
    text: String,
    /// Where the system refuses the text, copying and pasting still work within the window.
    is_refused: bool,
}

impl Store {
    fn write(&mut self) {
        self.is_refused = self.system.as_mut().is_none_or(|system| system.set_text(&self.text).is_err());
    }

    fn read(&mut self) -> String {
        let text = self.system.as_mut().and_then(|system| system.get_text().ok()).filter(|text| !text.is_empty());
        text.or_else(|| self.is_refused.then(|| self.text.clone())).unwrap_or_default()
    }
}
