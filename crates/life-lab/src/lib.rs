//! Object identification, soup censuses and parameter sweeps.
