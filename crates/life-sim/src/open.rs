//! From the world options of the command line to a world.

use std::path::PathBuf;
use std::sync::Arc;

use life_core::{EngineChoice, EngineOptions, Rect, Topology};
use life_formats::PatternFile;
use life_rules::{Compiled, is_rulestring, split_grid};
use life_source::Diagnostic;

use crate::document::{Content, Document};
use crate::laws::Succession;
use crate::start::{self, DEFAULT_SIZE, fresh_seed};
use crate::world::{About, Law, Moment, World};
use crate::{BorderChoice, Library, Notice};

/// The rule of the demonstration, and of a new world for which none is named.
const DEFAULT_RULE: &str = "conway";

/// How to make a world. With no file, size or density, it is the start that the rule suggests.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WorldOptions {
    /// A pattern or a snapshot; `-` is standard input.
    pub file: Option<PathBuf>,
    /// A rulestring, a rule's name or a rule file. It overrides the file's rule.
    pub rule: Option<String>,
    /// More folders in which to look for named rules.
    pub rule_dirs: Vec<PathBuf>,
    /// A width and a height. The world loops unless `border` says otherwise.
    pub size: Option<(u32, u32)>,
    /// Overrides the border that the file implies.
    pub border: Option<BorderChoice>,
    /// Puts a pattern on a looping world that has this margin around it, or the size that its file gives.
    pub margin: Option<u32>,
    /// Fills the world at random, with this share of live cells.
    pub random: Option<f64>,
    /// The run's seed; by default a snapshot's own, or one chosen at random.
    pub seed: Option<u64>,
    /// Species to load, by name or file.
    pub species: Vec<String>,
    /// How many agents of each species to scatter.
    pub spawn: Vec<(String, usize)>,
    /// A classic list of agents to place.
    pub agents: Option<PathBuf>,
    /// Values for the rule's parameters, and for a species' as `sheep.NAME`.
    pub set: Vec<(String, f64)>,
    /// Which engine steps.
    pub engine: Option<EngineChoice>,
    /// The most threads to use.
    pub threads: Option<usize>,
    /// The folder that holds `config/`, `rules/`, `agents/` and `saves/`.
    pub home: Option<PathBuf>,
}

/// Makes the cells, the rule and the border. Parameters and agents are then set by commands.
pub(crate) struct Opener<'a> {
    pub(crate) options: &'a WorldOptions,
    pub(crate) library: &'a Library,
    pub(crate) engine: EngineOptions,
    /// The rule of a whole world whose file names none, if not Conway's.
    pub(crate) board_rule: Option<Law>,
    pub(crate) notices: &'a mut Vec<Notice>,
}

impl Opener<'_> {
    pub(crate) fn open(mut self, document: Option<Document>) -> Result<World, Diagnostic> {
        let folder = document.as_ref().and_then(|document| document.folder.as_deref());
        let chosen = self.options.rule.as_deref().map(|text| self.library.load_rule(text, folder)).transpose()?;
        let Some(Document { name, folder, content }) = document else {
            let moment = self.new_world(chosen)?;
            return self.finish(&moment);
        };
        let moment = match content {
            Content::Pattern(file) => self.pattern_world(file, chosen, folder, &name),
            Content::Snapshot(moment) => self.snapshot_world(moment, chosen),
        };
        let in_file = |error: Diagnostic| if error.file().is_none() { error.in_file(&name) } else { error };
        moment.and_then(|moment| self.finish(&moment)).map_err(in_file)
    }

    fn finish(&mut self, moment: &Moment) -> Result<World, Diagnostic> {
        let mut world = World::new(moment, self.engine, self.notices)?;
        self.notices.extend(moment.law.rule.warnings().iter().cloned().map(Notice::from));
        if let Some(density) = self.options.random {
            let area = start::field(moment.topology, self.options.size.unwrap_or(DEFAULT_SIZE));
            let cells = start::random_cells(&moment.law.rule, area, density, moment.seed, self.engine.memory)?;
            world.universe.paste(&cells).map_err(crate::world::world_failure)?;
        }
        Ok(world)
    }

    fn new_world(&mut self, chosen: Option<(Law, Option<Topology>)>) -> Result<Moment, Diagnostic> {
        let (law, grid) = chosen.map_or_else(|| self.library.load_rule(DEFAULT_RULE, None), Ok)?;
        let suggested = grid.map_or_else(|| start::suggested_topology(&law.rule), Ok)?;
        let topology = self.topology(suggested, || None)?;
        let mut moment = Moment::empty(law, topology, self.seed());
        if self.options.size.is_none() && self.options.random.is_none() {
            moment.cells = start::suggested_cells(&moment.law.rule, topology, moment.seed, self.engine.memory)?.into();
        }
        Ok(moment)
    }

    fn pattern_world(
        &mut self,
        mut file: PatternFile,
        chosen: Option<(Law, Option<Topology>)>,
        folder: Option<PathBuf>,
        name: &str,
    ) -> Result<Moment, Diagnostic> {
        self.notices.extend(file.warnings.drain(..).map(Notice::from));
        let header =
            file.metadata.rule.as_deref().map(split_grid).transpose().map_err(|error| from_header(&error, name))?;
        let implied = header.and_then(|(_, grid)| grid).or(file.metadata.topology);
        let (law, grid) = match (chosen, header.map(|(rule, _)| rule).filter(|rule| !rule.is_empty())) {
            (Some(chosen), _) => chosen,
            (None, Some(rule)) => {
                let is_in_header = |error: &Diagnostic| is_rulestring(rule) && error.file() == Some("rule");
                let law = self.library.rule_named(rule, folder.as_deref());
                (law.map_err(|error| if is_in_header(&error) { from_header(&error, name) } else { error })?, None)
            }
            (None, None) => {
                let board_rule = self.board_rule.take().filter(|_| file.metadata.topology.is_some());
                (board_rule.unwrap_or_else(|| Law { rule: Compiled::conway(), file: None }), None)
            }
        };
        let implied = grid.or(implied).unwrap_or(Topology::UNBOUNDED);
        let topology = match self.options.margin {
            Some(margin) => board_around(&mut file, implied, margin)?,
            None if file.positioned => self.topology(implied, || file.pattern.bounds())?,
            None => self.topology(implied, || file.pattern.bounds().map(|all| Rect::centred(all.width, all.height)))?,
        };
        let (generation, about) = (file.metadata.generation, Arc::new(About::of(&file.metadata)));
        Ok(Moment {
            cells: file.into_pattern(&topology),
            generation,
            about,
            ..Moment::empty(law, topology, self.seed())
        })
    }

    fn snapshot_world(
        &mut self,
        mut moment: Moment,
        chosen: Option<(Law, Option<Topology>)>,
    ) -> Result<Moment, Diagnostic> {
        if let Some((law, grid)) = chosen {
            moment.change_rule(law, Succession::OtherRule, self.engine.memory, self.notices)?;
            moment.topology = grid.unwrap_or(moment.topology);
        }
        let contents = || moment.cells.bounds().into_iter().chain(moment.fauna.population.bounds()).reduce(Rect::union);
        moment.topology = self.topology(moment.topology, contents)?;
        moment.seed = self.options.seed.unwrap_or(moment.seed);
        Ok(moment)
    }

    fn topology(&self, implied: Topology, contents: impl FnOnce() -> Option<Rect>) -> Result<Topology, Diagnostic> {
        match (self.options.size, self.options.border) {
            (Some(size), border) => start::shaped(size, border.unwrap_or(BorderChoice::Loop)),
            (None, Some(border)) => start::bordered(implied, border, DEFAULT_SIZE, contents()),
            (None, None) => Ok(implied),
        }
    }

    fn seed(&self) -> u64 {
        self.options.seed.unwrap_or_else(fresh_seed)
    }
}

/// An error in a header's rule, whose own place is within the rule's text and not the file.
fn from_header(error: &Diagnostic, name: &str) -> Diagnostic {
    let restated =
        Diagnostic::error(format!("the rule in the file's header is wrong: {}", error.message())).in_file(name);
    error.help().into_iter().fold(restated, Diagnostic::with_help)
}

fn board_around(file: &mut PatternFile, implied: Topology, margin: u32) -> Result<Topology, Diagnostic> {
    let size = start::size_of(implied).unwrap_or_else(|| {
        file.positioned = false;
        let board = file.frame.grown(margin);
        let side = |length: u64| u32::try_from(length).unwrap_or(u32::MAX);
        (side(board.width), side(board.height))
    });
    start::shaped(size, BorderChoice::Loop)
}
