//! The Rule page: the running rule and its parameters, the rule box and the list of rule files.

use std::ops::Range;
use std::path::Path;

use egui::{Button, Label, RichText, ScrollArea, Ui};
use life_sim::{Command, Compiled, Frame};

use super::notices::diagnostic;
use super::{checkbox, model};
use crate::action::{Action, Actions, Setting};
use crate::dialogs::Purpose;
use crate::edit::Editor;
use crate::state::Catalogue;
use crate::ui::text::{capitalised, short_path};
use crate::ui::widgets::{card, entered, field, hint, parameter_slider, section, swatch, well};
use crate::view::colour;

/// A rule with more states shows their colours without names.
pub(super) const MOST_NAMED_STATES: usize = 12;

const MOST_WARNINGS: usize = 5;

const COLUMNS: usize = 2;

#[derive(Default)]
pub(crate) struct RulePage {
    typed: String,
    /// Whether picking a rule also starts its own demonstration.
    with_start: bool,
}

impl RulePage {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        frame: &Frame,
        catalogue: &Catalogue,
        editor: &Editor,
        replay_on_save: bool,
        actions: &mut Actions,
    ) {
        let home = catalogue.library.home();
        if let Some(running) = &frame.model {
            model::show(ui, running, frame, editor, actions);
            section(ui, "Live editing");
            model::file(ui, frame, home);
            live_editing(ui, "Copy to edit…", replay_on_save, actions);
            section(ui, "Leave the model for a rule");
            self.rule_box(ui, actions);
            return self.list(ui, catalogue, None, actions);
        }
        ui.add_space(4.0);
        self.rule_box(ui, actions);
        // Above everything whose height depends on the rule, so that picking one does not move the list.
        self.list(ui, catalogue, frame.rule_file.as_deref(), actions);
        card(ui, |ui| running_rule(ui, frame, home, actions));
        warnings_and_parameters(ui, &frame.rule, actions);
        model::measures(ui, frame);
        section(ui, "Live editing");
        live_editing(ui, "New rule from this one…", replay_on_save, actions);
    }

    fn rule_box(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let response = field(ui, &mut self.typed, "Type a rule: B36/S23, 345/2/4, a name…", f32::INFINITY);
        if entered(&response) && !self.typed.trim().is_empty() {
            actions.push(Command::SetRule(self.typed.trim().to_owned()));
        }
        response.on_hover_text(
            "Any rulestring, with or without a grid such as :T100,100. Enter runs it on the same cells.",
        );
    }

    fn list(&mut self, ui: &mut Ui, catalogue: &Catalogue, running: Option<&Path>, actions: &mut Actions) {
        let height = (ui.content_rect().height() / 4.0).min(240.0);
        let scroll =
            ScrollArea::vertical().id_salt("rules").max_height(height).min_scrolled_height(height).auto_shrink(false);
        let picked = well(ui).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            let rows = catalogue.listing.rules.len().div_ceil(COLUMNS);
            scroll
                .show_rows(ui, ui.spacing().interact_size.y, rows, |ui, rows| {
                    rule_buttons(ui, catalogue, running, rows)
                })
                .inner
        });
        let picked = picked.inner;
        ui.checkbox(&mut self.with_start, "Start each rule's own demonstration")
            .on_hover_text("Otherwise picking a rule keeps the cells");
        if let Some(name) = picked {
            actions.push(Command::SetRule(name));
            if self.with_start {
                start_demonstration(actions);
            }
        }
    }
}

pub(super) fn warnings_and_parameters(ui: &mut Ui, rule: &Compiled, actions: &mut Actions) {
    for warning in rule.warnings().iter().take(MOST_WARNINGS) {
        card(ui, |ui| diagnostic(ui, warning));
    }
    if !rule.params().is_empty() {
        section(ui, "Parameters");
    }
    for param in rule.params() {
        if let Some(value) = parameter_slider(ui, param) {
            actions.push(Action::SetParameter(param.name.clone(), value));
        }
    }
}

fn live_editing(ui: &mut Ui, copy: &str, replay_on_save: bool, actions: &mut Actions) {
    ui.horizontal(|ui| {
        if ui.button(copy).on_hover_text("Copy it to a file that you can edit").clicked() {
            actions.push(Action::NewRule);
        }
        if ui.button("Open…").on_hover_text("Run and watch any rule file").clicked() {
            actions.push(Action::Browse(Purpose::OpenRule));
        }
    });
    checkbox(ui, actions, "Replay on save", replay_on_save, Setting::ReplayOnSave).on_hover_text(
        "Each save of the rule or a species runs again from the beginning to this generation, and marks what differs",
    );
}

pub(super) fn watching(ui: &mut Ui, path: &Path, home: &Path) {
    hint(ui, format!("Watching {}", short_path(path, home))).on_hover_text(path.display().to_string());
}

/// Gives the name of the rule that was clicked.
fn rule_buttons(ui: &mut Ui, catalogue: &Catalogue, running: Option<&Path>, rows: Range<usize>) -> Option<String> {
    let mut picked = None;
    ui.columns(COLUMNS, |columns| {
        for (index, entry) in
            catalogue.listing.rules.iter().enumerate().take(rows.end * COLUMNS).skip(rows.start * COLUMNS)
        {
            let button =
                Button::selectable(running == Some(&entry.path), (entry.name.as_str(), egui::Atom::grow())).truncate();
            let place = if entry.built_in {
                format!("{}, built in", entry.name)
            } else {
                short_path(&entry.path, catalogue.library.home())
            };
            if columns[index % COLUMNS].add(button).on_hover_text(place).clicked() {
                picked = Some(entry.name.clone());
            }
        }
    });
    picked
}

fn start_demonstration(actions: &mut Actions) {
    actions.push(Command::ShowRule);
    actions.push(Action::FitWhenAnswered);
}

fn running_rule(ui: &mut Ui, frame: &Frame, home: &Path, actions: &mut Actions) {
    let rule = &frame.rule;
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.add(Label::new(RichText::new(rule.name()).size(16.0).strong()).truncate());
    if let Some(rulestring) = rule.rulestring().filter(|rulestring| *rulestring != rule.name()) {
        ui.add(Label::new(RichText::new(rulestring).monospace()).truncate());
    }
    if !rule.description().is_empty() {
        hint(ui, capitalised(rule.description()));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
        ui.spacing_mut().interact_size.y = 14.0;
        for state in rule.states().iter().filter(|_| rule.has_states()) {
            let name = (rule.states().len() <= MOST_NAMED_STATES).then_some(state.name.as_str());
            swatch(ui, colour(state.color.0), name.unwrap_or_default()).on_hover_text(&state.name);
        }
    });
    match &frame.rule_file {
        Some(path) if path.exists() => watching(ui, path, home),
        Some(_) => drop(hint(ui, "Built in. To edit it, make a new rule from it.")),
        None => {}
    }
    if ui.button("Show me").on_hover_text("Start a new world that shows this rule off").clicked() {
        start_demonstration(actions);
    }
}
