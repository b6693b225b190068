//! Species defined as data, and populations that live on a cellular automaton.
