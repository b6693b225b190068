//! Running, stepping, the timeline and the speed.

use egui::{Align, Label, Layout, RichText, Sense, Slider, SliderClamping, Ui, vec2};
use life_sim::{Command, Frame, Request, Speed, Status};

use super::menus::divider;
use super::{bind, shortcut_button, shortcut_icon};
use crate::action::{Action, Actions};
use crate::shortcut::Shortcut;
use crate::state::SpeedStep;
use crate::ui::text::grouped;
use crate::ui::widgets::{brighten_rail, from_left, from_right};
use crate::ui::{Icon, Palette};

pub(crate) fn show(ui: &mut Ui, frame: &Frame, speed: Speed, actions: &mut Actions) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        shortcut_icon(ui, actions, Shortcut::Reset, Icon::RESET, false);
        shortcut_icon(ui, actions, Shortcut::Back, Icon::BACK, false);
        play_button(ui, frame, actions);
        shortcut_icon(ui, actions, Shortcut::Step, Icon::STEP, false);
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 8.0;
        from_right(ui, |ui| {
            speed_slider(ui, speed, actions);
            divider(ui);
            shortcut_button(ui, actions, Shortcut::GoTo, "Go to…");
            from_left(ui, |ui| timeline(ui, frame, actions));
        });
    });
}

fn play_button(ui: &mut Ui, frame: &Frame, actions: &mut Actions) {
    let (rect, response) = ui.allocate_exact_size(vec2(44.0, 30.0), Sense::CLICK);
    let palette = Palette::of(ui);
    let fill = palette.accent.lerp_to_gamma(palette.text, if response.hovered() { 0.25 } else { 0.0 });
    ui.painter().rect_filled(rect, 15.0, fill);
    let busy = frame.running || matches!(frame.status, Status::GoingTo(_));
    if busy { Icon::PAUSE } else { Icon::PLAY }.paint(ui.painter(), rect.center(), palette.on_accent);
    bind(response, actions, Shortcut::TogglePause);
}

/// A slider with no number, this wide.
fn rail(ui: &mut Ui, slider: Slider<'_>, width: f32) -> egui::Response {
    let contents = |ui: &mut Ui| {
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (width.max(10.0), 18.0);
        brighten_rail(ui);
        ui.add(slider.show_value(false).smart_aim(false).clamping(SliderClamping::Edits))
    };
    ui.scope(contents).inner
}

fn timeline(ui: &mut Ui, frame: &Frame, actions: &mut Actions) {
    let (first, last) = frame.timeline.clone().into_inner();
    let heading_for = if let Status::GoingTo(target) = frame.status { target } else { frame.generation };
    let before = heading_for.clamp(first, last);
    let mut generation = before;
    let slider = Slider::new(&mut generation, first..=last.max(first.saturating_add(1)));
    let response = ui.add_enabled_ui(first < last, |ui| rail(ui, slider, ui.available_width())).inner;
    if response.changed() && generation != before {
        actions.push(Command::GoTo(generation));
    } else if response.drag_started() {
        actions.push(Request::Pause);
    }
    response.on_hover_text(format!("Drag through the run: generations {} to {}", grouped(first), grouped(last)));
}

/// Laid out from the right.
fn speed_slider(ui: &mut Ui, speed: Speed, actions: &mut Actions) {
    let size = vec2(84.0, 24.0);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(RichText::new(SpeedStep::describe(speed)).size(13.0)).truncate());
    });
    let mut step = SpeedStep::nearest(speed);
    let response = rail(ui, Slider::new(&mut step.0, 0..=SpeedStep::LAST.0), 120.0);
    if response.on_hover_text("Speed  (PageUp and PageDown)").changed() {
        actions.push(Action::SetSpeed(step.speed()));
    }
    ui.label(RichText::new("Speed").size(13.0).weak());
}
