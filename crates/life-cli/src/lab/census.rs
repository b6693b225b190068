//! `life census`: what do random soups settle into?

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use life_lab::{Census, CensusProgress, Limits, Shard, Tally};
use life_options::{FolderArgs, parse_count, parse_density, parse_positive, parse_setting, parse_size};
use life_sim::formats::clipboard_text;
use life_sim::{Diagnostic, OutputFile, OutputKind};
use serde_json::{Value, json};

use super::LimitArgs;
use crate::failure::Failure;
use crate::{interrupt, progress, report};

const EXAMPLES: &str = "\
Examples:
  life census --soups 10000
  life census --rule B36/S23 --soups 1e6 --out highlife.csv
  life census --soup 4711 | life -              watch one soup
  life census --soups 1e7 --shard 3/8 --out part-3.csv

Ctrl+C stops the census and reports the soups that are done.
With --out, the same command carries on after Ctrl+C or a kill.";

/// Longer codes overflow their column.
const MAX_CODE_WIDTH: usize = 40;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A rulestring, a rule's name or a rule file
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: String,
    /// Set a rule parameter (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, f64)>,
    /// How many soups to run
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_positive)]
    soups: u64,
    /// Picks the soups
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_count)]
    seed: u64,
    /// The size of each soup
    #[arg(long, value_name = "WxH", default_value = "16x16", value_parser = parse_size)]
    size: (u32, u32),
    /// The share of a soup's cells that are live
    #[arg(long, visible_alias = "density", value_name = "DENSITY", default_value = "0.5", value_parser = parse_density)]
    random: f64,
    #[command(flatten)]
    limits: LimitArgs,
    /// Write the whole tally, with a soup for each object; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Run only share I of N, for `life merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many objects the summary lists
    #[arg(long, value_name = "N", default_value = "20")]
    top: usize,
    /// Print one JSON object in place of the summary for people
    #[arg(long)]
    json: bool,
    /// Print soup N as RLE, and run nothing
    #[arg(long, value_name = "N", value_parser = parse_positive, conflicts_with_all = ["out", "json"])]
    soup: Option<u64>,
    /// The most threads to use; 0 for one a core
    #[arg(long, value_name = "N", default_value = "0")]
    threads: usize,
    #[command(flatten)]
    folders: FolderArgs,
}

pub(super) fn main(args: &Args) -> Result<(), Failure> {
    let (census, file) = (census(args)?, super::as_file(args.out.as_deref()));
    if let Some(number) = args.soup {
        return super::write(None, &clipboard_text(&census.soup(number)?, Some(&census.rule.header_name())));
    }
    file.map(|path| OutputFile::check(path, OutputKind::Table)).transpose()?;
    // A device or a pipe has no folder of its own to keep the progress in.
    let ordinary = file.filter(|path| path.is_file() || !path.exists());
    let mut so_far = match ordinary {
        Some(path) => CensusProgress::beside(path, &census)?,
        None => CensusProgress::new(&census),
    };
    let wanted = Shard::size(args.shard, args.soups);
    let rate =
        run(&census, &mut so_far, wanted, if ordinary.is_some() { "; the same command carries on" } else { "" })?;
    let is_finished = so_far.tally().soups() == wanted;
    if !is_finished && args.shard.is_some() {
        report::say("warning: an unfinished shard cannot be merged, so its table was not written");
        return Ok(());
    }
    if args.out.is_some() || args.shard.is_some() {
        super::write(file, &census.table(so_far.tally())?.to_csv())?;
        if file.is_none() {
            return Ok(());
        } else if is_finished {
            so_far.delete();
        }
    }
    let tally = so_far.tally();
    if args.json {
        return Ok(writeln!(io::stdout(), "{}", to_json(&census, tally, rate))?);
    }
    Ok(summarise(&census, tally, args.top, &mut io::stdout().lock())?)
}

/// Gives the soups per second.
fn run(census: &Census, so_far: &mut CensusProgress, wanted: u64, advice: &str) -> Result<f64, Failure> {
    let (before, started) = (so_far.tally().soups(), Instant::now());
    if before > 0 {
        report::say(format!("resuming: {before} of {wanted} soups are already done"));
    }
    let bar = progress::bar(wanted, "soups").with_position(before);
    bar.reset_eta();
    census.resume(so_far, &interrupt::on_ctrl_c(), |done| bar.set_position(done))?;
    let (after, seconds) = (so_far.tally().soups(), started.elapsed().as_secs_f64());
    drop(bar);
    if after < wanted {
        report::say(format!("warning: stopped after {after} of {wanted} soups{advice}"));
    }
    let rate = (after - before) as f64 / seconds;
    report::say(format!("{} soups in {seconds:.2} s: {rate:.1} soups per second", after - before));
    Ok(rate)
}

fn census(args: &Args) -> Result<Census, Failure> {
    let (rule, grid) = args.folders.library().rule(&args.rule)?;
    if grid.is_some() {
        return Err(Diagnostic::error("a census runs on the endless plane")
            .with_help("leave out the rule's grid suffix")
            .into());
    }
    let rule = rule.with_params(args.set.iter().map(|(name, value)| (name.as_str(), *value)))?;
    report::say_all(rule.warnings());
    let mut census = Census::new(rule.plain_rule().unwrap_or(rule), args.soups);
    (census.seed, census.size, census.density) = (args.seed, args.size, args.random);
    (census.limits, census.shard, census.threads) = (args.limits.over(Limits::CENSUS), args.shard, args.threads);
    Ok(census)
}

fn summarise(census: &Census, tally: &Tally, top: usize, out: &mut impl Write) -> io::Result<()> {
    let (objects, total, rule) = (tally.objects(), tally.total(), report::one_line(census.rule.header_name()));
    writeln!(
        out,
        "{rule}, seed {}: {} soups gave {total} objects of {} kinds",
        census.seed,
        tally.soups(),
        objects.len()
    )?;
    let shown = &objects[..top.min(objects.len())];
    if let Some(width) = shown.iter().map(|entry| entry.code.len().min(MAX_CODE_WIDTH)).max() {
        writeln!(out, "{:>12} {:>8} {:>10}  {:width$}  name", "count", "share", "first soup", "code")?;
        for entry in shown {
            let percent = 100.0 * entry.count as f64 / total as f64;
            let line = format!(
                "{:>12} {percent:>7.3}% {:>10}  {:width$}  {}",
                entry.count, entry.soup, entry.code, entry.name
            );
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    let Limits { generations, growth, .. } = census.limits;
    for (entry, fate) in [
        (tally.past_generations(), format!("still changing at the limit of {generations} generations")),
        (tally.past_growth(), format!("grew by more than the limit of {growth} cells")),
    ] {
        if let Some(entry) = entry {
            writeln!(out, "unsettled, {fate}: {} of the soups, first soup {}", entry.count, entry.soup)?;
        }
    }
    Ok(())
}

fn to_json(census: &Census, tally: &Tally, rate: f64) -> Value {
    let objects = tally.objects().into_iter().map(|entry| {
        let name = Some(&entry.name).filter(|name| !name.is_empty());
        json!({"code": entry.code, "name": name, "count": entry.count, "soup": entry.soup})
    });
    let [generations, growth] =
        [tally.past_generations(), tally.past_growth()].map(|entry| entry.map_or(0, |entry| entry.count));
    json!({
        "rule": census.rule.header_name(),
        "seed": census.seed,
        "soups": tally.soups(),
        "soups_per_second": (rate * 10.0).round() / 10.0,
        "unsettled": {"generations": generations, "growth": growth},
        "objects": objects.collect::<Value>(),
    })
}
