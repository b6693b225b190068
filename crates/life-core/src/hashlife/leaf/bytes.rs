//! Leaves of 8×8 cells in any number of states.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};

use super::layers::{Layer, layers_of};
use super::{Leaf, Stepped};
use crate::cells::{Strip, set_bits};
use crate::hashlife::table::{Entry, Quad};
use crate::rule::FlatTree;
use crate::{DecisionTree, Rule, State, quadtree};

pub(in crate::hashlife) type Bytes = [[State; 8]; 8];

/// The side of four leaves together.
const WIDTH: usize = 16;
/// Spare bytes at each end of a grid, for vectors that reach past its first or last cell.
const MARGIN: usize = 64;

/// Rough nanoseconds to lay out a grid and to read its middle.
const QUAD_WORK: u64 = 40;

/// Four leaves, row by row.
type Grid = [State; MARGIN + WIDTH * WIDTH + MARGIN];

pub(in crate::hashlife) struct ByteKernel {
    level: Level,
    rule: Arc<Rule>,
    /// Chosen at the first step, since a world may only be looked at.
    method: Option<Method>,
}

enum Method {
    /// 32 cells go down the tree together.
    Shuffles(Vec<Layer>),
    FlatTree(Arc<FlatTree>),
    /// Each cell goes down the tree.
    Tree(DecisionTree),
    /// Each cell goes through the rule's clauses.
    Clauses,
}

impl ByteKernel {
    pub(in crate::hashlife) const fn new(rule: Arc<Rule>, level: Level) -> Self {
        Self { level, rule, method: None }
    }
}

impl Method {
    fn new(rule: &Rule) -> Self {
        let Some(tree) = rule.as_tree() else { return Self::Clauses };
        let quick = [layers_of(tree).map(Self::Shuffles), rule.flat_tree().map(Self::FlatTree)];
        quick.into_iter().flatten().min_by_key(Self::work).unwrap_or_else(|| Self::Tree(tree.clone()))
    }

    /// Rough nanoseconds for one generation of a row of the grid.
    fn work(&self) -> u64 {
        match self {
            Self::Shuffles(layers) => layers.iter().map(|layer| layer.entries.len() as u64).sum::<u64>().div_ceil(4),
            Self::FlatTree(tree) => tree.cost() / 4,
            Self::Tree(tree) => 8 * tree.order.len() as u64,
            Self::Clauses => 2000,
        }
    }
}

impl Entry for Bytes {
    type Key = Self;

    fn new(key: Self) -> Self {
        key
    }

    fn key(&self) -> &Self {
        self
    }
}

impl Leaf for Bytes {
    const LEVEL: u32 = 3;
    const TWO_STATES: bool = false;

    type Kernel = ByteKernel;

    fn get(&self, x: usize, y: usize) -> State {
        self[y][x]
    }

    fn row(&self, y: usize) -> Strip<'_> {
        Strip::Bytes(&self[y])
    }

    #[inline]
    fn part(&self, _: usize) -> quadtree::Leaf {
        quadtree::Leaf::of(bytemuck::cast(*self))
    }

    fn write(&mut self, x: usize, y: usize, strip: Strip) {
        set_bits(strip.live()).for_each(|column| self[y][x + column] = strip.state(column));
    }

    #[inline]
    fn tally(&self, x: usize, y: usize, side: usize) -> (u32, State) {
        let cells = self[y..y + side].iter().flat_map(|row| &row[x..x + side]);
        cells.fold((0, 0), |(count, highest), &state| (count + u32::from(state != 0), highest.max(state)))
    }

    fn step(
        kernel: &mut ByteKernel,
        leaves: &[Self],
        quads: &[Quad],
        generations: u32,
        middles: &mut [Self],
    ) -> Stepped {
        let ByteKernel { level, rule, method } = kernel;
        let method = &*method.get_or_insert_with(|| Method::new(rule));
        let (mut grids, mut rows, mut still) = ([[0; _]; 2], 0, 0);
        for (number, (quad, middle)) in quads.iter().zip(middles).enumerate() {
            for (index, &id) in quad.iter().enumerate() {
                for (y, row) in leaves[id as usize].iter().enumerate() {
                    grids[0][place(index % 2 * 8, index / 2 * 8 + y)..][..8].copy_from_slice(row);
                }
            }
            // Each generation needs one cell less on every side.
            let insets = 5 - generations as usize..5;
            let [now, next] = &mut grids;
            let (count, has_changed) = match method {
                Method::Shuffles(layers) => dispatch!(*level, simd => shuffle(simd, layers, insets, now, next)),
                Method::FlatTree(tree) => step_changing_rows(insets, now, next, |now, first, next| {
                    dispatch!(*level, simd => tree.run(simd, now, |dx, dy| beside(first, dx, dy), next));
                }),
                Method::Tree(tree) => step_changing_rows(insets, now, next, |now, first, next| {
                    tree.run(now, |dx, dy| beside(first, dx, dy), next);
                }),
                Method::Clauses => step_changing_rows(insets, now, next, |now, first, next| {
                    (first..).zip(next).for_each(|(at, next)| *next = rule.next(|dx, dy| now[beside(at, dx, dy)]));
                }),
            };
            rows += count;
            // Fewer generations leave more than the outermost cells unseen.
            if !has_changed && generations == 4 {
                still |= 1 << number;
            }
            for (y, row) in middle.iter_mut().enumerate() {
                row.copy_from_slice(&now[place(4, 4 + y)..][..8]);
            }
        }
        Stepped { work: quads.len() as u64 * QUAD_WORK + rows as u64 * method.work(), still }
    }
}

/// Steps `now` in place, and gives the number of rows that it took and whether any changed. Only those beside a change
/// can change in their turn. `step` is given the grid, and the place of the first cell whose next state it is to find.
#[inline(always)]
fn step_changing_rows(
    insets: Range<usize>,
    now: &mut Grid,
    spare: &mut Grid,
    step: impl Fn(&Grid, usize, &mut [State]),
) -> (usize, bool) {
    let mut has_changed = false;
    // Empty space stays empty.
    let (mut changed, mut count) = ((0..WIDTH).fold(0_u32, |live, y| live | u32::from(row(now, y) != 0) << y), 0);
    for inset in insets {
        let wanted = (changed << 1 | changed | changed >> 1) & ((1 << (WIDTH - inset)) - (1 << inset));
        let Some(last) = wanted.checked_ilog2() else { break };
        let rows = wanted.trailing_zeros() as usize..last as usize + 1;
        step(now, place(0, rows.start), &mut spare[place(0, rows.start)..place(0, rows.end)]);
        (changed, count) = (0, count + rows.len());
        for y in rows {
            changed |= u32::from(differ(now, spare, y, inset)) << y;
            now[place(0, y)..][..WIDTH].copy_from_slice(&spare[place(0, y)..][..WIDTH]);
        }
        has_changed |= changed != 0;
    }
    (count, has_changed)
}

#[inline(always)]
fn row(grid: &Grid, y: usize) -> u128 {
    u128::from_le_bytes(*grid[place(0, y)..].first_chunk().expect("it is a row"))
}

/// Whether a row differs, but for so many cells at each end. Those see round into other rows, and are not needed.
#[inline(always)]
fn differ(one: &Grid, other: &Grid, y: usize, inset: usize) -> bool {
    (row(one, y) ^ row(other, y)) & u128::MAX << (16 * inset) >> (8 * inset) != 0
}

const fn place(x: usize, y: usize) -> usize {
    MARGIN + y * WIDTH + x
}

const fn beside(place: usize, dx: i32, dy: i32) -> usize {
    place.wrapping_add_signed(dy as isize * WIDTH as isize + dx as isize)
}

/// As [`step_changing_rows`], but takes every row unless the first generation changes none.
#[inline(always)]
fn shuffle<S: Simd>(
    simd: S,
    layers: &[Layer],
    insets: Range<usize>,
    now: &mut Grid,
    spare: &mut Grid,
) -> (usize, bool) {
    let (mut from, mut to) = (&mut *now, &mut *spare);
    for inset in insets.clone() {
        match inset {
            1 => shuffle_pairs::<S, 7>(simd, layers, from, to),
            2 => shuffle_pairs::<S, 6>(simd, layers, from, to),
            3 => shuffle_pairs::<S, 5>(simd, layers, from, to),
            _ => shuffle_pairs::<S, 4>(simd, layers, from, to),
        }
        if inset == 1 && !(1..WIDTH - 1).any(|y| differ(from, to, y, 1)) {
            return (WIDTH - 2, false);
        }
        std::mem::swap(&mut from, &mut to);
    }
    if insets.len() % 2 == 1 {
        *now = *spare;
    }
    (insets.map(|inset| WIDTH - 2 * inset).sum(), true)
}

/// Steps the middle `PAIRS` pairs of rows. Their ends wrap round, which spoils only cells that are
/// not needed.
#[inline(always)]
fn shuffle_pairs<S: Simd, const PAIRS: usize>(simd: S, layers: &[Layer], now: &Grid, next: &mut Grid) {
    let first = place(0, WIDTH / 2 - PAIRS);
    let mut nodes = [u8x32::splat(simd, 0); PAIRS];
    for Layer { offset: (dx, dy), entries } in layers {
        let cells = &now[beside(first, *dx, *dy)..][..32 * PAIRS];
        let mut indices = nodes;
        let table = u8x32::block_splat(u8x16::load_array(simd, entries[0]));
        for pair in 0..PAIRS {
            indices[pair] += u8x32::from_slice(simd, &cells[32 * pair..][..32]);
            nodes[pair] = table.swizzle_dyn_within_blocks(indices[pair] & 15);
        }
        for (part, &entries) in entries.iter().enumerate().skip(1) {
            let table = u8x32::block_splat(u8x16::load_array(simd, entries));
            for pair in 0..PAIRS {
                let here = (indices[pair] & 0xf0).simd_eq(16 * part as u8);
                nodes[pair] = here.select(table.swizzle_dyn_within_blocks(indices[pair] & 15), nodes[pair]);
            }
        }
    }
    for (states, cells) in nodes.iter().zip(next[first..].chunks_exact_mut(32)) {
        states.store_slice(cells);
    }
}
