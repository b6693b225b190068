//! The part of a tile that needs stepping.
//!
//! What lets a whole tile sleep holds for each of its cells: one that sees what it saw two generations ago already
//! has its next state. Tiles of bytes are slow enough for that to be worth following, as one rectangle a tile.

use super::atlas::{Atlas, Tile};
use super::grid::{Directions, Grid, directions};
use super::seam::Ghost;

/// Cells counted from a tile's top-left one, up to but not including `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub(super) left: i16,
    pub(super) top: i16,
    pub(super) right: i16,
    pub(super) bottom: i16,
}

impl Region {
    /// Inside out, so that a union takes no notice of it, and by so much that it stays empty when it is grown.
    pub(super) const EMPTY: Self = Self { left: 1 << 13, top: 1 << 13, right: -(1 << 13), bottom: -(1 << 13) };

    pub(super) const fn of_size(width: usize, height: usize) -> Self {
        Self { left: 0, top: 0, right: width as i16, bottom: height as i16 }
    }

    /// From the first to the last of some cells of a row, which are given as bits from `column` on.
    #[inline(always)]
    pub(super) const fn of_row(column: usize, row: usize, cells: u64) -> Self {
        let (column, row) = (column as i16, row as i16);
        let (first, end) = (cells.trailing_zeros() as i16, 64 - cells.leading_zeros() as i16);
        Self { left: column + first, top: row, right: column + end, bottom: row + 1 }
    }

    /// The cells of a tile that can see one that has `changed`, which is given for every tile.
    pub(super) fn watching(atlas: &Atlas, tile: &Tile, changed: &[Self]) -> Self {
        let (side, range) = (atlas.grid.side(), atlas.grid.range as i16);
        let whole = tile.seam.as_ref().map_or(Self::of_size(side, side), |seam| Self::of_size(seam.width, seam.height));
        let mut region = Self::EMPTY;
        for (direction, &link) in (0..).zip(&tile.links).filter(|&(_, &link)| changed[link as usize] != Self::EMPTY) {
            let [dx, dy] = [direction % 3 - 1, direction / 3 - 1].map(|tiles| tiles * side as i16);
            region = region.union(changed[link as usize].translated(dx, dy).grown(range).intersection(whole));
        }
        for ghost in tile.seam.iter().flat_map(|seam| &seam.ghosts) {
            if !changed[atlas.find(ghost.source)].intersection(Self::seen_as(ghost)).is_empty() {
                let area = Self::of_size(ghost.area.width as usize, ghost.area.height as usize);
                let area = area.translated(ghost.area.x as i16, ghost.area.y as i16);
                region = region.union(area.grown(range).intersection(whole));
            }
        }
        region
    }

    /// The cells that a ghost shows, in the tile that they belong to.
    fn seen_as(ghost: &Ghost) -> Self {
        let cell = |(column, row): (usize, usize)| Self::of_size(1, 1).translated(column as i16, row as i16);
        let last = ghost.source_cell(ghost.area.width as usize - 1, ghost.area.height as usize - 1);
        cell(ghost.source_cell(0, 0)).union(cell(last))
    }

    /// The tiles that can see some of it.
    #[inline(always)]
    pub(super) fn watchers(self, grid: &Grid) -> Directions {
        let (near, far) = (grid.range as i16, grid.side() as i16 - grid.range as i16);
        let columns = u16::from(self.left < near) | u16::from(!self.is_empty()) << 1 | u16::from(self.right > far) << 2;
        directions(columns * u16::from(self.top < near), columns, columns * u16::from(self.bottom > far))
    }

    #[inline(always)]
    pub(super) const fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub(super) fn area(self) -> u64 {
        if self.is_empty() { 0 } else { (self.right - self.left) as u64 * (self.bottom - self.top) as u64 }
    }

    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let common = Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) };
        if common.is_empty() { Self::EMPTY } else { common }
    }

    const fn translated(self, dx: i16, dy: i16) -> Self {
        Self { left: self.left + dx, top: self.top + dy, right: self.right + dx, bottom: self.bottom + dy }
    }

    pub(super) const fn grown(self, by: i16) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }
}
