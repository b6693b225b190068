//! Parsing and diagnostics, through the public interface.

mod parsing;
