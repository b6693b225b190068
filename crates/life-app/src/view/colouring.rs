//! From the states in a raster to the colours of its pixels.

use egui::Color32;
use life_sim::{Coloring, Raster, State, Viewport};

/// Generations over which a trail fades and a cell comes of age.
const MEMORY: u8 = 64;

/// Steps of shading, for density and for age alike.
const SHADES: usize = MEMORY as usize + 1;

/// How strongly a pixel shows one live cell among many, so that sparse patterns stay visible.
const FAINTEST: f32 = 0.3;

/// Colours whose brightness is closer than this to the ground's are hard to see when faint.
const LEAST_CONTRAST: f32 = 0.3;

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
    /// `palette` holds a colour for each state.
    pub(super) fn pixels(
        &mut self,
        raster: &Raster,
        generation: u64,
        palette: &[Color32],
        by: Coloring,
    ) -> Vec<Color32> {
        let ground = palette[0];
        if by == Coloring::States {
            *self = Self::default();
            return by_state(raster, palette);
        }
        self.remember(raster, generation);
        if by == Coloring::Age {
            let ramps = shades(palette, by_age);
            let colour =
                |past: &Past| if past.state == 0 { ground } else { ramps[past.state as usize][past.age as usize] };
            return self.past.iter().map(colour).collect();
        }
        let ramps = shades(palette, |colour, age| ground.lerp_to_gamma(colour, 0.5 * (1.0 - age).powi(2)));
        let mut pixels = by_state(raster, palette);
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
pub(crate) fn by_state(raster: &Raster, palette: &[Color32]) -> Vec<Color32> {
    let states = raster.states().iter().map(|&state| usize::from(state));
    if raster.viewport().shrink == 0 {
        let colours: [Color32; 256] = std::array::from_fn(|state| palette[state.min(palette.len() - 1)]);
        return states.map(|state| colours[state]).collect();
    }
    let strength = |density: f32| FAINTEST + (1.0 - FAINTEST) * (1.6 * density).min(1.0).sqrt();
    let ramps =
        shades(&visible_from_afar(palette), |colour, density| palette[0].lerp_to_gamma(colour, strength(density)));
    let shade = |index| usize::from((raster.density(index) * f32::from(MEMORY)) as u8).min(SHADES - 1);
    states.enumerate().map(|(index, state)| ramps[state][shade(index)]).collect()
}

/// A pixel of many cells shows their highest state, which in many rules is the last and faintest of a fading
/// series. Such colours are moved towards the one that stands out most.
fn visible_from_afar(palette: &[Color32]) -> Vec<Color32> {
    let contrast = |colour: &Color32| (colour.intensity() - palette[0].intensity()).abs();
    let boldest = palette.iter().copied().max_by(|a, b| contrast(a).total_cmp(&contrast(b))).unwrap_or(palette[0]);
    let lack = |colour| (LEAST_CONTRAST - contrast(colour)).max(0.0) / LEAST_CONTRAST;
    let live = palette[1..].iter().map(|colour| colour.lerp_to_gamma(boldest, 0.7 * lack(colour)));
    std::iter::once(palette[0]).chain(live).collect()
}

/// For each possible state, `shade` of its colour at every step from 0 to 1.
fn shades(palette: &[Color32], shade: impl Fn(Color32, f32) -> Color32) -> Box<[[Color32; SHADES]; 256]> {
    let ramp = |colour| std::array::from_fn(|step| shade(colour, step as f32 / f32::from(MEMORY)));
    let mut ramps = Box::new([ramp(palette[palette.len() - 1]); 256]);
    ramps.iter_mut().zip(palette).for_each(|(shades, &colour)| *shades = ramp(colour));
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

    const PALETTE: [Color32; 2] = [Color32::BLACK, Color32::GREEN];

    /// Four pixels from column `left`, with live cells at these columns.
    fn row(left: i64, live: &[i64], shrink: u32) -> Raster {
        let mut cells = Cells::new();
        live.iter().for_each(|&x| cells.set(Point::new(x, 0), 1));
        cells.render(Viewport { pixels: Rect::new(left, 0, 4, 1), shrink })
    }

    #[test]
    fn a_trail_stays_with_its_cell_when_the_view_moves_and_then_fades() {
        let mut colouring = Colouring::default();
        colouring.pixels(&row(0, &[2], 0), 0, &PALETTE, Coloring::Trails);
        let fresh = colouring.pixels(&row(1, &[], 0), 1, &PALETTE, Coloring::Trails);
        assert_eq!(fresh.iter().map(|pixel| pixel.g()).collect::<Vec<_>>(), [0, 128, 0, 0]);
        assert_eq!(colouring.pixels(&row(1, &[], 0), 100, &PALETTE, Coloring::Trails), [Color32::BLACK; 4]);
    }

    #[test]
    fn age_counts_generations_and_starts_again_after_a_rewind() {
        let mut colouring = Colouring::default();
        colouring.pixels(&row(0, &[0], 0), 0, &PALETTE, Coloring::Age);
        let later = colouring.pixels(&row(0, &[0, 1], 0), 500, &PALETTE, Coloring::Age);
        assert_eq!(later[..3], [ANCIENT, NEWBORN, Color32::BLACK]);
        assert_eq!(colouring.pixels(&row(0, &[0], 0), 3, &PALETTE, Coloring::Age)[0], NEWBORN);
    }

    #[test]
    fn far_out_a_state_that_has_almost_faded_still_shows() {
        let mut cells = Cells::new();
        cells.set(Point::default(), 2);
        let raster = cells.render(Viewport { pixels: Rect::new(0, 0, 1, 1), shrink: 10 });
        assert!(by_state(&raster, &[Color32::BLACK, Color32::WHITE, Color32::from_gray(8)])[0].g() > 40);
    }

    #[test]
    fn far_out_a_lone_cell_shows_and_a_crowd_is_brighter() {
        let green: Vec<_> =
            by_state(&row(0, &[0, 8, 9, 10, 11, 12], 3), &PALETTE).iter().map(|pixel| pixel.g()).collect();
        assert!(green[2] == 0 && green[0] > 60 && green[1] > green[0], "{green:?}");
    }
}
