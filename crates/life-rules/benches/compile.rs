//! How long rules take to compile: the shipped ones, and Golly's where it is installed.
//!
//! `cargo bench -p life-rules --bench compile -- [FOLDER...]` also times the rules in other folders, against
//! the limit for Golly's. It fails if a rule is over its limit.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use life_rules::Compiled;
use life_source::Source;

const SHIPPED_LIMIT: Duration = Duration::from_millis(50);
const GOLLY_LIMIT: Duration = Duration::from_secs(1);

fn main() -> ExitCode {
    let mut others: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).map(PathBuf::from).collect();
    others.push("/usr/share/golly/Rules".into());
    let mut within = report(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rules"), SHIPPED_LIMIT);
    for folder in others {
        within &= report(&folder, GOLLY_LIMIT);
    }
    if within { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints the slowest rules of a folder, and says whether they are within the limit.
fn report(folder: &Path, limit: Duration) -> bool {
    let files = folder.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
    let mut times: Vec<_> = files.filter_map(|entry| Some((time(&entry.path())?, entry.file_name()))).collect();
    times.sort();
    println!("{}: {} rules, limit {limit:?}", folder.display(), times.len());
    for (time, name) in times.iter().rev().take(5) {
        println!("{:10.2} ms  {}", time.as_secs_f64() * 1e3, name.display());
    }
    times.last().is_none_or(|(slowest, _)| *slowest <= limit)
}

/// The median of five times to read and compile a file.
fn time(path: &Path) -> Option<Duration> {
    let once = |_| {
        let start = Instant::now();
        let compiled = Source::read(path).and_then(|source| Compiled::from_source(&source));
        compiled.inspect_err(|error| eprintln!("{}", error.summary())).ok().map(|_| start.elapsed())
    };
    let mut times: Vec<_> = (0..5).map(once).collect::<Option<_>>()?;
    times.sort();
    Some(times[2])
}
