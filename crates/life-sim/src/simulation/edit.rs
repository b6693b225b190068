//! What each command does.

use std::path::Path;

use life_core::{Border, Interrupt, Pattern, Point, Rect, State, Topology};
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::command::Effect;
use crate::document::Raw;
use crate::history::Direction;
use crate::laws::Succession;
use crate::notice::failure;
use crate::open::Opener;
use crate::world::{Law, Moment, left_outside, world_failure};
use crate::{BorderChoice, Command, Notice, WorldOptions, drawing, start};

impl Simulation {
    pub(super) fn execute(&mut self, command: Command) -> Result<(), Diagnostic> {
        let universe = &mut self.world.universe;
        match command {
            Command::SetCells(points, state) => drawing::set_cells(universe, points, state)?,
            Command::Stroke { from, to, brush, state } => drawing::stroke(universe, (from, to), brush, state)?,
            Command::NextState(at) => self.next_state(at),
            Command::Fill(area, state) => drawing::fill(universe, area, state)?,
            Command::ClearOutside(area) => drawing::clear_outside(universe, area),
            Command::FloodFill(at, state) => drawing::flood_fill(universe, at, state)?,
            Command::RandomFill { area, density, seed } => self.random_fill(area, density, seed)?,
            Command::Paste(cells) => {
                self.notices.extend(left_outside(universe.paste(&cells).map_err(world_failure)?.into(), "cell"));
            }
            Command::Clear => self.become_moment(&self.blank())?,
            Command::Randomize { density, seed } => self.randomize(density, seed)?,
            Command::ShowRule => self.show_rule()?,
            Command::Reset => self.reset()?,
            Command::Open(path) => self.open_file(&path)?,
            Command::SetRule(text) => {
                let (law, grid) = self.library.load_rule(&text, None)?;
                self.change_rule(law, grid, Succession::OtherRule)?;
            }
            Command::Set(name, value) => self.set_parameter(&name, value)?,
            Command::SetBorder(border) => self.set_border(border)?,
            Command::SetSize(width, height) => self.set_size(width, height)?,
            Command::SetTopology(topology) => self.set_topology(topology)?,
            Command::SetSeed(seed) => universe.set_seed(seed),
            Command::AddSpecies(name) => self.add_species(&name)?,
            Command::RemoveSpecies(name) => self.remove_species(&name)?,
            Command::ToggleAgent { species, at } => self.toggle_agent(&species, at)?,
            Command::PlaceAgents { species, at } => self.place_agents([(&*species, at)])?,
            Command::Scatter { species, count, area } => self.scatter(&species, count, area)?,
            Command::RemoveAgents { species, area } => self.remove_agents(species.as_deref(), area),
            Command::ImportAgents(path) => self.import_agents(&path)?,
            Command::Step(generations) => self.step(generations, &Interrupt::new())?,
            Command::GoTo(generation) => self.go_to(generation, &Interrupt::new())?,
            Command::Back => self.go_to(self.generation_before(self.generation())?, &Interrupt::new())?,
            Command::Undo => self.travel(Direction::Undo)?,
            Command::Redo => self.travel(Direction::Redo)?,
        }
        Ok(())
    }

    pub(super) const fn memory_budget(&self) -> usize {
        self.universe().options().memory
    }

    fn next_state(&mut self, at: Point) {
        let next = (usize::from(self.universe().get(at)) + 1) % self.rule().states().len();
        self.world.universe.set(at, next as State);
    }

    fn random_fill(&mut self, area: Rect, density: f64, seed: u64) -> Result<(), Diagnostic> {
        let Some(area) = area.intersection(self.universe().topology().extent()) else { return Ok(()) };
        let cells = start::random_cells(self.rule(), area, density, seed, self.memory_budget())?;
        let universe = &mut self.world.universe;
        let old = universe.copy(area).map_err(world_failure)?;
        universe.clear(area);
        universe.paste(&cells).map(drop).or_else(|error| universe.paste(&old).and(Err(error))).map_err(world_failure)
    }

    /// Generation 0 with the same laws, and nothing in it.
    fn blank(&self) -> Moment {
        let mut moment =
            Moment { generation: 0, about: Default::default(), ..self.world.moment_with(Pattern::default()) };
        moment.fauna.population.clear();
        moment
    }

    fn randomize(&mut self, density: f64, seed: u64) -> Result<(), Diagnostic> {
        let area = start::field(self.universe().topology(), self.last_size);
        let cells = start::random_cells(self.rule(), area, density, seed, self.memory_budget())?.into();
        self.become_moment(&Moment { cells, seed, fauna: self.world.fauna.clone(), ..self.blank() })
    }

    fn show_rule(&mut self) -> Result<(), Diagnostic> {
        let topology = start::suggested_topology(self.rule())?;
        let cells = start::suggested_cells(self.rule(), topology, self.seed(), self.memory_budget())?.into();
        self.become_moment(&Moment { cells, topology, ..self.blank() })
    }

    fn open_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let document = Raw::read(path, &self.library)?.parse(&self.library)?;
        let opener = Opener {
            options: &WorldOptions::default(),
            library: &self.library,
            engine: self.universe().options(),
            board_rule: Some(self.world.law.clone()),
            notices: &mut self.notices,
        };
        self.world = opener.open(Some(document))?;
        Ok(())
    }

    /// Follows a copy of the rule's file instead, with the parameters as they are.
    pub(crate) fn switch_to_copy(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let copy = Law { file: Some(file.to_owned()), ..self.world.law.clone() };
        let law = copy.revised(&self.library.read_source(file)?)?;
        self.edit("rule change", Effect::Laws, false, |this| this.change_rule(law, None, Succession::OtherRule))
    }

    fn change_rule(&mut self, law: Law, grid: Option<Topology>, succession: Succession) -> Result<(), Diagnostic> {
        self.notices.extend(law.rule.warnings().iter().cloned().map(Notice::from));
        let mut moment = self.world.moment();
        moment.change_rule(law, succession, self.memory_budget(), &mut self.notices)?;
        moment.topology = grid.unwrap_or(moment.topology);
        self.become_moment(&moment)
    }

    /// Takes in a new version of the rule's file or a species', and says whether the run had an older one.
    pub(crate) fn reload(&mut self, path: &Path, source: &Source, joins: bool) -> Result<bool, Diagnostic> {
        if self.definition_in(path).is_none_or(|running| running.text() == source.text()) {
            return Ok(false);
        }
        let reloaded = match self.world.fauna.files.iter().position(|file| file.as_deref() == Some(path)) {
            Some(index) => self.edit("species reload", Effect::Laws, joins, |this| {
                this.world.fauna.revise(index, source)?;
                this.notices.extend(this.world.fauna.species(index).warnings().iter().cloned().map(Notice::from));
                Ok(())
            }),
            None => self.world.law.revised(source).and_then(|law| {
                self.edit("rule reload", Effect::Laws, joins, |this| {
                    this.change_rule(law, None, Succession::NewVersion)
                })
            }),
        };
        reloaded
            .map(|()| true)
            .map_err(|error| if error.file().is_none() { error.in_file(source.name()) } else { error })
    }

    /// The file of the rule and of each species, with the text that runs.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&Path, &Source)> {
        let species = self.world.fauna.files.iter().zip(self.population().species().map(|kind| kind.source()));
        let all = species.chain([(&self.world.law.file, self.rule().source())]);
        all.filter_map(|(file, source)| Some((file.as_deref()?, source)))
    }

    fn definition_in(&self, path: &Path) -> Option<&Source> {
        self.definitions().find(|(file, _)| *file == path).map(|(_, source)| source)
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let is_the_rules = self.rule().params().iter().any(|param| param.name == name);
        if let Some((species, name)) = name.split_once('.').filter(|_| !is_the_rules) {
            return self.change_fauna(species, |fauna, index, _| fauna.set(index, name, value));
        }
        let mut law = self.world.law.clone();
        law.set(name, value)?;
        self.become_moment(&Moment { law, ..self.world.moment() })
    }

    fn set_border(&mut self, border: BorderChoice) -> Result<(), Diagnostic> {
        self.set_topology(start::bordered(self.universe().topology(), border, self.last_size, self.bounds())?)
    }

    fn set_size(&mut self, width: u32, height: u32) -> Result<(), Diagnostic> {
        let now = self.universe().topology();
        let border = if now == Topology::UNBOUNDED { Border::Loop } else { now.border() };
        self.set_topology(Topology::bounded(width, height, border).map_err(failure)?)
    }

    fn set_topology(&mut self, topology: Topology) -> Result<(), Diagnostic> {
        self.become_moment(&Moment { topology, ..self.world.moment() })
    }
}
