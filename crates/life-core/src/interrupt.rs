//! Following and stopping a long step.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

const LOWERED: u8 = 0;
const GENTLE: u8 = 1;
const URGENT: u8 = 2;

/// How a long step is followed and stopped: by another thread, by a budget of work, or by asking. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    signals: Arc<Signals>,
    ignores_gentle: bool,
}

#[derive(Debug, Default)]
struct Signals {
    level: AtomicU8,
    reached: AtomicU64,
    budget: Option<u64>,
    spent: AtomicU64,
    /// A flag whose urgent requests hold for this one too.
    outer: Option<Interrupt>,
    ask: Option<fn() -> bool>,
}

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that raises itself once steps have done `work`, which is counted in rough nanoseconds and read from no
    /// clock. A generation with agents or formulas is taken only if it fits.
    pub fn with_budget(work: u64) -> Self {
        Self { signals: Arc::new(Signals { budget: Some(work), ..Signals::default() }), ignores_gentle: false }
    }

    /// A flag that raises itself once `ask` says so, which needs no thread. Every look at the flag calls that, on
    /// whichever thread looks, so it must be quick.
    pub fn asking(ask: fn() -> bool) -> Self {
        Self { signals: Arc::new(Signals { ask: Some(ask), ..Signals::default() }), ignores_gentle: false }
    }

    /// A flag with a budget of its own, which is also urgent while this one is. It never raises this one.
    pub fn limited_to(&self, work: u64) -> Self {
        let signals = Signals { budget: Some(work), outer: Some(self.clone()), ..Signals::default() };
        Self { signals: Arc::new(signals), ignores_gentle: false }
    }

    /// The same flag, for a step that must not stop for a gentle request.
    pub(crate) fn if_urgent(&self) -> Self {
        Self { ignores_gentle: true, ..self.clone() }
    }

    /// Asks steps to stop, until [`Interrupt::clear`]. A generation of agents or of formulas that is under way is taken back.
    pub fn raise(&self) {
        self.signals.level.store(URGENT, Relaxed);
    }

    /// Like [`Interrupt::raise`], but lets agents finish their generation, so that asking often starves no run.
    pub fn raise_gently(&self) {
        self.signals.level.fetch_max(GENTLE, Relaxed);
    }

    /// Lets steps run again, with the whole budget if there is one.
    pub fn clear(&self) {
        self.signals.spent.store(0, Relaxed);
        self.signals.level.store(LOWERED, Relaxed);
    }

    /// Whether steps should stop. In a browser, the page may have a turn first, in which to say so.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.level() > if self.ignores_gentle { GENTLE } else { LOWERED } || self.is_outer_urgent()
    }

    /// Whether even a generation that has begun should be given up.
    #[inline]
    pub fn is_urgent(&self) -> bool {
        self.level() == URGENT || self.is_outer_urgent()
    }

    #[inline]
    fn level(&self) -> u8 {
        life_host::yield_now();
        if self.signals.ask.is_some_and(|ask| ask()) {
            self.raise();
        }
        self.signals.level.load(Relaxed)
    }

    #[inline]
    fn is_outer_urgent(&self) -> bool {
        self.signals.outer.as_ref().is_some_and(Self::is_urgent)
    }

    /// Counts work against the budget, if there is one.
    #[inline]
    pub fn spend(&self, work: u64) {
        if self
            .signals
            .budget
            .is_some_and(|budget| self.signals.spent.fetch_add(work, Relaxed).saturating_add(work) > budget)
        {
            self.raise();
        }
    }

    /// Counts work, and then says whether it [is urgent](Self::is_urgent).
    pub fn is_urgent_after(&self, work: u64) -> bool {
        self.spend(work);
        self.is_urgent()
    }

    /// In place of [`is_urgent_after`](Self::is_urgent_after), for long work that cannot be stopped. A browser's page
    /// still has its turns.
    pub fn never(_work: u64) -> bool {
        life_host::yield_now();
        false
    }

    /// The work that has been counted against the budget.
    pub fn spent(&self) -> u64 {
        self.signals.spent.load(Relaxed)
    }

    /// The latest generation that a step given this interrupt has reached; 0 before any has.
    pub fn reached(&self) -> u64 {
        self.signals.reached.load(Relaxed)
    }

    pub(crate) fn report(&self, generation: u64) {
        self.signals.reached.store(generation, Relaxed);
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
            let (interrupt, mut parts) = (Interrupt::with_budget(50_000), 0);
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
    fn a_limited_flag_follows_only_urgent_requests_and_raises_only_itself() {
        let outer = Interrupt::new();
        let inner = outer.limited_to(10);
        assert!(inner.is_urgent_after(11) && !outer.is_raised());
        inner.clear();
        outer.raise_gently();
        assert!(!inner.is_raised());
        outer.raise();
        assert!(inner.is_raised() && inner.is_urgent());
    }

    #[test]
    fn a_flag_that_asks_stays_raised_after_one_yes() {
        static LOOKS: AtomicU8 = AtomicU8::new(0);
        let interrupt = Interrupt::asking(|| LOOKS.fetch_add(1, Relaxed) == 2);
        let inner = interrupt.limited_to(10);
        let looks = [interrupt.is_raised(), inner.is_urgent(), inner.is_raised(), interrupt.is_urgent()];
        assert_eq!(looks, [false, false, true, true]);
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
