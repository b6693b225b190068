//! `life` with no command: the window.

use std::path::PathBuf;

use life_sim::{Diagnostic, Simulation};

use crate::args;
use crate::failure::Failure;
use crate::world::WorldArgs;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A pattern, a snapshot or a model, or a name from `life list`; - is standard input
    file: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    world: WorldArgs,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let file = args.file.as_deref();
    let simulation =
        args.world.open(file).map_err(|failure| file.and_then(args::mistaken_command).unwrap_or(failure))?;
    show(simulation, args.paused)
}

pub(crate) fn show(simulation: Simulation, paused: bool) -> Result<(), Failure> {
    let mut options = life_app::Options::default();
    options.paused = paused;
    life_app::run(simulation, options)
        .map_err(|error| Diagnostic::error(error.to_string()).with_help(error.help()).into())
}
