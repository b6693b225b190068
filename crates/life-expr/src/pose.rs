//! Continuous positions: the cell of one, the way between two, and where a move ends.
//!
//! Saved runs depend on these exact results: they may never change.

use crate::maths::sine_and_cosine;
use crate::{Binary, Cause, Cell, Joins, Shape, Space};

/// An x and a y. A cell's centre has whole ones.
pub(crate) type Point = [f64; 2];

/// Where an agent is, and the way that it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// To the right. A cell reaches from half a unit before its own x up to half a unit after.
    pub x: f64,
    /// Down.
    pub y: f64,
    /// Degrees clockwise from north, from 0 up to 360.
    pub heading: f64,
}

impl Pose {
    /// An x or a y is nearer to 0 than this. Much further out, it could not tell the edge of a cell from its centre.
    pub const FURTHEST: f64 = (1u64 << 50) as f64;

    /// The cell that it lies in.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell { x: nearest(self.x), y: nearest(self.y) }
    }

    #[inline]
    pub(crate) const fn point(self) -> Point {
        [self.x, self.y]
    }

    #[inline]
    pub(crate) const fn at(self, [x, y]: Point) -> Self {
        Self { x, y, ..self }
    }

    /// So far on, after turning so many degrees to the right. Its own heading stays.
    #[inline]
    pub(crate) fn ahead(self, distance: f64, turn: f64) -> Self {
        let (sine, cosine) = sine_and_cosine(self.heading + turn);
        self.at([self.x + distance * sine, self.y - distance * cosine])
    }

    /// The same inside the world; `None` past a closed edge.
    #[inline]
    pub(crate) fn arrived(self, shape: Shape, space: &(impl Space + ?Sized)) -> Result<Option<Self>, Cause> {
        if !(self.x.abs() < Self::FURTHEST && self.y.abs() < Self::FURTHEST) {
            return Err(Cause::TooFar);
        }
        let cell = self.cell();
        Ok(if shape.contains(cell) { Some(self) } else { self.across_an_edge(cell, shape, space) })
    }

    #[cold]
    fn across_an_edge(self, cell: Cell, shape: Shape, space: &(impl Space + ?Sized)) -> Option<Self> {
        let seen = space.resolve(cell)?;
        let (mut part, mut heading) = ([self.x - cell.x as f64, self.y - cell.y as f64], self.heading);
        if shape.joins == Joins::Twisted {
            // Where a step right and a step down lead, from the side of the cell that is not cut by another edge.
            let [right, down] = [(1, 0), (0, 1)].map(|(dx, dy)| {
                let step = |sign: i64| {
                    let next = space.resolve(cell.moved(sign * dx, sign * dy))?;
                    Some([next.x - seen.x, next.y - seen.y].map(|by| by * sign)).filter(|[x, y]| x.abs() + y.abs() == 1)
                };
                step(1).or_else(|| step(-1)).unwrap_or([dx, dy]).map(|by| by as f64)
            });
            let turned = |[x, y]: Point| [0, 1].map(|axis| x * right[axis] + y * down[axis]);
            if (right, down) != ([1.0, 0.0], [0.0, 1.0]) {
                let (sine, cosine) = sine_and_cosine(heading);
                (part, heading) = (turned(part), bearing(turned([sine, -cosine])));
            }
        }
        // Rounding may not carry it into the next cell.
        let inside = |centre: i64, part: f64| (centre as f64 + part).min((centre as f64 + 0.5).next_down());
        Some(Self { x: inside(seen.x, part[0]), y: inside(seen.y, part[1]), heading })
    }
}

/// The nearest whole number, with halves going up. Adding a half first would round.
#[inline]
fn nearest(at: f64) -> i64 {
    if at.abs() >= (1u64 << 51) as f64 || at.is_nan() {
        // Agents with built-in phases can be this far out.
        return (at as i64).saturating_add(i64::from(at - (at as i64) as f64 == 0.5));
    }
    // A sum this large has no bits left for a fraction, so it is rounded, with halves going to the even number.
    const LARGE: f64 = (3u64 << 51) as f64;
    let sum = at + LARGE;
    (sum.to_bits().wrapping_sub(LARGE.to_bits()) as i64).wrapping_add(i64::from(at - (sum - LARGE) >= 0.5))
}

#[inline]
pub(crate) const fn centre(cell: Cell) -> Point {
    [cell.x as f64, cell.y as f64]
}

/// An angle as a heading.
#[inline]
pub(crate) fn heading(degrees: f64) -> f64 {
    match degrees {
        0.0..360.0 => degrees + 0.0,
        360.0..720.0 => degrees - 360.0,
        -360.0..-1e-9 => degrees + 360.0,
        _ => Binary::Remainder.apply(degrees, 360.0),
    }
}

/// The heading of an offset.
#[inline]
fn bearing([dx, dy]: Point) -> f64 {
    heading(Binary::Atan2.apply(dx, -dy))
}

/// The same, unless the offset leads nowhere.
#[inline]
pub(crate) fn facing(way: Point) -> Option<f64> {
    (way != [0.0; 2]).then(|| bearing(way))
}

/// The lengths after which a world's axes come round again; infinite for one that does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Laps(pub(crate) [f64; 2]);

impl Laps {
    #[inline]
    pub(crate) fn of(shape: Shape) -> Self {
        Self(shape.sides.map(|side| side.filter(|_| shape.joins == Joins::Loop).map_or(f64::INFINITY, f64::from)))
    }

    /// The offset from one place to another along an axis, the short way round.
    #[inline(always)]
    pub(crate) fn along(self, axis: usize, from: f64, to: f64) -> f64 {
        let (gap, lap) = (to - from, self.0[axis]);
        gap - if gap >= lap * 0.5 { lap } else { 0.0 } + if gap < lap * -0.5 { lap } else { 0.0 }
    }

    #[inline(always)]
    pub(crate) fn way(self, from: Point, to: Point) -> Point {
        [self.along(0, from[0], to[0]), self.along(1, from[1], to[1])]
    }
}

/// The places within a straight distance of a point, the short way round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// The x and the y of its centre.
    pub centre: [f64; 2],
    /// The distance, which is finite.
    pub radius: f64,
    laps: Laps,
    /// The largest square of a distance whose root is no more than the radius.
    square: f64,
}

impl Disc {
    /// A disc in a world of this shape.
    #[inline]
    pub fn new(shape: Shape, centre: [f64; 2], radius: f64) -> Self {
        let near = (radius * radius).min(f64::MAX / 2.0);
        let squares = [near.next_up().next_up(), near.next_up(), near, near.next_down()];
        let square = squares.into_iter().find(|square| square.sqrt() <= radius).unwrap_or(-1.0);
        Self { centre, radius, laps: Laps::of(shape), square }
    }

    /// Whether a point lies in it or on its edge.
    #[inline(always)]
    pub fn contains(&self, point: [f64; 2]) -> bool {
        let [dx, dy] = self.laps.way(self.centre, point);
        dx * dx + dy * dy <= self.square
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_holds_its_lower_edge_and_not_its_upper() {
        let places = [-1.5, (-0.5f64).next_down(), -0.5, 0.5f64.next_down(), 0.5, 2.4];
        assert_eq!(places.map(nearest), [-1, -1, 0, 0, 1, 2]);
        assert_eq!([Pose::FURTHEST - 0.5, -0.5 - Pose::FURTHEST].map(nearest), [1 << 50, -(1 << 50)]);
        assert_eq!([3e15 + 0.5, -3e15 - 0.5].map(nearest), [3_000_000_000_000_001, -3_000_000_000_000_000]);
        assert_eq!([(1_i64 << 58) as f64, -(1_i64 << 60) as f64, 1e300].map(nearest), [1 << 58, -(1 << 60), i64::MAX]);
    }

    #[test]
    fn a_heading_is_the_remainder_of_its_angle() {
        for degrees in [0.0, -0.0, 359.9, 360.0, 719.5, 720.0, -1e-20, -1e-9, -0.1, -360.0, -361.0, 1e300] {
            assert_eq!(heading(degrees).to_bits(), Binary::Remainder.apply(degrees, 360.0).to_bits(), "{degrees}");
        }
        assert_eq!([[0.0, -2.0], [1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]].map(bearing), [0.0, 90.0, 180.0, 315.0]);
    }

    #[test]
    fn a_disc_holds_just_the_points_whose_distance_is_no_more_than_its_radius() {
        for (dx, dy) in (0..40).flat_map(|dx| (0..40).map(move |dy| (f64::from(dx) * 0.3, f64::from(dy) * 0.7))) {
            let distance = (dx * dx + dy * dy).sqrt();
            assert!(Disc::new(Shape::ENDLESS, [0.0; 2], distance).contains([dx, dy]));
            assert!(!Disc::new(Shape::ENDLESS, [0.0; 2], distance.next_down()).contains([dx, dy]));
        }
        assert!(Disc::new(Shape::ENDLESS, [0.0; 2], 1e300).contains([1e15, 0.0]));
    }
}
