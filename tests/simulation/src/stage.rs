//! A server, its clients and the network between them, on one virtual clock.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::net::{Admission, ConnectionId, Login, Notice, Packet, Reason, Server, ServerSettings, Status};
use nsl_runtime::raw::{Options, Simulation};
use nsl_runtime::{OutputKind, Stopped};

use crate::judge::Judge;
use crate::network::Connection;
use crate::{Peer, Tally, ms};

const SECRET: [u8; 16] = *b"only for testing";
const BETWEEN_ATTEMPTS: Duration = ms(100);
/// Once the faults have stopped, all must agree within this.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Stage {
    pub server: Server,
    pub peers: Vec<Peer>,
    pub now: Duration,
    /// Whether clients may differ from the server, and be thrown out for breaking rules.
    pub is_lenient: bool,
    /// All that the server has noted and printed.
    pub notices: Vec<Notice>,
    pub lines: Vec<String>,
    pub tally: Tally,
    /// Why the world has stopped. The stage then does too.
    pub stopped: Option<Stopped>,
    pub(crate) random: Rng,
    judge: Judge,
    connections: BTreeMap<ConnectionId, Connection>,
    opened: u64,
    next_frame: Duration,
    stalled_until: Duration,
}

/// Any token proves the name that comes with it.
fn serve(world: Simulation, settings: ServerSettings) -> Server {
    let admit = |login: &Login| {
        Ok(if login.token.is_some() { Admission::verified(&login.name) } else { Admission::guest(&login.name) })
    };
    Server::new(world, settings, SECRET, Box::new(admit))
}

impl Stage {
    pub fn new(world: Simulation, settings: ServerSettings, seed: u64) -> Stage {
        Stage {
            server: serve(world, settings),
            peers: Vec::new(),
            now: Duration::ZERO,
            is_lenient: false,
            notices: Vec::new(),
            lines: Vec::new(),
            tally: Tally::default(),
            stopped: None,
            random: Rng::with_seed(seed),
            judge: Judge::default(),
            connections: BTreeMap::new(),
            opened: 0,
            next_frame: Duration::ZERO,
            stalled_until: Duration::ZERO,
        }
    }

    /// Gives its place. It connects by itself, whenever it is offline.
    pub fn add(&mut self, mut peer: Peer) -> usize {
        peer.next_update = self.now;
        self.peers.push(peer);
        self.peers.len() - 1
    }

    /// Runs until the server has run so many more frames.
    pub fn run_frames(&mut self, frames: u64) {
        let last = self.server.world().frame() + frames;
        while self.server.world().frame() < last && self.stopped.is_none() {
            self.advance();
        }
    }

    /// Runs until each client that is not out holds its view, has had its inputs applied, and knows the fate of
    /// every event that it has predicted so far.
    pub fn settle(&mut self) {
        let (start, frame) = (self.now, self.server.world().frame());
        let mut unsettled = Vec::from_iter((0..self.peers.len()).map(|place| (place, "")));
        while !unsettled.is_empty() && self.stopped.is_none() {
            let (stuck, why) = (&self.peers[unsettled[0].0], unsettled[0].1);
            let (name, client, notices) = (&stuck.name, &stuck.client, self.notices.iter().rev().take(6));
            assert!(
                self.now < start + PATIENCE,
                "{name} never settles: {why}\n{client:?}, {:?}\nthe last notices, latest first: {:?}",
                client.stats(),
                Vec::from_iter(notices),
            );
            self.run_frames(1);
            unsettled.retain_mut(|(place, why)| {
                self.complaint(&self.peers[*place], start, frame).inspect(|complaint| *why = complaint).is_some()
            });
        }
    }

    /// Holds up what goes to the server, and what comes from it, for so long each.
    pub fn stall(&mut self, peer: usize, [to_server, to_client]: [Duration; 2]) {
        for connection in self.connections.values_mut().filter(|connection| connection.peer == peer) {
            connection.to_server.stall_until(self.now + to_server);
            connection.to_client.stall_until(self.now + to_client);
        }
    }

    /// Breaks a client's connection. The server and the client find out after so long each, if ever.
    pub fn cut(&mut self, peer: usize, [server, client]: [Option<Duration>; 2]) {
        if let Some(connection) = self.peers[peer].connection.and_then(|id| self.connections.get_mut(&id)) {
            connection.to_server.cut(server.map(|delay| self.now + delay));
            connection.to_client.cut(client.map(|delay| self.now + delay));
        }
    }

    /// The client does nothing at all for so long.
    pub fn freeze(&mut self, peer: usize, time: Duration) {
        self.peers[peer].next_update = self.peers[peer].next_update.max(self.now + time);
    }

    /// Likewise for the server, which then catches up.
    pub fn freeze_server(&mut self, time: Duration) {
        self.stalled_until = self.stalled_until.max(self.now + time);
    }

    /// Stops the server, with or without a goodbye, and starts another from its snapshot after `downtime`.
    pub fn restart(&mut self, says_goodbye: bool, downtime: Duration, options: Options) {
        let snapshot = self.server.world().save().expect("the world has not stopped");
        self.restart_from(&snapshot, says_goodbye, downtime, options);
    }

    /// Likewise, from any snapshot.
    pub fn restart_from(&mut self, snapshot: &[u8], says_goodbye: bool, downtime: Duration, options: Options) {
        if says_goodbye {
            self.server.shut_down();
            self.send_from_server();
        }
        for connection in self.connections.values_mut() {
            connection.to_server.cut(None);
            if !says_goodbye {
                connection.to_client.cut(Some(self.now + self.peers[connection.peer].weather.latency));
            }
        }
        let program = self.server.world().program();
        let world = Simulation::load(program, snapshot, options).expect("a world loads its own snapshot");
        self.server = serve(world, self.server.settings().clone());
        self.next_frame = self.now + downtime;
        self.peers.iter_mut().for_each(|peer| peer.unreachable_until = peer.unreachable_until.max(self.next_frame));
    }

    fn complaint(&self, peer: &Peer, start: Duration, frame: u64) -> Option<&'static str> {
        let has_no_inputs_waiting = self.judge.check_inputs(peer);
        // A guest that has lost its name to another waits a long while for it.
        let is_playing = |peer: &Peer| *peer.client.status() == Status::Playing;
        let is_displaced = peer.client.last_goodbye().is_some_and(|goodbye| goodbye.reason == Reason::NameTaken)
            && !is_playing(peer)
            && self.peers.iter().any(|other| other.name == peer.name && is_playing(other));
        if is_displaced || peer.closed().is_some() {
            return None;
        }
        let complaints = [
            (is_playing(peer) && peer.client.confirmed_frame() > frame, "it is not playing"),
            (has_no_inputs_waiting, "an input has not been confirmed"),
            (peer.oldest_open_event().is_none_or(|predicted| predicted > start), "an event has no fate"),
            (!peer.settings.audit || self.judge.holds_its_view(peer), "it does not hold its view"),
        ];
        complaints.into_iter().find(|&(is_well, _)| !is_well).map(|(_, why)| why)
    }

    /// Moves on to the next frame of the server or update of a client.
    fn advance(&mut self) {
        let frame_at = self.next_frame.max(self.stalled_until);
        self.now = self.peers.iter().map(|peer| peer.next_update).fold(frame_at, Duration::min).max(self.now);
        if frame_at <= self.now {
            self.run_server();
        }
        for place in 0..self.peers.len() {
            if self.peers[place].next_update <= self.now {
                self.run_peer(place);
            }
        }
    }

    fn run_server(&mut self) {
        for (&id, connection) in &mut self.connections {
            while let Some((arrival, packet)) = connection.to_server.receive(self.now) {
                match packet {
                    Packet::Message(bytes) | Packet::Datagram(bytes) => self.server.receive(id, &bytes, arrival),
                    Packet::Close => self.server.disconnect(id, arrival),
                }
            }
        }
        self.stopped = self.server.step(self.now).err();
        self.next_frame += Duration::from_secs(1) / self.server.world().fps();
        self.judge.note_inputs(&self.server);
        if self.stopped.is_none() && self.peers.iter().any(|peer| peer.settings.audit) {
            self.judge.note_frame(&self.server);
        }
        self.lines.extend(self.server.world().outputs().iter().filter_map(|output| match &output.kind {
            OutputKind::Line(line) => Some(line.to_string()),
            _ => None,
        }));
        self.send_from_server();
    }

    fn send_from_server(&mut self) {
        while let Some((id, packet)) = self.server.poll_packet() {
            if let Some(Connection { peer, to_client, .. }) = self.connections.get_mut(&id) {
                to_client.send(packet, self.now, &self.peers[*peer].weather, &mut self.random);
            }
        }
        while let Some(notice) = self.server.poll_notice() {
            if let Notice::Closed { who, reason, .. } = &notice {
                let has_broken_a_rule = matches!(reason.reason, Reason::Flood | Reason::Garbage);
                assert!(self.is_lenient || !has_broken_a_rule, "the server dropped {who:?}: {reason}");
                self.tally.add(format!("goodbye: {:?}", reason.reason), 1);
            }
            self.tally.add("repairs without a desync", matches!(notice, Notice::Desync { .. }).into());
            self.notices.push(notice);
        }
    }

    fn run_peer(&mut self, place: usize) {
        let (now, peer) = (self.now, &mut self.peers[place]);
        peer.next_update = now + peer.pace;
        if *peer.client.status() == Status::Offline && now >= peer.unreachable_until {
            self.opened += 1;
            let id = ConnectionId(self.opened);
            (peer.connection, peer.is_arriving, peer.unreachable_until) = (Some(id), true, now + BETWEEN_ATTEMPTS);
            self.connections.insert(id, Connection { peer: place, ..Connection::default() });
            self.server.connect(id, peer.weather.has_datagrams, now);
            peer.client.connected(peer.weather.has_datagrams, peer.clock(now));
        }
        let Some(connection) = peer.connection.and_then(|id| self.connections.get_mut(&id)) else { return };
        while let Some((arrival, packet)) = connection.to_client.receive(now) {
            match packet {
                Packet::Message(bytes) | Packet::Datagram(bytes) => {
                    peer.client.receive(&bytes, peer.clock(arrival));
                    peer.capture.iter_mut().for_each(|capture| capture.push(bytes.clone()));
                }
                Packet::Close => peer.client.disconnected(),
            }
        }
        let desyncs = peer.client.stats().desyncs;
        peer.update(now);
        while let Some(packet) = peer.client.poll_packet() {
            connection.to_server.send(packet, now, &peer.weather, &mut self.random);
        }
        for audit in peer.client.take_audits() {
            if !self.is_lenient {
                self.judge.check_frame(peer, &audit);
            }
            audit.news.iter().for_each(|&kind| self.tally.add(format!("frames with {kind}"), 1));
            let has_moved = peer.last_audit.as_ref().is_some_and(|last| last.region != audit.region);
            self.tally.add("frames with another region", has_moved.into());
            self.tally.add("objects compared", audit.objects.len() as u64);
            (peer.is_arriving, peer.last_audit) = (false, Some(audit));
        }
        if !self.is_lenient {
            let (name, client) = (&peer.name, &peer.client);
            assert_eq!(
                client.stats().desyncs,
                desyncs,
                "{name} asks for a repair by frame {}",
                client.confirmed_frame()
            );
            assert_ne!(peer.closed(), Some(Reason::Garbage), "{name}: {:?}", client.last_goodbye());
        }
    }
}
