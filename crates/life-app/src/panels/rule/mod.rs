//! The Rule page: the running rule and its parameters, and the ways to pick another.

mod list;
mod toggles;

use std::path::{Path, PathBuf};

use egui::{Label, RichText, Ui};
use life_sim::rules::NamedRule;
use life_sim::{Command, Compiled, Frame};

use self::list::RuleList;
use super::notices::diagnostic;
use super::world::Comments;
use super::{checkbox, model, shortcut_button};
use crate::action::{Action, Actions, Setting};
use crate::dialogs::Purpose;
use crate::edit::Editor;
use crate::shortcut::Shortcut;
use crate::state::Catalogue;
use crate::ui::text::short_path;
use crate::ui::widgets::{card, description, entered, field, hint, parameter_slider, section, swatch};
use crate::view::colour;

/// A rule with more states shows their colours without names.
pub(super) const MOST_NAMED_STATES: usize = 12;

const MOST_WARNINGS: usize = 5;

/// Whether the page is a model's. A rule with species is a model in all but its file.
pub(crate) fn shows_model(frame: &Frame) -> bool {
    frame.model.is_some() || !frame.species.is_empty()
}

#[derive(Default)]
pub(crate) struct RulePage {
    typed: String,
    /// The world's count of edits when the rule box was last shown.
    edits: u64,
    /// Whether a rule was picked from what the text found, so that the others can be tried next.
    keeps_text: bool,
    list: RuleList,
    /// Whether picking a rule also starts its own demonstration.
    with_start: bool,
    comments: Comments,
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
        if shows_model(frame) {
            model::show(ui, frame, self.comments.of(frame), editor, actions);
            live_editing(ui, frame, home, replay_on_save, actions);
            section(ui, if frame.model.is_some() { "Leave the model for a rule" } else { "Change the rule" });
            return self.choices(ui, frame, catalogue, actions);
        }
        ui.add_space(4.0);
        // Above everything whose height depends on the rule, so that what was clicked stays under the pointer.
        self.choices(ui, frame, catalogue, actions);
        card(ui, |ui| running_rule(ui, &frame.rule, actions));
        warnings_and_parameters(ui, &frame.rule, actions);
        model::measures(ui, frame);
        live_editing(ui, frame, home, replay_on_save, actions);
    }

    fn choices(&mut self, ui: &mut Ui, frame: &Frame, catalogue: &Catalogue, actions: &mut Actions) {
        self.rule_box(ui, frame, actions);
        let picked = self.list.show(ui, catalogue, frame, &self.typed);
        ui.checkbox(&mut self.with_start, "Start each rule's own demonstration")
            .on_hover_text("Otherwise picking a rule keeps the cells");
        if let Some(name) = picked {
            self.keeps_text = true;
            actions.push(Command::SetRule(name));
            if self.with_start {
                start_demonstration(actions);
            }
        }
        if frame.model.is_none() {
            toggles::show(ui, frame, actions);
        }
    }

    /// A text that was refused stays, to be mended, until the world changes.
    fn rule_box(&mut self, ui: &mut Ui, frame: &Frame, actions: &mut Actions) {
        let response = field(ui, &mut self.typed, "Type a rule: B36/S23, 345/2/4, a name…", f32::INFINITY);
        if entered(&response) && !self.typed.trim().is_empty() {
            self.keeps_text = false;
            actions.push(Command::SetRule(self.typed.trim().to_owned()));
        }
        if std::mem::replace(&mut self.edits, frame.edits) != frame.edits && !response.has_focus() && !self.keeps_text {
            self.typed.clear();
            ui.request_repaint();
        }
        response.on_hover_text(
            "Any rulestring or name, with or without a grid such as :T100,100. Enter runs it on the same cells. \
             The list shows the rules that have the text in their name, rulestring or discoverer.",
        );
    }
}

pub(super) fn warnings_and_parameters(ui: &mut Ui, rule: &Compiled, actions: &mut Actions) {
    for warning in rule.warnings().iter().take(MOST_WARNINGS) {
        actions.extend(card(ui, |ui| diagnostic(ui, warning)));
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

fn live_editing(ui: &mut Ui, frame: &Frame, home: &Path, replay_on_save: bool, actions: &mut Actions) {
    section(ui, "Files");
    let is_on_disk =
        |path: &&PathBuf| frame.definitions.iter().any(|it| it.is_on_disk && it.file.as_ref() == Some(path));
    for path in frame.model_file.iter().chain(&frame.rule_file).filter(is_on_disk) {
        hint(ui, format!("Watching {}", short_path(path, home))).on_hover_text(path.display().to_string());
    }
    ui.horizontal(|ui| {
        let copy = if frame.model.is_some() { "New model from this one…" } else { "New rule from this one…" };
        if ui.button(copy).on_hover_text("Copy it under a new name").clicked() {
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

fn start_demonstration(actions: &mut Actions) {
    actions.push(Command::ShowRule);
    actions.push(Action::FitWhenAnswered);
}

fn running_rule(ui: &mut Ui, rule: &Compiled, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 4.0;
    // A file's own name stays.
    let named = NamedRule::of(rule).filter(|_| rule.rulestring() == Some(rule.name()));
    let name = named.map_or(rule.name(), |named| named.name);
    ui.add(Label::new(RichText::new(name).size(16.0).strong()).truncate());
    if let Some(rulestring) = rule.rulestring().filter(|rulestring| *rulestring != name) {
        ui.add(Label::new(RichText::new(rulestring).monospace()).truncate());
    }
    if let Some(discoverer) = named.and_then(|named| named.discoverer) {
        description(ui, &format!("A rule by {discoverer}."));
    }
    description(ui, rule.description());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
        ui.spacing_mut().interact_size.y = 14.0;
        for state in rule.states().iter().filter(|_| rule.has_states()) {
            let name = (rule.states().len() <= MOST_NAMED_STATES).then_some(state.name.as_str());
            swatch(ui, colour(state.color.0), name.unwrap_or_default()).on_hover_text(&state.name);
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Show me").on_hover_text("Start a new world that shows this rule off").clicked() {
            start_demonstration(actions);
        }
        shortcut_button(ui, actions, Shortcut::Editor, "Edit");
    });
}
