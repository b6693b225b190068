//! Putting shards back together.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use life_source::Diagnostic;

use crate::census::Merger;
use crate::run_index::{RunIndex, ends_run};
use crate::shard::{Job, Label};
use crate::sweep::{MAX_RUNS, SEED, temporary_failure};
use crate::table::{Ending, Reader, csv_line};
use crate::{Shard, Table};

/// How many missing shards a message lists.
const MAX_LISTED: usize = 10;

/// The table that the unsharded census or sweep would have written.
///
/// The files, in any order, must be all the finished shards of one job, each once.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Table, Diagnostic> {
    let mut bytes = Vec::new();
    Merged::new(paths)?.write_to(&mut bytes).map_err(temporary_failure)?;
    Table::parse("the merged table", &bytes)
}

/// Like what [`merge`] gives, but the rows of a sweep or a series wait in a temporary file and not in memory.
pub struct Merged(Rows);

enum Rows {
    Census(Merger),
    Runs { file: BufWriter<File>, index: RunIndex, plans: Plans },
}

/// What the column `plan` has held for each rule. It must stay the same.
struct Plans {
    rule_column: Option<usize>,
    seen: BTreeMap<String, String>,
}

/// What every shard must agree with.
struct First {
    name: String,
    label: Label,
    columns: Vec<String>,
}

impl Merged {
    /// Reads and checks every shard.
    pub fn new(paths: &[impl AsRef<Path>]) -> Result<Self, Diagnostic> {
        let (mut names, mut started) = (BTreeMap::new(), None);
        for path in paths {
            let (name, mut reader) = (path.as_ref().to_string_lossy(), Reader::open(path.as_ref(), Ending::Any)?);
            let label = label_of(&reader)?;
            let (first, rows) = match &mut started {
                Some(started) => started,
                none => {
                    let (name, columns) = (name.to_string(), reader.heading.columns.clone());
                    let first = First { name, label: label.clone(), columns };
                    let rows = Rows::new(&first).map_err(temporary_failure)?;
                    none.insert((first, rows))
                }
            };
            first.check(&reader, &label)?;
            if let Some(twin) = names.insert(label.shard.index, name) {
                return Err(reader.fault(format!("this is shard {}, and so is {twin}", label.shard)));
            }
            let found = rows.add(&mut reader, &label)?;
            if found != label.rows {
                return Err(unfinished(&reader, &label, found));
            }
        }
        let (first, rows) = started.ok_or_else(|| Diagnostic::error("there is nothing to merge"))?;
        let count = first.label.shard.count;
        check_missing(&(1..=count).filter(|index| !names.contains_key(index)).collect::<Vec<_>>(), count)?;
        Ok(Self(rows))
    }

    /// Writes the bytes that the unsharded job would have.
    pub fn write_to(self, mut out: impl Write) -> io::Result<()> {
        match self.0 {
            Rows::Census(merger) => out.write_all(merger.table().to_csv().as_bytes())?,
            Rows::Runs { file, index, .. } => index.copy_in_order(file.into_inner()?, &mut out)?,
        }
        out.flush()
    }
}

impl Rows {
    fn new(first: &First) -> io::Result<Self> {
        if first.label.job == Job::Census {
            return Ok(Self::Census(Merger::new(first.label.total)));
        }
        let (mut file, heading) = (BufWriter::new(tempfile::tempfile()?), csv_line(&first.columns));
        file.write_all(heading.as_bytes())?;
        let inputs = || first.columns.iter().take_while(|name| *name != SEED);
        let rule_column = ["world.rule", "rule"].iter().find_map(|rule| inputs().position(|name| name == rule));
        let plans = Plans { rule_column, seen: BTreeMap::new() };
        Ok(Self::Runs { file, index: RunIndex::new(first.label.total, &heading), plans })
    }

    /// Gives the number of rows that the label counts.
    fn add(&mut self, reader: &mut Reader, label: &Label) -> Result<u64, Diagnostic> {
        let (file, index, plans) = match self {
            Self::Census(merger) => return merger.add(reader),
            Self::Runs { file, index, plans } => (file, index, plans),
        };
        let mut found = 0;
        let place = |row: &mut Vec<String>, index: &RunIndex| {
            let is_due = |&run: &u64| run <= label.total && Shard::has(Some(label.shard), run) && !index.has(run);
            let run = row[0].parse().ok().filter(is_due).filter(|_| plans.agree_with(row, label));
            let run = run.ok_or_else(|| Diagnostic::error("this row is repeated, or is not of this shard"))?;
            row[0] = run.to_string();
            found += u64::from(ends_run(label.job, row));
            Ok(Some(run))
        };
        index.add_from((reader, label.job), place, |line| file.write_all(line).map_err(temporary_failure))?;
        Ok(found)
    }
}

impl Plans {
    fn agree_with(&mut self, row: &[String], label: &Label) -> bool {
        let (rule, plan) =
            (self.rule_column.map(|column| row[column].clone()).unwrap_or_default(), &row[row.len() - 1]);
        // The first release wrote the label's there.
        *plan == label.plan || self.seen.entry(rule).or_insert_with(|| plan.clone()) == plan
    }
}

fn label_of(reader: &Reader) -> Result<Label, Diagnostic> {
    let label = reader.heading.label.clone().filter(|label| label.job == Job::Census || label.total <= MAX_RUNS);
    let label = label.ok_or_else(|| {
        let stranger = reader.fault("this is not a shard of a census or a sweep");
        stranger.with_help("merge the files that --shard I/N wrote, unchanged")
    })?;
    if reader.heading.columns.is_empty() { Err(unfinished(reader, &label, 0)) } else { Ok(label) }
}

fn unfinished(reader: &Reader, Label { job, shard, rows, .. }: &Label, found: u64) -> Diagnostic {
    let unit = if *job == Job::Series { "runs" } else { "rows" };
    let error = reader.fault(format!("shard {shard} has {found} of its {rows} {unit}"));
    error.with_help("run its command again to finish it")
}

fn check_missing(missing: &[u64], count: u64) -> Result<(), Diagnostic> {
    let listed: Vec<String> = missing.iter().take(MAX_LISTED).map(|index| format!("{index}/{count}")).collect();
    let more = match missing.len() {
        0 => return Ok(()),
        1..=MAX_LISTED => String::new(),
        all => format!(" and {} more", all - MAX_LISTED),
    };
    Err(Diagnostic::error(format!("missing shards: {}{more}", listed.join(", "))))
}

impl First {
    fn check(&self, reader: &Reader, other: &Label) -> Result<(), Diagnostic> {
        let Self { name, label, columns } = self;
        if (other.job, other.total, &other.plan, &reader.heading.columns)
            != (label.job, label.total, &label.plan, columns)
        {
            let stranger = reader.fault(format!("this shard is from a different {} than {name}", other.job));
            Err(stranger.with_help("every shard needs the same options, rule and species files, and version of life"))
        } else if other.shard.count != label.shard.count {
            Err(reader.fault(format!("this is shard {}, but {name} is shard {}", other.shard, label.shard)))
        } else {
            Ok(())
        }
    }
}
