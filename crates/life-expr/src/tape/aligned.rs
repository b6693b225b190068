//! Buffers whose vectors do not straddle the processor's cache lines.

use std::ops::{Deref, DerefMut};

const LINE: usize = 64;

/// Values that start at the start of a cache line. It reads as a slice.
#[derive(Debug, Default)]
pub struct Aligned<T> {
    values: Vec<T>,
    skipped: usize,
}

impl<T: Clone + Default> Aligned<T> {
    /// So many zeros.
    pub fn zeros(length: usize) -> Self {
        let spare = LINE / size_of::<T>();
        let mut values = vec![T::default(); length + spare];
        let skipped = values.as_ptr().align_offset(LINE).min(spare);
        values.truncate(skipped + length);
        Self { values, skipped }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[self.skipped..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.skipped..]
    }
}
