//! One pass over the whole window.

use egui::{Ui, ViewportCommand};
use life_sim::{Simulation, Theme};

use crate::Options;
use crate::bench::{Action, Bench};
use crate::canvas::Canvas;
use crate::panels::Panels;
use crate::{dialogs, ui};

pub(crate) struct App {
    bench: Bench,
    panels: Panels,
    canvas: Canvas,
}

impl App {
    pub(crate) fn new(ctx: &egui::Context, simulation: Simulation, options: &Options) -> Self {
        ui::install_styles(ctx);
        let bench = Bench::new(ctx, simulation, !options.paused);
        apply_looks(&bench);
        Self { bench, panels: Panels::default(), canvas: Canvas::default() }
    }

    /// Gives the app back, unless it has closed.
    pub(crate) fn show(mut self, ui: &mut Ui) -> Option<Self> {
        let bench = &mut self.bench;
        bench.begin_pass();
        if ui.input(|input| input.viewport().close_requested()) {
            bench.act(Action::Quit);
        }
        // The slack is for rounding.
        if (ui.content_rect().size() - ui::LEAST_ROOM).min_elem() < -2.0 {
            ui.heading("The window is too small");
        } else {
            self.lay_out(ui);
        }
        self.bench.end_pass();
        apply_looks(&self.bench);

        let Some(leaving) = self.bench.leaving else { return Some(self) };
        self.bench.close(leaving);
        ui.send_viewport_cmd(ViewportCommand::Close);
        None
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let bench = &mut self.bench;
        if bench.dialog.is_none() && !ui.text_edit_focused() && !ui.any_popup_open() {
            bench.take_shortcuts();
        }
        bench.take_frame();
        self.panels.show(ui, bench);
        self.canvas.show(ui, bench);
        dialogs::show(ui, bench);
    }
}

fn apply_looks(bench: &Bench) {
    let theme = if bench.settings.theme == Theme::Light { egui::Theme::Light } else { egui::Theme::Dark };
    if bench.ctx.theme() != theme {
        bench.ctx.request_repaint();
    }
    bench.ctx.set_theme(theme);
    bench.ctx.set_zoom_factor(bench.settings.ui_scale);
}

#[cfg(test)]
mod tests;
