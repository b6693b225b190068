//! Which files the run follows, and how each of them stands.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use life_source::{Change, Diagnostic, Source};

use super::Outbox;
use crate::files::{FileType, Watcher};
use crate::library::Library;
use crate::notice::{Notice, failure};
use crate::simulation::Simulation;

pub(super) enum Update {
    /// The file of a model, a rule or a species.
    Definition(PathBuf, Result<Source, Diagnostic>),
    /// The settings file; `None` if it is gone.
    Settings(Result<Option<Source>, Diagnostic>),
    /// A folder that the library lists.
    Folder,
}

pub(super) struct Watch {
    watcher: Option<Box<dyn Watcher>>,
    settings: PathBuf,
    /// The latest text of each followed definition, if it could be read.
    followed: BTreeMap<PathBuf, Option<Source>>,
    faults: BTreeMap<PathBuf, Diagnostic>,
    /// A save that this program made, and so need not wait to hear of.
    own_save: Option<Change>,
}

impl Watch {
    pub(super) fn new(simulation: &Simulation, on_change: Box<dyn Fn() + Send>, outbox: &Outbox) -> Self {
        let cannot = |error: &io::Error| outbox.notify(Notice::warning(format!("files will not reload: {error}")));
        let (library, settings) = (simulation.library(), simulation.store.file());
        let (files, watcher) = (library.files(), library.files().watch(on_change).inspect_err(cannot).ok());
        let mut watch = Self { watcher, settings, followed: BTreeMap::new(), faults: BTreeMap::new(), own_save: None };
        watch.follow(simulation);
        let Some(watcher) = &watch.watcher else { return watch };
        library.listed_folders().iter().for_each(|folder| watcher.watch_folder(folder));
        // A file may have been saved since the simulation read it. The settings are simply read again.
        watcher.watch_file(&watch.settings, files.is_file(&watch.settings).then_some(&[]));
        for (path, running) in
            simulation.definitions().filter(|(path, _)| !simulation.is_restored && files.is_file(path))
        {
            watcher.watch_file(path, Some(running.text().as_bytes()));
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
                self.watcher.iter().for_each(|watcher| watcher.watch_file(path, None));
                // A snapshot may name anything, and reading a pipe could wait for ever.
                let is_plain = simulation.library().files().file_type(path) != Some(FileType::Stream);
                let text = is_plain.then(|| simulation.library().read_source(path).ok()).flatten();
                self.followed.insert(path.to_owned(), text);
            }
        }
        self.followed.len() > before
    }

    pub(super) fn follow_folders(&self, before: &[PathBuf], now: &[PathBuf]) {
        let Some(watcher) = &self.watcher else { return };
        before.iter().filter(|folder| !now.contains(folder)).for_each(|folder| watcher.unwatch(folder));
        now.iter().for_each(|folder| watcher.watch_folder(folder));
    }

    pub(super) fn updates(&mut self, library: &Library) -> Vec<Update> {
        let changes = self.watcher.as_ref().map(|watcher| watcher.changes()).unwrap_or_default();
        changes.into_iter().chain(self.own_save.take()).map(|change| self.interpret(change, library)).collect()
    }

    /// Makes a save the last of the next updates, even if it changed nothing on the disk.
    pub(super) fn report_saved(&mut self, path: &Path, source: &Source) {
        // To hear of it later as well would take back an undo that came in between.
        self.watcher.iter().for_each(|watcher| watcher.watch_file(path, Some(source.text().as_bytes())));
        self.own_save = Some(Change::Saved { path: path.to_owned(), bytes: source.text().into() });
    }

    /// What a followed file held when it was last read.
    pub(super) fn latest(&self, path: &Path) -> Option<&Source> {
        self.followed.get(path)?.as_ref()
    }

    fn interpret(&mut self, change: Change, library: &Library) -> Update {
        let (path, text) = match change {
            Change::Saved { path, bytes } => (path.clone(), Ok(Source::from_bytes(library.label(&path), &bytes))),
            Change::Unreadable { path, cause } => (path, Err(cause)),
            _ => return Update::Folder,
        };
        let is_gone = matches!(text, Err(ErrorKind::NotFound | ErrorKind::NotADirectory));
        let text = text.map_err(|cause| unreadable(&library.label(&path), cause, is_gone));
        if path == self.settings {
            return Update::Settings(if is_gone { Ok(None) } else { text.map(Some) });
        }
        if let Some(latest) = self.followed.get_mut(&path) {
            *latest = text.clone().ok();
        }
        Update::Definition(path, text)
    }

    /// Notes why a file could not be used, or that it could.
    pub(super) fn set_fault(&mut self, path: PathBuf, fault: Option<Diagnostic>) {
        match fault {
            Some(fault) => self.faults.insert(path, fault),
            None => self.faults.remove(&path),
        };
    }

    /// The latest text of a file that could not be used.
    pub(super) fn refused(&self, path: &Path) -> Option<Source> {
        self.latest(path).filter(|_| self.faults.contains_key(path)).cloned()
    }

    pub(super) fn problems(&self, simulation: &Simulation) -> Vec<Diagnostic> {
        let problem = |(path, running): (&Path, &Source)| match (self.followed.get(path)?, self.faults.get(path)) {
            (Some(latest), _) if latest.text() == running.text() => None,
            (Some(_), None) => Some(outdated(&simulation.library().label(path))),
            (_, fault) => fault.cloned(),
        };
        simulation.definitions().filter_map(problem).chain(self.faults.get(&self.settings).cloned()).collect()
    }
}

fn outdated(file: &str) -> Diagnostic {
    let warning = Diagnostic::warning("this file differs from the version that is running");
    warning.in_file(file).with_help("change and save the file, or choose it again, to switch to it")
}

fn unreadable(file: &str, cause: ErrorKind, is_gone: bool) -> Diagnostic {
    let error = if is_gone { failure("the file is gone") } else { failure(format!("cannot read the file: {cause}")) };
    error.in_file(file).with_help("its last good version keeps running, and a snapshot will hold that")
}
