//! The options that describe a world, which most commands share.

use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};
use life_sim::source::parse_count;
use life_sim::{BorderChoice, Diagnostic, EngineChoice, Library, Simulation, WorldOptions};

use crate::numbers::{parse_density, parse_real, parse_size};

const HEADING: &str = "World options";

/// The file in `saves/` that a plain `life` opens.
const WELCOME: &str = "welcome.rle";

/// The world options, as they are typed.
#[derive(Clone, clap::Args)]
pub struct WorldArgs {
    /// A rulestring, a rule's name or a rule file; overrides the rule in FILE
    #[arg(long, value_name = "R", value_hint = ValueHint::FilePath, help_heading = HEADING)]
    rule: Option<String>,
    /// A bounded world, looping unless --border or a model says otherwise
    #[arg(long, value_name = "WxH", value_parser = parse_size, help_heading = HEADING)]
    size: Option<(u32, u32)>,
    /// Overrides the border that FILE implies
    #[arg(long, ignore_case = true, help_heading = HEADING)]
    border: Option<Border>,
    /// Fill at random, 0 to 1
    #[arg(long, value_name = "DENSITY", value_parser = parse_density, allow_negative_numbers = true, help_heading = HEADING)]
    random: Option<f64>,
    /// The run's seed; chosen at random and reported if absent
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true, help_heading = HEADING)]
    seed: Option<u64>,
    /// A species name or file (repeatable)
    #[arg(long, value_name = "S", value_hint = ValueHint::FilePath, help_heading = HEADING)]
    species: Vec<String>,
    /// Scatter agents (repeatable)
    #[arg(long, value_name = "NAME=COUNT", value_parser = parse_spawn, help_heading = HEADING)]
    spawn: Vec<(String, usize)>,
    /// Place agents from a CSV table or a classic list; a table with ids replaces those that are there
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub agents: Option<PathBuf>,
    /// Set a parameter of the rule or the model, or a species' as sheep.NAME (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting, help_heading = HEADING)]
    set: Vec<(String, f64)>,
    /// Lay a CSV file, a .npy array or a grey picture over the centre of a field, after any setup (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_field, help_heading = HEADING)]
    pub field: Vec<(String, PathBuf)>,
    /// Measure a formula over the world, as in live=count(1) (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = parse_measure, help_heading = HEADING)]
    measure: Vec<(String, String)>,
    /// Stop when a formula holds; it is tested before every generation (repeatable)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, help_heading = HEADING)]
    stop: Vec<String>,
    /// Changes speed, never results
    #[arg(long, ignore_case = true, help_heading = HEADING)]
    engine: Option<Engine>,
    /// The most threads to use; 0 for one a core
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = HEADING)]
    threads: Option<usize>,
    #[command(flatten)]
    folders: FolderArgs,
}

/// The options that say where files are.
#[derive(Clone, clap::Args)]
pub struct FolderArgs {
    /// Also look for named rules here (repeatable)
    #[arg(long = "rule-dir", value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Folders")]
    rule_dirs: Vec<PathBuf>,
    /// Holds config/, rules/, models/, agents/ and saves/ [default: the current folder if it has that layout, else your data folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Folders")]
    home: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Border {
    None,
    Closed,
    Loop,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    Auto,
    Tiles,
    Hashlife,
}

impl WorldArgs {
    /// The options for a world that comes from this file, or from none.
    pub fn options(&self, file: Option<&Path>) -> WorldOptions {
        let mut options = WorldOptions::default();
        options.file = file.map(Path::to_owned);
        options.rule.clone_from(&self.rule);
        options.rule_dirs.clone_from(&self.folders.rule_dirs);
        options.size = self.size;
        options.border = self.border.map(|border| match border {
            Border::None => BorderChoice::None,
            Border::Closed => BorderChoice::Closed,
            Border::Loop => BorderChoice::Loop,
        });
        options.random = self.random;
        options.seed = self.seed;
        options.species.clone_from(&self.species);
        options.spawn.clone_from(&self.spawn);
        options.agents.clone_from(&self.agents);
        options.set.clone_from(&self.set);
        options.fields.clone_from(&self.field);
        options.measures.clone_from(&self.measure);
        options.stop.clone_from(&self.stop);
        options.engine = self.engine.map(|engine| match engine {
            Engine::Auto => EngineChoice::Auto,
            Engine::Tiles => EngineChoice::Tiles,
            Engine::Hashlife => EngineChoice::HashLife,
        });
        options.threads = self.threads;
        options.home.clone_from(&self.folders.home);
        options
    }

    /// Makes that world.
    pub fn open(&self, file: Option<&Path>) -> Result<Simulation, Diagnostic> {
        Simulation::open(&self.options(file))
    }
}

impl FolderArgs {
    /// The files in these folders.
    pub fn library(&self) -> Library {
        Library::new(self.home.as_deref(), &self.rule_dirs)
    }
}

/// The world that greets a user, if the options say only where files are and how to use the machine.
pub fn welcome(options: &WorldOptions) -> Option<WorldOptions> {
    let (mut asked, mut welcome) = (options.clone(), options.clone());
    (asked.home, asked.rule_dirs, asked.engine, asked.threads) = Default::default();
    (asked == WorldOptions::default()).then(|| {
        welcome.file = Some(Library::new(options.home.as_deref(), &[]).saves().join(WELCOME));
        welcome
    })
}

/// What is wrong with an option, for a front end in which options have no dashes and there is no `--help`.
pub fn option_mistake(error: &clap::Error) -> String {
    let text = error.render().to_string();
    text.split("\n\n").next().unwrap_or_default().trim().trim_start_matches("error: ").replace("'--", "'")
}

fn split_assignment<'a>(text: &'a str, example: &str) -> Result<(String, &'a str), String> {
    match text.rsplit_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().to_owned(), value)),
        _ => Err(format!("expected a name and a number, such as {example}")),
    }
}

/// A name, and all that follows the first `=`.
fn split_name(text: &str) -> Option<(String, &str)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_- .".contains(it));
    let (name, rest) = text.split_once('=').filter(|(_, rest)| !rest.trim().is_empty() && !rest.starts_with('='))?;
    is_name(name.trim()).then(|| (name.trim().to_owned(), rest.trim()))
}

/// `NAME=FILE`.
pub fn parse_field(text: &str) -> Result<(String, PathBuf), String> {
    let (name, file) = split_name(text).ok_or("expected a field's name and a file, such as u=start.csv")?;
    Ok((name, file.into()))
}

fn parse_measure(text: &str) -> Result<(String, String), String> {
    let (name, formula) = split_name(text).ok_or("expected a name and a formula, such as live=count(1)")?;
    Ok((name, formula.to_owned()))
}

fn parse_spawn(text: &str) -> Result<(String, usize), String> {
    let (name, count) = split_assignment(text, "sheep=100")?;
    Ok((name, parse_count(count)?.try_into().unwrap_or(usize::MAX)))
}

/// `NAME=VALUE`.
pub fn parse_setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) = split_assignment(text, "growth=0.02")?;
    Ok((name, parse_real(value)?))
}
