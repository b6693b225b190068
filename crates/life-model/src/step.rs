//! The one step: the agents act, and then the cells update.

use life_core::{Interrupt, Point, Transaction, WorldError};
use life_source::Diagnostic;

use crate::measures::Verdict;
use crate::messages::{rule_failure, world_failure};
use crate::world::World;

/// What has happened in the generations that were stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The living agents, summed over the generations.
    pub agent_steps: u128,
    /// The births that did not happen because the population was at its limit.
    pub refused_births: u128,
    /// The steps that ended early because a stop condition held.
    pub stops: u64,
    /// The cell in which a formula of the rule last went wrong.
    pub faulty_cell: Option<Point>,
}

impl World {
    /// Advances by `generations`, and adds to `totals`. An interrupt or an error stops it early, and leaves no trace of
    /// the generation that was under way. So does a stop condition, which is tested before every generation.
    pub fn step(&mut self, generations: u64, interrupt: &Interrupt, totals: &mut Totals) -> Result<(), Diagnostic> {
        let end = self.generation_after(generations)?;
        while self.generation() < end && !interrupt.is_raised() {
            let generations = match self.test_stop(interrupt)? {
                Verdict::Holds => {
                    totals.stops += 1;
                    break;
                }
                Verdict::Interrupted => break,
                Verdict::NotYet => 1,
                Verdict::Never => end - self.generation(),
            };
            let stepped = if self.population.is_empty() {
                // The engine has far quicker ways through many generations.
                self.universe.reserve(0).and_then(|()| self.universe.step(generations, interrupt))
            } else {
                self.step_once(interrupt, totals)
            };
            if let Err(WorldError::Fault(fault)) = stepped {
                totals.faulty_cell = fault.cell.map(|cell| Point::new(cell.x, cell.y));
            }
            stepped.map_err(|error| rule_failure(&self.rule, error))?;
        }
        Ok(())
    }

    /// Each part is taken back when it is dropped, so no way out of here leaves half a generation.
    fn step_once(&mut self, interrupt: &Interrupt, totals: &mut Totals) -> Result<(), WorldError> {
        let mut cells = Transaction::new(&mut self.universe);
        let Some(agents) = self.population.act(&mut cells, interrupt)? else { return Ok(()) };
        if cells.step(interrupt)? {
            let report = agents.commit();
            totals.agent_steps += report.acted as u128;
            totals.refused_births += report.refused_births as u128;
        }
        Ok(())
    }

    /// The generation after so many more, unless that passes the limit.
    pub fn generation_after(&self, generations: u64) -> Result<u64, Diagnostic> {
        self.generation().checked_add(generations).ok_or_else(|| world_failure(WorldError::Generations))
    }

    /// Whether the cells alone decide the future, so that it repeats if they do.
    pub fn can_repeat(&self) -> bool {
        self.population.is_empty() && self.universe.rule().dependencies().is_time_invariant()
    }

    /// Whether the last generation changed nothing and no later one will.
    pub fn is_still(&self) -> bool {
        self.can_repeat() && self.universe.is_still()
    }

    /// Whether nothing lives, and nothing will. A world with fields always holds something.
    pub fn is_extinct(&self) -> bool {
        let rule = self.universe.rule();
        let is_empty = self.population.is_empty() && self.universe.population() == 0 && rule.fields().is_empty();
        is_empty && rule.keeps_background()
    }
}
