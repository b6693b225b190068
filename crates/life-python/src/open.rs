//! From the world options, as the command line spells them, to a simulation.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use life_options::{WorldArgs, option_mistake};
use life_sim::source::Source;
use life_sim::{Diagnostic, Simulation};

use crate::errors::failure;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Words {
    #[command(flatten)]
    world: WorldArgs,
}

/// Unlike the command line's FILE, the file or the text may be a rule.
pub(crate) fn open(
    words: Vec<OsString>,
    file: Option<&Path>,
    text: Option<String>,
    rule_text: Option<String>,
) -> Result<Simulation, Diagnostic> {
    let mut options =
        Words::try_parse_from(words).map_err(|error| failure(option_mistake(&error)))?.world.options(file);
    options.text = text.map(|text| Source::new("<text>", text));
    options.rule_text = rule_text.map(|text| Source::new("<rule_text>", text));
    Simulation::open(&options).or_else(|error| Simulation::open(&options.as_rule().ok_or(error)?))
}
