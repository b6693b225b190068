//! Questions that the window asks, one at a time.

mod files;
mod help;
mod prompts;

use egui::{Color32, Frame, Id, Modal, Ui};

pub(crate) use self::files::{FileDialog, FileKind};
use self::prompts::{GifForm, Prompt};
use crate::bench::Bench;
use crate::ui::widgets::{from_right, primary_button};

pub(crate) enum Dialog {
    Files(Box<FileDialog>),
    GoTo(Prompt),
    NewRule(Prompt),
    Gif(GifForm),
    Quit,
    Keys,
    Log,
}

impl Dialog {
    pub(crate) fn go_to(generation: u64) -> Self {
        Self::GoTo(Prompt::new(generation.to_string()))
    }

    pub(crate) fn new_rule() -> Self {
        Self::NewRule(Prompt::new("my-rule".to_owned()))
    }

    pub(crate) fn gif() -> Self {
        Self::Gif(GifForm::default())
    }

    const fn width(&self) -> f32 {
        match self {
            Self::Keys => 740.0,
            Self::Files(_) | Self::Log => 600.0,
            Self::Quit => 440.0,
            Self::GoTo(_) | Self::NewRule(_) | Self::Gif(_) => 360.0,
        }
    }
}

/// A dialog ends by calling [`Ui::close`].
pub(crate) fn show(ctx: &egui::Context, bench: &mut Bench) {
    let Some(mut dialog) = bench.dialog.take() else { return };
    let frame = Frame::window(&ctx.global_style()).shadow(egui::Shadow::NONE);
    let modal = Modal::new(Id::unique(std::mem::discriminant(&dialog)))
        .frame(frame)
        .backdrop_color(Color32::from_black_alpha(140));
    let response = modal.show(ctx, |ui| {
        ui.set_width(dialog.width().min(ctx.content_rect().width() - 56.0));
        match &mut dialog {
            Dialog::Files(files) => files.show(ui, bench),
            Dialog::GoTo(prompt) => prompts::go_to(ui, bench, prompt),
            Dialog::NewRule(prompt) => prompts::new_rule(ui, bench, prompt),
            Dialog::Gif(form) => form.show(ui, bench),
            Dialog::Quit => prompts::quit(ui, bench),
            Dialog::Keys => help::keys(ui),
            Dialog::Log => help::log(ui, bench),
        }
    });
    if response.should_close() {
        ctx.request_repaint();
    } else {
        bench.dialog.get_or_insert(dialog);
    }
}

/// Cancel and the button that goes ahead. Says whether that one was pressed.
fn footer(ui: &mut Ui, go_ahead: &str, enabled: bool) -> bool {
    ui.add_space(6.0);
    let buttons = |ui: &mut Ui| {
        let pressed = ui.add_enabled_ui(enabled, |ui| primary_button(ui, go_ahead)).inner.clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        pressed
    };
    ui.horizontal(|ui| from_right(ui, buttons)).inner
}
