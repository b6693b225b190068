//! Tiles at a border that plain links cannot express: cut short, or joined out of step.

use super::grid::Grid;
use crate::{Point, Rect};

/// What a tile at the border needs besides its links.
pub(super) struct Seam {
    /// The columns and rows that lie inside the world.
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) ghosts: Vec<Ghost>,
    /// The tiles that ghosts come from. Seeing is mutual, so they also watch this one.
    pub(super) partners: Vec<Point>,
}

/// A rectangle past the edge of the world, and the cells of one tile that are seen there.
pub(super) struct Ghost {
    /// Counted from the top-left cell of the tile that sees it.
    pub(super) area: Rect,
    pub(super) source: Point,
    /// The place in the source of the top-left cell, and of a step right and a step down.
    pub(super) start: Point,
    pub(super) across: Point,
    pub(super) down: Point,
}

impl Ghost {
    /// The column and row in the source of the cell `x` right of and `y` below the top-left one.
    #[inline(always)]
    pub(super) fn source_cell(&self, x: usize, y: usize) -> (usize, usize) {
        let (x, y) = (x as i64, y as i64);
        let column = self.start.x + x * self.across.x + y * self.down.x;
        let row = self.start.y + x * self.across.y + y * self.down.y;
        (column as usize, row as usize)
    }
}

impl Seam {
    pub(super) fn of(grid: &Grid, key: Point) -> Option<Box<Self>> {
        let square = grid.square(key);
        let inside = square.intersection(grid.extent)?;
        let mut ghosts = Vec::new();
        if grid.sees_across_seam(key) {
            for lap in laps(grid.extent, inside.grown(grid.range)).filter(|lap| !grid.extent.encloses(*lap)) {
                cut_into_ghosts(grid, lap, square.origin(), &mut ghosts);
            }
        }
        let mut partners: Vec<Point> = ghosts.iter().map(|ghost| ghost.source).collect();
        partners.sort_unstable_by_key(|key| (key.y, key.x));
        partners.dedup();
        let (width, height) = (inside.width as usize, inside.height as usize);
        (inside != square || !ghosts.is_empty()).then(|| Box::new(Self { width, height, ghosts, partners }))
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.ghosts[..]) + size_of_val(&self.partners[..])
    }
}

/// The parts of `area` in each copy of the world, were copies laid side by side.
fn laps(world: Rect, area: Rect) -> impl Iterator<Item = Rect> {
    let (width, height) = (world.width as i64, world.height as i64);
    let lap_of = |x: i64, y: i64| Point::new((x - world.x).div_euclid(width), (y - world.y).div_euclid(height));
    Rect::spanning(lap_of(area.x, area.y), lap_of(area.right() - 1, area.bottom() - 1))
        .points()
        .filter_map(move |lap| world.translated(Point::new(lap.x * width, lap.y * height)).intersection(area))
}

/// Within one lap the axes fold independently, so its first row and column show every cut.
fn cut_into_ghosts(grid: &Grid, lap: Rect, corner: Point, ghosts: &mut Vec<Ghost>) {
    let seen = |x: i64, y: i64| {
        let (key, column, row) = grid.locate(grid.topology.resolve(Point::new(x, y))?);
        Some((key, Point::new(column as i64, row as i64)))
    };
    let columns = stretches(lap.x..lap.right(), |x| seen(x, lap.y));
    for (y, height, down) in stretches(lap.y..lap.bottom(), |y| seen(lap.x, y)) {
        for &(x, width, across) in &columns {
            if let Some((source, start)) = seen(x, y) {
                let area = Rect::new(x, y, width, height).translated(-corner);
                ghosts.push(Ghost { area, source, start, across, down });
            }
        }
    }
}

/// Splits a line into `(start, length, step)` parts that each move evenly through one tile.
fn stretches(line: std::ops::Range<i64>, seen: impl Fn(i64) -> Option<(Point, Point)>) -> Vec<(i64, u64, Point)> {
    let mut parts: Vec<(i64, u64, Point)> = Vec::new();
    let mut previous: Option<(Point, Point)> = None;
    for at in line {
        let current = seen(at);
        let step = previous.zip(current).filter(|(from, to)| from.0 == to.0).map(|(from, to)| to.1 - from.1);
        match (parts.last_mut(), step) {
            (Some((_, length, known)), Some(step)) if *length == 1 || *known == step => {
                (*length, *known) = (*length + 1, step);
            }
            _ => parts.push((at, 1, Point::default())),
        }
        previous = current;
    }
    parts
}
