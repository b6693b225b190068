//! A world, and the one way to change it.

mod agents;
mod arrays;
mod charts;
mod copy;
mod definitions;
mod draft;
mod edit;
mod explain;
mod export;
mod golly;
mod link;
mod measures;
mod pictures;
mod rearrange;
mod start;
mod stats;
mod time;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_agents::{Population, Species};
use life_core::{EngineChoice, EngineOptions, Rect, Universe};
use life_model::{Model, Totals, World};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::border::{self, DEFAULT_SIZE};
use crate::clock::{Clock, Throttle};
use crate::command::{Command, Effect};
use crate::document::{Content, Raw};
use crate::files::FileType;
use crate::history::{Direction, History};
use crate::library::Library;
use crate::notice::Notice;
use crate::open::{Opener, WorldOptions};
use crate::run::{About, Checkpoint, Run};
use crate::series::{Column, Recorder};
use crate::settings::Settings;
use crate::store::Store;
pub use arrays::Array;
use charts::OtherRun;
pub use copy::Copied;
pub use explain::{AgentReport, Explanation};
pub(crate) use export::can_be_opened;
pub use export::check_output;
pub use link::{LinkKind, MAX_LINK_CHARS, is_link};
use measures::Readings;
pub(crate) use pictures::shown_field;
pub use pictures::{GifOptions, MAX_GIF_FRAMES};
use rearrange::Carried;
pub use stats::StatsFile;
use time::Halt;
pub use time::StepFault;

/// Cells, a rule, agents and a seed. Its future depends on nothing else.
pub struct Simulation {
    run: Run,
    library: Library,
    clock: Clock,
    pub(crate) store: Store,
    /// What the command line asked for, which outranks the settings.
    engine: Option<EngineChoice>,
    threads: Option<usize>,
    history: Option<History>,
    /// Whether something may draw the past of a world that is one cell high.
    keeps_past: bool,
    recorder: Recorder,
    /// In the order in which they began.
    other_runs: Vec<OtherRun>,
    sampling: Throttle,
    readings: Readings,
    /// What ended the last step early, until the world changes.
    halt: Option<Halt>,
    carried: Option<Carried>,
    warnings: Vec<Diagnostic>,
    /// The standing complaints about agents that have been reported.
    complaints: Vec<String>,
    totals: Totals,
    /// The size that the world last had, for when it is given a border again.
    last_size: (u32, u32),
    /// Counts every change to the world other than stepping.
    revision: u64,
    edits: u64,
    /// Whether it was opened from a snapshot, whose definitions outrank their files until those are saved.
    pub(crate) is_restored: bool,
}

impl Simulation {
    /// Makes the world that the options describe. It keeps no history and watches no files.
    pub fn open(options: &WorldOptions) -> Result<Self, Diagnostic> {
        Self::open_with(options, Library::new(options.home.as_deref(), &options.rule_dirs), Clock::SYSTEM)
    }

    /// As [`open`](Self::open), among the files of a library and not those that the options name.
    pub fn open_in(library: &Library, options: &WorldOptions) -> Result<Self, Diagnostic> {
        Self::open_with(options, library.clone(), Clock::SYSTEM)
    }

    pub(crate) fn open_with(options: &WorldOptions, library: Library, clock: Clock) -> Result<Self, Diagnostic> {
        let missing = options.rule_dirs.iter().filter(|dir| library.files().file_type(dir) != Some(FileType::Folder));
        let mut warnings: Vec<_> =
            missing.map(|folder| Diagnostic::warning(format!("there is no folder {}", folder.display()))).collect();
        let store = Store::load(&library, &mut warnings);
        let engine = engine_options(store.settings(), options.engine, options.threads)?;
        let raw = match (&options.text, &options.file) {
            (Some(text), _) => Some(Raw::of_text(text, engine.memory)?),
            (None, file) => file.as_deref().map(|path| Raw::open(path, &library, engine.memory)).transpose()?,
        };
        let document = raw.map(|raw| raw.parse(&library)).transpose()?;
        let is_restored = document.as_ref().is_some_and(|document| matches!(document.content, Content::Snapshot(_)));
        let mut listed = options.agents.as_deref().map(|path| Raw::open(path, &library, engine.memory)).transpose()?;
        let list = listed.as_mut().map(Raw::list).transpose()?;
        let run = Opener {
            options,
            library: &library,
            engine,
            board_rule: None,
            list: list.as_ref(),
            warnings: &mut warnings,
        }
        .open(document)?;
        let mut simulation = Self {
            engine: options.engine,
            threads: options.threads,
            warnings,
            last_size: options.size.unwrap_or(DEFAULT_SIZE),
            is_restored,
            ..Self::around(run, library, store, clock)
        };
        let file = options.file.as_deref().filter(|_| options.text.is_none());
        simulation.run.origins.file = file.and_then(|path| simulation.file_to_name(path));
        simulation.populate(options, list.as_ref())?;
        Ok(simulation)
    }

    fn around(run: Run, library: Library, store: Store, clock: Clock) -> Self {
        Self {
            run,
            library,
            clock,
            store,
            engine: None,
            threads: None,
            history: None,
            keeps_past: false,
            recorder: Recorder::default(),
            other_runs: Vec::new(),
            sampling: Throttle::default(),
            readings: Readings::default(),
            halt: None,
            carried: None,
            warnings: Vec::new(),
            complaints: Vec::new(),
            totals: Totals::default(),
            last_size: DEFAULT_SIZE,
            revision: 0,
            edits: 0,
            is_restored: false,
        }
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
        let Some((label, effect)) = command.edit() else { return self.execute(command) };
        let is_another_world = matches!(
            command,
            Command::Open(_)
                | Command::OpenText(_)
                | Command::OpenLink(_)
                | Command::OpenRule(_)
                | Command::ShowRule
                | Command::Clear
        );
        let starts_afresh = effect == Effect::NewRun && command != Command::Reset;
        let opened = if let Command::Open(path) = &command { Some(path.clone()) } else { None };
        let joins = joins || self.moves_on(&command);
        self.edit(label, effect, joins, |simulation| simulation.execute(command))?;
        self.note_rearrangement();
        if is_another_world {
            self.history.iter_mut().for_each(History::begin_world);
        }
        // A run that has dropped what the file said of itself owes nothing to that file.
        if is_another_world || starts_afresh && *self.about() == About::default() {
            self.run.origins.file = opened.and_then(|path| self.file_to_name(&path));
        }
        Ok(())
    }

    /// Where the file that has just been opened is, unless it is the model, an autosave or standard input.
    fn file_to_name(&self, path: &Path) -> Option<PathBuf> {
        let file = self.library.files().absolute(&self.library.locate(path).ok()?);
        let is_autosave = file.starts_with(self.library.files().absolute(&self.library.autosaves()));
        (path != Path::new("-") && !is_autosave && Some(&*file) != self.model_file()).then_some(file)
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
        let before = history.map(|history| history.undo_step(&self.run, label));
        let (warned, state) = (self.warnings.len(), self.run_state());
        change(self).inspect_err(|_| self.warnings.truncate(warned))?;
        let run = state.map(|state| self.chart_edit(state, effect, joins));
        if let Some((history, run)) = self.history.as_mut().zip(run) {
            history.edited(before, &self.run, run, effect);
        } else if effect == Effect::NewRun {
            self.run.origins.snapshot_text = None;
        }
        self.edits += 1;
        self.changed();
        Ok(())
    }

    /// Brings everything that depends on the world up to date with it.
    fn changed(&mut self) {
        self.revision += 1;
        self.halt = None;
        self.last_size = border::size_of(self.universe().topology()).unwrap_or(self.last_size);
        if self.history.is_some() {
            self.recorder.set_columns(self.columns(), self.measure_names(), self.generation());
        }
        let standing: Vec<_> = self.population().notices().map(str::to_owned).collect();
        self.warnings.extend(standing.iter().filter(|text| !self.complaints.contains(text)).map(Diagnostic::warning));
        self.complaints = standing;
    }

    /// A copy of the present, to [return to](Self::restore).
    pub fn checkpoint(&self) -> Checkpoint {
        self.run.checkpoint()
    }

    /// Starts a new run from a checkpoint. Unlike a [fork](Self::fork), that needs no second world.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Diagnostic> {
        self.edit("restore", Effect::NewRun, false, |this| this.run.restore(checkpoint, &mut this.warnings))
    }

    /// Puts the present settings into effect.
    pub(crate) fn follow_settings(&mut self) -> Result<(), Diagnostic> {
        let budget = self.settings().history_bytes();
        self.history.iter_mut().for_each(|history| history.set_budget(budget));
        let options = engine_options(self.settings(), self.engine, self.threads)?;
        if options != self.universe().options() {
            self.run.world = self.run.world.fork(options)?;
        }
        Ok(())
    }

    /// A copy with the same future and no history.
    pub fn fork(&self) -> Result<Self, Diagnostic> {
        let run = Run::new(&self.checkpoint(), self.universe().options(), &mut Vec::new())?;
        Ok(Self {
            engine: self.engine,
            threads: self.threads,
            ..Self::around(run, self.library.clone(), self.store.clone(), self.clock)
        })
    }

    /// What the user should be told, since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.warnings.drain(..).map(Notice::from).collect()
    }

    /// The cells.
    pub const fn universe(&self) -> &Universe {
        self.world().universe()
    }

    /// The species and their agents.
    pub const fn population(&self) -> &Population {
        self.world().population()
    }

    /// Whether nothing acts but the rule: there are no agents and no globals, and no agent can come.
    pub fn has_only_cells(&self) -> bool {
        self.world().has_only_cells()
    }

    /// The smallest rectangle that holds every live cell and every agent.
    pub fn bounds(&self) -> Option<Rect> {
        self.world().bounds()
    }

    /// The generation that the world has reached.
    pub const fn generation(&self) -> u64 {
        self.world().generation()
    }

    /// The seed of all chance in the run.
    pub const fn seed(&self) -> u64 {
        self.universe().seed()
    }

    /// The living agents, summed over the generations stepped since opening.
    pub const fn agent_steps(&self) -> u128 {
        self.totals.agent_steps
    }

    /// The rule.
    pub const fn rule(&self) -> &Compiled {
        self.world().rule()
    }

    /// The rule's rulestring if it has one, and otherwise a name by which it can be found.
    pub fn rule_label(&self) -> String {
        life_source::terminal_safe(&self.run.origins.rule_label(self.rule())).into_owned()
    }

    /// The rule's text, if it came in a pattern's file and is therefore saved and copied with the cells.
    pub fn embedded_rule(&self) -> Option<life_formats::EmbeddedRule> {
        self.run.origins.embedded_rule(self.rule())
    }

    /// The file that the rule came from. For a built-in, where a file would replace it. A rule that is written
    /// out in a model has none.
    pub fn rule_file(&self) -> Option<&Path> {
        self.run.origins.rule_file.as_deref()
    }

    /// The model that is running.
    pub fn model(&self) -> Option<&Model> {
        self.world().model()
    }

    /// The file that the model came from. For a built-in, where a file would replace it.
    pub fn model_file(&self) -> Option<&Path> {
        self.run.origins.model_file.as_deref()
    }

    /// The pattern or the snapshot that the world was opened from.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.run.origins.file.as_deref()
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
        &self.run.origins.about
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
        &self.run.world
    }

    pub(crate) fn shared_about(&self) -> Arc<About> {
        self.run.origins.about.clone()
    }

    pub(crate) const fn clock(&self) -> Clock {
        self.clock
    }

    /// How many edits, undos and redos there have been. Moving through generations is none of them.
    pub const fn edits(&self) -> u64 {
        self.edits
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
