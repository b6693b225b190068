//! Stepping one run of a sweep, and passing over whole periods once it repeats.

use life_core::{Frozen, Interrupt, Rect, Topology};
use life_sim::Simulation;
use life_source::Diagnostic;

use super::outcome::Ended;
use super::settling;
use crate::probe::Halt;

/// The least gap between looks for a repeat. Common periods divide it, so they show at once.
const LOOK_GAP: u64 = 120;

/// The looks after which an endless world is first searched for objects that fly apart. Each later search waits twice
/// as long, and is made only if it could save this many times the generations so far.
const FIRST_SEARCH: u64 = 32;
const SEARCH_GAIN: u64 = 8;

pub(super) struct Runner<'a> {
    simulation: Simulation,
    interrupt: &'a Interrupt,
    first: u64,
    /// The length of the run.
    generations: u64,
    /// The generations that were passed over, which the simulation knows nothing of.
    skipped: u64,
    /// Of live cells, each state and each species.
    counts: Vec<u128>,
    extinctions: Vec<Option<u64>>,
    had_agents: bool,
    can_stop: bool,
    /// The first generation in which no agent was left and none could come, with its cells.
    unattended: Option<(u64, Frozen)>,
    repeat: Repeat,
}

/// What is known of when the counts, the measures and the stop conditions come round again.
enum Repeat {
    /// They depend on the generation.
    Never,
    Sought {
        next_look: u64,
        looks: u64,
        earlier: Option<Look>,
    },
    /// With this period, which need not be the shortest, from this many generations into the run.
    Found {
        period: u64,
        from: u64,
    },
}

struct Look {
    elapsed: u64,
    /// Cheap to compare, and equal whenever the cells are.
    outline: (u128, Option<Rect>),
    cells: Frozen,
}

impl<'a> Runner<'a> {
    pub(super) fn new(simulation: Simulation, generations: u64, interrupt: &'a Interrupt) -> Result<Self, Ended> {
        let first = simulation.generation();
        let repeat = match simulation.measures_are_time_invariant() {
            true => Repeat::Sought { next_look: LOOK_GAP, looks: 0, earlier: None },
            false => Repeat::Never,
        };
        let mut runner = Self {
            can_stop: simulation.stop_condition().is_some(),
            extinctions: vec![None; 1 + simulation.columns().len()],
            simulation,
            interrupt,
            first,
            generations,
            skipped: 0,
            counts: Vec::new(),
            had_agents: false,
            unattended: None,
            repeat,
        };
        runner.count(first).map(|()| runner)
    }

    /// The world, whose own generation is behind if periods were passed over.
    pub(super) const fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub(super) const fn generation(&self) -> u64 {
        self.simulation.generation() + self.skipped
    }

    pub(super) const fn elapsed(&self) -> u64 {
        self.generation() - self.first
    }

    pub(super) const fn has_stopped(&self) -> bool {
        self.simulation.has_stopped()
    }

    pub(super) fn counts(&self) -> &[u128] {
        &self.counts
    }

    /// The generation since which the count with this index has been 0. It is exact for live cells and for species.
    pub(super) fn extinct_at(&self, index: usize) -> Option<u64> {
        self.extinctions.get(index).copied().flatten()
    }

    pub(super) fn all_survive(&self) -> Option<bool> {
        let species = &self.extinctions[1 + self.simulation.universe().rule().states()..];
        match self.had_agents {
            true => Some(species.iter().all(Option::is_none)),
            false => self.simulation.rule().has_states().then_some(self.counts[0] > 0),
        }
    }

    /// A number of generations after which all that is sampled comes round again, from now on. Such a run never stops.
    pub(super) fn period(&self) -> Option<u64> {
        match self.repeat {
            Repeat::Found { period, from } if from <= self.elapsed() => Some(period),
            _ => None,
        }
    }

    /// Goes on until so many generations have passed since the start, or the run stops.
    pub(super) fn advance_to(&mut self, elapsed: u64) -> Result<(), Ended> {
        if self.first.checked_add(elapsed).is_none() {
            return Err(Ended::Failed(Diagnostic::error("the run would pass the limit of generation 2^64 - 1")));
        }
        while self.elapsed() < elapsed && !self.has_stopped() {
            let left = elapsed - self.elapsed();
            if let Some(period) = self.period().filter(|&period| period <= left) {
                self.skip(left - left % period, period);
                continue;
            }
            let before = self.simulation.generation();
            self.simulation.step(left.min(self.longest_step()), self.interrupt).map_err(Ended::Failed)?;
            if self.interrupt.is_raised() {
                return Err(Ended::Interrupted);
            } else if !self.has_stopped() || self.simulation.generation() > before {
                self.count(before)?;
                self.look()?;
            }
        }
        Ok(())
    }

    /// Whether nothing is lost by a long step, in which the engine has its own ways to save time. Cells that die out
    /// stay dead then, and the date can be found by a replay.
    fn can_leap(&self) -> bool {
        let universe = self.simulation.universe();
        self.simulation.can_repeat() && universe.keeps_background() && universe.rule().fields().is_empty()
    }

    fn longest_step(&self) -> u64 {
        match self.repeat {
            _ if !self.can_leap() => 1,
            // With a stop condition, the engine is only ever asked for one generation.
            Repeat::Sought { next_look, .. } if self.can_stop => next_look - self.elapsed(),
            _ => u64::MAX,
        }
    }

    fn skip(&mut self, generations: u64, period: u64) {
        // Cells that died out less than a period ago come and go, as under a rule that flashes.
        let (now, can_return) = (self.generation(), !self.can_leap());
        self.extinctions[0].iter_mut().filter(|at| can_return && now - **at < period).for_each(|at| *at += generations);
        self.skipped += generations;
    }

    /// Brings the counts up to date, after a step from the simulation's generation `before`.
    fn count(&mut self, before: u64) -> Result<(), Ended> {
        let mut counts = self.simulation.counts();
        counts.insert(0, counts[1..self.simulation.universe().rule().states()].iter().sum());
        let (now, universe) = (self.generation(), self.simulation.universe());
        for ((at, &earlier), &count) in self.extinctions.iter_mut().zip(&self.counts).zip(&counts) {
            *at = at.or((earlier > 0).then_some(now)).filter(|_| count == 0);
        }
        if let Some(start) = &self.unattended
            && self.extinctions[0] == Some(now)
            && universe.generation() > before + 1
        {
            self.extinctions[0] = known(settling::death(universe, start, before, self.interrupt))?.or(Some(now));
        }
        self.counts = counts;
        self.had_agents |= !self.simulation.population().is_empty();
        if self.unattended.is_none() && self.simulation.has_only_cells() {
            self.unattended = Some((now, universe.freeze()));
        }
        Ok(())
    }

    /// Brent's method: each look that is kept is kept twice as long as the last.
    fn look(&mut self) -> Result<(), Ended> {
        let (elapsed, simulation, universe) = (self.elapsed(), &self.simulation, self.simulation.universe());
        let Repeat::Sought { next_look, looks, earlier } = &mut self.repeat else { return Ok(()) };
        if elapsed < *next_look || simulation.has_stopped() {
            return Ok(());
        }
        *next_look = elapsed.saturating_add(LOOK_GAP);
        // Not even chance brings a dead world back.
        if !(simulation.can_repeat() || simulation.is_extinct()) {
            return Ok(());
        }
        let outline = (self.counts[0], universe.bounds());
        let is_repeated = |it: &&Look| {
            let has_same_background = (elapsed - it.elapsed).is_multiple_of(universe.inversion().period());
            has_same_background && it.outline == outline && universe.holds(&it.cells)
        };
        if let Some(earlier) = earlier.as_ref().filter(is_repeated) {
            self.repeat = Repeat::Found { period: elapsed - earlier.elapsed, from: elapsed };
            return Ok(());
        }
        *looks += 1;
        if !looks.is_power_of_two() || elapsed == self.generations {
            return Ok(());
        }
        drop(earlier.take());
        *earlier = Some(Look { elapsed, outline, cells: universe.freeze() });
        // Only the counts are sure to repeat while objects fly apart. A formula may ask where they are.
        let has_formulas = self.can_stop || !simulation.measure_names().is_empty();
        let is_worth_it = *looks >= FIRST_SEARCH && self.generations / SEARCH_GAIN > elapsed;
        if let Some(start) = &self.unattended
            && is_worth_it
            && !has_formulas
            && universe.topology() == Topology::UNBOUNDED
            && let Some((wait, period)) = known(settling::separation(universe, start, self.interrupt))?.flatten()
        {
            self.repeat = Repeat::Found { period, from: elapsed + wait };
        }
        Ok(())
    }

    /// The generation from which the world repeats, and its shortest period, if it does by now.
    pub(super) fn settled(&self) -> Result<Option<(u64, u64)>, Ended> {
        let (Some(start @ (since, _)), universe) = (&self.unattended, self.simulation.universe()) else {
            return Ok(None);
        };
        if self.simulation.is_extinct() {
            return Ok(Some((self.extinctions[0].unwrap_or(*since).max(*since), 1)));
        }
        Ok(known(settling::repeat(universe, start, self.generation() - since, self.interrupt))?.flatten())
    }
}

/// A search that passes a limit has no answer, which does not fail the run.
fn known<T>(found: Result<T, Halt>) -> Result<Option<T>, Ended> {
    if matches!(found, Err(Halt::Interrupted)) { Err(Ended::Interrupted) } else { Ok(found.ok()) }
}
