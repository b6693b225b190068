//! The Rule page: the running rule and its parameters, the rule box and the list of rule files.

use std::ops::Range;

use egui::{Button, Label, RichText, ScrollArea, Ui};
use life_sim::Command;

use super::notices::diagnostic;
use crate::bench::{Bench, Purpose};
use crate::dialogs::Dialog;
use crate::ui::text::{capitalised, short_path};
use crate::ui::widgets::{Parameter, card, entered, field, hint, section, swatch, well};
use crate::view::colour;

/// A rule with more states shows their colours without names.
const MOST_NAMED_STATES: usize = 12;

const MOST_WARNINGS: usize = 5;

const COLUMNS: usize = 2;

#[derive(Default)]
pub(super) struct RulePage {
    typed: String,
    /// Whether picking a rule also starts its own demonstration.
    with_start: bool,
}

impl RulePage {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.add_space(4.0);
        self.rule_box(ui, bench);
        // Above everything whose height depends on the rule, so that picking one does not move the list.
        self.list(ui, bench);
        card(ui, |ui| running_rule(ui, bench));
        let rule = bench.frame.rule.clone();
        for warning in rule.warnings().iter().take(MOST_WARNINGS) {
            card(ui, |ui| diagnostic(ui, warning));
        }
        if !rule.params().is_empty() {
            section(ui, "Parameters");
        }
        for param in rule.params() {
            let (value, default, range, whole) = (param.value, param.default, param.min..=param.max, param.whole);
            if let Some(value) =
                (Parameter { name: &param.name, help: &param.help, value, default, range, whole }).show(ui)
            {
                bench.adjust(param.name.clone(), value);
            }
        }
        section(ui, "Live editing");
        ui.horizontal(|ui| {
            if ui.button("New rule from this one…").on_hover_text("Copy it to a file that you can edit").clicked() {
                bench.dialog = Some(Dialog::new_rule());
            }
            if ui.button("Open…").on_hover_text("Run and watch any rule file").clicked() {
                bench.browse(Purpose::OpenRule);
            }
        });
        ui.checkbox(&mut bench.settings.replay_on_save, "Replay on save").on_hover_text(
            "Each save of the rule or a species runs again from the beginning to this generation, and marks what differs",
        );
    }

    fn rule_box(&mut self, ui: &mut Ui, bench: &Bench) {
        let response = field(ui, &mut self.typed, "Type a rule: B36/S23, 345/2/4, a name…", f32::INFINITY);
        if entered(&response) && !self.typed.trim().is_empty() {
            bench.send(Command::SetRule(self.typed.trim().to_owned()));
        }
        response.on_hover_text(
            "Any rulestring, with or without a grid such as :T100,100. Enter runs it on the same cells.",
        );
    }

    fn list(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let height = (ui.content_rect().height() / 4.0).min(240.0);
        let scroll =
            ScrollArea::vertical().id_salt("rules").max_height(height).min_scrolled_height(height).auto_shrink(false);
        let picked = well(ui).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            let rows = bench.listing.rules.len().div_ceil(COLUMNS);
            scroll.show_rows(ui, ui.spacing().interact_size.y, rows, |ui, rows| rule_buttons(ui, bench, rows)).inner
        });
        let picked = picked.inner;
        ui.checkbox(&mut self.with_start, "Start each rule's own demonstration")
            .on_hover_text("Otherwise picking a rule keeps the cells");
        if let Some(name) = picked {
            bench.send(Command::SetRule(name));
            if self.with_start {
                show_off(bench);
            }
        }
    }
}

/// Gives the name of the rule that was clicked.
fn rule_buttons(ui: &mut Ui, bench: &Bench, rows: Range<usize>) -> Option<String> {
    let mut picked = None;
    ui.columns(COLUMNS, |columns| {
        for (index, entry) in bench.listing.rules.iter().enumerate().take(rows.end * COLUMNS).skip(rows.start * COLUMNS)
        {
            let running = bench.frame.rule_file.as_ref() == Some(&entry.path);
            let button = Button::selectable(running, (entry.name.as_str(), egui::Atom::grow())).truncate();
            let place = if entry.built_in {
                format!("{}, built in", entry.name)
            } else {
                short_path(&entry.path, bench.library.home())
            };
            if columns[index % COLUMNS].add(button).on_hover_text(place).clicked() {
                picked = Some(entry.name.clone());
            }
        }
    });
    picked
}

fn show_off(bench: &mut Bench) {
    bench.send(Command::ShowRule);
    bench.fit_when_answered();
}

fn running_rule(ui: &mut Ui, bench: &mut Bench) {
    let rule = bench.frame.rule.clone();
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
        for state in rule.states() {
            let name = (rule.states().len() <= MOST_NAMED_STATES).then_some(state.name.as_str());
            swatch(ui, colour(state.color.0), name.unwrap_or_default()).on_hover_text(&state.name);
        }
    });
    if let Some(path) = &bench.frame.rule_file {
        let name = short_path(path, bench.library.home());
        let text = if path.exists() {
            format!("Watching {name}")
        } else {
            "Built in. To edit it, make a new rule from it.".to_owned()
        };
        hint(ui, text).on_hover_text(path.display().to_string());
    }
    if ui.button("Show me").on_hover_text("Start a new world that shows this rule off").clicked() {
        show_off(bench);
    }
}
