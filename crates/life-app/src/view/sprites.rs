//! Agents on the screen: figures when close, dots when far.

use std::collections::HashMap;

use egui::emath::Rot2;
use egui::{Color32, Mesh, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2};
use life_sim::agents::Figure;
use life_sim::{AgentMark, Species};

use super::colour;
use super::figures::{self, Facing};
use crate::edit::Camera;

/// Smaller figures, in pixels, cannot be made out.
const FIGURES_FROM: f32 = 11.0;

/// Dots are at least this many points wide.
const SMALLEST_DOT: f32 = 4.0;

/// Pictures pile up only when zooming or editing colours, and are quick to make again.
const MOST_KEPT: usize = 256;

const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Pictures of figures, each made at the size at which it is shown.
#[derive(Default)]
pub(crate) struct Sprites(HashMap<(Figure, Color32, usize), TextureHandle>);

impl Sprites {
    /// Call between frames: a texture that is dropped after it was painted would not be drawn again.
    pub(crate) fn trim(&mut self) {
        if self.0.len() > MOST_KEPT {
            self.0.clear();
        }
    }

    fn texture(&mut self, painter: &Painter, figure: Figure, body: Color32, points: f32) -> TextureId {
        let side = ((points * painter.pixels_per_point()).round() as usize).clamp(4, 192);
        let make =
            || painter.ctx().load_texture("figure", figures::picture(figure, body, side), TextureOptions::LINEAR);
        self.0.entry((figure, body, side)).or_insert_with(make).id()
    }

    /// One member of a species, for a button or a list.
    pub(crate) fn portrait(&mut self, painter: &Painter, species: &Species, rect: Rect) {
        let look = species.look();
        let texture = self.texture(painter, look.figure, colour(look.color), rect.width());
        painter.image(texture, rect, WHOLE, Color32::WHITE);
    }

    pub(super) fn paint<'a>(
        &mut self,
        painter: &Painter,
        camera: &Camera,
        species: &Species,
        agents: impl Iterator<Item = &'a AgentMark>,
    ) {
        let (look, size) = (species.look(), (camera.cell_size() as f32 * 1.15).max(SMALLEST_DOT));
        let figure = if size * painter.pixels_per_point() < FIGURES_FROM { Figure::Circle } else { look.figure };
        let scale = painter.pixels_per_point();
        let size = (size * scale).round() / scale;
        let mut mesh = Mesh::with_texture(self.texture(painter, figure, colour(look.color), size));
        for agent in agents {
            let centre = camera.centre_of(agent.at);
            let ahead = camera.centre_of(agent.at + agent.heading.offset()) - centre;
            let facing = figures::facing(figure);
            let mirrored = facing == Facing::Mirrored && ahead.x < 0.0;
            let uv = if mirrored { Rect::from_min_max(WHOLE.right_top(), WHOLE.left_bottom()) } else { WHOLE };
            // On whole pixels, so that the figure stays sharp.
            let corner = ((centre - Vec2::splat(size / 2.0)) * scale).round() / scale;
            mesh.add_rect_with_uv(Rect::from_min_size(corner, Vec2::splat(size)), uv, Color32::WHITE);
            if facing == Facing::Turned {
                let turn = Rot2::from_angle(ahead.angle());
                mesh.vertices
                    .iter_mut()
                    .rev()
                    .take(4)
                    .for_each(|corner| corner.pos = centre + turn * (corner.pos - centre));
            }
        }
        painter.add(mesh);
    }
}
