//! Stores each distinct square of one size once.

use bytemuck::Pod;

use super::pages::{Pages, prefetch};

/// A square's place in the table of its level.
pub(super) type Id = u32;

/// The square with no live cells, at every level.
pub(super) const EMPTY: Id = 0;

/// The top-left, top-right, bottom-left and bottom-right quarters of a square.
pub(super) type Quad = [Id; 4];

/// What a table holds. The entry whose bytes are all zero is [`EMPTY`].
pub(super) trait Entry: Pod {
    /// The part that tells entries apart.
    type Key: Pod + Eq;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
}

/// Set in every slot that is taken.
const TAKEN: u32 = 1 << 31;
const FIRST_CAPACITY: usize = 8;
/// Searches start at a multiple of this, and nearly all end within as many slots.
const BUCKET: usize = 4;
/// How many insertions have their cache misses in flight together.
const FLIGHT: usize = 128;

/// Entries in the order of their making, which is roughly the order in which they are needed again.
pub(super) struct Table<E> {
    entries: Pages<E>,
    length: usize,
    /// Open addressing. The bits of a hash that choose the slot hold the id; the rest are kept, so
    /// that a search seldom reads an entry that it does not want.
    slots: Pages<u32>,
}

impl<E: Entry> Table<E> {
    pub(super) fn new() -> Self {
        let mut table = Self { entries: Pages::zeroed(FIRST_CAPACITY), length: 1, slots: Pages::zeroed(0) };
        table.index(FIRST_CAPACITY);
        table
    }

    /// Keeps the empty entry and those at the other `ids`, which ascend, each passed through `update`.
    pub(super) fn retain(&mut self, ids: impl Iterator<Item = usize>, update: impl Fn(&E) -> E) {
        let (entries, mut length) = (&mut *self.entries, 1);
        for id in ids {
            entries[length] = update(&entries[id]);
            length += 1;
        }
        self.length = length;
        self.entries.resize(length, length - 1 + FIRST_CAPACITY);
        self.index(length - 1 + FIRST_CAPACITY);
    }

    #[inline]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries[..self.length]
    }

    /// The entries, whose keys must be left alone.
    #[inline]
    pub(super) fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries[..self.length]
    }

    pub(super) fn memory(&self) -> usize {
        self.entries.memory(self.length) + self.slots.memory(self.slots.len())
    }

    /// The id of the entry with this key, which is made if need be.
    pub(super) fn intern(&mut self, key: E::Key) -> Id {
        self.reserve(1);
        find_or_add(&mut self.slots, &mut self.entries, &mut self.length, &key)
    }

    /// Appends the id for each key. Waiting for memory once for all of them is what makes it fast.
    pub(super) fn intern_all(&mut self, keys: &[E::Key], ids: &mut Vec<Id>) {
        self.reserve(keys.len());
        let (slots, entries) = (&mut *self.slots, &mut *self.entries);
        let (buckets, first) = (slots.as_chunks::<BUCKET>().0, ids.len());
        let mask = slots.len() as u32 - 1;
        // Each place in `ids` holds a hash, then a guess, then the id.
        ids.extend(keys.iter().map(|key| {
            let hash = hash(key);
            prefetch(buckets, (hash & mask) as usize / BUCKET);
            hash
        }));
        let ids = &mut ids[first..];
        for id in ids.iter_mut() {
            let tag = *id & !mask;
            let nearest =
                buckets[(*id & mask) as usize / BUCKET].iter().fold(Id::MAX, |least, slot| least.min(slot ^ tag));
            *id = std::hint::select_unpredictable(nearest <= mask, nearest, EMPTY);
            prefetch(entries, *id as usize);
        }
        for (key, id) in keys.iter().zip(ids) {
            if entries[*id as usize].key() != key {
                *id = find_or_add(slots, entries, &mut self.length, key);
            }
        }
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        let needed = self.length + more;
        if needed > self.entries.len() {
            self.grow(needed);
        }
        if 2 * needed > self.slots.len() {
            self.index(needed);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.entries.grow(self.length, needed);
    }

    /// Makes the slots anew, with room for `capacity` entries.
    #[cold]
    fn index(&mut self, capacity: usize) {
        self.slots = Pages::zeroed(0);
        self.slots = Pages::zeroed((2 * capacity).next_power_of_two());
        let slots = &mut *self.slots;
        let mask = slots.len() - 1;
        let mut hashes = [0; FLIGHT];
        for (first, entries) in (0..).step_by(FLIGHT).zip(self.entries[..self.length].chunks(FLIGHT)) {
            for (entry, place) in entries.iter().zip(&mut hashes) {
                *place = hash(entry.key());
                prefetch(slots, *place as usize & mask);
            }
            for (id, &hash) in (first..).zip(&hashes[..entries.len()]) {
                let mut place = hash as usize & mask & !(BUCKET - 1);
                while slots[place] != 0 {
                    place = (place + 1) & mask;
                }
                slots[place] = hash & !(mask as u32) | id;
            }
        }
    }
}

#[inline(always)]
fn find_or_add<E: Entry>(slots: &mut [u32], entries: &mut [E], length: &mut usize, key: &E::Key) -> Id {
    let (hash, mask) = (hash(key), slots.len() - 1);
    let tag = hash & !(mask as u32);
    let mut place = hash as usize & mask & !(BUCKET - 1);
    loop {
        let slot = slots[place];
        let id = (slot ^ tag) as usize;
        if id <= mask && entries[id].key() == key {
            return id as Id;
        }
        if slot == 0 {
            let id = *length;
            entries[id] = E::new(*key);
            slots[place] = tag | id as u32;
            *length += 1;
            return id as Id;
        }
        place = (place + 1) & mask;
    }
}

/// Hashes a key whose size is a multiple of 16 bytes.
#[inline(always)]
fn hash<K: Pod>(key: &K) -> u32 {
    let mixed = bytemuck::bytes_of(key).chunks_exact(16).fold(0, |so_far: u64, bytes| {
        let [left, right]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
        let product = u128::from(left ^ 0x9e37_79b9_7f4a_7c15) * u128::from(right ^ so_far ^ 0xd6e8_feb8_6659_fd93);
        (product >> 64) as u64 ^ product as u64
    });
    (mixed >> 32) as u32 ^ mixed as u32 | TAKEN
}
