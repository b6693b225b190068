//! What a front end needs to draw one picture.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_agents::Species;
use life_core::{Point, Raster, Rect, Topology, Viewport};
use life_formats::Palette;
use life_model::{Measure, Model, Turn, World};
use life_rules::{Compiled, FieldInfo};
use life_source::Diagnostic;

use super::Session;
use crate::definition::Definition;
use crate::history::Direction;
use crate::marks::{AgentDots, AgentMark, AgentView, Sighting};
use crate::memo::Memo;
use crate::plots::{self, Histograms};
use crate::run::About;
use crate::series::Series;
use crate::settings::Speed;
use crate::simulation::{AgentReport, Explanation, StepFault, shown_field};
use crate::variable::{Variable, value_text};

/// The most agents of one species in view that get labels.
const MAX_LABELS: usize = 500;
/// More pixels than any screen has. A larger viewport gets no picture.
const MAX_PIXELS: u128 = 1 << 27;
/// Fields differ where their colours are at least this share of the palette apart.
const VISIBLE_DIFFERENCE: f32 = 1.0 / 32.0;

/// What the world is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is stepping.
    Running,
    /// It is not stepping.
    Paused,
    /// Nothing lives, and nothing will.
    Extinct,
    /// Nothing will change.
    Still,
    /// It repeats itself exactly, with this period.
    Periodic(u64),
    /// It is on its way to this generation.
    GoingTo(u64),
    /// Its stop condition holds.
    Stopped,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running => f.write_str("running"),
            Self::Paused => f.write_str("paused"),
            Self::Extinct => f.write_str("extinct"),
            Self::Stopped => f.write_str("stopped"),
            Self::Still => f.write_str("still"),
            Self::Periodic(period) => write!(f, "period {period}"),
            Self::GoingTo(generation) => write!(f, "going to {generation}"),
        }
    }
}

/// The world as it stands, reduced to what was asked for in the [`View`](crate::View).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The cells in view, with the values of the shown field.
    pub raster: Option<Raster>,
    /// The colours of the raster.
    pub palette: Palette,
    /// The index among the rule's fields of the one that is shown, if it has any.
    pub field: Option<usize>,
    /// All that can be drawn: the world and, if that is one cell high, the room for its past below it.
    pub shown_area: Rect,
    /// Where there is something to see. A field or a past fills the shown area, whatever cells live in it.
    pub occupied_area: Option<Rect>,
    /// The agents in view.
    pub agents: AgentView,
    /// The agents that are not listed one by one, in their colours: a crowd, and those of the past.
    pub agent_dots: Option<AgentDots>,
    /// The label of each agent in view that has one, for species with at most 500 in view.
    pub labels: Vec<(AgentMark, String)>,
    /// The model's globals.
    pub globals: Vec<Variable>,
    /// After a replay on save, for each pixel of the raster, whether the previous version's result differs there.
    pub difference: Option<Vec<bool>>,
    /// The generation.
    pub generation: u64,
    /// The cells whose state is not 0.
    pub population: u128,
    /// The smallest rectangle that holds every live cell and every agent.
    pub bounds: Option<Rect>,
    /// The size and the border.
    pub topology: Topology,
    /// The run's seed.
    pub seed: u64,
    /// Whether the world is set to run.
    pub running: bool,
    /// What the world is doing.
    pub status: Status,
    /// Generations a second, as measured.
    pub rate: f64,
    /// The speed that was asked for.
    pub speed: Speed,
    /// The rule.
    pub rule: Compiled,
    /// Its rulestring, or else its name.
    pub rule_label: String,
    /// The file that it follows. For a built-in, that file does not exist yet.
    pub rule_file: Option<PathBuf>,
    /// The model that is running.
    pub model: Option<Model>,
    /// The file that the model follows. For a built-in, that file does not exist yet.
    pub model_file: Option<PathBuf>,
    /// The measures. While the world moves, they may be of a slightly earlier generation.
    pub measures: Vec<Measure>,
    /// What makes the run stop, as one formula.
    pub stop: Option<String>,
    /// The fault of a formula that keeps the world from its next generation.
    pub fault: Option<StepFault>,
    /// Every species in the run.
    pub species: Vec<Species>,
    /// The number of agents of each.
    pub agent_counts: Vec<usize>,
    /// What the opened file said about itself.
    pub about: Arc<About>,
    /// The generations that have been reached and can be returned to.
    pub timeline: RangeInclusive<u64>,
    /// The name of the edit that undo would take back.
    pub undo: Option<&'static str>,
    /// The name of the edit that redo would bring back.
    pub redo: Option<&'static str>,
    /// Whether the world has been edited since it was opened or saved.
    pub unsaved: bool,
    /// An error for each followed file that is broken, and a warning for each that is not what runs.
    pub problems: Vec<Diagnostic>,
    /// The followed agent, while it lives.
    pub followed: Option<AgentReport>,
    /// The explained cell.
    pub explanation: Option<Explanation>,
    /// The counts over time, in at most 2,000 samples.
    pub series: Option<Series>,
    /// The number of requests that this frame reflects.
    pub answered: u64,
    /// The pattern or the snapshot that the world was opened from.
    pub file: Option<PathBuf>,
    /// How many edits, undos and redos there have been.
    pub edits: u64,
    /// The texts of the model, the rule and the species, in that order.
    pub definitions: Vec<Definition>,
}

impl Frame {
    /// Whether the number of live cells says anything. It does not without states, nor in a model of agents alone.
    pub fn counts_cells(&self) -> bool {
        self.rule.has_states() && (self.population > 0 || !self.rule.is_absent())
    }

    /// The field that is shown.
    pub fn shown_field(&self) -> Option<&FieldInfo> {
        self.rule.fields().get(self.field?)
    }

    /// The name of the field after the one that is shown when `current` is asked for. After the last comes the first.
    pub fn field_after(&self, current: Option<&str>) -> Option<&str> {
        let (fields, index) = (self.rule.fields(), shown_field(&self.rule, current)?);
        Some(&fields[(index + 1) % fields.len()].name)
    }

    /// Whether the rows below the world are its earlier generations.
    pub fn shows_past(&self) -> bool {
        self.shown_area != self.topology.extent()
    }

    /// The cell itself or, for a place in the past, the world's cell above it.
    pub fn present_cell(&self, at: Point) -> Point {
        if self.shows_past() && self.shown_area.contains(at) { Point::new(at.x, self.shown_area.y) } else { at }
    }

    /// Whether a new run starts from a model or from formulas, rather than from random cells.
    pub fn has_setup(&self) -> bool {
        let program = self.rule.rule().program();
        self.model.is_some() || program.is_some_and(|program| program.start.is_some() || !program.fields.is_empty())
    }

    /// Whether it has a setup, or agents that are tuned to the ground that their rule suggests, such as a meadow that
    /// is half grass.
    pub fn has_own_start(&self) -> bool {
        self.has_setup() || !self.species.is_empty() && self.rule.start().is_some()
    }
}

/// What one frame leaves for the next. A paused world is drawn again whenever the pointer moves over it.
#[derive(Default)]
pub(super) struct Kept {
    /// What is wrong with a formula for the colour or the size of an agent in view.
    look_fault: Option<Diagnostic>,
    /// By the revision and the generation.
    histograms: Memo<[u64; 2], Histograms>,
    /// By those and the viewport.
    sighting: Memo<([u64; 2], Viewport), Sighting>,
    /// By those and the agent's id.
    turn: Memo<[u64; 3], Option<Turn>>,
}

impl Session {
    fn series(&mut self) -> Series {
        let (mut series, world) = (self.simulation.series(), self.simulation.world());
        let key = [self.simulation.revision(), world.generation()];
        let histograms = self.kept.histograms.get(key, || plots::histograms(world));
        series.earlier.iter_mut().for_each(|run| run.plots = plots::charts(world, run, Histograms::new()));
        Series { plots: plots::charts(world, &series, histograms), ..series }
    }

    fn agents_in(&mut self, viewport: Viewport) -> (AgentView, AgentDots) {
        let key = ([self.simulation.revision(), self.simulation.generation()], viewport);
        let Sighting { marks, dots, fault } = self.kept.sighting.get(key, || self.simulation.sighting(viewport));
        // The same fault at another agent is no news.
        let is_same = |old: &Diagnostic| fault.as_ref().is_some_and(|new| new.marked_line() == old.marked_line());
        self.kept.look_fault = self.kept.look_fault.take().filter(is_same).or(fault.map(Diagnostic::into_warning));
        (marks.map_or_else(|| AgentView::Dots(dots.species_numbers()), AgentView::Each), dots)
    }

    /// The followed agent and the explained cell. Only one agent has its turn worked out.
    fn inspect(&mut self) -> (Option<AgentReport>, Option<Explanation>) {
        let (simulation, world) = (&self.simulation, self.simulation.world());
        let mut followed = self.view.follow.and_then(|id| simulation.reports(&[id]).pop());
        let mut explanation = self.view.explain.map(|at| simulation.explain_without_turns(at));
        let pointed = explanation.as_mut().and_then(|explanation| explanation.agents.first_mut());
        if let Some(agent) = followed.as_mut().or(pointed).filter(|_| self.view.turn) {
            let key = [simulation.revision(), world.generation(), agent.id];
            agent.turn = self.kept.turn.get(key, || world.explain_agent(agent.id));
        }
        (followed, explanation)
    }

    pub(super) fn draw(&mut self) -> Frame {
        let measures = self.simulation.shown_measures(self.playback.due(&self.simulation).is_some());
        let series = self.view.chart.then(|| self.series());
        let (followed, explanation) = self.inspect();
        let is_drawable = |view: &Viewport| view.pixels.area() <= MAX_PIXELS && view.shrink <= Viewport::MAX_SHRINK;
        let viewport = self.view.viewport.filter(is_drawable);
        let (agents, agent_dots) = viewport.map(|viewport| self.agents_in(viewport)).unzip();
        let agents = agents.unwrap_or(AgentView::Each(Vec::new()));
        let (simulation, universe) = (&self.simulation, self.simulation.universe());
        let wanted = self.view.field.as_deref();
        let raster = viewport.map(|viewport| simulation.render(viewport, wanted));
        let field = shown_field(simulation.rule(), wanted);
        let previous = self.previous.as_ref().filter(|previous| previous.generation() == simulation.generation());
        Frame {
            difference: previous
                .zip(raster.as_ref())
                .map(|(old, new)| difference(old, simulation.world(), new.viewport(), field)),
            raster,
            palette: simulation.palette(wanted),
            field,
            shown_area: simulation.shown_area(),
            occupied_area: simulation.occupied_area(),
            labels: if let AgentView::Each(marks) = &agents { labels(simulation.world(), marks) } else { Vec::new() },
            agents,
            agent_dots,
            globals: simulation.globals(),
            generation: simulation.generation(),
            population: universe.population(),
            bounds: simulation.bounds(),
            topology: universe.topology(),
            seed: simulation.seed(),
            running: self.playback.is_running(),
            status: self.playback.status(simulation),
            rate: self.playback.rate(),
            speed: self.playback.speed(),
            rule: simulation.rule().clone(),
            rule_label: simulation.rule_label(),
            rule_file: simulation.rule_file().map(Path::to_owned),
            model: simulation.model().cloned(),
            model_file: simulation.model_file().map(Path::to_owned),
            measures,
            stop: simulation.stop_condition(),
            fault: simulation.fault().cloned(),
            species: simulation.species(),
            agent_counts: simulation.agent_counts(),
            about: simulation.shared_about(),
            timeline: simulation.timeline(),
            undo: simulation.label(Direction::Undo),
            redo: simulation.label(Direction::Redo),
            unsaved: self.unsaved,
            problems: self.watch.problems(simulation).into_iter().chain(self.kept.look_fault.clone()).collect(),
            followed,
            explanation,
            series,
            answered: self.answered,
            edits: simulation.edits(),
            file: simulation.file().map(Path::to_owned),
            definitions: self.definitions(),
        }
    }
}

/// The labels of those species that have few enough agents in view for them to be read.
fn labels(world: &World, marks: &[AgentMark]) -> Vec<(AgentMark, String)> {
    let herds = marks.chunk_by(|one, next| one.species == next.species);
    let few: Vec<_> = herds.filter(|herd| herd.len() <= MAX_LABELS).flatten().copied().collect();
    let ids: Vec<_> = few.iter().map(|mark| mark.id).collect();
    let values = few.into_iter().zip(world.population().labels(world.universe(), &ids));
    values.filter_map(|(mark, value)| Some((mark, value_text(world.population(), value?)))).collect()
}

fn difference(old: &World, new: &World, viewport: Viewport, field: Option<usize>) -> Vec<bool> {
    let field = field.map(|index| &new.rule().fields()[index]);
    let [old_cells, new_cells] = [old, new].map(|world| {
        let index = field.and_then(|field| world.rule().fields().iter().position(|own| own.name == field.name));
        index.map_or_else(|| world.universe().render(viewport), |index| world.universe().render_field(viewport, index))
    });
    let [old_dots, new_dots] = [old, new].map(|world| AgentDots::of(world, viewport));
    let look =
        |cells: &Raster, dots: &AgentDots, index: usize| (cells.states()[index], cells.density(index), dots.get(index));
    let values = field.zip(old_cells.field().zip(new_cells.field()));
    let differs = |index: usize| {
        look(&old_cells, &old_dots, index) != look(&new_cells, &new_dots, index)
            || values.is_some_and(|(FieldInfo { scale, .. }, (old, new))| {
                (scale.share(old[index]) - scale.share(new[index])).abs() >= VISIBLE_DIFFERENCE
            })
    };
    (0..old_cells.states().len()).map(differs).collect()
}
