//! Counts over time, as CSV.

use std::io::{self, Write};
use std::path::Path;

use life_source::{Diagnostic, WriteError};

use super::Simulation;
use crate::notice::failure;
use crate::output::{OutputFile, OutputKind};
use crate::series::Column;

/// A CSV file with a row of counts for each recorded generation. It takes its place on [`finish`](Self::finish).
#[derive(Debug)]
pub struct StatsFile(OutputFile);

impl StatsFile {
    /// Starts the file with a header: `generation`, each state and each species.
    pub fn create(path: &Path, simulation: &Simulation) -> Result<Self, WriteError> {
        let mut file = OutputFile::create_in(simulation.library.files(), path, OutputKind::Table)?;
        write_header(&mut file, &simulation.columns()).map_err(|cause| file.error(cause))?;
        Ok(Self(file))
    }

    /// Adds a row for the present generation.
    pub fn record(&mut self, simulation: &Simulation) -> Result<(), WriteError> {
        self.write_row(simulation.generation(), &simulation.counts())
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), WriteError> {
        self.0.commit()
    }

    fn write_row(&mut self, generation: u64, counts: &[u128]) -> Result<(), WriteError> {
        write!(self.0, "{generation}")
            .and_then(|()| counts.iter().try_for_each(|count| write!(self.0, ",{count}")))
            .and_then(|()| writeln!(self.0))
            .map_err(|cause| self.0.error(cause))
    }
}

impl Simulation {
    /// Writes the counts of the run so far.
    pub(crate) fn save_series(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.sample();
        self.library.prepare(path);
        let mut file = StatsFile::create(path, self).map_err(failure)?;
        let mut samples = self.recorder.until(self.generation()).iter();
        samples.try_for_each(|(generation, counts)| file.write_row(*generation, counts)).map_err(failure)?;
        file.finish().map_err(failure)
    }
}

fn write_header(file: &mut impl Write, columns: &[Column]) -> io::Result<()> {
    let mut names = vec!["generation".to_owned()];
    for column in columns {
        let mut name = spreadsheet_text(&column.name);
        while names.contains(&name) {
            name += if column.is_species { " (species)" } else { " (state)" };
        }
        names.push(name);
    }
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(names)?;
    file.write_all(&header.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// The text, quoted with an apostrophe if a spreadsheet would take it for a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let text = life_source::terminal_safe(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}
