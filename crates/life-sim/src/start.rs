//! The shape of a new world and its first cells.

use std::hash::{BuildHasher, RandomState};

use life_core::{Border, Cells, MAX_SIDE, Rect, State, Topology};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::notice::failure;
use crate::{BorderChoice, drawing};

/// The size of a world, or of a random patch on an endless one, when nothing says otherwise.
pub(crate) const DEFAULT_SIZE: (u32, u32) = (256, 160);
/// The room left around a pattern when a border has to be put further out to hold it.
const MARGIN: u64 = 32;
/// The density of the start of a rule that suggests none.
const DEFAULT_DENSITY: f64 = 0.35;

/// A seed chosen at random, short enough to type.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

pub(crate) fn size_of(topology: Topology) -> Option<(u32, u32)> {
    topology.width().zip(topology.height())
}

pub(crate) fn shaped((width, height): (u32, u32), border: BorderChoice) -> Result<Topology, Diagnostic> {
    let bounded = |border| Topology::bounded(width, height, border).map_err(failure);
    match border {
        BorderChoice::None => bounded(Border::Closed).map(|_| Topology::UNBOUNDED),
        BorderChoice::Closed => bounded(Border::Closed),
        BorderChoice::Loop => bounded(Border::Loop),
    }
}

/// The topology with another border. An endless side gets the length in `usual`, or more if `contents` need it.
pub(crate) fn bordered(
    topology: Topology,
    border: BorderChoice,
    usual: (u32, u32),
    contents: Option<Rect>,
) -> Result<Topology, Diagnostic> {
    let contents = contents.unwrap_or(Rect::new(0, 0, 0, 0));
    let side = |usual: u32, first: i64, end: i64| {
        let span = Rect::centred(usual.into(), 1);
        let holding = (first.unsigned_abs().max(end.unsigned_abs()) + MARGIN) * 2;
        if span.x <= first && end <= span.right() { usual } else { holding.min(MAX_SIDE.into()) as u32 }
    };
    let width = topology.width().unwrap_or_else(|| side(usual.0, contents.x, contents.right()));
    let height = topology.height().unwrap_or_else(|| side(usual.1, contents.y, contents.bottom()));
    shaped((width, height), border)
}

/// The whole world, with `size` standing in for an endless side.
pub(crate) fn field(topology: Topology, size: (u32, u32)) -> Rect {
    Rect::centred(topology.width().unwrap_or(size.0).into(), topology.height().unwrap_or(size.1).into())
}

/// The world that shows a rule off.
pub(crate) fn suggested_topology(rule: &Compiled) -> Result<Topology, Diagnostic> {
    rule.start().and_then(|start| start.topology).map_or_else(|| shaped(DEFAULT_SIZE, BorderChoice::Loop), Ok)
}

/// The cells that show a rule off.
pub(crate) fn suggested_cells(
    rule: &Compiled,
    topology: Topology,
    seed: u64,
    memory: usize,
) -> Result<Cells, Diagnostic> {
    let whole = field(topology, DEFAULT_SIZE);
    let Some(start) = rule.start() else { return random_cells(rule, whole, DEFAULT_DENSITY, seed, memory) };
    let patch = start
        .patch
        .and_then(|(width, height)| Rect::centred(width.into(), height.into()).intersection(topology.extent()));
    let area = patch.unwrap_or(whole);
    drawing::check_room(area, live_shares(rule).last().map_or(0, |&(state, _)| state), memory)?;
    Ok(start.populate(area, seed))
}

/// Random cells. The live ones share out the states as the rule's suggested start does, or are in state 1.
pub(crate) fn random_cells(
    rule: &Compiled,
    area: Rect,
    density: f64,
    seed: u64,
    memory: usize,
) -> Result<Cells, Diagnostic> {
    if !(0.0..=1.0).contains(&density) {
        return Err(failure(format!("a density must be from 0 to 1, not {density}")));
    }
    let mut shares = live_shares(rule);
    if shares.is_empty() {
        shares.push((1, 1.0));
    }
    let total: f64 = shares.iter().map(|(_, share)| share).sum();
    shares.iter_mut().for_each(|(_, share)| *share = *share / total * density);
    drawing::check_room(area, shares.last().map_or(0, |&(state, _)| state), memory)?;
    Ok(Cells::random(area, &shares, seed))
}

fn live_shares(rule: &Compiled) -> Vec<(State, f64)> {
    let densities = rule.start().map_or(&[][..], |start| &start.densities);
    (0..=State::MAX).zip(densities.iter().copied()).filter(|&(state, share)| state != 0 && share > 0.0).collect()
}
