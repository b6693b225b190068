//! Parsing and diagnostics, through the public interface.

mod formulas;
mod parsing;
