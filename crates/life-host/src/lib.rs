//! What life needs from the place where it runs: a clock, chance and background tasks.
//!
//! On a desktop a [`Task`] is a thread. A browser has one thread, on which tasks take turns with the page: long work
//! calls [`yield_now`], and the browser sets it aside there for a moment.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;
pub mod page;

use std::io;
use std::time::Duration;

#[cfg(target_family = "wasm")]
use browser as host;
#[cfg(not(target_family = "wasm"))]
use native as host;

/// Whether this is the build for browsers.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// How long it is since some fixed moment of this run.
pub fn now() -> Duration {
    host::now()
}

/// A number that differs from call to call and from run to run.
pub fn random() -> u64 {
    host::random()
}

/// Lets the page have its turn, if this task has had a fair one. No lock may be held. On a desktop it does nothing.
#[inline(always)]
pub fn yield_now() {
    #[cfg(target_family = "wasm")]
    browser::yield_now();
}

/// Has `stop` called if the present step of this task holds the page for seconds, as it can in a browser that is unable
/// to set it aside.
pub fn when_stalling(stop: impl FnOnce() + 'static) {
    #[cfg(target_family = "wasm")]
    browser::when_stalling(Box::new(stop));
    #[cfg(not(target_family = "wasm"))]
    drop(stop);
}

/// When a task takes its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// At this [time](now), or when it is woken.
    At(Duration),
    /// When it is woken.
    WhenWoken,
    /// Never.
    Done,
}

/// Wakes one task. Clones wake the same one.
#[derive(Clone, Debug, Default)]
pub struct Waker(host::Waker);

impl Waker {
    /// Has the task take a step: now, or after the one that it is taking.
    pub fn wake(&self) {
        self.0.wake();
    }
}

/// Work that goes on in the background, even if this is dropped.
#[derive(Debug)]
pub struct Task(host::Task);

impl Task {
    /// Does `work` once.
    pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        Self::repeat(name, &Waker::default(), || {
            work();
            || Next::Done
        })
    }

    /// Calls `start`, and then what that gives, for as long as it asks for another step.
    pub fn repeat<Step: FnMut() -> Next + 'static>(
        name: &str,
        waker: &Waker,
        start: impl FnOnce() -> Step + Send + 'static,
    ) -> io::Result<Self> {
        host::Task::repeat(name, waker.0.clone(), start).map(Self)
    }

    /// Whether it has taken its last step.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for its end. In a browser only another task can wait.
    pub fn join(self) {
        self.0.join();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_task_steps_when_it_is_due_or_woken_and_a_wake_during_a_step_is_not_lost() {
        let ((sender, steps), waker) = (mpsc::channel(), Waker::default());
        let own = waker.clone();
        let mut plan = [Next::At(Duration::ZERO), Next::WhenWoken, Next::At(Duration::MAX), Next::Done].into_iter();
        let step = move || {
            let next = plan.next().unwrap();
            if next == Next::WhenWoken {
                own.wake();
            }
            sender.send(next).unwrap();
            next
        };
        let task = Task::repeat("test", &waker, || step).unwrap();
        assert_eq!(steps.iter().take(3).last(), Some(Next::At(Duration::MAX)));
        assert!(steps.recv_timeout(Duration::from_millis(30)).is_err() && !task.is_finished());
        waker.wake();
        task.join();
        assert_eq!(steps.iter().collect::<Vec<_>>(), [Next::Done]);
    }
}
