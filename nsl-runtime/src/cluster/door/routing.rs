//! What becomes of those who wait in the lobby.

use std::collections::BTreeMap;
use std::time::Duration;

use nsl_std::Str;

use super::{Door, State};
use crate::cluster::Registry;
use crate::cluster::directory::Directory;
use crate::cluster::follower::Follower;
use crate::cluster::io::Io;
use crate::cluster::owner::Owner;
use crate::net::directions::{ToNavigator, message};
use crate::net::{Bearing, ConnectionId, Reason};
use crate::raw::Route;

/// A client waits this long for its region, which is less than it waits for a word from its server.
const PATIENCE: Duration = Duration::from_secs(4);

impl State {
    pub(super) fn leaving(from: &Owner, to: Str, may_go_ahead: bool) -> State {
        let route = Route::Named(to.clone());
        let end = from.server.world().outbox().into_iter().find(|(it, _)| *it == route).map_or(0, |(_, it)| it.end);
        State::Leaving { from: from.place.number, to, end, may_go_ahead }
    }
}

impl Door {
    pub fn update(
        &mut self,
        io: &mut Io,
        (directory, registry): (&Directory, &Registry),
        owners: &mut BTreeMap<u32, Owner>,
        followers: &BTreeMap<u32, Follower>,
    ) {
        // In the order of their hellos, so that a player's later connection replaces its earlier one.
        let mut lobby = Vec::from_iter(self.lobby.iter().map(|id| (self.visitors[id].since, *id)));
        lobby.sort_unstable();
        for (since, id) in lobby {
            let waited = io.now.saturating_sub(since);
            match self.visitors[&id].state {
                State::Calling { .. } if waited > self.settings.handshake => {
                    self.turn_away(io, id, Reason::Silence.into());
                }
                State::Calling { .. } | State::Seated { .. } => {}
                State::Waiting { region, .. } | State::Leaving { from: region, .. } if waited > PATIENCE => {
                    io.client(id, self.atlas(directory, io.id, region));
                    self.turn_away(io, id, Reason::Shutdown.because("no node is running the player's region"));
                }
                State::Waiting { region, is_ahead, .. } => match owners.get_mut(&region) {
                    Some(owner) => self.seat(io, directory, owner, id),
                    None if is_ahead || followers.get(&region).is_some_and(|it| it.has_caught_up) => {}
                    // A client may remember a region of an earlier world.
                    None if registry.get(region).is_none() && waited > PATIENCE / 2 => {
                        self.send_to(io, directory, id, 0)
                    }
                    None if directory.claim(region).is_some_and(|claim| claim.node == io.id) => {}
                    None => self.send_to(io, directory, id, region),
                },
                State::Leaving { .. } => self.see_off(io, (directory, registry), owners, id),
            }
        }
        if std::mem::replace(&mut self.atlas_edition, directory.changes) != directory.changes {
            for (&id, visitor) in &self.visitors {
                if let State::Seated { region } = visitor.state {
                    io.client(id, self.atlas(directory, io.id, region));
                }
            }
        }
    }

    fn seat(&mut self, io: &mut Io, directory: &Directory, owner: &mut Owner, id: ConnectionId) {
        let atlas = |door: &Door, io: &mut Io, region| io.client(id, door.atlas(directory, io.id, region));
        let visitor = self.visitors.get_mut(&id).expect("the lobby has only visitors");
        let State::Waiting { region, is_ahead, ref hello, arrived } = visitor.state else { return };
        if !owner.is_running() || is_ahead && !owner.server.has_session_for(hello) {
            return;
        } else if owner.is_in_doubt(io.now) {
            atlas(self, io, region);
            return self.turn_away(io, id, Reason::Shutdown.because("this node cannot reach the region's log"));
        }
        match owner.server.bearing(hello) {
            Bearing::Here => {
                // The client's clock began with its hello, however long that has waited.
                owner.server.connect(id, visitor.has_datagrams, arrived);
                owner.server.receive(id, hello, arrived);
                visitor.enter(State::Seated { region }, io.now);
                // It cannot be told to connect ahead in time, and must not hold up a handover.
                visitor.is_prepared = true;
                self.lobby.remove(&id);
                atlas(self, io, region);
            }
            Bearing::Elsewhere(to) => visitor.enter(State::leaving(owner, to, false), visitor.since),
            Bearing::Refused(goodbye) => self.turn_away(io, id, goodbye),
        }
    }

    fn see_off(
        &mut self,
        io: &mut Io,
        (directory, registry): (&Directory, &Registry),
        owners: &BTreeMap<u32, Owner>,
        id: ConnectionId,
    ) {
        let visitor = self.visitors.get_mut(&id).expect("the lobby has only visitors");
        let State::Leaving { from, ref to, end, ref mut may_go_ahead } = visitor.state else { return };
        let route = Route::Named(to.clone());
        let Some(region) = registry.resolve(&route) else { return };
        let Some(at) = directory.claim(region).and_then(|claim| directory.contact(claim.node)) else { return };
        if owners.get(&from).is_none_or(|from| from.border.has_delivered(from.server.world(), &route, end)) {
            self.send_to(io, directory, id, region);
        } else if std::mem::take(may_go_ahead) {
            io.client(id, message(&ToNavigator::Ahead { region, at }));
        }
    }

    /// Does nothing while the region has no owner.
    fn send_to(&mut self, io: &mut Io, directory: &Directory, id: ConnectionId, region: u32) {
        if let Some(at) = directory.claim(region).and_then(|claim| directory.contact(claim.node)) {
            io.client(id, self.atlas(directory, io.id, region));
            self.redirect(io, id, region, at);
        }
    }
}
