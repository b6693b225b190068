//! The `life` binary, driven as people and scripts drive it, from a folder with no `rules/` near.

mod agents;
mod arrays;
mod classic;
mod classics;
mod commands;
mod effects;
mod faults;
mod lab;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod measures;
#[cfg(target_os = "linux")]
mod memory;
mod misreads;
mod models;
mod outputs;
mod pasted;
mod run;
mod sandbox;
#[cfg(unix)]
mod signals;
mod sweeps;
#[cfg(unix)]
mod terminal;
