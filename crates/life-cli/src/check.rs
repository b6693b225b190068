//! `life check`: validate files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use life_options::FolderArgs;
use life_sim::{Checked, Diagnostic};

use crate::failure::Failure;
use crate::report::{self, one_line};

const EXAMPLES: &str = "\
Examples:
  life check models/ising.ron
  life check rules/forest-fire.ron
  life check --strict rules/* agents/*
  life check --rule-dir golly/Rules downloads/*.rle

One file alone also has its name, author and comments printed.
Every file is checked. The exit code is 1 if any has an error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Files of any kind, recognised by content; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// The rule whose names a species uses [default: that of a model that lists it]
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    #[command(flatten)]
    folders: FolderArgs,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let library = args.folders.library();
    let mut failed = 0;
    // The verdict covers every file, even if nobody reads to the end.
    let mut printed = Ok(());
    for path in &args.files {
        match life_sim::check_under(path, &library, args.rule.as_deref()) {
            Ok(checked) => {
                report::say_all(&checked.warnings);
                if let Some(why) = fault(&checked, args.strict) {
                    report::say(Diagnostic::error(why).in_file(path.display().to_string()));
                    failed += 1;
                    continue;
                }
                printed = printed.and_then(|()| describe(path, &checked, args.files.len() == 1));
            }
            Err(error) => {
                report::say(error);
                failed += 1;
            }
        }
    }
    if failed > 0 && args.files.len() > 1 {
        report::say(format!("{failed} of {} files failed", args.files.len()));
    }
    if failed > 0 { Err(Failure::Reported) } else { Ok(printed?) }
}

fn fault(checked: &Checked, strict: bool) -> Option<&'static str> {
    if checked.failed_examples > 0 {
        Some("the rule does not do what its examples say")
    } else {
        (strict && !checked.warnings.is_empty()).then_some("--strict allows no warnings")
    }
}

fn describe(path: &Path, checked: &Checked, in_full: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}: {}", one_line(path.display()), checked.summary)?;
    let about = &checked.about;
    let mut details = about.name.iter().chain(&about.author).chain(&about.comments).filter(|_| in_full);
    details.try_for_each(|line| writeln!(out, "  {}", one_line(line)))
}
