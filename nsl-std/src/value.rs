//! What all values can do: be weighed, compared and printed.

use std::cmp::Ordering;

use crate::{Budget, Error, Float, Printer};

/// A type that a script can hold in a variable.
pub trait Value: Clone + Default + Ord {
    /// Whether the type holds no string or collection, so that its weight is always zero.
    const FLAT: bool;

    /// The number of elements, entries and string bytes inside the value, at any depth.
    ///
    /// The result is exact if it is below `cap`. Otherwise it is some number from `cap` up, found with work in
    /// proportion to `cap`: sharing lets a small value stand for an astronomical one. So a record adds up its fields
    /// with saturation, and gives each only what the earlier ones left of `cap`.
    #[inline]
    fn weight(&self, _cap: u64) -> u64 {
        0
    }

    /// Writes the value as `print` shows it.
    fn show(&self, out: &mut Printer<'_>);
}

impl Value for bool {
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        out.text(if *self { "true" } else { "false" });
    }
}

impl Value for i64 {
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        out.display(self);
    }
}

impl Value for Float {
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        out.display(self);
    }
}

/// `a == b`, at the cost of walking the lighter of the two.
#[inline]
pub fn equal<T: Value>(a: &T, b: &T, budget: &mut Budget) -> Result<bool, Error> {
    budget.walk(lighter_weight(a, b, budget.weight_cap()))?;
    Ok(a == b)
}

/// The order of two values, at the cost of walking the lighter of the two.
#[inline]
pub fn compare<T: Value>(a: &T, b: &T, budget: &mut Budget) -> Result<Ordering, Error> {
    budget.walk(lighter_weight(a, b, budget.weight_cap()))?;
    Ok(a.cmp(b))
}

/// Weighs both under a growing cap, since nobody pays for walking the heavier one to its end.
#[inline]
fn lighter_weight<T: Value>(a: &T, b: &T, cap: u64) -> u64 {
    let mut trial = cap.min(256);
    loop {
        let first = a.weight(trial).min(trial);
        let lighter = b.weight(first).min(first);
        if lighter < trial || trial == cap {
            return lighter;
        }
        trial = trial.saturating_mul(4).min(cap);
    }
}

/// `total` plus the weights of `items`, under the rules of [`Value::weight`].
#[inline]
pub(crate) fn add_weights<'a, T: Value + 'a>(mut total: u64, items: impl Iterator<Item = &'a T>, cap: u64) -> u64 {
    for item in items {
        if T::FLAT || total >= cap {
            break;
        }
        total = total.saturating_add(item.weight(cap - total));
    }
    total
}
