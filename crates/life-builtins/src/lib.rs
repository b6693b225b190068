//! The files that ship inside `life`.
