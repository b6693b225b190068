//! The Library page: models, patterns and snapshots to search, stamp and open.

mod batch;
mod index;
mod picture;
mod summary;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, FontId, Rect, RectAlign, ScrollArea, Sense, TextureHandle, TextureOptions, Tooltip, Ui, Vec2, pos2, vec2,
};
use life_host::IS_BROWSER;
use life_sim::{Command, Entry, Settings};

pub(super) use self::batch::Batch;
use self::index::Index;
pub(crate) use self::picture::{paint_picture, picture_of, run_for_picture};
use self::summary::{Summary, THUMBNAIL};
use crate::action::{Action, Actions, Setting};
use crate::dialogs::Purpose;
use crate::shortcut::Shortcut;
use crate::state::Catalogue;
use crate::ui::Palette;
use crate::ui::text::{counted, file_name, short_path};
use crate::ui::widgets::{field, from_right, hint};

const ROW_HEIGHT: f32 = 72.0;

#[derive(Default)]
pub(crate) struct LibraryPage {
    index: Index,
    query: String,
    /// Thumbnails of the rows in view alone.
    textures: HashMap<PathBuf, TextureHandle>,
}

impl LibraryPage {
    pub(crate) fn show(&mut self, ui: &mut Ui, catalogue: &Catalogue, settings: &Settings, actions: &mut Actions) {
        ui.add_space(4.0);
        let typed = field(ui, &mut self.query, "Search names and descriptions", f32::INFINITY).changed();
        self.index.search(&self.query);
        ui.horizontal(|ui| {
            let searching = self.index.is_busy() && !self.query.is_empty();
            hint(ui, counted(self.index.found.len(), "file") + if searching { " so far…" } else { "" });
            if IS_BROWSER {
                from_right(ui, |ui| super::shortcut_button(ui, actions, Shortcut::StoredFiles, "Your files"));
            } else {
                from_right(ui, |ui| ui.menu_button("Folders", |ui| folder_menu(ui, settings, actions)));
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false);
        let list = if typed { list.vertical_scroll_offset(0.0) } else { list };
        let mut earlier = std::mem::take(&mut self.textures);
        let in_view = list.show_rows(ui, ROW_HEIGHT, self.index.found.len(), |ui, rows| {
            let in_view = self.index.found[rows].to_vec();
            for entry in in_view.iter().map(|&index| &self.index.entries[index]) {
                let summary = self.index.summaries.get(&entry.path);
                let texture = summary.and_then(|summary| summary.thumbnail.as_ref()).map(|image| {
                    let is_small = image.width() as u64 <= THUMBNAIL;
                    let filter = if is_small { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
                    earlier.remove(&entry.path).unwrap_or_else(|| ui.load_texture("thumbnail", image.clone(), filter))
                });
                ui.push_id(&entry.path, |ui| {
                    row(ui, entry, summary, texture.as_ref(), catalogue.library.home(), actions)
                });
                self.textures.extend(texture.map(|texture| (entry.path.clone(), texture)));
            }
            in_view
        });
        self.index.work(
            ui,
            &catalogue.library,
            (settings.pattern_dirs.clone(), catalogue.disk_changes),
            &in_view.inner,
        );
    }
}

fn folder_menu(ui: &mut Ui, settings: &Settings, actions: &mut Actions) {
    let mut folders = |ui: &mut Ui, purpose: Purpose, folders: &[PathBuf], forget: fn(PathBuf) -> Setting| {
        if ui.button(format!("{}…", purpose.title())).clicked() {
            actions.push(Action::Browse(purpose));
        }
        for folder in folders {
            if ui.button(format!("Forget {}", folder.display())).clicked() {
                actions.push(forget(folder.clone()));
            }
        }
        ui.separator();
    };
    folders(ui, Purpose::AddFolder, &settings.pattern_dirs, Setting::ForgetFolder);
    folders(ui, Purpose::AddRuleFolder, &settings.rule_dirs, Setting::ForgetRuleFolder);
    if ui.button("Look for new files").clicked() {
        actions.push(Action::RescanLibrary);
    }
}

fn row(
    ui: &mut Ui,
    entry: &Entry,
    summary: Option<&Summary>,
    thumbnail: Option<&TextureHandle>,
    home: &Path,
    actions: &mut Actions,
) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let (palette, pointed) = (Palette::of(ui), ui.rect_contains_pointer(rect));
    if pointed {
        ui.painter().rect_filled(rect, 6.0, palette.raised);
    }
    let picture = Rect::from_min_size((rect.min + Vec2::splat(5.0)).round(), Vec2::splat(THUMBNAIL as f32));
    paint_picture(ui, picture, 3.0, thumbnail);
    let title = summary.and_then(|summary| summary.title.as_deref()).unwrap_or(&entry.name);
    let description = summary.map_or("", |summary| &summary.description);
    let (left, width) = (picture.right() + 8.0, rect.right() - picture.right() - 14.0);
    let has_button = pointed || ui.input(|input| input.has_touch_screen());
    let button_width = if has_button { 56.0 } else { 0.0 };
    clipped_text(ui, title, pos2(left, rect.top() + 4.0), (14.0, palette.text), (width - button_width, 1));
    let facts = summary.map_or("", |summary| &summary.facts);
    let file = file_name(&entry.path) + if facts.is_empty() { "" } else { " · " } + facts;
    clipped_text(ui, &file, pos2(left, rect.top() + 23.0), (12.0, palette.text), (width, 1));
    clipped_text(ui, description, pos2(left, rect.top() + 38.0), (12.0, palette.weak), (width, 2));

    let button = Rect::from_min_size(pos2(rect.right() - 64.0, rect.top() + 3.0), vec2(52.0, 20.0));
    let open = has_button
        && ui
            .place(button, egui::Button::new(egui::RichText::new("Open").small()).small().truncate())
            .on_hover_text("Replace the world with this")
            .clicked();
    let is_world = summary.is_some_and(|summary| summary.is_world);
    if open || response.double_clicked() || response.clicked() && is_world {
        actions.push(Action::CancelPaste);
        actions.push(Command::Open(entry.path.clone()));
    } else if response.clicked() {
        actions.push(Action::Stamp(entry.path.clone()));
    }
    let mut tooltip = Tooltip::for_enabled(&response).gap(18.0);
    // Beside the list, so that it hides no other row.
    tooltip.popup = tooltip.popup.align(RectAlign::LEFT_START);
    tooltip.show(|ui| {
        ui.strong(title);
        if !description.is_empty() {
            ui.label(description);
        }
        hint(ui, format!("{}\n{facts}", short_path(&entry.path, home)).trim_end());
        hint(ui, if is_world { "Click to open" } else { "Click to stamp, double-click to open" });
    });
}

/// Draws at most so many rows of text, and says where they are.
pub(super) fn clipped_text(
    ui: &Ui,
    text: &str,
    at: egui::Pos2,
    (size, colour): (f32, Color32),
    (max_width, max_rows): (f32, usize),
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping { max_width, max_rows, break_anywhere: max_rows == 1, ..TextWrapping::default() };
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(at, galley.clone(), colour);
    Rect::from_min_size(at, galley.size())
}
