//! Copying a tile and its surroundings into a flat patch, and the result back.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::tiles::atlas::{Atlas, Tile};
use crate::tiles::grid::{Directions, Grid, directions};
use crate::tiles::seam::Ghost;
use crate::{Point, State};

/// Passes and copies go in blocks of this many cells, and may run past what they need.
pub(super) const BLOCK: usize = 64;

/// The layout of one tile's patch.
///
/// Results are laid out at the patch's pitch but without its top and left margins, so the cell of
/// result `i` has its neighbours at `i + offset(dx, dy)` in the patch.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) corner: Point,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) range: usize,
    side: usize,
}

impl Shape {
    #[inline(always)]
    pub(super) fn of(grid: &Grid, tile: &Tile) -> Self {
        let side = grid.side();
        let (width, height) = tile.seam.as_ref().map_or((side, side), |seam| (seam.width, seam.height));
        Self { corner: grid.square(tile.key).origin(), width, height, range: grid.range as usize, side }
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
        self.patch_length() + 4 * self.range + 4 * BLOCK
    }
}

#[inline(always)]
pub(super) fn gather(atlas: &Atlas, tile: &Tile, present: &[State], shape: Shape, patch: &mut [State]) {
    let Shape { side, range, width, height, .. } = shape;
    let middle = side.min(width + range);
    let east = width + range - middle;
    let own_rows = side.min(height + range);
    let bands = [side - range..side, 0..own_rows, 0..height + range - own_rows];
    let mut at = 0;
    for (links, rows) in tile.links.as_chunks::<3>().0.iter().zip(bands) {
        let starts = links.map(|link| link as usize * side * side);
        for row in rows.map(|row| row * side) {
            // Each copy mends what the one before ran over.
            copy_blocks::<16>(&mut patch[at..], &present[starts[0] + row + side - range..], range);
            copy_blocks::<BLOCK>(&mut patch[at + range..], &present[starts[1] + row..], middle);
            copy_blocks::<16>(&mut patch[at + range + middle..], &present[starts[2] + row..], east);
            at += shape.pitch();
        }
    }
    for ghost in tile.seam.iter().flat_map(|seam| &seam.ghosts) {
        lay_ghost(ghost, &present[atlas.find(ghost.source) * side * side..], shape, patch);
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
    let (width, height) = (ghost.area.width as usize, ghost.area.height as usize);
    let start = shape.offset(ghost.area.x as i32, ghost.area.y as i32);
    let from = |x: usize, y: usize| {
        let (column, row) = ghost.source_cell(x, y);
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

/// Replaces a tile's cells with the results, and gives the tiles that see a difference. If
/// `restless`, every live cell counts as one.
#[inline(always)]
pub(super) fn commit<S: Simd>(
    simd: S,
    shape: Shape,
    results: &[State],
    cells: &mut [State],
    restless: bool,
) -> Directions {
    let Shape { side, range, width, height, .. } = shape;
    let restless = u8x64::splat(simd, if restless { State::MAX } else { 0 });
    let mut seen = [0; 3];
    for left in (0..width).step_by(BLOCK) {
        let inside = u8x64::from_fn(simd, |column| column as u8).simd_lt((width - left).min(BLOCK) as u8);
        let inside = inside.select(u8x64::splat(simd, State::MAX), u8x64::splat(simd, 0));
        let columns_before = |end: usize| u64::MAX.unbounded_shr((left + BLOCK).saturating_sub(end) as u32);
        let (west, east) = (columns_before(range), !columns_before(side - range));
        for (seen, rows) in seen.iter_mut().zip([0..range, range..side - range, side - range..side]) {
            let mut differences = u8x64::splat(simd, 0);
            for row in rows.start..rows.end.min(height) {
                let new = u8x64::from_slice(simd, &results[row * shape.pitch() + left..][..BLOCK]) & inside;
                let cells = &mut cells[row * side + left..][..BLOCK];
                differences |= (new ^ u8x64::from_slice(simd, cells)) | new & restless;
                new.store_slice(cells);
            }
            let columns = !differences.simd_eq(0).to_bitmask();
            *seen |=
                u16::from(columns & west != 0) | u16::from(columns != 0) << 1 | u16::from(columns & east != 0) << 2;
        }
    }
    directions(seen[0], seen[0] | seen[1] | seen[2], seen[2])
}
