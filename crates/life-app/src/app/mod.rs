//! One pass over the whole window. It lends each part the state that it shows, and hands its actions to the
//! controller.

mod panels;

use egui::{CentralPanel, Popup, Sense, Ui, ViewportCommand};
use life_sim::{Settings, Simulation, Theme};

use self::panels::Panels;
use crate::action::Action;
use crate::canvas::{Overlay, Pointer};
use crate::controller::{Controller, wake};
use crate::keys::{Keys, take_pasted};
use crate::panels::{legend, notices};
use crate::shortcut::Shortcut;
use crate::view::{Sprites, WorldView};
use crate::{Options, dialogs, ui};

pub(crate) struct App {
    controller: Controller,
    panels: Panels,
    pointer: Pointer,
    world: WorldView,
    sprites: Sprites,
    keys: Keys,
}

impl App {
    pub(crate) async fn new(ctx: &egui::Context, simulation: Simulation, options: &Options) -> Self {
        ui::install_styles(ctx);
        apply_looks(ctx, simulation.settings());
        let mut controller = Controller::new(ctx, simulation, !options.paused && options.advance.is_none()).await;
        options.advance.into_iter().for_each(|advance| controller.advance(advance));
        if options.gallery {
            controller.open_on_gallery();
        }
        Self {
            controller,
            panels: Panels::default(),
            pointer: Pointer::default(),
            world: WorldView::default(),
            sprites: Sprites::default(),
            keys: Keys::default(),
        }
    }

    /// Gives the app back, unless it has closed.
    pub(crate) fn show(mut self, ui: &mut Ui) -> Option<Self> {
        self.sprites.trim();
        self.controller.begin_pass();
        if ui.input(|input| input.viewport().close_requested()) {
            self.controller.perform(Shortcut::Quit);
        }
        // The slack is for rounding.
        if (ui.content_rect().size() - ui::LEAST_ROOM).min_elem() < -2.0 {
            ui.heading("The window is too small");
        } else {
            self.take_keys(ui);
            self.controller.take_frame();
            self.show_panels(ui);
            CentralPanel::no_frame().show(ui, |ui| self.show_canvas(ui));
            self.show_notices_and_dialog(ui);
            self.controller.save_chart_picture();
        }
        self.keys.end_pass(ui);
        self.controller.end_pass();
        apply_looks(ui, &self.controller.settings);

        let Some(unsaved) = self.controller.closing else { return Some(self) };
        self.controller.close(unsaved);
        ui.send_viewport_cmd(ViewportCommand::Close);
        None
    }

    fn take_keys(&mut self, ui: &Ui) {
        if self.controller.awaits_text_to_open
            && let Some(text) = take_pasted(ui)
        {
            self.controller.perform(Action::Paste(text));
        }
        if self.controller.dialog.is_none() && !Popup::is_any_open(ui) {
            let mut actions = self.controller.new_actions();
            self.keys.take(ui, &mut actions);
            self.controller.perform_all(actions);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let mut actions = self.controller.new_actions();
        self.panels.show(ui, &self.controller, &mut self.sprites, &mut actions);
        // The panels were drawn as they were before these.
        if self.controller.perform_all(actions) {
            wake(ui);
        }
    }

    fn show_canvas(&mut self, ui: &mut Ui) {
        let controller = &mut self.controller;
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        controller.set_canvas(response.rect, ui.pixels_per_point());

        // A press that closes a menu or grabs a panel's edge is not meant for the world.
        let free = controller.dialog.is_none() && !ui.any_popup_open() && !ui.dragging_something_else(response.id);
        self.pointer.begin_pass(free && response.contains_pointer(), ui.input(|input| input.modifiers.shift));
        // One at a time, since what an event means depends on what the last one did.
        for event in ui.input(|input| input.events.clone()) {
            let mut actions = controller.new_actions();
            self.pointer.handle(&event, &controller.navigation.camera, &controller.editor, &mut actions);
            controller.perform_all(actions);
        }
        let pointer = self.pointer.cell(&controller.navigation.camera);
        controller.set_pointer(pointer);
        if let Some(cell) = pointer {
            ui.set_cursor_icon(self.pointer.cursor(&controller.editor, cell));
        }

        let screenshot = controller.wanted_screenshot();
        let Controller { frame, frame_number, settings, navigation, editor, inspection, layout, .. } = &*controller;
        self.world.update(ui, frame, *frame_number, settings.coloring);
        self.world.paint(&painter, &navigation.camera, frame, settings, &mut self.sprites);
        if let Some(screenshot) = screenshot {
            screenshot.add_to(&painter);
        }
        let overlay = Overlay {
            painter: &painter,
            camera: &navigation.camera,
            frame,
            pointer: pointer.map(|cell| frame.present_cell(cell)),
        };
        overlay.paint_tool(editor, controller.pointed_cell(), &mut self.world);
        if layout.is_inspecting() {
            overlay.paint_explanation(inspection.pinned.is_some());
        }
        overlay.paint_followed_agent();
        overlay.paint_fault();
    }

    fn show_notices_and_dialog(&mut self, ui: &Ui) {
        let mut actions = self.controller.new_actions();
        let is_editing = self.controller.is_editing();
        let Controller { frame, files, navigation, editor, messages, dialog, buffers, mismatch, .. } =
            &mut self.controller;
        let notices = notices::Shown {
            frame,
            camera: &navigation.camera,
            messages,
            in_editor: buffers.current().filter(|_| is_editing),
            mismatch: editor.floating.as_ref().map(|_| &*mismatch),
            can_recover: !files.recoverable.is_empty(),
            recording: files.is_recording(),
        };
        legend::show(ui, navigation.camera.canvas(), frame, navigation.pointer, &mut actions);
        notices::show(ui, &notices, &mut actions);
        let shown = dialogs::Shown { frame, messages, selection: editor.selection, camera: &navigation.camera };
        dialog.take_if(|dialog| dialog.show(ui, &shown, &mut actions));
        if self.controller.perform_all(actions) {
            wake(ui);
        }
    }
}

fn apply_looks(ctx: &egui::Context, settings: &Settings) {
    let theme = if settings.theme == Theme::Light { egui::Theme::Light } else { egui::Theme::Dark };
    if ctx.theme() != theme {
        ctx.request_repaint();
    }
    ctx.set_theme(theme);
    ctx.set_zoom_factor(settings.ui_scale);
}

#[cfg(test)]
mod tests;
