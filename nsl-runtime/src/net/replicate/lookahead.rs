//! Asks for a client's memory while those before it are worked on. `distance` counts pointers from its replica.

use super::{Ending, Replica, Scene};
use crate::cache::prefetch;

/// Of a longer list, what came first would have left the cache again before its turn.
pub(super) const MOST: usize = 512;

impl Replica {
    pub(super) fn prefetch_for_needs(&self, distance: usize, scene: Scene<'_>) {
        if distance == 1 {
            self.prefetch_lists(scene);
        } else {
            self.held.iter().take(MOST).for_each(|&handle| scene.reads.prefetch(handle));
            self.leaving.iter().take(MOST).for_each(|&handle| scene.store.directory.prefetch(handle));
        }
    }

    pub(super) fn prefetch_for_update(&self, distance: usize, scene: Scene<'_>, ending: Ending<'_>) {
        let Ending { tracks, aftermath, .. } = ending;
        if distance == 1 {
            self.prefetch_lists(scene);
            prefetch(&self.draft.new_ghosts[..]);
            prefetch(&self.draft.dropped[..]);
            return prefetch(&self.controls[..]);
        }
        self.codebook.prefetch();
        let surprising =
            self.ghosts.iter().take(MOST).map(|&(handle, _)| handle).filter(|&it| tracks.is_surprising(it));
        let new = self.draft.new_ghosts.iter().take(MOST).map(|&(handle, _)| handle);
        surprising.chain(new).for_each(|handle| prefetch(tracks.get(handle)));
        self.held.iter().take(MOST).for_each(|&handle| aftermath.prefetch(handle));
        scene.store.players.get(&self.name).into_iter().for_each(|player| prefetch(&player.relinked[..]));
    }

    /// Asks for what it takes to send the objects that enter its view.
    pub(super) fn prefetch_view(&self, Scene { store, reads, .. }: Scene<'_>) {
        let Some(player) = store.players.get(&self.name) else { return };
        for &id in player.relinked.iter().take(MOST) {
            store.prefetch_portrait(id.handle());
            reads.prefetch(id.handle());
            player.links.prefetch(id);
        }
    }

    fn prefetch_lists(&self, scene: Scene<'_>) {
        prefetch(&self.held[..]);
        prefetch(&self.leaving[..]);
        prefetch(&self.ghosts[..]);
        scene.store.players.prefetch(&self.name);
    }
}
