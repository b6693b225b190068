//! The window of life.
