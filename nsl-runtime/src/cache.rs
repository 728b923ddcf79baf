//! Asks the processor for memory ahead of its use.
//!
//! A large world's frame touches far more than the cache holds, in small pieces that each lead to the next. Waiting for
//! one at a time takes much of the frame; asking for many at once overlaps the waits. With 1,000 clients of
//! `benches/load/points.nsl`, that saves a fifth of the server's processor time.

/// Fewer objects stay in the cache by themselves.
pub(crate) const MANY_OBJECTS: usize = 2048;
/// How many objects are asked for at once.
pub(crate) const GROUP: usize = 32;

const LINE_BYTES: usize = 64;
/// Beyond this, the processor sees the pattern for itself.
const MOST_BYTES: usize = 2048;

/// Of a larger object, code rarely touches all.
const MOST_BYTES_OF_A_ROW: usize = 256;

/// Where the elements of a slice are in memory, whatever their type.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    start: usize,
    row_bytes: usize,
    pub bytes: usize,
}

impl Rows {
    pub fn of<T>(rows: &[T]) -> Rows {
        Rows { start: rows.as_ptr().addr(), row_bytes: size_of::<T>(), bytes: size_of_val(rows) }
    }

    /// Asks for the start of a row, which need not exist.
    #[inline(always)]
    pub fn prefetch_start(self, row: usize) {
        prefetch_line(self.address(row));
    }

    #[inline(always)]
    pub fn prefetch(self, row: usize) {
        prefetch_at(self.address(row), self.row_bytes.min(MOST_BYTES_OF_A_ROW));
    }

    #[inline(always)]
    fn address(self, row: usize) -> usize {
        self.start.wrapping_add(row.wrapping_mul(self.row_bytes))
    }
}

/// Cuts items into groups, each with the one after it.
#[inline]
pub(crate) fn groups<T>(items: &[T]) -> impl Iterator<Item = (&[T], &[T])> {
    items.chunks(GROUP).zip(items.chunks(GROUP).skip(1).chain([&[][..]]))
}

/// Whether there are gaps between these positions. Without, the processor sees the pattern for itself.
#[inline]
pub(crate) fn is_scattered(positions: &[u32]) -> bool {
    matches!(positions, [first, .., last] if last.wrapping_sub(*first) as usize > positions.len() + positions.len() / 4)
}

/// Does nothing that a program can tell, except to make the value quicker to read soon after.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_at(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// The same for bytes at any address, valid or not.
#[inline(always)]
pub(crate) fn prefetch_at(address: usize, bytes: usize) {
    let Some(last) = bytes.min(MOST_BYTES).checked_sub(1) else { return };
    let mut offset = 0;
    while offset < last {
        prefetch_line(address.wrapping_add(offset));
        offset += LINE_BYTES;
    }
    prefetch_line(address.wrapping_add(last));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code, reason = "a plain load would wait for its data")]
fn prefetch_line(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has this instruction, and it neither faults nor changes anything at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_address: usize) {}

/// Asks for the entries of a table that may have this hash.
#[inline]
pub(crate) fn prefetch_entry<T>(table: &hashbrown::HashTable<T>, hash: u64) {
    table.iter_hash(hash).for_each(prefetch);
}
