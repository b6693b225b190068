//! Noticing saves, however an editor makes them.
//!
//! The system's events only say when to look. What counts as a change is decided by comparing content.

mod alarm;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use alarm::Alarm;
use subject::{Kind, Subject};

/// The time between looks while something is changing.
const BUSY_INTERVAL: Duration = Duration::from_millis(10);

/// The time between looks with no event, for file systems that send none.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

/// What became of a watched path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A file has new content. Use these bytes: reading it again might catch the next save half done.
    Saved {
        /// The path, as it was given.
        path: PathBuf,
        /// The whole content.
        bytes: Vec<u8>,
    },
    /// A file is gone or cannot be read. It is still watched.
    Unreadable {
        /// The path, as it was given.
        path: PathBuf,
        /// `NotFound` for a deleted file.
        cause: io::ErrorKind,
    },
    /// A file in a folder was added, removed or modified, or the folder itself came or went.
    Folder {
        /// The path, as it was given.
        path: PathBuf,
    },
}

/// Watches files and folders, which need not exist yet, on a thread of its own until it is dropped.
///
/// ```no_run
/// use life_source::{Change, Watcher};
///
/// let watcher = Watcher::new(|| println!("something changed"))?;
/// watcher.watch_file("rules/conway.ron".as_ref());
/// for change in watcher.changes() {
///     if let Change::Saved { path, bytes } = change {
///         println!("{} now has {} bytes", path.display(), bytes.len());
///     }
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    shared: Arc<Shared>,
    wake: SyncSender<()>,
}

#[derive(Debug, Default)]
struct Shared {
    subjects: Mutex<BTreeMap<PathBuf, Subject>>,
    /// Only the latest for each path. Locked apart from `subjects`, so that taking them never waits for a disk.
    changes: Mutex<BTreeMap<PathBuf, Change>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Starts with nothing to watch. Its thread calls `on_change` whenever [`changes`](Self::changes) has more.
    pub fn new(on_change: impl Fn() + Send + 'static) -> io::Result<Self> {
        Self::start(Alarm::new, IDLE_INTERVAL, on_change)
    }

    fn start(
        alarm: fn(SyncSender<()>) -> Alarm,
        idle_interval: Duration,
        on_change: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let (wake, woken) = mpsc::sync_channel(1);
        let (weak, ring) = (Arc::downgrade(&shared), wake.clone());
        thread::Builder::new().name("life-watcher".into()).spawn(move || {
            let mut alarm = alarm(ring);
            while let Some(settling) = weak.upgrade().map(|shared| shared.look(&mut alarm, &on_change)) {
                thread::sleep(BUSY_INTERVAL);
                if !settling {
                    let _ = woken.recv_timeout(idle_interval);
                }
            }
        })?;
        Ok(Self { shared, wake })
    }

    /// Reports each later change to a file's content. Watching a path again changes nothing.
    pub fn watch_file(&self, path: &Path) {
        self.add(path, || Subject::as_it_is(path, Kind::File));
    }

    /// Reports whenever a file's content comes to differ from `known`, which the caller read earlier. A save
    /// between that read and this call is not missed.
    pub fn watch_file_from(&self, path: &Path, known: &[u8]) {
        self.unwatch(path);
        self.add(path, || Subject::file_holding(known));
    }

    /// Reports each later change to the files directly in a folder, apart from hidden ones and backups.
    pub fn watch_folder(&self, path: &Path) {
        self.add(path, || Subject::as_it_is(path, Kind::Folder));
    }

    /// Stops watching a file or a folder, and forgets its waiting change.
    pub fn unwatch(&self, path: &Path) {
        lock(&self.shared.subjects).remove(path);
        lock(&self.shared.changes).remove(path);
    }

    /// Takes the latest change to each path since the last call. Never waits.
    pub fn changes(&self) -> Vec<Change> {
        std::mem::take(&mut *lock(&self.shared.changes)).into_values().collect()
    }

    fn add(&self, path: &Path, subject: impl FnOnce() -> Subject) {
        lock(&self.shared.subjects).entry(path.to_owned()).or_insert_with(subject);
        let _ = self.wake.try_send(());
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // The thread ends when it finds the shared state gone, so that goes before the call to wake it.
        self.shared = Arc::default();
        let _ = self.wake.try_send(());
    }
}

impl Shared {
    /// Looks at every subject once, and says whether any is in the middle of a change.
    fn look(&self, alarm: &mut Alarm, on_change: &impl Fn()) -> bool {
        let mut subjects = lock(&self.subjects);
        // Before the look, so that whatever happens after it rings.
        alarm.listen_to(subjects.iter().flat_map(|(path, subject)| subject.folders(path)));
        let mut changed = false;
        for (path, subject) in subjects.iter_mut() {
            if let Some(change) = subject.look(path, Instant::now()) {
                lock(&self.changes).insert(path.clone(), change);
                changed = true;
            }
        }
        let settling = subjects.values().any(Subject::is_settling);
        drop(subjects);
        if changed {
            on_change();
        }
        settling
    }
}
