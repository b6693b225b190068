//! Finding that a pattern repeats, and from when. Every repeat is confirmed cell by cell.

use life_core::{Border, Cells, Frozen, Point, Rect, Universe};

use crate::probe::{Halt, Probe};

/// How a pattern repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Motion {
    /// The generations between repeats.
    pub period: u64,
    /// How far it moves in that time.
    pub shift: Point,
}

impl Motion {
    /// Whether it moves.
    pub fn travels(self) -> bool {
        self.shift != Point::default()
    }

    /// Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`; `None` if it stays.
    pub fn speed(self) -> Option<String> {
        let (x, y) = (self.shift.x.unsigned_abs(), self.shift.y.unsigned_abs());
        let common = gcd(gcd(x, y), self.period);
        let (long, short, time) = (x.max(y) / common, x.min(y) / common, self.period / common);
        let (distance, direction) = match (long, short) {
            (0, _) => return None,
            (_, 0) => (long.to_string(), "orthogonal"),
            _ if long == short => (long.to_string(), "diagonal"),
            _ => (format!("({long},{short})"), "oblique"),
        };
        let distance = if distance == "1" { "" } else { &distance };
        Some(if time == 1 { format!("{distance}c {direction}") } else { format!("{distance}c/{time} {direction}") })
    }
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub(crate) fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// Steps until the present cells come back, perhaps moved, for at most `longest` generations.
/// `observe` is told the population after each one.
pub(crate) fn await_return(
    probe: &mut Probe,
    longest: u64,
    mut observe: impl FnMut(u64),
) -> Result<Option<Motion>, Halt> {
    let (population, cells) = (probe.population()?, probe.cells()?);
    let bounds = cells.bounds();
    for period in 1..=longest {
        probe.step(1)?;
        let count = probe.population()?;
        observe(count);
        if count != population || !period.is_multiple_of(probe.universe().inversion().period()) {
            continue;
        }
        let shifts = match probe.universe().topology().border() {
            Border::Loop | Border::ShiftedLoop { .. } => shifts_round_loop(probe, &cells, period)?,
            _ => shift_of_bounds(probe.universe(), bounds).into_iter().collect(),
        };
        if let Some(shift) = shifts.into_iter().find(|&shift| covers(probe.universe(), &cells, shift)) {
            return Ok(Some(Motion { period, shift }));
        }
    }
    Ok(None)
}

/// How far the bounds have moved, if the world looks the same from everywhere along the way. A glider in a box is no
/// spaceship.
fn shift_of_bounds(universe: &Universe, then: Option<Rect>) -> Option<Point> {
    let Some((then, now)) = then.zip(universe.bounds()) else { return Some(Point::default()) };
    let (topology, shift) = (universe.topology(), now.origin() - then.origin());
    let is_symmetry = (shift.x == 0 || topology.width().is_none()) && (shift.y == 0 || topology.height().is_none());
    (is_symmetry && (then.width, then.height) == (now.width, now.height)).then_some(shift)
}

/// Where one cell can have gone in `period` generations, nearest first. Bounds say nothing of an object that lies
/// across a looping edge.
fn shifts_round_loop(probe: &Probe, then: &Cells, period: u64) -> Result<Vec<Point>, Halt> {
    let universe = probe.universe();
    let Some((anchor, state)) = then.iter().next() else { return Ok(vec![Point::default()]) };
    let distance = |shift: Point| shift.x.unsigned_abs().max(shift.y.unsigned_abs());
    let mut shifts: Vec<Point> = (probe.cells()?.iter())
        .filter_map(|(at, now)| universe.topology().resolve(at - anchor).filter(|_| now == state))
        .filter(|&shift| distance(shift) <= period.saturating_mul(universe.rule().range().into()))
        .collect();
    shifts.sort_unstable_by_key(|&shift| (distance(shift), shift.y, shift.x));
    Ok(shifts)
}

fn covers(universe: &Universe, cells: &Cells, shift: Point) -> bool {
    let topology = universe.topology();
    cells.iter().all(|(at, state)| topology.resolve(at + shift).is_some_and(|moved| universe.get(moved) == state))
}

/// The first generation after `start` from which `motion` holds. It must hold in the end.
pub(crate) fn first_repeat(probe: &Probe, start: &Frozen, motion: Motion) -> Result<u64, Halt> {
    let pair_at = |generation| {
        Ok::<_, Halt>((probe.replay(start, generation)?, probe.replay(start, generation + motion.period)?))
    };
    let mut earliest = 0;
    for stride in [64, 1] {
        let (mut behind, mut ahead) = pair_at(earliest)?;
        while behind.population()? != ahead.population()? || !covers(ahead.universe(), &behind.cells()?, motion.shift) {
            earliest = behind.generation() + 1;
            behind.step(stride)?;
            ahead.step(stride)?;
        }
        if behind.generation() == earliest {
            break;
        }
    }
    Ok(earliest)
}

/// The first generation after `start` from which the population has `period`, as it has from `latest` on.
pub(crate) fn first_population_repeat(probe: &Probe, start: &Frozen, period: u64, latest: u64) -> Result<u64, Halt> {
    let (mut behind, mut ahead) = (probe.replay(start, 0)?, probe.replay(start, period)?);
    let mut earliest = 0;
    for generation in 0..latest {
        if behind.population()? != ahead.population()? {
            earliest = generation + 1;
        }
        behind.step(1)?;
        ahead.step(1)?;
    }
    Ok(earliest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_in_lowest_terms() {
        let speed = |period, x, y| Motion { period, shift: Point::new(x, y) }.speed().unwrap_or_default();
        assert_eq!(
            [speed(4, -2, 0), speed(5, 0, 2), speed(2, 2, 0)],
            ["c/2 orthogonal", "2c/5 orthogonal", "c orthogonal"]
        );
        assert_eq!([speed(96, 8, -8), speed(6, -1, 2), speed(3, 0, 0)], ["c/12 diagonal", "(2,1)c/6 oblique", ""]);
    }
}
