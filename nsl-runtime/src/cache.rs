//! Asks the processor for memory ahead of its use.
//!
//! A server's frame touches far more than the cache holds, in small pieces that each lead to the next. Waiting for one
//! at a time takes much of the frame; asking for many at once overlaps the waits. With 1,000 clients of
//! `benches/load/points.nsl`, that saves a fifth of the server's processor time.

const LINE_BYTES: usize = 64;
/// Beyond this, the processor sees the pattern for itself.
const MOST_BYTES: usize = 2048;

/// Does nothing that a program can tell, except to make the value quicker to read soon after.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_at(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// The same for bytes at any address, valid or not.
#[inline]
pub(crate) fn prefetch_at(address: usize, bytes: usize) {
    let Some(last) = bytes.min(MOST_BYTES).checked_sub(1) else { return };
    (0..last).step_by(LINE_BYTES).for_each(|offset| prefetch_line(address.wrapping_add(offset)));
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
