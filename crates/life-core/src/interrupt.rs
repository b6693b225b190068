//! Following and stopping a long step.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

const LOWERED: u8 = 0;
const GENTLE: u8 = 1;
const URGENT: u8 = 2;

/// How a long step is followed and stopped: by another thread, or by a budget of work. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    level: AtomicU8,
    reached: AtomicU64,
    budget: Option<u64>,
    spent: AtomicU64,
}

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that raises itself once steps have done `work`, which is counted in rough nanoseconds and read from no
    /// clock. A generation with agents is taken only if it fits.
    pub fn with_budget(work: u64) -> Self {
        Self(Arc::new(Signals { budget: Some(work), ..Signals::default() }))
    }

    /// Asks steps to stop, until [`Interrupt::clear`]. A generation in which agents are acting is taken back.
    pub fn raise(&self) {
        self.0.level.store(URGENT, Relaxed);
    }

    /// Like [`Interrupt::raise`], but lets agents finish their generation, so that asking often starves no run.
    pub fn raise_gently(&self) {
        self.0.level.fetch_max(GENTLE, Relaxed);
    }

    /// Lets steps run again, with the whole budget if there is one.
    pub fn clear(&self) {
        self.0.spent.store(0, Relaxed);
        self.0.level.store(LOWERED, Relaxed);
    }

    /// Whether steps should stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.level.load(Relaxed) != LOWERED
    }

    /// Whether even a generation that has begun should be given up.
    #[inline]
    pub fn is_urgent(&self) -> bool {
        self.0.level.load(Relaxed) == URGENT
    }

    /// Counts work against the budget, if there is one.
    #[inline]
    pub fn spend(&self, work: u64) {
        if self.0.budget.is_some_and(|budget| self.0.spent.fetch_add(work, Relaxed).saturating_add(work) > budget) {
            self.raise();
        }
    }

    /// The work that has been counted against the budget.
    pub fn spent(&self) -> u64 {
        self.0.spent.load(Relaxed)
    }

    /// The latest generation that a step given this interrupt has reached; 0 before any has.
    pub fn reached(&self) -> u64 {
        self.0.reached.load(Relaxed)
    }

    pub(crate) fn report(&self, generation: u64) {
        self.0.reached.store(generation, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cells, EngineChoice, EngineOptions, Rect, Rule, Topology, Universe};

    #[test]
    fn a_budget_stops_every_engine_and_the_run_goes_on_from_there() {
        for engine in [EngineChoice::Tiles, EngineChoice::HashLife, EngineChoice::Auto] {
            let options = EngineOptions { engine, ..EngineOptions::default() };
            let [mut whole, mut in_parts] = [(); 2].map(|()| {
                let mut universe = Universe::new(Arc::new(Rule::conway()), Topology::UNBOUNDED, options).unwrap();
                universe.paste(&Cells::random(Rect::centred(200, 200), &[(1, 0.4)], 3)).unwrap();
                universe
            });
            whole.step(600, &Interrupt::new()).unwrap();
            let (interrupt, mut parts) = (Interrupt::with_budget(200_000), 0);
            while in_parts.generation() < 600 {
                interrupt.clear();
                in_parts.step(600 - in_parts.generation(), &interrupt).unwrap();
                parts += 1;
            }
            assert!(parts > 2, "{engine:?} took {parts} parts");
            assert!(in_parts.holds(&whole.freeze()), "{engine:?}");
        }
    }

    #[test]
    fn a_gentle_request_does_not_soften_an_urgent_one() {
        let interrupt = Interrupt::new();
        interrupt.raise_gently();
        assert_eq!((interrupt.is_raised(), interrupt.is_urgent()), (true, false));
        interrupt.raise();
        interrupt.raise_gently();
        assert!(interrupt.is_urgent());
    }
}
