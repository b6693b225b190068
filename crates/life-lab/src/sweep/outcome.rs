//! Running one world and measuring it.

use life_core::{Frozen, Interrupt, Topology, Universe};
use life_sim::Simulation;
use life_source::Diagnostic;

use crate::Limits;
use crate::ash::Settler;
use crate::cycle::{await_return, first_repeat};
use crate::identify::lifespan;
use crate::probe::{Halt, Probe};

/// The period that is looked for is the run's length, within these bounds.
const PERIODS: (u64, u64) = (64, 4096);

/// Something that is counted in every generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    Population,
    State(String),
    Species(String),
}

pub(super) fn quantities(simulation: &Simulation) -> Vec<Quantity> {
    let columns = simulation.columns().into_iter();
    let columns = columns
        .map(|column| if column.is_species { Quantity::Species(column.name) } else { Quantity::State(column.name) });
    [Quantity::Population].into_iter().chain(columns).collect()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) last: u128,
    /// Over the first generation and every one after it.
    pub(super) mean: f64,
    /// The generation since which it has been 0, unless it always was.
    pub(super) extinct_at: Option<u64>,
}

pub(super) struct Outcome {
    pub(super) records: Vec<(Quantity, Record)>,
    /// Whether every species that had agents still has; with no agents, whether any cell lives.
    pub(super) all_survive: bool,
    /// The generation from which it repeats, and the period.
    pub(super) settled: Option<(u64, u64)>,
}

/// `None` if interrupted.
pub(super) fn measure(
    simulation: &mut Simulation,
    generations: u64,
    interrupt: &Interrupt,
) -> Result<Option<Outcome>, Diagnostic> {
    let quantities = quantities(simulation);
    let states = simulation.universe().rule().states();
    let had_agents = !simulation.population().is_empty();
    let (mut records, mut sums) = (vec![Record::default(); quantities.len()], vec![0.0; quantities.len()]);
    // Once no agent is left, the cells alone decide the future.
    let mut unattended = None;
    for elapsed in 0..=generations {
        if elapsed > 0 {
            simulation.step(1, interrupt)?;
        }
        if interrupt.is_raised() {
            return Ok(None);
        }
        let counts = simulation.counts();
        let population = counts[1..states].iter().sum();
        for ((record, sum), count) in records.iter_mut().zip(&mut sums).zip([population].into_iter().chain(counts)) {
            let died_now = (record.last > 0).then_some(simulation.generation());
            record.extinct_at = record.extinct_at.or(died_now).filter(|_| count == 0);
            record.last = count;
            *sum += count as f64;
        }
        if unattended.is_none() && simulation.population().is_empty() {
            unattended = Some((simulation.generation(), simulation.universe().freeze()));
        }
    }
    records.iter_mut().zip(sums).for_each(|(record, sum)| record.mean = sum / (generations as f64 + 1.0));
    let settled =
        match unattended.map(|(since, cells)| settling(simulation.universe(), since, &cells, records[0], interrupt)) {
            Some(Err(Halt::Interrupted)) => return Ok(None),
            found => found.and_then(|found| found.ok()?),
        };
    let species = &records[1 + states..];
    let all_survive =
        if had_agents { species.iter().all(|record| record.extinct_at.is_none()) } else { records[0].last > 0 };
    Ok(Some(Outcome { records: quantities.into_iter().zip(records).collect(), all_survive, settled }))
}

/// Looks ahead from the end of the run for a repeat, and then finds its first generation by replaying from `start`.
fn settling(
    end: &Universe,
    since: u64,
    start: &Frozen,
    population: Record,
    interrupt: &Interrupt,
) -> Result<Option<(u64, u64)>, Halt> {
    let (rule, elapsed) = (end.rule(), end.generation() - since);
    if population.last == 0 && rule.keeps_background() {
        return Ok(Some((population.extinct_at.unwrap_or(since).max(since), 1)));
    } else if !rule.dependencies().is_uniform() {
        return Ok(None);
    }
    let (cells, period) = (end.freeze(), elapsed.clamp(PERIODS.0, PERIODS.1));
    let mut probe = Probe::new(rule, end.topology(), interrupt)?;
    probe.restore(&cells)?;
    probe.ceiling = probe.population()?.saturating_mul(2).saturating_add(Limits::CENSUS.growth);
    if let Some(motion) = await_return(&mut probe, period, drop)? {
        return Ok(Some((since + first_repeat(&probe, start, motion)?, motion.period)));
    } else if end.topology() != Topology::UNBOUNDED {
        return Ok(None);
    }
    let limits = Limits { generations: period, period, ..Limits::CENSUS };
    let Some(mut ash) = Settler::new(rule, limits, interrupt)?.settle(&cells.to_pattern())? else { return Ok(None) };
    ash.generation += elapsed;
    let lifespan = lifespan(&probe, start, &ash)?;
    Ok((lifespan <= elapsed).then(|| (since + lifespan, ash.period())))
}
