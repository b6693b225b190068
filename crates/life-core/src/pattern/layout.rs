//! Reading cells where they are stored, so that moving or saving them needs no copy of them all.

use super::Window;
use crate::cells::{Strip, clip};
use crate::quadtree::{BLOCK_LEVEL, Tree};
use crate::{Cells, Point, Rect, growth};

/// Cells in equal squares that are found by their place.
pub(crate) trait Grid {
    /// The top-left cell of one of the squares.
    fn origin(&self) -> Point;
    /// Visits the live cells of the squares that touch `area`, in time that follows the smaller of it and the grid.
    fn for_each_strip_near(&self, area: Rect, visit: &mut dyn FnMut(Point, Strip));
}

/// The two ways in which cells are stored.
#[derive(Clone, Copy)]
pub(crate) enum Layout<'a> {
    Grid(&'a dyn Grid),
    Tree(&'a dyn Tree),
}

/// The places of the squares that touch an area, on a grid of side `2^shift` whose square `(0, 0)` starts at `origin`.
pub(crate) fn keys_touching(area: Rect, origin: Point, shift: u32) -> Rect {
    let key = |at: i64, origin: i64| at.saturating_sub(origin) >> shift;
    let [first, last] = [area.origin(), Point::new(area.right() - 1, area.bottom() - 1)];
    let [first, last] = [first, last].map(|at| Point::new(key(at.x, origin.x), key(at.y, origin.y)));
    Rect::spanning(first, last)
}

impl Layout<'_> {
    /// An area that holds any cells that can be stored, even those past the limit of coordinates.
    pub(crate) const ALL: Rect = Rect::centred(1 << 63, 1 << 63);

    /// A point on the grid of the stored blocks, along which they are read fastest.
    pub(crate) fn origin(self) -> Point {
        match self {
            Self::Grid(grid) => grid.origin(),
            Self::Tree(tree) => tree.area().origin(),
        }
    }

    /// Visits the live cells inside `area`, until `visit` says no more. A grid may go on to its end.
    pub(crate) fn for_each_strip(self, area: Rect, mut visit: impl FnMut(Point, Strip) -> bool) {
        let mut goes_on = true;
        let mut visit_inside = |at, strip: Strip| {
            if goes_on && let Some((at, strip)) = clip(area, at, strip).filter(|(_, strip)| strip.live() != 0) {
                goes_on = visit(at, strip);
            }
            goes_on
        };
        match self {
            Self::Grid(grid) => grid.for_each_strip_near(area, &mut |at, strip| _ = visit_inside(at, strip)),
            Self::Tree(tree) => tree.for_each_block(area, |corner, window| {
                let mut goes_on = true;
                window.for_each_strip(corner, &mut |at, strip| goes_on = visit_inside(at, strip));
                goes_on
            }),
        }
    }

    /// In reading order, the places of the squares that hold live cells of `area`, as in [`keys_touching`];
    /// `None` if there are more than `most`.
    pub(crate) fn keys(self, area: Rect, origin: Point, shift: u32, most: usize) -> Option<Vec<Point>> {
        // One square holds the cells of at most this many of a tree's blocks.
        let blocks_in_square = ((1 << (shift - BLOCK_LEVEL)) + 1_u64).pow(2);
        if self.has_more_blocks(area, blocks_in_square.saturating_mul(most as u64)) {
            return None;
        }
        let tidy = |keys: &mut Vec<Point>| {
            keys.sort_unstable_by_key(|key| (key.y, key.x));
            keys.dedup();
            keys.len()
        };
        let (mut keys, mut tidy_at, mut fits) = (Vec::new(), 1 << 16, true);
        self.for_each_strip(area, |at, strip| {
            let (at, live) = (at - origin, strip.live());
            for column in [live.trailing_zeros(), live.ilog2()] {
                let key = Point::new((at.x + i64::from(column)) >> shift, at.y >> shift);
                // Strips come block by block, and a block lies on at most four squares.
                if !keys.iter().rev().take(4).any(|&known| known == key) {
                    growth::push(&mut keys, key);
                }
            }
            if keys.len() >= tidy_at {
                fits = tidy(&mut keys) <= most;
                tidy_at = tidy_at.max(2 * keys.len());
            }
            fits
        });
        (tidy(&mut keys) <= most).then_some(keys)
    }

    /// In reading order, the top-left cells of the 64×64 squares that hold live cells of `area`, on a grid
    /// through `origin`. The caller limits a tree.
    pub(crate) fn corners(self, area: Rect, origin: Point) -> Vec<Point> {
        let origin = Point::new(origin.x & 63, origin.y & 63);
        let mut keys = self.keys(area, origin, BLOCK_LEVEL, usize::MAX).unwrap_or_default();
        keys.iter_mut().for_each(|key| *key = origin + Point::new(key.x << BLOCK_LEVEL, key.y << BLOCK_LEVEL));
        keys
    }

    /// The cells of an area that is at most 64×64, counted from its top-left cell.
    pub(crate) fn window(self, area: Rect) -> Window {
        let mut window = Window::new();
        self.for_each_strip(area, |at, strip| {
            window.write(at - area.origin(), strip);
            true
        });
        window
    }

    /// The cells inside `area`, unless they need more than `memory` bytes.
    pub(crate) fn copy(self, area: Rect, memory: usize) -> Option<Cells> {
        if self.has_more_blocks(area, (memory / Cells::block_memory(1)) as u64) {
            return None;
        }
        let mut cells = Cells::aligned_to(self.origin());
        self.for_each_strip(area, |at, strip| {
            cells.write(at, strip);
            cells.memory() <= memory
        });
        (cells.memory() <= memory).then_some(cells)
    }

    /// Whether it is a tree with more than `most` blocks inside `area`, found without visiting the cells.
    fn has_more_blocks(self, area: Rect, most: u64) -> bool {
        let Self::Tree(tree) = self else { return false };
        if most == u64::MAX || area.area() >> (2 * BLOCK_LEVEL) <= most.into() || tree.blocks() <= most {
            return false;
        }
        tree.bounds().is_some_and(|all| area.encloses(all)) || tree.blocks_inside(area, most) > most
    }
}
