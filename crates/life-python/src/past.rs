//! The earlier generations that a picture shows below a world of one row.
//!
//! Keeping them as it steps can take a hundred times as long as the steps, so they are replayed when they are wanted.

use life_sim::{Checkpoint, Diagnostic, Interrupt, Simulation};

/// Checkpoints of the present world, each with its generation.
#[derive(Clone, Default)]
pub(crate) struct Past {
    /// The latest that is at least a picture's height back, or else the earliest.
    start: Option<(u64, Checkpoint)>,
    /// The one that will take its place.
    next: Option<(u64, Checkpoint)>,
}

impl Past {
    /// For before every step. After an edit, the past must begin anew.
    pub(crate) fn note(&mut self, simulation: &Simulation) {
        let (now, extent) = (simulation.generation(), simulation.universe().topology().extent());
        let rows = simulation.shown_area().height - extent.height;
        if rows > 0 && self.next.as_ref().is_none_or(|(then, _)| now - then >= rows) {
            let latest = Some((now, simulation.checkpoint()));
            self.start = std::mem::replace(&mut self.next, latest.clone()).or(latest);
        }
    }

    /// A copy of the simulation that knows its past, if it has one.
    pub(crate) fn replay(&self, present: &Simulation, interrupt: &Interrupt) -> Result<Option<Simulation>, Diagnostic> {
        let Some((then, start)) = &self.start else { return Ok(None) };
        let mut copy = present.fork()?;
        copy.keep_past();
        copy.restore(start)?;
        copy.step(present.generation() - then, interrupt)?;
        if interrupt.is_raised() { Err(Diagnostic::error("the picture was interrupted")) } else { Ok(Some(copy)) }
    }
}
