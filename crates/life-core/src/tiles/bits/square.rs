//! The kernel of tiles on a square that stands alone, as HashLife needs it.

use fearless_simd::{Level, Simd, dispatch};

use super::births::Births;
use super::{Plane, SIDE, native_lanes, slots};
use crate::Rule;
use crate::tiles::slab::Slab;

/// Steps 64×64 cells of two states, with empty space around them.
pub(crate) struct SquareKernel {
    level: Level,
    slots: [u8; SIDE],
    /// They take the generations in turn.
    rules: Vec<Births>,
    wires: Slab<u64>,
}

impl SquareKernel {
    /// For a rule of two states and range 1, and then for its odd generations if they differ.
    pub(crate) fn new(rule: &Rule, level: Level) -> Self {
        let (rules, lanes) = ([Some(rule), rule.in_odd_generations()], native_lanes(level));
        let rules: Vec<_> = rules.into_iter().filter_map(|rule| Births::new(rule?, lanes)).collect();
        let mut wires = Slab::default();
        rules.iter().for_each(|births| wires.grow_to(births.memory()));
        Self { level, slots: slots(lanes), rules, wires }
    }

    /// Rough nanoseconds for one generation.
    pub(crate) fn cost(&self) -> u64 {
        self.rules[0].cost()
    }

    /// Each of `rows` has its leftmost cell in bit 0.
    pub(crate) fn step(&mut self, rows: &mut [u64; SIDE], generations: u32) {
        let mut planes = Planes([[0; SIDE]; 2]);
        let slots = self.slots.map(|slot| usize::from(slot) % SIDE);
        slots.iter().zip(&*rows).for_each(|(&slot, &row)| planes.0[0][slot] = row);
        dispatch!(self.level, simd => self.run(simd, &mut planes, generations));
        *rows = slots.map(|slot| planes.0[generations as usize % 2][slot]);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, Planes([now, next]): &mut Planes, generations: u32) {
        let (mut now, mut next) = (now, next);
        for births in self.rules.iter().cycle().take(generations as usize) {
            let mut around = [&[0; SIDE]; 9];
            around[4] = now;
            births.run::<S, S::u64s>(simd, &around, &mut self.wires, next);
            std::mem::swap(&mut now, &mut next);
        }
    }
}

#[repr(align(64))]
struct Planes([Plane; 2]);
