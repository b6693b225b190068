//! Naming a file that a browser is to download.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::prompts::Prompt;
use super::{Purpose, footer};
use crate::action::{Action, Actions};
use crate::page::StoredFile;
use crate::ui::text::file_name;
use crate::ui::widgets::{hint, row};

pub(crate) struct DownloadForm {
    purpose: Purpose,
    folder: PathBuf,
    name: Prompt,
    stored: Vec<StoredFile>,
}

impl DownloadForm {
    pub(crate) fn new(purpose: Purpose, suggested: &Path, stored: Vec<StoredFile>) -> Self {
        let folder = suggested.parent().unwrap_or(suggested).to_owned();
        Self { purpose, folder, name: Prompt::new(file_name(suggested)), stored }
    }

    fn path(&self) -> Option<PathBuf> {
        let name = self.name.text.trim();
        let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']);
        is_plain.then(|| self.purpose.completed(self.folder.join(name)))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        ui.heading(self.purpose.title());
        let entered = row(ui, "Name", |ui| self.name.show(ui, "A name", f32::INFINITY));
        self.purpose.pick_format(ui, &mut self.name.text);
        let path = self.path();
        let replaces = self.stored.iter().any(|file| Some(&file.path) == path.as_ref());
        let warning = ui.visuals().warn_fg_color;
        if path.is_none() {
            ui.colored_label(warning, "Give a name that has no slash and does not start with a dot.");
        } else if replaces {
            ui.colored_label(warning, "This replaces the file of that name in this browser.");
        } else if matches!(self.purpose, Purpose::Save) {
            hint(ui, "A copy stays in this browser, on the Library page.");
        }
        let is_pressed = footer(ui, if replaces { "Replace and download" } else { "Download" }, path.is_some());
        if let Some(path) = path.filter(|_| is_pressed || entered) {
            actions.push(Action::UseFile(self.purpose.clone(), path));
            ui.close();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gets_its_extension_and_cannot_leave_its_folder() {
        let path = |name: &str| {
            let mut form = DownloadForm::new(Purpose::Png, Path::new("/exports/world.png"), Vec::new());
            form.name.text = name.into();
            form.path()
        };
        assert_eq!(path(" my view "), Some("/exports/my view.png".into()));
        assert_eq!(["", "../life/rules/conway", "a\\b", ".hidden"].map(path), [None, None, None, None]);
    }
}
