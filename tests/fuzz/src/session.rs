//! A server and real clients, joined without sockets.

use std::time::Duration;

use nsl_runtime::Ref;
use nsl_runtime::net::{Admission, Client, ClientSettings, ConnectionId, Login, Packet, Server, ServerSettings};
use nsl_runtime::raw::Simulation;

use crate::world::{self, PROGRAM};

pub const FRAME: Duration = Duration::from_millis(250);
/// Only a guest can have this name, so nobody can take it over.
pub const HONEST: &str = "ann";

pub fn server(world: Simulation) -> Server {
    let mut settings = ServerSettings::default();
    (settings.lag_frames, settings.grace, settings.handshake) = (6, 3 * FRAME, 2 * FRAME);
    (settings.inputs_per_second, settings.input_bytes) = (12, 200);
    let admit = |login: &Login| match login.token.as_deref() {
        None => Ok(Admission::guest(&login.name)),
        Some(HONEST) => Err("a forged token".to_owned()),
        Some(name) => Ok(Admission::verified(name)),
    };
    Server::new(world, settings, [7; 16], Box::new(admit))
}

pub fn client(login: Login, light: bool) -> Client {
    let mut settings = ClientSettings::default();
    (settings.max_prediction, settings.light) = (3, light);
    Client::new(PROGRAM, login, settings)
}

/// A client, and its present connection.
pub struct Peer {
    pub client: Client,
    pub id: ConnectionId,
}

impl Peer {
    /// Peers need different numbers.
    pub fn new(number: u64, login: Login, light: bool) -> Peer {
        Peer { client: client(login, light), id: ConnectionId(number << 32) }
    }

    pub fn connect(&mut self, server: &mut Server, has_datagrams: bool, now: Duration) {
        self.id.0 += 1;
        server.connect(self.id, has_datagrams, now);
        self.client.connected(has_datagrams, now);
    }

    /// Says whether the client took the input.
    pub fn submit(&mut self, number: u8, server: &Server) -> bool {
        let objects = server.world().objects();
        let target = objects.get(usize::from(number / world::INPUTS) % objects.len().max(1));
        self.client.submit(Ref::NULL, world::input(number, target.copied().unwrap_or_default())).is_ok()
    }

    /// Updates the client, and gives what it sends.
    pub fn speak(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.client.update(now);
        std::iter::from_fn(|| self.client.poll_packet()).filter_map(contents).collect()
    }
}

/// Runs a frame, and [delivers](deliver) its packets.
pub fn step(server: &mut Server, peers: &mut [Peer], now: Duration) -> Vec<Vec<u8>> {
    server.step(now).expect("the world stays within its limit on objects");
    deliver(server, peers, now)
}

/// Passes the server's packets to the peers, and gives those of the first.
pub fn deliver(server: &mut Server, peers: &mut [Peer], now: Duration) -> Vec<Vec<u8>> {
    while server.poll_notice().is_some() {}
    let mut heard = Vec::new();
    while let Some((id, packet)) = server.poll_packet() {
        let Some(place) = peers.iter().position(|peer| peer.id == id) else { continue };
        match contents(packet) {
            Some(bytes) => {
                peers[place].client.receive(&bytes, now);
                heard.extend((place == 0).then_some(bytes));
            }
            None => peers[place].client.disconnected(),
        }
    }
    heard
}

fn contents(packet: Packet) -> Option<Vec<u8>> {
    match packet {
        Packet::Message(bytes) | Packet::Datagram(bytes) => Some(bytes),
        Packet::Close => None,
    }
}
