//! Colouring by age and with trails, which need to know what each pixel held before.

use egui::Color32;
use life_sim::formats::Palette;
use life_sim::{Coloring, Raster, State, Viewport};

use super::colour;

/// Generations over which a trail fades and a cell comes of age.
const MEMORY: u8 = 64;

/// One for each age.
const SHADES: usize = MEMORY as usize + 1;

const NEWBORN: Color32 = Color32::from_rgb(255, 244, 170);
const ANCIENT: Color32 = Color32::from_rgb(64, 120, 235);

/// What each pixel held in earlier pictures.
#[derive(Default)]
pub(super) struct Colouring {
    seen: Option<(Viewport, u64)>,
    past: Vec<Past>,
}

#[derive(Clone, Copy)]
struct Past {
    state: State,
    /// The last live state, whose colour a trail has.
    last_live: State,
    /// Generations since the state changed, up to [`MEMORY`].
    age: u8,
}

impl Colouring {
    /// `states` holds a colour for each.
    pub(super) fn pixels(
        &mut self,
        raster: &Raster,
        generation: u64,
        states: &[[u8; 3]],
        by: Coloring,
    ) -> Vec<Color32> {
        let (palette, ground) = (Palette::new(states.iter().copied()), colour(states[0]));
        if by == Coloring::States {
            *self = Self::default();
            return by_state(raster, &palette);
        }
        self.remember(raster, generation);
        if by == Coloring::Age {
            let ramps = shades(states, by_age);
            let colour =
                |past: &Past| if past.state == 0 { ground } else { ramps[past.state as usize][past.age as usize] };
            return self.past.iter().map(colour).collect();
        }
        let ramps = shades(states, |colour, age| ground.lerp_to_gamma(colour, 0.5 * (1.0 - age).powi(2)));
        let mut pixels = by_state(raster, &palette);
        for (pixel, past) in pixels.iter_mut().zip(&self.past).filter(|(_, past)| past.state == 0) {
            *pixel = ramps[past.last_live as usize][past.age as usize];
        }
        pixels
    }

    fn remember(&mut self, raster: &Raster, generation: u64) {
        let viewport = raster.viewport();
        let before = self.seen.replace((viewport, generation));
        let before = before.filter(|(old, then)| old.shrink == viewport.shrink && *then <= generation);
        if before.is_none_or(|(old, _)| old != viewport) {
            self.follow_view(raster, before.map(|(old, _)| old));
        }
        let elapsed = before.map_or(0, |(_, then)| (generation - then).min(MEMORY.into()) as u8);
        for (past, &state) in self.past.iter_mut().zip(raster.states()) {
            // Erasing while paused leaves no trail.
            let fresh = if state == 0 && elapsed == 0 { MEMORY } else { 0 };
            past.age = if past.state == state { (past.age + elapsed).min(MEMORY) } else { fresh };
            past.last_live = if state == 0 { past.last_live } else { state };
            past.state = state;
        }
    }

    /// Keeps the past of the pixels that `old` showed too. The others start with none.
    fn follow_view(&mut self, raster: &Raster, old: Option<Viewport>) {
        let unknown = |&state: &State| Past { state, last_live: state, age: if state == 0 { MEMORY } else { 0 } };
        let earlier = std::mem::replace(&mut self.past, raster.states().iter().map(unknown).collect());
        let new = raster.viewport().pixels;
        let Some((old, both)) = old.and_then(|old| Some((old.pixels, old.pixels.intersection(new)?))) else { return };
        for y in both.y..both.bottom() {
            let [from, to] =
                [old, new].map(|area| (y - area.y) as usize * area.width as usize + (both.x - area.x) as usize);
            let length = both.width as usize;
            self.past[to..to + length].copy_from_slice(&earlier[from..from + length]);
        }
    }
}

/// Each pixel in its state's colour, fainter where few of its cells live.
pub(crate) fn by_state(raster: &Raster, palette: &Palette) -> Vec<Color32> {
    palette.pixels(raster, |[red, green, blue, alpha]| Color32::from_rgba_premultiplied(red, green, blue, alpha))
}

/// For each possible state, `shade` of its colour at every age, from 0 to 1.
fn shades(states: &[[u8; 3]], shade: impl Fn(Color32, f32) -> Color32) -> Box<[[Color32; SHADES]; 256]> {
    let ramp = |state| std::array::from_fn(|age| shade(colour(state), age as f32 / f32::from(MEMORY)));
    let mut ramps = Box::new([ramp(states[states.len() - 1]); 256]);
    ramps.iter_mut().zip(states).for_each(|(shades, &state)| *shades = ramp(state));
    ramps
}

fn by_age(colour: Color32, age: f32) -> Color32 {
    match age.sqrt() * 3.0 {
        young if young < 1.0 => NEWBORN.lerp_to_gamma(colour, young),
        old => colour.lerp_to_gamma(ANCIENT, (old - 1.0) / 2.0),
    }
}

#[cfg(test)]
mod tests {
    use life_sim::{Cells, Point, Rect};

    use super::*;

    const PALETTE: [[u8; 3]; 2] = [[0, 0, 0], [0, 255, 0]];

    /// Four pixels from column `left`, with live cells at these columns.
    fn row(left: i64, live: &[i64]) -> Raster {
        let mut cells = Cells::new();
        live.iter().for_each(|&x| cells.set(Point::new(x, 0), 1));
        cells.render(Viewport { pixels: Rect::new(left, 0, 4, 1), shrink: 0 })
    }

    #[test]
    fn a_trail_stays_with_its_cell_when_the_view_moves_and_then_fades() {
        let mut colouring = Colouring::default();
        colouring.pixels(&row(0, &[2]), 0, &PALETTE, Coloring::Trails);
        let fresh = colouring.pixels(&row(1, &[]), 1, &PALETTE, Coloring::Trails);
        assert_eq!(fresh.iter().map(|pixel| pixel.g()).collect::<Vec<_>>(), [0, 128, 0, 0]);
        assert_eq!(colouring.pixels(&row(1, &[]), 100, &PALETTE, Coloring::Trails), [Color32::BLACK; 4]);
    }

    #[test]
    fn age_counts_generations_and_starts_again_after_a_rewind() {
        let mut colouring = Colouring::default();
        colouring.pixels(&row(0, &[0]), 0, &PALETTE, Coloring::Age);
        let later = colouring.pixels(&row(0, &[0, 1]), 500, &PALETTE, Coloring::Age);
        assert_eq!(later[..3], [ANCIENT, NEWBORN, Color32::BLACK]);
        assert_eq!(colouring.pixels(&row(0, &[0]), 3, &PALETTE, Coloring::Age)[0], NEWBORN);
    }
}
