//! The lab, through its public API.

mod census;
mod home;
mod identify;
mod resuming;
mod sampling;
mod sweep;
mod symmetry;
