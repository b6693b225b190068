//! The Agents page: each species, its numbers, and ways to add and remove its members.

use std::collections::HashMap;

use egui::{Button, CollapsingHeader, DragValue, Label, RichText, Ui};
use life_sim::agents::MAX_AGENTS;
use life_sim::{Command, Rect, Species};

use super::notices::diagnostic;
use crate::bench::{Bench, Purpose};
use crate::edit::Tool;
use crate::ui::Icon;
use crate::ui::text::{capitalised, grouped};
use crate::ui::widgets::{Parameter, card, from_left, from_right, hint, icon_button, picture_button, section};

const USUAL_SCATTER: usize = 100;

#[derive(Default)]
pub(super) struct AgentsPage {
    /// How many of each species one press scatters.
    counts: HashMap<String, usize>,
}

impl AgentsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.add_space(4.0);
        if bench.frame.species.is_empty() {
            hint(ui, "No species lives here yet. Add one below, or pick one on the left and click on the world.");
        }
        for (species, alive) in bench.frame.species.clone().iter().zip(bench.frame.agent_counts.clone()) {
            ui.push_id(species.name(), |ui| card(ui, |ui| self.species(ui, bench, species, alive)));
        }
        section(ui, "Add a species");
        ui.horizontal_wrapped(|ui| {
            let absent = |name: &str| bench.frame.species.iter().all(|species| species.name() != name);
            for entry in bench.listing.species.iter().filter(|entry| absent(&entry.name)) {
                if ui.button(capitalised(&entry.name)).clicked() {
                    bench.send(Command::AddSpecies(entry.name.clone()));
                }
            }
            if ui.button("From a file…").on_hover_text("Each save of the file changes the living agents").clicked() {
                bench.browse(Purpose::OpenSpecies);
            }
        });
        section(ui, "Agent list");
        ui.horizontal(|ui| {
            for (name, purpose) in [("Import…", Purpose::ImportAgents), ("Export…", Purpose::ExportAgents)] {
                if ui.button(name).on_hover_text("Where the sheep and the wolves are, as x,y;x,y").clicked() {
                    bench.browse(purpose);
                }
            }
        });
    }

    fn species(&mut self, ui: &mut Ui, bench: &mut Bench, species: &Species, alive: usize) {
        let name = species.name().to_owned();
        heading(ui, bench, species, alive);
        if !species.description().is_empty() {
            hint(ui, species.description());
        }
        ui.horizontal(|ui| {
            let count = self.counts.entry(name.clone()).or_insert(USUAL_SCATTER);
            let place = if bench.editor.selection.is_some() {
                "the selection"
            } else {
                bench.world().map_or("the view", |_| "the world")
            };
            if ui.button("Scatter").on_hover_text(format!("Put this many at random in {place}")).clicked() {
                let area = bench.editor.selection.or_else(|| bench.world().is_none().then(|| bench.camera.visible()));
                bench.send(Command::Scatter { species: name.clone(), count: *count, area });
            }
            ui.add_sized([60.0, 24.0], DragValue::new(count).range(1..=MAX_AGENTS).speed(2.0));
            if from_right(ui, |ui| ui.add_enabled(alive > 0, Button::new("Remove all"))).clicked() {
                bench.send(Command::RemoveAgents { species: Some(name.clone()), area: Rect::EVERYWHERE });
            }
        });
        for warning in species.warnings() {
            ui.scope(|ui| diagnostic(ui, warning));
        }
        CollapsingHeader::new("Parameters").show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for number in species.parameters() {
                let (value, default, range, whole) =
                    (number.value, number.default, number.min..=number.max, number.whole);
                if let Some(value) =
                    (Parameter { name: number.name, help: number.help, value, default, range, whole }).show(ui)
                {
                    bench.adjust(format!("{name}.{}", number.name), value);
                }
            }
        });
    }
}

fn heading(ui: &mut Ui, bench: &mut Bench, species: &Species, alive: usize) {
    ui.horizontal(|ui| {
        let tool = Tool::Agent(species.name().to_owned());
        let portrait = picture_button(ui, 30.0, *bench.editor.tool() == tool, |ui, rect, _| {
            bench.sprites.portrait(ui.painter(), species, rect.shrink(2.0));
        });
        if portrait.on_hover_text("Place these by clicking on the world").clicked() {
            bench.choose_tool(tool);
        }
        from_right(ui, |ui| {
            if icon_button(ui, Icon::CLOSE, 22.0, false).on_hover_text("Take this species out of the world").clicked() {
                bench.send(Command::RemoveSpecies(species.name().to_owned()));
            }
            ui.label(grouped(alive));
            from_left(ui, |ui| {
                ui.add(Label::new(RichText::new(capitalised(species.name())).size(16.0).strong()).truncate());
            });
        });
    });
}
