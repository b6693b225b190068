//! One generation of agents, in phases that each treat every agent alike.
//!
//! No phase lets an agent see what another did in the same phase, and every conflict goes to a
//! lot drawn afresh each generation. So the order in which agents are stored decides nothing but
//! the ids of the newborn.

mod choice;
mod claims;
mod explain;
mod hunt;
mod layer;
mod sight;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use life_core::{Point, Probability, State, Universe};

use crate::heading::{Ground, Heading};
use crate::herd::{Herd, Member};
use crate::luck::{Luck, Purpose};
use choice::{Senses, Surroundings};
use claims::{Claim, Claims};
pub(crate) use explain::explain;
pub use explain::{Intent, Target};
use hunt::Hunt;

/// What happened in one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// The agents that were alive as it began.
    pub acted: usize,
    /// The births that did not happen because the population was at its cap.
    pub refused_births: usize,
}

/// Buffers that are kept between generations to save allocating them. A clone starts empty.
#[derive(Default)]
pub(crate) struct Stepper {
    surroundings: Surroundings,
    hunt: Hunt,
    claims: Claims,
    /// The herd and place of each agent that is to give birth.
    parents: Vec<(u8, u32)>,
}

impl Clone for Stepper {
    fn clone(&self) -> Self {
        Self::default()
    }
}

// The phases are kept out of line so that each loop has the registers to itself.
impl Stepper {
    pub(crate) fn step(
        &mut self,
        herds: &mut [Herd],
        next_id: &mut u64,
        cap: usize,
        universe: &mut Universe,
    ) -> StepReport {
        let acted = headcount(herds);
        if acted == 0 {
            return StepReport::default();
        }
        let ground = Ground::new(universe.topology());
        self.surroundings.survey(herds.iter(), herds, &ground);
        for (index, herd) in herds.iter_mut().enumerate() {
            self.choose(index, herd, universe, &ground);
        }
        for claim in self.claims.settle() {
            universe.set(claim.at, claim.state);
        }
        self.hunt.settle(herds, universe, &ground);
        for (index, herd) in herds.iter_mut().enumerate() {
            self.walk(index, herd, universe, &ground);
        }
        self.graze(herds, universe);
        for (index, herd) in herds.iter_mut().enumerate() {
            self.age(index, herd, luck(universe, Purpose::Birth));
        }
        let refused_births = self.give_birth(herds, next_id, cap, luck(universe, Purpose::Precedence));
        StepReport { acted, refused_births }
    }

    /// Each agent picks its step, and says which cell it would write and where it would pounce.
    #[inline(never)]
    fn choose(&mut self, index: usize, herd: &mut Herd, universe: &Universe, ground: &Ground) {
        let senses = Senses::new(index, &herd.species, &herd.habits, &self.surroundings, universe, ground);
        let (lots, catches) = (luck(universe, Purpose::Precedence), luck(universe, Purpose::Catch));
        let catch_chance = probability(herd.species.numbers().catch_chance);
        for (place, member) in Arc::make_mut(&mut herd.members).iter_mut().enumerate() {
            if let Some(choice) = senses.choose(member) {
                member.heading = choice.heading;
                member.stepping = choice.stepping;
                if let Some(turn) = choice.turn {
                    member.memory = turn.remember.unwrap_or(member.memory);
                    self.claims.push(claim(index, place, member, turn.write, lots));
                }
            }
            if let Some(prey) = &senses.prey
                && catch_chance.happens(catches.draw(member.id) as u32)
                && let Some((reached, _)) = destination(member, ground)
                && prey.layer.contains(reached)
            {
                self.hunt.pounce(reached, lots.draw(member.id), index, place);
            }
        }
    }

    /// Each agent takes its step, and claims the cell that it reaches if that is food.
    #[inline(never)]
    fn walk(&mut self, index: usize, herd: &mut Herd, universe: &Universe, ground: &Ground) {
        let (members, habits) = (Arc::make_mut(&mut herd.members).as_mut_slice(), &*herd.habits);
        for member in members.iter_mut() {
            if let Some(arrival) = destination(member, ground) {
                (member.at, member.heading) = arrival;
            }
            member.stepping = false;
        }
        if !habits.grazes {
            return;
        }
        let lots = luck(universe, Purpose::Precedence);
        // Whether a cell is food is a coin toss to the processor, so a batch is sifted without branching.
        const BATCH: usize = 256;
        let mut on_food = [(0, 0); BATCH];
        for (batch, members) in members.chunks(BATCH).enumerate() {
            let mut count = 0;
            for (place, member) in members.iter().enumerate() {
                let state = universe.get(member.at);
                on_food[count % BATCH] = (place, state);
                count += usize::from(habits.bites[usize::from(state)].is_some() & !member.eaten);
            }
            for &(place, state) in &on_food[..count] {
                self.claims.push(claim(index, batch * BATCH + place, &members[place], state, lots));
            }
        }
    }

    fn graze(&mut self, herds: &mut [Herd], universe: &mut Universe) {
        let mut winners = self.claims.settle().peekable();
        for (index, herd) in herds.iter_mut().enumerate() {
            let most = herd.species.numbers().max_energy as f32;
            let members = Arc::make_mut(&mut herd.members);
            while let Some(claim) = winners.next_if(|claim| usize::from(claim.herd) == index) {
                let bite = herd.habits.bites[usize::from(claim.state)].expect("only food is claimed");
                members[claim.member as usize].feed(bite.energy, most);
                universe.set(claim.at, bite.becomes);
            }
        }
    }

    /// Each agent pays for the generation. The dead are removed, and the living may become parents.
    #[inline(never)]
    fn age(&mut self, index: usize, herd: &mut Herd, births: Luck) {
        let numbers = herd.species.numbers();
        let (cost, birth_energy) = (numbers.step_energy as f32, numbers.birth_energy as f32);
        let (birth_chance, birth_age) = (probability(numbers.birth_chance), numbers.birth_age as u32);
        let oldest = (numbers.lifespan as u32).wrapping_sub(1);
        let members = Arc::make_mut(&mut herd.members);
        let (slots, mut kept) = (members.as_mut_slice(), 0);
        for place in 0..slots.len() {
            let member = slots[place];
            let (energy, age) = (member.energy - cost, member.age.saturating_add(1));
            let lives = !member.eaten & (energy > 0.0) & (age <= oldest);
            // The rarest condition comes first, where the processor predicts it best.
            if birth_chance.happens(births.draw(member.id) as u32)
                && lives
                && energy >= birth_energy
                && age >= birth_age
            {
                self.parents.push((index as u8, kept as u32));
            }
            slots[kept] = Member { energy, age, ..member };
            kept += usize::from(lives);
        }
        members.truncate(kept);
    }

    /// Gives the number of parents for whose young there was no room.
    fn give_birth(&mut self, herds: &mut [Herd], next_id: &mut u64, cap: usize, lots: Luck) -> usize {
        let room = cap.saturating_sub(headcount(herds));
        let refused = self.parents.len().saturating_sub(room);
        if refused > 0 {
            let lot = |&(herd, place): &(u8, u32)| lots.draw(herds[usize::from(herd)].members[place as usize].id);
            let mut drawn: Vec<u64> = self.parents.iter().map(lot).collect();
            let (_, &mut first_refused, _) = drawn.select_nth_unstable(room);
            self.parents.retain(|parent| lot(parent) < first_refused);
        }
        for parents in self.parents.chunk_by(|a, b| a.0 == b.0) {
            let members = herds[usize::from(parents[0].0)].members_mut();
            for &(_, place) in parents {
                let parent = &mut members[place as usize];
                parent.energy /= 2.0;
                let child = Member::new(*next_id, parent.at, parent.energy, parent.heading);
                members.push(child);
                *next_id += 1;
            }
        }
        self.parents.clear();
        refused
    }
}

pub(crate) fn headcount(herds: &[Herd]) -> usize {
    herds.iter().map(|herd| herd.members.len()).sum()
}

fn luck(universe: &Universe, purpose: Purpose) -> Luck {
    Luck::new(universe.seed(), universe.generation(), purpose)
}

fn probability(chance: f64) -> Probability {
    Probability::new(chance).expect("chances are checked when they are set")
}

#[inline]
fn destination(member: &Member, ground: &Ground) -> Option<(Point, Heading)> {
    if member.stepping { ground.step(member.at, member.heading) } else { Some((member.at, member.heading)) }
}

#[inline]
fn claim(herd: usize, place: usize, member: &Member, state: State, lots: Luck) -> Claim {
    Claim { at: member.at, lot: lots.draw(member.id), member: place as u32, herd: herd as u8, state, lost: false }
}
