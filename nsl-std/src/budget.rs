//! Counted limits on work and size.

use crate::error::{Error, fail};
use crate::value::Value;

const ELEMENTS_PER_STEP: u64 = 64;

/// The steps that running code may still take, and the size that its collections may reach.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Below 0 once a step has failed. Taking one is then a decrement and a test of the sign.
    steps: i64,
    max_size: u32,
}

impl Budget {
    /// A budget of `steps` steps, for arrays and maps of up to `max_size` elements and strings of as many bytes.
    #[inline]
    pub const fn new(steps: u64, max_size: u32) -> Budget {
        let mut budget = Budget { steps: 0, max_size };
        budget.refill(steps);
        budget
    }

    /// Takes one step.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Error> {
        self.steps -= 1;
        if self.steps < 0 { fail(Error::StepLimit) } else { Ok(()) }
    }

    /// Takes one step for every full 64 elements. If there are too few steps left, it takes none.
    #[inline(always)]
    pub fn walk(&mut self, elements: u64) -> Result<(), Error> {
        self.spend(elements / ELEMENTS_PER_STEP)
    }

    /// How many more steps will succeed.
    #[inline]
    pub const fn steps_left(&self) -> u64 {
        if self.steps < 0 { 0 } else { self.steps as u64 }
    }

    /// Sets the steps left to `steps`, or to `i64::MAX` if that is less.
    #[inline]
    pub const fn refill(&mut self, steps: u64) {
        self.steps = if steps > i64::MAX as u64 { i64::MAX } else { steps as i64 };
    }

    /// The most elements in one array or map, and bytes in one string.
    #[inline]
    pub const fn max_size(&self) -> u32 {
        self.max_size
    }

    #[inline(always)]
    fn spend(&mut self, steps: u64) -> Result<(), Error> {
        if steps > self.steps_left() {
            return fail(Error::StepLimit);
        }
        self.steps -= steps as i64;
        Ok(())
    }

    /// The least weight that cannot be paid for, and so the point at which weighing may stop.
    #[inline]
    pub(crate) fn weight_cap(&self) -> u64 {
        (self.steps_left() + 1).saturating_mul(ELEMENTS_PER_STEP)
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
