//! What each command does.

use std::path::Path;

use life_core::{Border, Interrupt, Point, State, Topology};
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::border::{self, BorderChoice};
use crate::clip::Clip;
use crate::command::Command;
use crate::document::{Document, Raw};
use crate::history::Direction;
use crate::library::FoundRule;
use crate::notice::failure;
use crate::open::{Opener, WorldOptions};
use crate::run::Run;

impl Simulation {
    pub(super) fn execute(&mut self, command: Command) -> Result<(), Diagnostic> {
        let world = &mut self.run.world;
        match command {
            Command::SetCells(points, state) => world.set_cells(&points, state)?,
            Command::Stroke { from, to, brush, state } => world.stroke(from, to, brush, state)?,
            Command::NextState(at) => self.next_state(at)?,
            Command::Fill(area, state) => world.fill(area, state)?,
            Command::ClearOutside(area) => world.clear_outside(area),
            Command::FloodFill(at, state) => world.flood_fill(at, state)?,
            Command::RandomFill { area, density, seed } => world.random_fill(area, density, seed)?,
            Command::Paste(cells) => world.paste(&cells, &mut self.warnings)?,
            Command::PasteAs(Clip { pattern, frame, rule }, mode) => {
                world.paste_as((&pattern, frame), rule.as_ref(), mode, &mut self.warnings)?;
            }
            Command::Rearrange { area, how, resumes } => self.rearrange(area, how, resumes)?,
            Command::AdvanceInside(area) => world.advance_inside(area, &mut self.warnings)?,
            Command::AdvanceOutside(area) => world.advance_outside(area, &mut self.warnings)?,
            Command::SetField { field, values } => world.set_field(&field, &values)?,
            Command::FillField { field, area, value } => world.fill_field(&field, area, value)?,
            Command::PasteField(values) => world.paste_field(&values, &mut self.warnings)?,
            Command::SetVariable { agent, name, value } => world.set_variable(agent, &name, value)?,
            Command::SetGlobal { name, value } => world.set_global(&name, value)?,
            Command::Setup { seed } => self.set_up(seed)?,
            Command::Clear => self.clear()?,
            Command::Randomize { density, seed } => self.randomize(density, seed)?,
            Command::Restart { density, seed } => self.restart_at_random(density, seed)?,
            Command::ShowRule => self.show_rule()?,
            Command::Reset => self.reset()?,
            Command::Open(path) => self.run = self.run_of_file(&path)?,
            Command::OpenRule(rule) => {
                self.run = self.run_of(&WorldOptions { rule: Some(rule), ..WorldOptions::default() }, None)?;
            }
            Command::OpenText(text) => self.run = self.run_of_text(&text)?,
            Command::OpenLink(link) => self.open_link(&link)?,
            Command::SetRuleText(text) => self.set_rule_text(&text)?,
            Command::SetRule(text) => self.set_rule(&text)?,
            Command::Set(name, value) => self.set_parameter(&name, value)?,
            Command::SetBorder(border) => self.set_border(border)?,
            Command::SetSize(width, height) => self.set_size(width, height)?,
            Command::SetTopology(topology) => world.set_topology(topology, &mut self.warnings)?,
            Command::SetSeed(seed) => world.set_seed(seed),
            Command::AddSpecies(name) => self.add_species(&name)?,
            Command::RemoveSpecies(name) => self.remove_species(&name)?,
            Command::ToggleAgent { species, at } => {
                self.with_species(&species, |world, species| world.toggle_agent(species, at))?;
            }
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

    fn next_state(&mut self, at: Point) -> Result<(), Diagnostic> {
        let next = (usize::from(self.universe().get(at)) + 1) % self.rule().states().len();
        self.run.world.set_cells(&[at], next as State)
    }

    fn run_of_file(&mut self, path: &Path) -> Result<Run, Diagnostic> {
        let document = Raw::open(path, &self.library, self.universe().options().memory)?.parse(&self.library)?;
        self.run_of(&WorldOptions::default(), Some(document))
    }

    pub(super) fn run_of_text(&mut self, text: &Source) -> Result<Run, Diagnostic> {
        let document = Raw::of_text(text, self.universe().options().memory)?.parse(&self.library)?;
        self.run_of(&WorldOptions::default(), Some(document))
    }

    fn run_of(&mut self, options: &WorldOptions, document: Option<Document>) -> Result<Run, Diagnostic> {
        let board_rule = || FoundRule { rule: self.rule().clone(), file: self.run.origins.rule_file.clone() };
        let board_rule = self.model().is_none().then(board_rule);
        let opener = Opener {
            options,
            library: &self.library,
            engine: self.universe().options(),
            board_rule,
            list: None,
            warnings: &mut self.warnings,
        };
        let mut run = opener.open(document)?;
        run.world.inherit_additions(&self.run.world, &mut self.warnings)?;
        Ok(run)
    }

    fn set_border(&mut self, border: BorderChoice) -> Result<(), Diagnostic> {
        let topology = border::bordered(self.universe().topology(), border, self.last_size, self.bounds())?;
        self.run.world.set_topology(topology, &mut self.warnings)
    }

    fn set_size(&mut self, width: u32, height: u32) -> Result<(), Diagnostic> {
        let now = self.universe().topology();
        let border = if now == Topology::UNBOUNDED { Border::Loop } else { now.border() };
        self.run.world.set_topology(Topology::bounded(width, height, border).map_err(failure)?, &mut self.warnings)
    }
}
