//! Cellular automaton rules from RON, JSON, rulestrings and Golly tables.
