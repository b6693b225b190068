//! A checked sweep: which run has which number, and doing them.

use life_core::Interrupt;
use life_sim::{Notice, Simulation, WorldOptions};
use life_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::axis::Value;
use super::outcome::{self, Ended};
use super::row::{Layout, Quantity};
use super::series::RunSeries;
use super::{Journal, Sweep, command, inputs};
use crate::checksum::Checksum;
use crate::crew::{self, Tasks};
use crate::heat_map::MAX_HEAT_MAP_SIDE;
use crate::shard::{Job, Label};
use crate::table::{csv_line, text_field};
use crate::{Shard, Table};

/// A sweep whose every value has been tried on a world, so that a slip shows before hours are spent.
pub struct Plan {
    pub(super) sweep: Sweep,
    pub(super) layout: Layout,
    /// For each axis, the first place of each value's text.
    places: Vec<FxHashMap<String, u64>>,
    /// One for each value of `rule`, or just one.
    rules: Vec<UnderRule>,
    /// Of the whole sweep, with its values and seeds.
    checksum: String,
    notices: Vec<Notice>,
}

struct UnderRule {
    /// What its runs fill in.
    layout: Layout,
    definitions: Checksum,
    /// What the column `plan` holds.
    shared: String,
}

struct FinishedRun {
    row: Vec<String>,
    series: Option<RunSeries>,
}

/// What a saved row is to a plan.
pub(super) enum Membership {
    Run(u64),
    /// It has a value or a seed that the sweep lacks.
    Outside,
    /// It was made with other options or files.
    Foreign,
}

impl Plan {
    /// Opens the first run, and that run with each other value in turn.
    pub(super) fn new(sweep: Sweep) -> Result<Self, Diagnostic> {
        let places = |axis: &super::Axis| {
            axis.values.iter().enumerate().rev().map(|(index, value)| (value.field(), index as u64)).collect()
        };
        let mut plan = Self {
            places: sweep.axes.iter().map(places).collect(),
            layout: Layout::new(sweep.burn_in.is_some()),
            sweep,
            rules: Vec::new(),
            checksum: String::new(),
            notices: Vec::new(),
        };
        let (first, sweep) = (plan.options_of(1), &plan.sweep);
        let mut checksum = Checksum::for_this_version();
        checksum.add(sweep.generations).add(sweep.seeds).add(command::line(&inputs::without_paths(&first)));
        if sweep.burn_in.is_some() || sweep.every > 1 {
            checksum.add(sweep.burn_in.unwrap_or(0)).add(sweep.every);
        }
        let mut shared = None;
        let later = sweep.axes.iter().flat_map(|axis| axis.values[1..].iter().map(move |value| Some((axis, value))));
        for change in [None].into_iter().chain(later) {
            let mut options = first.clone();
            if let Some((axis, value)) = change {
                value.apply(&mut options);
                checksum.add(axis.name()).add(value.field());
            }
            let mut simulation = Simulation::open(&options)?;
            if matches!(change, None | Some((_, Value::Rule(_)))) {
                let definitions = inputs::definitions(&simulation);
                let common = shared.map_or_else(|| inputs::shared(sweep, simulation.library()), Ok)?;
                shared = Some(common);
                let mut layout = Layout::new(sweep.burn_in.is_some());
                layout.include(&simulation);
                let shared = inputs::under_rule(common, &options, &simulation).to_string();
                plan.rules.push(UnderRule { layout, definitions, shared });
                inputs::add_start(checksum.add(definitions), &simulation);
                plan.layout.include(&simulation);
            }
            let hidden = sweep.axes.iter().filter_map(|axis| axis.hidden_parameter(&simulation));
            let hidden: Vec<_> = hidden.map(Notice::from).collect();
            for notice in simulation.take_notices().into_iter().chain(hidden) {
                if !plan.notices.contains(&notice) {
                    plan.notices.push(notice);
                }
            }
        }
        plan.checksum = checksum.to_string();
        Ok(plan)
    }

    /// What the user should be told about the worlds.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The number of runs, in all shards.
    pub fn runs(&self) -> u64 {
        self.sweep.axes.iter().map(|axis| axis.values.len() as u64).product::<u64>() * self.sweep.seeds
    }

    /// The options that open a run at its start. Runs are counted from 1.
    pub fn options(&self, run: u64) -> Result<WorldOptions, Diagnostic> {
        let runs = self.runs();
        let absent = || Diagnostic::error(format!("there is no run {run}: this sweep has runs 1 to {runs}"));
        (1..=runs).contains(&run).then(|| self.options_of(run)).ok_or_else(absent)
    }

    /// The place of the run's value on each axis. The seed changes fastest, then the last axis.
    fn places_of(&self, run: u64) -> impl Iterator<Item = usize> {
        let mut span = self.runs();
        self.sweep.axes.iter().map(move |axis| {
            span /= axis.values.len() as u64;
            ((run - 1) / span) as usize % axis.values.len()
        })
    }

    fn values_of(&self, run: u64) -> impl Iterator<Item = &Value> {
        self.sweep.axes.iter().zip(self.places_of(run)).map(|(axis, place)| &axis.values[place])
    }

    fn first_seed(&self) -> u64 {
        self.sweep.world.seed.unwrap_or(1)
    }

    fn seed_of(&self, run: u64) -> u64 {
        self.first_seed().wrapping_add((run - 1) % self.sweep.seeds)
    }

    fn options_of(&self, run: u64) -> WorldOptions {
        let mut options = self.sweep.world.clone();
        options.seed = Some(self.seed_of(run));
        self.values_of(run).for_each(|value| value.apply(&mut options));
        options
    }

    fn rule_axis(&self) -> Option<usize> {
        self.sweep.axes.iter().position(|axis| matches!(axis.values[0], Value::Rule(_)))
    }

    fn rule_of(&self, run: u64) -> &UnderRule {
        &self.rules[self.rule_axis().and_then(|axis| self.places_of(run).nth(axis)).unwrap_or(0)]
    }

    /// The first fields of a run's rows: its number, its values and its seed.
    fn key(&self, run: u64) -> Vec<String> {
        let values = self.values_of(run).map(Value::field);
        [run.to_string()].into_iter().chain(values).chain([self.seed_of(run).to_string()]).collect()
    }

    /// Finds a saved row's run by its values and its seed, and gives it that run's number and `plan`.
    pub(super) fn adopt(&self, row: &mut [String]) -> Membership {
        let (inputs, last) = (1..=self.places.len() + 1, row.len() - 1);
        // A value may be listed twice, so a row keeps its number if it can.
        let is_own = |&run: &u64| (1..=self.runs()).contains(&run) && self.key(run)[1..] == row[inputs.clone()];
        let Some(run) = row[0].parse().ok().filter(is_own).or_else(|| self.find(&row[inputs.clone()])) else {
            let is_known = self.rule_axis().is_some() || row[last] == self.rules[0].shared;
            return if is_known { Membership::Outside } else { Membership::Foreign };
        };
        // The first release wrote the checksum of the whole sweep there.
        if row[last] != self.rule_of(run).shared && row[last] != self.checksum {
            return Membership::Foreign;
        }
        (row[0], row[last]) = (run.to_string(), self.rule_of(run).shared.clone());
        Membership::Run(run)
    }

    /// The first run that has these values, and then this seed.
    fn find(&self, inputs: &[String]) -> Option<u64> {
        let (seed, values) = inputs.split_last()?;
        let seed =
            Some(seed.parse::<u64>().ok()?.wrapping_sub(self.first_seed())).filter(|&it| it < self.sweep.seeds)?;
        let mut combination = 0;
        for ((axis, places), value) in self.sweep.axes.iter().zip(&self.places).zip(values) {
            combination = combination * axis.values.len() as u64 + places.get(value)?;
        }
        Some(combination * self.sweep.seeds + seed + 1)
    }

    /// The table before any run has finished.
    pub fn empty_table(&self) -> Table {
        self.heading(Job::Sweep)
    }

    pub(super) fn heading(&self, job: Job) -> Table {
        let (total, plan, axes) = (self.runs(), self.checksum.clone(), &self.sweep.axes);
        let label =
            self.sweep.shard.map(|shard| Label { job, shard, total, rows: Shard::size(Some(shard), total), plan });
        let columns = self.layout.columns(axes, job, &self.layout).into_iter().map(|(name, _)| name).collect();
        Table { label, columns, rows: Vec::new() }
    }

    /// For each column, whether the run's rule gives it a meaning.
    pub(super) fn columns_used(&self, job: Job, run: u64) -> impl Iterator<Item = bool> {
        self.layout.columns(&self.sweep.axes, job, &self.rule_of(run).layout).into_iter().map(|(_, is_used)| is_used)
    }

    /// Rows that hold what is known before the runs, with every value of every input. If no [`HeatMap`](crate::HeatMap)
    /// can be made of these, none can of the finished table.
    pub fn preview(&self) -> Table {
        let enough = MAX_HEAT_MAP_SIDE as u64 + 1;
        let (mut runs, mut span) = (Vec::from_iter(1..=self.runs().min(enough)), self.runs());
        for axis in &self.sweep.axes {
            span /= axis.values.len() as u64;
            runs.extend((0..axis.values.len() as u64).map(|place| place * span + 1));
        }
        runs.sort_unstable();
        Table { rows: runs.into_iter().map(|run| self.row(run, None, "")).collect(), ..self.empty_table() }
    }

    /// Does the runs that the journal lacks, until interrupted. `on_row` gets each row's line of CSV as it finishes,
    /// and stops the sweep by failing. A run that fails gets a row with its error.
    pub fn run(
        &self,
        journal: &mut Journal,
        interrupt: &Interrupt,
        mut on_row: impl FnMut(&str) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let items = || Shard::items(self.sweep.shard, self.runs());
        let (done, has_series) = (Vec::from_iter(items().map(|run| journal.has(run))), journal.has_series());
        let left = items().zip(done).filter_map(|(run, is_done)| (!is_done).then_some(run));
        let work = |runs: Tasks, hand_in: &dyn Fn(_) -> bool| {
            let result = |run| self.run_one(run, has_series, interrupt).transpose().map(|result| (run, result));
            _ = runs.map_while(result).all(hand_in);
        };
        crew::share(self.sweep.world.threads.unwrap_or(0), left, work, |(run, result)| {
            let FinishedRun { row, series } = result?;
            let line = csv_line(&row);
            journal.add(run, (row, &line), series)?;
            on_row(&line)
        })
    }

    /// `None` if interrupted.
    fn run_one(&self, run: u64, has_series: bool, interrupt: &Interrupt) -> Result<Option<FinishedRun>, Diagnostic> {
        let simulation = self.open(run)?;
        let mut series = has_series.then(|| RunSeries::new(&self.key(run), &self.layout, &self.rule_of(run).shared));
        let measured = simulation.map_err(Ended::Failed).and_then(|simulation| {
            let on_sample = series.as_mut().map(|series| {
                let places = self.layout.places(&Quantity::all(&simulation));
                move |sample: &outcome::Sample| series.add(sample, &places)
            });
            outcome::measure(simulation, &self.sweep, on_sample, interrupt)
        });
        let row = match measured {
            Ok(outcome) => self.row(run, Some(&outcome), ""),
            Err(Ended::Failed(error)) => self.row(run, None, error.message()),
            Err(Ended::Interrupted) => return Ok(None),
            Err(Ended::Unwritable(error)) => return Err(error),
        };
        Ok(Some(FinishedRun { row, series }))
    }

    /// A world may be impossible for its own values, but it is the sweep's error if a file was edited, broken or removed.
    fn open(&self, run: u64) -> Result<Result<Simulation, Diagnostic>, Diagnostic> {
        let mut options = self.options_of(run);
        options.threads = Some(1);
        let simulation = Simulation::open(&options);
        let has_same_files = match &simulation {
            Ok(simulation) => inputs::definitions(simulation) == self.rule_of(run).definitions,
            Err(_) => self.sweep.clone().plan().is_ok_and(|plan| plan.checksum == self.checksum),
        };
        has_same_files.then_some(simulation).ok_or_else(|| {
            let changed = Diagnostic::error("a file that the sweep uses changed while it ran");
            changed.with_help("the finished rows are kept: undo the change and run the command again")
        })
    }

    fn row(&self, run: u64, outcome: Option<&outcome::Outcome>, error: &str) -> Vec<String> {
        let mut row = self.key(run);
        row.extend(self.layout.fields(outcome));
        row.extend([error, &command::line(&self.options_of(run)), &self.rule_of(run).shared].map(text_field));
        row
    }
}
