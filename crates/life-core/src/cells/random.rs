//! Seeded soups. Reported seeds depend on these exact draws: they may never change.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::planes::SIDE;
use super::{Cells, low_bits};
use crate::{Point, Rect, State};

/// Shares are rounded to this many binary places.
const PLACES: u32 = 24;

impl Cells {
    /// Fills `area` so that each listed state takes its share, from 0 to 1, of the cells.
    ///
    /// The caller limits the area: each cell takes as many bits as the highest state has.
    pub fn random(area: Rect, shares: &[(State, f64)], seed: u64) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut left = 1.0;
        let odds_among_rest: Vec<(State, u32)> = shares
            .iter()
            .map(|&(state, share)| {
                let odds = if share >= left { 1.0 } else { share / left };
                left -= share;
                (state, (odds * f64::from(1 << PLACES)).round() as u32)
            })
            .collect();
        let mut cells = Self::aligned_to(area.origin());
        for y in area.y..area.bottom() {
            life_host::yield_now();
            for x in (area.x..area.right()).step_by(SIDE) {
                let mut free = low_bits(area.right().abs_diff(x).min(SIDE as u64) as usize);
                for &(state, odds) in &odds_among_rest {
                    let chosen = free & biased_word(&mut generator, odds);
                    cells.set_bits(Point::new(x, y), chosen, state);
                    free ^= chosen;
                }
            }
        }
        cells
    }
}

/// A word in which each bit is set with probability `odds / 2^PLACES`, one fair word a binary place.
fn biased_word(generator: &mut Xoshiro256PlusPlus, odds: u32) -> u64 {
    if odds >> PLACES != 0 {
        return u64::MAX;
    }
    (odds.trailing_zeros()..PLACES).fold(0, |word, place| match odds >> place & 1 {
        0 => word & generator.next_u64(),
        _ => word | generator.next_u64(),
    })
}
