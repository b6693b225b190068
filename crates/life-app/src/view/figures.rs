//! What each kind of agent looks like, as a few simple parts in a square from -1 to 1.

use egui::{Color32, ColorImage, Vec2, vec2};
use life_sim::agents::Figure;

use self::Ink::{Body, Dark, Light, Skin};
use self::Part::{Bar, Oval, Wedge};

#[derive(Clone, Copy)]
enum Part {
    /// The centre, then both radii.
    Oval(f32, f32, f32, f32),
    /// Both ends, then half the thickness.
    Bar(f32, f32, f32, f32, f32),
    /// Three corners, clockwise.
    Wedge([(f32, f32); 3]),
}

#[derive(Clone, Copy)]
enum Ink {
    Body,
    Dark,
    Light,
    Skin,
}

/// Later parts cover earlier ones. Figures that have a direction face right.
type Drawing = &'static [(Ink, Part)];

const WOOLLY: Drawing = &[
    (Skin, Bar(-0.42, 0.3, -0.42, 0.76, 0.08)),
    (Skin, Bar(0.18, 0.3, 0.18, 0.76, 0.08)),
    (Body, Oval(-0.56, -0.02, 0.32, 0.32)),
    (Body, Oval(-0.32, -0.3, 0.32, 0.32)),
    (Body, Oval(0.1, -0.3, 0.32, 0.32)),
    (Body, Oval(-0.32, 0.2, 0.32, 0.3)),
    (Body, Oval(0.14, 0.16, 0.36, 0.34)),
    (Skin, Oval(0.6, -0.16, 0.29, 0.25)),
    (Body, Oval(0.46, -0.42, 0.2, 0.16)),
    (Dark, Oval(0.66, -0.2, 0.06, 0.06)),
];

const CANINE: Drawing = &[
    (Body, Wedge([(-0.68, -0.9), (-0.08, -0.4), (-0.68, 0.0)])),
    (Body, Wedge([(0.68, -0.9), (0.68, 0.0), (0.08, -0.4)])),
    (Body, Oval(0.0, -0.08, 0.68, 0.48)),
    (Body, Wedge([(-0.9, 0.1), (0.0, -0.5), (0.0, 0.82)])),
    (Body, Wedge([(0.9, 0.1), (0.0, 0.82), (0.0, -0.5)])),
    (Body, Bar(0.0, -0.3, 0.0, 0.6, 0.2)),
    (Light, Oval(0.0, 0.52, 0.25, 0.34)),
    (Dark, Oval(0.0, 0.6, 0.15, 0.12)),
    (Dark, Bar(-0.42, -0.12, -0.2, 0.02, 0.08)),
    (Dark, Bar(0.42, -0.12, 0.2, 0.02, 0.08)),
];

const FELINE: Drawing = &[
    (Body, Oval(-0.56, -0.54, 0.28, 0.3)),
    (Body, Oval(0.56, -0.54, 0.28, 0.3)),
    (Body, Oval(0.0, 0.1, 0.82, 0.74)),
    (Light, Oval(0.0, 0.48, 0.38, 0.3)),
    (Dark, Wedge([(-0.17, 0.26), (0.17, 0.26), (0.0, 0.5)])),
    (Dark, Oval(-0.31, -0.04, 0.1, 0.1)),
    (Dark, Oval(0.31, -0.04, 0.1, 0.1)),
    (Dark, Bar(0.0, -0.6, 0.0, -0.28, 0.06)),
    (Dark, Bar(-0.76, 0.22, -0.54, 0.24, 0.05)),
    (Dark, Bar(0.76, 0.22, 0.54, 0.24, 0.05)),
];

const INSECT: Drawing = &[
    (Body, Bar(-0.4, -0.68, 0.36, 0.68, 0.05)),
    (Body, Bar(-0.4, 0.68, 0.36, -0.68, 0.05)),
    (Body, Bar(0.0, -0.76, 0.0, 0.76, 0.05)),
    (Body, Bar(0.55, 0.0, 0.86, -0.3, 0.04)),
    (Body, Bar(0.55, 0.0, 0.86, 0.3, 0.04)),
    (Body, Oval(-0.52, 0.0, 0.38, 0.29)),
    (Body, Oval(0.02, 0.0, 0.26, 0.19)),
    (Body, Oval(0.46, 0.0, 0.24, 0.23)),
];

const BIRD: Drawing = &[
    (Body, Wedge([(-0.4, -0.9), (0.46, 0.0), (-0.2, 0.0)])),
    (Body, Wedge([(-0.4, 0.9), (-0.2, 0.0), (0.46, 0.0)])),
    (Body, Wedge([(-0.86, -0.28), (-0.2, 0.0), (-0.86, 0.28)])),
    (Light, Wedge([(0.56, -0.13), (0.92, 0.0), (0.56, 0.13)])),
    (Body, Oval(0.06, 0.0, 0.6, 0.21)),
];

const FISH: Drawing = &[
    (Body, Wedge([(-0.88, -0.46), (-0.24, 0.0), (-0.88, 0.46)])),
    (Body, Wedge([(-0.14, -0.7), (0.44, -0.3), (-0.14, -0.2)])),
    (Body, Oval(0.2, 0.0, 0.68, 0.43)),
    (Dark, Oval(0.54, -0.08, 0.09, 0.09)),
];

const ARROW: Drawing = &[
    (Body, Wedge([(-0.7, -0.68), (0.88, 0.0), (-0.3, 0.02)])),
    (Body, Wedge([(-0.7, 0.68), (-0.3, -0.02), (0.88, 0.0)])),
    (Body, Bar(-0.25, 0.0, 0.6, 0.0, 0.06)),
];

const CIRCLE: Drawing = &[(Body, Oval(0.0, 0.0, 0.78, 0.78))];

/// How a figure shows where its agent is heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Facing {
    Mirrored,
    Turned,
}

fn drawing(figure: Figure) -> (Drawing, Facing) {
    match figure {
        Figure::Woolly => (WOOLLY, Facing::Mirrored),
        Figure::Canine => (CANINE, Facing::Mirrored),
        Figure::Feline => (FELINE, Facing::Mirrored),
        Figure::Fish => (FISH, Facing::Mirrored),
        Figure::Insect => (INSECT, Facing::Turned),
        Figure::Bird => (BIRD, Facing::Turned),
        Figure::Arrow => (ARROW, Facing::Turned),
        _ => (CIRCLE, Facing::Mirrored),
    }
}

pub(super) fn facing(figure: Figure) -> Facing {
    drawing(figure).1
}

impl Part {
    /// Roughly how far outside the part a point is; negative inside.
    fn distance(self, at: Vec2) -> f32 {
        let to_segment = |from: Vec2, to: Vec2| {
            let along = ((at - from).dot(to - from) / (to - from).length_sq()).clamp(0.0, 1.0);
            (at - from - (to - from) * along).length()
        };
        match self {
            Oval(x, y, rx, ry) => (((at - vec2(x, y)) / vec2(rx, ry)).length() - 1.0) * rx.min(ry),
            Bar(x1, y1, x2, y2, radius) => to_segment(vec2(x1, y1), vec2(x2, y2)) - radius,
            Wedge(corners) => {
                let sides = [0, 1, 2].map(|side| (Vec2::from(corners[side]), Vec2::from(corners[(side + 1) % 3])));
                let inside = sides.iter().all(|&(from, to)| (to - from).rot90().dot(at - from) <= 0.0);
                let nearest = sides.iter().map(|&(from, to)| to_segment(from, to)).fold(f32::MAX, f32::min);
                if inside { -nearest } else { nearest }
            }
        }
    }
}

/// The figure, `side` pixels square, with an outline that sets it off from cells of any colour.
pub(super) fn picture(figure: Figure, body: Color32, side: usize) -> ColorImage {
    let (dark, light) = (Color32::from_rgb(38, 32, 34), Color32::from_rgb(250, 246, 238));
    let outline = if body.intensity() < 0.22 { light } else { Color32::from_black_alpha(215) };
    let (parts, pixel) = (drawing(figure).0, 2.0 / side as f32);
    let cover = |distance: f32| (0.5 - distance / pixel).clamp(0.0, 1.0);
    let paint = |index: usize| {
        let at = (vec2((index % side) as f32, (index / side) as f32) + Vec2::splat(0.5)) * pixel - Vec2::splat(1.0);
        let nearest = parts.iter().map(|(_, part)| part.distance(at)).fold(f32::MAX, f32::min);
        let rim = outline.gamma_multiply(cover(nearest - (0.6 * pixel).clamp(0.06, 0.2)));
        parts.iter().fold(rim, |under, (ink, part)| {
            let colour = match ink {
                Body => body,
                Dark => dark,
                Light => light,
                Skin => Color32::from_rgb(176, 146, 126),
            };
            under.lerp_to_gamma(colour, cover(part.distance(at)))
        })
    };
    ColorImage::new([side, side], (0..side * side).map(paint).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wedge_is_wound_so_that_it_has_an_inside() {
        for (_, part) in [WOOLLY, CANINE, FELINE, INSECT, BIRD, FISH, ARROW].concat() {
            if let Wedge(corners) = part {
                let middle = corners.iter().fold(Vec2::ZERO, |sum, &corner| sum + Vec2::from(corner)) / 3.0;
                assert!(part.distance(middle) < 0.0, "{corners:?}");
            }
        }
    }
}
