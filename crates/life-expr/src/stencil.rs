//! Neighbourhoods whose weights need not be whole, and the order in which they are summed.

use crate::maths::TINY;

/// A neighbour: its offset and its weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tap {
    pub(crate) dx: i32,
    pub(crate) dy: i32,
    pub(crate) weight: f64,
}

/// The offsets of a cell's neighbours, each with a weight.
///
/// A sum over them goes outwards from the middle. Within a column, the two cells that are equally far above and below
/// are added first, before they are weighted if their weights are equal. Then the two columns that are equally far
/// left and right are added, and those to the total. So a mirrored world has exactly the mirrored sums, and equal
/// columns need be worked out only once.
#[derive(Clone, Debug, PartialEq)]
pub struct Stencil {
    /// In reading order.
    taps: Vec<Tap>,
    /// The indices of the taps, in the order of a sum.
    columns: Vec<Mirrored<Vec<Mirrored<usize>>>>,
    total_weight: f64,
    range: u32,
}

/// What lies at one distance from the middle, on either side or on both.
type Mirrored<T> = (T, Option<T>);

/// The arithmetic of a sum over a stencil.
pub(crate) trait Summation {
    type Value;
    type Error;
    /// The value of the neighbour with this index.
    fn member(&mut self, index: usize) -> Result<Self::Value, Self::Error>;
    fn constant(&mut self, number: f64) -> Self::Value;
    fn add(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn multiply(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
}

impl Stencil {
    /// Takes `(dx, dy, weight)` for each neighbour, none twice. A weight that is no more than 2^-40 times the
    /// largest is left out, because its products could be subnormal, which is slow.
    pub fn new(neighbours: impl IntoIterator<Item = (i32, i32, f64)>) -> Self {
        let taps = neighbours.into_iter().map(|(dx, dy, weight)| Tap { dx, dy, weight });
        let mut taps: Vec<_> = taps.collect();
        let largest = taps.iter().fold(0.0, |largest, tap| tap.weight.abs().max(largest));
        taps.retain(|tap| tap.weight.abs() > largest * f64::from(TINY));
        taps.sort_by_key(|tap| (tap.dy, tap.dx));
        let mut order: Vec<_> = (0..taps.len()).collect();
        order.sort_by_key(|&index| (taps[index].dx.unsigned_abs(), taps[index].dx, taps[index].dy.unsigned_abs()));
        let column = |indices: &[usize]| {
            let pairs = indices.chunk_by(|&a, &b| taps[a].dy == -taps[b].dy);
            pairs.map(|pair| (pair[0], pair.get(1).copied())).collect::<Vec<_>>()
        };
        let both_sides = |indices: &[usize]| {
            let mut sides = indices.chunk_by(|&a, &b| taps[a].dx == taps[b].dx).map(column);
            Some((sides.next()?, sides.next()))
        };
        let columns = order.chunk_by(|&a, &b| taps[a].dx.abs() == taps[b].dx.abs()).filter_map(both_sides).collect();
        let range = taps.iter().map(|tap| tap.dx.unsigned_abs().max(tap.dy.unsigned_abs())).max().unwrap_or(0);
        Self { total_weight: taps.iter().fold(0.0, |total, tap| total + tap.weight), taps, columns, range }
    }

    /// Every neighbour as `(dx, dy, weight)`, row by row.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = (i32, i32, f64)> {
        self.taps.iter().map(|tap| (tap.dx, tap.dy, tap.weight))
    }

    /// The sum of the weights.
    pub const fn total_weight(&self) -> f64 {
        self.total_weight
    }

    /// How far the furthest neighbour is along either axis.
    pub const fn range(&self) -> u32 {
        self.range
    }

    pub(crate) fn taps(&self) -> &[Tap] {
        &self.taps
    }

    /// The weighted sum. Every evaluator goes through here, so all round alike.
    pub(crate) fn sum<S: Summation>(&self, sum: &mut S) -> Result<S::Value, S::Error> {
        let mut total = None;
        for (first, second) in &self.columns {
            let mut both = self.column(first, sum)?;
            if let Some(second) = second {
                let second = self.column(second, sum)?;
                both = sum.add(both, second);
            }
            total = Some(match total {
                Some(total) => sum.add(total, both),
                None => both,
            });
        }
        Ok(total.unwrap_or_else(|| sum.constant(0.0)))
    }

    fn column<S: Summation>(&self, pairs: &[Mirrored<usize>], sum: &mut S) -> Result<S::Value, S::Error> {
        let mut total = self.pair(pairs[0], sum)?;
        for &pair in &pairs[1..] {
            let both = self.pair(pair, sum)?;
            total = sum.add(total, both);
        }
        Ok(total)
    }

    #[inline]
    fn pair<S: Summation>(&self, (first, second): Mirrored<usize>, sum: &mut S) -> Result<S::Value, S::Error> {
        let a = sum.member(first)?;
        let Some(second) = second else { return Ok(self.weighted(first, a, sum)) };
        let b = sum.member(second)?;
        if self.taps[first].weight == self.taps[second].weight {
            let both = sum.add(a, b);
            return Ok(self.weighted(first, both, sum));
        }
        let (a, b) = (self.weighted(first, a, sum), self.weighted(second, b, sum));
        Ok(sum.add(a, b))
    }

    #[inline]
    fn weighted<S: Summation>(&self, index: usize, value: S::Value, sum: &mut S) -> S::Value {
        if self.taps[index].weight == 1.0 {
            return value;
        }
        let weight = sum.constant(self.taps[index].weight);
        sum.multiply(weight, value)
    }
}
