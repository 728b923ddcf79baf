//! A B+ tree whose copies share nodes, so that changing a shared map copies one path and not every entry.
//!
//! Nodes split when they are full and go when they are empty, but never merge. The height is still logarithmic in
//! the number of insertions. The shape depends on history, and nothing outside this module can see it.

use std::{ptr, slice};

use ecow::EcoVec;

/// A node that reaches this many entries splits in two.
const FULL: usize = 32;

#[derive(Clone)]
pub(super) enum Node<K, V> {
    /// Entries in key order. Only the root may be empty.
    Leaf(EcoVec<(K, V)>),
    /// Children in key order, each with a lower bound for its keys. The first one's bound is never read.
    Branch(EcoVec<(K, Node<K, V>)>),
}

impl<K, V> Node<K, V> {
    pub(super) const fn empty() -> Node<K, V> {
        Node::Leaf(EcoVec::new())
    }

    #[inline]
    pub(super) fn is_shared_with(&self, other: &Node<K, V>) -> bool {
        match (self, other) {
            (Node::Leaf(a), Node::Leaf(b)) => ptr::eq(a.as_slice(), b.as_slice()),
            (Node::Branch(a), Node::Branch(b)) => ptr::eq(a.as_slice(), b.as_slice()),
            _ => false,
        }
    }

    fn width(&self) -> usize {
        match self {
            Node::Leaf(entries) => entries.len(),
            Node::Branch(children) => children.len(),
        }
    }
}

impl<K: Clone + Ord, V: Clone> Node<K, V> {
    #[inline]
    pub(super) fn get(&self, key: &K) -> Option<&V> {
        let mut node = self;
        loop {
            match node {
                Node::Leaf(entries) => return search(entries, key).ok().map(|position| &entries[position].1),
                Node::Branch(children) => node = &children[child_for(children, key)].1,
            }
        }
    }

    /// Unshares the path to the key, even if it is absent.
    pub(super) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        match self {
            Node::Leaf(entries) => search(entries, key).ok().map(|position| &mut entries.make_mut()[position].1),
            Node::Branch(children) => {
                let position = child_for(children, key);
                children.make_mut()[position].1.get_mut(key)
            }
        }
    }

    /// The first entry with a key above `last`, or the very first for `None`.
    pub(super) fn entry_after(&self, last: Option<&K>) -> Option<(&K, &V)> {
        match self {
            Node::Leaf(entries) => {
                let position = last.map_or(0, |last| entries.partition_point(|(key, _)| key <= last));
                entries.get(position).map(|(key, value)| (key, value))
            }
            Node::Branch(children) => {
                let position = last.map_or(0, |last| child_for(children, last));
                children[position..].iter().find_map(|(_, child)| child.entry_after(last))
            }
        }
    }

    /// Stores an entry in the tree of which this is the root, and says whether the key is new.
    pub(super) fn insert(&mut self, key: K, value: V) -> bool {
        let added = self.insert_below(key, value);
        if let Some(upper) = self.split_if_full() {
            let lower = (upper.0.clone(), std::mem::replace(self, Node::empty()));
            *self = Node::Branch(EcoVec::from([lower, upper]));
        }
        added
    }

    /// Drops a key, if it is there, from the tree of which this is the root.
    pub(super) fn remove(&mut self, key: &K) {
        self.remove_below(key);
        while let Node::Branch(children) = self
            && let [(_, only)] = children.as_slice()
        {
            *self = only.clone();
        }
    }

    fn insert_below(&mut self, key: K, value: V) -> bool {
        match self {
            Node::Leaf(entries) => {
                let found = search(entries, &key);
                match found {
                    Ok(position) => entries.make_mut()[position].1 = value,
                    Err(position) => entries.insert(position, (key, value)),
                }
                found.is_err()
            }
            Node::Branch(children) => {
                let position = child_for(children, &key);
                let child = &mut children.make_mut()[position].1;
                let added = child.insert_below(key, value);
                if let Some(upper) = child.split_if_full() {
                    children.insert(position + 1, upper);
                }
                added
            }
        }
    }

    fn remove_below(&mut self, key: &K) {
        match self {
            Node::Leaf(entries) => {
                if let Ok(position) = search(entries, key) {
                    entries.remove(position);
                }
            }
            Node::Branch(children) => {
                let position = child_for(children, key);
                let child = &mut children.make_mut()[position].1;
                child.remove_below(key);
                if child.width() == 0 {
                    children.remove(position);
                }
            }
        }
    }

    /// Takes the upper half of a full node, with its lower bound.
    fn split_if_full(&mut self) -> Option<(K, Node<K, V>)> {
        (self.width() == FULL).then(|| match self {
            Node::Leaf(entries) => (entries[FULL / 2].0.clone(), Node::Leaf(upper_half(entries))),
            Node::Branch(nodes) => (nodes[FULL / 2].0.clone(), Node::Branch(upper_half(nodes))),
        })
    }
}

/// It has room to fill up again.
fn upper_half<T: Clone>(full: &mut EcoVec<T>) -> EcoVec<T> {
    let mut upper = EcoVec::with_capacity(FULL);
    upper.extend(full.drain(FULL / 2..));
    upper
}

#[inline]
fn search<K: Ord, V>(entries: &[(K, V)], key: &K) -> Result<usize, usize> {
    entries.binary_search_by(|(candidate, _)| candidate.cmp(key))
}

#[inline]
fn child_for<K: Ord, V>(children: &[(K, Node<K, V>)], key: &K) -> usize {
    children[1..].partition_point(|(bound, _)| bound <= key)
}

/// The entries of a tree in key order. It allocates only for a tree of more than one node.
pub struct Entries<'a, K, V> {
    leaf: slice::Iter<'a, (K, V)>,
    branches: Vec<slice::Iter<'a, (K, Node<K, V>)>>,
    remaining: usize,
}

impl<'a, K, V> Entries<'a, K, V> {
    #[inline]
    pub(super) fn new(root: &'a Node<K, V>, count: usize) -> Entries<'a, K, V> {
        let mut entries = Entries { leaf: [].iter(), branches: Vec::new(), remaining: count };
        entries.enter(root);
        entries
    }

    #[inline]
    fn enter(&mut self, node: &'a Node<K, V>) {
        match node {
            Node::Leaf(entries) => self.leaf = entries.iter(),
            Node::Branch(children) => self.branches.push(children.iter()),
        }
    }
}

impl<'a, K, V> Iterator for Entries<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<(&'a K, &'a V)> {
        loop {
            if let Some((key, value)) = self.leaf.next() {
                self.remaining -= 1;
                return Some((key, value));
            }
            match self.branches.last_mut()?.next() {
                Some((_, child)) => self.enter(child),
                None => drop(self.branches.pop()),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl<K, V> ExactSizeIterator for Entries<'_, K, V> {}
