//! Zeroed arrays that sit on huge pages once they are large.
//!
//! HashLife reads memory at random, so with small pages most reads also miss the address cache.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Arrays of this many bytes or more are mapped, and take memory only where they are written.
const MAPPED_FROM: usize = HUGE_PAGE / 2;

pub(super) enum Pages<T> {
    Heap(Vec<T>),
    Mapped { map: MmapMut, length: usize },
}

impl<T: Pod> Pages<T> {
    /// At least `length` items: a mapped array fills its last page.
    pub(super) fn zeroed(length: usize) -> Self {
        let bytes = length * size_of::<T>();
        let map = (bytes >= MAPPED_FROM).then(|| MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)));
        let Some(Ok(map)) = map else {
            return Self::Heap(vec![T::zeroed(); length]);
        };
        // Without huge pages the array is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self::Mapped { length: map.len() / size_of::<T>(), map }
    }

    /// Makes room for `needed` items and some more, and keeps the first `used`.
    pub(super) fn grow(&mut self, used: usize, needed: usize) {
        // Unused room still counts against a limit on address space, so take little where growing copies nothing.
        let is_remapped = cfg!(target_os = "linux") && needed * size_of::<T>() >= 16 * HUGE_PAGE;
        self.resize(used, needed + if is_remapped { needed / 4 } else { needed });
    }

    /// Becomes at least `length` items long, and keeps the first `used`. The others may hold anything.
    pub(super) fn resize(&mut self, used: usize, length: usize) {
        if !self.remap(length) {
            let mut resized = Self::zeroed(length);
            resized[..used].copy_from_slice(&self[..used]);
            *self = resized;
        }
    }

    /// Resizes a mapped array without copying it, and says whether it could.
    #[cfg(target_os = "linux")]
    fn remap(&mut self, wanted: usize) -> bool {
        let bytes = wanted * size_of::<T>();
        let (Self::Mapped { map, length }, MAPPED_FROM..) = (self, bytes) else { return false };
        let options = memmap2::RemapOptions::new().may_move(true);
        #[allow(unsafe_code, reason = "there is no safe `mremap`")]
        // SAFETY: the map is anonymous, so it cannot outgrow a file, and nothing else borrows it.
        let remapped = unsafe { map.remap(bytes.next_multiple_of(HUGE_PAGE), options) };
        *length = map.len() / size_of::<T>();
        remapped.is_ok()
    }

    #[cfg(not(target_os = "linux"))]
    fn remap(&mut self, _: usize) -> bool {
        false
    }

    /// The bytes taken when only the first `used` items have been written.
    pub(super) fn memory(&self, used: usize) -> usize {
        match self {
            Self::Heap(items) => size_of_val(&items[..]),
            Self::Mapped { .. } => (used * size_of::<T>()).next_multiple_of(HUGE_PAGE),
        }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { map, length } => bytemuck::cast_slice(&map[..length * size_of::<T>()]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { map, length } => bytemuck::cast_slice_mut(&mut map[..*length * size_of::<T>()]),
        }
    }
}

/// Starts to bring an item into the cache, if there is one at `index`.
#[inline(always)]
pub(super) fn prefetch<T: Pod>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "there is no safe prefetch")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let first = items.as_ptr().wrapping_add(index).cast::<i8>();
        _mm_prefetch::<_MM_HINT_T0>(first);
        if !size_of::<T>().is_power_of_two() {
            // Such an item may lie across two cache lines.
            _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add(size_of::<T>() - 1));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(items.get(index).map(|item| bytemuck::bytes_of(item)[0]));
}
