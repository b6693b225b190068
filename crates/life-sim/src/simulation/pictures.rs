//! A world as a picture, and a run as an animation.

use std::path::Path;
use std::time::Duration;

use life_core::{Interrupt, Rect, Viewport};
use life_formats::{Framing, GifWriter, Image};
use life_model::Totals;
use life_source::Diagnostic;

use super::Simulation;
use crate::notice::failure;
use crate::output::{OutputFile, OutputKind};

/// The most frames in one animation.
pub const MAX_GIF_FRAMES: u64 = 10_000;
/// The frames in an animation when the caller does not say how far apart they are.
const USUAL_GIF_FRAMES: u64 = 300;
const PICTURE_SIDE: u32 = 1024;
/// The cells around a pattern in a picture of an endless world.
const PICTURE_MARGIN: u32 = 2;

/// What to record as an animated GIF.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GifOptions {
    /// The cells in view; by default the whole of a bounded world, or everywhere that the run goes.
    pub area: Option<Rect>,
    /// How far to run.
    pub generations: u64,
    /// The generations between frames; 0 for as many as make at most about 300 frames.
    pub every: u64,
    /// The most pixels along either side.
    pub longest_side: u32,
    /// How long each frame is shown.
    pub delay: Duration,
}

impl Default for GifOptions {
    fn default() -> Self {
        Self { area: None, generations: 100, every: 0, longest_side: 640, delay: Duration::from_millis(50) }
    }
}

impl Simulation {
    /// Runs on while recording an animation. An interrupt or a failed step ends the file at the generation reached.
    pub fn record_gif(&mut self, path: &Path, options: &GifOptions, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let every =
            if options.every == 0 { options.generations.div_ceil(USUAL_GIF_FRAMES).max(1) } else { options.every };
        if options.generations / every > MAX_GIF_FRAMES {
            let error = failure(format!("the animation would pass the limit of {MAX_GIF_FRAMES} frames"));
            return Err(error.with_help("put more generations between frames"));
        }
        let end = self.run.world.generation_after(options.generations)?;
        self.library.prepare(path);
        let file = OutputFile::create_in(self.library.files(), path, OutputKind::Picture).map_err(failure)?;
        let area = options.area.map_or_else(|| self.area_until(end, every, interrupt), Ok)?;
        let framing = Framing::fit(area, options.longest_side);
        let mut gif = GifWriter::new(file, self.picture(framing)?, options.delay).map_err(failure)?;
        let recorded = self.add_frames(&mut gif, framing, (end, every), interrupt);
        gif.finish().map_err(failure)?.commit().map_err(failure)?;
        recorded
    }

    /// Draws only where something lives or just lived, so that a small ship on a long way costs little a frame.
    fn add_frames(
        &mut self,
        gif: &mut GifWriter<OutputFile>,
        Framing { viewport, scale }: Framing,
        (end, every): (u64, u64),
        interrupt: &Interrupt,
    ) -> Result<(), Diagnostic> {
        let (mut before, corner) = (self.bounds(), viewport.pixels.origin());
        while self.generation() < end && !interrupt.is_raised() {
            self.step(every.min(end - self.generation()), interrupt)?;
            let now = self.bounds();
            let changed = std::mem::replace(&mut before, now).into_iter().chain(now).reduce(Rect::union);
            let pixels =
                changed.and_then(|area| Viewport::covering(area, viewport.shrink).pixels.intersection(viewport.pixels));
            let pixels = pixels.unwrap_or(Rect::spanning(corner, corner));
            let part = self.picture(Framing { viewport: Viewport { pixels, ..viewport }, scale })?;
            let offset = pixels.origin() - corner;
            gif.add_part(&part, offset.x as u32 * scale, offset.y as u32 * scale).map_err(failure)?;
        }
        Ok(())
    }

    /// The area that holds every frame up to generation `end`. On an endless world, a trial run finds it.
    fn area_until(&mut self, end: u64, every: u64, interrupt: &Interrupt) -> Result<Rect, Diagnostic> {
        let mut area = self.pictured_area();
        let world = &mut self.run.world;
        if !world.topology().is_finite() {
            let start = world.freeze();
            // If the trial fails, so will the recording, and that is reported.
            while world.generation() < end
                && !interrupt.is_raised()
                && world.step(every.min(end - world.generation()), interrupt, &mut Totals::default()).is_ok()
            {
                area = world.bounds().map_or(area, |bounds| area.union(bounds.grown(PICTURE_MARGIN)));
            }
            world.restore(&start, &mut Vec::new())?;
        }
        Ok(area)
    }

    /// The whole of a bounded world, or all that lives in an endless one.
    pub(super) fn still_picture(&self) -> Result<Image, Diagnostic> {
        self.picture(Framing::fit(self.pictured_area(), PICTURE_SIDE))
    }

    fn pictured_area(&self) -> Rect {
        match self.universe().topology() {
            topology if topology.is_finite() => topology.extent(),
            _ => self.bounds().unwrap_or(Rect::new(0, 0, 1, 1)).grown(PICTURE_MARGIN),
        }
    }

    fn picture(&self, Framing { viewport, scale }: Framing) -> Result<Image, Diagnostic> {
        let palette: Vec<_> = self.columns().into_iter().map(|column| column.color).collect();
        let (states, species) = palette.split_at(self.rule().states().len());
        let marks = self.population().iter().map(|agent| (agent.at, species[agent.species]));
        Image::from_raster(&self.universe().render(viewport), states, scale, marks).map_err(failure)
    }
}
