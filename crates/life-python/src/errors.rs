//! Diagnostics as Python's exceptions.

use life_sim::Diagnostic;
use pyo3::prelude::*;

/// A `life.Error` with the text that the command line prints.
pub(crate) fn exception(py: Python<'_>, error: &Diagnostic) -> PyErr {
    let parts = (error.to_string(), error.message(), error.help(), error.file(), error.line(), error.column());
    let made = py.import("life._errors").and_then(|module| module.getattr("Error")?.call1(parts));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub(crate) fn failure(cause: impl ToString) -> Diagnostic {
    Diagnostic::error(cause.to_string())
}
