//! The rail of tools, and the options of the chosen one.

use egui::{DragValue, Popup, Response, ScrollArea, Ui};
use life_sim::State;

use super::menus::divider;
use super::{action_button, action_icon, bind};
use crate::bench::{Action, Bench};
use crate::edit::{MAX_BRUSH, Tool};
use crate::ui::Icon;
use crate::ui::text::{capitalised, grouped};
use crate::ui::widgets::{icon_button, paint_swatch, picture_button};
use crate::view::colour;

const TOOL_SIDE: f32 = 32.0;
const SWATCH_SIDE: f32 = 24.0;

/// A rule with more states than this shows them in a pop-up.
const MOST_INLINE_STATES: usize = 6;

const TOOLS: [(Tool, Action, Icon); 7] = [
    (Tool::Draw, Action::Draw, Icon::PENCIL),
    (Tool::Line, Action::Line, Icon::LINE),
    (Tool::Rectangle, Action::Rectangle, Icon::RECTANGLE),
    (Tool::Flood, Action::Flood, Icon::BUCKET),
    (Tool::Select, Action::Select, Icon::SELECT),
    (Tool::Pan, Action::Pan, Icon::PAN),
    (Tool::Inspect, Action::Inspect, Icon::WHY),
];

pub(super) fn rail(ui: &mut Ui, bench: &mut Bench) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().show(ui, |ui| {
        for (tool, action, icon) in TOOLS {
            bind(icon_button(ui, icon, TOOL_SIDE, *bench.editor.tool() == tool), bench, action);
        }
        ui.separator();
        for (index, species) in bench.tool_species().iter().enumerate() {
            let tool = Tool::Agent(species.name().to_owned());
            let button = picture_button(ui, TOOL_SIDE, *bench.editor.tool() == tool, |ui, rect, _| {
                bench.sprites.portrait(ui.painter(), species, rect.shrink(4.0));
            });
            let key = if index < 8 { format!("  ({})", index + 2) } else { String::new() };
            if button.on_hover_text(format!("Place or remove: {}{key}", species.name())).clicked() {
                bench.choose_tool(tool);
            }
        }
    });
}

pub(super) fn options(ui: &mut Ui, bench: &mut Bench) {
    let tool = bench.editor.tool().clone();
    if bench.editor.floating.is_some() {
        turn_and_flip(ui, bench);
        advice(ui, "Click to place, Escape to cancel");
    } else if tool.paints() {
        palette(ui, bench);
        if tool != Tool::Flood {
            divider(ui);
            ui.weak("Brush ");
            let brush = ui.add(DragValue::new(&mut bench.editor.brush).range(1..=MAX_BRUSH).speed(0.1));
            brush.on_hover_text("The brush's width in cells  ([ and ])");
        }
        if tool == Tool::Rectangle {
            ui.add_space(6.0);
            ui.checkbox(&mut bench.editor.solid_rectangles, "Solid");
        }
    } else if let (Tool::Select, Some(area)) = (&tool, bench.editor.selection) {
        for (action, icon) in [
            (Action::Cut, Icon::CUT),
            (Action::Copy, Icon::COPY),
            (Action::ClearInside, Icon::BIN),
            (Action::FillSelection, Icon::DICE),
        ] {
            action_icon(ui, bench, action, icon, false);
        }
        turn_and_flip(ui, bench);
        action_button(ui, bench, Action::Identify, "Identify");
        advice(ui, &format!("{} × {}", grouped(area.width), grouped(area.height)));
    } else {
        advice(ui, &usage(&tool));
    }
}

fn usage(tool: &Tool) -> String {
    match tool {
        Tool::Agent(species) => {
            format!("{}: click to place or remove, drag to strew", capitalised(species))
        }
        Tool::Inspect => "Point to ask why; click to hold a cell or an agent".to_owned(),
        Tool::Select => "Drag to select; drag the selection to move it".to_owned(),
        _ => "Drag to move the view".to_owned(),
    }
}

fn advice(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.add(egui::Label::new(egui::RichText::new(text).size(13.0).weak()).truncate());
}

fn turn_and_flip(ui: &mut Ui, bench: &mut Bench) {
    action_icon(ui, bench, Action::TurnLeft, Icon::TURN_LEFT, false);
    action_icon(ui, bench, Action::TurnRight, Icon::TURN_RIGHT, false);
    action_icon(ui, bench, Action::FlipAcross, Icon::FLIP_ACROSS, false);
    action_icon(ui, bench, Action::FlipDown, Icon::FLIP_DOWN, false);
}

fn palette(ui: &mut Ui, bench: &mut Bench) {
    let next = ui.selectable_label(bench.editor.state.is_none(), "Next");
    if next.on_hover_text("A click gives a cell its next state, and a drag paints state 1").clicked() {
        bench.editor.state = None;
    }
    let states = bench.frame.rule.states().len();
    let mut all = |ui: &mut Ui| {
        for state in (0..states).map(|state| state as State) {
            if state_button(ui, bench, state).clicked() {
                bench.editor.state = Some(state);
            }
        }
    };
    if states <= MOST_INLINE_STATES {
        return all(ui);
    }
    let opener = ui.button(format!("{states} states…"));
    Popup::menu(&opener).show(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ui.set_max_width(16.0 * SWATCH_SIDE);
        ui.horizontal_wrapped(all);
    });
    if let Some(state) = bench.editor.state {
        state_button(ui, bench, state);
    }
}

fn state_button(ui: &mut Ui, bench: &Bench, state: State) -> Response {
    let info = &bench.frame.rule.states()[usize::from(state)];
    let chosen = bench.editor.state == Some(state);
    let button = picture_button(ui, SWATCH_SIDE, false, |ui, rect, ink| {
        paint_swatch(ui, rect.shrink(4.0), colour(info.color.0));
        if chosen {
            ui.painter().rect_stroke(rect.shrink(1.0), 5.0, (1.5, ink), egui::StrokeKind::Inside);
        }
    });
    button.on_hover_text(format!("Paint with {}", info.name))
}
