//! `life identify`: what kind of object is this?

use std::io::{self, Write};
use std::path::PathBuf;

use life_lab::Limits;
use life_options::{WorldArgs, parse_positive};

use super::LimitArgs;
use crate::failure::Failure;
use crate::{interrupt, report};

const EXAMPLES: &str = "\
Examples:
  life identify ship.rle
  life identify ship.rle --rule B36/S23 --json
  echo xq4_6frc | life identify -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A pattern or a snapshot; - is standard input
    file: PathBuf,
    /// Print one JSON object in place of the description for people
    #[arg(long)]
    json: bool,
    /// The longest period to look for [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    max_period: Option<u64>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    world: WorldArgs,
}

pub(super) fn main(args: &Args) -> Result<(), Failure> {
    let mut simulation = args.world.open(Some(&args.file))?;
    report::say_all(simulation.take_notices());
    report::say_all(life_lab::unidentified_parts(&simulation));
    let mut limits = args.limits.over(Limits::default());
    limits.period = args.max_period.unwrap_or(limits.period);
    let identity =
        life_lab::identify_world(&simulation, limits, &interrupt::on_ctrl_c()).map_err(super::world_failure)?;
    identity.fault(&simulation).map_or(Ok(()), Err)?;
    let text = if args.json { identity.to_json(&simulation.rule_label()) } else { identity.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}
