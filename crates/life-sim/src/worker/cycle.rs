//! Noticing that a running world repeats itself.
//!
//! This is Brent's method on the generations at which the world happens to be seen. A repeat shows only that the
//! period divides the distance, so a copy of the world is then stepped to find the period itself.

use life_core::{Interrupt, Pattern, Rect, Universe};

/// The longest period that is looked for.
const MAX_PERIOD: u64 = 1 << 20;

struct Sighting {
    generation: u64,
    outline: Outline,
    cells: Pattern,
}

/// Cheap to compare, and equal whenever the cells are.
type Outline = (u128, Option<Rect>);

fn outline(universe: &Universe) -> Outline {
    (universe.population(), universe.bounds())
}

impl Sighting {
    fn matches(&self, universe: &Universe) -> bool {
        self.outline == outline(universe) && self.cells == universe.pattern()
    }
}

#[derive(Default)]
pub(super) struct CycleFinder {
    reference: Option<Sighting>,
    looks: u64,
    /// The period, and a generation from which it is known to hold.
    found: Option<(u64, u64)>,
}

impl CycleFinder {
    pub(super) fn period(&self, generation: u64) -> Option<u64> {
        self.found.filter(|&(_, since)| generation >= since).map(|(period, _)| period)
    }

    /// Looks at a world that has only been stepped since the last look, by a rule without chance.
    pub(super) fn look(&mut self, universe: &Universe, interrupt: &Interrupt) {
        if self.found.is_some() {
            return;
        }
        let generation = universe.generation();
        if let Some(earlier) = self.reference.as_ref().filter(|r| r.generation < generation && r.matches(universe)) {
            let period = shortest_period(earlier, universe, interrupt);
            self.found = period.map(|period| (period, earlier.generation));
        }
        self.looks += 1;
        if self.found.is_some() {
            self.reference = None;
        } else if self.looks.is_power_of_two() || self.looks.is_multiple_of(4096) {
            self.reference = Some(Sighting { generation, outline: outline(universe), cells: universe.pattern() });
        }
    }
}

fn shortest_period(earlier: &Sighting, universe: &Universe, interrupt: &Interrupt) -> Option<u64> {
    let distance = universe.generation() - earlier.generation;
    let mut copy = Universe::new(universe.rule().clone(), universe.topology(), universe.options()).ok()?;
    copy.load(&earlier.cells).ok()?;
    for period in (1..=distance.min(MAX_PERIOD)).filter(|&period| distance.is_multiple_of(period)) {
        copy.step(period - copy.generation(), interrupt).ok()?;
        if copy.generation() < period {
            return None;
        } else if earlier.matches(&copy) {
            return Some(period);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use life_core::{Border, EngineOptions, Point, Rule, Topology};

    use super::*;

    fn period(cells: &[(i64, i64)], topology: Topology, stride: u64) -> Option<u64> {
        let mut universe = Universe::new(Arc::new(Rule::conway()), topology, EngineOptions::default()).unwrap();
        cells.iter().for_each(|&(x, y)| assert!(universe.set(Point::new(x, y), 1)));
        let (mut finder, interrupt) = (CycleFinder::default(), Interrupt::new());
        for _ in 0..100 {
            universe.step(stride, &interrupt).unwrap();
            finder.look(&universe, &interrupt);
        }
        finder.period(universe.generation())
    }

    #[test]
    fn the_shortest_period_is_found_at_any_stride() {
        let row_of_ten: Vec<_> = (0..10).map(|x| (x, 0)).collect();
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
        for stride in [1, 4, 30] {
            assert_eq!(period(&row_of_ten, Topology::UNBOUNDED, stride), Some(15), "a pentadecathlon");
            assert_eq!(period(&glider, Topology::bounded(8, 8, Border::Loop).unwrap(), stride), Some(32));
            assert_eq!(period(&glider, Topology::UNBOUNDED, stride), None);
        }
    }

    #[test]
    fn an_equal_population_and_outline_is_not_enough() {
        let blocks = [(-9, -9), (8, 8)].into_iter().flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
        let blinker_between_blocks: Vec<_> = blocks.chain([(-1, 0), (0, 0), (1, 0)]).collect();
        assert_eq!(period(&blinker_between_blocks, Topology::UNBOUNDED, 1), Some(2));
    }
}
