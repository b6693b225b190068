//! A link that holds the model or the world.

use egui::{Key, Label, RichText, Ui};
use life_sim::{Diagnostic, Frame, Level, LinkKind};

use super::footer;
use crate::action::{Action, Actions};
use crate::ui::text::grouped;
use crate::ui::widgets::{hint, segments, well};

/// Mail and chat programs are known to cut addresses from about this length.
const LONG_LINK: usize = 2000;

pub(crate) struct ShareForm {
    pub(crate) kind: LinkKind,
    /// The address and the generation at which it was made, once it has been.
    pub(crate) link: Option<Result<(String, u64), Diagnostic>>,
}

impl ShareForm {
    pub(super) fn show(&self, ui: &mut Ui, frame: &Frame, actions: &mut Actions) {
        ui.heading("Share a link");
        hint(ui, "Everything is inside the link. Nothing is uploaded.");
        if frame.has_own_start() {
            let kinds = [(LinkKind::Model, "The model, from its start"), (LinkKind::World, "The world as it is now")];
            actions.extend(segments(ui, Some(self.kind), &kinds).map(Action::MakeLink));
        }
        match &self.link {
            None => drop(ui.spinner()),
            Some(Ok((link, generation))) => self.describe(ui, link, *generation),
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().warn_fg_color, format!("There is no link: {}.", error.message()));
                let is_other_smaller = self.kind == LinkKind::World && frame.has_own_start();
                let other = if is_other_smaller { "Share the model from its start, or save" } else { "Save" };
                hint(ui, format!("{other} a snapshot and send that file."));
            }
        }
        let link = self.link.iter().flatten().next();
        let is_pressed = footer(ui, "Copy link", link.is_some()) || ui.input(|input| input.key_pressed(Key::Enter));
        if let Some((link, _)) = link.filter(|_| is_pressed) {
            ui.copy_text(link.clone());
            actions.push(Action::Post(Level::Info, "Copied the link".to_owned()));
            ui.close();
        }
    }

    fn describe(&self, ui: &mut Ui, link: &str, generation: u64) {
        ui.label(match self.kind {
            LinkKind::Model => "It runs Setup, with your saved changes, sliders, size and seed.".to_owned(),
            _ => format!("It opens at generation {}, with every cell, agent and rule.", grouped(generation)),
        });
        well(ui).show(ui, |ui| {
            ui.set_width(ui.available_width());
            let start = RichText::new(&link[..link.floor_char_boundary(200)]).monospace().weak();
            ui.add(Label::new(start).truncate().selectable(false).show_tooltip_when_elided(false));
        });
        let advice =
            if link.len() > LONG_LINK { " Some mail and chat programs cut one so long; try it first." } else { "" };
        hint(ui, format!("{} characters.{advice}", grouped(link.len())));
    }
}
