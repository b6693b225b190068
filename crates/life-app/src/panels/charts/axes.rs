//! What all plots have in common: their frame, their axes and their colours.

use std::ops::RangeInclusive;

use egui::{Color32, FontId, RichText, TextStyle, Ui, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Placement, Plot};
use life_sim::source::{round_up, rounded_text};

use crate::ui::Palette;
use crate::view::colour;

const TEXT_SIZE: f32 = 11.5;
/// The room, in points, that the numbers and the title of an axis take.
const AXIS_ALONG: f32 = 30.0;
const AXIS_UP: f32 = 42.0;

/// Values that vary by less than this share of their size are drawn as level, so that rounding does not look like a trend.
const LEAST_SPREAD: f64 = 0.005;

pub(super) fn font() -> FontId {
    FontId::proportional(TEXT_SIZE)
}

/// How strongly a run is drawn when this many have come after it.
pub(super) fn faintness(later_runs: usize) -> f32 {
    0.38 * 0.75f32.powi(later_runs as i32 - 1)
}

/// The values along one side of a plot.
pub(super) struct Range {
    ends: [f64; 2],
    is_whole: bool,
}

impl Range {
    pub(super) fn of(values: impl Iterator<Item = f64>) -> Self {
        let (mut low, mut high, mut is_whole) = (f64::INFINITY, f64::NEG_INFINITY, true);
        for value in values {
            (low, high, is_whole) = (low.min(value), high.max(value), is_whole && value.fract() == 0.0);
        }
        let (middle, size) = (low / 2.0 + high / 2.0, low.abs().max(high.abs()));
        if size == 0.0 || low > high {
            return Self { ends: [0.0, 1.0], is_whole };
        }
        let margin = if is_whole && low == high { 1.0 } else { 0.0f64 }.max(size * LEAST_SPREAD);
        Self { ends: [low.min(middle - margin), high.max(middle + margin)], is_whole }
    }

    pub(super) const fn new(low: f64, high: f64, is_whole: bool) -> Self {
        Self { ends: [low, high], is_whole }
    }

    pub(super) const fn whole(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }

    /// Reaching higher by about this many points, up a plot that fills `ui`.
    pub(super) fn with_headroom(mut self, ui: &Ui, points: f32) -> Self {
        self.ends[1] += self.length() * f64::from(points / (ui.available_height() - AXIS_ALONG - points).max(40.0));
        self
    }

    pub(super) fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    /// Marks at multiples of 1, 2 or 5 times a power of ten, no more than about `most` of them.
    fn marks(&self, most: f32) -> impl Fn(GridInput) -> Vec<GridMark> + use<> {
        let closest = if self.is_whole { 1.0 } else { f64::MIN_POSITIVE };
        move |GridInput { bounds: (low, high), .. }| {
            let rough = ((high - low) / f64::from(most.clamp(3.0, 9.0))).max(closest);
            let step_size = round_up(rough, &[2.0, 5.0]);
            let marks = (0..11).map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size);
            marks.filter(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
        }
    }
}

/// A plot that fills `ui` and always shows the whole of both ranges.
pub(super) fn plot<'a>(ui: &mut Ui, (along, title): (&Range, &str), up: &Range, axes: Vec<AxisHints<'a>>) -> Plot<'a> {
    ui.style_mut().text_styles.insert(TextStyle::Body, font());
    let size = ui.available_size() - vec2(AXIS_UP * axes.len() as f32, AXIS_ALONG);
    // A label at the very end would be cut off, and 5k would read as 5.
    let text = |mark: GridMark, range: &RangeInclusive<f64>| match mark.value > egui::lerp(range.clone(), 0.97) {
        true => String::new(),
        false => mark_text(mark.value, mark.step_size),
    };
    let axis = AxisHints::new_x().formatter(text).label_spacing(10.0..=12.0).min_thickness(AXIS_ALONG);
    let title = RichText::new(shortened(ui, title, size.x + AXIS_UP)).color(Palette::of(ui).weak);
    Plot::new("plot")
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .set_margin_fraction(vec2(0.02, 0.05))
        .include_x(along.ends[0])
        .include_x(along.ends[1])
        .include_y(up.ends[0])
        .include_y(up.ends[1])
        .x_grid_spacer(along.marks(size.x / 44.0))
        .y_grid_spacer(up.marks(size.y / 20.0))
        .grid_color(Palette::of(ui).line)
        .custom_x_axes(vec![axis.label(title)])
        .custom_y_axes(axes)
        .min_size(vec2(40.0, 40.0))
}

/// The length that the title of an upright axis may have, in a plot that fills `ui`.
pub(super) fn room_for_title(ui: &Ui) -> f32 {
    ui.available_height() - AXIS_ALONG + 12.0
}

/// An upright axis that has `factor` for each 1 of the plot. It is in `ink` if it belongs to one line.
/// `index` counts the axes of the plot: the first is on the left.
pub(super) fn axis_up<'a>(
    ui: &Ui,
    index: usize,
    title: &str,
    ink: Option<Color32>,
    factor: f64,
    is_whole: bool,
) -> AxisHints<'a> {
    // The numbers of a third axis would touch the title of the second.
    let gap = if index > 1 { "   " } else { "" };
    let text = move |mark: GridMark, _: &RangeInclusive<f64>| match mark.value * factor {
        value if is_whole && (value - value.round()).abs() > 1e-9 * value.abs() => String::new(),
        value => format!("{gap}{}", mark_text(value, mark.step_size * factor)),
    };
    let title = RichText::new(shortened(ui, title, room_for_title(ui))).color(ink.unwrap_or(Palette::of(ui).weak));
    let axis = AxisHints::new_y().formatter(text).label_spacing(8.0..=10.0).min_thickness(AXIS_UP).label(title);
    let side = if index == 0 { Placement::LeftBottom } else { Placement::RightTop };
    ink.into_iter().fold(axis.placement(side), AxisHints::tick_label_color)
}

/// The number at a mark, as `2.5k` where that loses none of its digits.
fn mark_text(value: f64, step: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|(size, _)| value.abs() >= *size && step >= size / 4.0) {
        _ if value.abs() >= 1e12 => format!("{:e}", format!("{value:.3e}").parse().unwrap_or(value)),
        Some((size, unit)) => rounded_text(value / size) + unit,
        None => rounded_text(value),
    }
}

pub(super) fn width_of(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font(), Color32::PLACEHOLDER).size().x
}

fn shortened(ui: &Ui, text: &str, room: f32) -> String {
    let share = room / width_of(ui, text);
    let kept = ((text.chars().count() as f32 * share) as usize).saturating_sub(1);
    if share >= 1.0 { text.to_owned() } else { text.chars().take(kept).chain(['…']).collect() }
}

/// A line's colour, moved away from the plot's background if it is too close to show.
pub(super) fn legible(ui: &Ui, color: [u8; 3]) -> Color32 {
    let (palette, own) = (Palette::of(ui), colour(color));
    let lack = 0.45 - (own.intensity() - palette.sunken.intensity()).abs();
    own.lerp_to_gamma(palette.text, (1.5 * lack).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_short_and_exact() {
        let marks = [(0.0, 500.0), (1250.0, 1250.0), (10_020.0, 20.0), (0.1 + 0.2, 0.1), (-3e6, 1e6), (2.5e14, 5e13)];
        assert_eq!(marks.map(|(value, step)| mark_text(value, step)), ["0", "1.25k", "10020", "0.3", "-3M", "2.5e14"]);
    }
}
