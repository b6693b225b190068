//! Garbage collection. All work in progress is listed in the floors, so it can run in mid-leap.

use super::forest::{Branch, FUTURE, Floor, Forest, PENDING, STILL, Square, UNKNOWN};
use super::leaf::Leaf;
use super::table::{EMPTY, Entry, Id, Table};
use crate::cells::set_bits;

/// The entries of one table that survive, and their new ids.
struct Survivors {
    words: Vec<u64>,
    /// The number of survivors before each word, once they are numbered.
    before: Vec<Id>,
}

impl Survivors {
    fn of<E: Entry>(table: &Table<E>) -> Self {
        let mut survivors = Self { words: vec![0; table.entries().len().div_ceil(64)], before: Vec::new() };
        survivors.keep(EMPTY);
        survivors
    }

    fn keep(&mut self, id: Id) {
        self.words[id as usize / 64] |= 1 << (id % 64);
    }

    fn keep_future(&mut self, entry: &Branch) {
        if entry[FUTURE] < PENDING {
            self.keep(entry[FUTURE] & !STILL);
        }
    }

    fn ids(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| set_bits(word).map(move |bit| 64 * index + bit))
    }

    /// Leaves the survivors alone in the table, each passed through `update`.
    fn compact<E: Entry>(&mut self, table: &mut Table<E>, update: impl Fn(&E) -> E) {
        let mut count = 0;
        for word in &self.words {
            self.before.push(count);
            count += word.count_ones();
        }
        table.retain(self.ids().skip(1), update);
    }

    fn renumbered(&self, id: Id) -> Id {
        let index = id as usize / 64;
        self.before[index] + (self.words[index] & ((1 << (id % 64)) - 1)).count_ones()
    }

    fn renumbered_future(&self, future: Id) -> Id {
        let id = future & !STILL;
        match future {
            PENDING | UNKNOWN => future,
            _ if self.words[id as usize / 64] >> (id % 64) & 1 == 1 => self.renumbered(id) | future & STILL,
            _ => UNKNOWN,
        }
    }
}

/// What a collection keeps besides the roots and the work in progress.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// The branches that were asked for lately, and futures too.
    Recent,
    /// The futures of all that is kept, which are likely to be needed again.
    Futures,
    Nothing,
}

impl<L: Leaf> Forest<L> {
    /// Frees the squares that are not needed, and renumbers the rest.
    pub(super) fn collect(&mut self, roots: &mut [Square], keep: Keep) {
        let lowest = L::LEVEL as usize + 1;
        let mut levels: Vec<_> = self.floors.iter().map(|floor| Survivors::of(&floor.branches)).collect();
        levels[lowest - 1] = Survivors::of(&self.leaves);
        roots.iter().for_each(|root| levels[root.level as usize].keep(root.id));
        for (level, floor) in self.floors.iter().enumerate().skip(lowest).rev() {
            let (below, here) = levels.split_at_mut(level);
            floor.mark(&mut here[0], &mut below[level - 1], keep);
        }
        levels[lowest - 1].compact(&mut self.leaves, |&leaf| leaf);
        for (level, floor) in self.floors.iter_mut().enumerate().skip(lowest) {
            let (below, here) = levels.split_at_mut(level);
            floor.sweep(&mut here[0], &below[level - 1]);
        }
        roots.iter_mut().for_each(|root| root.id = levels[root.level as usize].renumbered(root.id));
    }
}

impl Floor {
    pub(super) fn note_asked(&mut self) {
        self.recent.resize(self.branches.entries().len().div_ceil(64), 0);
        self.asked.iter().for_each(|&id| self.recent[id as usize / 64] |= 1 << (id % 64));
    }

    fn mark(&self, here: &mut Survivors, below: &mut Survivors, keep: Keep) {
        if keep == Keep::Recent {
            here.words.iter_mut().zip(&self.recent).for_each(|(word, recent)| *word |= recent);
        }
        let table = if self.asked_nearer { &self.nearer } else { &self.branches };
        for &id in &self.asked {
            let entry = &table.entries()[id as usize];
            here.keep(if self.asked_nearer { entry[0] } else { id });
            below.keep_future(entry);
        }
        let branches = self.branches.entries();
        for branch in here.ids().map(|id| &branches[id]) {
            branch.key().iter().for_each(|&quarter| below.keep(quarter));
            if keep != Keep::Nothing {
                below.keep_future(branch);
            }
        }
    }

    fn sweep(&mut self, here: &mut Survivors, below: &Survivors) {
        here.compact(&mut self.branches, |&[a, b, c, d, future]| {
            let [a, b, c, d] = [a, b, c, d].map(|id| below.renumbered(id));
            [a, b, c, d, below.renumbered_future(future)]
        });
        self.recent = Vec::new();
        let mut nearer = Survivors::of(&self.nearer);
        if self.asked_nearer {
            self.asked.iter().for_each(|&id| nearer.keep(id));
        }
        nearer.compact(&mut self.nearer, |&[branch, low, high, parity, future]| {
            [here.renumbered(branch), low, high, parity, below.renumbered_future(future)]
        });
        let named = if self.asked_nearer { &nearer } else { &*here };
        self.asked.iter_mut().chain(&mut self.pending).for_each(|id| *id = named.renumbered(*id));
    }
}
