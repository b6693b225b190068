//! Agents that want the same cell draw lots for it.

use std::vec::Drain;

use life_core::{Point, State};

/// One agent's wish to change a cell.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) at: Point,
    /// The lowest lot wins.
    pub(super) lot: u64,
    pub(super) member: u32,
    pub(super) herd: u8,
    pub(super) state: State,
    pub(super) lost: bool,
}

#[derive(Default)]
pub(super) struct Claims {
    claims: Vec<Claim>,
    /// An open-addressed table of the best claim so far on each cell, counted from 1.
    leaders: Vec<u32>,
}

impl Claims {
    #[inline]
    pub(super) fn push(&mut self, claim: Claim) {
        self.claims.push(claim);
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// Removes every claim, and gives the winner on each cell in the order of the claims.
    pub(super) fn settle(&mut self) -> Drain<'_, Claim> {
        let slots = (4 * self.claims.len()).next_power_of_two();
        self.leaders.clear();
        self.leaders.resize(slots, 0);
        for index in 0..self.claims.len() {
            let Claim { at, lot, .. } = self.claims[index];
            let mut slot = hash(at) & (slots - 1);
            let rival = loop {
                match self.leaders[slot].checked_sub(1) {
                    Some(leader) if self.claims[leader as usize].at != at => slot = (slot + 1) & (slots - 1),
                    rival => break rival.map(|rival| &mut self.claims[rival as usize]),
                }
            };
            match rival {
                Some(rival) if rival.lot < lot => {
                    self.claims[index].lost = true;
                    continue;
                }
                Some(rival) => rival.lost = true,
                None => {}
            }
            self.leaders[slot] = index as u32 + 1;
        }
        self.claims.retain(|claim| !claim.lost);
        self.claims.drain(..)
    }
}

#[inline]
fn hash(at: Point) -> usize {
    let spread = |coordinate: i64, odd: u64| ((coordinate ^ coordinate >> 32) as u64).wrapping_mul(odd);
    (spread(at.x, 0x9e37_79b9_7f4a_7c15).wrapping_add(spread(at.y, 0xc2b2_ae3d_27d4_eb4f)) >> 39) as usize
}
