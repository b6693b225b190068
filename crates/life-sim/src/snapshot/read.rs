//! From a snapshot's text to a checkpoint.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use life_agents::{Population, SavedPopulation, Species};
use life_core::Topology;
use life_model::FrozenWorld;
use life_rules::{Compiled, split_grid};
use life_source::{Diagnostic, Place, Source, terminal_safe};
use serde::Deserialize;

use super::VERSION;
use crate::border::{self, BorderChoice};
use crate::library::{FoundRule, Library};
use crate::notice::failure;
use crate::run::{About, Checkpoint, Origins};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Snapshot {
    #[serde(default, rename = "version")]
    _version: u32,
    generation: u64,
    seed: u64,
    border: Shape,
    name: Option<String>,
    author: Option<String>,
    #[serde(default)]
    comments: Vec<String>,
    rule: Definition,
    #[serde(default)]
    species: Vec<Definition>,
    cells: String,
    #[serde(default)]
    agents: SavedPopulation,
}

#[derive(Deserialize)]
enum Shape {
    Unbounded,
    Closed(u32, u32),
    Loop(u32, u32),
    /// Golly's suffix.
    Grid(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    file: Option<String>,
    #[serde(default)]
    parameters: BTreeMap<String, f64>,
    text: String,
}

pub(crate) fn read(source: &Source, library: &Library) -> Result<Checkpoint, Diagnostic> {
    source.check_version(VERSION)?;
    let snapshot: Snapshot = source.parse().map_err(|error| suspect_truncation(source, error))?;
    let root = source.root();
    let topology = snapshot.border.topology().map_err(within(root.field("border"), "the border"))?;
    let FoundRule { rule, file } =
        snapshot.rule.rule(library).map_err(within(root.field("rule"), "the embedded rule"))?;
    let (mut population, mut origins) = (Population::new(), Origins::of_rule(file));
    for (index, definition) in snapshot.species.iter().enumerate() {
        let added = definition.species(library).and_then(|(species, file)| {
            origins.set_species_file(species.name(), file);
            population.add_species(species).map_err(failure)
        });
        added.map_err(within(root.field("species").index(index), "an embedded species"))?;
    }
    let restored = population.restore(&snapshot.agents, topology);
    restored.map_err(|error| root.field("agents").key().error(error.to_string()))?;
    let cells =
        life_formats::read("cells", snapshot.cells.as_bytes()).map_err(within(root.field("cells"), "the cells"))?;
    let safe = |text: String| terminal_safe(&text).into_owned();
    let comments = snapshot.comments.into_iter().map(safe).collect();
    origins.about = Arc::new(About { name: snapshot.name.map(safe), author: snapshot.author.map(safe), comments });
    let world = FrozenWorld::new(rule, topology, snapshot.seed).with_generation(snapshot.generation);
    Ok(Checkpoint { world: world.with_cells(cells.into_pattern(&topology)).with_population(population), origins })
}

/// A cut usually ends inside a bracket or an embedded text, and its last word may look like a misspelling.
fn suspect_truncation(source: &Source, error: Diagnostic) -> Diagnostic {
    let is_unclosed = !source.text().trim_end().ends_with(')') || error.message().contains("end of string");
    if is_unclosed { error.with_help("the snapshot may have been cut short; copy or save it again") } else { error }
}

/// Restates an error in some embedded text as one in the snapshot.
fn within(place: Place<'_>, what: &'static str) -> impl FnOnce(Diagnostic) -> Diagnostic {
    move |inner| {
        let line = inner.line().map(|line| format!(", on line {line} of its text")).unwrap_or_default();
        let outer = place.error(format!("in {what}{line}: {}", inner.message()));
        inner.help().into_iter().fold(outer, Diagnostic::with_help)
    }
}

impl Shape {
    fn topology(&self) -> Result<Topology, Diagnostic> {
        match self {
            Self::Unbounded => Ok(Topology::UNBOUNDED),
            Self::Closed(width, height) => border::shaped((*width, *height), BorderChoice::Closed),
            Self::Loop(width, height) => border::shaped((*width, *height), BorderChoice::Loop),
            Self::Grid(suffix) => Ok(split_grid(&format!("Life:{suffix}"))?.1.unwrap_or(Topology::UNBOUNDED)),
        }
    }
}

impl Definition {
    fn source(&self, library: &Library) -> (Source, Option<PathBuf>) {
        let file = self.file.as_deref().map(|name| library.at_home(name));
        (Source::new(file.as_deref().map_or_else(|| "rule".to_owned(), |file| library.label(file)), &self.text), file)
    }

    fn rule(&self, library: &Library) -> Result<FoundRule, Diagnostic> {
        let (source, file) = self.source(library);
        let rule = Compiled::from_source(&source)?.with_params(self.parameters.clone())?;
        Ok(FoundRule { rule, file })
    }

    fn species(&self, library: &Library) -> Result<(Species, Option<PathBuf>), Diagnostic> {
        let (source, file) = self.source(library);
        let mut species = Species::parse(&source)?;
        self.parameters.iter().try_for_each(|(name, value)| species.set(name, *value))?;
        Ok((species, file))
    }
}
