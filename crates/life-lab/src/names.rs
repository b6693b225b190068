//! The common names of objects in Conway's Life.

/// A line for each: its apgcode, a space, its name.
const NAMES: &str = include_str!("names.txt");

pub(crate) fn of(apgcode: &str) -> Option<&'static str> {
    NAMES.lines().find_map(|line| line.strip_prefix(apgcode)?.strip_prefix(' '))
}
