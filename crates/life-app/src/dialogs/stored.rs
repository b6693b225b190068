//! The user's files in a browser's storage.

use std::path::{Path, PathBuf};

use egui::{Key, Label, ScrollArea, Ui};

use super::help::{room, title};
use crate::action::{Action, Actions};
use crate::page::StoredFile;
use crate::ui::text::{grouped, short_path};
use crate::ui::widgets::{from_left, from_right, hint, primary_button, well};

pub(crate) struct StoredFiles {
    /// Each with its name under home, in that order.
    files: Vec<(String, StoredFile)>,
    /// The one that the user is being asked about deleting.
    deleting: Option<PathBuf>,
}

impl StoredFiles {
    /// The remembered choices are left out. Autosaves are listed, since those that nobody recovers take up room.
    pub(crate) fn new(files: Vec<StoredFile>, home: &Path) -> Self {
        let mut files: Vec<_> = files.into_iter().map(|file| (short_path(&file.path, home), file)).collect();
        files.retain(|(name, _)| !name.contains("/.") || is_autosave(name));
        files.sort_by_key(|(name, _)| (is_autosave(name), name.clone()));
        Self { files, deleting: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        title(ui, "Your files", Key::F4);
        hint(ui, "They are kept in this browser only, which may clear them. Download any that you want to keep.");
        well(ui).show(ui, |ui| {
            ui.set_width(ui.available_width());
            if self.files.is_empty() {
                hint(ui, "What you save, edit or open will be listed here.");
            }
            ScrollArea::vertical().max_height(room(ui) - 60.0).show(ui, |ui| {
                for (name, file) in &self.files {
                    ui.horizontal(|ui| from_right(ui, |ui| entry(ui, name, file, &mut self.deleting, actions)));
                }
            });
        });
    }
}

fn is_autosave(name: &str) -> bool {
    name.contains("/.autosave/")
}

fn entry(ui: &mut Ui, name: &str, file: &StoredFile, deleting: &mut Option<PathBuf>, actions: &mut Actions) {
    let path = || file.path.clone();
    if deleting.as_ref() == Some(&file.path) {
        if ui.button("Keep").clicked() {
            *deleting = None;
        }
        actions.extend(primary_button(ui, "Delete for good").clicked().then(|| Action::DeleteStored(path())));
    } else {
        if ui.button("Delete").clicked() {
            *deleting = Some(path());
        }
        actions.extend(ui.button("Download").clicked().then(|| Action::Download(path())));
        if !is_autosave(name) && ui.button("Open").clicked() {
            actions.push(Action::OpenStored(path()));
            ui.close();
        }
    }
    ui.weak(format!("{} kB", grouped(file.bytes.div_ceil(1000))));
    if !file.is_kept {
        ui.colored_label(ui.visuals().warn_fg_color, "not kept");
    }
    from_left(ui, |ui| ui.add(Label::new(name).truncate()));
}
