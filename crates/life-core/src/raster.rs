//! A view of the world, reduced to screen resolution.

use crate::cells::{Strip, low_bits, set_bits};
use crate::{Point, Rect, State};

/// A rectangle of pixels, each of which covers `2^shrink` by `2^shrink` cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The pixels, counted from the one whose top-left cell is `(0, 0)`.
    pub pixels: Rect,
    /// 0 for one cell a pixel; each step halves the picture. At most [`Viewport::MAX_SHRINK`].
    pub shrink: u32,
}

impl Viewport {
    /// The furthest that a view zooms out.
    pub const MAX_SHRINK: u32 = 58;

    /// The smallest viewport at this scale that shows all of `area`.
    pub fn covering(area: Rect, shrink: u32) -> Self {
        let first = Point::new(area.x >> shrink, area.y >> shrink);
        let last = Point::new((area.right() - 1) >> shrink, (area.bottom() - 1) >> shrink);
        Self { pixels: Rect::spanning(first, last), shrink }
    }

    /// The cells in view.
    pub fn cells(&self) -> Rect {
        let limit = 2 * i128::from(crate::MAX_COORDINATE);
        let cell = |pixel: i64| (i128::from(pixel) << self.shrink).clamp(-limit, limit) as i64;
        let (x, y) = (cell(self.pixels.x), cell(self.pixels.y));
        Rect::new(x, y, cell(self.pixels.right()).abs_diff(x), cell(self.pixels.bottom()).abs_diff(y))
    }
}

/// What a [`Viewport`] shows, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    viewport: Viewport,
    states: Vec<State>,
    /// Live cells in each pixel; empty at one cell a pixel.
    counts: Vec<f32>,
    field: Option<Vec<f32>>,
}

impl Raster {
    pub(crate) fn blank(viewport: Viewport) -> Self {
        let pixels = viewport.pixels.area() as usize;
        let counts = vec![0.0; if viewport.shrink == 0 { 0 } else { pixels }];
        Self { viewport, states: vec![0; pixels], counts, field: None }
    }

    /// The same with a field's value for each pixel. Any that are missing are 0.
    #[must_use]
    pub fn with_field(self, mut values: Vec<f32>) -> Self {
        values.resize(self.states.len(), 0.0);
        Self { field: Some(values), ..self }
    }

    /// The mean of the shown field in each pixel, which is 0 outside the world.
    pub fn field(&self) -> Option<&[f32]> {
        self.field.as_deref()
    }

    /// What is shown.
    pub const fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// The highest state in each pixel.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The share of live cells, from 0 to 1, in the pixel with this index.
    #[inline]
    pub fn density(&self, index: usize) -> f32 {
        match self.counts.get(index) {
            Some(count) => count / (1u64 << self.viewport.shrink) as f32 / (1u64 << self.viewport.shrink) as f32,
            None => f32::from(self.states[index] != 0),
        }
    }

    /// Adds `live` cells, the highest of which is `state`, to the pixel that holds the cell `at`.
    #[inline]
    pub(crate) fn add(&mut self, at: Point, state: State, live: f32) {
        let Viewport { pixels, shrink } = self.viewport;
        let pixel = Point::new(at.x >> shrink, at.y >> shrink);
        if pixels.contains(pixel) {
            let index = (pixel.y - pixels.y) as usize * pixels.width as usize + (pixel.x - pixels.x) as usize;
            self.states[index] = self.states[index].max(state);
            if let Some(count) = self.counts.get_mut(index) {
                *count += live;
            }
        }
    }

    pub(crate) fn add_strip(&mut self, at: Point, strip: Strip) {
        let cell = |column: usize| Point::new(at.x + column as i64, at.y);
        match strip {
            Strip::Bits(bits, state) if self.viewport.shrink > 0 => {
                let before_boundary = (-at.x & ((1 << self.viewport.shrink) - 1)).min(64) as u32;
                let rest = bits.unbounded_shr(before_boundary);
                let first = bits ^ rest.unbounded_shl(before_boundary);
                if first != 0 {
                    self.add(at, state, first.count_ones() as f32);
                }
                self.add_aligned_bits(cell(before_boundary as usize), rest, state);
            }
            _ => set_bits(strip.live()).for_each(|column| self.add(cell(column), strip.state(column), 1.0)),
        }
    }

    /// Adds cells that start at a pixel's left edge, counting those of every pixel at once.
    fn add_aligned_bits(&mut self, at: Point, bits: u64, state: State) {
        const LOWER_HALVES: [u64; 6] = [!0 / 3, !0 / 5, !0 / 0x11, !0 / 0x101, !0 / 0x1_0001, !0 / 0x1_0000_0001];
        let Viewport { pixels, shrink } = self.viewport;
        let (start, width) = (Point::new(at.x >> shrink, at.y >> shrink), 1usize << shrink.min(6));
        let Some(row) = pixels.intersection(Rect::new(start.x, start.y, 64 / width as u64, 1)).filter(|_| bits != 0)
        else {
            return;
        };
        let levels = LOWER_HALVES.iter().take(shrink as usize).enumerate();
        let fields = levels.fold(bits, |sums, (level, lower)| (sums & lower) + (sums >> (1 << level) & lower));
        let mut fields = fields >> ((row.x - start.x) as usize * width);
        let first = (row.y - pixels.y) as usize * pixels.width as usize + (row.x - pixels.x) as usize;
        let indices = first..first + row.width as usize;
        for (highest, count) in self.states[indices.clone()].iter_mut().zip(&mut self.counts[indices]) {
            let live = (fields & low_bits(width)) as u8;
            fields = fields.unbounded_shr(width as u32);
            *highest = (*highest).max(state * u8::from(live != 0));
            *count += f32::from(live);
        }
    }
}
