//! The Library page: patterns and snapshots to search, stamp and open.

mod shelf;
mod summary;

use std::collections::HashMap;
use std::path::PathBuf;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, FontId, Rect, RectAlign, ScrollArea, Sense, TextureHandle, TextureOptions, Tooltip, Ui, Vec2, pos2, vec2,
};
use life_sim::{Command, Entry};

use self::shelf::Shelf;
use self::summary::{Summary, THUMBNAIL};
use crate::bench::{Bench, Purpose};
use crate::ui::Palette;
use crate::ui::text::{counted, short_path};
use crate::ui::widgets::{field, from_right, hint};

const ROW_HEIGHT: f32 = 58.0;

#[derive(Default)]
pub(super) struct LibraryPage {
    shelf: Shelf,
    query: String,
    /// Thumbnails of the rows in view alone.
    textures: HashMap<PathBuf, TextureHandle>,
}

impl LibraryPage {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.add_space(4.0);
        let typed = field(ui, &mut self.query, "Search names and descriptions", f32::INFINITY).changed();
        self.shelf.search(&self.query);
        ui.horizontal(|ui| {
            let searching = self.shelf.is_busy() && !self.query.is_empty();
            hint(ui, counted(self.shelf.found.len(), "file") + if searching { " so far…" } else { "" });
            from_right(ui, |ui| ui.menu_button("Folders", |ui| self.folders(ui, bench)));
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false);
        let list = if typed { list.vertical_scroll_offset(0.0) } else { list };
        let mut earlier = std::mem::take(&mut self.textures);
        let in_view = list.show_rows(ui, ROW_HEIGHT, self.shelf.found.len(), |ui, rows| {
            let in_view = self.shelf.found[rows].to_vec();
            for entry in in_view.iter().map(|&index| &self.shelf.entries[index]) {
                let summary = self.shelf.summaries.get(&entry.path);
                let texture = summary.and_then(|summary| summary.thumbnail.as_ref()).map(|image| {
                    earlier
                        .remove(&entry.path)
                        .unwrap_or_else(|| ui.load_texture("thumbnail", image.clone(), TextureOptions::NEAREST))
                });
                ui.push_id(&entry.path, |ui| row(ui, bench, entry, summary, texture.as_ref()));
                self.textures.extend(texture.map(|texture| (entry.path.clone(), texture)));
            }
            in_view
        });
        self.shelf.work(ui, &bench.library, (bench.settings.pattern_dirs.clone(), bench.disk_changes), &in_view.inner);
    }

    fn folders(&mut self, ui: &mut Ui, bench: &mut Bench) {
        if ui.button("Add a folder…").clicked() {
            bench.browse(Purpose::AddFolder);
        }
        if ui.button("Look for new files").clicked() {
            bench.disk_changes += 1;
        }
        bench.settings.pattern_dirs.retain(|folder| !ui.button(format!("Forget {}", folder.display())).clicked());
    }
}

fn row(ui: &mut Ui, bench: &mut Bench, entry: &Entry, summary: Option<&Summary>, thumbnail: Option<&TextureHandle>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let (palette, pointed) = (Palette::of(ui), ui.rect_contains_pointer(rect));
    if pointed {
        ui.painter().rect_filled(rect, 6.0, palette.raised);
    }
    let picture = Rect::from_min_size((rect.min + Vec2::splat(5.0)).round(), Vec2::splat(THUMBNAIL as f32));
    match thumbnail {
        Some(texture) => ui.painter().image(
            texture.id(),
            picture,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        ),
        None => ui.painter().rect_filled(picture, 2.0, palette.sunken),
    };
    let title = summary.and_then(|summary| summary.title.as_deref()).unwrap_or(&entry.name);
    let description = summary.map_or("", |summary| &summary.description);
    let (left, width) = (picture.right() + 8.0, rect.right() - picture.right() - 14.0);
    let button_width = if pointed { 56.0 } else { 0.0 };
    clipped_text(ui, title, pos2(left, rect.top() + 4.0), (14.0, palette.text), (width - button_width, 1));
    clipped_text(ui, description, pos2(left, rect.top() + 24.0), (12.0, palette.weak), (width, 2));

    let button = Rect::from_min_size(pos2(rect.right() - 64.0, rect.top() + 3.0), vec2(52.0, 20.0));
    let open = pointed
        && ui
            .place(button, egui::Button::new(egui::RichText::new("Open").small()).small().truncate())
            .on_hover_text("Replace the world with this")
            .clicked();
    let is_snapshot = summary.is_some_and(|summary| summary.is_snapshot);
    if open || response.double_clicked() || response.clicked() && is_snapshot {
        bench.editor.floating = None;
        bench.send(Command::Open(entry.path.clone()));
    } else if response.clicked() {
        bench.stamp(entry.path.clone());
    }
    let mut tooltip = Tooltip::for_enabled(&response).gap(18.0);
    // Beside the list, so that it hides no other row.
    tooltip.popup = tooltip.popup.align(RectAlign::LEFT_START);
    tooltip.show(|ui| {
        ui.strong(title);
        if !description.is_empty() {
            ui.label(description);
        }
        hint(ui, short_path(&entry.path, bench.library.home()));
        hint(ui, if is_snapshot { "Click to open" } else { "Click to stamp, double-click to open" });
    });
}

fn clipped_text(
    ui: &Ui,
    text: &str,
    at: egui::Pos2,
    (size, colour): (f32, Color32),
    (max_width, max_rows): (f32, usize),
) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping { max_width, max_rows, break_anywhere: max_rows == 1, ..TextWrapping::default() };
    ui.painter().galley(at, ui.painter().layout_job(job), colour);
}
