//! Stepping tiles of bit planes.

use std::ops::Range;

use fearless_simd::Simd;

use super::births::Births;
use super::sums::{Rows, conway, for_each_pair};
use super::{Bits, LONG_ROUND, Plane, SHORT_ROUND, SIDE};
use crate::cells::low_bits;
use crate::tiles::atlas::{Atlas, Tile};
use crate::tiles::format::Batch;
use crate::tiles::grid::{Directions, HERE, directions};
use crate::tiles::seam::{Ghost, Seam};
use crate::tiles::slab::Slab;
use crate::{Point, Rect};

#[inline(always)]
pub(super) fn step_native<S: Simd>(simd: S, bits: &Bits, batch: Batch, scratch: &mut Slab<u64>) {
    step::<S, S::u64s>(simd, bits, batch, scratch);
}

#[inline(always)]
pub(super) fn step<S: Simd, V: Rows<S>>(simd: S, bits: &Bits, batch: Batch, scratch: &mut Slab<u64>) {
    debug_assert_eq!(bits.lanes, V::LEN);
    scratch.grow_to(10 * SIDE + bits.births.as_ref().map_or(0, Births::memory));
    let (planes, wires) = scratch.split_at_mut(10 * SIDE);
    let [stitched @ .., lives] = planes.as_chunks_mut::<SIDE>().0.first_chunk_mut::<10>().expect("split above");
    let present = Present { planes: batch.present.as_chunks::<SIDE>().0, first: batch.first_present };
    let other = batch.other.as_chunks_mut::<SIDE>().0;
    let (tiles, first_other, before_round) = (&batch.atlas.tiles[..], batch.first_other, batch.next_round > 1);
    if bits.births.is_none() {
        let conway = Conway { tiles, awake: batch.tiles, present, other: &mut *other, first_other };
        let has_seams = match batch.next_round as usize {
            0 => conway.step::<S, V, 0>(simd, batch.changes),
            1 => conway.step::<S, V, 1>(simd, batch.changes),
            SHORT_ROUND => conway.step::<S, V, SHORT_ROUND>(simd, batch.changes),
            _ => conway.step::<S, V, LONG_ROUND>(simd, batch.changes),
        };
        if !has_seams {
            return;
        }
    }
    for (&index, change) in batch.tiles.iter().zip(batch.changes) {
        let (index, planes) = (index as usize, bits.planes);
        let tile = &tiles[index];
        if bits.births.is_none() && tile.seam.is_none() {
            continue;
        }
        let mut around = present.around(&tile.links, planes);
        if let Some(seam) = tile.seam.as_deref().filter(|seam| !seam.ghosts.is_empty()) {
            stitch(bits, batch.atlas, present, &around, seam, stitched);
            around = stitched.each_ref();
        }
        match &bits.births {
            Some(births) => births.run::<S, V>(simd, &around, wires, lives),
            None => _ = step_conway::<S, V, 0>(simd, &around, lives),
        }
        if let Some(seam) = &tile.seam {
            trim(bits, seam, lives);
        }
        let (now, next) = (
            &present.planes[(index - present.first) * planes..][..planes],
            &mut other[(index - first_other) * planes..][..planes],
        );
        let before = if bits.range > 1 { Some(next[0]) } else { None };
        // Constant lengths let the loops over planes unroll for the common rules.
        *change = match planes {
            1 => commit::<S, V>(simd, (bits.states, before_round), lives, &now[..1], &mut next[..1]),
            2 => commit::<S, V>(simd, (3, before_round), lives, &now[..2], &mut next[..2]),
            3 => commit::<S, V>(simd, (bits.states, before_round), lives, &now[..3], &mut next[..3]),
            _ => commit::<S, V>(simd, (bits.states, before_round), lives, now, next),
        };
        if let Some(before) = before {
            *change |= distant_watchers(bits.range, &before, &next[0]);
        }
    }
}

/// A batch under Conway's rule.
struct Conway<'a> {
    tiles: &'a [Tile],
    awake: &'a [u32],
    present: Present<'a>,
    other: &'a mut [Plane],
    first_other: usize,
}

impl Conway<'_> {
    /// Steps the tiles that have no seam, and says whether there are others.
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>, const REACH: usize>(self, simd: S, changes: &mut [Directions]) -> bool {
        let mut has_seams = false;
        for (&index, change) in self.awake.iter().zip(changes) {
            let tile = &self.tiles[index as usize];
            if tile.seam.is_some() {
                has_seams = true;
                continue;
            }
            let around = self.present.around(&tile.links, 1);
            *change = step_conway::<S, V, REACH>(simd, &around, &mut self.other[index as usize - self.first_other]);
        }
        has_seams
    }
}

#[derive(Clone, Copy)]
struct Present<'a> {
    planes: &'a [Plane],
    first: usize,
}

impl<'a> Present<'a> {
    /// A tile's plane of live cells. The blank tile is the only one that may be out of reach.
    #[inline(always)]
    fn live(self, index: usize, planes: usize) -> &'a Plane {
        let Some(plane) = self.planes.get(index.wrapping_sub(self.first).wrapping_mul(planes)) else {
            std::hint::cold_path();
            return &[0; SIDE];
        };
        plane
    }

    #[inline(always)]
    fn around(self, links: &[u32; 9], planes: usize) -> [&'a Plane; 9] {
        let mut around = [&[0; SIDE]; 9];
        for (plane, &link) in around.iter_mut().zip(links) {
            *plane = self.live(link as usize, planes);
        }
        around
    }
}

/// Steps a tile, and gives the tiles that lie within `REACH` cells of a change.
#[inline(always)]
fn step_conway<S: Simd, V: Rows<S>, const REACH: usize>(simd: S, around: &[&Plane; 9], next: &mut Plane) -> Directions {
    let [mut top, mut middle, mut bottom] = [V::splat(simd, 0); 3];
    for_each_pair::<S, V>(
        simd,
        around,
        #[inline(always)]
        |first, lines| {
            for (line, cells) in (first..).zip(conway(lines)) {
                let changed = cells ^ V::line(simd, next, line);
                let (is_top, is_bottom) = (line < REACH, line + REACH >= V::LINES);
                if is_top {
                    top |= changed;
                }
                if is_bottom {
                    bottom |= changed;
                }
                if !is_top && !is_bottom {
                    middle |= changed;
                }
                cells.put(next, line);
            }
        },
    );
    if REACH == 0 {
        return 0;
    }
    watchers(REACH, top.as_slice()[0], (top | middle | bottom).or_lanes(), bottom.as_slice()[V::LEN - 1])
}

/// The tiles within `reach` cells of a change, given the changes in that many top rows, in all, and at the bottom.
#[inline(always)]
fn watchers(reach: usize, top: u64, any: u64, bottom: u64) -> Directions {
    let (west, east) = (!(u64::MAX << reach), !(u64::MAX >> reach));
    let columns = |row: u64| u16::from(row & west != 0) | u16::from(row != 0) << 1 | u16::from(row & east != 0) << 2;
    directions(columns(top), columns(any), columns(bottom))
}

/// The tiles that see a difference between two planes whose rows are in their plain order.
#[inline(always)]
fn distant_watchers(range: usize, before: &Plane, after: &Plane) -> Directions {
    let changed = |rows: Range<usize>| before[rows.clone()].iter().zip(&after[rows]).fold(0, |any, (a, b)| any | a ^ b);
    watchers(range, changed(0..range), changed(0..SIDE), changed(SIDE - range..SIDE))
}

/// Writes the next generation of every plane, given which cells would be born or survive. Gives the tiles that
/// can see a change in the next generation or, if `before_round`, in the longest round.
#[inline(always)]
fn commit<S: Simd, V: Rows<S>>(
    simd: S,
    (states, before_round): (usize, bool),
    lives: &Plane,
    now: &[Plane],
    next: &mut [Plane],
) -> Directions {
    let (top, bottom) = (next[0][0], next[0][SIDE - 1]);
    let none = V::splat(simd, 0);
    let (mut changed, mut decay_changed) = (none, none);
    for line in 0..V::LINES {
        let (mut dying, mut at_last_state) = (none, !none);
        for (place, plane) in now[1..].iter().enumerate() {
            let digit = V::line(simd, plane, line);
            dying |= digit;
            // No count passes the last, so having all of its set bits means being equal to it.
            at_last_state &= digit | V::splat(simd, ((states - 2) as u64 >> place & 1).wrapping_sub(1));
        }
        let live = V::line(simd, lives, line) & !dying;
        changed |= live ^ V::line(simd, &next[0], line);
        live.put(&mut next[0], line);
        let mut carry = dying | V::line(simd, &now[0], line) & !live;
        for (plane, next) in now[1..].iter().zip(&mut next[1..]) {
            let digit = V::line(simd, plane, line);
            let sum = (digit ^ carry) & !at_last_state;
            carry &= digit;
            decay_changed |= sum ^ V::line(simd, next, line);
            sum.put(next, line);
        }
    }
    if before_round {
        // The first and the last lane have the top and the bottom band of rows.
        let changed = changed | decay_changed;
        return watchers(LONG_ROUND, changed.as_slice()[0], changed.or_lanes(), changed.as_slice()[V::LEN - 1]);
    }
    watchers(1, top ^ next[0][0], changed.or_lanes(), bottom ^ next[0][SIDE - 1])
        | u16::from(decay_changed.or_lanes() != 0) << HERE
}

/// Copies the nine tiles around, and lays what is seen across the seam over them.
#[inline(always)]
fn stitch(bits: &Bits, atlas: &Atlas, present: Present, around: &[&Plane; 9], seam: &Seam, stitched: &mut [Plane; 9]) {
    for (copy, plane) in stitched.iter_mut().zip(around) {
        *copy = **plane;
    }
    for ghost in &seam.ghosts {
        let source = present.live(atlas.find(ghost.source), bits.planes);
        let is_level_column =
            ghost.area == Rect::new(ghost.area.x, 0, 1, SIDE as u64) && ghost.down == Point::new(0, 1);
        if is_level_column {
            // Each row is seen in the same row, so their order does not matter.
            let (column, from) = ((ghost.area.x + SIDE as i64) as usize, ghost.start.x as u32);
            let rows = stitched[3 + column / SIDE].iter_mut().zip(source);
            rows.for_each(|(row, source)| *row |= (source >> from & 1) << (column % SIDE));
        } else {
            lay_ghost(bits, ghost, source, stitched);
        }
    }
}

fn lay_ghost(bits: &Bits, ghost: &Ghost, source: &Plane, stitched: &mut [Plane; 9]) {
    let (left, top) = ((ghost.area.x + SIDE as i64) as usize, (ghost.area.y + SIDE as i64) as usize);
    let mut x = 0;
    while x < ghost.area.width as usize {
        let (tile, column) = ((left + x) / SIDE, (left + x) % SIDE);
        let length =
            if ghost.across == Point::new(1, 0) { (ghost.area.width as usize - x).min(SIDE - column) } else { 1 };
        for y in 0..ghost.area.height as usize {
            let (from_column, from_row) = ghost.source_cell(x, y);
            let cells = source[bits.slot(from_row)] >> from_column & low_bits(length);
            stitched[(top + y) / SIDE * 3 + tile][bits.slot(top + y)] |= cells << column;
        }
        x += length;
    }
}

/// Clears the cells outside the world.
#[inline(always)]
fn trim(bits: &Bits, seam: &Seam, plane: &mut Plane) {
    plane.iter_mut().for_each(|row| *row &= low_bits(seam.width));
    (seam.height..SIDE).for_each(|row| plane[bits.slot(row)] = 0);
}
