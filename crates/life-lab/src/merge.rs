//! Putting shards back together.

use std::collections::BTreeMap;
use std::path::Path;

use life_source::Diagnostic;

use crate::shard::{Job, Label};
use crate::{Table, census, sweep};

/// How many missing shards a message lists.
const MAX_LISTED: usize = 10;

/// The table that the unsharded census or sweep would have written.
///
/// The files, in any order, must be all the finished shards of one job, each once.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Table, Diagnostic> {
    let mut parts: BTreeMap<u64, Part> = BTreeMap::new();
    for path in paths {
        let part = Part::read(path.as_ref())?;
        if let Some(first) = parts.values().next() {
            part.check_against(first)?;
        }
        if let Some(twin) = parts.get(&part.label.shard.index) {
            return Err(part.fault(format!("this is shard {}, and so is {}", part.label.shard, twin.name)));
        }
        parts.insert(part.label.shard.index, part);
    }
    let Label { job, shard, .. } =
        parts.values().next().ok_or_else(|| Diagnostic::error("there is nothing to merge"))?.label;
    let missing: Vec<u64> = (1..=shard.count).filter(|index| !parts.contains_key(index)).collect();
    if !missing.is_empty() {
        let listed: Vec<String> =
            missing.iter().take(MAX_LISTED).map(|index| format!("{index}/{}", shard.count)).collect();
        let more = if missing.len() > MAX_LISTED {
            format!(" and {} more", missing.len() - MAX_LISTED)
        } else {
            String::new()
        };
        return Err(Diagnostic::error(format!("missing shards: {}{more}", listed.join(", "))));
    }
    match job {
        Job::Census => census::merge(parts.into_values()),
        Job::Sweep => sweep::merge(parts.into_values()),
    }
}

/// One finished shard.
pub(crate) struct Part {
    name: String,
    pub(crate) label: Label,
    pub(crate) table: Table,
}

impl Part {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (name, mut table) = (path.to_string_lossy().into_owned(), Table::read(path)?);
        let Some(label) = table.label.take() else {
            let stranger = Diagnostic::error("this is not a shard of a census or a sweep").in_file(name);
            return Err(stranger.with_help("merge the files that --shard I/N wrote, unchanged"));
        };
        let (found, expected) = (table.rows.len() as u64, label.rows);
        let part = Self { name, label, table };
        if found == expected {
            return Ok(part);
        }
        let unfinished = part.fault(format!("shard {} has {found} of its {expected} rows", part.label.shard));
        Err(unfinished.with_help("run its command again to finish it"))
    }

    fn check_against(&self, first: &Self) -> Result<(), Diagnostic> {
        let (ours, theirs) = (&self.label, &first.label);
        if (ours.job, ours.total, &ours.plan, &self.table.columns)
            != (theirs.job, theirs.total, &theirs.plan, &first.table.columns)
        {
            let stranger = self.fault(format!("this shard is from a different {} than {}", ours.job, first.name));
            Err(stranger.with_help("every shard needs the same options, rule and species files, and version of life"))
        } else if ours.shard.count != theirs.shard.count {
            Err(self.fault(format!("this is shard {}, but {} is shard {}", ours.shard, first.name, theirs.shard)))
        } else {
            Ok(())
        }
    }

    pub(crate) fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }
}
