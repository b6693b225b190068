//! The simulation's worker, and what it has been told so far.

use life_sim::{Command, Event, Frame, Request, Settings, Simulation, View, Worker, WorkerOptions};

use super::wake;

pub(super) struct Connection {
    worker: Worker,
    view: View,
    settings: Settings,
    /// The parameter whose slider is being dragged, so that the drag is one undo step.
    dragged: Option<String>,
}

impl Connection {
    /// Waits for the first frame.
    pub(super) async fn start(ctx: &egui::Context, simulation: Simulation, running: bool) -> (Self, Frame) {
        let (ctx, settings, mut options) = (ctx.clone(), simulation.settings().clone(), WorkerOptions::default());
        (options.running, options.autosave) = (running, true);
        let worker = Worker::start(simulation, options, move || wake(&ctx));
        loop {
            match worker.frame() {
                Some(frame) => return (Self { worker, view: View::default(), settings, dragged: None }, frame),
                None => crate::platform::wait_a_moment().await,
            }
        }
    }

    pub(super) fn frame(&self) -> Option<Frame> {
        self.worker.frame()
    }

    pub(super) fn events(&mut self) -> Vec<Event> {
        let events = self.worker.events();
        for event in &events {
            if let Event::Settings(settings) = event {
                self.settings = settings.clone();
            }
        }
        events
    }

    pub(super) fn send(&self, request: impl Into<Request>) {
        self.worker.send(request);
    }

    /// Runs `question` on the worker's thread, after everything that has been sent.
    pub(super) fn ask(&self, question: impl FnOnce(&Simulation) + Send + 'static) {
        self.worker.ask(question);
    }

    /// Makes sure that another frame comes, and gives the number of the request that it will have answered.
    pub(super) fn request_frame(&self) -> u64 {
        self.send(Request::View(self.view.clone()));
        self.worker.sent()
    }

    pub(super) fn set_view(&mut self, view: View) {
        if view != self.view {
            self.view = view.clone();
            self.send(Request::View(view));
        }
    }

    pub(super) fn set_settings(&mut self, settings: &Settings) {
        if *settings != self.settings {
            self.settings = settings.clone();
            self.send(Request::Settings(settings.clone()));
        }
    }

    pub(super) fn set_parameter(&mut self, name: String, value: f64) {
        let dragging_on = self.dragged.replace(name.clone()) == self.dragged;
        let command = Command::Set(name, value);
        self.send(if dragging_on { Request::Extend(command) } else { Request::Apply(command) });
    }

    pub(super) fn end_drag(&mut self) {
        self.dragged = None;
    }

    pub(super) fn finish(self, keep_unsaved: bool) {
        self.worker.finish(keep_unsaved);
    }
}
