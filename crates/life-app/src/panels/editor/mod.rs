//! The editor: the files of the run, beside the world.

mod colours;
mod completion;
mod find;
mod marks;
mod names;
mod status;
mod syntax;
mod text_box;
mod typing;

use egui::{Button, CentralPanel, Color32, Event, Key, Margin, Modifiers, Panel, RichText, Ui};
use life_sim::source::Severity;
use life_sim::{Diagnostic, Frame, Level};

use self::find::{Find, Found};
use self::text_box::TextBox;
use crate::action::{Action, Actions, TextAction};
use crate::shortcut::Shortcut;
use crate::state::{Buffer, Buffers, Focus, MAX_EDITED_BYTES};
use crate::ui::widgets::{from_left, from_right, hint, icon_button, primary_button};
use crate::ui::{Icon, Palette};

#[derive(Default)]
pub(crate) struct EditorPane {
    text_box: TextBox,
    find: Find,
    /// The last request for the keyboard that was obeyed.
    focus: Focus,
}

impl EditorPane {
    pub(crate) fn show(&mut self, ui: &mut Ui, frame: &Frame, buffers: &Buffers, actions: &mut Actions) {
        let Some(buffer) = buffers.current() else { return };
        self.text_box.forget_closed(buffers.all());
        let is_newly_chosen = std::mem::replace(&mut self.focus, buffers.focus) != buffers.focus;
        if is_newly_chosen {
            let place = self.focus.place.map(|place| typing::byte_at(&buffer.text, place));
            self.text_box.go_to(place.map(|byte| byte..byte), true);
        }
        let pressed = |key| !is_behind_dialog(ui) && take_shortcut(ui, Modifiers::COMMAND, key);
        let is_saved = (text_box::has_keyboard(ui, buffer) || buffer.is_changed()) && pressed(Key::S);
        let (is_toggled, is_searched) = (pressed(Key::Enter), pressed(Key::F));
        let is_clicked = ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_click());

        bar(ui, Panel::top("editor's head"), |ui| {
            tabs(ui, buffers, (buffer, is_newly_chosen), actions);
            if buttons(ui, buffer, actions) || is_searched {
                self.find.open(&buffer.text, text_box::selection(ui, buffer));
            }
            status::offers(ui, buffer, actions);
            match self.find.is_open.then(|| self.find.show(ui, &buffer.text)).flatten() {
                Some(Found::Show(bytes)) => self.text_box.go_to(Some(bytes), false),
                Some(Found::Leave(bytes)) => self.text_box.go_to(bytes, true),
                None => {}
            }
        });
        let problems = status::problems(frame, &buffers.checked.1, buffer);
        bar(ui, Panel::bottom("editor's foot"), |ui| status::show(ui, frame, buffer, &problems, actions));
        let paper = egui::Frame::new().fill(Palette::of(ui).sunken);
        CentralPanel::no_frame().frame(paper).show(ui, |ui| self.text(ui, frame, buffers, &problems, actions));
        // Otherwise Ctrl+Z after Revert would undo a change to the world.
        if is_clicked && !ui.text_edit_focused() {
            self.text_box.take_keyboard();
            ui.request_repaint();
        }
        // After the text, which may have changed in this very pass.
        actions.extend(is_saved.then_some(TextAction::Save));
        actions.extend(is_toggled.then_some(Shortcut::TogglePause));
    }

    fn text(&mut self, ui: &mut Ui, frame: &Frame, buffers: &Buffers, problems: &[&Diagnostic], actions: &mut Actions) {
        let Some(buffer) = buffers.current() else { return };
        let too_long = format!("This editor takes up to {} KiB of text.", MAX_EDITED_BYTES >> 10);
        if buffer.is_too_long() {
            ui.centered_and_justified(|ui| hint(ui, format!("{too_long} Open this file in your own editor.")));
            return;
        }
        let is_too_long = |event: &mut Event| matches!(event, Event::Paste(text) if text.len() > MAX_EDITED_BYTES);
        let mut is_refused = text_box::has_keyboard(ui, buffer) && take_events(ui, is_too_long);
        let others = buffers.all().iter().filter(|it| it.id != buffer.id && it.is_in_run && !it.is_too_long());
        let names = |text: &str, byte| {
            names::at((text, byte), &buffer.base.role, others.clone().map(|other| other.text.as_str()), frame)
        };
        // An error's place holds only for the text that was checked.
        let is_here = |problem: &&Diagnostic| buffers.checked.0 == buffers.revision && buffer.is_called(problem.file());
        let problems = &Vec::from_iter(problems.iter().copied().filter(is_here));
        let shown = text_box::Shown { buffer, problems, matches: self.find.matches(&buffer.text), names: &names };
        match self.text_box.show(ui, &shown) {
            Some(text) if text.len() > MAX_EDITED_BYTES => is_refused = true,
            text => actions.extend(text.map(|text| TextAction::Change(buffer.id, text))),
        }
        actions.extend(is_refused.then_some(Action::Post(Level::Error, too_long)));
    }
}

/// A panel that is as tall as what it holds.
fn bar(ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui)) {
    let measured = |ui: &mut Ui| {
        contents(ui);
        // egui gives it the height that it last had.
        let (id, height) = (ui.scope_id().with("height"), ui.min_rect().height());
        if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, height), height)) != height {
            ui.request_repaint();
        }
    };
    panel.resizable(false).frame(egui::Frame::new().inner_margin(Margin::symmetric(8, 6))).show(ui, measured);
}

/// Says whether Find was clicked.
fn buttons(ui: &mut Ui, buffer: &Buffer, actions: &mut Actions) -> bool {
    let row = |ui: &mut Ui| {
        let save = if buffer.is_changed() { primary_button(ui, "Save") } else { ui.button("Save") };
        let tooltip = format!("Save, and let the world follow  ({})", Shortcut::Save.keys(ui));
        actions.extend(save.on_hover_text(tooltip).clicked().then_some(TextAction::Save));
        let revert = ui.add_enabled(buffer.is_changed(), Button::new("Revert"));
        actions.extend(revert.on_hover_text("Go back to the saved text").clicked().then_some(TextAction::Revert));
        let find = ui.button("Find");
        let (name, tooltip) = match life_host::IS_BROWSER {
            true => ("Download", "Save the file, and download it"),
            false => ("Open in my editor", "Save the file, and open it in the program that your system has for it"),
        };
        let outside = from_right(ui, |ui| ui.button(name)).on_hover_text(tooltip);
        actions.extend(outside.clicked().then_some(TextAction::OpenOutside));
        find.clicked()
    };
    ui.horizontal(row).inner
}

fn tabs(ui: &mut Ui, buffers: &Buffers, (current, is_newly_chosen): (&Buffer, bool), actions: &mut Actions) {
    let tab = |ui: &mut Ui, buffer: &Buffer| {
        let name =
            RichText::new(format!("{}{}", buffer.name(), if buffer.is_changed() { " •" } else { "" })).size(13.0);
        let button = Button::selectable(buffer.id == current.id, if buffer.is_in_run { name } else { name.italics() });
        let tab = ui.add(button).on_hover_text(buffer.base.source.name());
        if is_newly_chosen && buffer.id == current.id {
            tab.scroll_to_me(None);
        }
        tab.clicked().then_some(TextAction::Choose(buffer.id))
    };
    let all = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        actions.extend(buffers.all().iter().filter_map(|buffer| tab(ui, buffer)));
    };
    let is_closed = ui.horizontal(|ui| {
        from_right(ui, |ui| {
            let close = icon_button(ui, Icon::CLOSE, 24.0, false).on_hover_text("Close the editor; changes are kept");
            from_left(ui, |ui| egui::ScrollArea::horizontal().id_salt("tabs").show(ui, all));
            close.clicked()
        })
    });
    actions.extend(is_closed.inner.then_some(Action::ClosePane));
}

fn colour_of(ui: &Ui, problem: &Diagnostic) -> Color32 {
    if problem.severity() == Severity::Error { Palette::of(ui).error } else { Palette::of(ui).warning }
}

fn is_behind_dialog(ui: &Ui) -> bool {
    ui.memory(|memory| memory.top_modal_layer().is_some())
}

/// Whether there are any such events. No widget then sees them.
fn take_events(ui: &Ui, is_it: impl FnMut(&mut Event) -> bool) -> bool {
    ui.input_mut(|input| input.events.extract_if(.., is_it).count() > 0)
}

/// Whether a key was pressed with just these modifiers.
fn take_shortcut(ui: &Ui, wanted: Modifiers, wanted_key: Key) -> bool {
    let is_it = |event: &mut Event| matches!(*event, Event::Key { key, pressed: true, modifiers, .. } if key == wanted_key && modifiers.matches_exact(wanted));
    take_events(ui, is_it)
}

fn take_key(ui: &Ui, key: Key) -> bool {
    take_shortcut(ui, Modifiers::NONE, key)
}
