//! A model's measures over time. Each has a plot of its own, since their sizes have nothing in common.

use egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, PlotPoints};
use life_sim::Curve;
use life_sim::source::rounded_text;

use super::{plot, round_marks};
use crate::ui::Palette;
use crate::ui::text::grouped;

/// With less room than this for each plot, in points, the row of them scrolls.
const NARROWEST: f32 = 170.0;

/// A curve that varies by less than this share of its size is drawn as level, so that rounding does not look like a trend.
const LEAST_SPREAD: f64 = 0.005;

pub(super) fn show(ui: &mut Ui, curves: &[Curve]) {
    let (room, gap) = (ui.available_size(), 12.0);
    let width = ((room.x + gap) / curves.len() as f32 - gap).floor().max(NARROWEST);
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = gap;
            for curve in curves {
                ui.allocate_ui(vec2(width, room.y), |ui| ui.vertical(|ui| one(ui, curve, width)));
            }
        });
    });
}

fn one(ui: &mut Ui, curve: &Curve, width: f32) {
    let (palette, name) = (Palette::of(ui), curve.name.replace('_', " "));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add(Label::new(RichText::new(&name).size(13.0).weak()).truncate());
        let latest = curve.points.last().map_or_else(String::new, |(_, value)| rounded_text(*value));
        ui.add(Label::new(RichText::new(latest).size(13.0)).truncate());
    });
    let values = || curve.points.iter().map(|(_, value)| *value);
    let [low, high] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(0.0));
    let (middle, size) = (low / 2.0 + high / 2.0, low.abs().max(high.abs()));
    let margin = if size == 0.0 { 1.0 } else { size * LEAST_SPREAD };
    let label = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { position, .. } => {
            Some(format!("{}\ngeneration {}", rounded_text(position.y), grouped(position.x as u128)))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let axis = AxisHints::new_y().formatter(|mark: GridMark, _| rounded_text(mark.value));
    // Crowded points make sharp turns, at which a thick line grows spikes.
    let thickness = if curve.points.len() as f32 > width / 4.0 { 1.0 } else { 1.5 };
    let points = curve.points.iter().map(|&(generation, value)| [generation as f64, value]);
    plot(ui, ("measure", &curve.name))
        .width(width)
        .include_x(curve.points.first().map_or(0.0, |(first, _)| *first as f64) + 10.0)
        .include_y(middle - margin)
        .include_y(middle + margin)
        .y_grid_spacer(|input| round_marks(input, f64::MIN_POSITIVE))
        .custom_y_axes(vec![axis.label_spacing(8.0..=10.0).min_thickness(30.0)])
        .label_formatter(label)
        .show(ui, |plot| {
            plot.line(Line::new(name, PlotPoints::from_iter(points)).color(palette.accent).width(thickness))
        });
}
