//! The code and the name of something that repeats.

use std::sync::Arc;

use life_core::{Cells, Interrupt, Point, Rule, State, Topology};

use crate::checksum::Checksum;
use crate::cycle::Motion;
use crate::names;
use crate::probe::Probe;

/// Spelling every phase in every orientation takes time in proportion to their boxes' total area.
const MAX_SPELT_AREA: u128 = 50_000_000;

/// A still life, oscillator or spaceship, in whatever phase, place and orientation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Object {
    /// Its apgcode. One that has none, having more than two states or great size, gets an apgcode's
    /// prefix and a checksum, such as `xq1-h0123456789abcdef`.
    pub code: String,
    /// Its common name, if we know it.
    pub name: Option<&'static str>,
}

impl Object {
    /// `phases` holds one whole period.
    pub(crate) fn new(rule: &Rule, phases: &[Cells], motion: Motion) -> Self {
        match apgcode(rule, phases, motion) {
            Some(code) => Self { name: name(&code, phases, motion), code },
            None => Self { code: checksum_code(phases, motion), name: None },
        }
    }
}

pub(crate) fn apgcode(rule: &Rule, phases: &[Cells], motion: Motion) -> Option<String> {
    let area: u128 = phases.iter().filter_map(Cells::bounds).map(|bounds| bounds.area()).sum();
    (rule.states() == 2 && area <= MAX_SPELT_AREA).then(|| life_formats::apgcode(phases, motion.travels()))?
}

/// The names are Conway's Life's, and hold in any rule in which the object does just what it does there.
pub(crate) fn name(code: &str, phases: &[Cells], motion: Motion) -> Option<&'static str> {
    let name = names::of(code)?;
    let mut life = Probe::new(&Arc::new(Rule::conway()), Topology::UNBOUNDED, &Interrupt::new()).ok()?;
    life.load(&phases[0].clone().into()).ok()?;
    let same_phases = life.phases(motion.period).ok()? == phases;
    let mut last = life.cells().ok()?;
    last.translate(-motion.shift);
    (same_phases && last == phases[0]).then_some(name)
}

fn checksum_code(phases: &[Cells], motion: Motion) -> String {
    let views = phases.iter().flat_map(|phase| (0..8).map(|orientation| view(phase, orientation)));
    let mut checksum = Checksum::new();
    for (x, y, state) in views.min().unwrap_or_default() {
        checksum.add(x).add(y).add(state);
    }
    match motion.period {
        period if motion.travels() => format!("xq{period}-{checksum}"),
        1 => format!("xs{}-{checksum}", phases[0].population()),
        period => format!("xp{period}-{checksum}"),
    }
}

/// The cells in one of their eight orientations, in order, counted from the first.
fn view(cells: &Cells, orientation: u8) -> Vec<(i64, i64, State)> {
    let mirror = |at: i64, bit: u8| if orientation & bit == 0 { at } else { -at };
    let turn = |(Point { x, y }, state)| match (mirror(x, 1), mirror(y, 2)) {
        (x, y) if orientation & 4 == 0 => (x, y, state),
        (x, y) => (y, x, state),
    };
    let mut view: Vec<_> = cells.iter().map(turn).collect();
    view.sort_unstable();
    let (left, top, _) = view.first().copied().unwrap_or_default();
    view.into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect()
}
