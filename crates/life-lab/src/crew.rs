//! Sharing numbered tasks among threads.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use life_source::Diagnostic;

/// More threads than this would only take memory.
const MAX_THREADS: usize = 1024;

/// How many results may wait to be received, for each thread.
const RESULTS_AHEAD: usize = 4;

/// The tasks that are left, in order.
pub(crate) type Tasks<'a> = &'a mut dyn Iterator<Item = u64>;

/// Runs `work` on `threads` threads, or one a core if that is 0, and `receive` on this one.
///
/// `work` takes tasks and hands over results. It should end when handing over gives `false`, as it
/// does once `receive` has failed.
pub(crate) fn share<T: Send>(
    threads: usize,
    tasks: impl Iterator<Item = u64> + Send,
    work: impl Fn(Tasks, &dyn Fn(T) -> bool) + Sync,
    receive: impl FnMut(T) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let threads = match threads {
        0 => thread::available_parallelism().map_or(1, usize::from),
        asked => asked.min(MAX_THREADS),
    };
    let (tasks, work) = (&Mutex::new(tasks), &work);
    thread::scope(|scope| {
        // Workers wait for a slow reader, or their results would pile up.
        let (sender, results) = mpsc::sync_channel(RESULTS_AHEAD * threads);
        for started in 0..threads {
            let sender = sender.clone();
            let mut tasks = std::iter::from_fn(|| tasks.lock().unwrap_or_else(PoisonError::into_inner).next());
            let worker = move || work(&mut tasks, &|result| sender.send(result).is_ok());
            match thread::Builder::new().name("life-lab".into()).spawn_scoped(scope, worker) {
                Err(error) if started == 0 => return Err(Diagnostic::error(format!("cannot start a thread: {error}"))),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(sender);
        results.into_iter().try_for_each(receive)
    })
}
