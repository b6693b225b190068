//! A heat map as a labelled picture.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1::FONT_9X15};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use life_formats::Image;
use life_source::Diagnostic;

use super::{HeatMap, brief};

const FONT: &MonoFont = &FONT_9X15;
const LINE: i32 = 24;
const MARGIN: i32 = 16;
const LEGEND_WIDTH: i32 = 18;
const MAX_LABEL_LENGTH: usize = 60;

/// The squares together are about this large.
const PLOT: Size = Size::new(760, 420);

const INK: Rgb888 = Rgb888::new(24, 24, 32);
const NO_DATA: Rgb888 = Rgb888::new(225, 225, 225);

/// From low to high. It brightens steadily, so it reads in grey and without red or green.
const RAMP: [[f64; 3]; 4] = [[38.0, 20.0, 84.0], [42.0, 104.0, 146.0], [62.0, 184.0, 128.0], [250.0, 232.0, 70.0]];

impl HeatMap {
    /// The bytes of a PNG file, with axes and a colour scale.
    pub fn to_png(&self) -> Result<Vec<u8>, Diagnostic> {
        let (columns, rows) = (self.x.values.len() as i32, self.y.values.len() as i32);
        let square =
            Point::new(PLOT.width as i32 / columns.max(1), (PLOT.height as i32 / rows.max(1)).clamp(1, 5 * LINE));
        let corner = Point::new(2 * MARGIN + widest(&self.y.values), MARGIN + 2 * LINE);
        let end = corner + Point::new(square.x * columns, square.y * rows);
        let means = || self.squares.iter().filter(|(_, count)| *count > 0).map(|(sum, count)| sum / *count as f64);
        let (low, high) = (means().reduce(f64::min).unwrap_or(0.0), means().reduce(f64::max).unwrap_or(0.0));
        let ends = [brief(high), brief(low)];
        let width = (end.x + 3 * MARGIN + LEGEND_WIDTH + widest(&ends)).max(2 * MARGIN + widest(&[self.title()]));
        let mut canvas = Canvas::new(width, end.y + 2 * LINE + MARGIN);

        canvas.text(&self.title(), Point::new(width / 2, MARGIN), Alignment::Center, INK);
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let at = Point::new(corner.x + x * square.x, end.y - (y + 1) * square.y);
            let level = |mean| if high > low { (mean - low) / (high - low) } else { 0.5 };
            canvas.square(at, square, self.mean(x as usize, y as usize).map(|mean| (brief(mean), level(mean))));
        }
        self.label_axes(&mut canvas, corner, end, square);
        canvas.legend(Point::new(end.x + MARGIN, corner.y), end.y - corner.y, &ends);

        let image = Image::from_rgba(canvas.size.width, canvas.size.height, canvas.pixels.as_flattened());
        image.and_then(|image| image.to_png()).map_err(|error| Diagnostic::error(error.to_string()))
    }

    /// Labels every value that there is room for.
    fn label_axes(&self, canvas: &mut Canvas, corner: Point, end: Point, square: Point) {
        let every = |needed: i32, room: i32| (needed / room + 1) as usize;
        for (x, value) in (0..).zip(&self.x.values).step_by(every(widest(&self.x.values) + 8, square.x)) {
            canvas.text(
                value,
                Point::new(corner.x + x * square.x + square.x / 2, end.y + LINE / 2),
                Alignment::Center,
                INK,
            );
        }
        for (y, value) in (0..).zip(&self.y.values).step_by(every(FONT.character_size.height as i32, square.y)) {
            canvas.text(
                value,
                Point::new(corner.x - MARGIN / 2, end.y - y * square.y - square.y / 2),
                Alignment::Right,
                INK,
            );
        }
        canvas.text(&self.x.name, Point::new((corner.x + end.x) / 2, end.y + 3 * LINE / 2), Alignment::Center, INK);
        canvas.text(&self.y.name, Point::new(MARGIN, corner.y - LINE / 2), Alignment::Left, INK);
    }
}

fn widest(texts: &[String]) -> i32 {
    let letters = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0).min(MAX_LABEL_LENGTH);
    letters as i32 * FONT.character_size.width as i32
}

fn shade(level: f64) -> Rgb888 {
    let along = level.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (along as usize).min(RAMP.len() - 2);
    let channel =
        |index: usize| RAMP[below][index] + (RAMP[below + 1][index] - RAMP[below][index]) * (along - below as f64);
    Rgb888::new(channel(0) as u8, channel(1) as u8, channel(2) as u8)
}

struct Canvas {
    size: Size,
    pixels: Vec<[u8; 4]>,
}

impl Canvas {
    fn new(width: i32, height: i32) -> Self {
        Self { size: Size::new(width as u32, height as u32), pixels: vec![[255; 4]; (width * height) as usize] }
    }

    fn fill(&mut self, at: Point, size: Point, color: Rgb888) {
        let Ok(()) = self.fill_solid(&Rectangle::new(at, Size::new(size.x as u32, size.y as u32)), color);
    }

    fn text(&mut self, text: &str, at: Point, alignment: Alignment, color: Rgb888) {
        let text: String = text.chars().take(MAX_LABEL_LENGTH).collect();
        let style = TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        let Ok(_) = Text::with_text_style(&text, at, MonoTextStyle::new(FONT, color), style).draw(self);
    }

    /// `content` is the mean in words, and its level from 0 to 1.
    fn square(&mut self, at: Point, size: Point, content: Option<(String, f64)>) {
        let Some((label, level)) = content else { return self.fill(at, size, NO_DATA) };
        self.fill(at, size, shade(level));
        if widest(std::slice::from_ref(&label)) + 4 <= size.x && size.y > FONT.character_size.height as i32 {
            self.text(&label, at + size / 2, Alignment::Center, if level < 0.5 { Rgb888::WHITE } else { INK });
        }
    }

    fn legend(&mut self, at: Point, height: i32, [high, low]: &[String; 2]) {
        for y in 0..height {
            self.fill(
                at + Point::new(0, y),
                Point::new(LEGEND_WIDTH, 1),
                shade(1.0 - f64::from(y) / f64::from(height)),
            );
        }
        for (label, y) in [(high, MARGIN / 2), (low, height - MARGIN / 2)] {
            self.text(label, at + Point::new(LEGEND_WIDTH + MARGIN / 2, y), Alignment::Left, INK);
        }
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, color) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.pixels[(at.y * self.size.width as i32 + at.x) as usize] = [color.r(), color.g(), color.b(), 255];
        }
        Ok(())
    }
}
