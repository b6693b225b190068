//! The system's file events, reduced to "look now".

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::lock;

/// Rings when anything happens in some folders. Where the system has no events to give, it stays silent.
#[derive(Default)]
pub(super) struct Alarm {
    events: Option<RecommendedWatcher>,
    /// The folders whose watch is alive. Deleting or moving a folder ends its watch.
    live: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Alarm {
    pub(super) fn new(ring: SyncSender<()>) -> Self {
        let live = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let still_live = Arc::clone(&live);
        let handler = move |event: notify::Result<Event>| {
            if let Ok(Event { kind: EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)), paths, .. }) = event
            {
                lock(&still_live).retain(|folder| !paths.contains(folder));
            }
            let _ = ring.try_send(());
        };
        // Access events are left out: each look would cause the next.
        let events = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
        Self { events, live }
    }

    /// Listens to exactly these folders; for a missing one, to the nearest that exists above it.
    pub(super) fn listen_to(&mut self, folders: impl Iterator<Item = PathBuf>) {
        let Some(events) = &mut self.events else { return };
        let wanted: BTreeSet<PathBuf> = folders.filter_map(nearest_existing).collect();
        // Not held during the calls below, which wait for the thread that runs the handler.
        let live = std::mem::replace(&mut *lock(&self.live), wanted.clone());
        for folder in live.difference(&wanted) {
            let _ = events.unwatch(folder);
        }
        for folder in wanted.difference(&live) {
            let _ = events.unwatch(folder);
            if events.watch(folder, RecursiveMode::NonRecursive).is_err() {
                lock(&self.live).remove(folder);
            }
        }
    }
}

fn nearest_existing(folder: PathBuf) -> Option<PathBuf> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|folder| folder.canonicalize().ok())
}
