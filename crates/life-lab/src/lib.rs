//! Object identification, soup censuses and parameter sweeps, for any rule.
//!
//! ```
//! use std::sync::Arc;
//! use life_core::{Interrupt, Rule, Topology};
//! use life_lab::{Limits, identify};
//!
//! let glider = life_formats::read("glider.rle", b"bo$2bo$3o!")?.pattern;
//! let conway = Arc::new(Rule::conway());
//! let identity = identify(&conway, Topology::UNBOUNDED, &glider, Limits::default(), &Interrupt::new())?;
//! assert_eq!((identity.kind.label(), identity.name), ("spaceship", Some("glider")));
//! assert_eq!(identity.kind.motion().and_then(|motion| motion.speed()).as_deref(), Some("c/4 diagonal"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ash;
mod census;
mod checksum;
mod crew;
mod cycle;
mod heat_map;
mod identify;
mod identify_world;
mod identity;
mod limits;
mod merge;
mod names;
mod object;
mod probe;
mod run_index;
mod shard;
mod sweep;
mod table;

pub use census::{Census, CensusProgress, Tally, TallyEntry};
pub use cycle::Motion;
pub use heat_map::HeatMap;
pub use identify::{identify, identify_at};
pub use identify_world::{identify_world, unidentified_parts};
pub use identity::{Doubt, Growth, Identity, Kind};
pub use limits::Limits;
pub use merge::{Merged, merge};
pub use object::Object;
pub use shard::Shard;
pub use sweep::{Axis, Failures, Journal, Plan, Progress, Sweep};
pub use table::Table;
