//! Which files the run follows, and how each of them stands.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use life_source::{Change, Diagnostic, Source, Watcher};

use super::Outbox;
use crate::library::label;
use crate::notice::failure;
use crate::{Notice, Simulation};

pub(super) enum News {
    /// A rule's or a species' file.
    Definition(PathBuf, Result<Source, Diagnostic>),
    /// The settings file; `None` if it is gone.
    Settings(Result<Option<Source>, Diagnostic>),
    /// A folder that the library lists.
    Folder,
}

pub(super) struct Watch {
    watcher: Option<Watcher>,
    settings: PathBuf,
    /// The latest text of each followed definition, if it could be read.
    followed: BTreeMap<PathBuf, Option<Source>>,
    faults: BTreeMap<PathBuf, Diagnostic>,
}

impl Watch {
    pub(super) fn new(simulation: &Simulation, on_change: impl Fn() + Send + 'static, outbox: &Outbox) -> Self {
        let cannot = |error: &io::Error| outbox.notify(Notice::warning(format!("files will not reload: {error}")));
        let watcher = Watcher::new(on_change).inspect_err(cannot).ok();
        let (library, settings) = (simulation.library(), simulation.store.file());
        let mut watch = Self { watcher, settings, followed: BTreeMap::new(), faults: BTreeMap::new() };
        watch.follow(simulation);
        let Some(watcher) = &watch.watcher else { return watch };
        library.listed_folders().iter().for_each(|folder| watcher.watch_folder(folder));
        // A file may have been saved since the simulation read it. The settings are simply read again.
        watcher.watch_file(&watch.settings);
        if watch.settings.is_file() {
            watcher.watch_file_from(&watch.settings, &[]);
        }
        for (path, running) in simulation.definitions().filter(|(path, _)| !simulation.is_restored && path.is_file()) {
            watcher.watch_file_from(path, running.text().as_bytes());
        }
        watch
    }

    /// Follows the files that the simulation now has and no others, and says whether any is new.
    pub(super) fn follow(&mut self, simulation: &Simulation) -> bool {
        let is_needed = |path: &Path| simulation.definitions().any(|(needed, _)| needed == path);
        for (path, _) in self.followed.extract_if(.., |path, _| !is_needed(path)) {
            self.watcher.iter().for_each(|watcher| watcher.unwatch(&path));
            self.faults.remove(&path);
        }
        let before = self.followed.len();
        for (path, _) in simulation.definitions() {
            if !self.followed.contains_key(path) {
                self.watcher.iter().for_each(|watcher| watcher.watch_file(path));
                // A snapshot may name anything, and reading a pipe could wait for ever.
                let is_plain = path.is_file() || !path.exists();
                let text = is_plain.then(|| simulation.library().read_source(path).ok()).flatten();
                self.followed.insert(path.to_owned(), text);
            }
        }
        self.followed.len() > before
    }

    pub(super) fn news(&mut self) -> Vec<News> {
        let changes = self.watcher.as_ref().map(Watcher::changes).unwrap_or_default();
        changes.into_iter().map(|change| self.interpret(change)).collect()
    }

    fn interpret(&mut self, change: Change) -> News {
        let (path, text) = match change {
            Change::Saved { path, bytes } => (path.clone(), Ok(Source::from_bytes(label(&path), &bytes))),
            Change::Unreadable { path, cause } => (path, Err(cause)),
            _ => return News::Folder,
        };
        let is_gone = matches!(text, Err(ErrorKind::NotFound | ErrorKind::NotADirectory));
        let text = text.map_err(|cause| unreadable(&path, cause, is_gone));
        if path == self.settings {
            return News::Settings(if is_gone { Ok(None) } else { text.map(Some) });
        }
        if let Some(latest) = self.followed.get_mut(&path) {
            *latest = text.clone().ok();
        }
        News::Definition(path, text)
    }

    /// Notes why a file could not be used, or that it could.
    pub(super) fn set_fault(&mut self, path: PathBuf, fault: Option<Diagnostic>) {
        match fault {
            Some(fault) => self.faults.insert(path, fault),
            None => self.faults.remove(&path),
        };
    }

    pub(super) fn problems(&self, simulation: &Simulation) -> Vec<Diagnostic> {
        let problem = |(path, running): (&Path, &Source)| match (self.followed.get(path)?, self.faults.get(path)) {
            (Some(latest), _) if latest.text() == running.text() => None,
            (Some(_), None) => Some(outdated(path)),
            (_, fault) => fault.cloned(),
        };
        simulation.definitions().filter_map(problem).chain(self.faults.get(&self.settings).cloned()).collect()
    }
}

fn outdated(path: &Path) -> Diagnostic {
    let warning = Diagnostic::warning("this file differs from the version that is running");
    warning.in_file(label(path)).with_help("change and save the file, or choose it again, to switch to it")
}

fn unreadable(path: &Path, cause: ErrorKind, is_gone: bool) -> Diagnostic {
    let error = if is_gone { failure("the file is gone") } else { failure(format!("cannot read the file: {cause}")) };
    error.in_file(label(path)).with_help("its last good version keeps running, and a snapshot will hold that")
}
