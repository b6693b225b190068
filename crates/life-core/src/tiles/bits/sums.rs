//! Counting neighbours on bit planes, each row's sums shared by the rows above and below.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::{Avx512, SimdBase, SimdInto, u64x8};
use fearless_simd::{Simd, SimdInt};

use super::{Plane, SIDE};

/// The words of a plane with a line to spare above and below.
pub(super) const PADDED: usize = SIDE + 16;

/// A vector of rows.
pub(super) trait Rows<S: Simd>: SimdInt<S, Element = u64> {
    /// The vectors in a plane.
    const LINES: usize = SIDE / Self::LEN;

    #[inline(always)]
    fn line(simd: S, words: &[u64], line: usize) -> Self {
        Self::from_slice(simd, &words[line * Self::LEN..][..Self::LEN])
    }

    #[inline(always)]
    fn put(self, words: &mut [u64], line: usize) {
        self.store_slice(&mut words[line * Self::LEN..][..Self::LEN]);
    }

    #[inline(always)]
    fn or_lanes(self) -> u64 {
        self.as_slice().iter().fold(0, |any, lane| any | lane)
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Rows<S> for V {}

/// A line of cells, with the cells to the west and east of each.
#[derive(Clone, Copy)]
pub(super) struct Line<V> {
    pub(super) cells: [V; 3],
    /// West plus east, as ones and twos.
    sides: [V; 2],
    /// All three, as ones and twos.
    three: [V; 2],
}

impl<V> Line<V> {
    #[inline(always)]
    fn new<S: Simd>([west_tile, centre, east_tile]: [V; 3]) -> Self
    where
        V: Rows<S>,
    {
        let (west, east) = ((centre + centre) | west_tile >> 63, centre >> 1 | east_tile << 63);
        let three = full_add(west, east, centre).into();
        Self { cells: [west, centre, east], sides: [west ^ east, west & east], three }
    }
}

/// The line above the tile's first.
#[inline(always)]
fn line_above<S: Simd, V: Rows<S>>(simd: S, around: &[&Plane; 9]) -> Line<V> {
    Line::new([shifted_down(simd, around, 0), shifted_down(simd, around, 1), shifted_down(simd, around, 2)])
}

#[inline(always)]
fn shifted_down<S: Simd, V: Rows<S>>(simd: S, around: &[&Plane; 9], column: usize) -> V {
    let (north, own) = (V::line(simd, around[column], V::LINES - 1), V::line(simd, around[column + 3], V::LINES - 1));
    match V::LEN {
        2 => north.slide::<1>(own),
        4 => north.slide::<3>(own),
        _ => north.slide::<7>(own),
    }
}

/// One of the tile's lines or, at `V::LINES`, the one below its last.
#[inline(always)]
fn line_at<S: Simd, V: Rows<S>>(simd: S, around: &[&Plane; 9], line: usize) -> Line<V> {
    Line::new([cells_at(simd, around, 3, line), cells_at(simd, around, 4, line), cells_at(simd, around, 5, line)])
}

#[inline(always)]
fn cells_at<S: Simd, V: Rows<S>>(simd: S, around: &[&Plane; 9], tile: usize, line: usize) -> V {
    match line < V::LINES {
        true => V::line(simd, around[tile], line),
        false => V::line(simd, around[tile], 0).slide::<1>(V::line(simd, around[tile + 3], 0)),
    }
}

#[inline(always)]
pub(super) fn full_add<S: Simd, V: Rows<S>>(a: V, b: V, c: V) -> (V, V) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx512) = a.token().level().as_avx512().filter(|_| V::LEN == 8) {
        let wide = |lanes: &V| u64x8::from_slice(avx512, lanes.as_slice());
        let (sum, carry) = full_add_avx512(avx512, wide(&a), wide(&b), wide(&c));
        return (V::from_slice(a.token(), sum.as_slice()), V::from_slice(a.token(), carry.as_slice()));
    }
    let half = a ^ b;
    (half ^ c, a & b | half & c)
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fearless_simd::kernel!(
    /// Two instructions of three inputs each, where the compiler would use four.
    #[inline(always)]
    fn full_add_avx512(
        avx512: Avx512,
        a: u64x8<Avx512>,
        b: u64x8<Avx512>,
        c: u64x8<Avx512>,
    ) -> (u64x8<Avx512>, u64x8<Avx512>) {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::_mm512_ternarylogic_epi64 as logic;
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::_mm512_ternarylogic_epi64 as logic;
        const ODD: i32 = 0x96;
        const MOST: i32 = 0xe8;
        let (a, b, c) = (a.into(), b.into(), c.into());
        (logic::<ODD>(a, b, c).simd_into(avx512), logic::<MOST>(a, b, c).simd_into(avx512))
    }
);

/// The number of live neighbours in binary, lowest place first.
#[inline(always)]
pub(super) fn count<S: Simd, V: Rows<S>>(above: &Line<V>, here: &Line<V>, below: &Line<V>) -> [V; 4] {
    let (ones, carry) = full_add(above.three[0], below.three[0], here.sides[0]);
    let (twos, fours) = full_add(above.three[1], below.three[1], here.sides[1]);
    [ones, twos ^ carry, fours ^ twos & carry, fours & twos & carry]
}

/// The next generation of the middle two of four lines under B3/S23. Their sum is found once.
#[inline(always)]
pub(super) fn conway<S: Simd, V: Rows<S>>([above, upper, lower, below]: [&Line<V>; 4]) -> [V; 2] {
    let carry = upper.three[0] & lower.three[0];
    let (twos, fours) = full_add(upper.three[1], lower.three[1], carry);
    let shared = [upper.three[0] ^ lower.three[0], twos, fours];
    [three_or_own_four(shared, above.three, upper.cells[1]), three_or_own_four(shared, below.three, lower.cells[1])]
}

/// Whether two numbers add up to 3, or to 4 where `own` is set.
#[inline(always)]
fn three_or_own_four<S: Simd, V: Rows<S>>([ones, twos, fours]: [V; 3], other: [V; 2], own: V) -> V {
    let one_or_two_twos = fours ^ (twos | other[1]);
    let single_two_iff_any_ones = !((ones | other[0]) ^ twos ^ other[1]);
    one_or_two_twos & single_two_iff_any_ones & ((ones ^ other[0]) | own)
}

/// Calls `visit` with the number of each even line, and the four lines from the one above it on.
#[inline(always)]
pub(super) fn for_each_pair<S: Simd, V: Rows<S>>(
    simd: S,
    around: &[&Plane; 9],
    mut visit: impl FnMut(usize, [&Line<V>; 4]),
) {
    let (mut above, mut upper) = (line_above::<S, V>(simd, around), line_at(simd, around, 0));
    for line in (0..V::LINES / 2 - 1).map(|pair| 2 * pair) {
        let (lower, below) = (line_at(simd, around, line + 1), line_at(simd, around, line + 2));
        visit(line, [&above, &upper, &lower, &below]);
        (above, upper) = (lower, below);
    }
    visit(V::LINES - 2, [&above, &upper, &line_at(simd, around, V::LINES - 1), &line_at(simd, around, V::LINES)]);
}

/// Calls `visit` with the cells to the west, in place and to the east in each line, counted from the one above the tile.
#[inline(always)]
pub(super) fn for_each_line<S: Simd, V: Rows<S>>(simd: S, around: &[&Plane; 9], mut visit: impl FnMut(usize, [V; 3])) {
    visit(0, line_above::<S, V>(simd, around).cells);
    for line in 0..V::LINES {
        visit(line + 1, line_at::<S, V>(simd, around, line).cells);
    }
    visit(V::LINES + 1, line_at::<S, V>(simd, around, V::LINES).cells);
}
