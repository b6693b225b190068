//! The ways that a command ends badly, and their exit codes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use life_sim::Diagnostic;
use life_sim::source::WriteError;

use crate::report;

pub(crate) enum Failure {
    /// Bad input or a failed run.
    Error(Diagnostic),
    /// The same, when the messages have already been printed.
    Reported,
    /// Options that make no sense.
    Usage(Diagnostic),
    /// Bad usage, or a request for help, as clap puts it.
    Clap(clap::Error),
    /// Whoever read our output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Usage(Diagnostic::error(message).with_help(help))
    }

    pub(crate) fn named_twice(path: &Path) -> Self {
        Self::usage(format!("{} is named for two things", path.display()), "give each result its own file")
    }

    /// Prints the message, and gives the exit code.
    pub(crate) fn report(self) -> ExitCode {
        let code = match &self {
            Self::ClosedPipe => 0,
            Self::Error(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
            Self::Clap(error) => 2 * u8::from(error.use_stderr()),
        };
        match self {
            Self::Error(diagnostic) | Self::Usage(diagnostic) => report::say(diagnostic),
            Self::Clap(error) => _ = error.print(),
            Self::Reported | Self::ClosedPipe => {}
        }
        code.into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(diagnostic)
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(Diagnostic::error(error.to_string())),
        }
    }
}

/// For errors from standard output. Those from files should name the file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        WriteError::new("the output", error).into()
    }
}
