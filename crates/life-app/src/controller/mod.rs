//! What every part of the window shares: the link to the simulation, and what the user has in hand.

mod action;
mod files;
mod jobs;
mod messages;
mod perform;
mod selection;
mod speed;

use std::path::PathBuf;
use std::time::Duration;

use life_sim::source::Severity;
use life_sim::{
    Command, Diagnostic, Entry, Event, Frame, Library, Listing, Point, Rect, Request, Settings, Simulation, Species,
    View, Worker, WorkerOptions,
};

pub(crate) use self::action::Action;
pub(crate) use self::files::Purpose;
use self::jobs::Jobs;
pub(crate) use self::jobs::{Identification, Recording};
pub(crate) use self::messages::{Message, Messages};
pub(crate) use self::speed::Notch;
use crate::dialogs::Dialog;
use crate::edit::{Camera, Editor, Tool};
use crate::ui::text::without_home;
use crate::view::Sprites;

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Tab {
    #[default]
    World,
    Rule,
    Agents,
    Library,
    Inspect,
}

/// What becomes of unsaved work when the window closes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaving {
    Keep,
    Discard,
}

/// What the Inspect page is about.
#[derive(Default)]
pub(crate) struct Attention {
    pub(crate) pinned: Option<Point>,
    /// The cell that was last under the pointer.
    pub(crate) pointed: Option<Point>,
    pub(crate) agent: Option<u64>,
    pub(crate) camera_follows: bool,
}

/// What to fit once the canvas knows its size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Pattern,
    /// A bounded world whole, unless its pattern would be lost in it.
    World,
}

pub(crate) struct Bench {
    pub(crate) ctx: egui::Context,
    worker: Worker,
    jobs: Jobs,
    /// The newest frame, and how many came before it.
    pub(crate) frame: Frame,
    pub(crate) frame_number: u64,
    view: View,
    pub(crate) library: Library,
    pub(crate) listing: Listing,
    known_species: Vec<Species>,
    /// Counts the times that files may have come or gone.
    pub(crate) disk_changes: u64,
    /// Panels change these in place; [`Self::end_pass`] tells the worker.
    pub(crate) settings: Settings,
    settings_sent: Settings,
    /// The parameter whose slider is being dragged, so that the drag is one undo step.
    adjusting: Option<String>,

    pub(crate) camera: Camera,
    pub(crate) fit: Option<Fit>,
    /// The number of the request after whose answer to fit the world.
    fit_after: Option<u64>,
    pub(crate) editor: Editor,
    /// The cell under the pointer, while that is over the canvas.
    pub(crate) pointer: Option<Point>,
    pub(crate) attention: Attention,
    pub(crate) sprites: Sprites,
    pub(crate) messages: Messages,
    /// The standing warnings that have been posted as messages.
    warned: Vec<Diagnostic>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) tab: Tab,
    pub(crate) side_panel: bool,
    pub(crate) charts: bool,

    documents: files::Documents,
    /// Autosaves that earlier windows left.
    pub(crate) recoverable: Vec<PathBuf>,
    /// Where the next picture of the world goes.
    pub(crate) screenshot: Option<PathBuf>,
    pub(crate) recording: Option<Recording>,
    pub(crate) identification: Option<Identification>,
    pub(crate) leaving: Option<Leaving>,
}

/// Asks for one frame. A plain request for a repaint would draw two.
fn wake(ctx: &egui::Context) {
    ctx.request_repaint_after(Duration::from_nanos(1));
}

impl Bench {
    pub(crate) fn new(ctx: &egui::Context, simulation: Simulation, running: bool) -> Self {
        let (library, settings) = (simulation.library().clone(), simulation.settings().clone());
        let mut options = WorkerOptions::default();
        (options.running, options.autosave) = (running, true);
        let waking = ctx.clone();
        let worker = Worker::start(simulation, options, move || wake(&waking));
        let frame = loop {
            match worker.frame() {
                Some(frame) => break frame,
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        Self {
            ctx: ctx.clone(),
            worker,
            jobs: Jobs::new(ctx),
            charts: wants_charts(&frame, settings.window_size.1 as f32 / settings.ui_scale),
            frame,
            frame_number: 0,
            view: View::default(),
            known_species: readable_species(&library, &library.species()),
            library,
            listing: Listing::default(),
            disk_changes: 0,
            settings_sent: settings.clone(),
            settings,
            adjusting: None,
            camera: Camera::default(),
            fit: Some(Fit::World),
            fit_after: None,
            editor: Editor::default(),
            pointer: None,
            attention: Attention::default(),
            sprites: Sprites::default(),
            messages: Messages::default(),
            warned: Vec::new(),
            dialog: None,
            tab: Tab::default(),
            side_panel: true,
            documents: files::Documents::default(),
            recoverable: Vec::new(),
            screenshot: None,
            recording: None,
            identification: None,
            leaving: None,
        }
    }

    /// Takes in the worker's events and the jobs' results.
    pub(crate) fn begin_pass(&mut self) {
        self.sprites.trim();
        if self.ctx.input(|input| !input.events.is_empty()) {
            self.messages.user_is_present();
        }
        for event in self.worker.events() {
            self.handle(event);
        }
        self.finish_jobs();
    }

    /// The worker draws its next frame as soon as this one is taken, so keys are best sent first.
    pub(crate) fn take_frame(&mut self) {
        let Some(frame) = self.worker.frame() else { return };
        (self.frame, self.frame_number) = (frame, self.frame_number + 1);
        if self.fit_after.take_if(|request| self.frame.answered >= *request).is_some() {
            self.fit = Some(Fit::World);
            self.charts |= wants_charts(&self.frame, self.ctx.content_rect().height());
        }
        self.post_warnings();
        let states = self.frame.rule.states().len();
        self.editor.state = self.editor.state.filter(|state| usize::from(*state) < states);
    }

    /// Errors stay in view until they are mended. Warnings can stand for good, so each is shown once, in passing.
    fn post_warnings(&mut self) {
        let standing: Vec<_> =
            self.frame.problems.iter().filter(|problem| problem.severity() == Severity::Warning).cloned().collect();
        standing
            .iter()
            .filter(|warning| !self.warned.contains(warning))
            .for_each(|warning| self.messages.report(warning));
        self.warned = standing;
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Notice(mut notice) => {
                notice.text = without_home(&notice.text, self.library.home()).to_owned();
                self.messages.notify(notice);
            }
            Event::Opened => {
                (self.editor.selection, self.attention, self.identification) = (None, Attention::default(), None);
                self.documents.forget_current();
                self.fit_when_answered();
            }
            Event::Saved(path) => self.saved(&path),
            Event::Settings(settings) => (self.settings_sent, self.settings) = (settings.clone(), settings),
            Event::Listing(listing) => {
                self.known_species = readable_species(&self.library, &listing.species);
                (self.listing, self.disk_changes) = (listing, self.disk_changes + 1);
            }
            Event::Autosaved => self.leaving = Some(Leaving::Keep),
            Event::Recoverable(path) => self.recoverable.push(path),
            _ => {}
        }
    }

    /// Tells the worker what this pass changed.
    pub(crate) fn end_pass(&mut self) {
        if !self.ctx.input(|input| input.pointer.any_down()) {
            self.adjusting = None;
            self.send_settings();
        }
        let mut view = View::default();
        view.viewport = self.camera.viewport(self.frame.topology.extent());
        view.follow = self.attention.agent;
        view.explain = self.attention.pinned.or(self.attention.pointed).filter(|_| self.is_inspecting());
        view.chart = self.charts;
        if view != self.view {
            self.view = view.clone();
            self.send(Request::View(view));
        }
    }

    fn send_settings(&mut self) {
        if self.settings != self.settings_sent {
            self.settings_sent = self.settings.clone();
            self.send(Request::Settings(self.settings.clone()));
        }
    }

    pub(crate) fn close(mut self, leaving: Leaving) {
        let size = self.ctx.viewport_rect().size() * self.ctx.zoom_factor();
        self.settings.window_size = (size.x.round() as u32, size.y.round() as u32);
        self.send_settings();
        self.stop_jobs();
        self.worker.finish(leaving == Leaving::Keep);
    }

    pub(crate) fn send(&self, request: impl Into<Request>) {
        self.worker.send(request);
    }

    /// Sets a parameter of the rule, or of a species as `sheep.NAME`.
    pub(crate) fn adjust(&mut self, name: String, value: f64) {
        let dragging_on = self.adjusting.replace(name.clone()) == self.adjusting;
        let command = Command::Set(name, value);
        self.send(if dragging_on { Request::Extend(command) } else { Request::Apply(command) });
    }

    /// Fits the world as it will be after everything that has been sent.
    pub(crate) fn fit_when_answered(&mut self) {
        // One more request makes sure that another frame comes.
        self.send(Request::View(self.view.clone()));
        self.fit_after = Some(self.worker.sent());
    }

    pub(crate) fn is_inspecting(&self) -> bool {
        self.side_panel && self.tab == Tab::Inspect
    }

    pub(crate) fn show_tab(&mut self, tab: Tab) {
        (self.tab, self.side_panel) = (tab, true);
    }

    pub(crate) fn choose_tool(&mut self, tool: Tool) {
        if tool == Tool::Inspect {
            self.show_tab(Tab::Inspect);
        }
        self.editor.choose(tool);
    }

    /// The species that have a tool, in the order of their keys: the library's, then the world's others.
    pub(crate) fn tool_species(&self) -> Vec<Species> {
        let named = |list: &[Species], name: &str| list.iter().find(|species| species.name() == name).cloned();
        let known = self
            .known_species
            .iter()
            .map(|known| named(&self.frame.species, known.name()).unwrap_or_else(|| known.clone()));
        let others = self.frame.species.iter().filter(|species| named(&self.known_species, species.name()).is_none());
        known.chain(others.cloned()).collect()
    }

    /// The whole of a bounded world.
    pub(crate) fn world(&self) -> Option<Rect> {
        self.frame.topology.is_finite().then(|| self.frame.topology.extent())
    }
}

/// Whether there are enough agents for their numbers to be worth a chart, and room for one.
fn wants_charts(frame: &Frame, window_height: f32) -> bool {
    window_height >= 700.0 && frame.agent_counts.iter().sum::<usize>() >= 50
}

/// A broken file says what is wrong when the user adds it to the world.
fn readable_species(library: &Library, entries: &[Entry]) -> Vec<Species> {
    entries.iter().filter_map(|entry| library.one_species(&entry.name).ok()).collect()
}
