//! The middle of the window: the world, and the pointer on it.

use egui::{CentralPanel, CursorIcon, Event, Painter, PointerButton, Pos2, Sense, Ui};
use life_sim::Point;

use crate::bench::Bench;
use crate::edit::{Press, Tool, shapes};
use crate::panels::notices;
use crate::view::{Special, WorldView, colour, ink_on, marks};

/// How much one notch of the wheel zooms.
const ZOOM_A_NOTCH: f64 = 1.25;

/// With cells narrower than this many pixels, a slip of the hand would draw across miles of the world.
const NARROWEST_EDITABLE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grip {
    Pan,
    Tool,
}

#[derive(Default)]
pub(crate) struct Canvas {
    world: WorldView,
    /// The button that went down on the world and is still held.
    held: Option<(PointerButton, Grip)>,
    pointer: Pos2,
}

impl Canvas {
    pub(crate) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        CentralPanel::no_frame().show(ui, |ui| {
            let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
            let hexagons = bench.settings.hexagons && bench.frame.rule.rule().neighbourhood().is_hexagonal();
            bench.camera.set_screen(response.rect, ui.pixels_per_point(), hexagons);
            bench.steer_camera();

            // A press that closes a menu or grabs a panel's edge is not meant for the world.
            let free = bench.dialog.is_none() && !ui.any_popup_open() && !ui.dragging_something_else(response.id);
            let hovered = free && response.contains_pointer();
            for event in ui.input(|input| input.events.clone()) {
                self.handle(&event, hovered, bench);
            }
            let cell = (hovered || self.held.is_some()).then(|| bench.camera.cell_at(self.pointer));
            bench.pointer = cell;
            bench.attention.pointed =
                cell.filter(|cell| bench.frame.topology.extent().contains(*cell)).or(bench.attention.pointed);
            if cell.is_some() {
                ui.set_cursor_icon(self.cursor(bench));
            }

            self.world.update(ui, &bench.frame, bench.frame_number, bench.settings.coloring);
            self.world.paint(&painter, &bench.camera, &bench.frame, &bench.settings, &mut bench.sprites);
            if bench.screenshot.is_some() {
                let mailbox = bench.mailbox();
                let deliver = move |picture| mailbox.post(|bench| bench.save_screenshot(picture));
                Special::Screenshot(Box::new(deliver)).add_to(&painter);
            }
            self.paint_tool(&painter, bench, cell);
            paint_attention(&painter, bench);
        });
        notices::show(ui, bench);
    }

    fn handle(&mut self, event: &Event, hovered: bool, bench: &mut Bench) {
        match *event {
            Event::PointerMoved(pos) => self.move_to(pos, bench),
            Event::MouseWheel { delta, .. } if hovered => {
                bench.zoom(self.pointer, ZOOM_A_NOTCH.powf(delta.y.into()));
                if delta.x != 0.0 {
                    bench.pan(egui::vec2(delta.x * 24.0, 0.0));
                }
            }
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.move_to(pos, bench);
                if pressed && hovered && self.held.is_none() {
                    self.press(button, modifiers.shift, bench);
                } else if let Some((_, Grip::Tool)) = self.held.take_if(|(held, _)| !pressed && *held == button) {
                    let effects = bench.editor.release();
                    bench.take_effects(effects);
                }
            }
            _ => {}
        }
    }

    fn press(&mut self, button: PointerButton, shift: bool, bench: &mut Bench) {
        let tool = bench.editor.floating.is_none().then(|| bench.editor.tool());
        if button == PointerButton::Middle || tool == Some(&Tool::Pan) {
            self.held = Some((button, Grip::Pan));
        } else if tool.is_some_and(|tool| tool.paints() || matches!(tool, Tool::Agent(_)))
            && bench.camera.cell_pixels() < NARROWEST_EDITABLE
        {
            bench.messages.info("Zoom in to draw");
        } else {
            self.held = Some((button, Grip::Tool));
            let press =
                Press { cell: bench.camera.cell_at(self.pointer), erase: button == PointerButton::Secondary, shift };
            let effects = bench.editor.press(press);
            bench.take_effects(effects);
        }
    }

    fn move_to(&mut self, pos: Pos2, bench: &mut Bench) {
        let moved = pos - std::mem::replace(&mut self.pointer, pos);
        match self.held {
            Some((_, Grip::Pan)) => bench.pan(moved),
            Some((_, Grip::Tool)) => {
                let shift = bench.ctx.input(|input| input.modifiers.shift);
                let effects = bench.editor.drag_to(bench.camera.cell_at(pos), shift);
                bench.take_effects(effects);
            }
            None => {}
        }
    }

    fn cursor(&self, bench: &Bench) -> CursorIcon {
        let on_selection = bench.editor.selection.zip(bench.pointer).is_some_and(|(area, cell)| area.contains(cell));
        match bench.editor.tool() {
            _ if matches!(self.held, Some((_, Grip::Pan))) => CursorIcon::Move,
            Tool::Pan => CursorIcon::Move,
            Tool::Select if on_selection && self.held.is_none() => CursorIcon::Move,
            Tool::Inspect | Tool::Agent(_) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }

    /// The selection, and what the next press or release would do.
    fn paint_tool(&mut self, painter: &Painter, bench: &Bench, pointer: Option<Point>) {
        let (camera, editor) = (&bench.camera, &bench.editor);
        if let Some(area) = editor.selection {
            marks::selection(painter, camera, area);
        }
        if let Some((floating, area)) =
            editor.hovering(pointer.unwrap_or_else(|| camera.cell_at(camera.canvas().center())))
        {
            self.world.paint_floating(painter, camera, &bench.frame, floating.cells(), area);
            return marks::selection(painter, camera, area);
        }
        let state_colour =
            |state: usize| bench.frame.rule.states().get(state).map_or(marks::SELECTION, |state| colour(state.color.0));
        marks::tint(painter, camera, editor.sketch(), state_colour(editor.pointer_state().into()).gamma_multiply(0.8));
        let brush = match editor.tool() {
            Tool::Draw | Tool::Line | Tool::Rectangle => editor.brush,
            Tool::Flood | Tool::Agent(_) => 1,
            Tool::Select | Tool::Pan | Tool::Inspect => return,
        };
        let under_brush =
            shapes::brushed(pointer, brush).into_iter().filter(|cell| bench.frame.topology.extent().contains(*cell));
        marks::tint(painter, camera, under_brush, ink_on(state_colour(0)).gamma_multiply(0.22));
    }
}

fn paint_attention(painter: &Painter, bench: &Bench) {
    if let Some(explanation) = bench.frame.explanation.as_ref().filter(|_| bench.is_inspecting()) {
        if bench.attention.pinned.is_some() || bench.pointer.is_some() {
            let neighbours = explanation.neighbours.iter().map(|&(dx, dy, _)| Point::new(dx.into(), dy.into()));
            let cells = neighbours.filter_map(|offset| bench.frame.topology.resolve(explanation.at + offset));
            marks::tint(painter, &bench.camera, cells, marks::ATTENTION.gamma_multiply(0.2));
        }
        marks::frame_cell(painter, &bench.camera, explanation.at);
    }
    if let Some(agent) = &bench.frame.followed {
        marks::ring_agent(painter, &bench.camera, agent.at, agent.target);
    }
}
