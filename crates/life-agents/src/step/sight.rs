//! Finding the nearest thing. Distance is the number of steps, diagonal ones included.
//!
//! Among equally near cells, counted in reading order, the agent's draw picks one.

use life_core::{Border, Point, Rect};

use super::layer::{Layer, REACH};
use crate::chance::below;
use crate::heading::Ground;

const SIDE: i64 = 2 * REACH + 1;

/// The cells of a window within 0, 1, 2 and 3 steps of its centre.
const WITHIN: [u64; 4] = [0x0800_0000, 0x001c_1c1c_0000, 0x3e3e_3e3e_3e00, 0x007f_7f7f_7f7f_7f7f];

/// What an agent can see of a set of other agents.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub(super) layer: &'a Layer,
    pub(super) ground: &'a Ground,
    pub(super) radius: u32,
    /// The watcher is in the layer itself, so its own cell tells it nothing.
    pub(super) sees_own_kind: bool,
}

impl Sight<'_> {
    /// The offset of the nearest marked cell.
    #[inline]
    pub(super) fn nearest(&self, from: Point, draw: u64) -> Option<Point> {
        let own_cell = if self.sees_own_kind { WITHIN[0] } else { 0 };
        let seen = self.window(from) & WITHIN[self.radius.min(3) as usize] & !own_cell;
        if seen == 0 {
            return if i64::from(self.radius) > REACH { self.nearest_beyond_reach(from, draw) } else { None };
        }
        let distance = WITHIN[..3].iter().filter(|&&within| seen & within == 0).count();
        let mut closest = seen & WITHIN[distance];
        for _ in 0..below(closest.count_ones().into(), draw) {
            closest &= closest - 1;
        }
        Some(offset_of_lowest(closest))
    }

    /// Searches rings of windows, outwards.
    fn nearest_beyond_reach(&self, from: Point, draw: u64) -> Option<Point> {
        let mut best = i64::from(self.radius);
        let mut closest = Vec::new();
        for ring_of_windows in 1..=(best + REACH) / SIDE {
            for place in ring(ring_of_windows) {
                let centre = Point::new(place.x * SIDE, place.y * SIDE);
                let mut seen = self.window(from + centre);
                while seen != 0 {
                    let offset = centre + offset_of_lowest(seen);
                    seen &= seen - 1;
                    if distance(offset) < best {
                        best = distance(offset);
                        closest.clear();
                    }
                    if distance(offset) == best {
                        closest.push(offset);
                    }
                }
            }
            if !closest.is_empty() {
                closest.sort_unstable_by_key(|offset| (offset.y, offset.x));
                return Some(closest[below(closest.len() as u64, draw) as usize]);
            }
        }
        None
    }

    #[inline]
    fn window(&self, centre: Point) -> u64 {
        let Rect { x, y, width, height } = self.ground.extent;
        let inset = |side: u64| side.saturating_sub(2 * REACH as u64);
        let interior = Rect::new(x + REACH, y + REACH, inset(width), inset(height));
        if interior.contains(centre) { self.layer.window(centre) } else { self.window_over_edge(centre) }
    }

    fn window_over_edge(&self, centre: Point) -> u64 {
        let Ground { topology, extent } = *self.ground;
        match topology.border() {
            Border::Closed if extent.grown(REACH as u32).contains(centre) => self.layer.window(centre),
            Border::Closed => 0,
            Border::Loop if topology.is_finite() && extent.width.min(extent.height) >= SIDE as u64 => {
                self.window_on_torus(self.ground.resolve(centre).expect("a torus has no outside"))
            }
            _ => Rect::centred(SIDE as u64, SIDE as u64)
                .points()
                .filter(|&offset| self.ground.resolve(centre + offset).is_some_and(|cell| self.layer.contains(cell)))
                .fold(0, |window, offset| window | 1 << (8 * (offset.y + REACH) + offset.x + REACH)),
        }
    }

    /// Overlays what is seen from the same place one lap along each axis that has an edge in view.
    fn window_on_torus(&self, centre: Point) -> u64 {
        let extent = self.ground.extent;
        let lap = |at: i64, start: i64, end: i64| match at {
            _ if at - REACH < start => at + (end - start),
            _ if at + REACH >= end => at - (end - start),
            _ => at,
        };
        let (x, y) = (lap(centre.x, extent.x, extent.right()), lap(centre.y, extent.y, extent.bottom()));
        let mut seen = self.layer.window(centre) | self.layer.window(Point::new(x, y));
        if x != centre.x && y != centre.y {
            seen |= self.layer.window(Point::new(x, centre.y)) | self.layer.window(Point::new(centre.x, y));
        }
        seen
    }
}

/// The nearest offset that is `wanted`, asking of each in turn.
pub(super) fn nearest_where(radius: u32, draw: u64, wanted: impl Fn(Point) -> bool) -> Option<Point> {
    (0..=i64::from(radius)).find_map(|distance| {
        let found = || ring(distance).filter(|&offset| wanted(offset));
        let count = found().count() as u64;
        (count > 0).then(|| found().nth(below(count, draw) as usize))?
    })
}

pub(super) fn distance(offset: Point) -> i64 {
    offset.x.abs().max(offset.y.abs())
}

/// The offsets at exactly this distance, in reading order.
fn ring(distance: i64) -> impl Iterator<Item = Point> {
    (-distance..=distance).flat_map(move |y| {
        let stride = if y.abs() == distance { 1 } else { 2 * distance as usize };
        (-distance..=distance).step_by(stride).map(move |x| Point::new(x, y))
    })
}

#[inline]
fn offset_of_lowest(window: u64) -> Point {
    let bit = i64::from(window.trailing_zeros());
    Point::new(bit % 8 - REACH, bit / 8 - REACH)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::heading::tests::topologies;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn windows_find_what_a_cell_by_cell_search_finds(
            width in prop_oneof![1..30_u32, Just(900)],
            height in prop_oneof![1..30_u32, Just(700)],
            places in prop::collection::vec((0..40_i64, 0..40_i64), 1..20),
            radius in 0..20_u32,
            sees_own_kind: bool,
            draw: u64,
        ) {
            for topology in topologies(width, height) {
                let ground = Ground::new(topology);
                let area = Rect::centred(width.into(), topology.height().unwrap_or(height).into());
                let near_corner = |&(x, y): &(i64, i64)| {
                    area.origin() + Point::new((x - 20).rem_euclid(area.width as i64), (y - 20).rem_euclid(area.height as i64))
                };
                let places: Vec<Point> = places.iter().map(near_corner).collect();
                let (from, marked) = (places[0], &places[usize::from(!sees_own_kind)..]);
                let mut layer = Layer::default();
                layer.reset(&ground, marked.len());
                marked.iter().for_each(|&at| layer.insert(at));
                let expected = nearest_where(radius, draw, |offset| {
                    !(sees_own_kind && offset == Point::default())
                        && topology.resolve(from + offset).is_some_and(|cell| marked.contains(&cell))
                });
                let sight = Sight { layer: &layer, ground: &ground, radius, sees_own_kind };
                prop_assert_eq!(sight.nearest(from, draw), expected, "{:?}", topology);
            }
        }
    }
}
