//! The world that a rule suggests for itself.

use life_core::{Cells, FieldValues, Rect, State, Topology};

/// A world that shows a rule off.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// Its size and border, if the rule has a preference.
    pub topology: Option<Topology>,
    /// The width and height of the central area that is filled at random, if not the whole world.
    pub patch: Option<(u32, u32)>,
    /// For each state, the share of the randomly filled cells that it takes; state 0 takes the rest.
    pub densities: Vec<f64>,
    /// Cells that are laid over the random ones, centred on the origin.
    pub cells: Cells,
    /// Values that are laid over fields after their start formulas, centred on the origin.
    pub fields: Vec<FieldValues>,
}

impl Start {
    pub(crate) fn empty(topology: Option<Topology>) -> Self {
        Self { topology, patch: None, densities: Vec::new(), cells: Cells::new(), fields: Vec::new() }
    }

    /// The starting cells. Without a [`patch`](Self::patch), all of `area` is filled at random, so
    /// the caller limits its size.
    pub fn populate(&self, area: Rect, seed: u64) -> Cells {
        let live = (0..=State::MAX).zip(self.densities.iter().copied()).skip(1);
        let shares: Vec<_> = live.filter(|&(_, share)| share > 0.0).collect();
        let patch = self.patch.map_or(area, |(width, height)| Rect::centred(width.into(), height.into()));
        let mut cells = match patch.intersection(area) {
            Some(filled) if !shares.is_empty() => Cells::random(filled, &shares, seed),
            _ => Cells::new(),
        };
        cells.paste(&self.cells);
        cells
    }
}
