//! A desktop, where each task is a thread.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Next;

pub(crate) fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(crate) fn random() -> u64 {
    // Forked processes inherit the same keys.
    RandomState::new().hash_one((std::process::id(), Instant::now()))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Waker(Arc<(Mutex<bool>, Condvar)>);

impl Waker {
    pub(crate) fn wake(&self) {
        let (is_woken, changed) = &*self.0;
        *is_woken.lock().unwrap_or_else(PoisonError::into_inner) = true;
        changed.notify_one();
    }

    fn wait(&self, at_most: Duration) {
        let (is_woken, changed) = &*self.0;
        let is_woken = is_woken.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = changed.wait_timeout_while(is_woken, at_most, |is_woken| !*is_woken && !at_most.is_zero());
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

#[derive(Debug)]
pub(crate) struct Task(JoinHandle<()>);

impl Task {
    pub(crate) fn repeat<Step: FnMut() -> Next>(
        name: &str,
        waker: Waker,
        start: impl FnOnce() -> Step + Send + 'static,
    ) -> io::Result<Self> {
        let run = move || {
            let mut step = start();
            loop {
                match step() {
                    Next::At(time) => waker.wait(time.saturating_sub(now())),
                    Next::WhenWoken => waker.wait(Duration::MAX),
                    Next::Done => return,
                }
            }
        };
        thread::Builder::new().name(name.to_owned()).spawn(run).map(Self)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(crate) fn join(self) {
        // A panic has been reported where it happened.
        let _ = self.0.join();
    }
}
