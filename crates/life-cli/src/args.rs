//! The commands and their help.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::failure::Failure;
use crate::{check, classic, init, lab, list, run, term, window};

const EXAMPLES: &str = "\
Examples:
  life                                        open a demonstration
  life pulsar --paused                        open a pattern, by name or file
  life lenia                                  open a model
  life --rule B36/S23 --size 200x200 --random 0.3
  life run acorn --gen 1e6 --out far.rle      jump ahead with no display
  life term --rule forest-fire                watch in the terminal
  life list                                   see the rules, models, species and patterns

The classic terminal flags:
  life -random ROWS COLUMNS [-time MS] [-gen N]
  life -input FILE          [-time MS] [-gen N]

`life COMMAND --help` describes each command. In the window, F1 lists the keys.";

/// A workbench for cellular automata and the creatures that live on them. With no command, opens the window
#[derive(clap::Parser)]
#[command(name = "life", version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub(crate) window: window::Args,
}

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// Advance a world with no display
    Run(run::Args),
    /// Watch a world in the terminal
    Term(term::Args),
    #[command(flatten)]
    Lab(lab::Subcommand),
    /// Validate rule, model, species, settings, pattern or snapshot files
    Check(check::Args),
    /// List the rules, models, species and patterns that are known by name
    List(list::Args),
    /// Write editable copies of the built-in files
    Init(init::Args),
    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  life completions bash > ~/.local/share/bash-completion/completions/life
  life completions fish > ~/.config/fish/completions/life.fish")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

pub(crate) fn parse(words: &[OsString]) -> Result<Cli, Failure> {
    Cli::try_parse_from(words).map_err(|error| {
        let is_stray_word = matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict);
        let explain = || missing_hyphen(&words[1..]).or_else(|| missing_command(&words[1..]));
        is_stray_word.then(explain).flatten().unwrap_or(Failure::Clap(error))
    })
}

/// Explains a word such as `-gen`, which clap reads as `-g -e -n`.
fn missing_hyphen(words: &[OsString]) -> Option<Failure> {
    let is_name = |name: &&str| name.len() > 1 && name.starts_with(char::is_alphabetic);
    let name = words.iter().find_map(|word| word.to_str()?.strip_prefix('-').filter(is_name))?;
    let help = format!("options have two hyphens, apart from the classic flags:\n{}", classic::USAGE);
    Some(Failure::usage(format!("there is no option `-{name}` here"), help))
}

/// Explains words that were taken for the window's, but that were meant for a command.
fn missing_command(words: &[OsString]) -> Option<Failure> {
    if Cli::command().find_subcommand(words.first()?).is_some() {
        return None;
    }
    words.iter().find_map(|word| mistaken_command(word.as_ref())).or_else(|| {
        let option =
            words.iter().find(|word| ["--gen", "--out", "--stats", "--json"].iter().any(|name| word == name))?;
        Some(Failure::usage(format!("the window has no option {}", option.display()), "did you mean `life run`?"))
    })
}

/// Explains a word that names no file and looks like a command.
pub(crate) fn mistaken_command(word: &Path) -> Option<Failure> {
    let word = word.to_str().filter(|text| !word.exists() && text.chars().all(char::is_alphabetic))?;
    let names: Vec<String> = Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
    let name = life_sim::source::closest(word, &names)?;
    Some(if name == word {
        Failure::usage(format!("`{word}` comes too late"), format!("the command comes first: `life {word} ...`"))
    } else {
        Failure::usage(format!("there is no command or file `{word}`"), format!("did you mean `life {name}`?"))
    })
}

#[test]
fn the_definitions_are_consistent() {
    Cli::command().debug_assert();
}
