//! The counts that a census keeps.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;

use life_source::Diagnostic;

use crate::Table;
use crate::table::{Reader, rounded, text_field};

/// The codes under which soups that reach a limit are counted.
pub(super) const PAST_GENERATIONS: &str = "unsettled-generations";
pub(super) const PAST_GROWTH: &str = "unsettled-growth";

const COLUMNS: [&str; 7] = ["code", "name", "count", "share", "per_soup", "soup", "rle"];

/// How often one object was seen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TallyEntry {
    /// The [object's code](crate::Object::code).
    pub code: String,
    /// Its common name, or nothing.
    pub name: String,
    /// The number seen.
    pub count: u64,
    /// The number of the first soup that gave one.
    pub soup: u64,
}

/// What some soups settled into. It does not depend on the order in which they were run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(super) soups: u64,
    entries: BTreeMap<String, TallyEntry>,
}

impl Tally {
    /// The number of soups, settled or not.
    pub const fn soups(&self) -> u64 {
        self.soups
    }

    /// The objects, commonest first.
    pub fn objects(&self) -> Vec<&TallyEntry> {
        let is_object = |entry: &&TallyEntry| ![PAST_GENERATIONS, PAST_GROWTH].contains(&entry.code.as_str());
        let mut objects: Vec<_> = self.entries.values().filter(is_object).collect();
        objects.sort_by_key(|entry| Reverse(entry.count));
        objects
    }

    /// The number of objects, of all kinds.
    pub fn total(&self) -> u64 {
        self.objects().iter().map(|entry| entry.count).fold(0, u64::saturating_add)
    }

    /// The soups that had not settled at the generation limit, if any.
    pub fn past_generations(&self) -> Option<&TallyEntry> {
        self.entries.get(PAST_GENERATIONS)
    }

    /// The soups that passed the growth limit, if any.
    pub fn past_growth(&self) -> Option<&TallyEntry> {
        self.entries.get(PAST_GROWTH)
    }

    pub(super) fn add_soup<'a>(&mut self, soup: u64, objects: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) {
        self.soups += 1;
        for (code, name) in objects {
            self.add(code, name.unwrap_or_default(), 1, soup);
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.soups += other.soups;
        other.entries.values().for_each(|entry| self.add(&entry.code, &entry.name, entry.count, entry.soup));
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &TallyEntry> {
        self.entries.values()
    }

    pub(super) fn add(&mut self, code: &str, name: &str, count: u64, soup: u64) {
        let Some(entry) = self.entries.get_mut(code) else {
            self.entries.insert(code.into(), TallyEntry { code: code.into(), name: name.into(), count, soup });
            return;
        };
        entry.count = entry.count.saturating_add(count);
        entry.soup = entry.soup.min(soup);
    }

    pub(super) fn table<E>(&self, rle: impl Fn(u64) -> Result<String, E>) -> Result<Table, E> {
        let total = self.total();
        let ratio = |count: u64, whole: u64| rounded(count as f64 / whole as f64, 6).to_string();
        let objects = self.objects().into_iter().map(|entry| (entry, ratio(entry.count, total)));
        let unsettled =
            self.past_generations().into_iter().chain(self.past_growth()).map(|entry| (entry, String::new()));
        let rows = objects.chain(unsettled).map(|(TallyEntry { code, name, count, soup }, share)| {
            let per_soup = ratio(*count, self.soups);
            Ok(vec![
                text_field(code),
                text_field(name),
                count.to_string(),
                share,
                per_soup,
                soup.to_string(),
                text_field(&rle(*soup)?),
            ])
        });
        Ok(Table { label: None, columns: COLUMNS.map(String::from).into(), rows: rows.collect::<Result<_, E>>()? })
    }
}

/// The shards of a census, as far as they have been read.
pub(crate) struct Merger {
    pub(super) tally: Tally,
    /// The cells of the soups that the rows name.
    soups: BTreeMap<u64, String>,
}

impl Merger {
    pub(crate) fn new(soups: u64) -> Self {
        Self { tally: Tally { soups, ..Tally::default() }, soups: BTreeMap::new() }
    }

    /// Gives the number of rows.
    pub(crate) fn add(&mut self, reader: &mut Reader) -> Result<u64, Diagnostic> {
        let mut rows = 0;
        while let Some(row) = reader.next().transpose()? {
            let damaged = || reader.fault_in_row("this is not a row of a census");
            let [code, name, count, _, _, soup, rle] = &row[..] else { return Err(damaged()) };
            let (count, soup) = count.parse().ok().zip(soup.parse().ok()).ok_or_else(damaged)?;
            self.tally.add(code, name, count, soup);
            self.soups.insert(soup, rle.clone());
            rows += 1;
        }
        Ok(rows)
    }

    pub(crate) fn table(&self) -> Table {
        let Ok(table) = self.tally.table(|soup| Ok::<_, Infallible>(self.soups[&soup].clone()));
        table
    }
}
