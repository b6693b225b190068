//! When a world of cells alone died or began to repeat.
//!
//! `start` is always an earlier generation of that world, and the cells that it had then.

use life_core::{Frozen, Interrupt, Topology, Universe};

use crate::ash::{Ash, Settler};
use crate::cycle::{await_return, first_repeat};
use crate::identify::lifespan;
use crate::probe::{Halt, Probe};
use crate::{Doubt, Limits};

/// The period that is looked for is the run's length, within these bounds.
const PERIODS: (u64, u64) = (64, 4096);

/// A longer replay stops here, and then at twice that and so on, to see whether it has gone far enough.
const FIRST_PAUSE: u64 = 1 << 16;

/// After so long a run, an endless world that has grown by this factor and past a census's limit is taken to grow for ever.
const MAX_GROWTH: u128 = 16;

/// HashLife soon takes a gun to where a search, which steps cell by cell, would take hours.
fn keeps_growing(now: &Universe, (since, start): &(u64, Frozen)) -> bool {
    let most = start.population().saturating_mul(MAX_GROWTH).saturating_add(Limits::CENSUS.growth.into());
    !now.topology().is_finite() && now.generation() - since > FIRST_PAUSE && now.population() > most
}

fn probe_like(universe: &Universe, generation: u64, interrupt: &Interrupt) -> Result<Probe, Halt> {
    Ok(Probe::new(universe.rule(), universe.topology(), interrupt)?.for_generation(generation))
}

/// The first generation with no cells, of a world that had some in generation `alive` and has none now.
pub(super) fn death(
    end: &Universe,
    (since, start): &(u64, Frozen),
    alive: u64,
    interrupt: &Interrupt,
) -> Result<u64, Halt> {
    let mut replay = probe_like(end, *since, interrupt)?.replay(start, alive - since)?;
    while replay.population()? > 0 {
        replay.step(1)?;
    }
    Ok(since + replay.generation())
}

/// If an endless world is about to be objects that never meet: in how many generations, and their common period.
pub(super) fn separation(
    now: &Universe,
    start: &(u64, Frozen),
    interrupt: &Interrupt,
) -> Result<Option<(u64, u64)>, Halt> {
    if Doubt::under(now.rule()).is_some() || keeps_growing(now, start) {
        return Ok(None);
    }
    let ash = ash(now, Limits::CENSUS.period, interrupt)?;
    Ok(ash.map(|ash| (ash.generation, ash.period())).filter(|&(_, period)| period < u64::MAX))
}

/// Looks ahead for a repeat, and then finds its first generation by a replay. The run is `elapsed` generations past
/// `start`, and `end` is its world, or that world some periods earlier.
pub(super) fn repeat(
    end: &Universe,
    origin @ (since, start): &(u64, Frozen),
    elapsed: u64,
    interrupt: &Interrupt,
) -> Result<Option<(u64, u64)>, Halt> {
    if Doubt::under(end.rule()).is_some() || keeps_growing(end, origin) {
        return Ok(None);
    }
    let period = elapsed.clamp(PERIODS.0, PERIODS.1);
    let (mut probe, replay) = (probe_like(end, end.generation(), interrupt)?, probe_like(end, *since, interrupt)?);
    probe.restore(&end.freeze())?;
    probe.ceiling = probe.population()?.saturating_mul(2).saturating_add(Limits::CENSUS.growth);
    if let Some(motion) = await_return(&mut probe, period, drop)? {
        return Ok(Some((since + first_repeat(&replay, start, motion)?, motion.period)));
    } else if end.topology() != Topology::UNBOUNDED {
        return Ok(None);
    }
    let Some(mut latest) = ash(end, period, interrupt)? else { return Ok(None) };
    latest.generation += end.generation() - since;
    let earliest = earlier_ash(&replay, start, latest.generation, interrupt)?.unwrap_or(latest);
    let lifespan = lifespan(&replay, start, &earliest)?;
    Ok((lifespan <= elapsed).then(|| (since + lifespan, earliest.period())))
}

/// What an endless world becomes within `period` generations, if its objects' periods are no longer than that.
fn ash(universe: &Universe, period: u64, interrupt: &Interrupt) -> Result<Option<Ash>, Halt> {
    let limits = Limits { generations: period, period, ..Limits::CENSUS };
    Settler::new(probe_like(universe, universe.generation(), interrupt)?, limits)?.settle(&universe.pattern())
}

/// Dating takes a step for each generation up to the ash, so one from long before `latest` saves nearly all of them.
fn earlier_ash(replay: &Probe, start: &Frozen, latest: u64, interrupt: &Interrupt) -> Result<Option<Ash>, Halt> {
    let (mut world, mut pause) = (replay.replay(start, 0)?, FIRST_PAUSE);
    while pause < latest / 2 {
        world.step(pause - world.generation())?;
        if let Some(mut ash) = ash(world.universe(), PERIODS.1, interrupt)? {
            ash.generation += pause;
            return Ok(Some(ash));
        }
        pause *= 2;
    }
    Ok(None)
}
