//! Growing large arrays without doubling the address space that they take.

/// Arrays double up to this many bytes.
const DOUBLED_BYTES: usize = 8 << 20;

/// Makes room for `more` items. A large array grows by an eighth, which the allocator does by remapping it.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        let spare = if size_of_val(&items[..]) < DOUBLED_BYTES { items.len() } else { items.len() / 8 };
        items.reserve_exact(more.max(spare));
    }
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) {
    reserve(items, 1);
    items.push(item);
}
