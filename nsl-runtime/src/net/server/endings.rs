//! How connections and sessions end.

use std::time::Duration;

use nsl_std::Str;

use super::seat::Seat;
use super::{ConnectionId, Notice, Server, ServerSettings, Session};
use crate::client::Client;
use crate::input::Input;
use crate::net::{Goodbye, Packet, Reason};

impl Server {
    pub(super) fn expire(&mut self, now: Duration) {
        let ServerSettings { handshake, lag_frames, grace, .. } = self.settings;
        let silent = self.callers.iter().filter(|(_, caller)| now.saturating_sub(caller.since) > handshake);
        let silent = silent.map(|(&id, _)| (id, Reason::Silence.into()));
        let published = self.published.min(self.world.frame());
        let slow =
            self.seats.iter().filter(|(_, seat)| published.saturating_sub(seat.confirmed) > u64::from(lag_frames));
        let slow = slow.map(|(&id, _)| (id, Reason::TooSlow.because(format!("more than {lag_frames} frames"))));
        Vec::from_iter(silent.chain(slow)).into_iter().for_each(|(id, goodbye)| self.dismiss(id, goodbye, now));

        let expired = self.sessions.iter_mut().filter_map(|(name, session)| match session {
            Session::Away(since) => (now.saturating_sub(*since.get_or_insert(now)) >= grace).then(|| name.clone()),
            Session::Connected(_) => None,
        });
        Vec::from_iter(expired).into_iter().for_each(|name| self.end_session(name));
    }

    /// The script or the host may have taken a player out of the world, or have put another of its name there.
    pub(super) fn end_sessions_without_players(&mut self) {
        let kicks = Vec::from_iter(self.world.regions().iter().flat_map(|region| &region.engine.kicks).cloned());
        let has_player = |name: &Str, session: &Session| {
            let since = if let Session::Connected(id) = session { self.seats[id].since } else { None };
            let is_on_its_way = || !self.world.is_open() && self.region_elsewhere(name).is_some();
            self.standing(name).map_or_else(is_on_its_way, |standing| since.is_none_or(|since| since == standing.since))
        };
        let over = self.sessions.iter().filter(|(name, session)| !has_player(name, session));
        for name in Vec::from_iter(over.map(|(name, _)| name.clone())) {
            if let Some(Session::Connected(id)) = self.sessions.remove(&name) {
                let why = kicks.iter().find(|(kicked, _)| *kicked == name).map_or("", |(_, why)| why);
                let seat = self.seats.get_mut(&id).filter(|seat| seat.since.is_some());
                let last_updates = seat.into_iter().flat_map(|seat| [seat.parting.take(), seat.replica.update.take()]);
                self.packets.extend(last_updates.flatten().map(|update| (id, Packet::Message(update))));
                self.close(id, Reason::Kicked.because(why));
            }
            self.notices.push_back(Notice::Left { who: Client(Some(name)) });
        }
    }

    /// Follows the players who have come to an open world or left it, or are between two regions of a closed one.
    pub(super) fn hand_over_sessions(&mut self, now: Duration) {
        let departures = self.world.regions().iter().flat_map(|region| &region.engine.departures);
        let gone = departures.filter(|departure| self.world.player(&departure.name).is_none());
        for (name, to) in Vec::from_iter(gone.map(|departure| (departure.name.clone(), departure.region.clone()))) {
            let session = self.sessions.remove(&name);
            if let Some(Session::Connected(id)) = session {
                self.close(id, Reason::Moved.because(&to));
            }
            if self.world.is_open() {
                self.notices.push_back(Notice::Departed { who: Client(Some(name)), to });
            } else if session.is_some() {
                self.sessions.insert(name, Session::Away(Some(now)));
            }
        }
        if self.world.is_open() {
            for name in &self.world.regions()[0].engine.landed {
                self.sessions.entry(name.clone()).or_insert(Session::Away(Some(now)));
            }
        }
    }

    /// Ends a connection, and its session too unless the client can resume.
    pub(super) fn dismiss(&mut self, id: ConnectionId, goodbye: Goodbye, now: Duration) {
        let is_final = goodbye.reason.is_final();
        let Some(seat) = self.close(id, goodbye) else { return };
        // A client that has said nothing since its welcome may have no ticket, and would find its own name in use.
        let has_no_ticket = !seat.has_reported && !seat.is_resumed;
        if is_final || has_no_ticket {
            return self.end_session(seat.name);
        }
        self.sessions.insert(seat.name, Session::Away(Some(now)));
        if self.sessions.len() - self.seats.len() > self.settings.away_players {
            // The newest goes, so that someone who joins and drops again and again costs no real player its place.
            let away = self.sessions.iter().filter(|(_, session)| matches!(session, Session::Away(_)));
            let joined = |name| self.standing(name).map(|standing| standing.since);
            if let Some(newest) = away.map(|(name, _)| name).max_by_key(|&name| joined(name)).cloned() {
                self.end_session(newest);
            }
        }
    }

    pub(super) fn end_session(&mut self, name: Str) {
        self.sessions.remove(&name);
        self.queued.push(Input::Leave(Client(Some(name.clone()))));
        self.notices.push_back(Notice::Left { who: Client(Some(name)) });
    }

    /// Ends a connection and nothing else.
    pub(super) fn close(&mut self, connection: ConnectionId, reason: Goodbye) -> Option<Box<Seat>> {
        let seat = self.seats.remove(&connection);
        if seat.is_some() || self.callers.remove(&connection).is_some() {
            if reason.reason != Reason::Lost {
                self.packets.push_back((connection, Packet::goodbye(&reason)));
                self.packets.push_back((connection, Packet::Close));
            }
            let who = Client(seat.as_ref().map(|seat| seat.name.clone()));
            self.notices.push_back(Notice::Closed { connection, who, reason });
        }
        seat
    }
}
