//! Who watches whom.

use std::collections::BTreeSet;

use crate::id::Ref;

/// The watcher is alive here. The other may be in another region, or unknown to a client.
#[derive(Default)]
pub(crate) struct Watches {
    by_watcher: BTreeSet<(Ref, Ref)>,
    by_watched: BTreeSet<(Ref, Ref)>,
}

fn partners(pairs: &BTreeSet<(Ref, Ref)>, id: Ref) -> Vec<Ref> {
    pairs.range((id, Ref::NULL)..).take_while(|(first, _)| *first == id).map(|&(_, second)| second).collect()
}

impl Watches {
    /// Says whether the pair is new.
    pub fn insert(&mut self, watcher: Ref, watched: Ref) -> bool {
        self.by_watched.insert((watched, watcher));
        self.by_watcher.insert((watcher, watched))
    }

    /// Says whether the pair was there.
    pub fn remove(&mut self, watcher: Ref, watched: Ref) -> bool {
        self.by_watched.remove(&(watched, watcher));
        self.by_watcher.remove(&(watcher, watched))
    }

    /// A copy that knows only what each object watches.
    pub fn listing(&self) -> Watches {
        Watches { by_watcher: self.by_watcher.clone(), by_watched: BTreeSet::new() }
    }

    pub fn len(&self) -> usize {
        self.by_watcher.len()
    }

    pub fn has(&self, watcher: Ref, watched: Ref) -> bool {
        self.by_watcher.contains(&(watcher, watched))
    }

    /// In object order.
    pub fn watched_by(&self, watcher: Ref) -> Vec<Ref> {
        partners(&self.by_watcher, watcher)
    }

    /// In object order.
    pub fn watchers_of(&self, watched: Ref) -> Vec<Ref> {
        partners(&self.by_watched, watched)
    }
}
