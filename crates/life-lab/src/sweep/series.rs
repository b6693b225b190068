//! The time series of one run, until the run is finished and can be added to the file.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Read, Seek, Write};

use life_source::Diagnostic;
use tempfile::SpooledTempFile;

use super::outcome::Sample;
use super::row::Layout;
use super::{Plan, temporary_failure};
use crate::run_index::LAST_ROW;
use crate::table::csv_line;

/// The most rows of one run. A slip such as `--gen 1e12` without `--every` would otherwise fill the disk.
const MAX_ROWS: u64 = 10_000_000;

/// A longer series waits in a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 256 << 10;

pub(super) struct RunSeries {
    /// The fields that every row begins with, and the one that it ends with.
    key: String,
    plan: String,
    /// The fields between those of the latest row, which waits until it is known whether it is the last.
    latest: String,
    rows: u64,
    written: BufWriter<SpooledTempFile>,
}

/// Refuses a sweep whose runs are sure to pass the limit.
pub(super) fn check(Plan { sweep, layout, .. }: &Plan) -> Result<(), Diagnostic> {
    if !layout.can_stop && sweep.generations.div_ceil(sweep.every) > MAX_ROWS { Err(too_long()) } else { Ok(()) }
}

fn too_long() -> Diagnostic {
    let cause = format!("a run's series would pass the limit of {MAX_ROWS} samples after its first");
    Diagnostic::error(cause).with_help("raise --every, or lower --gen")
}

impl RunSeries {
    /// A run that fails before its first sample has one blank row.
    pub(super) fn new(key: &[String], layout: &Layout, plan: &str) -> Self {
        Self {
            key: csv_line(key).trim_end().to_owned(),
            plan: plan.to_owned(),
            latest: ",".repeat(layout.quantities.len()),
            rows: 0,
            written: BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY)),
        }
    }

    /// `places` says where each column's quantity is in the sample.
    pub(super) fn add(&mut self, sample: &Sample, places: &[Option<usize>]) -> Result<(), Diagnostic> {
        if self.rows > MAX_ROWS {
            return Err(too_long());
        } else if self.rows > 0 {
            self.write_latest("0").map_err(temporary_failure)?;
        }
        self.rows += 1;
        self.latest = sample.generation.to_string();
        for place in places {
            self.latest.push(',');
            place.inspect(|&place| write!(self.latest, "{}", sample.readings[place]).expect("memory takes any row"));
        }
        Ok(())
    }

    fn write_latest(&mut self, is_last: &str) -> io::Result<()> {
        writeln!(self.written, "{},{},{is_last},{}", self.key, self.latest, self.plan)
    }

    /// All the rows.
    pub(super) fn finish(mut self) -> io::Result<impl Read> {
        self.write_latest(LAST_ROW)?;
        let mut rows = self.written.into_inner()?;
        rows.rewind().map(|()| rows)
    }
}
