//! `life identify`, `census`, `sweep`, `merge` and `heat-map`.

mod census;
mod heat_map;
mod identify;
mod sweep;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use life_lab::{Limits, Merged};
use life_options::parse_positive;
use life_sim::source::WriteError;
use life_sim::{Diagnostic, OutputFile, OutputKind};

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// Say what kind of object a pattern is
    Identify(identify::Args),
    /// Tally the objects that random soups settle into
    Census(census::Args),
    /// Do many runs with varied options, and write one table
    Sweep(Box<sweep::Args>),
    /// Join the shards of a census, a sweep or its series
    Merge(MergeArgs),
    /// Average one outcome of a sweep over two of its inputs
    HeatMap(heat_map::Args),
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  life merge part-*.csv --out whole.csv")]
pub(crate) struct MergeArgs {
    /// Every shard's file, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the table here, and not to standard output
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
struct LimitArgs {
    /// Give up if it has not settled by generation N [default: 50000]
    #[arg(long = "max-gen", visible_alias = "gen", value_name = "N", value_parser = parse_positive)]
    max_generations: Option<u64>,
    /// Give up if it gains more than N cells [default: 200000, or 20000 in a census]
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    max_growth: Option<u64>,
}

impl LimitArgs {
    fn over(&self, mut limits: Limits) -> Limits {
        limits.generations = self.max_generations.unwrap_or(limits.generations);
        limits.growth = self.max_growth.unwrap_or(limits.growth);
        limits
    }
}

pub(crate) fn main(subcommand: &Subcommand) -> Result<(), Failure> {
    match subcommand {
        Subcommand::Identify(args) => identify::main(args),
        Subcommand::Census(args) => census::main(args),
        Subcommand::Sweep(args) => sweep::main(args),
        Subcommand::Merge(args) => merge(args),
        Subcommand::HeatMap(args) => heat_map::main(args),
    }
}

fn merge(args: &MergeArgs) -> Result<(), Failure> {
    let merged = Merged::new(&args.files)?;
    let Some(path) = as_file(args.out.as_deref()) else {
        return Ok(merged.write_to(BufWriter::new(io::stdout().lock()))?);
    };
    let mut file = OutputFile::create(path, OutputKind::Table)?;
    merged.write_to(&mut file).map_err(|error| WriteError::new(path, error))?;
    Ok(file.commit()?)
}

/// The file that `--out` names, unless it means standard output.
fn as_file(out: Option<&Path>) -> Option<&Path> {
    out.filter(|&path| path != Path::new("-"))
}

fn write(out: Option<&Path>, text: &str) -> Result<(), Failure> {
    match as_file(out) {
        Some(path) => Ok(OutputFile::create(path, OutputKind::Table)?.save(text.as_bytes())?),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}

fn world_failure(error: impl ToString) -> Failure {
    Diagnostic::error(error.to_string()).into()
}
