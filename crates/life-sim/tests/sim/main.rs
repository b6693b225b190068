//! The simulation as front ends use it.

mod commands;
mod faults;
mod history;
mod invariants;
mod layers;
mod library;
mod models;
mod opening;
mod output;
mod pictures;
mod reload;
mod settings;
mod snapshots;
mod support;
mod worker;
