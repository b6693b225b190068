//! On the Why? page: each formula that was worked out for a cell, with its result and the values of its terms.

use egui::text::LayoutJob;
use egui::{FontId, Label, RichText, TextFormat, Ui};
use life_sim::rules::Step;

use crate::ui::Palette;
use crate::ui::widgets::{card, from_left, from_right, hint, well};

pub(super) fn show(ui: &mut Ui, steps: &[Step]) {
    for step in steps {
        card(ui, |ui| {
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 16.0);
            heading(ui, step);
            if !step.formula.is_empty() {
                well(ui).show(ui, |ui| {
                    ui.take_available_width();
                    ui.add(Label::new(RichText::new(&step.formula).monospace()).wrap());
                });
            }
            step.terms.iter().for_each(|(text, value)| term(ui, text, value));
        });
    }
}

fn heading(ui: &mut Ui, step: &Step) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        from_right(ui, |ui| {
            if let Some(line) = step.line {
                hint(ui, format!("line {line}"));
            }
            from_left(ui, |ui| {
                ui.add(Label::new(RichText::new(format!("{}:", step.title)).strong()).truncate());
                let ink = if step.value == "false" { palette.weak } else { palette.accent };
                ui.add(Label::new(RichText::new(&step.value).color(ink)).truncate());
            });
        });
    });
}

fn term(ui: &mut Ui, text: &str, value: &str) {
    let (palette, mut job) = (Palette::of(ui), LayoutJob::default());
    let format = |ink| TextFormat::simple(FontId::monospace(12.0), ink);
    job.append(text, 0.0, format(palette.text));
    job.append(" is ", 0.0, format(palette.weak));
    job.append(value, 0.0, format(palette.accent));
    ui.add(Label::new(job).wrap());
}
