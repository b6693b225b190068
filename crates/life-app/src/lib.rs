//! The window of `life`. It knows nothing of how cells are stored or stepped: it sends requests to
//! the simulation's worker and draws the frames that come back.
//!
//! ```no_run
//! use life_sim::{Simulation, WorldOptions};
//!
//! let simulation = Simulation::open(&WorldOptions::default())?;
//! life_app::run(simulation, life_app::Options::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod app;
mod canvas;
mod controller;
mod dialogs;
mod edit;
mod keys;
mod page;
mod panels;
mod platform;
mod shortcut;
mod state;
mod ui;
mod view;

use life_sim::Simulation;

/// A number of generations, and what to do once they have been taken or the user has stopped them.
pub type Advance = (u64, fn(&Simulation));

/// How the window starts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Wait for the user before the first generation.
    pub paused: bool,
    /// Start on the gallery, for a user who has asked for no particular world.
    pub gallery: bool,
    /// Go this many generations on and pause, and then show the simulation to this function.
    pub advance: Option<Advance>,
}

/// Why the window did not open.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no display, or it does not answer.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// The system's window or graphics libraries are missing or failed.
    #[error("cannot open a window: {0}")]
    Graphics(String),
}

impl WindowError {
    /// What the user can do about it.
    pub fn help(&self) -> String {
        let remedy = match self {
            Self::NoDisplay => "check DISPLAY",
            Self::Graphics(_) => "it needs OpenGL (on Debian: libx11-6 libxi6 libxkbcommon0 libgl1 libgl1-mesa-dri)",
        };
        format!(
            "{remedy}, or do without:\n`life term` shows a world in the terminal, and `life run --gen N` advances one"
        )
    }

    #[cfg(not(target_family = "wasm"))]
    fn from_panic(message: &str) -> Self {
        if message.contains("XOpenDisplay") { Self::NoDisplay } else { Self::Graphics(message.to_owned()) }
    }
}

/// Shows `simulation` in a window until the user closes it. Call it once, on the main thread. In a browser it returns
/// at once, and the page keeps the window going.
pub fn run(simulation: Simulation, options: Options) -> Result<(), WindowError> {
    let (width, height) = simulation.settings().window_size;
    platform::run([width, height], async move |ctx| {
        let mut app = Some(app::App::new(ctx, simulation, &options).await);
        move |ui: &mut egui::Ui| app = app.take().and_then(|app| app.show(ui))
    })
}
