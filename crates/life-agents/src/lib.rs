//! Species defined as data, and populations that live on a cellular automaton.
//!
//! This crate knows nothing of windows or of where files are. A generation is
//! [`Population::step`] and then one step of the cells.
//!
//! ```
//! use std::sync::Arc;
//! use life_agents::{Population, Species};
//! use life_core::{EngineOptions, Interrupt, Point, Rule, Topology, Universe};
//! use life_source::Source;
//!
//! let text = r#"(name: "mite", start_energy: 10, eats: [(state: 1)], graze_energy: 4, behaviours: [SeekFood])"#;
//! let mut population = Population::new();
//! population.set_states(&["dead", "alive"]);
//! let mite = population.add_species(Species::parse(&Source::new("mite.ron", text))?)?;
//!
//! let mut universe = Universe::new(Arc::new(Rule::conway()), Topology::UNBOUNDED, EngineOptions::default())?;
//! universe.set(Point::new(1, 0), 1);
//! let id = population.place(mite, Point::new(0, 0), &universe)?;
//!
//! population.step(&mut universe);
//! universe.step(1, &Interrupt::new())?;
//! let agent = population.get(id).unwrap();
//! assert_eq!((agent.at, agent.energy), (Point::new(1, 0), 13.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chance;
mod habits;
mod heading;
mod herd;
mod population;
mod saved;
mod species;
mod step;

pub use heading::Heading;
pub use population::{Agent, MAX_AGENTS, MAX_SPECIES, Population, PopulationError};
pub use saved::{SavedAgent, SavedHerd, SavedPopulation};
pub use species::{Behaviour, Figure, Look, Parameter, Species};
pub use step::{Intent, PendingStep, StepReport, Target};
