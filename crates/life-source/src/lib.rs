//! Text files as people save them, and diagnostics that point into them.
