//! A world, and the one way to change it.

mod edit;
mod herding;
mod time;

use std::path::Path;

use life_agents::{Population, Species};
use life_core::{EngineChoice, EngineOptions, Rect, Universe};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::command::Effect;
use crate::document::{Content, Raw};
use crate::history::{Direction, History};
use crate::open::Opener;
use crate::series::Recorder;
use crate::settings::Store;
use crate::start::{self, DEFAULT_SIZE};
use crate::throttle::Throttle;
use crate::world::{Moment, World};
use crate::{About, Column, Command, Library, Notice, Settings, WorldOptions};
pub(crate) use herding::{LISTED_SPECIES, list_origin};

/// Cells, a rule, agents and a seed. Its future depends on nothing else.
pub struct Simulation {
    world: World,
    library: Library,
    pub(crate) store: Store,
    /// What the command line asked for, which outranks the settings.
    engine: Option<EngineChoice>,
    threads: Option<usize>,
    history: Option<History>,
    recorder: Recorder,
    sampling: Throttle,
    notices: Vec<Notice>,
    /// The standing complaints about agents that have been reported.
    complaints: Vec<String>,
    agent_steps: u128,
    /// The size that the world last had, for when it is given a border again.
    last_size: (u32, u32),
    /// The earliest generation that undo has led to since the last edit.
    undone_to: u64,
    /// Counts every change to the world other than stepping.
    revision: u64,
    /// Whether it was opened from a snapshot, whose definitions outrank their files until those are saved.
    pub(crate) is_restored: bool,
}

impl Simulation {
    /// Makes the world that the options describe. It keeps no history and watches no files.
    pub fn open(options: &WorldOptions) -> Result<Self, Diagnostic> {
        let library = Library::new(options.home.as_deref(), &options.rule_dirs);
        let mut notices = Vec::new();
        let missing = options.rule_dirs.iter().filter(|folder| !folder.is_dir());
        notices.extend(missing.map(|folder| Notice::warning(format!("there is no folder {}", folder.display()))));
        let store = Store::load(&library, &mut notices);
        let engine = engine_options(store.settings(), options.engine, options.threads)?;
        let document = options.file.as_deref().map(|path| Raw::read(path, &library)?.parse(&library)).transpose()?;
        let is_restored = document.as_ref().is_some_and(|document| matches!(document.content, Content::Snapshot(_)));
        let world =
            Opener { options, library: &library, engine, board_rule: None, notices: &mut notices }.open(document)?;
        let mut simulation = Self {
            engine: options.engine,
            threads: options.threads,
            notices,
            last_size: options.size.unwrap_or(DEFAULT_SIZE),
            is_restored,
            ..Self::around(world, library, store)
        };
        simulation.populate(options)?;
        Ok(simulation)
    }

    fn around(world: World, library: Library, store: Store) -> Self {
        Self {
            world,
            library,
            store,
            engine: None,
            threads: None,
            history: None,
            recorder: Recorder::default(),
            sampling: Throttle::default(),
            notices: Vec::new(),
            complaints: Vec::new(),
            agent_steps: 0,
            last_size: DEFAULT_SIZE,
            undone_to: u64::MAX,
            revision: 0,
            is_restored: false,
        }
    }

    /// Species come first, since their order is part of the run, and parameters before the agents that they affect.
    fn populate(&mut self, options: &WorldOptions) -> Result<(), Diagnostic> {
        for name in &options.species {
            self.apply(Command::AddSpecies(name.clone()))?;
        }
        let listed = LISTED_SPECIES.into_iter().filter(|_| options.agents.is_some());
        for name in options.spawn.iter().map(|(name, _)| name.as_str()).chain(listed) {
            self.world.fauna.need(name, &self.library, &mut self.notices)?;
        }
        for (name, value) in &options.set {
            self.apply(Command::Set(name.clone(), *value))?;
        }
        if let Some(list) = &options.agents {
            self.apply(Command::ImportAgents(list.clone()))?;
        }
        let area = options.size.map(|size| start::field(self.universe().topology(), size));
        for (species, count) in options.spawn.iter().cloned() {
            self.apply(Command::Scatter { species, count, area })?;
        }
        self.changed();
        Ok(())
    }

    /// Carries out a command. If it fails, nothing has changed.
    pub fn apply(&mut self, command: Command) -> Result<(), Diagnostic> {
        self.perform(command, false)
    }

    /// Carries out a command as part of the last undo step, as the rest of a stroke or of a slider's drag.
    pub fn extend(&mut self, command: Command) -> Result<(), Diagnostic> {
        self.perform(command, true)
    }

    fn perform(&mut self, command: Command, joins: bool) -> Result<(), Diagnostic> {
        match command.edit() {
            Some((label, effect)) => self.edit(label, effect, joins, |simulation| simulation.execute(command)),
            None => self.execute(command),
        }
    }

    /// Makes a change that can be undone, and from which a new future starts.
    fn edit(
        &mut self,
        label: &'static str,
        effect: Effect,
        joins: bool,
        change: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let history = self.history.as_mut().filter(|history| !joins || history.label(Direction::Undo).is_none());
        let before = history.map(|history| history.bookmark(&self.world, label));
        let noticed = self.notices.len();
        change(self).inspect_err(|_| self.notices.truncate(noticed))?;
        let generation = self.generation();
        if let Some(history) = &mut self.history {
            history.edited(before, generation, effect);
        }
        self.recorder.cut(if effect == Effect::NewRun { 0 } else { generation });
        self.undone_to = u64::MAX;
        self.changed();
        Ok(())
    }

    /// Brings everything that depends on the world up to date with it.
    fn changed(&mut self) {
        self.revision += 1;
        self.last_size = start::size_of(self.universe().topology()).unwrap_or(self.last_size);
        if self.history.is_some() {
            self.recorder.set_columns(self.columns(), self.generation());
        }
        let standing: Vec<_> = self.population().notices().map(str::to_owned).collect();
        self.notices.extend(standing.iter().filter(|text| !self.complaints.contains(text)).map(Notice::warning));
        self.complaints = standing;
    }

    /// Replaces the world, unless the moment cannot be brought to life.
    fn become_moment(&mut self, moment: &Moment) -> Result<(), Diagnostic> {
        self.world.assume(moment, &mut self.notices)
    }

    /// Puts the present settings into effect.
    pub(crate) fn follow_settings(&mut self) -> Result<(), Diagnostic> {
        let budget = self.settings().history_bytes();
        self.history.iter_mut().for_each(|history| history.set_budget(budget));
        let options = engine_options(self.settings(), self.engine, self.threads)?;
        if options != self.universe().options() {
            self.world = World::new(&self.world.moment(), options, &mut self.notices)?;
        }
        Ok(())
    }

    /// A copy with the same future and no history.
    pub fn fork(&self) -> Result<Self, Diagnostic> {
        let world = World::new(&self.world.moment(), self.universe().options(), &mut Vec::new())?;
        Ok(Self {
            engine: self.engine,
            threads: self.threads,
            ..Self::around(world, self.library.clone(), self.store.clone())
        })
    }

    /// What the user should be told, since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The cells.
    pub const fn universe(&self) -> &Universe {
        &self.world.universe
    }

    /// The species and their agents.
    pub const fn population(&self) -> &Population {
        &self.world.fauna.population
    }

    /// The smallest rectangle that holds every live cell and every agent.
    pub fn bounds(&self) -> Option<Rect> {
        self.world.bounds()
    }

    /// The generation that the world has reached.
    pub const fn generation(&self) -> u64 {
        self.world.generation()
    }

    /// The seed of all chance in the run.
    pub const fn seed(&self) -> u64 {
        self.universe().seed()
    }

    /// The living agents, summed over the generations stepped since opening.
    pub const fn agent_steps(&self) -> u128 {
        self.agent_steps
    }

    /// The rule.
    pub const fn rule(&self) -> &Compiled {
        &self.world.law.rule
    }

    /// The rule's rulestring if it has one, and otherwise a name by which it can be found.
    pub fn rule_label(&self) -> String {
        life_source::terminal_safe(&self.world.law.header_name()).into_owned()
    }

    /// The file that the rule came from. For a built-in, where a file would replace it.
    pub fn rule_file(&self) -> Option<&Path> {
        self.world.law.file.as_deref()
    }

    /// Every species in the run, extinct or not.
    pub fn species(&self) -> Vec<Species> {
        self.population().species().cloned().collect()
    }

    /// The number of agents of each species.
    pub fn agent_counts(&self) -> Vec<usize> {
        (0..self.population().species().len()).map(|species| self.population().count(species)).collect()
    }

    /// What [`counts`](Self::counts) counts: each state, then each species.
    pub fn columns(&self) -> Vec<Column> {
        let column = |name: &str, color, is_species| Column { name: name.to_owned(), color, is_species };
        let states = self.rule().states().iter().map(|state| column(&state.name, state.color.0, false));
        states.chain(self.population().species().map(|kind| column(kind.name(), kind.look().color, true))).collect()
    }

    /// The cells in each state, then the agents of each species. On an endless world, state 0 counts as none.
    pub fn counts(&self) -> Vec<u128> {
        let mut counts = self.universe().state_counts();
        counts.extend(self.agent_counts().into_iter().map(|count| count as u128));
        counts
    }

    /// What the opened file said about itself.
    pub fn about(&self) -> &About {
        &self.world.about
    }

    /// Where its files are.
    pub const fn library(&self) -> &Library {
        &self.library
    }

    /// The user's settings.
    pub const fn settings(&self) -> &Settings {
        self.store.settings()
    }

    pub(crate) const fn world(&self) -> &World {
        &self.world
    }

    pub(crate) const fn revision(&self) -> u64 {
        self.revision
    }
}

fn engine_options(
    settings: &Settings,
    engine: Option<EngineChoice>,
    threads: Option<usize>,
) -> Result<EngineOptions, Diagnostic> {
    let mut options = settings.engine_options()?;
    options.engine = engine.unwrap_or(options.engine);
    options.threads = threads.unwrap_or(options.threads);
    Ok(options)
}
