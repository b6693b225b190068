//! The worker's dealings with files: saving, live reload and the settings.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use life_source::{Diagnostic, Source};

use super::runner::Runner;
use super::watch::News;
use crate::export::can_be_opened;
use crate::library::{absolute, label};
use crate::notice::failure;
use crate::world::World;
use crate::{Command, Event, Listing, Notice, Settings};

/// Reloads that follow each other within this time, or at one generation, are one undo step.
const BURST: Duration = Duration::from_millis(500);
/// How long changed settings wait for more changes before they are written.
const REMEMBER_DELAY: Duration = Duration::from_millis(500);

impl Runner {
    pub(super) fn save(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        let left_out = self.simulation.save(&path)?;
        if can_be_opened(&path) {
            self.unsaved &= !left_out.is_empty();
            self.add_recent(&path);
        }
        self.announce(left_out, path);
        Ok(())
    }

    pub(super) fn announce(&self, left_out: Vec<Notice>, path: PathBuf) {
        self.outbox.emit(Event::Saved(path));
        left_out.into_iter().for_each(|notice| self.outbox.notify(notice));
    }

    pub(super) fn opened(&mut self, path: &Path) {
        self.unsaved = false;
        self.add_recent(&self.simulation.library().locate(path));
    }

    fn add_recent(&mut self, path: &Path) {
        self.simulation.store.add_recent(absolute(path));
        self.remember_soon();
        self.list();
    }

    pub(super) fn new_rule(&mut self, name: &str) -> Result<(), Diagnostic> {
        let path = self.simulation.library().copy_rule(self.simulation.rule(), name)?;
        self.simulation.switch_to_copy(&path)?;
        (self.previous, self.reloaded) = (None, None);
        // Whoever hears of the file may edit it at once.
        self.watch.follow(&self.simulation);
        self.list();
        self.announce(Vec::new(), path);
        Ok(())
    }

    pub(super) fn autosave_now(&mut self) -> Result<(), Diagnostic> {
        let autosave = self.autosave.as_mut().ok_or_else(|| failure("this session keeps no autosave"))?;
        autosave.save_now(&self.simulation)?;
        self.outbox.emit(Event::Autosaved);
        Ok(())
    }

    pub(super) fn recover_autosave(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.edit(Command::Open(path.to_owned()), false)?;
        self.motion.pause();
        self.unsaved = true;
        self.autosave.iter_mut().for_each(|autosave| autosave.take_over(path));
        Ok(())
    }

    /// Tells the front end what the library offers, if that has changed.
    pub(super) fn list(&mut self) {
        let (library, recent) = (self.simulation.library(), self.simulation.store.recent().to_vec());
        let listing = Listing { rules: library.rules(), species: library.species(), recent };
        if self.listing.as_ref() != Some(&listing) {
            self.listing = Some(listing.clone());
            self.outbox.emit(Event::Listing(listing));
        }
    }

    pub(super) fn follow_files(&mut self) {
        if self.watch.follow(&self.simulation) {
            self.invalidate();
        }
        for news in self.watch.news() {
            self.invalidate();
            let (path, outcome) = match news {
                News::Folder => {
                    self.list();
                    continue;
                }
                News::Settings(source) => (self.simulation.store.file(), source.and_then(|s| self.reload_settings(s))),
                News::Definition(path, source) => (path.clone(), source.and_then(|source| self.reload(&path, &source))),
            };
            self.watch.set_fault(path, outcome.err());
            self.forward_notices();
        }
    }

    fn reload(&mut self, path: &Path, source: &Source) -> Result<(), Diagnostic> {
        let generation = self.simulation.generation();
        let joins = self.reloaded.is_some_and(|(time, last)| time.elapsed() < BURST || last == generation);
        if !self.simulation.reload(path, source, joins)? {
            return Ok(());
        }
        self.reloaded = Some((Instant::now(), generation));
        self.motion.relearn();
        self.outbox.notify(Notice::info(format!("reloaded {}", label(path))));
        if self.simulation.settings().replay_on_save {
            let replayed = self.replay();
            self.report(replayed);
        } else {
            self.previous = None;
        }
        Ok(())
    }

    /// Runs again from the beginning to the present generation, keeping the present to compare with.
    fn replay(&mut self) -> Result<(), Diagnostic> {
        // In the middle of a replay, the last whole result stays the one to compare with.
        let unfinished = self.previous.take().filter(|previous| self.motion.goal() == Some(previous.generation()));
        let (moment, options) = (self.simulation.world().moment(), self.simulation.universe().options());
        let previous = unfinished.map_or_else(|| World::new(&moment, options, &mut Vec::new()), Ok)?;
        let generation = previous.generation();
        self.simulation.restart()?;
        self.previous = Some(previous);
        self.go_to(generation)
    }

    /// Takes in a new version of the settings file, or the defaults if it is gone.
    fn reload_settings(&mut self, source: Option<Source>) -> Result<(), Diagnostic> {
        let file = source.as_ref().map(Settings::parse).transpose()?.unwrap_or_default();
        let before = self.simulation.settings().clone();
        self.simulation.store.follow_file(file);
        if *self.simulation.settings() != before {
            self.outbox.emit(Event::Settings(self.simulation.settings().clone()));
        }
        self.follow_settings(&before)
    }

    pub(super) fn choose_settings(&mut self, settings: Settings) -> Result<(), Diagnostic> {
        let before = self.simulation.settings().clone();
        self.simulation.store.choose(settings)?;
        self.follow_settings(&before)
    }

    fn follow_settings(&mut self, before: &Settings) -> Result<(), Diagnostic> {
        let now = self.simulation.settings();
        if now.speed != before.speed {
            self.motion.set_speed(now.speed);
        }
        if !now.replay_on_save {
            self.previous = None;
        }
        self.remember_soon();
        self.simulation.follow_settings()
    }

    fn remember_soon(&mut self) {
        self.remember_at = Some(Instant::now() + REMEMBER_DELAY);
    }

    pub(super) fn remember(&mut self) {
        self.remember_at = None;
        if self.simulation.store.needs_saving() {
            let saved = self.simulation.store.save();
            self.report(saved.map_err(Diagnostic::into_warning));
        }
    }

    pub(super) fn do_chores(&mut self) {
        let now = Instant::now();
        if self.remember_at.is_some_and(|at| at <= now) {
            self.remember();
        }
        if let Some(autosave) = self.autosave.as_mut().filter(|a| a.due(&self.simulation).is_some_and(|at| at <= now)) {
            autosave.save_in_background(&self.simulation);
        }
    }
}
