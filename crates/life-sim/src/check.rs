//! Validating a file of any kind.

use std::path::Path;

use life_agents::Species;
use life_core::Topology;
use life_formats::AgentList;
use life_rules::{Compiled, grid_suffix, is_rule_file};
use life_source::{Diagnostic, MAX_SOURCE_BYTES, Source};

use crate::document::{Content, Raw};
use crate::notice::counted;
use crate::open::Opener;
use crate::settings::Store;
use crate::snapshot::is_snapshot;
use crate::world::World;
use crate::{About, Library, Notice, Settings, WorldOptions};

/// What a file that passed its check holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// Its kind and its content, in one line that is safe to print on a terminal.
    pub summary: String,
    /// A pattern's or a snapshot's name, author and comments.
    pub about: About,
    /// What is allowed but probably not meant.
    pub warnings: Vec<Notice>,
    /// How many of a rule's embedded examples fail. Each is among the warnings, and the rule runs all the same.
    pub failed_examples: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Rule,
    Species,
    Settings,
    AgentList,
    World,
}

/// Checks a rule, a species, settings, an agent list, a pattern or a snapshot, whichever the file holds.
pub fn check(path: &Path, library: &Library) -> Result<Checked, Diagnostic> {
    let raw = Raw::read(path, library)?;
    if raw.bytes.len() as u64 > MAX_SOURCE_BYTES && !AgentList::recognises(raw.head()) {
        return check_world(raw, library);
    }
    let source = Source::from_bytes(&raw.name, &raw.bytes);
    let checked = |summary: String, warnings: &[Diagnostic]| Checked {
        summary: life_source::terminal_safe(&summary).into_owned(),
        warnings: warnings.iter().cloned().map(Notice::from).collect(),
        ..Checked::default()
    };
    match kind_of(&source, path) {
        Kind::Rule => Compiled::from_source(&source).map(|rule| Checked {
            failed_examples: rule.failed_examples(),
            ..checked(describe_rule(&rule), rule.warnings())
        }),
        Kind::Species => {
            Species::parse(&source).map(|kind| checked(format!("species {}", kind.name()), kind.warnings()))
        }
        Kind::Settings => Settings::check(&source).map(|()| checked("settings".to_owned(), &[])),
        Kind::AgentList => AgentList::read(&raw.name, &raw.bytes).map(|AgentList { sheep, wolves }| {
            checked(format!("agent list, {}", counted((sheep.len() + wolves.len()) as u128, "agent")), &[])
        }),
        Kind::World => check_world(raw, library),
    }
}

/// What a file defines, if its content shows it to be a rule, a species or settings.
pub(crate) fn definition_at(path: &Path) -> Option<&'static str> {
    let source = path.is_file().then(|| Source::read(path).ok())??;
    match &source {
        source if source.syntax().is_none() || is_snapshot(source) => None,
        source if is_rule_file(source) => Some("rule"),
        source if Species::is_species_file(source) => Some("species"),
        source => Settings::is_settings_file(source).then_some("settings"),
    }
}

fn kind_of(source: &Source, path: &Path) -> Kind {
    let is_definition = source.syntax().is_some() && !source.text().trim_start().starts_with("[M2]");
    let is_in = |folder: &str| path.parent().is_some_and(|parent| parent.ends_with(folder));
    match source {
        _ if is_definition && is_snapshot(source) => Kind::World,
        _ if is_rule_file(source) => Kind::Rule,
        _ if !is_definition && AgentList::recognises(source.text().as_bytes()) => Kind::AgentList,
        _ if !is_definition => Kind::World,
        _ if Species::is_species_file(source) => Kind::Species,
        _ if Settings::is_settings_file(source) => Kind::Settings,
        // Too little of it is left to tell by content.
        _ if is_in("agents") => Kind::Species,
        _ if is_in("config") || path.file_stem().is_some_and(|stem| stem == "settings") => Kind::Settings,
        _ if is_in("saves") => Kind::World,
        _ => Kind::Rule,
    }
}

fn describe_rule(rule: &Compiled) -> String {
    let spelling = rule.rulestring().filter(|text| *text != rule.name()).map(|text| format!(" ({text})"));
    format!("rule {}{}, {}", rule.name(), spelling.unwrap_or_default(), counted(rule.states().len() as u128, "state"))
}

fn check_world(raw: Raw, library: &Library) -> Result<Checked, Diagnostic> {
    let document = raw.parse(library)?;
    let kind = match &document.content {
        // Such a file is opened with `--rule`, so there is no rule to hold it to.
        Content::Pattern(file) if file.metadata.rule.is_none() && file.pattern.highest_state() > 1 => {
            let (cells, states) =
                (counted(file.pattern.population(), "cell"), u16::from(file.pattern.highest_state()) + 1);
            let summary = format!("{} pattern, {cells}, for a rule of {states} states or more", file.format);
            let warnings = file.warnings.iter().cloned().map(Notice::from).collect();
            return Ok(Checked { summary, about: About::of(&file.metadata), warnings, failed_examples: 0 });
        }
        Content::Pattern(file) => format!("{} pattern", file.format),
        Content::Snapshot(_) => "snapshot".to_owned(),
    };
    let engine = Store::load(library, &mut Vec::new()).settings().engine_options()?;
    let (options, mut warnings) = (WorldOptions::default(), Vec::new());
    let opener = Opener { options: &options, library, engine, board_rule: None, notices: &mut warnings };
    let world = opener.open(Some(document))?;
    let summary = life_source::terminal_safe(&format!("{kind}, {}", describe_world(&world))).into_owned();
    Ok(Checked { summary, about: About::clone(&world.about), warnings, failed_examples: 0 })
}

fn describe_world(world: &World) -> String {
    let (universe, agents) = (&world.universe, world.fauna.population.len() as u128);
    let topology = universe.topology();
    let parts = [
        Some(counted(universe.population(), "cell")),
        universe.bounds().map(|bounds| format!("{}x{}", bounds.width, bounds.height)),
        (agents > 0).then(|| counted(agents, "agent")),
        Some(format!("rule {}", world.law.header_name())),
        (topology != Topology::UNBOUNDED).then(|| format!("grid {}", grid_suffix(&topology).trim_start_matches(':'))),
        (world.generation() > 0).then(|| format!("generation {}", world.generation())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
