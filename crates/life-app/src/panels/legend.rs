//! The legend in a corner of the world: which field is shown, what its colours mean, and the value under the pointer.

use egui::{Align2, Area, Color32, FontId, Id, Mesh, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};
use life_sim::source::ColorScale;
use life_sim::{Frame, Point};

use crate::action::{Action, Actions};
use crate::shortcut::Shortcut;
use crate::ui::Palette;
use crate::ui::text::significant;
use crate::ui::widgets::card;
use crate::view::colour;

pub(super) const WIDTH: f32 = 168.0;
const BAR_HEIGHT: f32 = 12.0;
/// The bar blends between this many of the palette's colours.
const STOPS: u32 = 33;

pub(crate) fn show(ctx: &egui::Context, canvas: Rect, frame: &Frame, pointer: Option<Point>, actions: &mut Actions) {
    let Some(shown) = frame.field else { return };
    let (fields, corner) = (frame.rule.fields(), canvas.shrink(10.0).right_top());
    let area = Area::new(Id::unique("legend")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false);
    // With nothing to choose, strokes go through it to the world.
    area.interactable(fields.len() > 1).show(ctx, |ui| {
        ui.set_width(WIDTH);
        card(ui, |ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(2.0, 4.0), 18.0);
            ui.spacing_mut().button_padding.y = 1.0;
            ui.horizontal_wrapped(|ui| match fields {
                [only] => drop(ui.add(egui::Label::new(RichText::new(&only.name).strong()).truncate())),
                _ => choices(ui, frame, shown, actions),
            });
            bar(ui, fields[shown].scale, pointer.and_then(|cell| value_at(frame, cell)));
        });
    });
}

fn choices(ui: &mut Ui, frame: &Frame, shown: usize, actions: &mut Actions) {
    for (index, field) in frame.rule.fields().iter().enumerate() {
        let tooltip = format!("Show {}  ({})", field.name, Shortcut::NextField.keys(ui));
        if ui.selectable_label(index == shown, &field.name).on_hover_text(tooltip).clicked() {
            actions.push(Action::ShowField(field.name.clone()));
        }
    }
}

/// The shown field's value in a cell; zoomed out, its mean over the pixel.
fn value_at(frame: &Frame, cell: Point) -> Option<f32> {
    let raster = frame.raster.as_ref().filter(|_| frame.shown_area.contains(cell))?;
    let (pixels, shrink) = (raster.viewport().pixels, raster.viewport().shrink);
    let pixel = Some(Point::new(cell.x >> shrink, cell.y >> shrink)).filter(|pixel| pixels.contains(*pixel))?;
    let Point { x, y } = pixel - pixels.origin();
    Some(raster.field()?[y as usize * pixels.width as usize + x as usize])
}

fn bar(ui: &mut Ui, scale: ColorScale, value: Option<f32>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT + 18.0), Sense::hover());
    let (bar, painter, palette) = (rect.with_max_y(rect.top() + BAR_HEIGHT), ui.painter(), Palette::of(ui));
    let mut mesh = Mesh::default();
    for (stop, color) in (0..STOPS).zip(scale.gradient().spread(STOPS as usize)) {
        let x = egui::lerp(bar.x_range(), stop as f32 / (STOPS - 1) as f32);
        [bar.top(), bar.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), colour(color.0)));
    }
    (0..2 * STOPS - 2).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    painter.add(Shape::mesh(mesh));
    painter.rect_stroke(bar, 0.0, (1.0, palette.line), egui::StrokeKind::Outside);

    let number = |align: Align2, value: f32, ink| {
        painter.text(align.pos_in_rect(&rect), align, significant(value.into()), FontId::proportional(12.0), ink);
    };
    number(Align2::LEFT_BOTTOM, scale.range().0, palette.weak);
    number(Align2::RIGHT_BOTTOM, scale.range().1, palette.weak);
    if let Some(value) = value {
        number(Align2::CENTER_BOTTOM, value, palette.text);
        let x = egui::lerp(bar.x_range(), scale.share(value));
        for stroke in [Stroke::new(4.0, Color32::BLACK), Stroke::new(2.0, Color32::WHITE)] {
            painter.vline(x, bar.y_range().expand(2.0), stroke);
        }
    }
}
