//! Cellular automaton rules, worlds and the engines that step them.
//!
//! This crate knows nothing of files, text syntax, species or clocks.
//!
//! ```
//! use std::sync::Arc;
//! use life_core::{EngineOptions, Interrupt, Point, Rule, Topology, Universe};
//!
//! let conway = Arc::new(Rule::conway());
//! let mut universe = Universe::new(conway, Topology::UNBOUNDED, EngineOptions::default())?;
//! for x in -1..=1 {
//!     universe.set(Point::new(x, 0), 1);
//! }
//! universe.step(1, &Interrupt::new())?;
//! assert_eq!(universe.get(Point::new(0, -1)), 1);
//! # Ok::<(), life_core::WorldError>(())
//! ```

mod auto;
mod backend;
mod cells;
mod chance;
mod engine;
mod fields;
mod formula;
mod frozen;
mod geometry;
mod growth;
mod hashlife;
mod interrupt;
mod lookup;
mod pattern;
mod quadtree;
mod raster;
pub mod reference;
mod rule;
#[cfg(test)]
mod testing;
mod threads;
mod tiles;
mod topology;
mod universe;

pub use backend::Backend;
pub use cells::{Cells, Run};
pub use chance::{Dice, Probability};
pub use engine::{EngineChoice, EngineOptions, WorldError};
pub use fields::FieldValues;
pub use formula::{Among, Part, Trace, TraceStep};
pub use frozen::Frozen;
pub use geometry::{MAX_COORDINATE, Point, Rect, Transform};
pub use interrupt::Interrupt;
pub use pattern::{Pattern, PatternRef};
pub use quadtree::{Node, NodeId, Quadtree, QuadtreeBuilder};
pub use raster::{Raster, Viewport};
pub use rule::{
    Clause, Condition, Corner, Decision, DecisionTree, Dependencies, Field, Inversion, Kernel, MAX_FIELDS, MAX_PASSES,
    MAX_RANGE, MAX_REWRITES, MAX_STATES, Neighbourhood, Outside, Pass, Program, Rewrite, Rule, RuleError, StateSet,
    Symmetry, TreeBuilder, ValueSet,
};
pub use topology::{Border, Edges, MAX_SIDE, Topology, TopologyError};
pub use universe::{Transaction, Universe};

/// What one cell holds. State 0 is the empty background.
pub type State = u8;
