//! Who catches whom.

use life_core::{Point, Universe};

use super::layer::Layer;
use crate::chance::{Draws, Purpose};
use crate::habits::HerdSet;
use crate::heading::Ground;
use crate::herd::Herd;

/// A hunter on the cell that it reaches, or a prey on the cell that it starts from.
#[derive(Clone, Copy)]
struct Participant {
    at: Point,
    lot: u64,
    herd: usize,
    member: usize,
}

impl Participant {
    fn group(&self) -> (i64, i64, usize) {
        (self.at.x, self.at.y, self.herd)
    }
}

#[derive(Default)]
pub(super) struct Hunt {
    hunters: Vec<Participant>,
    prey: Vec<Participant>,
    pounced_on: Layer,
}

impl Hunt {
    /// Records that a hunter will catch a prey at `at` if one is left when its lot comes up.
    #[inline]
    pub(super) fn pounce(&mut self, at: Point, lot: u64, herd: usize, member: usize) {
        self.hunters.push(Participant { at, lot, herd, member });
    }

    /// Lets each hunter that pounced, in the order of the lots, eat one prey.
    pub(super) fn settle(&mut self, herds: &mut [Herd], universe: &Universe, ground: &Ground) {
        if self.hunters.is_empty() {
            return;
        }
        self.gather_prey(herds, ground, Draws::new(universe.seed(), universe.generation(), Purpose::Victim));
        self.hunters.sort_unstable_by_key(|hunter| hunter.lot);
        for hunter in self.hunters.drain(..) {
            let is_eaten = |agent: &Participant| herds[agent.herd].members[agent.member].eaten;
            if is_eaten(&hunter) {
                continue;
            }
            // The eaten of each cell and herd come first, since they go in the order of their lots.
            let next_of = |herd| {
                let group = Participant { herd, ..hunter }.group();
                let first =
                    self.prey.partition_point(|prey| prey.group() < group || prey.group() == group && is_eaten(prey));
                let is_hunter =
                    self.prey.get(first).is_some_and(|prey| (prey.herd, prey.member) == (hunter.herd, hunter.member));
                let next = first + usize::from(is_hunter);
                self.prey.get(next).is_some_and(|prey| prey.group() == group).then_some((first, next))
            };
            let found = herds[hunter.herd].habits.prey.iter().filter_map(next_of);
            if let Some((first, next)) = found.min_by_key(|&(_, next)| self.prey[next].lot) {
                // A hunter that passed over itself changes places with its victim, so the eaten stay first.
                self.prey.swap(first, next);
                let victim = self.prey[first];
                herds[victim.herd].members_mut()[victim.member].eaten = true;
                let herd = &mut herds[hunter.herd];
                let (energy, most) = (herd.species.numbers().prey_energy, herd.species.numbers().max_energy);
                herd.members_mut()[hunter.member].feed(energy as f32, most as f32);
            }
        }
    }

    fn gather_prey(&mut self, herds: &[Herd], ground: &Ground, draws: Draws) {
        let hunted: HerdSet =
            herds.iter().filter(|herd| !herd.members.is_empty()).flat_map(|herd| herd.habits.prey.iter()).collect();
        self.pounced_on.reset(ground, hunted.iter().map(|herd| herds[herd].members.len()).sum());
        self.hunters.iter().for_each(|hunter| self.pounced_on.insert(hunter.at));
        self.prey.clear();
        for herd in hunted.iter() {
            for (member, prey) in herds[herd].members.iter().enumerate() {
                if self.pounced_on.contains(prey.at) {
                    self.prey.push(Participant { at: prey.at, lot: draws.draw(prey.id), herd, member });
                }
            }
        }
        self.prey.sort_unstable_by_key(|prey| (prey.group(), prey.lot));
    }
}
