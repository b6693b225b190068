//! Where a sweep's rows go as they finish.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use life_sim::{OutputFile, OutputKind};
use life_source::{Diagnostic, WriteError};

use super::Plan;
use crate::table::{csv_line, whole_lines};
use crate::{Shard, Table};

/// Rows reach the file at once, and the disk at least this often while they keep coming.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// The rows of a sweep so far, kept in memory and perhaps in a file that outlives a crash.
pub struct Journal {
    /// The label and the columns.
    empty: Table,
    rows: BTreeMap<u64, Vec<String>>,
    file: Option<(PathBuf, File)>,
    synced: Instant,
}

impl Journal {
    /// A journal with no file.
    pub fn in_memory(plan: &Plan) -> Self {
        Self { empty: plan.empty_table(), rows: BTreeMap::new(), file: None, synced: Instant::now() }
    }

    /// Starts the file, or takes up the rows that the same sweep left in it. Any other file is refused and left alone.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self, Diagnostic> {
        let name = path.to_string_lossy();
        let failed = |error| write_failure(path, error);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(
                Diagnostic::error("a sweep resumes from its output, so that must be an ordinary file").in_file(name)
            );
        }
        let Some(mut file) = open_alone(path).map_err(failed)? else {
            let others = if cfg!(windows) { "another sweep or program" } else { "another sweep" };
            return Err(Diagnostic::error(format!("{others} is writing this file")).in_file(name));
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let mut journal = Self::in_memory(plan);
        let heading = journal.empty.to_csv();
        if let Some(unwritten) = heading.as_bytes().strip_prefix(&bytes[..]) {
            file.write_all(unwritten).map_err(failed)?;
        } else {
            journal.take_up(&name, &bytes, plan)?;
            let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end as u64 + 1);
            file.set_len(whole).and_then(|()| file.seek(io::SeekFrom::End(0))).map_err(failed)?;
        }
        journal.file = Some((path.to_owned(), file));
        Ok(journal)
    }

    fn take_up(&mut self, name: &str, bytes: &[u8], plan: &Plan) -> Result<(), Diagnostic> {
        let foreign = || {
            Diagnostic::error("this file holds something other than rows of this sweep").in_file(name).with_help(
                "to resume, use the same options and the same rule and species files; to start again, delete it",
            )
        };
        let text = String::from_utf8_lossy(bytes);
        if !text.starts_with(&self.empty.to_csv()) {
            return Err(foreign());
        }
        for row in Table::parse(name, whole_lines(&text))?.rows {
            let run = run_of(&row, &plan.checksum, plan.sweep.shard, plan.runs()).ok_or_else(foreign)?;
            self.rows.insert(run, row);
        }
        Ok(())
    }

    /// The number of finished runs.
    pub fn finished(&self) -> u64 {
        self.rows.len() as u64
    }

    pub(super) fn has(&self, run: u64) -> bool {
        self.rows.contains_key(&run)
    }

    pub(super) fn add(&mut self, run: u64, row: Vec<String>) -> Result<(), Diagnostic> {
        if let Some((path, file)) = &mut self.file {
            file.write_all(csv_line(&row).as_bytes()).map_err(|error| write_failure(path, error))?;
            if self.synced.elapsed() > SYNC_INTERVAL {
                file.sync_data().map_err(|error| write_failure(path, error))?;
                self.synced = Instant::now();
            }
        }
        self.rows.insert(run, row);
        Ok(())
    }

    /// Puts the file's rows in order, so that equal sweeps give equal bytes, and gives them.
    pub fn close(self) -> Result<Table, Diagnostic> {
        let table = Table { rows: self.rows.into_values().collect(), ..self.empty };
        if let Some((path, file)) = self.file {
            // Windows will not replace an open file.
            drop(file);
            let saved =
                OutputFile::create(&path, OutputKind::Table).and_then(|file| file.save(table.to_csv().as_bytes()));
            saved.map_err(|error| Diagnostic::error(error.to_string()))?;
        }
        Ok(table)
    }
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

/// The row's run, if it is of this plan and shard.
pub(super) fn run_of(row: &[String], plan: &str, shard: Option<Shard>, total: u64) -> Option<u64> {
    let run: u64 = row.first()?.parse().ok()?;
    let is_ours =
        |run: &u64| (1..=total).contains(run) && shard.is_none_or(|shard| (run - 1) % shard.count + 1 == shard.index);
    Some(run).filter(|run| is_ours(run) && row.last().is_some_and(|last| last == plan))
}

fn write_failure(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(WriteError::new(path, error).to_string())
}
