//! Animated GIFs.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use life_core::{Point, Rect};
use rustc_hash::FxHashMap;

use crate::{Image, ImageError};

/// Browsers slow a frame down to a tenth of a second if it asks for fewer hundredths than this.
const SHORTEST_DELAY: u128 = 2;
const PALETTE_SIZE: usize = 256;

/// Writes an animation that loops for ever. Each frame stores only the rectangle that changed.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    shown: Image,
    /// In hundredths of a second.
    delay: u16,
}

impl<W: Write> GifWriter<W> {
    /// Starts an animation with its first frame. Each frame is shown for `delay`.
    pub fn new(out: W, first: Image, delay: Duration) -> Result<Self, ImageError> {
        let mut encoder = Encoder::new(out, first.width as u16, first.height as u16, &[]).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let delay = (delay.as_millis() / 10).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        let whole = Rect::new(0, 0, first.width as u64, first.height as u64);
        let mut writer = Self { encoder, shown: first, delay };
        writer.write_part(whole)?;
        Ok(writer)
    }

    /// Adds a frame of the same size as the first.
    pub fn add(&mut self, image: Image) -> Result<(), ImageError> {
        if (image.width, image.height) != (self.shown.width, self.shown.height) {
            return Err(ImageError::Mismatch);
        }
        self.add_part(&image, 0, 0)
    }

    /// Adds a frame that is the last one with `part` laid over it, its top-left corner at this pixel.
    pub fn add_part(&mut self, part: &Image, left: u32, top: u32) -> Result<(), ImageError> {
        let (left, top) = (left as usize, top as usize);
        if left + part.width > self.shown.width || top + part.height > self.shown.height {
            return Err(ImageError::Mismatch);
        }
        let mut changed: Option<Rect> = None;
        let rows = self.shown.pixels.chunks_mut(self.shown.width).enumerate().skip(top);
        for ((y, row), new) in rows.zip(part.pixels.chunks(part.width)) {
            let old = &mut row[left..left + part.width];
            if let Some((first, last)) = difference(old, new) {
                let [first, last] = [first, last].map(|x| Point::new((left + x) as i64, y as i64));
                changed = changed.into_iter().chain([Rect::spanning(first, last)]).reduce(Rect::union);
                old.copy_from_slice(new);
            }
        }
        self.write_part(changed.unwrap_or(Rect::new(0, 0, 1, 1)))
    }

    /// Ends the file, and gives back what it was written to.
    pub fn finish(self) -> Result<W, ImageError> {
        self.encoder.into_inner().map_err(failure)
    }

    fn write_part(&mut self, part: Rect) -> Result<(), ImageError> {
        let rows = self.shown.pixels.chunks(self.shown.width).skip(part.y as usize).take(part.height as usize);
        let pixels: Vec<[u8; 3]> = rows.flat_map(|row| &row[part.x as usize..part.right() as usize]).copied().collect();
        let (width, height) = (part.width as u16, part.height as u16);
        let (indices, palette) = indexed(&pixels);
        let mut frame = Frame::from_palette_pixels(width, height, indices, palette, None);
        (frame.left, frame.top) = (part.x as u16, part.y as u16);
        (frame.delay, frame.dispose) = (self.delay, DisposalMethod::Keep);
        self.encoder.write_frame(&frame).map_err(failure)
    }
}

/// The first and the last place at which two rows differ.
fn difference(old: &[[u8; 3]], new: &[[u8; 3]]) -> Option<(usize, usize)> {
    // Comparing whole rows is far quicker, and most are the same.
    if old == new {
        return None;
    }
    let differs = || old.iter().zip(new).map(|(old, new)| old != new);
    differs().position(|differs| differs).zip(differs().rposition(|differs| differs))
}

/// Each pixel's place in a palette, and the palette. With too many colours, near ones give way to the
/// commonest among them, so that the background and other flat areas stay exact from frame to frame.
fn indexed(pixels: &[[u8; 3]]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut counts: FxHashMap<[u8; 3], usize> = FxHashMap::default();
    runs().for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    let mut colors: Vec<[u8; 3]> = counts.keys().copied().collect();
    colors.sort_unstable_by_key(|color| (Reverse(counts[color]), *color));

    let mut dropped_bits = 0;
    loop {
        let group = |color: [u8; 3]| color.map(|channel| channel >> dropped_bits);
        let (mut places, mut palette) = (FxHashMap::default(), Vec::new());
        for &color in &colors {
            places.entry(group(color)).or_insert_with(|| {
                palette.push(color);
                palette.len() - 1
            });
        }
        if palette.len() <= PALETTE_SIZE {
            let indices = runs().flat_map(|run| std::iter::repeat_n(places[&group(run[0])] as u8, run.len()));
            return (indices.collect(), palette.into_flattened());
        }
        dropped_bits += 1;
    }
}

fn failure(error: gif::EncodingError) -> ImageError {
    ImageError::Write(match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    })
}
