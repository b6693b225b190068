//! What a census has done so far, in a file that outlives a kill.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use life_sim::{OutputFile, OutputKind};
use life_source::Diagnostic;

use super::{Census, Merger, Tally};
use crate::checksum::Checksum;
use crate::table::{Ending, Reader};
use crate::{Shard, Table};

/// The least time between saves, and the least ratio of that time to what the last save took.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const WORK_PER_SAVE: u32 = 50;

const COLUMNS: [&str; 4] = ["code", "name", "count", "soup"];

/// The codes of the rows that are not objects: the first soup that is not done, a later one that is, and the last row.
const NEXT: &str = "next-soup";
const AHEAD: &str = "done-soup";
const CHECKSUM: &str = "checksum";

/// The soups that a census has run, and what they gave.
pub struct CensusProgress {
    pub(super) tally: Tally,
    /// The shard's first soup that is not done, and the later ones that are.
    next: u64,
    ahead: BTreeSet<u64>,
    stride: u64,
    /// Where it is saved, and from when that is next due.
    file: Option<(PathBuf, Instant)>,
}

impl CensusProgress {
    /// No soups yet, and no file.
    pub fn new(census: &Census) -> Self {
        let (next, stride) = census.shard.map_or((1, 1), |Shard { index, count }| (index, count));
        Self { tally: Tally::default(), next, ahead: BTreeSet::new(), stride, file: None }
    }

    /// What this census saved beside its `output`, if anything; from now on it is saved there. The file's name holds a
    /// checksum of the options, so no other census reads or replaces it. A shard whose `output` is finished is done.
    pub fn beside(output: &Path, census: &Census) -> Result<Self, Diagnostic> {
        let mut progress = Self::new(census);
        let mut path = life_source::resolve_path(output).into_os_string();
        path.push(format!(".{}.resume", Checksum::new().add(census.plan()).add(progress.next).add(progress.stride)));
        let path = PathBuf::from(path);
        if path.exists() {
            let damaged = || Diagnostic::error("the saved progress is damaged").in_file(path.to_string_lossy());
            let read = progress.take_up(Table::read(&path)?);
            read.ok_or_else(|| damaged().with_help("delete this file, and the census starts again"))?;
        } else if let Some(tally) = finished_shard(output, census) {
            (progress.next, progress.tally) = (progress.next.saturating_add(tally.soups * progress.stride), tally);
        }
        progress.file = Some((path, Instant::now() + SAVE_INTERVAL));
        Ok(progress)
    }

    fn take_up(&mut self, Table { columns, mut rows, .. }: Table) -> Option<()> {
        (columns == COLUMNS && rows.pop()? == checksum_row(&rows)).then_some(())?;
        for row in &rows {
            let (count, soup) = (row[2].parse().ok()?, row[3].parse().ok()?);
            match row[0].as_str() {
                NEXT => (self.tally.soups, self.next) = (count, soup),
                AHEAD => _ = self.ahead.insert(soup),
                code => self.tally.add(code, &row[1], count, soup),
            }
        }
        Some(())
    }

    /// The tally of the soups that are done.
    pub const fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The soups up to `last` that are not done.
    pub(super) fn left(&self, last: u64) -> impl Iterator<Item = u64> + Send + use<> {
        let ahead = self.ahead.clone();
        (self.next..=last).step_by(self.stride as usize).filter(move |soup| !ahead.contains(soup))
    }

    pub(super) fn add(&mut self, soups: Vec<u64>, tally: Tally) -> Result<(), Diagnostic> {
        self.tally.absorb(tally);
        self.ahead.extend(soups);
        while self.ahead.remove(&self.next) {
            self.next = self.next.saturating_add(self.stride);
        }
        if self.file.as_ref().is_some_and(|(_, due)| *due <= Instant::now()) { self.save() } else { Ok(()) }
    }

    pub(super) fn save(&mut self) -> Result<(), Diagnostic> {
        let Some((path, due)) = &mut self.file else { return Ok(()) };
        let start = Instant::now();
        let row = |code: &str, name: &str, count: u64, soup: u64| {
            vec![code.to_owned(), name.to_owned(), count.to_string(), soup.to_string()]
        };
        let mut rows = vec![row(NEXT, "", self.tally.soups, self.next)];
        rows.extend(self.ahead.iter().map(|&soup| row(AHEAD, "", 1, soup)));
        rows.extend(self.tally.entries().map(|entry| row(&entry.code, &entry.name, entry.count, entry.soup)));
        rows.push(checksum_row(&rows));
        let text = Table { label: None, columns: COLUMNS.map(String::from).into(), rows }.to_csv();
        let saved = OutputFile::create(path, OutputKind::Table).and_then(|file| file.save(text.as_bytes()));
        *due = Instant::now() + SAVE_INTERVAL.max(start.elapsed() * WORK_PER_SAVE);
        saved.map_err(|error| Diagnostic::error(error.to_string()))
    }

    /// Deletes the file, once the finished tally is safe elsewhere.
    pub fn delete(&mut self) {
        // There is none after a short census, and one that stays does no harm.
        self.file.take().into_iter().for_each(|(path, _)| _ = std::fs::remove_file(path));
    }
}

/// The tally in a file that this very shard wrote.
fn finished_shard(path: &Path, census: &Census) -> Option<Tally> {
    let mut reader = Reader::open(path, Ending::Any).ok()?;
    let label = reader.heading.label.clone().filter(|label| census.label(label.rows).as_ref() == Some(label))?;
    let mut merger = Merger::new(Shard::size(census.shard, census.soups));
    (merger.add(&mut reader).ok()? == label.rows).then_some(merger.tally)
}

fn checksum_row(rows: &[Vec<String>]) -> Vec<String> {
    let checksum = rows.iter().flatten().fold(Checksum::new(), |mut sum, field| *sum.add(field));
    vec![CHECKSUM.to_owned(), checksum.to_string(), String::new(), String::new()]
}
