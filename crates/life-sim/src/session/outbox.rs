//! The way from a session to its front end.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Event, Frame};
use crate::notice::Notice;

/// The most events that wait for a front end. Past it, the oldest notices are dropped.
const MAX_WAITING_EVENTS: usize = 256;

/// The events so far and at most one frame.
pub(crate) struct Outbox {
    frame: Mutex<Option<Frame>>,
    events: Mutex<Vec<Event>>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Outbox {
    /// `wake` is called whenever something is put in.
    pub(crate) fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { frame: Mutex::default(), events: Mutex::default(), wake: Box::new(wake) }
    }

    pub(crate) fn wake(&self) {
        (self.wake)();
    }

    pub(crate) fn emit(&self, event: Event) {
        let mut events = lock(&self.events);
        if events.len() >= MAX_WAITING_EVENTS {
            let oldest = events.iter().position(|event| matches!(event, Event::Notice(_)));
            events.remove(oldest.unwrap_or(0));
        }
        events.push(event);
        drop(events);
        self.wake();
    }

    pub(crate) fn notify(&self, notice: impl Into<Notice>) {
        self.emit(Event::Notice(notice.into()));
    }

    pub(super) fn has_room(&self) -> bool {
        lock(&self.frame).is_none()
    }

    pub(super) fn show(&self, frame: Frame) {
        *lock(&self.frame) = Some(frame);
        self.wake();
    }

    pub(crate) fn take_frame(&self) -> Option<Frame> {
        lock(&self.frame).take()
    }

    pub(crate) fn take_events(&self) -> Vec<Event> {
        std::mem::take(&mut lock(&self.events))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
