//! Opening, saving and exporting.

use std::path::{Path, PathBuf};

use life_host::{IS_BROWSER, Task};
use life_sim::{Command, Diagnostic, GifOptions, Interrupt, OutputFile, OutputKind, Request, Simulation, formats};

use super::Controller;
use super::jobs::stop_if_stalling;
use crate::dialogs::{Dialog, FileDialog, Purpose};
use crate::state::{Tab, Unsaved};
use crate::ui::text::{file_name, short_path};
use crate::view::{Screenshot, Special};

/// The files that the window has read or written, or is about to.
#[derive(Default)]
pub(crate) struct Files {
    /// Where Ctrl+S saves without asking.
    current: Option<PathBuf>,
    /// A save that was asked for in the dialog, and whether to quit once it has succeeded.
    awaited: Option<(PathBuf, bool)>,
    last_folder: Option<PathBuf>,
    /// Autosaves that earlier windows left.
    pub(crate) recoverable: Vec<PathBuf>,
    /// Where the next picture of the world goes.
    screenshot: Option<PathBuf>,
    /// Where the next picture of the charts goes.
    pub(super) chart_picture: Option<PathBuf>,
    /// The tasks that have been started to write pictures.
    picture_tasks: Vec<Task>,
    recording: Option<Recording>,
}

/// An animation that is being written.
struct Recording {
    interrupt: Interrupt,
    task: Option<Task>,
}

impl Files {
    pub(super) fn world_opened(&mut self) {
        self.current = None;
    }

    pub(super) fn current(&self) -> Option<&Path> {
        self.current.as_deref()
    }

    /// Whether the user has chosen this file for the world.
    pub(super) fn is_chosen(&self, path: &Path) -> bool {
        self.current() == Some(path) || self.awaited.as_ref().is_some_and(|(awaited, _)| awaited == path)
    }

    pub(super) fn next_recoverable(&mut self) -> Option<PathBuf> {
        (!self.recoverable.is_empty()).then(|| self.recoverable.remove(0))
    }

    pub(crate) const fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub(super) fn stop_recording(&self) {
        if let Some(recording) = &self.recording {
            recording.interrupt.raise();
        }
    }

    /// Stops a recording, and waits for it and for any picture, so that none is lost or leaves a temporary file.
    pub(super) fn finish_writing(&mut self) {
        self.stop_recording();
        let recording = self.recording.take().and_then(|recording| recording.task);
        for task in self.picture_tasks.drain(..).chain(recording) {
            task.join();
        }
    }
}

impl Controller {
    pub(super) fn browse(&mut self, purpose: Purpose) {
        if IS_BROWSER {
            return self.browse_in_page(purpose);
        }
        let home = self.catalogue.library.home();
        let folder = match purpose {
            Purpose::OpenRule => home.join("rules"),
            Purpose::OpenSpecies => home.join("agents"),
            _ => self.files.last_folder.clone().unwrap_or_else(|| self.catalogue.library.saves()),
        };
        let current = self.files.current.as_deref().filter(|_| matches!(purpose, Purpose::Save | Purpose::SaveAndQuit));
        let name = match (purpose.kinds().first(), current) {
            (None, _) => String::new(),
            (_, Some(current)) => file_name(current),
            (Some(kind), None) => format!("{}.{}", purpose.suggested_name(), kind.extension),
        };
        self.dialog = Some(Dialog::Files(Box::new(FileDialog::new(purpose, &folder, name, home))));
    }

    pub(super) fn save(&mut self) {
        match self.files.current.clone() {
            Some(path) => self.send(Request::Save(path)),
            None => self.browse(Purpose::Save),
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        if !matches!(purpose, Purpose::OpenRule | Purpose::OpenSpecies) {
            self.files.last_folder = path.parent().map(Path::to_owned);
        }
        let name = path.to_string_lossy().into_owned();
        match purpose {
            Purpose::Open => self.send(Command::Open(path)),
            Purpose::OpenRule => self.send(Command::SetRule(name)),
            Purpose::OpenSpecies => self.send(Command::AddSpecies(name)),
            Purpose::ImportAgents => self.send(Command::ImportAgents(path)),
            Purpose::AddFolder => {
                self.settings.pattern_dirs.retain(|folder| *folder != path);
                self.settings.pattern_dirs.push(path);
                self.layout.show_tab(Tab::Library);
            }
            Purpose::AddRuleFolder => {
                self.messages.info(format!("Rules are now also looked for in {name}"));
                self.settings.rule_dirs.retain(|folder| *folder != path);
                self.settings.rule_dirs.push(path);
            }
            Purpose::Save | Purpose::SaveAndQuit => {
                self.files.awaited = Some((path.clone(), matches!(purpose, Purpose::SaveAndQuit)));
                self.send(Request::Save(path));
            }
            Purpose::Png => self.files.screenshot = Some(path),
            Purpose::Gif(options) => self.record_gif(path, options),
            Purpose::ExportField(name) => self.send(Request::SaveField(name, path)),
            Purpose::ExportAgents => self.send(Request::SaveAgents(path)),
            Purpose::ExportSeries => self.send(Request::SaveSeries(path)),
            Purpose::ExportResults => self.send(Request::SaveResults(path)),
            // Frames bring the numbers only while the panel is open.
            Purpose::ChartPicture => (self.files.chart_picture, self.layout.charts) = (Some(path), true),
        }
        self.ctx.request_repaint();
    }

    pub(super) fn saved(&mut self, path: &Path) {
        self.catalogue.disk_changes += 1;
        if IS_BROWSER && self.is_download(path) {
            self.download(path);
        } else {
            self.messages.info(format!("Saved {}", short_path(path, self.catalogue.library.home())));
        }
        if let Some((path, then_quit)) = self.files.awaited.take_if(|(awaited, _)| awaited == path) {
            self.files.current = Some(path);
            // If the format left something out, that is still unsaved, and is kept.
            self.closing = then_quit.then_some(Unsaved::Keep);
        }
    }

    pub(super) fn recover(&mut self) {
        match self.files.next_recoverable() {
            Some(path) => self.send(Request::Recover(path)),
            None => self.messages.info("There is no unsaved work to recover"),
        }
    }

    /// Records the run from here on a copy, while the world itself carries on.
    fn record_gif(&mut self, path: PathBuf, options: GifOptions) {
        let interrupt = Interrupt::new();
        self.files.recording = Some(Recording { interrupt: interrupt.clone(), task: None });
        self.ask(Simulation::fork, move |this, copy| {
            let record = move || {
                stop_if_stalling(&interrupt);
                copy?.record_gif(&path, &options, &interrupt).map(|()| path)
            };
            let task = this.spawn(record, |this, outcome| {
                this.files.recording = None;
                match outcome {
                    Ok(path) => this.saved(&path),
                    Err(error) => this.messages.report(&error),
                }
            });
            if let Some(recording) = &mut this.files.recording {
                recording.task = Some(task);
            }
        });
    }

    /// If a picture of the world is waiting to be saved, the shape that takes it.
    pub(crate) fn wanted_screenshot(&mut self) -> Option<Special> {
        let job = self.files.screenshot.is_some().then(|| self.jobs.start())?;
        Some(Special::Screenshot(Box::new(move |picture| job.finish(|this| this.save_screenshot(picture)))))
    }

    fn save_screenshot(&mut self, picture: Screenshot) {
        if let Some(path) = self.files.screenshot.take() {
            self.save_png(path, || picture);
        }
    }

    pub(super) fn save_png(&mut self, path: PathBuf, draw: impl FnOnce() -> Screenshot + Send + 'static) {
        let task = self.spawn(
            move || write_png(&draw(), &path).map(|()| path),
            |this, outcome| match outcome {
                Ok(path) => this.saved(&path),
                Err(error) => this.messages.report(&Diagnostic::error(error.to_string())),
            },
        );
        self.files.picture_tasks.retain(|task| !task.is_finished());
        self.files.picture_tasks.push(task);
    }
}

fn write_png(picture: &Screenshot, path: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let png = formats::Image::from_rgba(picture.width, picture.height, &picture.rgba)?.to_png()?;
    Ok(OutputFile::create(path, OutputKind::Picture)?.save(&png)?)
}
