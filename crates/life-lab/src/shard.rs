//! One machine's share of a job.

use std::fmt;
use std::str::FromStr;

/// The most shards that a job can be cut into.
const MAX_SHARDS: u64 = 1_000_000;

/// Share `I` of `N`, written `I/N` and counted from 1. It takes every `N`th soup or run, from the `I`th.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    const WHOLE: Self = Self { index: 1, count: 1 };

    /// How many of `total` items fall to a shard, or to an unsharded job.
    pub fn size(shard: Option<Self>, total: u64) -> u64 {
        let Self { index, count } = shard.unwrap_or(Self::WHOLE);
        total.checked_sub(index).map_or(0, |rest| rest / count + 1)
    }

    /// Whether the item with this number is one of those.
    pub(crate) fn has(shard: Option<Self>, item: u64) -> bool {
        let Self { index, count } = shard.unwrap_or(Self::WHOLE);
        item >= index && (item - index).is_multiple_of(count)
    }

    /// The numbers of those items, which are counted from 1.
    pub(crate) fn items(shard: Option<Self>, total: u64) -> impl Iterator<Item = u64> + Send {
        let Self { index, count } = shard.unwrap_or(Self::WHOLE);
        (index..=total).step_by(count as usize)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers.ok_or("expected I/N, such as 2/8")? {
            (_, count) if count > MAX_SHARDS => Err(format!("that is more than the limit of {MAX_SHARDS} shards")),
            (index, count) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("shards are counted from 1, so I is from 1 to N".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Census,
    Sweep,
    /// The time series of a sweep's runs.
    Series,
}

/// The first line of a shard's file, which says what it is a part of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) job: Job,
    pub(crate) shard: Shard,
    /// The soups or runs in the whole job.
    pub(crate) total: u64,
    /// The rows in this file once it is finished. Of a series, only the last row of each run counts.
    pub(crate) rows: u64,
    /// A checksum of everything that decides the job's results.
    pub(crate) plan: String,
}

impl Label {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ["#", "life", job, "shard", shard, "total", total, "rows", rows, "plan", plan] = words[..] else {
            return None;
        };
        let job = [Job::Census, Job::Sweep, Job::Series].into_iter().find(|known| known.to_string() == job)?;
        Some(Self {
            job,
            shard: shard.parse().ok()?,
            total: total.parse().ok()?,
            rows: rows.parse().ok()?,
            plan: plan.into(),
        })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Census => "census",
            Self::Sweep => "sweep",
            Self::Series => "series",
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { job, shard, total, rows, plan } = self;
        write!(out, "# life {job} shard {shard} total {total} rows {rows} plan {plan}")
    }
}
