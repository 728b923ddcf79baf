//! The `T[]` type.

use std::cmp::Ordering;
use std::{fmt, ptr, slice, vec};

use ecow::EcoVec;

use crate::error::{Error, fail};
use crate::outlined::Outlined;
use crate::value::add_weights;
use crate::{Budget, Printer, Stream, Value};

/// A list whose copies share their elements until one of them changes. An empty one needs no allocation.
///
/// It reads as a slice, and grows by [`push`](Array::push) and `extend`.
// The hidden methods are for generated code, and leave Rust's usual names free. One that fails changes nothing and copies
// nothing. One that only moves elements pays for their number, and one that compares or duplicates them also pays for
// what is inside them.
pub struct Array<T>(Outlined<EcoVec<T>>);

impl<T> Array<T> {
    /// The empty array.
    #[inline]
    pub const fn new() -> Array<T> {
        Array(Outlined::new(EcoVec::new()))
    }

    /// The elements.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.0.as_slice()
    }

    /// The elements in order.
    #[inline(always)]
    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.as_slice().iter()
    }

    /// The number of elements.
    #[doc(hidden)]
    #[inline(always)]
    pub fn length(&self) -> i64 {
        self.0.len() as i64
    }

    /// The element at `index`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn try_get(&self, index: i64) -> Result<&T, Error> {
        Ok(&self.as_slice()[self.position(index)?])
    }

    /// Removes every element.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    /// Compares in 64 bits, so that no target cuts a large index down to a valid one.
    #[inline(always)]
    fn position(&self, index: i64) -> Result<usize, Error> {
        if (index as u64) < self.size() { Ok(index as usize) } else { fail(Error::IndexOutOfBounds) }
    }

    #[inline(always)]
    fn shares_buffer(&self, other: &Array<T>) -> bool {
        ptr::eq(self.as_slice(), other.as_slice())
    }
}

impl<T: Clone> Array<T> {
    /// Adds `item` at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    /// The array that a literal stands for.
    #[doc(hidden)]
    #[inline(never)]
    pub fn literal<const N: usize>(items: [T; N], budget: &mut Budget) -> Result<Array<T>, Error> {
        budget.allow_size(N as u64)?;
        Ok(Array::from(items))
    }

    /// Adds the next elements of a long literal.
    #[doc(hidden)]
    #[inline(never)]
    pub fn continue_literal<const N: usize>(&mut self, items: [T; N], budget: &mut Budget) -> Result<(), Error> {
        budget.allow_size(self.size() + N as u64)?;
        self.0.extend(items);
        Ok(())
    }

    /// The element at `index`, to be changed.
    #[doc(hidden)]
    #[inline(always)]
    pub fn try_get_mut(&mut self, index: i64) -> Result<&mut T, Error> {
        let position = self.position(index)?;
        Ok(&mut self.0.make_mut()[position])
    }

    /// Adds `item` at the end.
    #[doc(hidden)]
    #[inline]
    pub fn try_push(&mut self, item: T, budget: &mut Budget) -> Result<(), Error> {
        budget.allow_size(self.size() + 1)?;
        self.0.push(item);
        Ok(())
    }

    /// Takes the last element.
    #[doc(hidden)]
    #[inline]
    pub fn try_pop(&mut self) -> Result<T, Error> {
        self.0.pop().ok_or(Error::IndexOutOfBounds)
    }

    /// Puts `item` at `index`, which may be the length, at the cost of the elements that move up.
    #[doc(hidden)]
    pub fn try_insert(&mut self, index: i64, item: T, budget: &mut Budget) -> Result<(), Error> {
        let Some(moved) = self.size().checked_sub(index as u64) else { return fail(Error::IndexOutOfBounds) };
        budget.allow_size(self.size() + 1)?;
        budget.walk(moved)?;
        self.0.insert(index as usize, item);
        Ok(())
    }

    /// Takes the element at `index`, at the cost of the elements that move down.
    #[doc(hidden)]
    pub fn remove_at(&mut self, index: i64, budget: &mut Budget) -> Result<T, Error> {
        let position = self.position(index)?;
        budget.walk(self.size() - position as u64 - 1)?;
        Ok(self.0.remove(position))
    }

    /// Reverses the order.
    #[doc(hidden)]
    pub fn try_reverse(&mut self, budget: &mut Budget) -> Result<(), Error> {
        budget.walk(self.size())?;
        self.0.make_mut().reverse();
        Ok(())
    }

    /// Puts the elements in a random order. Every order is as likely as any other.
    #[doc(hidden)]
    pub fn shuffle(&mut self, stream: &mut Stream, budget: &mut Budget) -> Result<(), Error> {
        budget.walk(self.size())?;
        let items = self.0.make_mut();
        for last in (1..items.len()).rev() {
            items.swap(last, stream.below(last as u64 + 1) as usize);
        }
        Ok(())
    }
}

impl<T: Value> Array<T> {
    /// `count` copies of `item`; `BadArgument` if `count` is negative.
    #[doc(hidden)]
    pub fn filled(count: i64, item: T, budget: &mut Budget) -> Result<Array<T>, Error> {
        let Ok(count) = u64::try_from(count) else { return fail(Error::BadArgument) };
        if count == 0 {
            return Ok(Array::new());
        }
        budget.allow_size(count)?;
        let each = item.weight(budget.weight_cap().div_ceil(count)).saturating_add(1);
        budget.walk(each.saturating_mul(count))?;
        Ok(Array(Outlined::new(EcoVec::from_elem(item, count as usize))))
    }

    /// Drops the first element that equals `item`, keeps the order, and says whether there was one.
    #[doc(hidden)]
    pub fn try_remove(&mut self, item: &T, budget: &mut Budget) -> Result<bool, Error> {
        let found = self.find(item, budget)?;
        if let Some(position) = found {
            self.0.remove(position);
        }
        Ok(found.is_some())
    }

    /// Sorts the elements, least first.
    #[doc(hidden)]
    pub fn try_sort(&mut self, budget: &mut Budget) -> Result<(), Error> {
        budget.walk_value(self)?;
        // Equal values cannot be told apart, so the choice of algorithm never shows.
        self.0.make_mut().sort_unstable();
        Ok(())
    }

    /// Whether an element equals `item`.
    #[doc(hidden)]
    #[inline]
    pub fn try_contains(&self, item: &T, budget: &mut Budget) -> Result<bool, Error> {
        budget.walk_value(self)?;
        Ok(self.as_slice().contains(item))
    }

    /// The index of the first element that equals `item`, or −1.
    #[doc(hidden)]
    #[inline]
    pub fn index_of(&self, item: &T, budget: &mut Budget) -> Result<i64, Error> {
        Ok(self.find(item, budget)?.map_or(-1, |position| position as i64))
    }

    /// The elements from `from` up to but not including `to`, at the cost of walking them.
    #[doc(hidden)]
    pub fn slice(&self, from: i64, to: i64, budget: &mut Budget) -> Result<Array<T>, Error> {
        if from < 0 || from > to || to > self.length() {
            return fail(Error::IndexOutOfBounds);
        }
        let part = &self.as_slice()[from as usize..to as usize];
        budget.walk(add_weights(part.len() as u64, part.iter(), budget.weight_cap()))?;
        Ok(if part.len() == self.0.len() { self.clone() } else { Array(Outlined::new(EcoVec::from(part))) })
    }

    /// `self + tail`, at the cost of copying `self` and walking `tail`.
    #[doc(hidden)]
    #[inline(never)]
    pub fn try_concat(mut self, tail: &Array<T>, budget: &mut Budget) -> Result<Array<T>, Error> {
        budget.allow_size(self.size() + tail.size())?;
        budget.walk(self.size())?;
        self.try_append(tail, budget)?;
        Ok(self)
    }

    /// `self += tail`, at the cost of walking `tail`.
    #[doc(hidden)]
    pub fn try_append(&mut self, tail: &Array<T>, budget: &mut Budget) -> Result<(), Error> {
        budget.allow_size(self.size() + tail.size())?;
        budget.walk_value(tail)?;
        self.0.extend_from_slice(tail.as_slice());
        Ok(())
    }

    #[inline]
    fn find(&self, item: &T, budget: &mut Budget) -> Result<Option<usize>, Error> {
        budget.walk_value(self)?;
        Ok(self.iter().position(|candidate| candidate == item))
    }
}

impl<T: Value> Value for Array<T> {
    const FLAT: bool = false;

    #[inline]
    fn weight(&self, cap: u64) -> u64 {
        add_weights(self.size(), self.iter(), cap)
    }

    fn show(&self, out: &mut Printer<'_>) {
        out.list("[", self, "]", |item, out| item.show(out));
    }
}

impl<T> Default for Array<T> {
    #[inline]
    fn default() -> Array<T> {
        Array::new()
    }
}

impl<T: Clone> Clone for Array<T> {
    #[inline]
    fn clone(&self) -> Array<T> {
        Array(self.0.clone())
    }

    /// Does nothing, not even to the reference count, if the two already share their elements.
    #[inline]
    fn clone_from(&mut self, source: &Array<T>) {
        if !self.shares_buffer(source) {
            *self = source.clone();
        }
    }
}

impl<T: Eq> PartialEq for Array<T> {
    #[inline]
    fn eq(&self, other: &Array<T>) -> bool {
        self.shares_buffer(other) || self.as_slice() == other.as_slice()
    }
}

impl<T: Eq> Eq for Array<T> {}

impl<T: Ord> PartialOrd for Array<T> {
    #[inline]
    fn partial_cmp(&self, other: &Array<T>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Array<T> {
    #[inline]
    fn cmp(&self, other: &Array<T>) -> Ordering {
        if self.shares_buffer(other) { Ordering::Equal } else { self.as_slice().cmp(other.as_slice()) }
    }
}

impl<T: fmt::Debug> fmt::Debug for Array<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(formatter)
    }
}

impl<T: Clone> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Array<T> {
        Array(Outlined::new(EcoVec::from_iter(items)))
    }
}

impl<T: Clone, const N: usize> From<[T; N]> for Array<T> {
    #[inline]
    fn from(items: [T; N]) -> Array<T> {
        Array(Outlined::new(EcoVec::from(items)))
    }
}

impl<T: Clone> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Array<T> {
        Array(Outlined::new(EcoVec::from(items)))
    }
}

impl<T: Clone> From<&[T]> for Array<T> {
    fn from(items: &[T]) -> Array<T> {
        Array(Outlined::new(EcoVec::from(items)))
    }
}

impl<T: Clone> Extend<T> for Array<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items);
    }
}

impl<T: Clone> IntoIterator for Array<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> vec::IntoIter<T> {
        Vec::from(self.as_slice()).into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Array<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> slice::Iter<'a, T> {
        self.iter()
    }
}
