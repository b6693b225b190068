//! How a world is cut into tiles.

use crate::{Border, Point, Rect, Topology};

/// Some of the nine tiles around and including one: bit `3 * (dy + 1) + (dx + 1)`.
pub(super) type Directions = u16;

/// The direction of a tile from itself.
pub(super) const HERE: usize = 4;

/// The directions named by three bits (west, anywhere, east) for each of the top, whole and bottom.
#[inline(always)]
pub(super) const fn directions(top: u16, whole: u16, bottom: u16) -> Directions {
    top | whole << 3 | bottom << 6
}

/// What lies in one direction from a tile.
pub(super) enum Beside {
    Tile(Point),
    /// The world ends, or goes on across a seam.
    Edge,
    /// The world is endless, but coordinates are not.
    Limit,
}

/// Square tiles, counted from the world's top-left cell.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) topology: Topology,
    pub(super) extent: Rect,
    /// A tile's side is `2^shift`, and at least twice the range.
    pub(super) shift: u32,
    pub(super) range: u32,
    /// Whether whole tiles meet across the border, so that it needs no seams.
    wraps: bool,
}

impl Grid {
    pub(super) fn new(topology: Topology, shift: u32, range: u32) -> Self {
        let whole = [topology.width(), topology.height()].into_iter().flatten().all(|side| side % (1 << shift) == 0);
        Self { topology, extent: topology.extent(), shift, range, wraps: whole && topology.border() == Border::Loop }
    }

    pub(super) const fn side(&self) -> usize {
        1 << self.shift
    }

    /// The keys of all tiles.
    pub(super) const fn keys(&self) -> Rect {
        let side = self.side() as u64;
        Rect::new(0, 0, self.extent.width.div_ceil(side), self.extent.height.div_ceil(side))
    }

    /// A cell's tile, and its column and row there.
    #[inline]
    pub(super) fn locate(&self, at: Point) -> (Point, usize, usize) {
        let Point { x, y } = at - self.extent.origin();
        let within = self.side() - 1;
        (Point::new(x >> self.shift, y >> self.shift), x as usize & within, y as usize & within)
    }

    /// The square that a tile covers, part of which may lie outside the world.
    pub(super) fn square(&self, key: Point) -> Rect {
        let corner = self.extent.origin() + Point::new(key.x << self.shift, key.y << self.shift);
        Rect::new(corner.x, corner.y, self.side() as u64, self.side() as u64)
    }

    pub(super) fn beside(&self, key: Point, direction: usize) -> Beside {
        let keys = self.keys();
        let along = |at: i64, count: u64, side: Option<u32>| match side {
            _ if (at as u64) < count => Ok(at),
            None => Err(Beside::Limit),
            Some(_) if self.wraps => Ok(at.rem_euclid(count as i64)),
            Some(_) => Err(Beside::Edge),
        };
        let x = along(key.x + direction as i64 % 3 - 1, keys.width, self.topology.width());
        let y = along(key.y + direction as i64 / 3 - 1, keys.height, self.topology.height());
        match (x, y) {
            (Ok(x), Ok(y)) => Beside::Tile(Point::new(x, y)),
            (Err(end), _) | (_, Err(end)) => end,
        }
    }

    /// Whether the tile sees cells that the tiles beside it do not show.
    pub(super) fn sees_across_seam(&self, key: Point) -> bool {
        !self.wraps
            && self.topology.border() != Border::Closed
            && !self.extent.encloses(self.square(key).grown(self.range))
    }
}
