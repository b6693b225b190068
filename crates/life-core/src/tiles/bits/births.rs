//! The choice of how a rule other than Conway's tells which cells are born or survive.

use fearless_simd::Simd;

use super::Plane;
use super::circuit::Circuit;
use super::counter::Counter;
use super::sums::Rows;
use super::window::WindowTable;
use crate::{Kernel, Rule};

pub(super) enum Births {
    Circuit(Circuit),
    Table(WindowTable, u64),
    Counter(Counter),
}

impl Births {
    /// For vectors of so many words. `None` if the rule does not run on bit planes.
    pub(super) fn new(rule: &Rule, lanes: usize) -> Option<Self> {
        if let Some(table) = rule.count_table() {
            return Some(Self::Counter(Counter::new(table, rule.range() as usize, lanes)));
        }
        let table = |cost| Some(Self::Table(WindowTable::new(rule.life_table()?), cost));
        let circuit = || Some(Self::Circuit(Circuit::new(rule.netlist()?, lanes)));
        // Narrower vectors have no shuffle across 64 bytes, and the narrowest may have none at all.
        match lanes {
            8 if rule.kernel() == Kernel::Arrangement => table(60),
            4 => [circuit()?, table(300)?].into_iter().min_by_key(Self::cost),
            _ => circuit(),
        }
    }

    /// Rough nanoseconds for a tile.
    pub(super) fn cost(&self) -> u64 {
        match self {
            Self::Circuit(circuit) => circuit.cost(),
            Self::Table(_, cost) => *cost,
            Self::Counter(counter) => counter.cost(),
        }
    }

    /// The words of working memory that it needs.
    pub(super) const fn memory(&self) -> usize {
        match self {
            Self::Circuit(circuit) => circuit.memory(),
            Self::Table(..) => WindowTable::MEMORY,
            Self::Counter(_) => Counter::MEMORY,
        }
    }

    /// Marks in `lives` the cells that would be born or survive.
    #[inline(always)]
    pub(super) fn run<S: Simd, V: Rows<S>>(
        &self,
        simd: S,
        around: &[&Plane; 9],
        memory: &mut [u64],
        lives: &mut Plane,
    ) {
        match self {
            Self::Table(table, _) if V::LEN > 2 => table.run::<S, V>(simd, around, memory, lives),
            Self::Table(..) => unreachable!("narrow vectors have circuits"),
            Self::Counter(counter) => counter.run::<S, V>(simd, around, memory, lives),
            Self::Circuit(circuit) => circuit.run::<S, V>(simd, around, memory, lives),
        }
    }
}
