//! The top bar: menus, the chosen tool's options, undo and the panel switches.

use std::path::PathBuf;

use egui::{Button, MenuBar, Ui};
use life_host::IS_BROWSER;
use life_sim::{Coloring, Command, Frame, PasteMode, Point, Settings, Theme};

use super::{charts, shortcut_button, shortcut_icon, tools};
use crate::action::{Action, Actions, Setting};
use crate::dialogs::Purpose;
use crate::edit::{Editor, PASTE_MODES};
use crate::shortcut::{ARROWS, NUDGES, Shortcut, key_names};
use crate::state::{Layout, Pane};
use crate::ui::Icon;
use crate::ui::text::file_name;
use crate::ui::widgets::{from_left, from_right, icon_button};

pub(super) const COLOURINGS: [(Coloring, &str); 3] =
    [(Coloring::States, "States"), (Coloring::Age, "Age"), (Coloring::Trails, "Trails")];

pub(super) const THEMES: [(Theme, &str); 2] = [(Theme::Dark, "Dark"), (Theme::Light, "Light")];

pub(crate) struct Shown<'a> {
    pub(crate) frame: &'a Frame,
    pub(crate) settings: &'a Settings,
    pub(crate) editor: &'a Editor,
    pub(crate) layout: Layout,
    pub(crate) recent: &'a [PathBuf],
}

pub(crate) fn show(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        from_right(ui, |ui| {
            if IS_BROWSER {
                shortcut_button(ui, actions, Shortcut::Share, "Share");
                divider(ui);
            }
            shortcut_icon(ui, actions, Shortcut::ToggleSidePanel, Icon::SIDE_PANEL, shown.layout.side_panel);
            shortcut_icon(ui, actions, Shortcut::ToggleCharts, Icon::CHART, shown.layout.charts);
            // The editor's key only ever opens it.
            if shown.layout.pane != Some(Pane::Editor) {
                shortcut_icon(ui, actions, Shortcut::Editor, Icon::CODE, false);
            } else if icon_button(ui, Icon::CODE, 28.0, true).on_hover_text("Close the editor").clicked() {
                actions.push(Action::ClosePane);
            }
            shortcut_icon(ui, actions, Shortcut::Fit, Icon::FIT, false);
            divider(ui);
            shortcut_icon(ui, actions, Shortcut::Redo, Icon::REDO, false);
            shortcut_icon(ui, actions, Shortcut::Undo, Icon::UNDO, false);
            from_left(ui, |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                ui.allocate_ui(egui::vec2(222.0, 24.0), |ui| {
                    MenuBar::new().style(menu_style).ui(ui, |ui| menus(ui, shown, actions))
                });
                divider(ui);
                tools::options(ui, shown.editor, shown.frame, actions);
            });
        });
    });
}

pub(super) fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().vertical().spacing(12.0).shrink(9.0));
}

fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding.x = 8.0;
}

fn menus(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    menu(ui, "File", |ui| file(ui, shown, actions));
    menu(ui, "Edit", |ui| edit(ui, shown, actions));
    menu(ui, "Run", |ui| run(ui, actions));
    menu(ui, "View", |ui| view(ui, shown.settings, actions));
    menu(ui, "Help", |ui| help(ui, actions));
}

fn menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.menu_button(name, |ui| {
        menu_style(ui.style_mut());
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.set_min_width(230.0);
        contents(ui);
    });
}

fn item(ui: &mut Ui, actions: &mut Actions, shortcut: Shortcut, name: &str) {
    if ui.add_enabled(actions.allows(shortcut), Button::new(name).shortcut_text(shortcut.keys(ui))).clicked() {
        actions.push(shortcut);
    }
}

/// Lists shortcuts, with a line between groups.
fn items(ui: &mut Ui, actions: &mut Actions, groups: &[&[Shortcut]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&shortcut| item(ui, actions, shortcut, shortcut.name()));
    }
}

fn file(ui: &mut Ui, &Shown { frame, recent, .. }: &Shown, actions: &mut Actions) {
    use Shortcut::*;
    items(ui, actions, &[&[Clear, Setup], &[Open, OpenClipboard]]);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                    actions.push(Command::Open(path.clone()));
                }
            }
        });
    });
    items(ui, actions, &[&[QuickLoad, Recover], &[Save, SaveAs, QuickSave], &[ExportPng, ExportGif]]);
    ui.menu_button("Export the chart", |ui| charts::export_items(ui, actions));
    if let Some(field) = frame.shown_field()
        && ui.button(format!("Export the field “{}” as CSV…", field.name)).clicked()
    {
        actions.push(Action::Browse(Purpose::ExportField(field.name.clone())));
    }
    items(ui, actions, &[&[], if IS_BROWSER { &[Share, StoredFiles] } else { &[Quit] }]);
}

fn edit(ui: &mut Ui, &Shown { frame, editor, .. }: &Shown, actions: &mut Actions) {
    use Shortcut::*;
    for (shortcut, what) in [(Undo, frame.undo), (Redo, frame.redo)] {
        item(ui, actions, shortcut, format!("{} {}", shortcut.name(), what.unwrap_or_default()).trim_end());
    }
    items(ui, actions, &[&[], &[Cut, Copy, Paste]]);
    menu(ui, "Pasting", |ui| pasting(ui, editor.paste_mode, actions));
    items(ui, actions, &[&[], &[SelectAll, ClearInside, ClearOutside, FillSelection], &[]]);
    ui.add_enabled_ui(actions.can_nudge(), |ui| menu(ui, "Nudge", |ui| nudges(ui, actions)));
    items(ui, actions, &[&[TurnRight, TurnLeft, FlipAcross, FlipDown], &[Identify]]);
}

fn pasting(ui: &mut Ui, chosen: PasteMode, actions: &mut Actions) {
    use Shortcut::*;
    for (mode, name, meaning) in PASTE_MODES {
        if ui.radio(mode == chosen, format!("Paste as {name}")).on_hover_text(meaning).clicked() {
            actions.push(Action::SetPasteMode(mode));
        }
    }
    items(ui, actions, &[&[NextPasteMode], &[Place, PlaceAndKeep, UsePatternRule]]);
}

fn nudges(ui: &mut Ui, actions: &mut Actions) {
    for (modifiers, cells) in NUDGES {
        if cells > 1 {
            ui.separator();
        }
        for (key, name, Point { x, y }) in ARROWS {
            let name = if cells > 1 { format!("{name} by {cells}") } else { name.to_owned() };
            if ui.add(Button::new(name).shortcut_text(key_names(ui, modifiers, key))).clicked() {
                actions.push(Action::Nudge(Point::new(x * cells, y * cells)));
            }
        }
    }
}

fn run(ui: &mut Ui, actions: &mut Actions) {
    use Shortcut::*;
    items(ui, actions, &[&[TogglePause, Step, Back], &[]]);
    for shortcut in [AdvanceInside, AdvanceOutside] {
        item(ui, actions, shortcut, &format!("{} the selection", shortcut.name()));
    }
    items(ui, actions, &[&[], &[Reset, GoTo], &[Faster, Slower]]);
}

fn view(ui: &mut Ui, settings: &Settings, actions: &mut Actions) {
    use Shortcut::*;
    items(
        ui,
        actions,
        &[&[Fit, ZoomIn, ZoomOut, NextField], &[Editor, ToggleCharts, ToggleSidePanel, FullScreen], &[]],
    );
    ui.menu_button("Colour by", |ui| actions.extend(choose(ui, settings.coloring, &COLOURINGS).map(Setting::Coloring)));
    ui.menu_button("Theme", |ui| actions.extend(choose(ui, settings.theme, &THEMES).map(Setting::Theme)));
    let sizes = [(0.85, "85%"), (1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (2.0, "200%")];
    ui.menu_button("Interface size", |ui| actions.extend(choose(ui, settings.ui_scale, &sizes).map(Setting::UiScale)));
}

/// Gives the choice that was clicked, if it is a new one.
fn choose<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(T, &str)]) -> Option<T> {
    let mut value = current;
    for &(choice, name) in choices {
        ui.radio_value(&mut value, choice, name);
    }
    (value != current).then_some(value)
}

fn help(ui: &mut Ui, actions: &mut Actions) {
    items(ui, actions, &[&[Shortcut::Manual]]);
    if ui.button("A first lesson").clicked() {
        actions.push(Action::ShowManual("lesson.md".to_owned()));
    }
    items(ui, actions, &[&[], &[Shortcut::Keys, Shortcut::Log], &[]]);
    ui.add_enabled(false, Button::new(concat!("life ", env!("CARGO_PKG_VERSION"))));
}
