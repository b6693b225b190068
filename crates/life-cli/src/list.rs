//! `life list`: what is known by name.

use std::io::{self, Write};

use clap::ValueEnum;
use life_options::FolderArgs;
use life_sim::rules::NamedRule;
use life_sim::{Diagnostic, Entry, Library};

use crate::failure::Failure;
use crate::report::one_line;

const EXAMPLES: &str = "\
Examples:
  life list
  life list named | grep -i maze
  for rule in $(life list rules --names); do life run --rule $rule --gen 100 --out $rule.png; done";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// List only this kind
    kind: Option<Kind>,
    /// Print only the names, one a line
    #[arg(long, requires = "kind")]
    names: bool,
    #[command(flatten)]
    folders: FolderArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Rules,
    Models,
    Species,
    Patterns,
    Named,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let library = args.folders.library();
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.kind.is_none() {
        writeln!(out, "Home: {}", one_line(library.home().display()))?;
    }
    for &kind in args.kind.as_ref().map_or(Kind::value_variants(), std::slice::from_ref) {
        let (heading, rows) = section(kind, &library, !args.names);
        if args.kind.is_none() {
            writeln!(out, "\n{heading}:")?;
        }
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (name, description) in rows {
            if args.names {
                writeln!(out, "{name}")?;
            } else {
                writeln!(out, "{name:width$}  {description}")?;
            }
        }
    }
    Ok(out.flush()?)
}

/// The heading, and each name with its description.
fn section(kind: Kind, library: &Library, is_described: bool) -> (&'static str, Vec<(String, String)>) {
    let rows = |entries: Vec<Entry>, about: About| {
        let description = |entry: &Entry| if is_described { describe(entry, library, about) } else { String::new() };
        entries.iter().map(|entry| (one_line(&entry.name), description(entry))).collect()
    };
    match kind {
        Kind::Rules => {
            let about = |entry: &Entry| Ok(library.rule(&entry.name)?.0.description().to_owned());
            ("Rules, for --rule", rows(library.rules(), &about))
        }
        Kind::Models => {
            let about = |entry: &Entry| Ok(library.model(&entry.name)?.description().to_owned());
            ("Models, for FILE", rows(library.models(), &about))
        }
        Kind::Species => {
            let about = |entry: &Entry| Ok(library.one_species(&entry.name)?.description().to_owned());
            ("Species, for --spawn and --species", rows(library.species(), &about))
        }
        Kind::Patterns => {
            let about = |entry: &Entry| Ok(library.preview(&entry.path)?.about.comments.join(" "));
            ("Patterns and snapshots, for FILE", rows(library.patterns(&[]), &about))
        }
        Kind::Named => {
            let row = |named: &NamedRule| (named.name.to_owned(), named.summary());
            ("Named rulestrings, for --rule", library.named_rules().into_iter().map(row).collect())
        }
    }
}

/// Reads what a built-in says of itself.
type About<'a> = &'a dyn Fn(&Entry) -> Result<String, Diagnostic>;

/// What a built-in is, or where a file of the user's lies.
fn describe(entry: &Entry, library: &Library, about: About) -> String {
    if !entry.built_in {
        return one_line(entry.path.strip_prefix(library.home()).unwrap_or(&entry.path).display());
    }
    let description = one_line(about(entry).unwrap_or_default());
    description.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
