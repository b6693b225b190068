//! Running, stepping, the timeline and the speed.

use egui::{Align, Label, Layout, RichText, Sense, Slider, SliderClamping, Ui, vec2};
use life_sim::{Command, Request, Status};

use super::menus::divider;
use super::{action_button, action_icon, bind};
use crate::bench::{Action, Bench, Notch};
use crate::ui::text::grouped;
use crate::ui::widgets::{brighten_rail, from_left, from_right};
use crate::ui::{Icon, Palette};

pub(super) fn show(ui: &mut Ui, bench: &mut Bench) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        action_icon(ui, bench, Action::Reset, Icon::RESET, false);
        action_icon(ui, bench, Action::Back, Icon::BACK, false);
        play_button(ui, bench);
        action_icon(ui, bench, Action::Step, Icon::STEP, false);
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 8.0;
        from_right(ui, |ui| {
            speed(ui, bench);
            divider(ui);
            action_button(ui, bench, Action::GoTo, "Go to…");
            from_left(ui, |ui| timeline(ui, bench));
        });
    });
}

fn play_button(ui: &mut Ui, bench: &mut Bench) {
    let (rect, response) = ui.allocate_exact_size(vec2(44.0, 30.0), Sense::CLICK);
    let palette = Palette::of(ui);
    let fill = palette.accent.lerp_to_gamma(palette.text, if response.hovered() { 0.25 } else { 0.0 });
    ui.painter().rect_filled(rect, 15.0, fill);
    let busy = bench.frame.running || matches!(bench.frame.status, Status::GoingTo(_));
    if busy { Icon::PAUSE } else { Icon::PLAY }.paint(ui.painter(), rect.center(), palette.on_accent);
    bind(response, bench, Action::TogglePause);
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

fn timeline(ui: &mut Ui, bench: &mut Bench) {
    let (first, last) = bench.frame.timeline.clone().into_inner();
    let heading_for = if let Status::GoingTo(target) = bench.frame.status { target } else { bench.frame.generation };
    let before = heading_for.clamp(first, last);
    let mut generation = before;
    let slider = Slider::new(&mut generation, first..=last.max(first.saturating_add(1)));
    let response = ui.add_enabled_ui(first < last, |ui| rail(ui, slider, ui.available_width())).inner;
    if response.changed() && generation != before {
        bench.send(Command::GoTo(generation));
    } else if response.drag_started() {
        bench.send(Request::Pause);
    }
    response.on_hover_text(format!("Drag through the run: generations {} to {}", grouped(first), grouped(last)));
}

/// Laid out from the right.
fn speed(ui: &mut Ui, bench: &mut Bench) {
    let size = vec2(84.0, 24.0);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(RichText::new(Notch::describe(bench.settings.speed)).size(13.0)).truncate());
    });
    let mut notch = Notch::nearest(bench.settings.speed);
    let response = rail(ui, Slider::new(&mut notch.0, 0..=Notch::LAST.0), 120.0);
    if response.on_hover_text("Speed  (PageUp and PageDown)").changed() {
        bench.settings.speed = notch.speed();
        bench.send(Request::Speed(notch.speed()));
    }
    ui.label(RichText::new("Speed").size(13.0).weak());
}
