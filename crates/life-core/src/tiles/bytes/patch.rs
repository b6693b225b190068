//! Copying a region of a tile and its surroundings into a flat patch, and the result back.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::taps::ABREAST;
use crate::tiles::atlas::{Atlas, Tile};
use crate::tiles::grid::Grid;
use crate::tiles::region::Region;
use crate::tiles::seam::Ghost;
use crate::{Point, Rect, State};

/// Passes and copies go in blocks of this many cells, and may run past what they need.
const BLOCK: usize = 64;
/// The greatest range of a tile that is one block wide.
const MARGIN: usize = 16;
/// The most cells that a pass takes at once.
const LONGEST_PASS: usize = ABREAST * BLOCK;

/// The layout of one region's patch.
///
/// Results are laid out at the patch's pitch but without its top and left margins, so the cell of
/// result `i` has its neighbours at `i + offset(dx, dy)` in the patch.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The cell of the first result.
    pub(super) corner: Point,
    /// Its column and row in the tile.
    left: usize,
    top: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) range: usize,
    side: usize,
}

impl Shape {
    #[inline(always)]
    pub(super) fn of(grid: &Grid, tile: &Tile, Region { left, top, right, bottom }: Region) -> Self {
        let corner = grid.square(tile.key).origin() + Point::new(left.into(), top.into());
        let [left, top, width, height] = [left, top, right - left, bottom - top].map(|cells| cells as usize);
        Self { corner, left, top, width, height, range: grid.range as usize, side: grid.side() }
    }

    #[inline(always)]
    pub(super) const fn pitch(self) -> usize {
        self.width + 2 * self.range
    }

    #[inline(always)]
    pub(super) const fn offset(self, dx: i32, dy: i32) -> usize {
        self.range.wrapping_add_signed(dy as isize) * self.pitch() + self.range.wrapping_add_signed(dx as isize)
    }

    /// The results to compute, in whole blocks.
    #[inline(always)]
    pub(super) const fn length(self) -> usize {
        (self.height * self.pitch()).next_multiple_of(BLOCK)
    }

    /// The cells of the patch that results depend on, in whole blocks.
    #[inline(always)]
    pub(super) const fn patch_length(self) -> usize {
        ((self.height + 2 * self.range) * self.pitch()).next_multiple_of(BLOCK)
    }

    /// Enough for any buffer, with room to run over.
    #[inline(always)]
    pub(super) const fn capacity(self) -> usize {
        let largest = (self.side + 2 * self.range).pow(2);
        (largest + 2 * self.range).next_multiple_of(BLOCK) + LONGEST_PASS + BLOCK
    }
}

#[inline(always)]
pub(super) fn gather(atlas: &Atlas, tile: &Tile, present: &[State], shape: Shape, patch: &mut [State]) {
    let Shape { side, range, left, top, width, height, .. } = shape;
    // What the patch takes along one axis from the tile before, from this one and from the one after.
    let parts = |start: usize, length: usize| {
        let end = start + length + range;
        [
            side - range.saturating_sub(start)..side,
            start.saturating_sub(range)..end.min(side),
            0..end.saturating_sub(side),
        ]
    };
    let (columns, mut at) = (parts(left, width), 0);
    for (links, rows) in tile.links.as_chunks::<3>().0.iter().zip(parts(top, height)) {
        if rows.is_empty() {
            continue;
        }
        let from = |part: usize| &present[(links[part] as usize * side + rows.start) * side + columns[part].start..];
        let (sources, to) = ([from(0), from(1), from(2)], &mut patch[at..]);
        match width == BLOCK && side == BLOCK {
            true => copy_whole_rows(sources, to, rows.len(), range),
            false => copy_rows(sources, [columns[0].len(), columns[1].len(), columns[2].len()], to, rows.len(), side),
        }
        at += rows.len() * shape.pitch();
    }
    for ghost in tile.seam.iter().flat_map(|seam| &seam.ghosts) {
        lay_ghost(ghost, &present[atlas.find(ghost.source) * side * side..], shape, patch);
    }
}

/// Lays so many `columns` of the rows of three tiles side by side. Each copy mends what the one before ran over.
#[inline(always)]
fn copy_rows([west, own, east]: [&[State]; 3], columns: [usize; 3], to: &mut [State], rows: usize, side: usize) {
    let [before, middle, after] = columns;
    for row in 0..rows {
        let (from, at) = (row * side, row * (before + middle + after));
        if before > 0 {
            copy_blocks::<MARGIN>(&mut to[at..], &west[from..], before);
        }
        copy_blocks::<BLOCK>(&mut to[at + before..], &own[from..], middle);
        if after > 0 {
            copy_blocks::<MARGIN>(&mut to[at + before + middle..], &east[from..], after);
        }
    }
}

/// [`copy_rows`] for whole rows of the smallest tiles, with nothing left to check in the loop.
#[inline(always)]
fn copy_whole_rows(sources: [&[State]; 3], to: &mut [State], rows: usize, range: usize) {
    assert!(range <= MARGIN);
    let (west, own, east) =
        (sources[0].as_chunks::<BLOCK>().0, sources[1].as_chunks::<BLOCK>().0, sources[2].as_chunks::<BLOCK>().0);
    for (row, ((west, own), east)) in west[..rows].iter().zip(&own[..rows]).zip(&east[..rows]).enumerate() {
        let to = &mut to[row * (BLOCK + 2 * range)..][..BLOCK + 2 * MARGIN];
        to[..MARGIN].copy_from_slice(&west[..MARGIN]);
        to[range..][..BLOCK].copy_from_slice(own);
        to[range + BLOCK..][..MARGIN].copy_from_slice(&east[..MARGIN]);
    }
}

/// Copies at least `length` cells, and at least one block.
#[inline(always)]
fn copy_blocks<const N: usize>(to: &mut [State], from: &[State], length: usize) {
    to[..N].copy_from_slice(&from[..N]);
    if length > N {
        to[N..length].copy_from_slice(&from[N..length]);
    }
}

fn lay_ghost(ghost: &Ghost, source: &[State], shape: Shape, patch: &mut [State]) {
    let seen = Rect::new(shape.left as i64, shape.top as i64, shape.width as u64, shape.height as u64);
    let Some(area) = ghost.area.intersection(seen.grown(shape.range as u32)) else { return };
    let (width, height) = (area.width as usize, area.height as usize);
    let start = shape.offset((area.x - seen.x) as i32, (area.y - seen.y) as i32);
    let from = |x: usize, y: usize| {
        let (column, row) =
            ghost.source_cell(x + (area.x - ghost.area.x) as usize, y + (area.y - ghost.area.y) as usize);
        row * shape.side + column
    };
    if ghost.across == Point::new(1, 0) {
        for y in 0..height {
            patch[start + y * shape.pitch()..][..width].copy_from_slice(&source[from(0, y)..][..width]);
        }
    } else {
        for x in 0..width {
            (0..height).for_each(|y| patch[start + y * shape.pitch() + x] = source[from(x, y)]);
        }
    }
}

/// Replaces a region's cells with the results from `start` on, and gives the region in which they differ. If
/// `restless`, every live cell counts as a difference.
#[inline(always)]
pub(super) fn commit<S: Simd>(
    simd: S,
    shape: Shape,
    (results, start): (&[State], usize),
    cells: &mut [State],
    restless: bool,
) -> Region {
    let Shape { side, left, top, width, height, .. } = shape;
    let (none, all) = (u8x64::splat(simd, 0), u8x64::splat(simd, State::MAX));
    let (restless, numbers) = (if restless { all } else { none }, u8x64::from_fn(simd, |column| column as u8));
    let mut changed = Region::EMPTY;
    for block in (left / BLOCK * BLOCK..left + width).step_by(BLOCK) {
        let (first, end) = (left.saturating_sub(block) as u8, (left + width - block).min(BLOCK) as u8);
        let inside = (numbers - first).simd_lt(end - first).select(all, none);
        for band in (0..height).step_by(64) {
            let (mut rows, mut columns) = (0_u64, 0);
            let (count, mut at) = ((height - band).min(64), start + band * shape.pitch() + block - left);
            for cells in cells[(top + band) * side..][..count * side].chunks_exact_mut(side) {
                let cells = &mut cells[block..block + BLOCK];
                let (old, new) = (u8x64::from_slice(simd, cells), u8x64::from_slice(simd, &results[at..at + BLOCK]));
                let differences = (new ^ old) & inside;
                (old ^ differences).store_slice(cells);
                let seen = (differences | new & inside & restless).simd_ne(0).to_bitmask();
                (rows, columns, at) = (2 * rows + u64::from(seen != 0), columns | seen, at + shape.pitch());
            }
            if rows != 0 {
                let (block, bottom) = (block as i16, (top + band + count) as i16);
                changed = changed.union(Region {
                    left: block + columns.trailing_zeros() as i16,
                    right: block + columns.ilog2() as i16 + 1,
                    top: bottom - rows.ilog2() as i16 - 1,
                    bottom: bottom - rows.trailing_zeros() as i16,
                });
            }
        }
    }
    changed
}
