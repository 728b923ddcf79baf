//! A region's way through a node: from follower to owner, and out again.

use std::sync::{Arc, PoisonError};

use super::Node;
use crate::cluster::directory::HEARTBEAT;
use crate::cluster::follower::Follower;
use crate::cluster::message::Message;
use crate::cluster::owner::{Context, End, Owner};
use crate::cluster::{Notice, Step};
use crate::net::{Login, Server};

impl Node {
    pub(super) fn update_followers(&mut self) {
        let is_settled = self.directory.is_settled(self.io.now);
        for (number, mut follower) in std::mem::take(&mut self.followers) {
            let (io, had_caught_up) = (&mut self.io, follower.has_caught_up);
            let has_owner = self.directory.claim(number).is_some();
            let is_invited = follower.invitation.is_some_and(|(_, time)| io.now < time + 4 * HEARTBEAT);
            let step = match follower.update(io, &self.recipe) {
                Err(cause) => {
                    self.placement.shun(number, io.now);
                    Step::Failed(cause)
                }
                Ok(()) if follower.is_bequeathed_to(io.id) || is_settled && !has_owner && follower.is_vacant() => {
                    if follower.is_current() {
                        self.claim(follower)
                    } else {
                        _ = self.followers.insert(number, follower)
                    }
                    continue;
                }
                Ok(()) if has_owner && !is_invited => Step::Dropped("another node runs it".into()),
                Ok(()) => {
                    if let Some((owner, _)) = follower.invitation.filter(|_| follower.has_caught_up && !had_caught_up) {
                        io.send(owner, Message::Ready { region: number });
                    }
                    self.followers.insert(number, follower);
                    continue;
                }
            };
            io.notify(Notice::Region { region: follower.place.name.clone(), frame: 0, step });
            io.discard(follower);
        }
    }

    fn claim(&mut self, follower: Follower) {
        let (place, authenticator) = (follower.place.clone(), Arc::clone(&self.authenticator));
        let admit = move |login: &Login| authenticator.lock().unwrap_or_else(PoisonError::into_inner).admit(login);
        let (settings, secret) = (self.settings.server.clone(), self.registry.charter().secret.to_le_bytes());
        let host = |world| Server::new(world, settings, secret, Box::new(admit));
        self.owners.insert(place.number, Owner::new(&mut self.io, place, follower.inherit(), host));
    }

    pub(super) fn update_owners(&mut self) {
        let Node { io, directory, registry, recipe, door, .. } = self;
        let checkpoint_interval = self.settings.checkpoint_interval;
        let mut context = Context { directory, registry, recipe, checkpoint_interval };
        let mut has_changed = false;
        for owner in self.owners.values_mut() {
            // Frames lost in a recovery would otherwise be made up for at the next crossing, under the players' eyes.
            if directory.frame > owner.server.world().frame() + u64::from(owner.server.world().fps()) {
                owner.catch_up_with(directory.frame, io.now);
            }
            let was_established = owner.is_established;
            let news = owner.update(io, &mut context);
            door.publish(io, owner, news);
            owner.advance_handover(io, directory, door);
            has_changed |= owner.is_established != was_established;
        }
        for (_, owner) in Vec::from_iter(self.owners.extract_if(.., |_, owner| owner.end.is_some())) {
            self.give_up(owner);
        }
        if has_changed {
            self.hasten_status();
        }
    }

    pub(super) fn give_up(&mut self, mut owner: Owner) {
        let (number, mut heir) = (owner.place.number, None);
        let step = match owner.end.take().unwrap_or(End::Dropped("the node is stopping")) {
            End::Released(to) => {
                heir = to.and_then(|heir| self.directory.contact(heir));
                to.into_iter().for_each(|heir| self.directory.note_claim(number, heir, owner.epoch + 1, self.io.now));
                Step::Released
            }
            End::Dropped(cause) => Step::Dropped(cause.into()),
            End::Failed(cause) => {
                self.placement.shun(number, self.io.now);
                Step::Failed(cause)
            }
        };
        owner.announce(&mut self.io, step);
        self.door.clear(&mut self.io, number, heir);
        self.io.discard(owner);
    }
}
