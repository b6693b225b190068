//! What the terminal view knows, and what each key does to it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use life_sim::{Command, Diagnostic, Event, Frame, Level, Request, Simulation, Speed, View, Worker, WorkerOptions};

use super::camera::Camera;
use super::keys::{self, Action};
use super::picture::{self, Depth};
use super::text::{self, Tone};
use crate::report;

/// Generations a second. Past the last comes "as fast as possible".
const SPEEDS: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 1000.0, 3000.0, 10000.0];

const MESSAGE_TIME: Duration = Duration::from_secs(6);
const MAX_MESSAGES: usize = 4;

struct Message {
    text: String,
    level: Level,
    since: Instant,
}

pub(super) struct Session {
    worker: Worker,
    quicksave: PathBuf,
    /// Columns and lines.
    size: (u16, u16),
    camera: Camera,
    /// Whether to fit the view to the next frame, which is the first of a new world.
    fit_pending: bool,
    frame: Option<Frame>,
    /// The field that the user has asked to see.
    field: Option<String>,
    /// Kept, to be shown until a frame comes for the camera's new view.
    picture: Vec<String>,
    /// As last asked for, which a frame may not reflect yet.
    speed: Option<Speed>,
    messages: Vec<Message>,
    help: bool,
}

/// The picture takes all but the status line and any legend.
fn dots((columns, lines): (u16, u16), frame: Option<&Frame>) -> (u64, u64) {
    (columns.into(), 2 * u64::from(lines.saturating_sub(1 + u16::from(frame.is_some_and(text::has_legend)))))
}

impl Session {
    pub(super) fn start(simulation: Simulation, size: (u16, u16), running: bool, speed: Option<Speed>) -> Self {
        let quicksave = simulation.library().quicksave();
        let mut options = WorkerOptions::default();
        options.running = running;
        options.autosave = false;
        options.speed = speed;
        Self {
            worker: Worker::start(simulation, options, || {}),
            quicksave,
            size,
            camera: Camera::new(dots(size, None)),
            fit_pending: true,
            frame: None,
            field: None,
            picture: Vec::new(),
            speed,
            messages: Vec::new(),
            help: false,
        }
    }

    /// Takes the worker's news, and says whether there is anything new to show.
    pub(super) fn update(&mut self) -> bool {
        let messages = self.messages.len();
        self.messages.retain(|message| message.level == Level::Error || message.since.elapsed() < MESSAGE_TIME);
        let expired = self.messages.len() < messages;
        let heard = self.hear_events();
        let Some(frame) = self.worker.frame() else { return expired || heard };
        self.frame = Some(frame);
        if dots(self.size, self.frame.as_ref()) != self.camera.dots() {
            self.resize(self.size);
        }
        if std::mem::take(&mut self.fit_pending) {
            self.show_world();
            self.send_view();
        }
        true
    }

    fn hear_events(&mut self) -> bool {
        let events = self.worker.events();
        let any = !events.is_empty();
        for event in events {
            if matches!(event, Event::Opened) {
                // The new world may have a speed of its own.
                (self.fit_pending, self.speed) = (true, None);
                // Asks for a frame, in case the first of the new world has already been taken.
                self.send_view();
            }
            if let Some((level, text)) = wording(&event) {
                self.tell(level, text);
            }
        }
        any
    }

    fn tell(&mut self, level: Level, text: String) {
        self.messages.retain(|message| message.text != text);
        self.messages.push(Message { text, level, since: Instant::now() });
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES));
    }

    fn show_world(&mut self) {
        let Some(frame) = &self.frame else { return };
        let world = Some(frame.topology.extent()).filter(|_| frame.topology.is_finite());
        let things = frame.population + frame.agent_counts.iter().sum::<usize>() as u128;
        match world {
            Some(world) if frame.shows_past() => self.camera.introduce_row(world),
            Some(world) if frame.field.is_some() => self.camera.fit(world, 1),
            _ => self.camera.introduce(world, frame.bounds, things),
        }
    }

    fn send_view(&self) {
        let mut view = View::default();
        view.viewport = Some(self.camera.viewport());
        view.field = self.field.clone();
        self.worker.send(Request::View(view));
    }

    pub(super) fn resize(&mut self, size: (u16, u16)) {
        self.size = size;
        self.picture.clear();
        self.camera.resize(dots(size, self.frame.as_ref()));
        self.send_view();
    }

    pub(super) fn act(&mut self, action: Action) {
        self.messages.retain(|message| message.level != Level::Error);
        let camera = self.camera;
        match action {
            Action::TogglePause => self.worker.send(Request::TogglePause),
            Action::Step => self.worker.send(Command::Step(1)),
            Action::Back => self.worker.send(Command::Back),
            Action::Reset => self.worker.send(Command::Reset),
            Action::StartAgain => self.worker.send(Command::Setup { seed: Some(life_sim::fresh_seed()) }),
            Action::NextField => self.show_next_field(),
            Action::Undo => self.worker.send(Command::Undo),
            Action::Save => self.worker.send(Request::Save(self.quicksave.clone())),
            Action::Load => self.worker.send(Command::Open(self.quicksave.clone())),
            Action::Faster => self.change_speed(faster),
            Action::Slower => self.change_speed(slower),
            Action::Pan(right, down) => self.camera.pan(right, down),
            Action::Zoom(steps) => self.camera.zoom(steps),
            Action::Fit => match self.frame.as_ref().and_then(|frame| frame.occupied_area) {
                Some(bounds) => self.camera.fit(bounds, i32::MAX),
                None => self.show_world(),
            },
            Action::Help => self.help = !self.help,
            Action::Dismiss | Action::Quit => {
                self.help = false;
                self.messages.clear();
            }
        }
        if self.camera != camera {
            self.send_view();
        }
    }

    fn show_next_field(&mut self) {
        self.field = self.frame.as_ref().and_then(|frame| frame.field_after(self.field.as_deref())).map(str::to_owned);
        self.send_view();
    }

    fn change_speed(&mut self, change: fn(f64) -> Speed) {
        let speed = match self.speed.or(self.frame.as_ref().map(|frame| frame.speed)) {
            Some(Speed::PerSecond(rate)) => change(rate),
            Some(_) => change(f64::INFINITY),
            None => return,
        };
        self.speed = Some(speed);
        self.worker.send(Request::Speed(speed));
    }

    /// Every line of the screen.
    pub(super) fn lines(&mut self, depth: Depth) -> Vec<String> {
        let Some(frame) = &self.frame else { return Vec::new() };
        let (width, room) = (usize::from(self.size.0), usize::from(self.size.1.saturating_sub(1)));
        if let Some(picture) = picture::lines(frame, &self.camera, depth) {
            self.picture = picture;
        }
        let mut words: Vec<(String, Tone)> = Vec::new();
        words.extend(frame.problems.iter().map(|problem| (problem.to_string(), Tone::Trouble)));
        let tone = |level| if level == Level::Error { Tone::Trouble } else { Tone::Plain };
        words.extend(self.messages.iter().map(|message| (message.text.clone(), tone(message.level))));
        if self.help {
            words.push((keys::HELP.join("\n"), Tone::Plain));
            // A narrow status line has no room for these.
            words.push((format!(" Rule {}, seed {}", frame.rule_label, frame.seed), Tone::Plain));
        }
        let words = words.iter().flat_map(|(words, tone)| text::paragraph(words, width, *tone, depth));
        let words: Vec<String> = words.take(room).collect();

        let mut lines = self.picture.clone();
        let legend = (text::has_legend(frame) && room > words.len()).then(|| text::legend(frame, width, depth));
        lines.resize(room - words.len() - usize::from(legend.is_some()), " ".repeat(width));
        lines.extend(words);
        lines.extend(legend);
        let status = text::with_hint(&text::status(frame, &self.camera.scale()), width);
        lines.push(text::line(&status, width, Tone::Status, depth));
        lines
    }

    /// The generation, whether more will follow, and a picture with no escape codes.
    pub(super) fn plain_picture(&self) -> Option<(u64, bool, Vec<String>)> {
        let frame = self.frame.as_ref().filter(|_| !self.fit_pending)?;
        let mut lines = picture::lines(frame, &self.camera, Depth::None)?;
        let legend = || text::legend(frame, self.size.0.into(), Depth::None).trim().to_owned();
        lines.extend(text::has_legend(frame).then(legend));
        lines.push(text::status(frame, &self.camera.scale()).join("  "));
        Some((frame.generation, frame.running, lines))
    }

    /// What is wrong with the watched files at present.
    pub(super) fn problems(&self) -> &[Diagnostic] {
        self.frame.as_ref().map_or(&[], |frame| &frame.problems)
    }

    /// Prints the waiting messages on standard error, and says whether any was an error.
    pub(super) fn print_messages(&mut self) -> bool {
        self.hear_events();
        report::say_all(self.messages.iter().map(|message| &message.text));
        self.messages.drain(..).any(|message| message.level == Level::Error)
    }

    /// Waits for a save that is under way, and gives the messages that the user may not have seen.
    pub(super) fn finish(self) -> Vec<String> {
        self.worker.finish(false).iter().filter_map(wording).map(|(_, text)| text).collect()
    }
}

fn wording(event: &Event) -> Option<(Level, String)> {
    match event {
        Event::Notice(notice) => Some((notice.level, notice.to_string())),
        Event::Saved(path) => Some((Level::Info, format!("saved {}", report::one_line(path.display())))),
        _ => None,
    }
}

fn faster(rate: f64) -> Speed {
    SPEEDS.into_iter().find(|&next| next > rate).map_or(Speed::Fastest, Speed::PerSecond)
}

fn slower(rate: f64) -> Speed {
    Speed::PerSecond(SPEEDS.into_iter().rfind(|&next| next < rate).unwrap_or(rate))
}
