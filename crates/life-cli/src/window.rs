//! `life` with no command: the window.

use std::path::PathBuf;

use life_options::WorldArgs;
use life_sim::{Diagnostic, Simulation};

use crate::args;
use crate::failure::Failure;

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
    let world = args.world.options(file);
    let (is_plain, world) = life_options::welcome(&world).map_or((false, world), |welcome| (true, welcome));
    let simulation =
        Simulation::open(&world).map_err(|error| file.and_then(args::mistaken_command).unwrap_or(error.into()))?;
    show(simulation, args.paused, is_plain)
}

pub(crate) fn show(simulation: Simulation, paused: bool, gallery: bool) -> Result<(), Failure> {
    let mut options = life_app::Options::default();
    (options.paused, options.gallery) = (paused, gallery);
    life_app::run(simulation, options)
        .map_err(|error| Diagnostic::error(error.to_string()).with_help(error.help()).into())
}
