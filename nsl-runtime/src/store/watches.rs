//! Who watches whom.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::id::Ref;

/// The watcher is alive here. The other may be in another region, or unknown to a client.
#[derive(Default)]
pub(crate) struct Watches {
    by_watcher: Pairs,
    by_watched: Pairs,
    len: usize,
    /// A bit for each class that has ever been on either side. Classes 64 apart share one.
    classes: u64,
}

/// Each object that has any partners, with those.
#[derive(Clone, Default)]
struct Pairs(HashTable<(Ref, Partners)>);

#[derive(Clone)]
enum Partners {
    One(Ref),
    Many(HashTable<Ref>),
}

impl Watches {
    /// Says whether the pair is new.
    pub fn insert(&mut self, watcher: Ref, watched: Ref) -> bool {
        let is_new = !self.has(watcher, watched);
        if is_new {
            self.by_watcher.insert(watcher, watched);
            self.by_watched.insert(watched, watcher);
            self.len += 1;
            self.classes |= bit_of(watcher.class()) | bit_of(watched.class());
        }
        is_new
    }

    /// Says whether the pair was there.
    pub fn remove(&mut self, watcher: Ref, watched: Ref) -> bool {
        let was_there = self.by_watcher.remove(watcher, watched) && self.by_watched.remove(watched, watcher);
        self.len -= usize::from(was_there);
        was_there
    }

    /// A copy that knows only what each object watches.
    pub fn listing(&self) -> Watches {
        Watches { by_watcher: self.by_watcher.clone(), by_watched: Pairs::default(), ..*self }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// If not, no object of this class watches or is watched.
    pub fn may_involve(&self, class: u16) -> bool {
        self.len > 0 && self.classes & bit_of(class) != 0
    }

    pub fn has(&self, watcher: Ref, watched: Ref) -> bool {
        self.by_watcher.partners(watcher).is_some_and(|partners| match partners {
            Partners::One(only) => *only == watched,
            Partners::Many(all) => all.find(watched.spread(), |&id| id == watched).is_some(),
        })
    }

    /// In object order.
    #[inline]
    pub fn watched_by(&self, watcher: Ref) -> Vec<Ref> {
        self.by_watcher.partners(watcher).map_or_else(Vec::new, Partners::in_order)
    }

    /// In object order.
    #[inline]
    pub fn watchers_of(&self, watched: Ref) -> Vec<Ref> {
        self.by_watched.partners(watched).map_or_else(Vec::new, Partners::in_order)
    }
}

fn bit_of(class: u16) -> u64 {
    1 << (class % 64)
}

impl Pairs {
    #[inline]
    fn partners(&self, id: Ref) -> Option<&Partners> {
        self.0.find(id.spread(), |(first, _)| *first == id).map(|(_, partners)| partners)
    }

    /// The pair is new.
    fn insert(&mut self, id: Ref, partner: Ref) {
        let add = |all: &mut HashTable<Ref>, id: Ref| _ = all.insert_unique(id.spread(), id, |id| id.spread());
        match self.0.entry(id.spread(), |(first, _)| *first == id, |(first, _)| first.spread()) {
            Entry::Vacant(entry) => _ = entry.insert((id, Partners::One(partner))),
            Entry::Occupied(entry) => match &mut entry.into_mut().1 {
                Partners::Many(all) => add(all, partner),
                partners @ &mut Partners::One(only) => {
                    let mut all = HashTable::new();
                    [only, partner].into_iter().for_each(|id| add(&mut all, id));
                    *partners = Partners::Many(all);
                }
            },
        }
    }

    fn remove(&mut self, id: Ref, partner: Ref) -> bool {
        let Ok(mut entry) = self.0.find_entry(id.spread(), |(first, _)| *first == id) else { return false };
        let (was_there, was_last) = match &mut entry.get_mut().1 {
            Partners::One(only) => (*only == partner, *only == partner),
            Partners::Many(all) => {
                let was_there = all.find_entry(partner.spread(), |&id| id == partner).map(|it| it.remove()).is_ok();
                // A crowd that has gone leaves no memory behind with the partners that stay.
                if all.len() * 8 < all.num_buckets() {
                    all.shrink_to(2 * all.len(), |id| id.spread());
                }
                (was_there, all.is_empty())
            }
        };
        if was_last {
            entry.remove();
        }
        was_there
    }
}

impl Partners {
    fn in_order(&self) -> Vec<Ref> {
        let mut ids = match self {
            Partners::One(only) => return vec![*only],
            Partners::Many(all) => Vec::from_iter(all.iter().copied()),
        };
        ids.sort_unstable();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::Family;

    #[test]
    fn pairs_are_listed_in_order_and_give_their_memory_back() {
        let (mut watches, family) = (Watches::default(), Family::of(Ref::NULL, 0));
        let (hub, crowd) = (family.child(0, 0), Vec::from_iter((1..1_000).map(|ordinal| family.child(ordinal, 0))));
        assert!(crowd.iter().rev().all(|&id| watches.insert(id, hub) && !watches.insert(id, hub)));
        assert_eq!((watches.watchers_of(hub), watches.watched_by(crowd[7])), (crowd.clone(), vec![hub]));
        assert!(crowd[1..].iter().all(|&id| watches.remove(id, hub) && !watches.remove(id, hub)));
        assert!(matches!(watches.by_watched.partners(hub), Some(Partners::Many(all)) if all.capacity() < 16));
        assert!(watches.remove(crowd[0], hub) && watches.len() == 0 && watches.by_watched.0.is_empty());
    }
}
