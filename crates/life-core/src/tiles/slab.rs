//! A growable buffer that starts on a cache line.

use std::ops::{Deref, DerefMut};

use crate::growth;

const LINE: usize = 64;

/// The system allocator can grow a plain `Vec` in place, but copies one of an over-aligned type,
/// so the alignment is found by hand.
#[derive(Default)]
pub(super) struct Slab<T> {
    items: Vec<T>,
    start: usize,
    length: usize,
}

impl<T: Copy + Default> Slab<T> {
    /// Grows to at least `length`, with zeros.
    pub(super) fn grow_to(&mut self, length: usize) {
        if length <= self.length {
            return;
        }
        let more = length + LINE / size_of::<T>() - self.items.len();
        growth::reserve(&mut self.items, more);
        self.items.resize(self.items.len() + more, T::default());
        let start = self.items.as_ptr().addr().wrapping_neg() % LINE / size_of::<T>();
        if start != self.start {
            self.items.copy_within(self.start..self.start + self.length, start);
            self.items[start + self.length..].fill(T::default());
        }
        (self.start, self.length) = (start, length);
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..self.start + self.length]
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..self.start + self.length]
    }
}
