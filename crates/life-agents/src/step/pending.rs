//! A generation that stands only once the cells have stepped too.

use std::sync::Arc;

use life_core::{Interrupt, Transaction, WorldError};

use super::{Limits, StepReport, Stop, headcount};
use crate::{MAX_AGENTS, Population};

/// What an agent takes while it steps: itself, its copy for taking the step back, and its part of each phase's lists.
const BYTES_PER_AGENT: usize = 150;
/// Agents that take no more than this leave the whole memory budget to the cells.
const UNCOUNTED_BYTES: usize = 60_000_000;

/// The part of the memory budget for so many agents, whose maps of each other take `maps` bytes.
pub(crate) const fn reserve_for(agents: usize, maps: usize) -> usize {
    agents.saturating_mul(BYTES_PER_AGENT).saturating_add(maps).saturating_sub(UNCOUNTED_BYTES)
}

/// Agents that have acted. Dropped before it is committed, it puts them all back as they were.
#[must_use = "dropping it takes the generation back"]
pub struct PendingStep<'a> {
    population: &'a mut Population,
    /// The next id as the generation began, until it is committed.
    next_id: Option<u64>,
    report: StepReport,
}

impl Population {
    /// Lets every agent act once, by the universe's seed and generation, unless that is interrupted or passes the
    /// memory budget. Step the cells next, and then commit.
    pub fn act(
        &mut self,
        cells: &mut Transaction,
        interrupt: &Interrupt,
    ) -> Result<Option<PendingStep<'_>>, WorldError> {
        self.act_within(cells, Limits { cap: MAX_AGENTS, interrupt })
    }

    pub(super) fn act_within(
        &mut self,
        cells: &mut Transaction,
        limits: Limits,
    ) -> Result<Option<PendingStep<'_>>, WorldError> {
        let begun = self.stepper.begin(&mut self.herds, cells, limits);
        let acted = begun.and_then(|()| {
            let mut step = PendingStep { next_id: Some(self.next_id), report: StepReport::default(), population: self };
            let Self { herds, next_id, stepper, .. } = &mut *step.population;
            step.report = stepper.act(herds, next_id, cells, limits)?;
            Ok(step)
        });
        match acted {
            Ok(step) => Ok(Some(step)),
            Err(Stop::Interrupted) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// The bytes of the memory budget that these agents and `more` of them need; see [`life_core::Universe::reserve`].
    pub fn reserve(&self, more: usize) -> usize {
        reserve_for(self.len().saturating_add(more), 0)
    }
}

impl PendingStep<'_> {
    /// Lets the generation stand.
    pub fn commit(mut self) -> StepReport {
        self.next_id = None;
        let Population { herds, stepper, .. } = &mut *self.population;
        stepper.shrink_for(headcount(herds));
        self.report
    }
}

impl Drop for PendingStep<'_> {
    fn drop(&mut self) {
        let Some(next_id) = self.next_id else { return };
        // Its lists may be half full.
        let before: Vec<Arc<_>> = std::mem::take(&mut self.population.stepper).before;
        self.population.herds.iter_mut().zip(before).for_each(|(herd, members)| herd.members = members);
        self.population.next_id = next_id;
    }
}
