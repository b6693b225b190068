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
mod checksum;
mod cycle;
mod identify;
mod identity;
mod limits;
mod names;
mod object;
mod probe;

pub use cycle::Motion;
pub use identify::identify;
pub use identity::{Doubt, Growth, Identity, Kind};
pub use limits::Limits;
pub use object::Object;
