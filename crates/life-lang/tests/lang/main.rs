//! Formulas from their text to their values, and what is said of those that are wrong.

mod chance;
mod errors;
mod limits;
mod meanings;
mod random;
mod statements;
mod traces;
mod world;
