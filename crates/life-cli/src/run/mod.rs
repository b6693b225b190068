//! `life run`: advance a world with no display.

mod advance;
mod output;
mod tally;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use life_options::{Summary, WorldArgs, parse_count, parse_positive};
use life_sim::{Diagnostic, OutputFile, Simulation, StatsFile};

use crate::failure::Failure;
use crate::{interrupt, report};
use output::OutputArgs;
use tally::Tally;

const EXAMPLES: &str = "\
Examples:
  life run acorn --gen 1e9 --json
  life run ising --set temperature=1.5 --gen 500 --json
  life run predators --set fox_gain=20 --gen 500 --out-agents animals.csv
  life run --rule forest-fire --gen 1e4 --measure 'fires=count(fire)' --stop 'fires > 100'
  life run old.lif --gen 0 --out new.rle            convert
  life run pulsar --gen 30 --out pulsar.gif         animate
  life run --size 64x64 --random 0.4 --gen 500 --out - | life term -
  life run --rule meadow --size 100x100 --random 0.5 --spawn sheep=1000 --spawn wolf=500 \\
           --seed 1 --gen 2000 --stats counts.csv --out end.ron

Ctrl+C stops the run and still writes every output, for the generation reached.
While a GIF is being written, it ends the GIF there.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A pattern, a snapshot or a model, or a name from `life list`; - is standard input
    file: Option<PathBuf>,
    /// Advance N more generations; 0 just converts. Also 1e9 and 2^40
    #[arg(long = "gen", value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: u64,
    #[command(flatten)]
    output: OutputArgs,
    /// Write a row of counts and measures as the run goes
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Generations between rows of --stats, and between frames of a GIF
    #[arg(long, value_name = "K", value_parser = parse_positive, allow_negative_numbers = true)]
    every: Option<u64>,
    /// Print one JSON object in place of the summary for people
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    check_usage(args)?;
    let mut simulation = args.world.open(args.file.as_deref())?;
    report::say_all(simulation.take_notices());
    let goal = goal(&simulation, args.generations)?;
    args.outputs().for_each(|path| simulation.library().prepare(path));
    // Before any temporary file exists, which Ctrl+C would otherwise leave behind.
    let interrupt = interrupt::on_ctrl_c();
    args.output.check_targets(&simulation)?;
    if args.output.has_picture() {
        simulation.keep_past();
    }
    let start = args.output.has_animation().then(|| simulation.checkpoint());
    let mut stats =
        args.stats.as_deref().map(|path| StatsFile::create(output::device(path), &simulation)).transpose()?;

    // Whatever goes wrong from here on, everything that can still be written is.
    let mut tally = Tally::default();
    let rows = stats.as_mut().map(|stats| (stats, args.every.unwrap_or(1)));
    let advanced = advance::to(&mut simulation, goal, rows, &interrupt);
    report::say_all(simulation.take_notices());
    tally.note(advanced);
    if let Some((path, stats)) = args.stats.as_deref().zip(stats) {
        tally.note_file(path, stats.finish().map_err(Failure::from));
    }
    args.output.write_end(&simulation, &mut tally);
    let reached = simulation.generation();
    let summary = (!args.outputs().any(output::is_stdout)).then(|| {
        let (measures, faults) = simulation.measures(&interrupt);
        faults.into_iter().for_each(|fault| tally.note(Err(fault.into())));
        Summary::of(&simulation, &measures).text(args.json)
    });
    if let Some(start) = start {
        if reached < goal && interrupt::requested() {
            interrupt::carry_on();
            report::say("writing the animation of the run so far; Ctrl+C ends it early");
        }
        args.output.write_animations(simulation, start, args.every, &interrupt, &mut tally);
    }
    if reached < goal && (tally.failed() || interrupt::requested() || !tally.files().is_empty()) {
        report::say(stopped_early(reached, goal, tally.files()));
    }
    if let Some(summary) = summary {
        tally.note(summary.and_then(|text| io::stdout().write_all(text.as_bytes())).map_err(Failure::from));
    }
    if tally.failed() { Err(Failure::Reported) } else { Ok(()) }
}

impl Args {
    fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.stats.as_deref().into_iter().chain(self.output.paths())
    }
}

fn check_usage(args: &Args) -> Result<(), Failure> {
    args.output.check_usage(args.generations, args.every)?;
    if args.every.is_some() && args.stats.is_none() && !args.output.has_animation() {
        return Err(Failure::usage("--every has nothing to space out", "add --stats FILE.csv or --out FILE.gif"));
    }
    if args.outputs().filter(|path| output::is_stdout(path)).count() + usize::from(args.json) > 1 {
        return Err(Failure::usage("two results would share standard output", "send all but one of them to files"));
    }
    let clash = |path: &Path| Err(Failure::named_twice(path));
    for (index, path) in args.outputs().enumerate() {
        if args.outputs().take(index).any(|earlier| is_same_file(earlier, path)) {
            return clash(path);
        }
    }
    // Only a list of agents may replace one.
    let mut others = args.outputs().filter(|&path| Some(path) != args.output.agent_list());
    if let Some(list) = args.world.agents.as_deref().filter(|list| others.any(|path| is_same_file(path, list))) {
        return clash(list);
    }
    // Only a field may replace one.
    let others = || args.outputs().filter(|&path| args.output.fields().all(|field| field != path));
    if let Some((_, field)) = args.world.field.iter().find(|(_, field)| others().any(|path| is_same_file(path, field)))
    {
        return clash(field);
    }
    // A world may replace the one that it came from. A table or a list may not.
    let mut tables = args.stats.as_deref().into_iter().chain(args.output.agent_list()).chain(args.output.fields());
    args.file.as_deref().filter(|input| tables.any(|table| is_same_file(table, input))).map_or(Ok(()), clash)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    !output::is_stdout(one) && OutputFile::is_same(one, other)
}

fn goal(simulation: &Simulation, generations: u64) -> Result<u64, Diagnostic> {
    let start = simulation.generation();
    start
        .checked_add(generations)
        .ok_or_else(|| Diagnostic::error(format!("generation {start} plus {generations} passes the limit of 2^64 - 1")))
}

fn stopped_early(reached: u64, goal: u64, files: &[String]) -> String {
    let how = if interrupt::requested() { "interrupted" } else { "stopped" };
    let mut message = format!("{how} at generation {reached} of {goal}");
    if !files.is_empty() {
        message += &format!("; wrote {} for that generation", files.join(", "));
    }
    message
}
