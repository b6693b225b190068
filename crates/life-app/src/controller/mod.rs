//! The one place where the window's state changes: it carries out actions and takes in what the worker reports.

mod actions;
mod advance;
mod browser;
mod charts;
mod connection;
mod copying;
mod editing;
mod fields;
mod files;
mod gallery;
mod identify;
mod inspection;
mod jobs;
mod navigation;
mod new_world;
mod pasting;
mod restart;
mod selection;
mod sharing;
mod window;

use std::sync::Arc;
use std::time::Duration;

use life_sim::{Event, Frame, Point, Request, Settings, Simulation, Speed, Status, View};

use self::connection::Connection;
use self::editing::Editing;
use self::files::Files;
use self::jobs::Jobs;
use self::navigation::{Fit, Navigation};
use self::window::Window;
use crate::dialogs::Dialog;
use crate::edit::Editor;
use crate::state::{
    Buffers, Catalogue, ChartState, Identification, Inspection, Layout, ManualState, Messages, Mismatch, Unsaved,
};
use crate::ui::text::without_home;

pub(crate) struct Controller {
    ctx: egui::Context,
    connection: Connection,
    jobs: Jobs,
    /// The newest frame, and how many came before it.
    pub(crate) frame: Frame,
    pub(crate) frame_number: u64,
    /// The worker hears of changes in [`Self::end_pass`].
    pub(crate) settings: Settings,
    /// The speed that was last asked for, and the number of that request.
    asked_speed: Option<(Speed, u64)>,
    /// The number of the request that pauses the world, until a frame has answered it.
    asked_pause: Option<u64>,
    advancing: Option<advance::Advancing>,
    page: browser::Page,
    pub(crate) catalogue: Catalogue,
    pub(crate) files: Files,
    pub(crate) navigation: Navigation,
    pub(crate) editor: Editor,
    /// Meaningful while a pattern floats.
    pub(crate) mismatch: Mismatch,
    /// Whether the clipboard's text has been asked for in order to open it.
    pub(crate) awaits_text_to_open: bool,
    /// The longest text that may be copied, in bytes.
    pub(crate) clipboard_limit: usize,
    /// Whether the brush's width was picked for a model, and should not outlast it.
    has_model_brush: bool,
    /// Likewise for the tool.
    has_model_tool: bool,
    /// The field that the user has asked to see.
    shown_field: Option<String>,
    /// Whether the next frame is the first of another world.
    expects_new_world: bool,
    pub(crate) inspection: Inspection,
    pub(crate) identification: Option<Identification>,
    pub(crate) messages: Messages,
    pub(crate) layout: Layout,
    pub(crate) buffers: Buffers,
    pub(crate) editing: Editing,
    pub(crate) charts: ChartState,
    pub(crate) manual: ManualState,
    gallery: gallery::Suggestions,
    window: Window,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) closing: Option<Unsaved>,
}

/// Asks for one frame. A plain request for a repaint would draw two.
pub(crate) fn wake(ctx: &egui::Context) {
    ctx.request_repaint_after(Duration::from_nanos(1));
}

impl Controller {
    pub(crate) async fn new(ctx: &egui::Context, simulation: Simulation, running: bool) -> Self {
        let (library, settings) = (simulation.library().clone(), simulation.settings().clone());
        let (connection, frame) = Connection::start(ctx, simulation, running).await;
        let mut layout = Layout::default();
        layout.offer_charts(&frame, settings.window_size.1 as f32 / settings.ui_scale);
        let mut controller = Self {
            ctx: ctx.clone(),
            connection,
            jobs: Jobs::new(ctx),
            frame,
            frame_number: 0,
            settings,
            asked_speed: None,
            asked_pause: None,
            advancing: None,
            page: browser::Page::default(),
            catalogue: Catalogue::new(library),
            files: Files::default(),
            navigation: Navigation::default(),
            editor: Editor::default(),
            mismatch: Mismatch::default(),
            awaits_text_to_open: false,
            clipboard_limit: copying::MAX_CLIPBOARD_BYTES,
            has_model_brush: false,
            has_model_tool: false,
            shown_field: None,
            expects_new_world: false,
            inspection: Inspection::default(),
            identification: None,
            messages: Messages::default(),
            layout,
            buffers: Buffers::default(),
            editing: Editing::default(),
            charts: ChartState::default(),
            manual: ManualState::default(),
            gallery: gallery::Suggestions::default(),
            window: Window::default(),
            dialog: None,
            closing: None,
        };
        controller.greet_world();
        controller.follow_definitions();
        controller
    }

    /// Takes in the worker's events and the jobs' results.
    pub(crate) fn begin_pass(&mut self) {
        if self.ctx.input(|input| !input.events.is_empty()) {
            self.messages.user_is_present();
        }
        for event in self.connection.events() {
            self.handle(event);
        }
        self.messages.dismiss_standing(&self.frame);
        self.finish_jobs();
        self.follow_page();
        self.follow_definitions();
        self.layout.set_width(self.ctx.content_rect().width());
    }

    /// The worker draws its next frame as soon as this one is taken, so keys are best sent first.
    pub(crate) fn take_frame(&mut self) {
        let Some(frame) = self.connection.frame() else { return };
        if frame.running && frame.generation != self.frame.generation {
            let effects = self.editor.hold();
            self.take_effects(effects);
        }
        let earlier = std::mem::replace(&mut self.frame, frame);
        self.frame_number += 1;
        if self.are_buffers_behind(&earlier.definitions) {
            wake(&self.ctx);
        }
        if !Arc::ptr_eq(earlier.rule.rule(), self.frame.rule.rule()) {
            self.compare_rules();
        }
        self.show_asked_pause();
        self.report_arrival();
        self.forget_stale_identification();
        self.choose_culprit(earlier.fault.as_ref());
        if self.navigation.fit_after.take_if(|request| self.frame.answered >= *request).is_some() {
            self.navigation.fit = Some(Fit::World);
            self.layout.offer_charts(&self.frame, self.ctx.content_rect().height());
        }
        self.messages.report_new_warnings(&self.frame.problems);
        if std::mem::take(&mut self.expects_new_world) {
            self.greet_world();
        }
        self.keep_ink_valid();
        self.messages.dismiss_standing(&self.frame);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Notice(mut notice) => {
                notice.text = without_home(&notice.text, self.catalogue.library.home()).to_owned();
                self.messages.notify(notice);
            }
            Event::Opened => {
                (self.editor.selection, self.inspection, self.identification) = (None, Inspection::default(), None);
                (self.shown_field, self.expects_new_world) = (None, true);
                self.files.world_opened();
                self.fit_when_answered();
            }
            Event::Saved(path) => self.saved(&path),
            Event::Settings(settings) => self.settings = settings,
            Event::Listing(listing) => self.catalogue.update(listing),
            Event::Autosaved => self.closing = Some(Unsaved::Keep),
            Event::Recoverable(path) => self.files.recoverable.push(path),
            Event::Edited(edited) => self.take_edited(edited),
            _ => {}
        }
    }

    /// Points the camera, now that the panels have left this much room for the world.
    pub(crate) fn set_canvas(&mut self, canvas: egui::Rect, pixels_per_point: f32) {
        let hexagons =
            self.settings.hexagons && self.frame.rule.rule().neighbourhood().is_hexagonal() && !self.frame.shows_past();
        self.navigation.camera.set_screen(canvas, pixels_per_point, hexagons);
        let follow_pattern = self.settings.auto_fit && !self.is_button_held();
        self.navigation.steer(&self.frame, self.inspection.camera_follows, follow_pattern);
    }

    pub(crate) fn set_pointer(&mut self, cell: Option<Point>) {
        self.navigation.pointer = cell;
        let in_world =
            cell.map(|cell| self.frame.present_cell(cell)).filter(|cell| self.frame.topology.extent().contains(*cell));
        self.inspection.pointed = in_world.or(self.inspection.pointed);
    }

    /// Tells the worker what this pass changed.
    pub(crate) fn end_pass(&mut self) {
        if !self.is_button_held() {
            self.connection.end_drag();
            self.send_settings();
        }
        self.update_window();
        self.check_texts();
        self.inform_page();
        let mut view = View::default();
        view.viewport = self.navigation.camera.viewport(self.frame.shown_area);
        view.field = self.shown_field.clone();
        view.follow = self.inspection.agent;
        view.explain = self.inspection.pinned.or(self.inspection.pointed).filter(|_| self.layout.is_inspecting());
        view.turn = self.layout.is_inspecting();
        view.chart = self.layout.charts;
        self.connection.set_view(view);
    }

    pub(crate) fn close(mut self, unsaved: Unsaved) {
        self.remember_window_size();
        self.send_settings();
        self.files.finish_writing();
        self.connection.finish(unsaved == Unsaved::Keep);
    }

    /// The speed at which the world runs, or is about to.
    pub(crate) fn speed(&self) -> Speed {
        self.asked_speed
            .filter(|(_, request)| self.frame.answered < *request)
            .map_or(self.frame.speed, |(speed, _)| speed)
    }

    /// A speed that suits one model is not remembered for other worlds.
    fn set_speed(&mut self, speed: Speed) {
        self.send(Request::Speed(speed));
        self.asked_speed = Some((speed, self.connection.request_frame()));
        if self.frame.model.is_none() {
            self.settings.speed = speed;
        }
    }

    fn toggle_pause(&mut self) {
        self.send(Request::TogglePause);
        self.asked_pause = self.frame.running.then(|| self.connection.request_frame());
        self.show_asked_pause();
    }

    /// The world stops at once, but a frame of very many agents takes a while to say so.
    fn show_asked_pause(&mut self) {
        self.asked_pause.take_if(|request| self.frame.answered >= *request);
        if self.asked_pause.is_some() && self.frame.running {
            (self.frame.running, self.frame.status) = (false, Status::Paused);
        }
    }

    fn is_button_held(&self) -> bool {
        self.ctx.input(|input| input.pointer.any_down())
    }

    fn send(&self, request: impl Into<Request>) {
        self.connection.send(request);
    }

    fn fit_when_answered(&mut self) {
        self.navigation.fit_after = Some(self.connection.request_frame());
    }
}
