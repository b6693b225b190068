//! Sleeping between frames until there is input or something new to show.
//!
//! miniquad's own blocking loop cannot be woken from another thread, so the window sleeps inside
//! the normal loop, in which each turn costs a whole frame.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::display::Display;

/// How often to ask the display for input, where we can.
const ASK_EVERY: Duration = Duration::from_millis(12);

/// Elsewhere input shows only after a frame, so one is drawn this often.
const DRAW_EVERY: Duration = Duration::from_millis(50);

pub(super) struct Alarm {
    requests: Receiver<Instant>,
    display: Option<Display>,
}

impl Alarm {
    /// An alarm that `ctx` sets whenever a repaint is requested, from any thread.
    pub(super) fn new(ctx: &egui::Context) -> Self {
        let (sender, requests) = mpsc::channel();
        ctx.set_request_repaint_callback(move |request| {
            if let Some(due) = Instant::now().checked_add(request.delay) {
                sender.send(due).ok();
            }
        });
        Self { requests, display: Display::current() }
    }

    /// Forgets earlier requests, which the frame that is starting will meet or make again.
    pub(super) fn reset(&self) {
        self.requests.try_iter().for_each(drop);
    }

    pub(super) fn wait(&self) {
        let mut due = self.display.is_none().then(|| Instant::now() + DRAW_EVERY);
        loop {
            let left = due.map_or(ASK_EVERY, |due| due.saturating_duration_since(Instant::now()));
            if left.is_zero() || self.display.as_ref().is_some_and(Display::has_input) {
                return;
            }
            if let Ok(request) = self.requests.recv_timeout(left.min(ASK_EVERY)) {
                due = Some(due.map_or(request, |due| due.min(request)));
            }
        }
    }
}
