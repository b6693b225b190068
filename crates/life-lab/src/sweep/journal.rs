//! Where a sweep's rows go as they finish.

use std::collections::BTreeMap;
use std::path::Path;

use life_source::Diagnostic;

use super::output::{Output, foreign};
use super::series::{self, RunSeries};
use super::{Plan, temporary_failure};
use crate::shard::Job;
use crate::table::{Ending, Reader};
use crate::{Shard, Table};

/// The rows of a sweep so far, and perhaps the time series of its runs.
pub struct Journal {
    /// The label and the columns.
    empty: Table,
    runs: u64,
    rows: Rows,
    series: Option<Output>,
    failures: Option<Failures>,
}

enum Rows {
    Memory(BTreeMap<u64, Vec<String>>),
    File(Output),
    /// Whether each run is done.
    Discarded(Vec<bool>),
}

/// How far a sweep has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of finished runs, failed ones included.
    pub finished: u64,
    /// The runs that failed, if any did.
    pub failures: Option<Failures>,
}

/// The runs whose rows have an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failures {
    /// How many there are.
    pub count: u64,
    /// The one with the lowest number.
    pub first_run: u64,
    /// Its error.
    pub first_error: String,
}

impl Journal {
    fn new(plan: &Plan, rows: Rows, failures: Option<Failures>) -> Self {
        Self { empty: plan.empty_table(), runs: plan.runs(), rows, series: None, failures }
    }

    /// A journal with no file.
    pub fn in_memory(plan: &Plan) -> Self {
        Self::new(plan, Rows::Memory(BTreeMap::new()), None)
    }

    /// A journal that keeps no rows, for a caller that passes them on as they finish.
    pub fn discarding(plan: &Plan) -> Self {
        Self::new(plan, Rows::Discarded(vec![false; plan.runs() as usize]), None)
    }

    /// Starts the file, or takes up the rows that the same sweep left in it, perhaps with fewer values or seeds. Any
    /// other file is refused and left alone.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self, Diagnostic> {
        let mut failures = None;
        let output = Output::open(path, plan, Job::Sweep, |run, row| note_failure(&mut failures, run, row))?;
        Ok(Self::new(plan, Rows::File(output), failures))
    }

    /// Also writes a row for every sample of every run, to a file that is started or taken up in the same way. A run
    /// that it lacks is done again.
    pub fn write_series(&mut self, path: &Path, plan: &Plan) -> Result<(), Diagnostic> {
        series::check(plan)?;
        self.series = Some(Output::open(path, plan, Job::Series, |_, _| {})?);
        Ok(())
    }

    /// Copies into its files the runs that they lack from the table or the series of an earlier sweep, which may have
    /// had other values, seeds and shards.
    pub fn reuse(&mut self, path: &Path, plan: &Plan) -> Result<(), Diagnostic> {
        let mut reader = Reader::open(path, Ending::LineBreak)?;
        if let Rows::File(rows) = &mut self.rows
            && rows.reuse(&mut reader, plan, |run, row| note_failure(&mut self.failures, run, row))?
        {
            return Ok(());
        }
        let is_series = self.series.as_mut().map_or(Ok(false), |series| series.reuse(&mut reader, plan, |_, _| {}))?;
        if is_series { Ok(()) } else { Err(foreign().in_file(path.to_string_lossy())) }
    }

    /// The number of finished runs.
    pub fn finished(&self) -> u64 {
        let shard = self.empty.label.as_ref().map(|label| label.shard);
        Shard::items(shard, self.runs).filter(|&run| self.has(run)).count() as u64
    }

    pub(super) const fn has_series(&self) -> bool {
        self.series.is_some()
    }

    pub(super) fn has(&self, run: u64) -> bool {
        self.has_row(run) && self.series.as_ref().is_none_or(|series| series.has(run))
    }

    fn has_row(&self, run: u64) -> bool {
        match &self.rows {
            Rows::Memory(rows) => rows.contains_key(&run),
            Rows::File(output) => output.has(run),
            Rows::Discarded(done) => done[run as usize - 1],
        }
    }

    pub(super) fn add(
        &mut self,
        run: u64,
        (row, line): (Vec<String>, &str),
        series: Option<RunSeries>,
    ) -> Result<(), Diagnostic> {
        if let Some((output, series)) = self.series.as_mut().zip(series) {
            output.add(run, series.finish().map_err(temporary_failure)?)?;
        }
        if !self.has_row(run) {
            note_failure(&mut self.failures, run, &row);
        }
        match &mut self.rows {
            Rows::Memory(rows) => _ = rows.insert(run, row),
            Rows::File(output) => output.add(run, line.as_bytes())?,
            Rows::Discarded(done) => done[run as usize - 1] = true,
        }
        Ok(())
    }

    /// Puts the files' rows in order, so that equal sweeps give equal bytes.
    pub fn finish(self) -> Result<Progress, Diagnostic> {
        let finished = self.finished();
        if let Rows::File(output) = self.rows {
            output.finish()?;
        }
        self.series.map(Output::finish).transpose()?;
        Ok(Progress { finished, failures: self.failures })
    }

    /// Like [`finish`](Self::finish), but gives the rows that it kept.
    pub fn close(mut self) -> Result<Table, Diagnostic> {
        let (mut table, mut file) = (self.empty.clone(), None);
        match &mut self.rows {
            Rows::Memory(rows) => table.rows = std::mem::take(rows).into_values().collect(),
            Rows::File(output) => file = Some(output.path.clone()),
            Rows::Discarded(_) => {}
        }
        self.finish()?;
        file.map_or(Ok(table), |path| Table::read(&path))
    }
}

fn note_failure(failures: &mut Option<Failures>, run: u64, row: &[String]) {
    let [.., error, _command, _plan] = row else { return };
    if error.is_empty() {
        return;
    }
    let failures = failures.get_or_insert(Failures { count: 0, first_run: u64::MAX, first_error: String::new() });
    failures.count += 1;
    if run < failures.first_run {
        (failures.first_run, failures.first_error) = (run, error.clone());
    }
}
