//! Stepping to the goal, with rows of statistics on the way.

use life_sim::{Interrupt, Simulation, StatsFile};

use crate::failure::Failure;
use crate::progress;

/// Steps to generation `goal` unless interrupted or stopped.
/// `rows` gets the first generation, every so many after it, and the last.
pub(super) fn to(
    simulation: &mut Simulation,
    goal: u64,
    rows: Option<(&mut StatsFile, u64)>,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    progress::following(interrupt, simulation.generation()..goal, || {
        let generations = goal - simulation.generation();
        let Some((stats, every)) = rows else { return Ok(simulation.step(generations, interrupt)?) };
        let record = |simulation: &Simulation| stats.record_until(simulation, interrupt).map_err(Failure::from);
        simulation.step_sampling(generations, every, interrupt, record)?;
        stats.fault().map_or(Ok(()), |fault| Err(fault.clone().into()))
    })
}
