//! Species and populations, through the public API.

mod behaviours;
mod editing;
mod fairness;
mod files;
mod saving;
mod shipped;
mod world;
