//! What came of a run's steps, when one failure must not stop the rest.

use std::path::Path;

use crate::failure::Failure;
use crate::report;

#[derive(Default)]
pub(super) struct Tally {
    files: Vec<String>,
    errors: Vec<life_sim::Diagnostic>,
}

impl Tally {
    /// Reports an error, once. A closed pipe is none.
    pub(super) fn note(&mut self, outcome: Result<(), Failure>) {
        if let Err(Failure::Error(error)) = outcome
            && !self.errors.contains(&error)
        {
            report::say(&error);
            self.errors.push(error);
        }
    }

    pub(super) fn note_file(&mut self, path: &Path, outcome: Result<(), Failure>) {
        if outcome.is_ok() && !super::output::is_stdout(path) {
            self.files.push(report::one_line(path.display()));
        }
        self.note(outcome);
    }

    /// The files that were written.
    pub(super) fn files(&self) -> &[String] {
        &self.files
    }

    pub(super) fn failed(&self) -> bool {
        !self.errors.is_empty()
    }
}
