//! The size and the border of a world.

use life_core::{Border, MAX_SIDE, Rect, Topology};
use life_model::Model;
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::notice::failure;

/// The size of a world, or of a random patch on an endless one, when nothing says otherwise.
pub(crate) const DEFAULT_SIZE: (u32, u32) = (256, 160);
/// The room left around a pattern when a border has to be put further out to hold it.
const MARGIN: u64 = 32;

/// The three everyday borders. [`Topology`] can name the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BorderChoice {
    /// The endless plane.
    None,
    /// Everything outside is state 0.
    Closed,
    /// Opposite edges meet.
    Loop,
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
pub(crate) fn whole_area(topology: Topology, size: (u32, u32)) -> Rect {
    Rect::centred(topology.width().unwrap_or(size.0).into(), topology.height().unwrap_or(size.1).into())
}

/// The world that shows a rule off, or that its model asks for.
pub(crate) fn suggested_topology(rule: &Compiled, model: Option<&Model>) -> Result<Topology, Diagnostic> {
    let own = rule.start().and_then(|start| start.topology);
    let own = own.map_or_else(|| shaped(DEFAULT_SIZE, BorderChoice::Loop), Ok)?;
    model.map_or(Ok(own), |model| model.topology(own))
}
