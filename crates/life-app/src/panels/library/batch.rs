//! Reading and running files in the background, a few at a time.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

/// How long a task works before it hands over what it has, and learns what is in view by then.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// The one piece of work that is under way, if any is.
pub(crate) struct Batch<T>(Option<Receiver<Vec<T>>>);

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Batch<T> {
    pub(crate) const fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// Takes as many of `results` as there is time for, and at least one.
    pub(crate) fn start(&mut self, ctx: &egui::Context, mut results: impl Iterator<Item = T> + Send + 'static) {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        self.0 = Some(receiver);
        let work = move || {
            let (started, mut done) = (life_host::now(), Vec::from_iter(results.next()));
            done.extend(
                std::iter::from_fn(|| (life_host::now() - started < BATCH_TIME).then(|| results.next())?)
                    .inspect(|_| life_host::yield_now()),
            );
            sender.send(done).ok();
            ctx.request_repaint();
        };
        life_host::Task::spawn("life-library", work).expect("a thread can be started");
    }

    /// The results, once they have come.
    pub(crate) fn take(&mut self) -> Vec<T> {
        match self.0.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => Vec::new(),
            Some(done) => {
                self.0 = None;
                done.unwrap_or_default()
            }
        }
    }
}
