//! Questions that the window asks, one at a time.

mod download;
mod files;
mod help;
mod prompts;
mod purpose;
mod share;
mod stored;

use egui::{Color32, Frame, Id, Modal, Ui};
use life_sim::Rect;

pub(crate) use self::download::DownloadForm;
pub(crate) use self::files::FileDialog;
use self::prompts::{GifForm, Prompt};
pub(crate) use self::purpose::Purpose;
pub(crate) use self::share::ShareForm;
pub(crate) use self::stored::StoredFiles;
use crate::action::Actions;
use crate::edit::Camera;
use crate::state::Messages;
use crate::ui::widgets::{from_right, primary_button};

/// What dialogs show of the rest of the window.
pub(crate) struct Shown<'a> {
    pub(crate) frame: &'a life_sim::Frame,
    pub(crate) messages: &'a Messages,
    pub(crate) selection: Option<Rect>,
    pub(crate) camera: &'a Camera,
}

pub(crate) enum Dialog {
    Files(Box<FileDialog>),
    Download(DownloadForm),
    Stored(StoredFiles),
    Share(ShareForm),
    GoTo(Prompt),
    NewRule(Prompt),
    /// With the name of the original.
    NewSpecies(Prompt, String),
    Gif(GifForm),
    /// The names of the files that have changes in the editor.
    UnsavedTexts(Vec<String>),
    Quit,
    Keys,
    Log,
}

impl Dialog {
    pub(crate) fn go_to(generation: u64) -> Self {
        Self::GoTo(Prompt::new(generation.to_string()))
    }

    pub(crate) fn new_rule(frame: &life_sim::Frame) -> Self {
        Self::NewRule(Prompt::new(format!("my-{}", prompts::copied_kind(frame).0)))
    }

    pub(crate) fn new_species(original: String) -> Self {
        Self::NewSpecies(Prompt::new(format!("my-{original}")), original)
    }

    pub(crate) fn gif() -> Self {
        Self::Gif(GifForm::default())
    }

    const fn width(&self) -> f32 {
        match self {
            Self::Keys => 740.0,
            Self::Files(_) | Self::Stored(_) | Self::Log => 600.0,
            Self::Download(_) | Self::Share(_) | Self::Quit | Self::UnsavedTexts(_) => 440.0,
            Self::GoTo(_) | Self::NewRule(_) | Self::NewSpecies(..) | Self::Gif(_) => 360.0,
        }
    }

    /// Says whether the dialog has ended, which it does by calling [`Ui::close`].
    pub(crate) fn show(&mut self, ctx: &egui::Context, shown: &Shown, actions: &mut Actions) -> bool {
        let frame = Frame::window(&ctx.global_style()).shadow(egui::Shadow::NONE);
        let modal = Modal::new(Id::unique(std::mem::discriminant(self)))
            .frame(frame)
            .backdrop_color(Color32::from_black_alpha(140));
        let response = modal.show(ctx, |ui| {
            ui.set_width(self.width().min(ctx.content_rect().width() - 56.0));
            match self {
                Self::Files(files) => files.show(ui, actions),
                Self::Download(form) => form.show(ui, actions),
                Self::Stored(files) => files.show(ui, actions),
                Self::Share(form) => form.show(ui, shown.frame, actions),
                Self::GoTo(prompt) => prompts::go_to(ui, prompt, shown.frame.generation, actions),
                Self::NewRule(prompt) => prompts::new_rule(ui, prompt, shown.frame, actions),
                Self::NewSpecies(prompt, original) => prompts::new_species(ui, prompt, original, actions),
                Self::UnsavedTexts(names) => prompts::unsaved_texts(ui, names, actions),
                Self::Gif(form) => form.show(ui, shown, actions),
                Self::Quit => prompts::quit(ui, actions),
                Self::Keys => help::keys(ui),
                Self::Log => help::log(ui, shown.messages, actions),
            }
        });
        let ended = response.should_close();
        if ended {
            ctx.request_repaint();
        }
        ended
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
