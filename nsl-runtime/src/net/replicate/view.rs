//! After a frame: brings what a client holds toward its view, within its allowance of bytes.

use super::needs::{GHOST_BYTES, MANY_GHOSTS, count_unknown};
use super::slots::{Mark, Marks};
use super::{Ending, Replica, Scene, ordinary};
use crate::id::Ref;
use crate::object::Status;
use crate::store::{Link, Player, Portrait, Store};

/// What a portrait takes besides its body: mostly the key of its random stream.
const ENVELOPE_BYTES: usize = 20;

impl Replica {
    /// Adds the objects that enter. Gives the bytes that it has set aside for them.
    pub(super) fn follow_view(
        &mut self,
        player: &Player,
        portraits: &mut Vec<Portrait>,
        is_congested: bool,
        scene: Scene<'_>,
        Ending { aftermath, .. }: Ending<'_>,
        marks: &mut Marks,
    ) -> usize {
        let store = scene.store;
        let sees_all = self.is_spectator || player.standing.sees_all;
        let is_revised = self.revision.replace(player.revision) != Some(player.revision);
        if !(is_revised || self.has_backlog || sees_all && aftermath.has_births()) {
            return 0;
        }
        let sees_everything = self.is_spectator || sees_all && !player.links.values().any(|it| it.has(Link::HIDDEN));
        if self.is_complete && !sees_everything {
            self.list_held(&aftermath.born_outside, store, marks);
        }
        let mut wanted =
            if self.is_complete { aftermath.born_outside.clone() } else { self.compare(player, store, marks) };

        let estimate = if is_congested { 0 } else { self.admit(&mut wanted, player, portraits, scene, marks) };
        self.has_backlog = !wanted.is_empty();
        if self.is_complete && self.has_backlog {
            wanted.sort_unstable();
            self.list_held(&wanted, store, marks);
        } else if !self.is_complete && sees_everything && !self.has_backlog {
            // An object that ended before the client got it can be read for one more frame, as a ghost.
            let is_unheld =
                |handle| store.rules.is_ordinary(store.directory.id(handle).class()) && marks.of(handle) != Mark::Seen;
            self.has_backlog = store.leaving.iter().copied().any(is_unheld);
            self.is_complete = !self.has_backlog;
        }
        if self.is_complete {
            self.held = Vec::new();
        }
        estimate
    }

    /// Stops being complete. `missing` is in order.
    fn list_held(&mut self, missing: &[Ref], store: &Store, marks: &mut Marks) {
        self.is_complete = false;
        self.held = ordinary(store).filter(|id| missing.binary_search(id).is_err()).collect();
        self.held.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Held);
    }

    /// Sets aside the held objects that are out of the view, and gives those in it that are not held.
    fn compare(&mut self, player: &Player, store: &Store, marks: &mut Marks) -> Vec<Ref> {
        let is_alive = |id: &Ref| store.directory.status(id.handle()) == Status::Alive;
        let mut wanted = Vec::new();
        let see = |id: Ref| match marks.entry(id.handle()) {
            mark @ (Mark::Held | Mark::Excused) => *mark = Mark::Seen,
            _ => wanted.push(id),
        };
        if self.is_spectator || player.standing.sees_all {
            ordinary(store).filter(is_alive).filter(|&id| self.is_spectator || player.sees(id)).for_each(see);
        } else {
            let shown = player.links.iter().filter(|(id, link)| link.shows() && store.rules.is_ordinary(id.class()));
            shown.map(|(&id, _)| id).for_each(see);
        }
        self.leaving.extend(self.held.extract_if(.., |id| {
            let mark = marks.entry(id.handle());
            // One that has ended is in no view, and goes by itself.
            if *mark != Mark::Seen && !is_alive(id) {
                *mark = Mark::Seen;
            }
            *mark != Mark::Seen
        }));
        wanted
    }

    /// Takes from `wanted` what the allowance lets in: controlled objects first, and then the eldest.
    fn admit(
        &mut self,
        wanted: &mut Vec<Ref>,
        player: &Player,
        portraits: &mut Vec<Portrait>,
        Scene { store, reads, lanes, .. }: Scene<'_>,
        marks: &mut Marks,
    ) -> usize {
        let priority = |id: &Ref| (!player.controls.contains(id), *id);
        let most = self.allowance.left().div_ceil(ENVELOPE_BYTES).min(wanted.len());
        if most < wanted.len() {
            wanted.select_nth_unstable_by_key(most, priority);
        }
        wanted[..most].sort_unstable_by_key(priority);
        let (mut admitted, mut estimate) = (0, 0);
        while admitted < most && self.allowance.left() > 0 {
            let id = wanted[admitted];
            let portrait = store.portrait(id.handle());
            let bytes = ENVELOPE_BYTES + portrait.body.len();
            // What it has just read, it will read again, and those ghosts are part of its cost.
            let present = if id.birth_frame() < store.frame { reads.of(id.handle(), lanes).0 } else { &[] };
            let ghosts = count_unknown(present, marks).min(MANY_GHOSTS);
            for mark in present.iter().map(|read| read.handle()) {
                if marks.of(mark) == Mark::Unknown {
                    *marks.entry(mark) = Mark::Read;
                }
            }
            self.allowance.spend((bytes + ghosts * GHOST_BYTES) as i64);
            *marks.entry(id.handle()) = Mark::Seen;
            self.held.push(id);
            portraits.push(portrait);
            (admitted, estimate) = (admitted + 1, estimate + bytes);
        }
        if admitted > 0 {
            wanted.drain(..admitted);
            self.ghosts.retain(|(id, _)| marks.of(id.handle()) != Mark::Seen);
        }
        estimate
    }
}
