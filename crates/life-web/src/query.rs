//! The page's query, which takes the command line's world options by their names.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, CommandFactory, Parser};
use life_options::{WorldArgs, option_mistake, parse_count};
use life_sim::{Diagnostic, WorldOptions};

/// A page has one home and no other folders.
const NOT_FOR_PAGES: [&str; 2] = ["home", "rule-dir"];

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub(crate) struct Query {
    #[arg(long, value_name = "NAME")]
    open: Option<PathBuf>,
    #[arg(long = "gen", value_name = "N", value_parser = parse_count)]
    pub(crate) generations: Option<u64>,
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "no", default_missing_value = "yes", value_parser = BoolishValueParser::new())]
    pub(crate) paused: bool,
    #[command(flatten)]
    world: WorldArgs,
}

impl Query {
    /// Reads names and values. One that is unknown gets a warning, unless other sites add it to every link.
    pub(crate) fn read(pairs: &[(String, String)], warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let command = Self::command();
        let known: Vec<_> = command
            .get_arguments()
            .filter_map(clap::Arg::get_long)
            .filter(|name| !NOT_FOR_PAGES.contains(name))
            .collect();
        let mut words = Vec::new();
        for (name, value) in pairs {
            let name = name.trim().to_lowercase();
            if known.contains(&&*name) {
                words.push(if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") });
            } else if !name.starts_with("utm_") && !name.ends_with("clid") {
                warnings.push(
                    Diagnostic::warning(format!("the address has the unknown option `{name}`")).suggest(&name, &known),
                );
            }
        }
        Self::try_parse_from(words)
            .map_err(|error| Diagnostic::error(format!("in the address, {}", option_mistake(&error))))
    }

    pub(crate) fn world(&self) -> WorldOptions {
        self.world.options(self.open.as_deref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str) -> (Result<Query, Diagnostic>, Vec<String>) {
        let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let (pairs, mut warnings): (Vec<_>, _) =
            (pairs.map(|(name, value)| (name.into(), value.into())).collect(), Vec::new());
        (Query::read(&pairs, &mut warnings), warnings.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn options_have_the_names_and_values_of_the_command_line() {
        let (query, warnings) =
            read("open=ising&Seed=31&gen=1e3&set=a=1&set=b=-2&size=40x30&paused&fbclid=x&utm_source=y");
        let query = query.unwrap();
        let world = query.world();
        assert_eq!((world.file, world.seed, world.size), (Some("ising".into()), Some(31), Some((40, 30))));
        assert_eq!(world.set, [("a".into(), 1.0), ("b".into(), -2.0)]);
        assert_eq!((query.generations, query.paused, warnings.len()), (Some(1000), true, 0));
        let paused = ["paused=1", "paused=True", "paused=0", "gen=1"].map(|query| read(query).0.unwrap().paused);
        assert_eq!(paused, [true, true, false, false]);
    }

    #[test]
    fn a_slip_is_named() {
        let (query, warnings) = read("sead=1&home=/&help");
        assert_eq!((query.unwrap().world(), warnings.len()), (WorldOptions::default(), 3));
        assert!(warnings[0].contains("`sead`") && warnings[0].contains("`seed`"), "{warnings:?}");
        let error = read("size=big").0.err().unwrap();
        assert!(error.message().starts_with("in the address, invalid value 'big' for 'size <WxH>'"), "{error}");
    }
}
