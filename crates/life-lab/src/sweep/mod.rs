//! Many runs, one table.

mod axis;
mod command;
mod inputs;
mod journal;
mod moments;
mod outcome;
mod output;
mod plan;
mod row;
mod runner;
mod series;
mod settling;

use std::io;
use std::path::Path;

use life_sim::WorldOptions;
use life_source::Diagnostic;

use crate::Shard;
pub use axis::Axis;
pub use journal::{Failures, Journal, Progress};
pub use plan::Plan;
pub(crate) use row::{ALL_SURVIVE, SEED};

/// The most runs in one sweep.
pub(crate) const MAX_RUNS: u64 = 1_000_000;

/// Every combination of the axes' values, each with several seeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// What the runs share. Its seed, 1 if absent, is the first; its threads are how many run at once.
    pub world: WorldOptions,
    /// The length of each run.
    pub generations: u64,
    /// What is varied. Axes of one name join their values.
    pub axes: Vec<Axis>,
    /// How many seeds each combination gets. 1 by default.
    pub seeds: u64,
    /// The share of the runs to do, if not all.
    pub shard: Option<Shard>,
    /// The generations that means and deviations leave out. With it, counts have deviations too, and not only measures.
    pub burn_in: Option<u64>,
    /// The generations between samples. 1 by default.
    pub every: u64,
}

impl Sweep {
    /// One run, with nothing varied.
    pub const fn new(world: WorldOptions, generations: u64) -> Self {
        Self { world, generations, axes: Vec::new(), seeds: 1, shard: None, burn_in: None, every: 1 }
    }

    /// Checks the sweep.
    pub fn plan(mut self) -> Result<Plan, Diagnostic> {
        check_files(&self.world)?;
        self.axes = joined(self.axes);
        let runs = self.axes.iter().fold(self.seeds, |runs, axis| runs.saturating_mul(axis.values.len() as u64));
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(Diagnostic::error(format!("a sweep has from 1 run to the limit of {MAX_RUNS}, not {runs}")));
        } else if self.every == 0 {
            return Err(Diagnostic::error("samples are at least 1 generation apart"));
        } else if let Some(burn_in) = self.burn_in.filter(|&burn_in| burn_in > self.generations) {
            let cause = format!("a burn-in of {burn_in} leaves nothing of runs of {} generations", self.generations);
            return Err(Diagnostic::error(cause).with_help("raise --gen, which includes the burn-in"));
        }
        Plan::new(self)
    }
}

fn check_files(world: &WorldOptions) -> Result<(), Diagnostic> {
    let fields = world.fields.iter().map(|(_, file)| file);
    if world.file.iter().chain(&world.agents).chain(fields).any(|file| file == Path::new("-")) {
        return Err(Diagnostic::error("each run reads its files anew, so they cannot be standard input"));
    } else if world.text.is_some() || world.rule_text.is_some() {
        return Err(Diagnostic::error(
            "each row has a command that repeats its run, so a sweep needs files, not texts",
        ));
    }
    Ok(())
}

fn joined(axes: Vec<Axis>) -> Vec<Axis> {
    let mut joined: Vec<Axis> = Vec::new();
    for axis in axes {
        match joined.iter_mut().find(|earlier| earlier.name == axis.name) {
            Some(earlier) => earlier.values.extend(axis.values),
            None => joined.push(axis),
        }
    }
    joined
}

pub(crate) fn temporary_failure(error: io::Error) -> Diagnostic {
    let failure = Diagnostic::error(format!("cannot keep rows in a temporary file: {error}"));
    failure.with_help("set TMPDIR, or TMP on Windows, to a folder that has room")
}
