//! Choosing a file inside the window, which needs nothing from the desktop.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Align2, Button, FontId, Key, ScrollArea, Sense, Ui, vec2};

use super::footer;
use super::prompts::Prompt;
use super::purpose::Purpose;
use crate::action::{Action, Actions};
use crate::ui::text::file_name;
use crate::ui::widgets::{entered, field, from_right, hint, icon_button, primary_button, row, well};
use crate::ui::{Icon, Palette};

const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone)]
struct Entry {
    path: PathBuf,
    is_folder: bool,
}

/// What a typed name comes to.
#[derive(Debug, PartialEq, Eq)]
enum Choice {
    Folder(PathBuf),
    File(PathBuf),
    Existing(PathBuf),
    Missing,
}

pub(crate) struct FileDialog {
    purpose: Purpose,
    places: Vec<(&'static str, PathBuf)>,
    folder: PathBuf,
    /// The folder as it is being typed.
    address: String,
    entries: Vec<Entry>,
    name: Prompt,
    problem: Option<String>,
    /// A file that the user is being asked about replacing.
    replacing: Option<PathBuf>,
}

impl FileDialog {
    pub(crate) fn new(purpose: Purpose, folder: &Path, name: String, home: &Path) -> Self {
        let own = [("Saves", "saves"), ("Models", "models"), ("Rules", "rules"), ("Agents", "agents")]
            .map(|(name, folder)| (name, home.join(folder)));
        let others = [("Home folder", std::env::home_dir()), ("Current folder", std::env::current_dir().ok())];
        let others = others.into_iter().filter_map(|(name, folder)| Some((name, folder?)));
        let mut dialog = Self {
            purpose,
            places: own.into_iter().chain(others).map(|(name, folder)| (name, absolute(&folder))).collect(),
            folder: PathBuf::new(),
            address: String::new(),
            entries: Vec::new(),
            name: Prompt::new(name),
            problem: None,
            replacing: None,
        };
        dialog.enter(folder);
        dialog
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = absolute(folder);
        self.address = self.folder.display().to_string();
        (self.entries, self.problem) = match list(&self.folder) {
            Ok(entries) => (entries, None),
            // The folders of a new home are made when first written.
            Err(_) if self.is_own(&self.folder) && !self.folder.exists() => (Vec::new(), None),
            Err(error) => (Vec::new(), Some(format!("Cannot read this folder: {error}"))),
        };
    }

    fn is_own(&self, folder: &Path) -> bool {
        self.places.iter().any(|(_, place)| place == folder)
    }

    fn choice(&self) -> Choice {
        let path = self.folder.join(expand_home(self.name.text.trim()));
        if path.is_dir() || self.name.text.trim().is_empty() {
            return Choice::Folder(path);
        }
        if self.purpose.kinds().is_empty() {
            return if path.exists() { Choice::File(path) } else { Choice::Missing };
        }
        let path = self.purpose.completed(path);
        if path.exists() { Choice::Existing(path) } else { Choice::File(path) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let chosen = match self.replacing.clone() {
            Some(path) => self.confirm_replacing(ui, path),
            None => self.browse(ui),
        };
        let Some(path) = chosen else { return };
        if let Some(folder) = path.parent().filter(|folder| self.is_own(folder) && !self.purpose.kinds().is_empty()) {
            // If this fails, so does the save, which says why.
            fs::create_dir_all(folder).ok();
        }
        actions.push(Action::UseFile(self.purpose.clone(), path));
        ui.close();
    }

    fn browse(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.heading(self.purpose.title());
        self.address_bar(ui);
        let height = (ui.content_rect().height() - 290.0).clamp(140.0, 320.0);
        let mut accepted = ui
            .horizontal_top(|ui| {
                ui.vertical(|ui| self.places(ui));
                well(ui).show(ui, |ui| ui.vertical(|ui| self.entries(ui, height)).inner).inner
            })
            .inner;
        accepted |= row(ui, "Name", |ui| self.name.show(ui, "A name, or a whole path", f32::INFINITY));
        self.purpose.pick_format(ui, &mut self.name.text);
        if let Some(problem) = &self.problem {
            ui.colored_label(ui.visuals().warn_fg_color, problem);
        }
        let wants_folder = matches!(self.purpose, Purpose::AddFolder | Purpose::AddRuleFolder);
        let verb = match self.purpose.kinds() {
            _ if wants_folder => "Add this folder",
            [] => "Open",
            _ => "Save",
        };
        let pressed = footer(ui, verb, true);
        match (pressed || accepted).then(|| self.choice())? {
            Choice::Folder(path) if wants_folder && (pressed || self.name.text.is_empty()) => {
                return Some(absolute(&path));
            }
            Choice::Folder(path) => {
                self.enter(&path);
                self.name.text.clear();
            }
            Choice::File(_) if wants_folder => self.problem = Some("That is a file. Choose a folder.".to_owned()),
            Choice::File(path) => return Some(path),
            Choice::Existing(path) => self.replacing = Some(path),
            Choice::Missing => self.problem = Some(format!("There is no file named {}", self.name.text.trim())),
        }
        ui.request_repaint();
        None
    }

    fn address_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if icon_button(ui, Icon::UP, 24.0, false).on_hover_text("The folder above").clicked() {
                self.enter(&self.folder.join(".."));
            }
            if entered(&field(ui, &mut self.address, "Folder", f32::INFINITY)) {
                self.enter(&self.folder.join(expand_home(self.address.trim())));
            }
        });
    }

    fn places(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, folder) in self.places.clone() {
            if ui.add(Button::selectable(folder == self.folder, name).min_size(vec2(116.0, 24.0))).clicked() {
                self.enter(&folder);
            }
        }
    }

    /// Says whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui, height: f32) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked = None;
        let list = ScrollArea::vertical()
            .id_salt(&self.folder)
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height);
        list.show_rows(ui, ROW_HEIGHT, self.entries.len(), |ui, rows| {
            if self.entries.is_empty() {
                hint(ui, "This folder is empty.");
            }
            for entry in &self.entries[rows] {
                let response = entry_row(ui, entry, file_name(&entry.path) == self.name.text);
                if response.clicked() {
                    clicked = Some((entry.clone(), response.double_clicked()));
                }
            }
        });
        match clicked {
            // The second click of a double click lands in the folder that the first one opened.
            Some((Entry { path, is_folder: true }, false)) => self.enter(&path),
            Some((Entry { path, is_folder: false }, twice)) => {
                let name = file_name(&path);
                return std::mem::replace(&mut self.name.text, name.clone()) == name && twice;
            }
            _ => {}
        }
        false
    }

    fn confirm_replacing(&mut self, ui: &mut Ui, path: PathBuf) -> Option<PathBuf> {
        ui.heading(format!("Replace {}?", file_name(&path)));
        ui.label("A file of that name exists. What it holds now would be lost.");
        ui.add_space(8.0);
        let buttons = |ui: &mut Ui| {
            let replace = primary_button(ui, "Replace").on_hover_text("Y").clicked()
                || ui.input(|input| input.key_pressed(Key::Y));
            if ui.button("Choose another name").clicked() {
                self.replacing = None;
            }
            replace.then_some(path)
        };
        ui.horizontal(|ui| from_right(ui, buttons)).inner
    }
}

fn entry_row(ui: &mut Ui, entry: &Entry, chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let palette = Palette::of(ui);
    if chosen || response.hovered() {
        ui.painter().rect_filled(
            rect,
            4.0,
            if chosen { palette.chosen } else { ui.visuals().widgets.inactive.bg_fill },
        );
    }
    let (icon, colour) = if entry.is_folder { (Icon::FOLDER, palette.accent) } else { (Icon::FILE, palette.weak) };
    icon.paint(ui.painter(), rect.left_center() + vec2(13.0, 0.0), colour);
    let start = rect.left_center() + vec2(28.0, 0.0);
    ui.painter().text(start, Align2::LEFT_CENTER, file_name(&entry.path), FontId::proportional(14.0), palette.text);
    response
}

/// Folders first, then files, each by name. Hidden ones are left out.
fn list(folder: &Path) -> std::io::Result<Vec<Entry>> {
    let visible =
        fs::read_dir(folder)?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_folder = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
    };
    let mut entries: Vec<_> = visible.map(|entry| Entry { is_folder: is_folder(&entry), path: entry.path() }).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, file_name(&entry.path).to_lowercase()));
    Ok(entries)
}

/// The whole path, with no `..` in it.
fn absolute(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == std::path::Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

fn expand_home(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(typed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_is_completed_and_checked_against_the_disk() {
        let home = tempfile::tempdir().unwrap();
        let at = |name: &str| home.path().join(name);
        fs::write(at("old.ron"), "").unwrap();
        fs::create_dir(at("more")).unwrap();
        let choose = |purpose, name: &str| FileDialog::new(purpose, home.path(), name.into(), home.path()).choice();
        assert_eq!(choose(Purpose::Save, "old"), Choice::Existing(at("old.ron")));
        assert_eq!(choose(Purpose::Save, " old.rle "), Choice::File(at("old.rle")));
        assert_eq!(choose(Purpose::Png, "old.ron"), Choice::File(at("old.ron.png")));
        assert_eq!(choose(Purpose::Save, "more"), Choice::Folder(at("more")));
        assert_eq!(choose(Purpose::Open, at("old.ron").to_str().unwrap()), Choice::File(at("old.ron")));
        assert_eq!(choose(Purpose::Open, "new.ron"), Choice::Missing);
    }

    #[test]
    fn folders_come_first_and_hidden_files_are_left_out() {
        let home = tempfile::tempdir().unwrap();
        ["b", "A", ".c"].into_iter().for_each(|name| fs::write(home.path().join(name), "").unwrap());
        fs::create_dir(home.path().join("z")).unwrap();
        let names: Vec<_> = list(home.path()).unwrap().iter().map(|entry| file_name(&entry.path)).collect();
        assert_eq!(names, ["z", "A", "b"]);
    }
}
