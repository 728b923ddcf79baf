//! Keeps a destructor out of generated code.

use std::mem::{ManuallyDrop, take};
use std::ops::{Deref, DerefMut};

/// A value that is dropped by a call. Generated code drops its strings and arrays on every path that can fail, and
/// with that inlined, a table of a hundred rows took LLVM ten seconds.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Outlined<T: Default>(ManuallyDrop<T>);

impl<T: Default> Outlined<T> {
    /// The default of `T` must own nothing, since one is left behind.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Outlined(ManuallyDrop::new(value))
    }
}

impl<T: Default> Drop for Outlined<T> {
    #[inline(never)]
    fn drop(&mut self) {
        drop(take(&mut *self.0));
    }
}

impl<T: Default> Deref for Outlined<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> DerefMut for Outlined<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
