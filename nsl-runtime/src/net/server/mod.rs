//! The server's end of every session.

mod admission;
#[cfg(feature = "cluster")]
mod bearing;
mod seat;
mod settings;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::time::Duration;

use nsl_std::Str;

pub use self::admission::{Admission, Authenticator};
#[cfg(feature = "cluster")]
pub(crate) use self::bearing::Bearing;
use self::seat::Seat;
pub use self::settings::ServerSettings;
use super::replicate::Replicator;
use super::wire::{ToClient, ToServer, Welcome};
use super::{Goodbye, Packet, Reason};
use crate::client::Client;
use crate::error::Stopped;
use crate::input::Input;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// Names a connection. The caller chooses it, and never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// Something for a log or a counter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Notice {
    /// A player is in the world, in a new session.
    Joined { connection: ConnectionId, who: Client },
    /// A player has come back to its session.
    Resumed { connection: ConnectionId, who: Client },
    /// A session is over.
    Left { who: Client },
    /// A player of an open world has left for the region `to`, and its session with it.
    Departed { who: Client, to: Str },
    /// A connection is over. `who` is `null` if it had not been admitted.
    Closed { connection: ConnectionId, who: Client, reason: Goodbye },
    /// A client found that its objects differ from the server's, and is being sent them again.
    Desync { connection: ConnectionId, who: Client },
}

/// How one session is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionStats<'a> {
    /// The player.
    pub name: &'a str,
    /// If not, it is in its grace period.
    pub connected: bool,
    /// How many frames it is yet to acknowledge.
    pub lag_frames: u64,
    /// How many ghosts it has.
    pub ghosts: usize,
}

enum Session {
    Connected(ConnectionId),
    /// Since this time. That of a player who was in the world when the server started is set by the first frame.
    Away(Option<Duration>),
}

/// A connection that is yet to say hello.
struct Caller {
    since: Duration,
    has_datagrams: bool,
}

/// A world and the sessions of its players.
///
/// Pass on what happens to connections as it happens, and call [`step`](Server::step) `FPS` times a second. After
/// each step, store its [`inputs`](Server::inputs) if the world is to survive a crash, and then send the packets.
pub struct Server {
    world: Simulation,
    settings: ServerSettings,
    secret: [u8; 16],
    authenticator: Box<dyn Authenticator>,
    replicator: Replicator,
    callers: BTreeMap<ConnectionId, Caller>,
    seats: BTreeMap<ConnectionId, Box<Seat>>,
    sessions: BTreeMap<Str, Session>,
    /// No client can be expected to have acknowledged a later frame.
    published: u64,
    /// For the next frame, and of the last.
    queued: Vec<Input>,
    inputs: Vec<Input>,
    packets: VecDeque<(ConnectionId, Packet)>,
    notices: VecDeque<Notice>,
}

impl Server {
    /// `secret` signs the tickets with which clients resume. The players that are in the world already get the grace
    /// period to come back, and can if the secret is the one that they knew.
    pub fn new(
        world: Simulation,
        settings: ServerSettings,
        secret: [u8; 16],
        authenticator: Box<dyn Authenticator>,
    ) -> Server {
        Server {
            sessions: world.players().into_iter().filter_map(|who| Some((who.0?, Session::Away(None)))).collect(),
            replicator: Replicator::new(&world),
            world,
            settings,
            secret,
            authenticator,
            callers: BTreeMap::new(),
            seats: BTreeMap::new(),
            published: u64::MAX,
            queued: Vec::new(),
            inputs: Vec::new(),
            packets: VecDeque::new(),
            notices: VecDeque::new(),
        }
    }

    /// Notes a new connection.
    pub fn connect(&mut self, id: ConnectionId, has_datagrams: bool, now: Duration) {
        self.callers.insert(id, Caller { since: now, has_datagrams });
    }

    /// Takes a message or a datagram, with the time at which it arrived. One that breaks a rule ends its connection.
    pub fn receive(&mut self, id: ConnectionId, bytes: &[u8], now: Duration) {
        if !self.seats.contains_key(&id) && !self.callers.contains_key(&id) {
            return;
        }
        let message = match bytes.len() <= self.settings.max_message_bytes() {
            true => ToServer::read(bytes).map_err(|error| Reason::Garbage.because(error)),
            false => Err(Reason::Flood.because("a message above the limit on size")),
        };
        if let Err(goodbye) = message.and_then(|message| self.handle(id, message, now)) {
            self.dismiss(id, goodbye, now);
        }
    }

    /// Notes that a connection has gone. Its player stays for the grace period.
    pub fn disconnect(&mut self, id: ConnectionId, now: Duration) {
        self.dismiss(id, Reason::Lost.into(), now);
    }

    /// Adds an input from the host to the next frame.
    pub fn queue(&mut self, input: Input) {
        self.queued.push(input);
    }

    /// Says that the host speaks for a player who was in the world at the start, so it needs no connection to stay.
    pub fn adopt(&mut self, who: &Client) {
        if let Some(name) = who.0.as_ref().filter(|name| matches!(self.sessions.get(name), Some(Session::Away(_)))) {
            self.sessions.remove(name);
        }
    }

    /// Checks the time-outs, runs a frame, and writes each client its update.
    pub fn step(&mut self, now: Duration) -> Result<(), Stopped> {
        self.expire(now);
        self.inputs = std::mem::take(&mut self.queued);
        self.seats.values_mut().for_each(|seat| seat.prepare(&self.world, &self.settings, now, &mut self.inputs));
        let mut replicas = Vec::from_iter(self.seats.values_mut().map(|seat| &mut seat.replica));
        let depth = self.world.store().stack_depth();
        with_deep_stack(depth, || self.replicator.step(&mut self.world, &self.inputs, &mut replicas))?;
        self.end_sessions_without_players();
        Vec::from_iter(self.seats.keys().copied()).into_iter().for_each(|id| self.send_update(id));
        self.hand_over_sessions(now);
        Ok(())
    }

    /// The inputs of the last frame.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The world.
    pub fn world(&self) -> &Simulation {
        &self.world
    }

    /// The world, to hash or record it. It must not be stepped or rewound.
    pub fn world_mut(&mut self) -> &mut Simulation {
        &mut self.world
    }

    /// What it allows.
    pub fn settings(&self) -> &ServerSettings {
        &self.settings
    }

    /// Takes the next thing to do with a connection.
    pub fn poll_packet(&mut self) -> Option<(ConnectionId, Packet)> {
        self.packets.pop_front()
    }

    /// Takes the next notice. They pile up until they are taken.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Says goodbye on every connection. The players stay in the world, and their clients try to come back.
    pub fn shut_down(&mut self) {
        for id in Vec::from_iter(self.callers.keys().chain(self.seats.keys()).copied()) {
            if let Some(seat) = self.close(id, Reason::Shutdown.into()) {
                self.sessions.insert(seat.name, Session::Away(None));
            }
        }
    }

    /// Every session, in order of name.
    pub fn sessions(&self) -> impl Iterator<Item = SessionStats<'_>> {
        self.sessions.iter().map(|(name, session)| {
            let seat = if let Session::Connected(id) = session { self.seats.get(id) } else { None };
            let (lag_frames, ghosts) =
                seat.map_or((0, 0), |it| (self.world.frame() - it.confirmed, it.replica.ghosts()));
            SessionStats { name, connected: seat.is_some(), lag_frames, ghosts }
        })
    }

    /// For a host that holds packets back: clients lag only by the frames up to this one.
    #[cfg(feature = "cluster")]
    pub(crate) fn count_lag_until(&mut self, frame: u64) {
        self.published = frame;
    }

    /// For a host that lets nobody in just now.
    #[cfg(feature = "cluster")]
    pub(crate) fn renew_grace(&mut self) {
        for session in self.sessions.values_mut() {
            if let Session::Away(since) = session {
                *since = None;
            }
        }
    }

    fn handle(&mut self, id: ConnectionId, message: ToServer, now: Duration) -> Result<(), Goodbye> {
        let Some(seat) = self.seats.get_mut(&id) else { return self.greet(id, message, now) };
        seat.count_message()?;
        match message {
            ToServer::Report(report) => return seat.take_report(report, &self.world, &self.settings, now),
            ToServer::Repair => seat.wants_repair = true,
            ToServer::Leave => {
                seat.release_inputs(u64::MAX, &self.world, &mut self.queued);
                return Err(Reason::Left.into());
            }
            ToServer::Hello(_) | ToServer::Stranger(_) => return Err(Reason::Garbage.because("a second hello")),
        }
        Ok(())
    }

    fn greet(&mut self, id: ConnectionId, message: ToServer, now: Duration) -> Result<(), Goodbye> {
        let admitted = match message {
            ToServer::Hello(hello) => self.admit(id, &hello)?,
            ToServer::Stranger(version) => return Err(Goodbye::to_stranger(version)),
            _ => return Err(Reason::Garbage.because("no hello")),
        };
        let has_datagrams = self.callers.remove(&id).is_some_and(|caller| caller.has_datagrams);
        self.seats.insert(id, Box::new(Seat::new(admitted, has_datagrams, &self.world, &self.settings, now)));
        Ok(())
    }

    fn send_update(&mut self, id: ConnectionId) {
        if self.seats[&id].since.is_none() {
            self.welcome(id);
        }
        let seat = self.seats.get_mut(&id).expect("the caller listed the seats");
        let update = seat.replica.update.take().expect("a seat's player is in the world");
        if seat.has_started_over(self.world.frame()) {
            self.notices.push_back(Notice::Desync { connection: id, who: Client(Some(seat.name.clone())) });
        }
        let repeats = seat.repeats(self.world.frame(), &update);
        self.packets.extend(seat.parting.take().map(|update| (id, Packet::Message(update))));
        if self.world.player(&seat.name).is_some_and(|(_, store)| store.rules.place != seat.replica.place) {
            return seat.parting = Some(update);
        }
        self.packets.push_back((id, Packet::Message(update)));
        self.packets.extend(repeats.map(|repeats| (id, Packet::Datagram(repeats))));
    }

    fn welcome(&mut self, connection: ConnectionId) {
        let name = self.seats[&connection].name.clone();
        let (Some(ticket), Some(standing)) = (self.ticket(&name), self.standing(&name)) else {
            unreachable!("a seat's player is in the world")
        };
        let seat = self.seats.get_mut(&connection).expect("the caller listed the seats");
        (seat.since, seat.next_input) = (Some(standing.since), standing.inputs);
        let welcome = Welcome {
            ticket,
            frame: seat.base,
            inputs: seat.next_input,
            lag_frames: self.settings.lag_frames.into(),
            input_bytes: self.settings.input_bytes.into(),
            settings: self.world.settings().clone(),
        };
        self.packets.push_back((connection, Packet::Message(ToClient::Welcome(Box::new(welcome)).to_bytes())));
        let who = Client(Some(name));
        self.notices.push_back(match seat.is_resumed {
            true => Notice::Resumed { connection, who },
            false => Notice::Joined { connection, who },
        });
    }

    fn expire(&mut self, now: Duration) {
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
    fn end_sessions_without_players(&mut self) {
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
    fn hand_over_sessions(&mut self, now: Duration) {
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
    fn dismiss(&mut self, id: ConnectionId, goodbye: Goodbye, now: Duration) {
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

    fn end_session(&mut self, name: Str) {
        self.sessions.remove(&name);
        self.queued.push(Input::Leave(Client(Some(name.clone()))));
        self.notices.push_back(Notice::Left { who: Client(Some(name)) });
    }

    /// Ends a connection and nothing else.
    fn close(&mut self, connection: ConnectionId, reason: Goodbye) -> Option<Box<Seat>> {
        let seat = self.seats.remove(&connection);
        if seat.is_some() || self.callers.remove(&connection).is_some() {
            if reason.reason != Reason::Lost {
                self.packets.push_back((connection, Packet::Message(ToClient::Goodbye(reason.clone()).to_bytes())));
                self.packets.push_back((connection, Packet::Close));
            }
            let who = Client(seat.as_ref().map(|seat| seat.name.clone()));
            self.notices.push_back(Notice::Closed { connection, who, reason });
        }
        seat
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Server({:?}, {} sessions)", self.world, self.sessions.len())
    }
}
