//! `life sweep`: many runs, one table.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use life_lab::{Axis, Failures, Journal, Plan, Progress, Shard, Sweep};
use life_options::{WorldArgs, parse_count, parse_positive};
use life_sim::source::WriteError;
use life_sim::{Diagnostic, OutputFile, Simulation};

use super::heat_map::{self, ColumnArgs};
use crate::failure::Failure;
use crate::{interrupt, progress, report, window};

const EXAMPLES: &str = "\
Examples:
  life sweep ising --vary temperature=1.5:3:0.1 --gen 2000 --burn-in 500 --every 10 \\
             --out ising.csv --series samples.csv --outcome mean_magnetisation
  life sweep --size 64x64 --vary density=0.1:0.9:0.1 --vary rule=B3/S23,B36/S23 \\
             --seeds 20 --gen 5000 --out soups.csv --outcome settled_at
  life sweep --rule meadow --size 100x100 --random 0.5 --spawn sheep=1000 --spawn wolf=500 \\
             --vary wolf.birth_chance=0:0.2:0.02 --vary regrowth=0.05,0.1 \\
             --seeds 10 --gen 2000 --out wolves.csv --heat-map wolves.png

If it is stopped or killed, the same command carries on from the rows in --out.
With more --seeds or more values, it does only the new runs.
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
    vary: Vec<String>,
    /// How many seeds each combination gets, counting up from --seed, or from 1
    #[arg(long, value_name = "COUNT", default_value = "1", value_parser = parse_positive)]
    seeds: u64,
    /// Leave the first N generations out of the means and deviations
    #[arg(long, value_name = "N", value_parser = parse_count)]
    burn_in: Option<u64>,
    /// Generations between the samples of counts and measures
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_positive)]
    every: u64,
    /// Write the rows here, and not to standard output; resumes if the file is there
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Also write a row for each sample of each run; resumes if the file is there
    #[arg(long, value_name = "FILE.csv")]
    series: Option<PathBuf>,
    /// Copy the runs that are needed from an earlier table or series, which is left as it is (repeatable)
    #[arg(long, value_name = "FILE.csv")]
    reuse: Vec<PathBuf>,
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
    let plan = sweep(args)?.plan()?;
    if let Some(run) = args.open {
        return window::show(Simulation::open(&plan.options(run)?)?, true, false);
    }
    report::say_all(plan.notices());
    check_files(args)?;
    let file = super::as_file(args.out.as_deref());
    let prints_map =
        file.is_some() && args.shard.is_none() && (args.heat_map.is_some() || args.columns.outcome.is_some());
    let has_map = prints_map || args.heat_map.is_some();
    args.columns.check(&if has_map { plan.preview() } else { plan.empty_table() })?;

    // A map is read back from the ordered rows, so that it does not depend on the threads.
    let folder = (has_map && file.is_none()).then(tempfile::tempdir).transpose();
    let folder = folder.map_err(|error| WriteError::new(std::env::temp_dir(), error))?;
    let table = file.map(Path::to_owned).or_else(|| folder.as_ref().map(|folder| folder.path().join("runs.csv")));
    let wanted = Shard::size(args.shard, plan.runs());
    let Progress { finished, failures, .. } = run(args, &plan, table.as_deref(), wanted)?;
    if finished < wanted {
        let advice = if file.is_some() { "; the same command carries on" } else { "" };
        report::say(format!("warning: stopped after {finished} of {wanted} runs{advice}"));
        return Ok(());
    }
    if let Some(path) = file {
        report::say(format!("{finished} runs are in {}", report::one_line(path.display())));
    }
    if let Some(table) = table.filter(|_| has_map) {
        let map = args.columns.map(&table)?;
        args.heat_map.as_deref().map(|path| heat_map::draw(&map, path)).transpose()?;
        if prints_map {
            writeln!(io::stdout(), "{map}")?;
        }
    }
    let Some(Failures { count, first_run, first_error, .. }) = failures else { return Ok(()) };
    let error = Diagnostic::error(format!("{count} of the runs failed, first run {first_run}: {first_error}"));
    Err(error.with_help("the column `error` has each cause; the other rows are complete").into())
}

fn sweep(args: &Args) -> Result<Sweep, Failure> {
    let mut sweep = Sweep::new(args.world.options(args.file.as_deref()), args.generations);
    for text in &args.vary {
        let invalid = |cause| Failure::usage(format!("invalid value '{text}' for '--vary'"), cause);
        sweep.axes.push(Axis::parse_for(text, &sweep.world).map_err(invalid)?);
    }
    (sweep.seeds, sweep.shard, sweep.burn_in, sweep.every) = (args.seeds, args.shard, args.burn_in, args.every);
    Ok(sweep)
}

fn check_files(args: &Args) -> Result<(), Failure> {
    let file = super::as_file(args.out.as_deref());
    if file.is_none() && !args.reuse.is_empty() {
        return Err(Failure::usage("--reuse copies runs into a file", "add --out FILE.csv"));
    }
    let outputs: Vec<&Path> = file.into_iter().chain(args.series.as_deref()).chain(args.heat_map.as_deref()).collect();
    for (index, path) in outputs.iter().enumerate() {
        let mut others = outputs[..index].iter().copied().chain(args.reuse.iter().map(PathBuf::as_path));
        if others.any(|other| OutputFile::is_same(path, other)) {
            return Err(Failure::named_twice(path));
        }
    }
    args.heat_map.as_deref().map_or(Ok(()), heat_map::check_picture)
}

fn run(args: &Args, plan: &Plan, table: Option<&Path>, wanted: u64) -> Result<Progress, Failure> {
    // Before any temporary file exists, which Ctrl+C would otherwise leave behind.
    let interrupt = interrupt::on_ctrl_c();
    let mut journal = table.map_or_else(|| Ok(Journal::discarding(plan)), |path| Journal::open(path, plan))?;
    args.series.as_deref().map(|path| journal.write_series(path, plan)).transpose()?;
    args.reuse.iter().try_for_each(|path| journal.reuse(path, plan))?;
    let finished = journal.finished();
    if finished > 0 {
        report::say(format!("resuming: {finished} of {wanted} runs are already done"));
    }
    let is_printed = super::as_file(args.out.as_deref()).is_none();
    let print = |text: &str| if is_printed { io::stdout().write_all(text.as_bytes()) } else { Ok(()) };
    print(&plan.empty_table().to_csv())?;
    let bar = progress::bar(wanted, "runs").with_position(finished);
    bar.reset_eta();
    let mut unprintable = None;
    let outcome = plan.run(&mut journal, &interrupt, |line| {
        bar.inc(1);
        bar.suspend(|| print(line)).map_err(|error| Diagnostic::error(unprintable.insert(error).to_string()))
    });
    unprintable.map_or(Ok(()), Err)?;
    outcome?;
    Ok(journal.finish()?)
}
