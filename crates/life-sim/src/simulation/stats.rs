//! Counts and measures over time, as CSV.

use std::io::{self, Write};
use std::path::Path;

use life_core::Interrupt;
use life_source::{Diagnostic, WriteError, number_text};

use super::Simulation;
use crate::conditions::{self, Changes, Conditions};
use crate::notice::failure;
use crate::output::{OutputFile, OutputKind, spreadsheet_text};

/// A CSV file with a row of counts for each recorded generation. It takes its place on [`finish`](Self::finish).
#[derive(Debug)]
pub struct StatsFile {
    file: OutputFile,
    /// The counts that are left out.
    skipped: usize,
    fault: Option<Diagnostic>,
}

impl StatsFile {
    /// Starts the file with a header: `generation`, each state, each species and each measure.
    pub fn create(path: &Path, simulation: &Simulation) -> Result<Self, WriteError> {
        Self::with_conditions(path, simulation, &Conditions::new())
    }

    fn with_conditions(path: &Path, simulation: &Simulation, conditions: &Conditions) -> Result<Self, WriteError> {
        let mut file = OutputFile::create_in(simulation.library.files(), path, OutputKind::Table)?;
        write_header(&mut file, simulation, conditions).map_err(|cause| file.error(cause))?;
        Ok(Self { file, skipped: simulation.unshown_counts(), fault: None })
    }

    /// Adds a row for the present generation. A measure that has no value is left blank.
    pub fn record(&mut self, simulation: &Simulation) -> Result<(), WriteError> {
        self.record_until(simulation, &Interrupt::new())
    }

    /// Like [`record`](Self::record), with an interrupt for [the measures](Simulation::measures).
    pub fn record_until(&mut self, simulation: &Simulation, interrupt: &Interrupt) -> Result<(), WriteError> {
        let (measures, faults) = simulation.measures(interrupt);
        self.fault = self.fault.take().or(faults.into_iter().next());
        let values: Vec<_> = measures.iter().map(|measure| measure.value).collect();
        self.write_row(simulation.generation(), &simulation.counts(), &values, "")
    }

    /// The first fault of a measure in the rows so far.
    pub const fn fault(&self) -> Option<&Diagnostic> {
        self.fault.as_ref()
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), WriteError> {
        self.file.commit()
    }

    fn write_row(
        &mut self,
        generation: u64,
        counts: &[u128],
        measures: &[Option<f64>],
        rest: &str,
    ) -> Result<(), WriteError> {
        let (file, mut counts) = (&mut self.file, counts.iter().skip(self.skipped));
        let text = |value: &Option<f64>| value.map(number_text).unwrap_or_default();
        write!(file, "{generation}")
            .and_then(|()| counts.try_for_each(|count| write!(file, ",{count}")))
            .and_then(|()| measures.iter().try_for_each(|value| write!(file, ",{}", text(value))))
            .and_then(|()| writeln!(file, "{rest}"))
            .map_err(|cause| file.error(cause))
    }
}

impl Simulation {
    /// The columns of a [`StatsFile`]: the generation, the [counts that it shows](Self::shown_counts), and the measures.
    pub fn stats_columns(&self) -> Vec<String> {
        column_names(self, &Conditions::new(), str::to_owned)
    }

    /// The [counts](Self::counts), without those of the states under a rule of fields alone.
    pub fn shown_counts(&self) -> Vec<u128> {
        self.counts().split_off(self.unshown_counts())
    }

    fn unshown_counts(&self) -> usize {
        if self.rule().has_states() { 0 } else { self.rule().states().len() }
    }

    /// Like [`step`](Self::step), but shows `sample` the first generation, every so many after it, and the last.
    pub fn step_sampling<E: From<Diagnostic>>(
        &mut self,
        generations: u64,
        every: u64,
        interrupt: &Interrupt,
        mut sample: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let end = self.world().generation_after(generations)?;
        sample(self)?;
        while self.generation() < end && !interrupt.is_raised() && !self.has_stopped() {
            let before = self.generation();
            let stepped = self.step(every.clamp(1, end - before), interrupt);
            if self.generation() > before {
                sample(self)?;
            }
            stepped?;
        }
        Ok(())
    }

    /// Writes the counts and measures of the run so far.
    pub(crate) fn save_series(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.save_table(path, Conditions::new(), &Changes::default())
    }

    /// Writes them with the conditions under which each generation was made.
    pub(crate) fn save_results(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let changes = self.run.origins.changes.clone();
        self.save_table(path, changes.start(self.conditions()), &changes)
    }

    fn save_table(&mut self, path: &Path, mut conditions: Conditions, changes: &Changes) -> Result<(), Diagnostic> {
        self.sample();
        self.measure_now();
        self.library.prepare(path);
        let mut file = StatsFile::with_conditions(path, self, &conditions).map_err(failure)?;
        let blank = vec![None; self.world().measure_names().count()];
        let (mut coming, unknown) = (changes.in_order().into_iter().peekable(), ",".repeat(conditions.len()));
        let mut known = cells(&conditions);
        for (generation, counts) in self.recorder.counts.until(self.generation()) {
            let measures = self.recorder.measures.at(*generation).unwrap_or(&blank);
            while let Some(change) = coming.next_if(|change| change.generation < *generation) {
                conditions::set(&mut conditions, &change.name, &change.to);
                known = cells(&conditions);
            }
            let rest = if *generation < changes.known_from { &unknown } else { &known };
            file.write_row(*generation, counts, measures, rest).map_err(failure)?;
        }
        file.finish().map_err(failure)
    }
}

/// Each value after a comma.
fn cells(conditions: &Conditions) -> String {
    let cell = |(_, value): &(String, String)| match value.is_empty() || value.parse().is_ok_and(f64::is_finite) {
        true => format!(",{value}"),
        false => format!(",\"{}\"", spreadsheet_text(value).replace('"', "\"\"")),
    };
    conditions.iter().map(cell).collect()
}

/// `spell` makes a name fit for where it goes.
fn column_names(simulation: &Simulation, conditions: &Conditions, spell: fn(&str) -> String) -> Vec<String> {
    let counted = simulation.columns().into_iter().skip(simulation.unshown_counts());
    let counted = counted.map(|column| (column.name, if column.is_species { " (species)" } else { " (state)" }));
    let measured = simulation.measure_names().into_iter().map(|name| (name, " (measure)"));
    let (mut names, count) = (vec!["generation".to_owned()], simulation.world().measure_names().count());
    let set = conditions.iter().map(|(name, _)| (name.clone(), " (parameter)"));
    // A measure keeps its name, since it was chosen for this.
    for (name, kind) in measured.chain(counted).chain(set) {
        let mut name = spell(&name);
        while names.contains(&name) {
            name += kind;
        }
        names.push(name);
    }
    let end = names.len() - conditions.len();
    names[1..end].rotate_left(count);
    names
}

fn write_header(file: &mut impl Write, simulation: &Simulation, conditions: &Conditions) -> io::Result<()> {
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(column_names(simulation, conditions, spreadsheet_text))?;
    file.write_all(&header.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
