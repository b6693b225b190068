//! Sampling one run.

use std::fmt;

use life_core::Interrupt;
use life_sim::Simulation;
use life_sim::source::number_text;
use life_source::Diagnostic;

use super::Sweep;
use super::moments::Moments;
use super::row::Quantity;
use super::runner::Runner;
use crate::cycle::gcd;

/// Why a run has no outcome.
pub(super) enum Ended {
    Interrupted,
    Failed(Diagnostic),
    /// Its series cannot be kept, which is no fault of the run's.
    Unwritable(Diagnostic),
}

/// `Display` gives it as a field.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Count(u128),
    Measure(Option<f64>),
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count(count) => write!(out, "{count}"),
            Self::Measure(value) => out.write_str(&value.map(number_text).unwrap_or_default()),
        }
    }
}

pub(super) struct Sample {
    pub(super) generation: u64,
    /// Of [every quantity](Quantity::all).
    pub(super) readings: Vec<Reading>,
    fault: Option<Diagnostic>,
}

impl Sample {
    fn of(runner: &Runner, interrupt: &Interrupt) -> Result<Self, Ended> {
        let (measures, faults) = runner.simulation().measures(interrupt);
        if interrupt.is_raised() {
            return Err(Ended::Interrupted);
        }
        let counts = runner.counts().iter().copied().map(Reading::Count);
        let readings = counts.chain(measures.into_iter().map(|measure| Reading::Measure(measure.value))).collect();
        Ok(Self { generation: runner.generation(), readings, fault: faults.into_iter().next() })
    }

    /// A measure's fault fails the run only if the table needs the sample, so asking for a series changes no row.
    fn checked(&self) -> Result<&[Reading], Ended> {
        self.fault.clone().map_or(Ok(&self.readings), |fault| Err(Ended::Failed(fault)))
    }
}

pub(super) struct Record {
    pub(super) quantity: Quantity,
    pub(super) last: Reading,
    /// Of the samples from the end of the burn-in in which it had a value.
    pub(super) moments: Moments,
    /// The generation since which a count has been 0, unless it always was.
    pub(super) extinct_at: Option<u64>,
}

pub(super) struct Outcome {
    pub(super) records: Vec<Record>,
    /// The generation at which a stop condition ended the run.
    pub(super) stopped_at: Option<u64>,
    /// Whether every species that had agents still has; with no agents, whether any cell lives, if the rule has states.
    pub(super) all_survive: Option<bool>,
    /// The generation from which it repeats, and the period.
    pub(super) settled: Option<(u64, u64)>,
}

/// Runs a world to its end. The samples are its first generation, every so many after that, and its last.
///
/// `on_sample` is given each of them. Without it, those in the burn-in are not taken, and once they repeat, one round of
/// them stands for all the rounds that fit.
pub(super) fn measure(
    simulation: Simulation,
    &Sweep { generations, burn_in, every, .. }: &Sweep,
    mut on_sample: Option<impl FnMut(&Sample) -> Result<(), Diagnostic>>,
    interrupt: &Interrupt,
) -> Result<Outcome, Ended> {
    let (quantities, burn_in) = (Quantity::all(&simulation), burn_in.unwrap_or(0));
    let mut moments = vec![Moments::default(); quantities.len()];
    let mut runner = Runner::new(simulation, generations, interrupt)?;
    let mut next = if on_sample.is_some() { 0 } else { burn_in.div_ceil(every).saturating_mul(every) };
    let mut rounds = None;
    runner.advance_to(next.min(generations))?;
    let last = loop {
        let sample = Sample::of(&runner, interrupt)?;
        on_sample.as_mut().map_or(Ok(()), |on_sample| on_sample(&sample)).map_err(Ended::Unwritable)?;
        if on_sample.is_none() && rounds.is_none() && next < generations {
            rounds = runner.period().and_then(|period| Rounds::new(next, period, every, generations));
        }
        if runner.elapsed() >= burn_in {
            add(&mut moments, sample.checked()?, rounds.as_ref().map_or(1, |rounds| rounds.count));
        }
        next = next.saturating_add(every);
        next = rounds.take_if(|rounds| rounds.second == next).map_or(next, |rounds| rounds.end);
        runner.advance_to(next.min(generations))?;
        if runner.generation() == sample.generation {
            break sample;
        }
    };
    let readings = quantities.into_iter().zip(last.checked()?.iter().copied()).zip(moments).enumerate();
    let records = readings
        .map(|(index, ((quantity, last), moments))| Record {
            quantity,
            last,
            moments,
            extinct_at: runner.extinct_at(index),
        })
        .collect();
    let stopped_at = runner.has_stopped().then(|| runner.generation());
    Ok(Outcome { records, stopped_at, all_survive: runner.all_survive(), settled: runner.settled()? })
}

/// Samples that repeat, in generations since the run began.
struct Rounds {
    count: u64,
    /// Where the second round begins.
    second: u64,
    /// Where the first sample after them all is.
    end: u64,
}

impl Rounds {
    /// As many as fit between `start` and the run's last generation, unless that is none.
    fn new(start: u64, period: u64, every: u64, generations: u64) -> Option<Self> {
        let length = (period / gcd(period, every)).checked_mul(every)?;
        let count = (generations - start) / length;
        (count > 0).then(|| Self { count, second: start + length, end: start + count * length })
    }
}

fn add(moments: &mut [Moments], readings: &[Reading], weight: u64) {
    for (moments, reading) in moments.iter_mut().zip(readings) {
        match *reading {
            Reading::Count(count) => moments.add(count as f64, weight),
            Reading::Measure(value) => value.into_iter().for_each(|value| moments.add(value, weight)),
        }
    }
}
