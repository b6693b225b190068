//! A sweep's table or its series, in a file that outlives a crash.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use life_sim::{OutputFile, OutputKind};
use life_source::{Diagnostic, WriteError};
use rustc_hash::FxHashSet;

use super::Plan;
use super::plan::Membership;
use crate::Shard;
use crate::run_index::RunIndex;
use crate::shard::{Job, Label};
use crate::table::{Ending, Reader};

/// Rows reach the file at once, and the disk at least this often while they keep coming.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Output {
    pub(super) path: PathBuf,
    job: Job,
    file: File,
    index: RunIndex,
    synced: Instant,
}

impl Output {
    /// Starts the file, or takes up the runs in it, which get this plan's numbers and columns. `on_row` sees their rows.
    /// A file that holds anything else is refused and left alone.
    pub(super) fn open(
        path: &Path,
        plan: &Plan,
        job: Job,
        on_row: impl FnMut(u64, &[String]),
    ) -> Result<Self, Diagnostic> {
        let (heading, failed) = (plan.heading(job).to_csv(), |error| write_failure(path, error));
        let (mut file, mut index) = (lock(path)?, RunIndex::new(plan.runs(), &heading));
        let mut start = Vec::new();
        (&file).take(heading.len() as u64 + 1).read_to_end(&mut start).map_err(failed)?;
        if let Some(unwritten) = heading.as_bytes().strip_prefix(&start[..]) {
            file.write_all(unwritten).map_err(failed)?;
        } else {
            let name = path.to_string_lossy();
            let reader = Reader::new(&name, start.chain(&file), Ending::LineBreak);
            let mut reader = reader.map_err(|_| foreign().in_file(&name))?;
            let part = |label: &Label| (label.job, label.shard);
            if reader.heading.label.as_ref().map(part) != plan.heading(job).label.as_ref().map(part) {
                return Err(foreign().in_file(&name));
            }
            let places = places(&reader, plan, job).ok_or_else(|| foreign().in_file(&name))?;
            let place = placer(places, plan, job, Others::Refused, on_row);
            let mut new = create(path)?;
            new.write_all(heading.as_bytes()).map_err(failed)?;
            index.add_from((&mut reader, job), place, |line| new.write_all(line).map_err(failed))?;
            drop(reader);
            replace(file, new)?;
            file = lock(path)?;
        }
        let mut output = Self { path: path.to_owned(), job, file, index, synced: Instant::now() };
        output.trim().map(|()| output)
    }

    /// Adds those runs of another table that this file should have and lacks. It reads no row, and gives `false`, if the
    /// table has other columns.
    pub(super) fn reuse(
        &mut self,
        reader: &mut Reader,
        plan: &Plan,
        on_row: impl FnMut(u64, &[String]),
    ) -> Result<bool, Diagnostic> {
        let Some(places) = places(reader, plan, self.job) else { return Ok(false) };
        let place = placer(places, plan, self.job, Others::PassedOver, on_row);
        let (mut out, failed) = (BufWriter::new(&self.file), |error| write_failure(&self.path, error));
        let added = self.index.add_from((reader, self.job), place, |line| out.write_all(line).map_err(failed));
        out.into_inner().map_err(|error| failed(error.into_error()))?;
        self.trim().and(added).map(|()| true)
    }

    /// Cuts off the rows of a run that was not written whole.
    fn trim(&mut self) -> Result<(), Diagnostic> {
        let end = self.index.end();
        let trimmed = self.file.set_len(end).and_then(|()| self.file.seek(SeekFrom::Start(end)));
        trimmed.map(drop).map_err(|error| write_failure(&self.path, error))
    }

    pub(super) fn has(&self, run: u64) -> bool {
        self.index.has(run)
    }

    /// Adds a run's rows, unless they are there.
    pub(super) fn add(&mut self, run: u64, mut rows: impl Read) -> Result<(), Diagnostic> {
        if self.has(run) {
            return Ok(());
        }
        let failed = |error| write_failure(&self.path, error);
        self.index.add(run, io::copy(&mut rows, &mut self.file).map_err(failed)?);
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.file.sync_data().map_err(failed)?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    /// Puts the runs in order, so that equal sweeps give equal bytes.
    pub(super) fn finish(self) -> Result<(), Diagnostic> {
        let failed = |error| write_failure(&self.path, error);
        if self.index.is_in_order() {
            return self.file.sync_data().map_err(failed);
        }
        let mut new = create(&self.path)?;
        self.index.copy_in_order(&self.file, &mut new).map_err(failed)?;
        replace(self.file, new)
    }
}

/// What to do with a run that the file is not meant to have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Others {
    Refused,
    PassedOver,
}

/// Where each column of a saved table is now, if anywhere. Columns come and go with rules, but the inputs stay the same.
fn places(reader: &Reader, plan: &Plan, job: Job) -> Option<Vec<Option<usize>>> {
    let (old, new, key) = (&reader.heading.columns, plan.heading(job).columns, plan.sweep.axes.len() + 2);
    // With another delimiter, a spreadsheet has probably changed the decimal marks too.
    if reader.delimiter != b',' || !old.starts_with(&new[..key]) || !old[key..].ends_with(&new[new.len() - 2..]) {
        return None;
    }
    let mut places = Vec::new();
    for name in old {
        places.push((0..new.len()).find(|&place| new[place] == *name && !places.contains(&Some(place))));
    }
    Some(places)
}

/// What [`RunIndex::add_from`] needs for the rows of a saved table.
fn placer(
    places: Vec<Option<usize>>,
    plan: &Plan,
    job: Job,
    others: Others,
    mut on_row: impl FnMut(u64, &[String]),
) -> impl FnMut(&mut Vec<String>, &RunIndex) -> Result<Option<u64>, Diagnostic> {
    let (columns, mut plans_with_all_columns) = (plan.heading(job).columns, FxHashSet::default());
    move |row, index| {
        let mut has_more = false;
        for (field, place) in std::mem::replace(row, vec![String::new(); columns.len()]).into_iter().zip(&places) {
            match *place {
                Some(place) => row[place] = field,
                None => has_more |= !field.is_empty(),
            }
        }
        match plan.adopt(row) {
            Membership::Run(_) if has_more && others == Others::Refused => {
                Err(Diagnostic::error("this row has a column that the sweep does not write, which would be lost")
                    .with_help("give this file to --reuse and write a new one"))
            }
            Membership::Run(run) if index.has(run) => Ok(None),
            Membership::Run(run) if Shard::has(plan.sweep.shard, run) => {
                if plans_with_all_columns.insert(row[columns.len() - 1].clone()) {
                    let mut used = plan.columns_used(job, run).enumerate();
                    if let Some((place, _)) = used.find(|&(place, is_used)| is_used && !places.contains(&Some(place))) {
                        let lacking = Diagnostic::error(format!("this row lacks the column `{}`", columns[place]));
                        return Err(lacking.with_help("use the file as the sweep wrote it, or write another"));
                    }
                }
                on_row(run, row);
                Ok(Some(run))
            }
            Membership::Foreign => Err(foreign()),
            _ if others == Others::PassedOver => Ok(None),
            Membership::Run(_) => Err(Diagnostic::error("with these values and seeds, this run is another shard's")
                .with_help("merge the old shards, and give that file to --reuse while each shard writes a new one")),
            Membership::Outside => Err(Diagnostic::error("this run has a value or a seed that the sweep lacks")
                .with_help("keep the earlier values and seeds, or give this file to --reuse and write a new one")),
        }
    }
}

pub(super) fn foreign() -> Diagnostic {
    Diagnostic::error("this file holds something other than rows of this sweep").with_help(
        "only values and seeds can be added: use the same options and files otherwise, or write another file",
    )
}

fn create(path: &Path) -> Result<OutputFile, Diagnostic> {
    OutputFile::create(path, OutputKind::Table).map_err(|error| Diagnostic::error(error.to_string()))
}

fn replace(old: File, new: OutputFile) -> Result<(), Diagnostic> {
    // Windows will not replace an open file. Elsewhere its lock is kept for as long as possible.
    let _locked = Some(old).filter(|_| !cfg!(windows));
    new.commit().map_err(|error| Diagnostic::error(error.to_string()))
}

fn lock(path: &Path) -> Result<File, Diagnostic> {
    let refusal = |cause: &str| Diagnostic::error(cause).in_file(path.to_string_lossy());
    if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(refusal("a sweep resumes from its output, so that must be an ordinary file"));
    }
    let others = if cfg!(windows) { "another sweep or program" } else { "another sweep" };
    let file = open_alone(path).map_err(|error| write_failure(path, error))?;
    file.ok_or_else(|| refusal(&format!("{others} is writing this file")))
}

/// Opens the file as its only writer, or gives `None` if it has one.
#[cfg(not(windows))]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // A file system that has no locks, as on some clusters, is no reason to stop.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// On Windows a lock would also keep out whoever wants to read the rows so far.
#[cfg(windows)]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match File::options().read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

fn write_failure(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(WriteError::new(path, error).to_string())
}
