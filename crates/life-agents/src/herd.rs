//! The agents of one species, as they are stored.

use std::sync::Arc;

use life_core::Point;

use crate::habits::Habits;
use crate::{Heading, Species};

/// One agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Member {
    pub(crate) at: Point,
    pub(crate) id: u64,
    pub(crate) energy: f32,
    pub(crate) age: u32,
    pub(crate) heading: Heading,
    pub(crate) memory: u8,
    /// Set only within a generation: it has chosen to step along its heading.
    pub(crate) stepping: bool,
    /// Set only within a generation: it has been eaten.
    pub(crate) eaten: bool,
}

impl Member {
    pub(crate) const fn new(id: u64, at: Point, energy: f32, heading: Heading) -> Self {
        Self { at, id, energy, age: 0, heading, memory: 0, stepping: false, eaten: false }
    }

    /// Food never takes an agent past `most`, and never takes away what it has above that.
    #[inline]
    pub(crate) fn feed(&mut self, energy: f32, most: f32) {
        self.energy = (self.energy + energy).min(most.max(self.energy));
    }
}

/// Clones share the members until one of them changes.
#[derive(Clone, Debug)]
pub(crate) struct Herd {
    pub(crate) species: Species,
    pub(crate) habits: Arc<Habits>,
    /// In order of id.
    pub(crate) members: Arc<Vec<Member>>,
}

impl Herd {
    pub(crate) fn members_mut(&mut self) -> &mut Vec<Member> {
        Arc::make_mut(&mut self.members)
    }

    pub(crate) fn position(&self, id: u64) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }
}
