//! Counted limits on work and size.

use crate::error::{Error, fail};
use crate::value::Value;

const ELEMENTS_PER_STEP: u64 = 64;

/// The steps that running code may still take, and the size that its collections may reach.
#[derive(Clone, Debug)]
pub struct Budget {
    steps: u64,
    max_size: u32,
}

impl Budget {
    /// A budget of `steps` steps, for arrays and maps of up to `max_size` elements and strings of as many bytes.
    #[inline]
    pub const fn new(steps: u64, max_size: u32) -> Budget {
        Budget { steps, max_size }
    }

    /// Takes one step.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Error> {
        self.spend(1)
    }

    /// Takes one step for every full 64 elements. If there are too few steps left, it takes none.
    #[inline(always)]
    pub fn walk(&mut self, elements: u64) -> Result<(), Error> {
        self.spend(elements / ELEMENTS_PER_STEP)
    }

    /// How many more steps will succeed.
    #[inline]
    pub const fn steps_left(&self) -> u64 {
        self.steps
    }

    /// Sets the steps left to `steps`.
    #[inline]
    pub const fn refill(&mut self, steps: u64) {
        self.steps = steps;
    }

    /// The most elements in one array or map, and bytes in one string.
    #[inline]
    pub const fn max_size(&self) -> u32 {
        self.max_size
    }

    #[inline(always)]
    fn spend(&mut self, steps: u64) -> Result<(), Error> {
        let Some(left) = self.steps.checked_sub(steps) else { return fail(Error::StepLimit) };
        self.steps = left;
        Ok(())
    }

    /// The least weight that cannot be paid for, and so the point at which weighing may stop.
    #[inline]
    pub(crate) fn weight_cap(&self) -> u64 {
        self.steps.saturating_add(1).saturating_mul(ELEMENTS_PER_STEP)
    }

    /// Pays for walking everything inside `value`.
    #[inline]
    pub(crate) fn walk_value<T: Value>(&mut self, value: &T) -> Result<(), Error> {
        if T::FLAT { Ok(()) } else { self.walk(value.weight(self.weight_cap())) }
    }

    /// Checks that a collection may have this many elements.
    #[inline]
    pub(crate) fn allow_size(&self, size: u64) -> Result<(), Error> {
        if size > u64::from(self.max_size) { fail(Error::SizeLimit) } else { Ok(()) }
    }
}
