//! What a file is chosen for, and the kinds of file that each purpose writes.

use std::path::PathBuf;

use egui::{ComboBox, Ui};
use life_sim::GifOptions;

use crate::ui::widgets::row;

#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    pub(crate) name: &'static str,
    pub(crate) extension: &'static str,
}

/// Why a file is being chosen.
#[derive(Clone)]
pub(crate) enum Purpose {
    Open,
    OpenRule,
    OpenSpecies,
    ImportAgents,
    AddFolder,
    AddRuleFolder,
    Save,
    SaveAndQuit,
    Png,
    Gif(GifOptions),
    ExportAgents,
    ExportSeries,
    ExportResults,
    ChartPicture,
    ExportField(String),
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
            Self::Open => "Open a pattern, snapshot or model",
            Self::OpenRule => "Open a rule file",
            Self::OpenSpecies => "Open a species file",
            Self::ImportAgents => "Import an agent list",
            Self::AddFolder => "Add a folder of patterns",
            Self::AddRuleFolder => "Add a folder of rules",
            Self::Save | Self::SaveAndQuit => "Save the world",
            Self::Png => "Export the view",
            Self::Gif(_) => "Export an animation",
            Self::ExportAgents => "Export the agent list",
            Self::ExportSeries => "Export the counts",
            Self::ExportResults => "Export the chart as a table",
            Self::ChartPicture => "Export the chart as a picture",
            Self::ExportField(_) => "Export the field",
        }
    }

    /// What can be written; nothing if the file is to be read.
    pub(crate) const fn kinds(&self) -> &'static [FileKind] {
        match self {
            Self::Open | Self::OpenRule | Self::OpenSpecies | Self::ImportAgents => &[],
            Self::AddFolder | Self::AddRuleFolder => &[],
            Self::Save | Self::SaveAndQuit => WORLDS,
            Self::Png | Self::ChartPicture => &[FileKind { name: "PNG picture", extension: "png" }],
            Self::Gif(_) => &[FileKind { name: "Animated GIF", extension: "gif" }],
            Self::ExportAgents => &[FileKind { name: "Agent list", extension: "csv" }],
            Self::ExportSeries | Self::ExportResults | Self::ExportField(_) => {
                &[FileKind { name: "Table", extension: "csv" }]
            }
        }
    }

    /// The path with the usual extension, unless it has one that will do.
    pub(super) fn completed(&self, mut path: PathBuf) -> PathBuf {
        let Some(usual) = self.kinds().first() else { return path };
        // A world can be saved in more formats than are listed.
        if !path.extension().is_some_and(|typed| self.kinds().len() > 1 || typed.eq_ignore_ascii_case(usual.extension))
        {
            path.add_extension(usual.extension);
        }
        path
    }

    /// Where there is a choice of formats, a list that changes the extension in `typed`.
    pub(super) fn pick_format(&self, ui: &mut Ui, typed: &mut String) {
        let kinds = self.kinds();
        if kinds.len() < 2 {
            return;
        }
        let name = PathBuf::from(&*typed);
        let is_current = |kind: &FileKind| name.extension().unwrap_or(kinds[0].extension.as_ref()) == kind.extension;
        let describe = |kind: &FileKind| format!("{}  (.{})", kind.name, kind.extension);
        let current = kinds.iter().find(|kind| is_current(kind)).map_or("As the name says".to_owned(), describe);
        row(ui, "Format", |ui| {
            ComboBox::from_id_salt("format").width(260.0).selected_text(current).show_ui(ui, |ui| {
                for kind in kinds {
                    if ui.selectable_label(is_current(kind), describe(kind)).clicked() {
                        *typed = name.with_extension(kind.extension).display().to_string();
                    }
                }
            });
        });
    }

    pub(crate) const fn suggested_name(&self) -> &'static str {
        match self {
            Self::ExportAgents => "agents",
            Self::ExportSeries => "counts",
            Self::ExportResults => "results",
            Self::ChartPicture => "chart",
            Self::ExportField(_) => "field",
            _ => "world",
        }
    }
}
