//! Checks `identify` against the periods that pattern files state in their comments:
//! `cargo run --release -p life-lab --example stated_periods -- FOLDER`.
//!
//! A file counts if its comments give exactly one number after the word "period", or call it a
//! still life. Those that do not agree are listed to be read, since a comment may be about something else.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use life_lab::{Doubt, Identity, Kind, Limits, identify};
use life_sim::{Interrupt, Simulation, WorldOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name a folder of pattern files")?;
    let paths: BTreeSet<_> =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    let mut limits = Limits::default();
    (limits.generations, limits.period, limits.growth) = (4000, 4000, 20_000);
    let mut verdicts = BTreeMap::new();
    for path in paths {
        let mut options = WorldOptions::default();
        options.file = Some(path.clone());
        let Ok(simulation) = Simulation::open(&options) else {
            *verdicts.entry("not opened").or_insert(0) += 1;
            continue;
        };
        let comments = simulation.about().comments.join(" ").to_lowercase();
        let Some(stated) = stated_period(&comments) else { continue };
        let cells = simulation.universe();
        let identity = identify(cells.rule(), cells.topology(), &cells.pattern(), limits, &Interrupt::new())?;
        let verdict = agreement(&identity, stated).unwrap_or_else(|| {
            let found = identity.to_string();
            println!(
                "{}: states {stated}, but {}\n    {comments:.200}",
                path.display(),
                found.lines().next().unwrap_or_default()
            );
            "differ"
        });
        *verdicts.entry(verdict).or_insert(0) += 1;
    }
    verdicts.iter().for_each(|(verdict, count)| println!("{count:>6} {verdict}"));
    Ok(())
}

fn stated_period(comments: &str) -> Option<u64> {
    let words: Vec<&str> = comments.split_whitespace().filter(|word| !word.contains("conwaylife")).collect();
    let words: Vec<&str> = words.iter().flat_map(|word| word.split('-')).collect();
    let after_period = words.windows(2).filter(|pair| pair[0] == "period");
    let stated: BTreeSet<u64> =
        after_period.filter_map(|pair| pair[1].trim_end_matches(['.', ',']).parse().ok()).collect();
    match stated.len() {
        0 => (comments.contains("still life") && !comments.contains("synthesis")).then_some(1),
        1 => stated.first().copied(),
        _ => None,
    }
}

fn agreement(identity: &Identity, stated: u64) -> Option<&'static str> {
    match identity.kind {
        Kind::Repeats(motion) if motion.period == stated => Some(identity.kind.label()),
        Kind::Unknown(Doubt::NoRepeat(_, Some(growth))) if growth.period == stated => Some("gun or puffer"),
        _ => None,
    }
}
