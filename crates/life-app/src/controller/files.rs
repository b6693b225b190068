//! Opening, saving and exporting.

use std::path::{Path, PathBuf};

use life_sim::{Command, Diagnostic, GifOptions, Request, formats, source};

use super::{Bench, Leaving, Tab};
use crate::dialogs::{Dialog, FileDialog, FileKind};
use crate::ui::text::{file_name, short_path};
use crate::view::Screenshot;

/// Why a file is being chosen.
#[derive(Clone)]
pub(crate) enum Purpose {
    Open,
    OpenRule,
    OpenSpecies,
    ImportAgents,
    AddFolder,
    Save,
    SaveAndQuit,
    Png,
    Gif(GifOptions),
    ExportAgents,
    ExportSeries,
}

const WORLDS: &[FileKind] = &[
    FileKind { name: "Snapshot: everything", extension: "ron" },
    FileKind { name: "RLE: cells", extension: "rle" },
    FileKind { name: "Macrocell: huge patterns", extension: "mc" },
    FileKind { name: "Plain text: cells", extension: "cells" },
    FileKind { name: "Life 1.06: coordinates", extension: "lif" },
];

impl Purpose {
    pub(crate) const fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or snapshot",
            Self::OpenRule => "Open a rule file",
            Self::OpenSpecies => "Open a species file",
            Self::ImportAgents => "Import an agent list",
            Self::AddFolder => "Add a folder to the library",
            Self::Save | Self::SaveAndQuit => "Save the world",
            Self::Png => "Export the view",
            Self::Gif(_) => "Export an animation",
            Self::ExportAgents => "Export the agent list",
            Self::ExportSeries => "Export the counts",
        }
    }

    /// What can be written; nothing if the file is to be read.
    pub(crate) const fn kinds(&self) -> &'static [FileKind] {
        match self {
            Self::Open | Self::OpenRule | Self::OpenSpecies | Self::ImportAgents | Self::AddFolder => &[],
            Self::Save | Self::SaveAndQuit => WORLDS,
            Self::Png => &[FileKind { name: "PNG picture", extension: "png" }],
            Self::Gif(_) => &[FileKind { name: "Animated GIF", extension: "gif" }],
            Self::ExportAgents => &[FileKind { name: "Agent list", extension: "csv" }],
            Self::ExportSeries => &[FileKind { name: "Table", extension: "csv" }],
        }
    }

    const fn suggested_name(&self) -> &'static str {
        match self {
            Self::ExportAgents => "agents",
            Self::ExportSeries => "counts",
            _ => "world",
        }
    }
}

#[derive(Default)]
pub(super) struct Documents {
    /// Where Ctrl+S saves without asking.
    current: Option<PathBuf>,
    /// A save that was asked for in the dialog, and whether to quit once it has succeeded.
    awaited: Option<(PathBuf, bool)>,
    last_folder: Option<PathBuf>,
}

impl Documents {
    pub(super) fn forget_current(&mut self) {
        self.current = None;
    }
}

impl Bench {
    pub(crate) fn browse(&mut self, purpose: Purpose) {
        let home = self.library.home();
        let folder = match purpose {
            Purpose::OpenRule => home.join("rules"),
            Purpose::OpenSpecies => home.join("agents"),
            _ => self.documents.last_folder.clone().unwrap_or_else(|| self.library.saves()),
        };
        let current =
            self.documents.current.as_deref().filter(|_| matches!(purpose, Purpose::Save | Purpose::SaveAndQuit));
        let name = match (purpose.kinds().first(), current) {
            (None, _) => String::new(),
            (_, Some(current)) => file_name(current),
            (Some(kind), None) => format!("{}.{}", purpose.suggested_name(), kind.extension),
        };
        self.dialog = Some(Dialog::Files(Box::new(FileDialog::new(purpose, &folder, name, home))));
    }

    pub(super) fn save(&mut self) {
        match self.documents.current.clone() {
            Some(path) => self.send(Request::Save(path)),
            None => self.browse(Purpose::Save),
        }
    }

    /// Carries out `purpose` on the file that the user has chosen and, if it exists, agreed to replace.
    pub(crate) fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        if !matches!(purpose, Purpose::OpenRule | Purpose::OpenSpecies) {
            self.documents.last_folder = path.parent().map(Path::to_owned);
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
                self.show_tab(Tab::Library);
            }
            Purpose::Save | Purpose::SaveAndQuit => {
                self.documents.awaited = Some((path.clone(), matches!(purpose, Purpose::SaveAndQuit)));
                self.send(Request::Save(path));
            }
            Purpose::Png => self.screenshot = Some(path),
            Purpose::Gif(options) => self.record_gif(path, options),
            Purpose::ExportAgents => self.send(Request::SaveAgents(path)),
            Purpose::ExportSeries => self.send(Request::SaveSeries(path)),
        }
        self.ctx.request_repaint();
    }

    pub(super) fn saved(&mut self, path: &Path) {
        self.disk_changes += 1;
        self.messages.info(format!("Saved {}", short_path(path, self.library.home())));
        if let Some((path, then_quit)) = self.documents.awaited.take_if(|(awaited, _)| awaited == path) {
            self.documents.current = Some(path);
            // If the format left something out, that is still unsaved, and is kept.
            self.leaving = then_quit.then_some(Leaving::Keep);
        }
    }

    pub(super) fn recover(&mut self) {
        match self.recoverable.first().cloned() {
            Some(path) => {
                self.recoverable.remove(0);
                self.send(Request::Recover(path));
            }
            None => self.messages.info("There is no unsaved work to recover"),
        }
    }

    pub(crate) fn save_screenshot(&mut self, picture: Screenshot) {
        let Some(path) = self.screenshot.take() else { return };
        self.spawn(
            move || write_png(&picture, &path).map(|()| path),
            |bench, outcome| match outcome {
                Ok(path) => bench.saved(&path),
                Err(error) => bench.messages.report(&Diagnostic::error(error.to_string())),
            },
        );
    }
}

fn write_png(picture: &Screenshot, path: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let png = formats::Image::from_rgba(picture.width, picture.height, &picture.rgba)?.to_png()?;
    Ok(source::write_atomically(path, &png)?)
}
