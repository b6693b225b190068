//! `life identify`: what kind of object is this?

use std::io::{self, Write};
use std::path::PathBuf;

use life_lab::{Doubt, Identity, Kind, Limits};
use life_options::{WorldArgs, parse_positive};
use life_sim::WorldError;
use serde_json::{Value, json};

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
    if !simulation.population().is_empty() {
        report::say("warning: only the cells are identified, as if there were no agents");
    } else if !simulation.has_only_cells() {
        report::say("warning: only the rule is followed, without the model's `step`, schedule and globals");
    }
    let mut limits = args.limits.over(Limits::default());
    limits.period = args.max_period.unwrap_or(limits.period);
    let universe = simulation.universe();
    let (rule, cells) = simulation.rule().without_marks(universe.pattern());
    let start = (&cells, universe.generation());
    let identity = life_lab::identify_at(rule.rule(), universe.topology(), start, limits, &interrupt::on_ctrl_c());
    let identity = identity.map_err(super::world_failure)?;
    if let Kind::Unknown(Doubt::Failed(WorldError::Fault(fault))) = &identity.kind {
        return Err(simulation.rule().scope().explain(fault).into());
    }
    let text = if args.json { to_json(&identity, &simulation.rule_label()).to_string() } else { identity.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn to_json(identity: &Identity, rule: &str) -> Value {
    let motion = identity.kind.motion();
    let mut json = json!({
        "kind": identity.kind.label(),
        "period": motion.map(|motion| motion.period),
        "dx": motion.map(|motion| motion.shift.x),
        "dy": motion.map(|motion| motion.shift.y),
        "speed": motion.and_then(|motion| motion.speed()),
        "generation": identity.generation,
        "population": identity.population.as_ref().map(|range| json!({"min": range.start(), "max": range.end()})),
        "apgcode": identity.apgcode,
        "name": identity.name,
        "rule": rule,
    });
    match &identity.kind {
        Kind::Disperses(objects) => {
            let objects =
                objects.iter().map(|(object, count)| json!({"code": object.code, "name": object.name, "count": count}));
            json["objects"] = objects.collect();
        }
        Kind::Unknown(doubt) => {
            json["reason"] = doubt.to_string().into();
            if let Doubt::NoRepeat(_, Some(growth)) = doubt {
                json["growth"] = json!({"cells": growth.cells, "period": growth.period});
            }
        }
        _ => {}
    }
    json
}
