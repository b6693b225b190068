//! Copying a tile and its surroundings into a flat patch, and the result back.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::taps::ABREAST;
use crate::tiles::atlas::{Atlas, Tile};
use crate::tiles::grid::{Directions, Grid, directions};
use crate::tiles::seam::Ghost;
use crate::{Point, State};

/// Passes and copies go in blocks of this many cells, and may run past what they need.
const BLOCK: usize = 64;
/// The greatest range of a tile that is one block wide.
const MARGIN: usize = 16;
/// The most cells that a pass takes at once.
const LONGEST_PASS: usize = ABREAST * BLOCK;

/// The layout of one tile's patch.
///
/// Results are laid out at the patch's pitch but without its top and left margins, so the cell of
/// result `i` has its neighbours at `i + offset(dx, dy)` in the patch.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The cell of the first result.
    pub(super) corner: Point,
    pub(super) width: usize,
    /// The first row of the tile to compute, and how many.
    top: usize,
    pub(super) height: usize,
    pub(super) range: usize,
    side: usize,
}

impl Shape {
    #[inline(always)]
    pub(super) fn of(grid: &Grid, tile: &Tile) -> Self {
        let side = grid.side();
        let (width, height) = tile.seam.as_ref().map_or((side, side), |seam| (seam.width, seam.height));
        Self { corner: grid.square(tile.key).origin(), width, top: 0, height, range: grid.range as usize, side }
    }

    #[inline(always)]
    pub(super) const fn pitch(self) -> usize {
        self.width + 2 * self.range
    }

    #[inline(always)]
    pub(super) const fn offset(self, dx: i32, dy: i32) -> usize {
        (self.top + self.range).wrapping_add_signed(dy as isize) * self.pitch()
            + self.range.wrapping_add_signed(dx as isize)
    }

    /// The results to compute, in whole blocks.
    #[inline(always)]
    pub(super) const fn length(self) -> usize {
        (self.height * self.pitch()).next_multiple_of(BLOCK)
    }

    /// The cells of the patch that results depend on, in whole blocks.
    #[inline(always)]
    pub(super) const fn patch_length(self) -> usize {
        ((self.top + self.height + 2 * self.range) * self.pitch()).next_multiple_of(BLOCK)
    }

    /// Enough for any buffer, with room to run over.
    #[inline(always)]
    pub(super) const fn capacity(self) -> usize {
        let largest = (self.side + 2 * self.range) * self.pitch();
        (largest + 2 * self.range).next_multiple_of(BLOCK) + LONGEST_PASS + BLOCK
    }

    /// Leaves out the rows at the top and the bottom that see nothing but empty space.
    #[inline(always)]
    pub(super) fn without_empty_rows<S: Simd>(self, simd: S, patch: &[State]) -> Self {
        let blocks = patch[..self.patch_length()].as_chunks::<BLOCK>().0;
        let (mut first, mut end) = (0, blocks.len());
        while first < end && is_empty(simd, &blocks[first]) {
            first += 1;
        }
        while first < end && is_empty(simd, &blocks[end - 1]) {
            end -= 1;
        }
        let top = (first * BLOCK / self.pitch()).saturating_sub(2 * self.range).min(self.height - 1);
        let bottom = (end * BLOCK).div_ceil(self.pitch()).clamp(top + 1, self.height);
        Self { corner: self.corner + Point::new(0, top as i64), top, height: bottom - top, ..self }
    }
}

#[inline(always)]
fn is_empty<S: Simd>(simd: S, block: &[State; BLOCK]) -> bool {
    u8x64::from_slice(simd, block).simd_eq(0).all_true()
}

#[inline(always)]
pub(super) fn gather(atlas: &Atlas, tile: &Tile, present: &[State], shape: Shape, patch: &mut [State]) {
    let Shape { side, range, width, height, .. } = shape;
    let own_rows = side.min(height + range);
    let bands = [side - range..side, 0..own_rows, 0..height + range - own_rows];
    let mut at = 0;
    for (links, rows) in tile.links.as_chunks::<3>().0.iter().zip(bands) {
        let from = |column: usize| &present[(links[column] as usize * side + rows.start) * side..];
        let (sources, to) = ([&from(0)[side - range..], from(1), from(2)], &mut patch[at..]);
        match width == BLOCK && side == BLOCK {
            true => copy_whole_rows(sources, to, rows.len(), range),
            false => copy_rows(sources, to, rows.len(), shape),
        }
        at += rows.len() * shape.pitch();
    }
    for ghost in tile.seam.iter().flat_map(|seam| &seam.ghosts) {
        lay_ghost(ghost, &present[atlas.find(ghost.source) * side * side..], shape, patch);
    }
}

/// Lays the rows of three tiles side by side. Each copy mends what the one before ran over.
#[inline(always)]
fn copy_rows([west, own, east]: [&[State]; 3], to: &mut [State], rows: usize, shape: Shape) {
    let Shape { side, range, width, .. } = shape;
    let middle = side.min(width + range);
    for row in 0..rows {
        let (from, at) = (row * side, row * shape.pitch());
        copy_blocks::<MARGIN>(&mut to[at..], &west[from..], range);
        copy_blocks::<BLOCK>(&mut to[at + range..], &own[from..], middle);
        copy_blocks::<MARGIN>(&mut to[at + range + middle..], &east[from..], width + range - middle);
    }
}

/// [`copy_rows`] for whole tiles of the smallest size, with nothing left to check in the loop.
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
/// `restless`, every live cell counts as one. Rows that were not computed become empty.
#[inline(always)]
pub(super) fn commit<S: Simd>(
    simd: S,
    shape: Shape,
    inside_rows: usize,
    results: &[State],
    cells: &mut [State],
    restless: bool,
) -> Directions {
    let Shape { side, range, width, top, height, .. } = shape;
    let restless = u8x64::splat(simd, if restless { State::MAX } else { 0 });
    let mut seen = [0; 3];
    for left in (0..width).step_by(BLOCK) {
        let inside = u8x64::from_fn(simd, |column| column as u8).simd_lt((width - left).min(BLOCK) as u8);
        let inside = inside.select(u8x64::splat(simd, State::MAX), u8x64::splat(simd, 0));
        let columns_before = |end: usize| u64::MAX.unbounded_shr((left + BLOCK).saturating_sub(end) as u32);
        let (west, east) = (columns_before(range), !columns_before(side - range));
        for (seen, rows) in seen.iter_mut().zip([0..range, range..side - range, side - range..side]) {
            let mut differences = u8x64::splat(simd, 0);
            let computed = top.clamp(rows.start, rows.end)..(top + height).clamp(rows.start, rows.end);
            for row in (rows.start..computed.start).chain(computed.end..rows.end.min(inside_rows)) {
                let cells = &mut cells[row * side + left..][..BLOCK];
                differences |= u8x64::from_slice(simd, cells);
                cells.fill(0);
            }
            let mut at = computed.start.saturating_sub(top) * shape.pitch() + left;
            for cells in cells[computed.start * side..computed.end * side].chunks_exact_mut(side) {
                let new = u8x64::from_slice(simd, &results[at..at + BLOCK]) & inside;
                let cells = &mut cells[left..left + BLOCK];
                differences |= (new ^ u8x64::from_slice(simd, cells)) | new & restless;
                new.store_slice(cells);
                at += shape.pitch();
            }
            let columns = !differences.simd_eq(0).to_bitmask();
            *seen |=
                u16::from(columns & west != 0) | u16::from(columns != 0) << 1 | u16::from(columns & east != 0) << 2;
        }
    }
    directions(seen[0], seen[0] | seen[1] | seen[2], seen[2])
}
