//! From a checkpoint to a snapshot's text.
//!
//! The text is laid out here rather than by `ron`, so that equal states give equal bytes in every release.

use std::fmt::{self, Write};
use std::path::Path;

use life_agents::{SavedAgent, SavedPopulation};
use life_core::{Border, Topology};
use life_rules::Param;
use life_source::{Diagnostic, Source};

use super::VERSION;
use crate::border;
use crate::library::Library;
use crate::notice::failure;
use crate::run::{About, Checkpoint};

pub(crate) fn write(checkpoint: &Checkpoint, library: &Library) -> Result<String, Diagnostic> {
    let cells = life_formats::to_text(&checkpoint.world.cells().to_pattern()).map_err(failure)?;
    let mut writer = Writer { out: String::with_capacity(cells.len() + 4096), library };
    writer.snapshot(checkpoint, &cells).map_err(failure)?;
    Ok(writer.out)
}

struct Writer<'a> {
    out: String,
    library: &'a Library,
}

impl Writer<'_> {
    fn snapshot(&mut self, Checkpoint { world, origins }: &Checkpoint, cells: &str) -> fmt::Result {
        let (generation, seed, population) = (world.generation(), world.seed(), world.population());
        writeln!(self.out, "// A snapshot of a world. Open it with `life FILE`.\n(")?;
        writeln!(self.out, "  version: {VERSION},\n  generation: {generation},\n  seed: {seed},")?;
        writeln!(self.out, "  border: {},", shape(world.topology()))?;
        self.about(&origins.about)?;
        write!(self.out, "  rule: ")?;
        self.definition(origins.rule_file.as_deref(), world.rule().params(), world.rule().source())?;
        writeln!(self.out, ",")?;
        if population.species().len() > 0 {
            write!(self.out, "  species: [")?;
            for (index, species) in population.species().enumerate() {
                self.out += if index == 0 { "" } else { ", " };
                self.definition(origins.species_file(species), species.params(), species.source())?;
            }
            writeln!(self.out, "],")?;
        }
        writeln!(self.out, "  cells: {},", Raw(cells))?;
        self.agents(&population.save())?;
        writeln!(self.out, ")")
    }

    fn about(&mut self, About { name, author, comments }: &About) -> fmt::Result {
        for (field, text) in [("name", name), ("author", author)] {
            text.iter().try_for_each(|text| writeln!(self.out, "  {field}: {},", Quoted(text)))?;
        }
        if !comments.is_empty() {
            writeln!(self.out, "  comments: [")?;
            comments.iter().try_for_each(|comment| writeln!(self.out, "    {},", Quoted(comment)))?;
            writeln!(self.out, "  ],")?;
        }
        Ok(())
    }

    fn definition(&mut self, file: Option<&Path>, params: &[Param], source: &Source) -> fmt::Result {
        writeln!(self.out, "(")?;
        if let Some(file) = file {
            writeln!(self.out, "    file: {},", Quoted(&self.library.portable_name(file)))?;
        }
        if !params.is_empty() {
            writeln!(self.out, "    parameters: {{")?;
            for Param { name, value, .. } in params {
                writeln!(self.out, "      {}: {value:?},", Quoted(name))?;
            }
            writeln!(self.out, "    }},")?;
        }
        write!(self.out, "    text: {},\n  )", Raw(source.text()))
    }

    fn agents(&mut self, saved: &SavedPopulation) -> fmt::Result {
        if *saved == SavedPopulation::default() {
            return Ok(());
        }
        writeln!(self.out, "  // Each agent is (id, x, y, energy, age, heading, memory).")?;
        writeln!(self.out, "  agents: (next_id: {}, herds: [", saved.next_id)?;
        for herd in &saved.herds {
            writeln!(self.out, "    (species: {}, agents: [", Quoted(&herd.species))?;
            for SavedAgent(id, x, y, energy, age, heading, memory) in &herd.agents {
                writeln!(self.out, "      ({id}, {x}, {y}, {energy:?}, {age}, {heading:?}, {memory}),")?;
            }
            writeln!(self.out, "    ]),")?;
        }
        writeln!(self.out, "  ]),")
    }
}

fn shape(topology: Topology) -> String {
    match (border::size_of(topology), topology.border()) {
        _ if topology == Topology::UNBOUNDED => "Unbounded".to_owned(),
        (Some((width, height)), Border::Closed) => format!("Closed({width}, {height})"),
        (Some((width, height)), Border::Loop) => format!("Loop({width}, {height})"),
        _ => format!("Grid({})", Quoted(life_rules::grid_suffix(&topology).trim_start_matches(':'))),
    }
}

/// A short string. One that would need an escape is written raw, since `ron` is slow on escapes.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.contains(['"', '\\', '\n']) { Raw(self.0).fmt(f) } else { write!(f, "\"{}\"", self.0) }
    }
}

/// A raw string, with more `#` around it than follow any quote inside.
struct Raw<'a>(&'a str);

impl fmt::Display for Raw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hashes = |after_quote: &str| after_quote.bytes().take_while(|&byte| byte == b'#').count();
        let fence = "#".repeat(1 + self.0.split('"').skip(1).map(hashes).max().unwrap_or(0));
        write!(f, "r{fence}\"{}\"{fence}", self.0)
    }
}
