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

mod border;
mod check;
mod clip;
mod clock;
mod command;
mod conditions;
mod definition;
mod document;
mod files;
mod history;
mod kind;
mod library;
mod list;
mod marks;
mod memo;
mod notice;
mod open;
mod output;
mod past;
mod plots;
mod preview;
mod roster;
mod run;
mod series;
mod session;
mod settings;
mod simulation;
mod snapshot;
mod sprite;
mod store;
mod variable;
mod worker;

pub use life_agents as agents;
pub use life_agents::{Agent, Heading, Population, Pose, Species, Type, Value};
pub use life_core::{
    Backend, Border, Cells, Edges, EngineChoice, EngineOptions, FieldValues, Interrupt, MAX_COORDINATE, MAX_SIDE,
    Pattern, Point, Raster, Rect, State, Topology, Transform, Universe, Viewport, WorldError,
};
pub use life_formats as formats;
pub use life_model::{Measure, Model, PasteMode, Turn};
pub use life_rules as rules;
pub use life_rules::Compiled;
pub use life_source as source;
pub use life_source::Diagnostic;

pub use border::BorderChoice;
pub use check::{Checked, check, check_under};
pub use clip::{Clip, Rearrangement};
pub use command::Command;
pub use conditions::ChangeMark;
pub use definition::{Definition, Draft, Role};
pub use library::{Entry, Imported, Library};
pub use list::ListFormat;
pub use marks::{AgentDot, AgentDots, AgentMark, AgentView};
pub use notice::{Level, Notice};
pub use open::{WorldOptions, fresh_seed};
pub use output::{OutputFile, OutputKind, spreadsheet_text};
pub use preview::{PatternRule, Preview};
pub use run::{About, Checkpoint};
pub use series::{Bins, Chart, Column, Curve, Series};
pub use session::{Edit, Edited, Event, Frame, Listing, Request, Status, View};
pub use settings::{BackendChoice, Coloring, Settings, Speed, Theme};
pub use simulation::{
    AgentReport, Array, Copied, Explanation, GifOptions, LinkKind, MAX_GIF_FRAMES, MAX_LINK_CHARS, Simulation,
    StatsFile, StepFault, check_output, is_link,
};
pub use sprite::{Sprite, SpritePixel};
pub use variable::Variable;
pub use worker::{Worker, WorkerOptions};
