//! The server's end of every session.

mod admission;
#[cfg(feature = "cluster")]
mod bearing;
mod endings;
mod notice;
mod seat;
mod settings;
mod updates;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::time::Duration;

use nsl_std::Str;

pub use self::admission::{Admission, Authenticator};
#[cfg(feature = "cluster")]
pub(crate) use self::bearing::Bearing;
pub use self::notice::{Notice, SessionStats};
use self::seat::Seat;
pub use self::settings::ServerSettings;
use super::replicate::Replicator;
use super::wire::ToServer;
use super::{Goodbye, Packet, Reason};
use crate::client::Client;
use crate::error::Stopped;
use crate::input::Input;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// Names a connection. The caller chooses it, and never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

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
}

impl fmt::Debug for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Server({:?}, {} sessions)", self.world, self.sessions.len())
    }
}
