//! One reproducible simulation behind every front end of life.
