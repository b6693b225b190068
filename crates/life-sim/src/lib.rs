//! One reproducible simulation behind every front end of life.
//!
//! A [`Simulation`] is opened from [`WorldOptions`] and changed by [`Command`]s. A script drives it directly. An
//! interactive front end hands it to a [`Worker`], which adds history, live reload and autosave on a thread of its
//! own, and hands back [`Frame`]s. This crate knows nothing of any front end.
//!
//! ```
//! use life_sim::{Command, Point, Simulation, WorldOptions};
//!
//! let mut options = WorldOptions::default();
//! options.rule = Some("B3/S23".into());
//! options.size = Some((16, 16));
//! let mut simulation = Simulation::open(&options)?;
//! simulation.keep_history();
//!
//! let (from, to) = (Point::new(-1, 0), Point::new(1, 0));
//! simulation.apply(Command::Stroke { from, to, brush: 1, state: 1 })?;
//! simulation.apply(Command::Step(5))?;
//! assert_eq!(simulation.universe().get(Point::new(0, 1)), 1);
//! simulation.apply(Command::Back)?;
//! assert_eq!(simulation.universe().get(Point::new(1, 0)), 1);
//! # Ok::<(), life_sim::Diagnostic>(())
//! ```

mod check;
mod command;
mod document;
mod drawing;
mod explain;
mod export;
mod history;
mod laws;
mod library;
mod notice;
mod open;
mod series;
mod settings;
mod simulation;
mod snapshot;
mod start;
mod throttle;
mod worker;
mod world;

pub use life_agents as agents;
pub use life_agents::{Agent, Heading, Population, Species};
pub use life_core::{
    Backend, Border, Cells, Edges, EngineChoice, EngineOptions, Interrupt, MAX_COORDINATE, MAX_SIDE, Pattern, Point,
    Raster, Rect, State, Topology, Transform, Universe, Viewport,
};
pub use life_formats as formats;
pub use life_rules as rules;
pub use life_rules::Compiled;
pub use life_source as source;
pub use life_source::Diagnostic;

pub use check::{Checked, check};
pub use command::{BorderChoice, Command};
pub use document::Preview;
pub use explain::{AgentReport, Explanation};
pub use export::{GifOptions, MAX_GIF_FRAMES, check_output};
pub use library::{Entry, Library};
pub use notice::{Level, Notice};
pub use open::WorldOptions;
pub use series::{Column, Series, StatsFile, spreadsheet_text};
pub use settings::{BackendChoice, Coloring, Settings, Speed, Theme};
pub use simulation::Simulation;
pub use start::fresh_seed;
pub use worker::{AgentMark, AgentView, Event, Frame, Listing, Request, Status, View, Worker, WorkerOptions};
pub use world::About;
