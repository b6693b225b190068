//! Running, pausing and going to a generation, a short step at a time.

use std::time::Instant;

use life_core::Interrupt;
use life_source::Diagnostic;

use super::cycle::CycleFinder;
use super::pace::{Meter, Metronome, Stride};
use crate::throttle::Throttle;
use crate::{Simulation, Speed, Status};

/// A world in which nothing can change runs no faster than this.
const IDLE_RATE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Paused,
    Running,
    GoingTo(u64),
}

pub(super) struct Motion {
    mode: Mode,
    speed: Speed,
    stride: Stride,
    metronome: Metronome,
    meter: Meter,
    fate: Fate,
}

/// What is known of how the run ends. An edit makes it void.
#[derive(Default)]
struct Fate {
    revision: u64,
    cycle: CycleFinder,
    /// Whether nothing can change any more.
    is_idle: bool,
    throttle: Throttle,
}

impl Motion {
    pub(super) fn new(speed: Speed) -> Self {
        let now = Instant::now();
        let (stride, metronome, meter) = (Stride::new(), Metronome::new(now), Meter::new(now));
        Self { mode: Mode::Paused, speed, stride, metronome, meter, fate: Fate::default() }
    }

    fn enter(&mut self, mode: Mode) {
        if mode != self.mode {
            *self = Self { mode, fate: std::mem::take(&mut self.fate), ..Self::new(self.speed) };
        }
    }

    pub(super) fn run(&mut self) {
        self.enter(Mode::Running);
    }

    pub(super) fn pause(&mut self) {
        self.enter(Mode::Paused);
    }

    /// Sets off for a generation, from the nearest checkpoint.
    pub(super) fn go_to(&mut self, simulation: &mut Simulation, generation: u64) -> Result<(), Diagnostic> {
        simulation.seek(generation)?;
        self.relearn();
        self.enter(if generation == simulation.generation() { Mode::Paused } else { Mode::GoingTo(generation) });
        Ok(())
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        if speed != std::mem::replace(&mut self.speed, speed) {
            self.stride = Stride::new();
            self.metronome.restart();
        }
    }

    pub(super) const fn speed(&self) -> Speed {
        self.speed
    }

    pub(super) const fn rate(&self) -> f64 {
        self.meter.rate()
    }

    pub(super) fn is_running(&self) -> bool {
        self.mode == Mode::Running
    }

    pub(super) const fn goal(&self) -> Option<u64> {
        if let Mode::GoingTo(generation) = self.mode { Some(generation) } else { None }
    }

    pub(super) fn status(&self, simulation: &Simulation) -> Status {
        let (universe, generation) = (simulation.universe(), simulation.generation());
        let is_cells_alone = simulation.population().is_empty();
        let period = self.fate(simulation).and_then(|fate| fate.cycle.period(generation));
        let has_run = self.is_running() || generation > *simulation.timeline().start();
        match (self.mode, period) {
            (Mode::GoingTo(goal), _) => Status::GoingTo(goal),
            _ if is_cells_alone && has_run && universe.population() == 0 && universe.rule().keeps_background() => {
                Status::Extinct
            }
            _ if is_cells_alone && (universe.is_still() || period == Some(1)) => Status::Still,
            (_, Some(period)) => Status::Periodic(period),
            (Mode::Running, None) => Status::Running,
            (Mode::Paused, None) => Status::Paused,
        }
    }

    fn effective_speed(&self, simulation: &Simulation) -> Speed {
        let is_slow = matches!(self.speed, Speed::PerSecond(rate) if rate <= IDLE_RATE);
        let is_idle = self.fate(simulation).is_some_and(|fate| fate.is_idle);
        if !is_slow && is_idle { Speed::PerSecond(IDLE_RATE) } else { self.speed }
    }

    /// When the next step is due, unless the world is paused.
    pub(super) fn due(&self, simulation: &Simulation) -> Option<Instant> {
        match self.mode {
            Mode::Paused => None,
            Mode::Running => Some(self.metronome.due(self.effective_speed(simulation))),
            Mode::GoingTo(_) => Some(Instant::now()),
        }
    }

    /// Takes one step of a length that leaves the worker responsive. An error pauses the world.
    pub(super) fn advance(&mut self, simulation: &mut Simulation, interrupt: &Interrupt) -> Result<(), Diagnostic> {
        let (from, start, speed) = (simulation.generation(), Instant::now(), self.effective_speed(simulation));
        let generations = match self.mode {
            Mode::Paused => return Ok(()),
            Mode::Running => self.metronome.take(speed, self.stride.get(), start),
            Mode::GoingTo(goal) => self.stride.get().min(goal.saturating_sub(from)),
        };
        let stepped = simulation.step(generations, interrupt);
        let done = simulation.generation() - from;
        self.metronome.pay(done);
        self.stride.learn(done, start.elapsed(), self.goal().is_some() || speed == Speed::Accelerating);
        self.meter.add(done, Instant::now());
        if stepped.is_err() || self.goal().is_some_and(|goal| goal <= simulation.generation()) {
            self.pause();
        }
        if stepped.is_ok() && done > 0 && self.goal().is_none() {
            self.study(simulation, interrupt);
        }
        stepped
    }

    fn study(&mut self, simulation: &Simulation, interrupt: &Interrupt) {
        if self.fate.revision != simulation.revision() {
            self.fate = Fate { revision: simulation.revision(), ..Fate::default() };
        } else if simulation.population().is_empty() && self.fate.throttle.is_rested() {
            let start = Instant::now();
            if simulation.rule().rule().is_deterministic() {
                self.fate.cycle.look(simulation.universe(), interrupt);
            }
            self.fate.is_idle = matches!(self.status(simulation), Status::Extinct | Status::Still);
            self.fate.throttle = Throttle::after(start);
        }
    }

    fn fate(&self, simulation: &Simulation) -> Option<&Fate> {
        Some(&self.fate).filter(|fate| fate.revision == simulation.revision())
    }

    /// Forgets how long steps take, since another world or rule may be far slower.
    pub(super) const fn relearn(&mut self) {
        self.stride = Stride::new();
    }
}
