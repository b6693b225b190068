//! A folder in which to run sweeps.

use std::fs;
use std::path::PathBuf;

use life_lab::{Journal, Plan, Sweep, Table};
use life_sim::{Diagnostic, Interrupt, WorldOptions};
use tempfile::TempDir;

pub(crate) struct Home(TempDir);

impl Home {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn sweep(&self, generations: u64, axes: &[&str]) -> Sweep {
        let mut world = WorldOptions::default();
        world.home = Some(self.0.path().to_owned());
        let mut sweep = Sweep::new(world, generations);
        sweep.axes = axes.iter().map(|axis| axis.parse().unwrap()).collect();
        sweep
    }

    /// Twelve short runs.
    pub(crate) fn pasture(&self) -> Sweep {
        let mut sweep = self.sweep(80, &["density=0,0.5", "wolf.birth_chance=0:0.1:0.05"]);
        (sweep.world.rule, sweep.world.size, sweep.seeds) = (Some("meadow".into()), Some((20, 20)), 2);
        sweep.world.spawn = vec![("sheep".into(), 80), ("wolf".into(), 8)];
        sweep
    }

    /// Gives the number of runs that were done this time.
    pub(crate) fn run_into(&self, name: &str, sweep: Sweep) -> Result<usize, Diagnostic> {
        let plan = sweep.plan()?;
        let (mut journal, mut done) = (Journal::open(&self.path(name), &plan)?, Vec::new());
        plan.run(&mut journal, &Interrupt::new(), |line| {
            assert!(self.read(name).ends_with(line), "rows are written as they finish");
            done.push(line.to_owned());
            Ok(())
        })?;
        journal.close().map(|_| done.len())
    }

    /// Likewise into `NAME.csv` and `NAME-series.csv`, after taking runs from the files `reused`.
    pub(crate) fn run_with_series(&self, name: &str, sweep: Sweep, reused: &[&str]) -> Result<usize, Diagnostic> {
        let (plan, mut done) = (sweep.plan()?, Vec::new());
        let mut journal = Journal::open(&self.path(&format!("{name}.csv")), &plan)?;
        journal.write_series(&self.path(&format!("{name}-series.csv")), &plan)?;
        reused.iter().try_for_each(|name| journal.reuse(&self.path(name), &plan))?;
        plan.run(&mut journal, &Interrupt::new(), |line| {
            done.push(line.to_owned());
            Ok(())
        })?;
        journal.finish().map(|_| done.len())
    }

    /// What that wrote.
    pub(crate) fn read_with_series(&self, name: &str) -> [String; 2] {
        [".csv", "-series.csv"].map(|ending| self.read(&format!("{name}{ending}")))
    }
}

pub(crate) fn run(plan: &Plan) -> Table {
    let mut journal = Journal::in_memory(plan);
    plan.run(&mut journal, &Interrupt::new(), |_| Ok(())).unwrap();
    journal.close().unwrap()
}

/// The named fields of each row.
pub(crate) fn fields(table: &Table, names: &str) -> Vec<String> {
    let row = |row: &Vec<String>| {
        names.split(' ').map(|name| &*row[table.column(name).unwrap()]).collect::<Vec<_>>().join("|")
    };
    table.rows().iter().map(row).collect()
}
