//! The `life` command.

mod args;
mod check;
mod classic;
mod failure;
mod init;
mod interrupt;
mod lab;
mod list;
mod progress;
mod report;
mod run;
mod term;
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use args::{Cli, Subcommand};
use failure::Failure;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let outcome = if classic::is_meant(&words) { classic::main(&words) } else { dispatch(&words) };
    match outcome {
        Ok(()) => interrupt::exit_code().map_or(ExitCode::SUCCESS, ExitCode::from),
        Err(failure) => failure.report(),
    }
}

fn dispatch(words: &[OsString]) -> Result<(), Failure> {
    let cli = args::parse(words)?;
    match cli.subcommand {
        None => window::main(&cli.window),
        Some(Subcommand::Run(args)) => run::main(&args),
        Some(Subcommand::Term(args)) => term::main(&args),
        Some(Subcommand::Lab(subcommand)) => lab::main(&subcommand),
        Some(Subcommand::Check(args)) => check::main(&args),
        Some(Subcommand::List(args)) => list::main(&args),
        Some(Subcommand::Init(args)) => init::main(&args),
        Some(Subcommand::Completions { shell }) => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "life", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
