//! Where each run's rows are in a file, so that they can be put in order without being held.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use life_source::Diagnostic;

use crate::shard::Job;
use crate::table::{Reader, csv_line};

/// What the last column but one of a series holds in the row that ends a run.
pub(crate) const LAST_ROW: &str = "1";

/// Whether no more rows of its run follow.
pub(crate) fn ends_run(job: Job, row: &[String]) -> bool {
    job != Job::Series || row.iter().nth_back(1).is_some_and(|field| field == LAST_ROW)
}

/// The runs in a file that is only added to. A run's rows are lines that follow each other and begin with its number.
pub(crate) struct RunIndex {
    /// For each run, the byte at which it starts; 0, where the heading is, if it is absent.
    starts: Vec<u64>,
    heading: u64,
    /// The end of the last whole run.
    end: u64,
    latest: u64,
    is_in_order: bool,
}

impl RunIndex {
    pub(crate) fn new(runs: u64, heading: &str) -> Self {
        let heading = heading.len() as u64;
        Self { starts: vec![0; runs as usize], heading, end: heading, latest: 0, is_in_order: true }
    }

    pub(crate) fn has(&self, run: u64) -> bool {
        self.starts[run as usize - 1] != 0
    }

    /// The length that the file should have. Whatever follows is part of a run.
    pub(crate) const fn end(&self) -> u64 {
        self.end
    }

    /// Whether the file holds its runs in order, and nothing between them.
    pub(crate) const fn is_in_order(&self) -> bool {
        self.is_in_order
    }

    /// Notes that a whole run was added to the file.
    pub(crate) fn add(&mut self, run: u64, bytes: u64) {
        self.starts[run as usize - 1] = self.end;
        self.is_in_order &= run > self.latest;
        (self.end, self.latest) = (self.end + bytes, run);
    }

    /// Adds to the file, through `write`, the runs of a table that it lacks. `place` makes a row fit for the file and
    /// gives its run, or `None` to pass over it.
    pub(crate) fn add_from(
        &mut self,
        (reader, job): (&mut Reader, Job),
        mut place: impl FnMut(&mut Vec<String>, &Self) -> Result<Option<u64>, Diagnostic>,
        mut write: impl FnMut(&[u8]) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut begun: Option<(u64, u64)> = None;
        while let Some(mut row) = reader.next().transpose()? {
            let in_row = |error: Diagnostic| {
                let marked = reader.fault_in_row(error.message());
                error.help().into_iter().fold(marked, Diagnostic::with_help)
            };
            let Some(run) = place(&mut row, self).map_err(in_row)?.filter(|&run| !self.has(run)) else { continue };
            if begun.is_some_and(|(begun, _)| begun != run) {
                let gap = reader.fault_in_row("the run before this row lacks its last rows");
                return Err(gap.with_help("delete the rest of that run's rows, and a sweep will do it again"));
            }
            let line = csv_line(&row);
            write(line.as_bytes())?;
            let bytes = begun.take().map_or(0, |(_, bytes)| bytes) + line.len() as u64;
            if ends_run(job, &row) {
                self.add(run, bytes);
            } else {
                begun = Some((run, bytes));
            }
        }
        Ok(())
    }

    /// Copies the heading, and then the runs by their numbers.
    pub(crate) fn copy_in_order(&self, mut file: impl Read + Seek, out: &mut impl Write) -> io::Result<()> {
        file.rewind()?;
        let (mut file, mut at, mut line) = (BufReader::new(file), self.heading, Vec::new());
        io::copy(&mut file.by_ref().take(self.heading), out)?;
        for (run, &start) in (1u64..).zip(&self.starts).filter(|(_, start)| **start != 0) {
            file.seek_relative(start as i64 - at as i64)?;
            at = start;
            let number = format!("{run},");
            while at < self.end {
                line.clear();
                at += file.read_until(b'\n', &mut line)? as u64;
                if !line.starts_with(number.as_bytes()) {
                    break;
                }
                out.write_all(&line)?;
            }
        }
        Ok(())
    }
}
