//! `life sweep`: many runs, one table.

use std::io::{self, Write};
use std::path::PathBuf;

use life_lab::{Axis, Journal, Plan, Shard, Sweep, Table};
use life_options::{WorldArgs, parse_count, parse_positive};
use life_sim::{Diagnostic, Simulation};

use super::heat_map::{self, ColumnArgs};
use crate::failure::Failure;
use crate::{interrupt, progress, report, window};

const EXAMPLES: &str = "\
Examples:
  life sweep ising --vary temperature=1.5:3:0.1 --gen 500 --out ising.csv --outcome final_magnetisation
  life sweep --size 64x64 --vary density=0.1:0.9:0.1 --vary rule=B3/S23,B36/S23 \\
             --seeds 20 --gen 5000 --out soups.csv --outcome settled_at
  life sweep --rule meadow --size 100x100 --random 0.5 --spawn sheep=1000 --spawn wolf=500 \\
             --vary wolf.birth_chance=0:0.2:0.02 --vary regrowth=0.05,0.1 \\
             --seeds 10 --gen 2000 --out wolves.csv --heat-map wolves.png

If it is stopped or killed, the same command carries on from the rows in --out.
Add --open RUN to the command to watch one row's run in the window.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A pattern, a snapshot or a model that every run starts from
    file: Option<PathBuf>,
    /// The length of each run
    #[arg(long = "gen", value_name = "N", value_parser = parse_count)]
    generations: u64,
    /// Vary rule, density, size, border, spawn.SPECIES or a parameter, over A,B,C or FROM:TO:STEP (repeatable)
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Axis>,
    /// How many seeds each combination gets, counting up from --seed, or from 1
    #[arg(long, value_name = "COUNT", default_value = "1", value_parser = parse_positive)]
    seeds: u64,
    /// Write the rows here, and not to standard output; resumes if the file is there
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Do only share I of N, for `life merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Open this run in the window, paused at its start, and run nothing else
    #[arg(long, value_name = "RUN", value_parser = parse_positive)]
    open: Option<u64>,
    /// Draw --outcome over two of the inputs
    #[arg(long, value_name = "FILE.png", conflicts_with = "shard")]
    heat_map: Option<PathBuf>,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    world: WorldArgs,
}

pub(super) fn main(args: &Args) -> Result<(), Failure> {
    let mut sweep = Sweep::new(args.world.options(args.file.as_deref()), args.generations);
    (sweep.axes, sweep.seeds, sweep.shard) = (args.vary.clone(), args.seeds, args.shard);
    let plan = sweep.plan()?;
    if let Some(run) = args.open {
        return window::show(Simulation::open(&plan.options(run)?)?, true, false);
    }
    report::say_all(plan.notices());
    args.heat_map.as_deref().map(|path| heat_map::check_picture(path, args.out.as_deref())).transpose()?;
    args.columns.map(&plan.empty_table())?;

    let wanted = Shard::size(args.shard, plan.runs());
    let table = run(args, &plan, wanted)?;
    let finished = table.rows().len() as u64;
    let file = super::as_file(args.out.as_deref());
    if finished < wanted {
        let advice = if file.is_some() { "; the same command carries on" } else { "" };
        report::say(format!("warning: stopped after {finished} of {wanted} runs{advice}"));
        return Ok(());
    }
    if let Some(path) = &args.heat_map {
        heat_map::draw(&args.columns.map(&table)?, path)?;
    }
    if let Some(path) = file {
        report::say(format!("{finished} runs are in {}", report::one_line(path.display())));
        if args.shard.is_none() && (args.heat_map.is_some() || args.columns.outcome.is_some()) {
            writeln!(io::stdout(), "{}", args.columns.map(&table)?)?;
        }
    }
    check_errors(&table)
}

fn run(args: &Args, plan: &Plan, wanted: u64) -> Result<Table, Failure> {
    let file = super::as_file(args.out.as_deref());
    let mut journal = file.map_or_else(|| Ok(Journal::in_memory(plan)), |path| Journal::open(path, plan))?;
    if journal.finished() > 0 {
        report::say(format!("resuming: {} of {wanted} runs are already done", journal.finished()));
    }
    let print = |text: &str| if file.is_none() { io::stdout().write_all(text.as_bytes()) } else { Ok(()) };
    print(&plan.empty_table().to_csv())?;
    let bar = progress::bar(wanted, "runs").with_position(journal.finished());
    bar.reset_eta();
    let mut unprintable = None;
    let outcome = plan.run(&mut journal, &interrupt::on_ctrl_c(), |line| {
        bar.inc(1);
        bar.suspend(|| print(line)).map_err(|error| Diagnostic::error(unprintable.insert(error).to_string()))
    });
    unprintable.map_or(Ok(()), Err)?;
    outcome?;
    Ok(journal.close()?)
}

fn check_errors(table: &Table) -> Result<(), Failure> {
    let column = table.columns().iter().rposition(|name| name == "error").expect("a sweep's table has this column");
    let failed: Vec<_> = table.rows().iter().filter(|row| !row[column].is_empty()).collect();
    let Some(first) = failed.first() else { return Ok(()) };
    let error =
        Diagnostic::error(format!("{} of the runs failed, first run {}: {}", failed.len(), first[0], first[column]));
    Err(error.with_help("the column `error` has each cause; the other rows are complete").into())
}
