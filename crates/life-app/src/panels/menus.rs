//! The top bar: menus, the chosen tool's options, undo and the panel switches.

use egui::{Button, MenuBar, Ui};
use life_sim::{Coloring, Command, Theme};

use super::{action_icon, tools};
use crate::bench::{Action, Bench, Purpose};
use crate::ui::Icon;
use crate::ui::text::file_name;
use crate::ui::widgets::{from_left, from_right};

pub(super) const COLOURINGS: [(Coloring, &str); 3] =
    [(Coloring::States, "States"), (Coloring::Age, "Age"), (Coloring::Trails, "Trails")];

pub(super) const THEMES: [(Theme, &str); 2] = [(Theme::Dark, "Dark"), (Theme::Light, "Light")];

pub(super) fn show(ui: &mut Ui, bench: &mut Bench) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        from_right(ui, |ui| {
            action_icon(ui, bench, Action::ToggleSidePanel, Icon::SIDE_PANEL, bench.side_panel);
            action_icon(ui, bench, Action::ToggleCharts, Icon::CHART, bench.charts);
            action_icon(ui, bench, Action::Fit, Icon::FIT, false);
            divider(ui);
            action_icon(ui, bench, Action::Redo, Icon::REDO, false);
            action_icon(ui, bench, Action::Undo, Icon::UNDO, false);
            from_left(ui, |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                ui.allocate_ui(egui::vec2(222.0, 24.0), |ui| {
                    MenuBar::new().style(menu_style).ui(ui, |ui| menus(ui, bench))
                });
                divider(ui);
                tools::options(ui, bench);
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

fn menus(ui: &mut Ui, bench: &mut Bench) {
    type Contents = fn(&mut Ui, &mut Bench);
    for (name, contents) in [("File", file as Contents), ("Edit", edit), ("Run", run), ("View", view), ("Help", help)] {
        ui.menu_button(name, |ui| {
            menu_style(ui.style_mut());
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(230.0);
            contents(ui, bench);
        });
    }
}

fn item(ui: &mut Ui, bench: &mut Bench, action: Action, name: &str) {
    if ui.add_enabled(bench.can(action), Button::new(name).shortcut_text(action.keys(ui))).clicked() {
        bench.act(action);
    }
}

/// Lists actions, with a line between groups.
fn items(ui: &mut Ui, bench: &mut Bench, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&action| item(ui, bench, action, action.name()));
    }
}

fn file(ui: &mut Ui, bench: &mut Bench) {
    use Action::*;
    items(ui, bench, &[&[Clear, Randomize], &[Open]]);
    ui.add_enabled_ui(!bench.listing.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &bench.listing.recent {
                if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                    bench.send(Command::Open(path.clone()));
                }
            }
        });
    });
    items(ui, bench, &[&[QuickLoad, Recover], &[Save, SaveAs, QuickSave], &[ExportPng, ExportGif]]);
    if ui.button("Export counts as CSV…").clicked() {
        bench.browse(Purpose::ExportSeries);
    }
    items(ui, bench, &[&[], &[Quit]]);
}

fn edit(ui: &mut Ui, bench: &mut Bench) {
    use Action::*;
    for (action, what) in [(Undo, bench.frame.undo), (Redo, bench.frame.redo)] {
        item(ui, bench, action, format!("{} {}", action.name(), what.unwrap_or_default()).trim_end());
    }
    let selection: [&[_]; 5] = [
        &[],
        &[Cut, Copy, Paste, SelectAll],
        &[ClearInside, ClearOutside, FillSelection],
        &[TurnRight, TurnLeft, FlipAcross, FlipDown],
        &[Identify],
    ];
    items(ui, bench, &selection);
}

fn run(ui: &mut Ui, bench: &mut Bench) {
    use Action::*;
    items(ui, bench, &[&[TogglePause, Step, Back], &[Reset, GoTo], &[Faster, Slower]]);
}

fn view(ui: &mut Ui, bench: &mut Bench) {
    use Action::*;
    items(ui, bench, &[&[Fit, ZoomIn, ZoomOut], &[ToggleCharts, ToggleSidePanel], &[]]);
    let settings = &mut bench.settings;
    ui.menu_button("Colour by", |ui| choose(ui, &mut settings.coloring, &COLOURINGS));
    ui.menu_button("Theme", |ui| choose(ui, &mut settings.theme, &THEMES));
    let sizes = [(0.85, "85%"), (1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (2.0, "200%")];
    ui.menu_button("Interface size", |ui| choose(ui, &mut settings.ui_scale, &sizes));
}

fn choose<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    for &(choice, name) in choices {
        ui.radio_value(value, choice, name);
    }
}

fn help(ui: &mut Ui, bench: &mut Bench) {
    items(ui, bench, &[&[Action::Keys, Action::Log], &[]]);
    ui.add_enabled(false, Button::new(concat!("life ", env!("CARGO_PKG_VERSION"))));
}
