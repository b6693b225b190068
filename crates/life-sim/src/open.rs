//! From the world options of the command line to a world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_agents::Population;
use life_core::{Border, EngineChoice, EngineOptions, Rect, Topology};
use life_formats::PatternFile;
use life_model::{FrozenWorld, Model, StateMatch, World};
use life_rules::{Compiled, is_rulestring, split_grid};
use life_source::{Diagnostic, Source};

use crate::border::{self, BorderChoice, DEFAULT_SIZE};
use crate::document::{Content, Document};
use crate::kind::Kind;
use crate::library::{FoundRule, Library, RuleText, embedded};
use crate::list::List;
use crate::notice::{failure, restated};
use crate::roster::Roster;
use crate::run::{About, Checkpoint, Origins, Run};
use crate::snapshot::Held;

/// The rule of the demonstration, and of a new world for which none is named.
const DEFAULT_RULE: &str = "conway";

/// How to make a world. With no file, size or density, it is the start that the rule suggests.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WorldOptions {
    /// A pattern, a snapshot or a model; `-` is standard input.
    pub file: Option<PathBuf>,
    /// A rulestring, a rule's name or a rule file. It overrides the file's rule.
    pub rule: Option<String>,
    /// More folders in which to look for named rules.
    pub rule_dirs: Vec<PathBuf>,
    /// A width and a height. The world loops unless `border` or a model says otherwise.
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
    /// A list of agents to place.
    pub agents: Option<PathBuf>,
    /// Values for the rule's parameters, and for a species' as `sheep.NAME`.
    pub set: Vec<(String, f64)>,
    /// Which engine steps.
    pub engine: Option<EngineChoice>,
    /// The most threads to use.
    pub threads: Option<usize>,
    /// The folder that holds `config/`, `rules/`, `models/`, `agents/` and `saves/`.
    pub home: Option<PathBuf>,
    /// Fields, each with a CSV file, an array or a picture that is laid over its centre after any setup.
    pub fields: Vec<(String, PathBuf)>,
    /// More measures, each a name and a formula.
    pub measures: Vec<(String, String)>,
    /// More conditions, any of which stops the run.
    pub stop: Vec<String>,
    /// A pattern, a snapshot or a model that is in no file. It takes the place of `file`.
    pub text: Option<Source>,
    /// A rule that is in no file. It takes the place of `rule`.
    pub rule_text: Option<Source>,
}

impl WorldOptions {
    /// If the file or the text is a rule, and no other rule is given, the options that ask for that rule.
    pub fn as_rule(&self) -> Option<Self> {
        let mut options = Self { file: None, text: None, ..self.clone() };
        match (&self.text, self.file.as_deref()) {
            _ if self.has_rule() => return None,
            (Some(text), _) if Kind::of(text, Path::new("")) == Kind::Rule => options.rule_text = Some(text.clone()),
            (None, Some(file)) if Library::new(self.home.as_deref(), &self.rule_dirs).has_only_rule(file) => {
                options.rule = Some(file.to_str()?.to_owned());
            }
            _ => return None,
        }
        Some(options)
    }

    const fn has_rule(&self) -> bool {
        self.rule.is_some() || self.rule_text.is_some()
    }
}

/// A seed chosen at random, short enough to type.
pub fn fresh_seed() -> u64 {
    life_host::random() % 1_000_000_000
}

/// Makes the cells, the rule, the border and the species. Parameters and agents are then set by commands.
pub(crate) struct Opener<'a> {
    pub(crate) options: &'a WorldOptions,
    pub(crate) library: &'a Library,
    pub(crate) engine: EngineOptions,
    /// The rule of a whole world whose file names none, if not Conway's.
    pub(crate) board_rule: Option<FoundRule>,
    /// The agents that will be placed.
    pub(crate) list: Option<&'a List<'a>>,
    pub(crate) warnings: &'a mut Vec<Diagnostic>,
}

impl Opener<'_> {
    pub(crate) fn open(mut self, document: Option<Document>) -> Result<Run, Diagnostic> {
        let Some(Document { name, folder, content }) = document else {
            let chosen = self.chosen_rule(None)?;
            self.warnings.extend(chosen.as_ref().and_then(|(found, _)| dropped_start(&found.rule, self.options)));
            let (found, grid) = chosen.map_or_else(|| self.library.load_rule(DEFAULT_RULE, None), Ok)?;
            let mut origins = Origins::of_rule(found.file);
            let population = self.enrol(&Population::new(), None, &mut origins)?;
            return self.new_world((found.rule, population), grid, None, origins);
        };
        let (library, rule, beside) = (self.library, self.options.rule.as_deref(), folder.as_deref());
        let in_file = |error: Diagnostic| if error.file().is_none() { error.in_file(&name) } else { error };
        match content {
            Content::Pattern(file) => {
                let chosen = match rule.filter(|_| self.options.rule_text.is_none()) {
                    Some(text) => Some(library.rule_in_place_of(text, &file.metadata.embedded_rules, beside)?),
                    None => self.chosen_rule(beside)?,
                };
                let mut start = self.pattern_world(*file, chosen, beside, &name).map_err(in_file)?;
                let model = start.world.rule().model().map(Model::parse).transpose()?;
                let folder = start.origins.model_file.as_deref().and_then(Path::parent).map(Path::to_owned);
                let model = model.as_ref().map(|model| (model, folder.as_deref()));
                let population = self.enrol(&Population::new(), model, &mut start.origins)?;
                self.finish(Checkpoint::new(start.world.with_population(population), start.origins)).map_err(in_file)
            }
            Content::Snapshot(saved) => {
                let (saved, held) = *saved;
                let start = self.snapshot_world(saved, self.chosen_rule(beside)?).map_err(in_file)?;
                self.resume(start, &held, &name)
            }
            Content::Model(model, file) => {
                let (text, grid) = self.chosen_text(beside)?.unzip();
                let found = library.rule_of(&model, text, beside)?;
                self.warnings.extend(self.options.random.and_then(|_| dropped_start(&found.rule, self.options)));
                let mut origins = Origins::of_rule(found.file);
                (origins.model_file, origins.about) = (file, Arc::new(About::of_model(&model)));
                let population = self.enrol(&Population::new(), Some((&model, beside)), &mut origins)?;
                self.new_world((found.rule, population), grid.flatten(), Some(&model), origins).map_err(in_file)
            }
        }
    }

    /// The text of the rule that the options ask for, and the world that its grid suffix names.
    fn chosen_text(&self, beside: Option<&Path>) -> Result<Option<(RuleText, Option<Topology>)>, Diagnostic> {
        match &self.options.rule_text {
            Some(text) => Ok(Some((RuleText::new(text.clone(), None), None))),
            None => self.options.rule.as_deref().map(|name| self.library.find_rule(name, beside)).transpose(),
        }
    }

    fn chosen_rule(&self, beside: Option<&Path>) -> Result<Option<(FoundRule, Option<Topology>)>, Diagnostic> {
        self.chosen_text(beside)?.map(|(text, grid)| Ok((text.compile()?, grid))).transpose()
    }

    /// Adds the species of a model that lies in a folder, and then those of the options, since their order is part of
    /// the run. They get their parameters here, which a setup may read. A mistake in those is reported later.
    fn enrol(
        &mut self,
        population: &Population,
        model: Option<(&Model, Option<&Path>)>,
        origins: &mut Origins,
    ) -> Result<Population, Diagnostic> {
        let (mut roster, options, library) = (Roster::of(population, origins), self.options, self.library);
        model.map_or(Ok(()), |(model, folder)| roster.follow_model((None, model), folder, library))?;
        options.species.iter().try_for_each(|name| roster.load(name, library).map(drop))?;
        options.spawn.iter().try_for_each(|(name, _)| roster.find_or_load(name, library).map(drop))?;
        self.list.map_or(Ok(()), |list| list.enrol(&mut roster, library))?;
        for (name, value) in &options.set {
            if let Some((place, name)) = name.split_once('.').and_then(|it| Some((roster.find(it.0)?, it.1))) {
                let _ = roster.members[place].species.set(name, *value);
            }
        }
        let population = roster.add_to(population.clone())?;
        roster.settle(origins, self.warnings);
        Ok(population)
    }

    /// Makes the world of a snapshot, whose texts are at fault if they do not bind and the options have added none.
    fn resume(&mut self, mut start: Checkpoint, held: &Held, name: &str) -> Result<Run, Diagnostic> {
        let own = start.world.population().species().len();
        let population = self.enrol(start.world.population(), None, &mut start.origins)?;
        let is_as_saved = !self.options.has_rule() && self.options.species.is_empty();
        let is_alone = is_as_saved && population.species().len() == own;
        let in_snapshot = |error: Diagnostic| match error.file().zip(error.line()) {
            Some((file, line)) if is_alone && file != name => restated(&error, |cause| {
                failure(format!("in the embedded {file}, on line {line} of its text: {cause}"))
            })
            .in_file(name),
            _ if error.file().is_none() => error.in_file(name),
            _ => error,
        };
        let run = self.finish(Checkpoint::new(start.world.with_population(population), start.origins));
        let run = run.map_err(in_snapshot)?;
        if is_as_saved {
            held.check(run.world.population(), own)?;
        }
        Ok(run)
    }

    fn finish(&mut self, start: Checkpoint) -> Result<Run, Diagnostic> {
        let mut run = Run::new(&start, self.engine, self.warnings)?;
        drop(start);
        self.warnings.extend_from_slice(run.world.rule().warnings());
        if let Some(density) = self.options.random {
            run.world.add_random_cells(self.area(run.world.topology()), density)?;
        }
        Ok(run)
    }

    fn area(&self, topology: Topology) -> Rect {
        border::whole_area(topology, self.options.size.unwrap_or(DEFAULT_SIZE))
    }

    fn new_world(
        &mut self,
        (rule, population): (Compiled, Population),
        grid: Option<Topology>,
        model: Option<&Model>,
        origins: Origins,
    ) -> Result<Run, Diagnostic> {
        let suggested = grid.map_or_else(|| border::suggested_topology(&rule, model), Ok)?;
        let topology = self.topology(suggested, model.is_some(), || None)?;
        let (area, memory) = (self.area(topology), self.engine.memory);
        let mut start = FrozenWorld::new(self.adjusted(rule), topology, self.seed()).with_population(population);
        let world = match self.options.random {
            Some(_) if start.rule().format() == 1 && model.is_none() => {
                return self.finish(Checkpoint::new(start, origins));
            }
            Some(density) => {
                let mut world =
                    World::new(&start.with_random_cells(area, density, memory)?, self.engine, self.warnings)?;
                world.run_setup().map(|()| world)?
            }
            None => {
                if self.options.size.is_none() || model.is_some() {
                    start = start.with_suggested_cells(area, memory)?;
                }
                World::started(&start, self.engine, self.warnings)?
            }
        };
        self.warnings.extend_from_slice(world.rule().warnings());
        Ok(Run::of(world, origins))
    }

    /// The rule with the parameters that the options set, since its start may read them. Those that it cannot take
    /// are left to the commands that follow, which set a species' or report the mistake.
    fn adjusted(&self, rule: Compiled) -> Compiled {
        let values = self.options.set.iter().filter(|_| rule.format() > 1);
        values.fold(rule.clone(), |rule, (name, value)| rule.with_params([(name, *value)]).unwrap_or(rule))
    }

    fn pattern_world(
        &mut self,
        mut file: PatternFile,
        chosen: Option<(FoundRule, Option<Topology>)>,
        folder: Option<&Path>,
        name: &str,
    ) -> Result<Checkpoint, Diagnostic> {
        self.warnings.append(&mut file.warnings);
        let header =
            file.metadata.rule.as_deref().map(split_grid).transpose().map_err(|error| from_header(&error, name))?;
        let implied = header.and_then(|(_, grid)| grid).or(file.metadata.topology);
        let (named, embedded) =
            (header.map(|(rule, _)| rule).filter(|rule| !rule.is_empty()), &file.metadata.embedded_rules);
        let (found, grid, model_file) = if let Some((found, grid)) = chosen {
            // Between a History rule and a plain one, what is alive stays alive. The file's own rule need not exist.
            let own = (file.pattern.highest_state() > 1)
                .then(|| self.library.rule_of_pattern(named, embedded, folder).ok())
                .flatten()
                .flatten();
            if let Some(states) = own.and_then(|(own, _)| own.rule.conversion_to(&found.rule)) {
                file.pattern =
                    file.pattern.map_states(|state| states.get(usize::from(state)).copied().unwrap_or(state));
            }
            (found, grid, None)
        } else {
            let is_in_header = |error: &Diagnostic| named.is_some_and(is_rulestring) && error.file() == Some("rule");
            let found = self.library.rule_of_pattern(named, embedded, folder);
            let found = found.map_err(|error| if is_in_header(&error) { from_header(&error, name) } else { error })?;
            self.warnings.extend(named.and_then(|named| embedded::unused(embedded, named)));
            let (found, model_file) = found.unwrap_or_else(|| {
                let board_rule = self.board_rule.take().filter(|_| file.metadata.topology.is_some());
                (board_rule.unwrap_or_else(|| FoundRule { rule: Compiled::conway(), file: None }), None)
            });
            (found, None, model_file)
        };
        let implied = grid.or(implied).unwrap_or(Topology::UNBOUNDED);
        let topology = match self.options.margin {
            Some(margin) => board_around(&mut file, implied, margin)?,
            None if file.positioned => self.topology(implied, false, || file.pattern.bounds())?,
            None => {
                self.topology(implied, false, || file.pattern.bounds().map(|all| Rect::centred(all.width, all.height)))?
            }
        };
        let mut origins = Origins::of_rule(found.file);
        (origins.model_file, origins.about) = (model_file, Arc::new(About::of(&file.metadata)));
        let world = FrozenWorld::new(self.adjusted(found.rule), implied, self.seed());
        let world = world.with_generation(file.metadata.generation);
        self.warnings.extend(world.other_meaning_in(topology).filter(|_| !self.options.has_rule()));
        let world = world.with_topology(topology);
        Ok(Checkpoint::new(world.with_cells(file.into_pattern(&topology)), origins))
    }

    fn snapshot_world(
        &mut self,
        Checkpoint { mut world, mut origins, .. }: Checkpoint,
        chosen: Option<(FoundRule, Option<Topology>)>,
    ) -> Result<Checkpoint, Diagnostic> {
        let mut implied = world.topology();
        if let Some((found, grid)) = chosen {
            world = world.with_rule(
                self.adjusted(found.rule),
                StateMatch::ByNameOrNumber,
                self.engine.memory,
                self.warnings,
            )?;
            (origins.rule_file, origins.model_file, implied) = (found.file, None, grid.unwrap_or(implied));
        } else {
            let rule = self.adjusted(world.rule().clone());
            world = world.with_rule(rule, StateMatch::ByName, self.engine.memory, self.warnings)?;
        }
        let topology = self.topology(implied, world.rule().model().is_some(), || world.bounds())?;
        self.warnings.extend(world.other_meaning_in(topology));
        let seed = self.options.seed.unwrap_or(world.seed());
        Ok(Checkpoint::new(world.with_topology(topology).with_seed(seed), origins))
    }

    fn topology(
        &mut self,
        implied: Topology,
        keeps_border: bool,
        contents: impl FnOnce() -> Option<Rect>,
    ) -> Result<Topology, Diagnostic> {
        match (self.options.size, self.options.border) {
            (Some(size), Some(border)) => border::shaped(size, border),
            (Some(size), None) if keeps_border && !implied.is_finite() => border::shaped(size, BorderChoice::None),
            (Some((width, height)), None) if keeps_border => {
                Topology::bounded(width, height, implied.border()).map_err(failure)
            }
            (Some(size), None) => {
                self.warnings.extend(dropped_border(implied));
                border::shaped(size, BorderChoice::Loop)
            }
            (None, Some(border)) => border::bordered(implied, border, DEFAULT_SIZE, contents()),
            (None, None) => Ok(implied),
        }
    }

    fn seed(&self) -> u64 {
        self.options.seed.unwrap_or_else(fresh_seed)
    }
}

/// Says so if a size without a border makes a world loop that had another border.
fn dropped_border(implied: Topology) -> Option<Diagnostic> {
    let (kind, help) = match implied.border() {
        _ if implied == Topology::UNBOUNDED => return None,
        Border::Loop => return None,
        Border::Closed => ("closed", "add `--border closed` to keep it, or `--border loop` to say that this is meant"),
        _ => ("twisted or shifted", "to keep it, give the size in the rule's grid suffix instead"),
    };
    Some(Diagnostic::warning(format!("`--size` makes the world loop, in place of its {kind} border")).with_help(help))
}

/// Says so if the options leave out starting cells that the rule has.
fn dropped_start(rule: &Compiled, options: &WorldOptions) -> Option<Diagnostic> {
    let start = rule.start()?;
    let (is_drawn, is_random) = (!start.cells.is_empty(), start.densities.iter().skip(1).any(|&share| share > 0.0));
    let is_computed = !start.fields.is_empty() || rule.rule().program().is_some_and(|program| program.start.is_some());
    let (option, help) = match (options.random, options.size) {
        (Some(_), _) if is_drawn => ("--random", "without `--random` and `--size`, the world starts as the rule says"),
        (Some(_), _) if is_computed => ("--random", "without it, the world starts as the rule says"),
        (None, Some(_)) if is_drawn || is_random => {
            ("--size", "add `--random DENSITY`, or leave out `--size` to start as the rule says")
        }
        _ => return None,
    };
    Some(Diagnostic::warning(format!("`{option}` leaves out the rule's starting cells")).with_help(help))
}

/// An error in a header's rule, whose own place is within the rule's text and not the file.
fn from_header(error: &Diagnostic, name: &str) -> Diagnostic {
    restated(error, |cause| failure(format!("cannot use the rule in the file's header: {cause}")).in_file(name))
}

fn board_around(file: &mut PatternFile, implied: Topology, margin: u32) -> Result<Topology, Diagnostic> {
    let size = border::size_of(implied).unwrap_or_else(|| {
        file.positioned = false;
        let board = file.frame.grown(margin);
        let side = |length: u64| u32::try_from(length).unwrap_or(u32::MAX);
        (side(board.width), side(board.height))
    });
    border::shaped(size, BorderChoice::Loop)
}
