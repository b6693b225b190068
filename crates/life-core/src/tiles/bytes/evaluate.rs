//! Running a [`Program`] on one patch.

use std::num::Wrapping;

use fearless_simd::prelude::*;

use super::patch::Shape;
use super::program::{Interval, Measure, Op, Outcome, Program, Use};
use super::taps::{ABREAST, Block, Fold, Taps, buffer, load, merge, store};
use super::wide::Totals;
use crate::lookup::Table;
use crate::tiles::slab::Slab;
use crate::{Dice, Point, Probability, State};

/// A mask has this where its condition holds, and 0 elsewhere.
pub(super) const HOLDS: u8 = u8::MAX;

/// The first buffers of bytes. The stack of masks follows, and then partial results.
const PATCH: usize = 0;
const NEXT: usize = 1;
const MASKS: usize = 2;

#[derive(Default)]
pub(in crate::tiles) struct Workspace {
    bytes: Slab<u8>,
    rolls: Slab<u32>,
    halves: Totals<Wrapping<u16>>,
    words: Totals<Wrapping<u32>>,
    taps: Taps,
}

impl Workspace {
    /// The patch, and the next states that [`Workspace::run`] finds from it.
    #[inline(always)]
    pub(super) fn buffers(&mut self, shape: Shape) -> (&mut [State], &mut [State]) {
        let next = buffer(&mut self.bytes, shape, NEXT);
        self.bytes.split_at_mut(next)
    }

    /// Memory that has the next states, with other bytes before them, and where they start.
    #[inline(always)]
    pub(super) fn results(&self, shape: Shape) -> (&[State], usize) {
        (&self.bytes, NEXT * shape.capacity())
    }

    #[inline(always)]
    pub(super) fn run<S: Simd>(&mut self, simd: S, program: &Program, shape: Shape, dice: Dice) {
        let (mut top, mut started, mut found, mut rolled) = (MASKS - 1, false, None, None);
        for op in &program.ops {
            top += usize::from(op.pushes());
            let mask = buffer(&mut self.bytes, shape, top);
            match op {
                Op::Read(measure, purpose) => {
                    self.prepare(simd, program, measure, shape, top);
                    let sought = if let Measure::Matching(sought) = measure { Some(sought) } else { None };
                    let sweep = Sweep { taps: &self.taps, sought, shape };
                    sweep.run(simd, &mut self.bytes, purpose, mask, (!started).then_some(&program.otherwise));
                    started |= matches!(purpose, Use::Decide(_));
                }
                Op::WideTotal { values, spread, intervals } => {
                    let is_half = *spread <= u16::MAX.into();
                    if found.replace((values, is_half)) != Some((values, is_half)) {
                        let values = self.translate(simd, values.as_ref(), shape, top + 1) * shape.capacity();
                        match is_half {
                            true => self.halves.find(program, shape, &self.bytes[values..]),
                            false => self.words.find(program, shape, &self.bytes[values..]),
                        }
                    }
                    let mask = &mut self.bytes[mask..][..shape.length()];
                    if is_half { self.halves.mark(intervals, mask) } else { self.words.mark(intervals, mask) }
                }
                Op::Chance(odds, draw) => {
                    // A cell is in one state, so the first chances of all states share their rolls.
                    if rolled.replace(draw) != Some(draw) {
                        roll(simd, dice, *draw, shape, &mut self.rolls);
                    }
                    mark_hits(simd, *odds, &self.rolls, &mut self.bytes[mask..][..shape.length()]);
                }
                Op::Constant(holds) => self.bytes[mask..][..shape.length()].fill(if *holds { HOLDS } else { 0 }),
                Op::Not => self.bytes[mask..][..shape.length()].iter_mut().for_each(|mask| *mask = !*mask),
                Op::And | Op::Or => {
                    let (under, top) = self.bytes[mask - shape.capacity()..].split_at_mut(shape.capacity());
                    let pairs = under.iter_mut().zip(&top[..shape.length()]);
                    match op {
                        Op::And => pairs.for_each(|(under, top)| *under &= top),
                        _ => pairs.for_each(|(under, top)| *under |= top),
                    }
                }
            }
            top -= usize::from(op.pops());
        }
    }

    /// Sets the taps that give a measure. `top` is the buffer of the topmost mask.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, program: &Program, measure: &Measure, shape: Shape, top: usize) {
        let (fold, values) = match measure {
            Measure::Mask => return self.taps.set([top * shape.capacity()]),
            Measure::Neighbour(dx, dy) => return self.taps.set([shape.offset(*dx, *dy)]),
            Measure::Matching(_) => {
                let spans = program.spans.iter();
                return self
                    .taps
                    .set(spans.flat_map(|span| (span.first..=span.last).map(|dx| shape.offset(dx, span.dy))));
            }
            Measure::Highest => (Fold::Highest, PATCH),
            Measure::Total(values) => (Fold::Sum, self.translate(simd, values.as_ref(), shape, top + 1)),
        };
        let spare = values.max(top) + 1;
        self.taps.prepare(simd, (program, shape, fold), &mut self.bytes, [values, spare]);
    }

    /// The buffer that has a value for each cell of the patch: `spare`, or with no table the patch.
    #[inline(always)]
    fn translate<S: Simd>(&mut self, simd: S, table: Option<&Table>, shape: Shape, spare: usize) -> usize {
        let Some(table) = table else { return PATCH };
        let to = buffer(&mut self.bytes, shape, spare);
        let bytes = &mut *self.bytes;
        for at in (0..shape.patch_length()).step_by(ABREAST * S::u8s::LEN) {
            store::<S>(&table.get(simd, load(simd, bytes, at)), bytes, to + at);
        }
        spare
    }
}

/// One pass that finishes a measure and uses it while it is in registers.
struct Sweep<'a> {
    taps: &'a Taps,
    sought: Option<&'a Table>,
    shape: Shape,
}

impl Sweep<'_> {
    /// With `otherwise`, no next states have been written yet, and it gives them.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, bytes: &mut [u8], purpose: &Use, mask: usize, otherwise: Option<&Table>) {
        let (centre, next) = (self.shape.offset(0, 0), NEXT * self.shape.capacity());
        let (none, all) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, HOLDS));
        for at in (0..self.shape.length()).step_by(ABREAST * S::u8s::LEN) {
            let readings = match self.sought {
                Some(sought) => {
                    count_matching(simd, sought.get(simd, load(simd, bytes, centre + at)), self.taps, bytes, at)
                }
                None => self.taps.read(simd, bytes, at),
            };
            match purpose {
                Use::Push(intervals) => {
                    let mut marks = [none; ABREAST];
                    replace_within(simd, &mut marks, [all; ABREAST], readings, intervals);
                    store::<S>(&marks, bytes, mask + at);
                }
                Use::Decide(outcomes) => {
                    let own = load(simd, bytes, centre + at);
                    let mut states = match otherwise {
                        Some(otherwise) => otherwise.get(simd, own),
                        None => load(simd, bytes, next + at),
                    };
                    for outcome in outcomes {
                        decide(simd, &mut states, outcome, own, readings);
                    }
                    store::<S>(&states, bytes, next + at);
                }
            }
        }
    }
}

#[inline(always)]
fn decide<S: Simd>(simd: S, states: &mut Block<S>, outcome: &Outcome, own: Block<S>, readings: Block<S>) {
    let (mut to, exempt) = (outcome.to.get(simd, own), outcome.exempt.get(simd, own));
    for index in 0..ABREAST {
        to[index] |= states[index] & exempt[index];
    }
    replace_within(simd, states, to, readings, &outcome.intervals);
}

#[inline(always)]
fn replace_within<S: Simd>(simd: S, values: &mut Block<S>, with: Block<S>, readings: Block<S>, intervals: &[Interval]) {
    for interval in intervals {
        let (start, extra) = (S::u8s::splat(simd, interval.start as u8), S::u8s::splat(simd, interval.extra as u8));
        for index in 0..ABREAST {
            values[index] = (readings[index] - start).simd_le(extra).select(with[index], values[index]);
        }
    }
}

#[inline(always)]
fn count_matching<S: Simd>(simd: S, sought: Block<S>, taps: &Taps, bytes: &[u8], at: usize) -> Block<S> {
    let (none, minus_one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, u8::MAX));
    let mut counts = [none; ABREAST];
    for &tap in &taps.plain {
        let mut matches = load(simd, bytes, tap + at);
        merge(
            &mut matches,
            sought,
            #[inline(always)]
            |state, sought| state.simd_eq(sought).select(minus_one, none),
        );
        merge(
            &mut counts,
            matches,
            #[inline(always)]
            |count, minus| count - minus,
        );
    }
    counts
}

/// Signed comparisons are the cheap ones, and agree with unsigned ones once this bit is flipped.
const TOP_BIT: u32 = 1 << 31;

/// Writes each cell's roll for one draw.
#[inline(always)]
fn roll<S: Simd>(simd: S, dice: Dice, draw: u32, shape: Shape, all: &mut Slab<u32>) {
    all.grow_to(shape.capacity());
    let all = &mut **all;
    for row in 0..shape.height {
        let mut rolls = dice.row(shape.corner + Point::new(0, row as i64), draw).rolls(simd, shape.corner.x);
        for left in (0..shape.width).step_by(S::u8s::LEN) {
            let places = all[row * shape.pitch() + left..][..S::u8s::LEN].chunks_exact_mut(S::u32s::LEN);
            for (place, roll) in places.zip(rolls.next_four()) {
                (roll ^ TOP_BIT).store_slice(place);
            }
        }
    }
}

#[inline(always)]
fn mark_hits<S: Simd>(simd: S, odds: Probability, rolls: &[u32], mask: &mut [u8]) {
    let threshold = S::u32s::splat(simd, odds.threshold() ^ TOP_BIT).cast_signed();
    for (mask, rolls) in mask.chunks_exact_mut(S::u8s::LEN).zip(rolls.chunks_exact(S::u8s::LEN)) {
        let mut hits = [S::i32s::splat(simd, 0); 4];
        for (hits, rolls) in hits.iter_mut().zip(rolls.chunks_exact(S::u32s::LEN)) {
            *hits = S::u32s::from_slice(simd, rolls)
                .cast_signed()
                .simd_lt(threshold)
                .select(S::i32s::splat(simd, -1), *hits);
        }
        let hits = hits[0].saturating_narrow(hits[1]).saturating_narrow(hits[2].saturating_narrow(hits[3]));
        hits.to_bytes().store_slice(mask);
    }
}
