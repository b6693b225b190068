//! The list of keys, and past messages.

use egui::{Key, RichText, ScrollArea, Ui};

use crate::action::Actions;
use crate::panels::notices::message_text;
use crate::shortcut::{NUDGES, Shortcut, arrow_names};
use crate::state::Messages;
use crate::ui::widgets::{from_right, hint, icon_button, section};
use crate::ui::{Icon, Palette};

const POINTER: [(&str, &str); 7] = [
    ("Next state, or an agent", "Click"),
    ("Paint", "Left drag"),
    ("Erase", "Right drag"),
    ("Pan", "Middle drag, arrows"),
    ("Zoom at the pointer", "Wheel"),
    ("Paste again", "Shift+click"),
    ("Place a species", "2 to 9"),
];

pub(super) fn title(ui: &mut Ui, text: &str, closing_key: Key) {
    ui.horizontal(|ui| {
        ui.heading(text);
        let clicked =
            from_right(ui, |ui| icon_button(ui, Icon::CLOSE, 24.0, false).on_hover_text("Close  (Escape)").clicked());
        if clicked || ui.input(|input| input.key_pressed(closing_key)) {
            ui.close();
        }
    });
}

pub(super) fn room(ui: &Ui) -> f32 {
    ui.content_rect().height() - 100.0
}

pub(super) fn keys(ui: &mut Ui) {
    title(ui, "Keys", Key::F1);
    let named = |shortcut: &Shortcut| (shortcut.name().trim_end_matches('…').to_owned(), shortcut.keys(ui));
    let [time, tools, edit, mut building, files, view]: [(_, Vec<_>); 6] =
        Shortcut::groups().map(|(name, shortcuts)| (name, shortcuts.iter().map(named).collect()));
    let pointer = ("On the world", POINTER.map(|(what, how)| (what.to_owned(), how.to_owned())).to_vec());
    building.1.extend(NUDGES.map(|(held, cells)| (format!("Nudge by {cells}"), arrow_names(ui, held))));
    let columns = [vec![pointer, tools, time], vec![edit, building], vec![files, view]];
    ScrollArea::vertical().max_height(room(ui)).min_scrolled_height(room(ui)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(26.0, 2.0);
        ui.spacing_mut().interact_size.y = 16.0;
        ui.columns(columns.len(), |uis| {
            for (ui, groups) in uis.iter_mut().zip(columns) {
                groups.into_iter().for_each(|(name, lines)| key_group(ui, name, &lines));
            }
        });
    });
}

fn key_group(ui: &mut Ui, name: &str, lines: &[(String, String)]) {
    section(ui, name);
    for (what, how) in lines {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label(RichText::new(what).size(13.0));
            from_right(ui, |ui| ui.label(RichText::new(how).monospace().size(11.0).color(Palette::of(ui).weak)));
        });
    }
}

pub(super) fn log(ui: &mut Ui, messages: &Messages, actions: &mut Actions) {
    title(ui, "Past messages", Key::F2);
    if messages.all().next().is_none() {
        hint(ui, "There have been none.");
    }
    ScrollArea::vertical().max_height(room(ui)).auto_shrink([false, true]).show(ui, |ui| {
        ui.style_mut().interaction.selectable_labels = true;
        for message in messages.all() {
            ui.separator();
            if let Some(jump) = message_text(ui, message) {
                actions.push(jump);
                ui.close();
            }
        }
    });
}
