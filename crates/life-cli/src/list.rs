//! `life list`: what is known by name.

use std::io::{self, Write};

use life_sim::{Entry, Library};

use crate::failure::Failure;
use crate::report::one_line;
use crate::world::FolderArgs;

const EXAMPLES: &str = "\
Examples:
  life list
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Rules,
    Models,
    Species,
    Patterns,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let library = args.folders.library();
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.kind.is_none() {
        writeln!(out, "Home: {}", one_line(library.home().display()))?;
    }
    for kind in args.kind.map_or(vec![Kind::Rules, Kind::Models, Kind::Species, Kind::Patterns], |kind| vec![kind]) {
        let (heading, entries) = match kind {
            Kind::Rules => ("Rules, for --rule", library.rules()),
            Kind::Models => ("Models, for FILE", library.models()),
            Kind::Species => ("Species, for --spawn and --species", library.species()),
            Kind::Patterns => ("Patterns and snapshots, for FILE", library.patterns(&[])),
        };
        if args.kind.is_none() {
            writeln!(out, "\n{heading}:")?;
        }
        let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
        for entry in &entries {
            let name = one_line(&entry.name);
            if args.names {
                writeln!(out, "{name}")?;
            } else {
                writeln!(out, "{name:width$}  {}", describe(kind, entry, &library))?;
            }
        }
    }
    Ok(out.flush()?)
}

/// What a built-in is, or where a file of the user's lies.
fn describe(kind: Kind, entry: &Entry, library: &Library) -> String {
    if !entry.built_in {
        return one_line(entry.path.strip_prefix(library.home()).unwrap_or(&entry.path).display());
    }
    let description = match kind {
        Kind::Rules => library.rule(&entry.name).map(|(rule, _)| rule.description().to_owned()),
        Kind::Models => library.model(&entry.name).map(|model| model.description().to_owned()),
        Kind::Species => library.one_species(&entry.name).map(|species| species.description().to_owned()),
        Kind::Patterns => library.preview(&entry.path).map(|preview| preview.about.comments.join(" ")),
    };
    let description = one_line(description.unwrap_or_default());
    description.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
