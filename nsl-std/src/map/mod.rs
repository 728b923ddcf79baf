//! The `map<K, V>` type.

mod tree;

use std::cmp::Ordering;
use std::ops::Index;
use std::{fmt, vec};

use crate::error::{Error, fail};
use crate::value::add_weights;
use crate::{Array, Budget, Printer, Value};
use tree::{Entries, Node};

/// A table in key order, whose copies share their entries. An empty one needs no allocation.
///
/// Finding or changing an entry takes logarithmic time, even in a shared map.
// The hidden methods are for generated code, and leave Rust's usual names free. Finding an entry costs only the walk of
// the key. One that fails changes nothing.
pub struct Map<K, V> {
    root: Node<K, V>,
    count: usize,
}

impl<K, V> Map<K, V> {
    /// The empty map.
    #[inline]
    pub const fn new() -> Map<K, V> {
        Map { root: Node::empty(), count: 0 }
    }

    /// The entries in key order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, &V)> {
        Entries::new(&self.root, self.count)
    }

    /// The number of entries.
    #[doc(hidden)]
    #[inline]
    pub fn length(&self) -> i64 {
        self.count as i64
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether it has no entry.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The keys in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// The values in key order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// Removes every entry.
    #[inline]
    pub fn clear(&mut self) {
        *self = Map::new();
    }
}

impl<K: Clone + Ord, V: Clone> Map<K, V> {
    /// The value of `key`, if there is one.
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.root.get(key)
    }

    /// Whether it holds `key`.
    #[inline]
    pub fn contains_key(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    /// The first entry with a key above `last`, or the very first for `None`. A suspended loop resumes with this.
    #[doc(hidden)]
    pub fn entry_after(&self, last: Option<&K>) -> Option<(&K, &V)> {
        self.root.entry_after(last)
    }

    /// Gives `key` this value.
    pub fn insert(&mut self, key: K, value: V) {
        self.count += usize::from(self.root.insert(key, value));
    }
}

impl<K: Value, V: Value> Map<K, V> {
    /// The value of `key`.
    #[doc(hidden)]
    #[inline]
    pub fn try_get(&self, key: &K, budget: &mut Budget) -> Result<&V, Error> {
        budget.walk_value(key)?;
        self.get(key).ok_or(Error::MissingKey)
    }

    /// The value of `key`, to be changed.
    #[doc(hidden)]
    #[inline]
    pub fn try_get_mut(&mut self, key: &K, budget: &mut Budget) -> Result<&mut V, Error> {
        budget.walk_value(key)?;
        self.root.get_mut(key).ok_or(Error::MissingKey)
    }

    /// Adds an entry, or replaces the value of one.
    #[doc(hidden)]
    #[inline]
    pub fn set(&mut self, key: K, value: V, budget: &mut Budget) -> Result<(), Error> {
        budget.walk_value(&key)?;
        if budget.allow_size(self.count as u64 + 1).is_err() && self.get(&key).is_none() {
            return fail(Error::SizeLimit);
        }
        self.insert(key, value);
        Ok(())
    }

    /// Whether the map holds `key`.
    #[doc(hidden)]
    #[inline]
    pub fn has(&self, key: &K, budget: &mut Budget) -> Result<bool, Error> {
        budget.walk_value(key)?;
        Ok(self.get(key).is_some())
    }

    /// The value of `key`, or else `fallback`.
    #[doc(hidden)]
    #[inline]
    pub fn get_or(&self, key: &K, fallback: V, budget: &mut Budget) -> Result<V, Error> {
        budget.walk_value(key)?;
        Ok(self.get(key).cloned().unwrap_or(fallback))
    }

    /// Drops the entry of `key`, and says whether there was one.
    #[doc(hidden)]
    pub fn try_remove(&mut self, key: &K, budget: &mut Budget) -> Result<bool, Error> {
        let found = self.has(key, budget)?;
        if found {
            self.root.remove(key);
            self.count -= 1;
        }
        Ok(found)
    }

    /// The keys in order, at the cost of walking them.
    #[doc(hidden)]
    pub fn try_keys(&self, budget: &mut Budget) -> Result<Array<K>, Error> {
        budget.walk(self.add_key_weights(self.count as u64, budget.weight_cap()))?;
        Ok(self.keys().cloned().collect())
    }

    /// The values in key order, at the cost of walking them.
    #[doc(hidden)]
    pub fn try_values(&self, budget: &mut Budget) -> Result<Array<V>, Error> {
        budget.walk(self.add_value_weights(self.count as u64, budget.weight_cap()))?;
        Ok(self.values().cloned().collect())
    }

    fn add_key_weights(&self, total: u64, cap: u64) -> u64 {
        if K::FLAT { total } else { add_weights(total, self.keys(), cap) }
    }

    fn add_value_weights(&self, total: u64, cap: u64) -> u64 {
        if V::FLAT { total } else { add_weights(total, self.values(), cap) }
    }
}

impl<K: Value, V: Value> Value for Map<K, V> {
    const FLAT: bool = false;

    fn weight(&self, cap: u64) -> u64 {
        self.add_value_weights(self.add_key_weights(self.count as u64, cap), cap)
    }

    fn show(&self, out: &mut Printer<'_>) {
        out.list("{", self.iter(), "}", |(key, value), out| {
            key.show(out);
            out.text(": ");
            value.show(out);
        });
    }
}

impl<K, V> Default for Map<K, V> {
    #[inline]
    fn default() -> Map<K, V> {
        Map::new()
    }
}

impl<K: Clone, V: Clone> Clone for Map<K, V> {
    #[inline]
    fn clone(&self) -> Map<K, V> {
        Map { root: self.root.clone(), count: self.count }
    }

    /// Does nothing, not even to the reference count, if the two already share their entries.
    #[inline]
    fn clone_from(&mut self, source: &Map<K, V>) {
        if !self.root.is_shared_with(&source.root) {
            *self = source.clone();
        }
    }
}

impl<K: Eq, V: Eq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Map<K, V>) -> bool {
        self.count == other.count && (self.root.is_shared_with(&other.root) || self.iter().eq(other.iter()))
    }
}

impl<K: Eq, V: Eq> Eq for Map<K, V> {}

impl<K: Ord, V: Ord> PartialOrd for Map<K, V> {
    fn partial_cmp(&self, other: &Map<K, V>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: Ord, V: Ord> Ord for Map<K, V> {
    fn cmp(&self, other: &Map<K, V>) -> Ordering {
        if self.root.is_shared_with(&other.root) { Ordering::Equal } else { self.iter().cmp(other.iter()) }
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// Of entries with the same key, the last one stays.
impl<K: Clone + Ord, V: Clone> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Map<K, V> {
        let mut map = Map::new();
        map.extend(entries);
        map
    }
}

impl<K: Clone + Ord, V: Clone> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Clone + Ord, V: Clone, const N: usize> From<[(K, V); N]> for Map<K, V> {
    fn from(entries: [(K, V); N]) -> Map<K, V> {
        Map::from_iter(entries)
    }
}

/// Panics if the key is missing, where `get` gives `None`.
impl<K: Clone + Ord, V: Clone> Index<&K> for Map<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map does not hold the key")
    }
}

impl<K: Clone, V: Clone> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = vec::IntoIter<(K, V)>;

    fn into_iter(self) -> vec::IntoIter<(K, V)> {
        Vec::from_iter(self.iter().map(|(key, value)| (key.clone(), value.clone()))).into_iter()
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Entries<'a, K, V>;

    fn into_iter(self) -> Entries<'a, K, V> {
        Entries::new(&self.root, self.count)
    }
}
