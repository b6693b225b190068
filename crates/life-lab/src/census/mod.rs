//! What random soups settle into.

mod progress;
mod tally;

use std::time::{Duration, Instant};

use life_core::{Cells, Interrupt, Rect, Topology, WorldError};
use life_sim::Compiled;
use life_source::Diagnostic;

use crate::ash::Settler;
use crate::checksum::Checksum;
use crate::crew::{self, Tasks};
use crate::probe::{Halt, Probe};
use crate::shard::{Job, Label};
use crate::{Doubt, Limits, Shard, Table};
pub use progress::CensusProgress;
pub(crate) use tally::Merger;
pub use tally::{Tally, TallyEntry};

/// The greatest width or height of a soup.
const MAX_SOUP_SIDE: u32 = 1024;

/// A thread hands in its tally after this many soups, or this long.
const BATCH_SOUPS: usize = 64;
const BATCH_TIME: Duration = Duration::from_secs(1);

/// The numbers of some soups, and what they gave.
type Batch = (Vec<u64>, Tally);

/// A search of seeded soups on the endless plane.
#[derive(Clone)]
#[non_exhaustive]
pub struct Census {
    /// The rule, which must not use chance, fields, passes or position.
    pub rule: Compiled,
    /// The number of soups.
    pub soups: u64,
    /// Picks the soups. 1 by default.
    pub seed: u64,
    /// A soup's width and height. 16×16 by default.
    pub size: (u32, u32),
    /// The share of a soup's cells that are in state 1. A half by default.
    pub density: f64,
    /// When a soup counts as unsettled. [`Limits::CENSUS`] by default.
    pub limits: Limits,
    /// The share of the soups to run, if not all.
    pub shard: Option<Shard>,
    /// The threads to use; 0, the default, for one a core. The tally is the same.
    pub threads: usize,
}

impl Census {
    /// A census with the usual settings.
    pub fn new(rule: Compiled, soups: u64) -> Self {
        Self { rule, soups, seed: 1, size: (16, 16), density: 0.5, limits: Limits::CENSUS, shard: None, threads: 0 }
    }

    /// The soup with this number, counted from 1.
    pub fn soup(&self, number: u64) -> Result<Cells, Diagnostic> {
        let (width, height) = self.size;
        if width.max(height) > MAX_SOUP_SIDE {
            return Err(Diagnostic::error(format!("a soup's side is above the limit of {MAX_SOUP_SIDE}")));
        }
        // Nearby seeds must not share soups, so each starts far from the last.
        let seed = self.seed.wrapping_mul(0xd1b5_4a32_d192_ed03).wrapping_add(number);
        Ok(Cells::random(Rect::centred(width.into(), height.into()), &[(1, self.density)], seed))
    }

    /// Runs the soups, telling `progress` how many are done. An interrupt leaves the tally of those.
    pub fn run(&self, interrupt: &Interrupt, progress: impl FnMut(u64)) -> Result<Tally, Diagnostic> {
        let mut so_far = CensusProgress::new(self);
        self.resume(&mut so_far, interrupt, progress).map(|()| so_far.tally)
    }

    /// Like [`run`](Self::run), for the soups that are not done yet. It saves now and then, and after an interrupt.
    pub fn resume(
        &self,
        so_far: &mut CensusProgress,
        interrupt: &Interrupt,
        mut progress: impl FnMut(u64),
    ) -> Result<(), Diagnostic> {
        if let Some(doubt) = Doubt::under(self.rule.rule()) {
            let cause = match doubt {
                Doubt::Chance => "this rule uses chance, so its soups never settle for good".to_owned(),
                _ => format!("there can be no census: {doubt}"),
            };
            return Err(Diagnostic::error(cause).with_help("a sweep can run it with many seeds"));
        }
        let work = |numbers: Tasks, hand_in: &dyn Fn(Result<Batch, Diagnostic>) -> bool| {
            if let Err(error) = self.work(numbers, interrupt, &|batch| hand_in(Ok(batch))) {
                hand_in(Err(error));
            }
        };
        crew::share(self.threads, so_far.left(self.soups), work, |batch| {
            let (soups, tally) = batch?;
            so_far.add(soups, tally)?;
            progress(so_far.tally.soups());
            Ok(())
        })?;
        if so_far.left(self.soups).next().is_some() { so_far.save() } else { Ok(()) }
    }

    fn work(&self, numbers: Tasks, interrupt: &Interrupt, hand_in: &dyn Fn(Batch) -> bool) -> Result<(), Diagnostic> {
        let plane = Probe::new(self.rule.rule(), Topology::UNBOUNDED, interrupt);
        let mut settler = plane.and_then(|plane| Settler::new(plane, self.limits)).map_err(|error| match error {
            WorldError::EndlessBackground | WorldError::NeedsBounds => {
                Diagnostic::error("this rule brings empty space to life, so it has no separate objects")
            }
            error => Diagnostic::error(error.to_string()),
        })?;
        let (mut soups, mut batch, mut begun) = (Vec::new(), Tally::default(), Instant::now());
        for number in numbers {
            match settler.settle(&self.soup(number)?.into()) {
                Ok(Some(ash)) => {
                    batch.add_soup(number, ash.objects().map(|object| (object.code.as_str(), object.name)))
                }
                Ok(None) => batch.add_soup(number, [(tally::PAST_GENERATIONS, None)]),
                Err(Halt::World(WorldError::Fault(fault))) => return Err(self.rule.scope().explain(&fault)),
                Err(Halt::Overgrown | Halt::World(_)) => batch.add_soup(number, [(tally::PAST_GROWTH, None)]),
                Err(Halt::Interrupted) => break,
            }
            soups.push(number);
            if soups.len() == BATCH_SOUPS || begun.elapsed() > BATCH_TIME {
                if !hand_in((std::mem::take(&mut soups), std::mem::take(&mut batch))) {
                    break;
                }
                begun = Instant::now();
            }
        }
        hand_in((soups, batch));
        Ok(())
    }

    /// The tally as a table, with the first soup that gave each object.
    pub fn table(&self, tally: &Tally) -> Result<Table, Diagnostic> {
        let mut table = tally.table(|number| {
            let text = life_formats::clipboard_text(&self.soup(number)?, None);
            Ok::<_, Diagnostic>(text.lines().filter(|line| !line.contains('=')).collect())
        })?;
        table.label = self.label(table.rows.len() as u64);
        Ok(table)
    }

    fn label(&self, rows: u64) -> Option<Label> {
        self.shard.map(|shard| Label { job: Job::Census, shard, total: self.soups, rows, plan: self.plan() })
    }

    fn plan(&self) -> String {
        let Limits { generations, period, growth } = self.limits;
        let mut plan = Checksum::for_this_version();
        plan.add_rule(&self.rule).add(self.soups).add(self.seed).add(self.size.0).add(self.size.1).add(self.density);
        plan.add(generations).add(period).add(growth).to_string()
    }
}
