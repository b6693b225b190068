//! Which part of the world is in view. A dot is half a character, and about square.

use life_sim::{MAX_COORDINATE, Point, Rect, Viewport};

/// A cell is at most 2^3 dots wide.
const MAX_ZOOM: i32 = 3;
const MIN_ZOOM: i32 = -(Viewport::MAX_SHRINK as i32);

/// A bounded world with a live cell or an agent for this many cells counts as a soup.
const SOUP_SPARSENESS: u128 = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    centre: Point,
    /// A cell is `2^zoom` dots wide.
    zoom: i32,
    /// The picture's width and height in dots.
    dots: (u64, u64),
}

impl Camera {
    pub(super) const fn new(dots: (u64, u64)) -> Self {
        Self { centre: Point::new(0, 0), zoom: 0, dots }
    }

    pub(super) const fn resize(&mut self, dots: (u64, u64)) {
        self.dots = dots;
    }

    pub(super) const fn dots(&self) -> (u64, u64) {
        self.dots
    }

    fn shrink(&self) -> u32 {
        self.zoom.min(0).unsigned_abs()
    }

    /// A pixel of the viewport is `2^magnify` dots wide.
    fn magnify(&self) -> u32 {
        self.zoom.max(0).unsigned_abs()
    }

    pub(super) fn viewport(&self) -> Viewport {
        let pixels = |dots: u64| dots.div_ceil(1 << self.magnify()).max(1);
        let centre = Point::new(self.centre.x >> self.shrink(), self.centre.y >> self.shrink());
        let pixels = Rect::centred(pixels(self.dots.0), pixels(self.dots.1)).translated(centre);
        Viewport { pixels, shrink: self.shrink() }
    }

    /// The index, in a raster of the viewport, of the pixel under a dot.
    pub(super) fn pixel_under(&self, x: u64, y: u64) -> usize {
        ((y >> self.magnify()) * self.viewport().pixels.width + (x >> self.magnify())) as usize
    }

    /// Zooms in, or with a negative number out, about the middle.
    pub(super) fn zoom(&mut self, steps: i32) {
        self.zoom = (self.zoom + steps).clamp(MIN_ZOOM, MAX_ZOOM);
    }

    /// Moves by eighths of the view.
    pub(super) fn pan(&mut self, right: i64, down: i64) {
        let Viewport { pixels, shrink } = self.viewport();
        let moved = |from: i64, steps: i64, side: u64| {
            let cells = i128::from(steps * side.div_ceil(8) as i64) << shrink;
            (i128::from(from) + cells).clamp((-MAX_COORDINATE).into(), MAX_COORDINATE.into()) as i64
        };
        self.centre = Point::new(moved(self.centre.x, right, pixels.width), moved(self.centre.y, down, pixels.height));
    }

    /// Shows all of `area`, as close as possible but with cells at most `2^closest` dots wide.
    pub(super) fn fit(&mut self, area: Rect, closest: i32) {
        for zoom in (MIN_ZOOM..=closest.min(MAX_ZOOM)).rev() {
            self.zoom = zoom;
            let Viewport { pixels, shrink } = Viewport::covering(area, self.shrink());
            let middle = |start: i64, length: u64| (start + (length / 2) as i64) << shrink;
            self.centre = Point::new(middle(pixels.x, pixels.width), middle(pixels.y, pixels.height));
            if pixels.width <= self.dots.0 >> self.magnify() && pixels.height <= self.dots.1 >> self.magnify() {
                return;
            }
        }
    }

    /// The first view of a world that has `things` live cells and agents within `bounds`.
    pub(super) fn introduce(&mut self, world: Option<Rect>, bounds: Option<Rect>, things: u128) {
        *self = Self::new(self.dots);
        match (world, bounds) {
            (Some(world), _) if world.width <= self.dots.0 && world.height <= self.dots.1 => self.fit(world, 1),
            // A soup seen from afar is a blur, and any part of it shows what it does.
            (Some(_), Some(bounds)) if things >= bounds.area() / SOUP_SPARSENESS => {
                self.centre = bounds.origin() + Point::new(bounds.width as i64 / 2, bounds.height as i64 / 2);
            }
            (_, Some(bounds)) => self.fit(bounds, 0),
            (_, None) => {}
        }
    }

    /// The first view of a world that is one cell high: from close, at the top, with the rest left for its past.
    pub(super) fn introduce_row(&mut self, world: Rect) {
        *self = Self::new(self.dots);
        self.centre = Point::new(0, world.y + self.dots.1 as i64 / 2);
    }

    /// Dots to cells, such as `2:1` or `1:16`.
    pub(super) fn scale(&self) -> String {
        match self.shrink() {
            shrink @ 0..=13 => format!("{}:{}", 1 << self.magnify(), 1 << shrink),
            shrink => format!("1:2^{shrink}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn coordinate() -> impl Strategy<Value = i64> {
        (-MAX_COORDINATE..MAX_COORDINATE, 0..60).prop_map(|(far, shift)| far >> shift)
    }

    proptest! {
        #[test]
        fn a_fitted_area_is_in_view(corners in [coordinate(), coordinate(), coordinate(), coordinate()], dots in (9..300u64, 9..200u64)) {
            let area = Rect::spanning(Point::new(corners[0], corners[1]), Point::new(corners[2], corners[3]));
            let mut camera = Camera::new(dots);
            camera.fit(area, MAX_ZOOM);
            prop_assert!(camera.viewport().cells().encloses(area));
            prop_assert!((camera.pixel_under(dots.0 - 1, dots.1 - 1) as u128) < camera.viewport().pixels.area());
        }
    }

    #[test]
    fn a_world_of_the_screens_size_fits_at_a_dot_a_cell() {
        let mut camera = Camera::new((80, 46));
        camera.introduce(Some(Rect::centred(80, 46)), None, 0);
        assert_eq!((camera.scale().as_str(), camera.viewport().cells()), ("1:1", Rect::centred(80, 46)));
    }

    #[test]
    fn a_large_soup_is_first_seen_from_close_and_a_sparse_pattern_whole() {
        let (mut camera, world) = (Camera::new((80, 46)), Some(Rect::centred(256, 160)));
        camera.introduce(world, world, 10_000);
        assert_eq!(camera.scale(), "1:1");
        camera.introduce(world, world, 100);
        assert_eq!(camera.scale(), "1:4");
    }

    #[test]
    fn panning_stops_at_the_limit_of_coordinates() {
        let mut camera = Camera::new((200, 100));
        camera.zoom(-1000);
        (0..100).for_each(|_| camera.pan(1, -1));
        camera.zoom(1000);
        assert_eq!((camera.centre, camera.scale().as_str()), (Point::new(MAX_COORDINATE, -MAX_COORDINATE), "8:1"));
    }
}
