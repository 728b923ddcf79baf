//! The connections between players and machines.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::cluster::Node;
use nsl_runtime::net::{ConnectionId, Packet};

use crate::network::Connection;
use crate::{Machine, Weather, secs};

/// A dial that nothing answers fails after this long.
const DIAL_PATIENCE: Duration = secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Opening,
    Open,
    Closed,
}

struct Line {
    pipes: Connection,
    site: usize,
    address: IpAddr,
    weather: Weather,
    opens: Duration,
    client: End,
    server: End,
}

pub(crate) enum News {
    Opened { has_datagrams: bool },
    Bytes(Vec<u8>, Duration),
    Closed,
}

pub(crate) struct Lines {
    lines: BTreeMap<ConnectionId, Line>,
    dialled: u64,
    random: Rng,
}

impl Lines {
    pub fn new(random: Rng) -> Lines {
        Lines { lines: BTreeMap::new(), dialled: 0, random }
    }

    pub fn dial(
        &mut self,
        (peer, address): (usize, IpAddr),
        (site, machine): (usize, &Machine),
        weather: Weather,
        now: Duration,
    ) -> ConnectionId {
        // One round trip for QUIC, and two for TCP with TLS.
        let opens = now + weather.latency * if weather.has_datagrams { 2 } else { 4 };
        let pipes = Connection { peer, ..Connection::default() };
        let mut line = Line { pipes, site, address, weather, opens, client: End::Opening, server: End::Opening };
        if now < machine.hidden_until || machine.node.is_none() {
            line.pipes.to_client.cut(Some(if now < machine.hidden_until { now + DIAL_PATIENCE } else { opens }));
            (line.opens, line.server) = (Duration::MAX, End::Closed);
        }
        self.dialled += 1;
        self.lines.insert(ConnectionId(self.dialled), line);
        ConnectionId(self.dialled)
    }

    pub fn send_to_node(&mut self, id: ConnectionId, packet: Packet, now: Duration) {
        let Some(line) = self.lines.get_mut(&id) else { return };
        assert!(line.client != End::Opening, "a client sends on a connection that is not open");
        if packet == Packet::Close {
            line.pipes.to_client.cut(Some(now));
        }
        line.pipes.to_server.send(packet, now, &line.weather, &mut self.random);
    }

    pub fn send_to_client(&mut self, id: ConnectionId, packet: Packet, now: Duration) {
        let Some(line) = self.lines.get_mut(&id).filter(|line| line.server == End::Open) else { return };
        if packet == Packet::Close {
            line.server = End::Closed;
        }
        line.pipes.to_client.send(packet, now, &line.weather, &mut self.random);
    }

    pub fn news_for(&mut self, peer: usize, now: Duration) -> Vec<(ConnectionId, News)> {
        let mut news = Vec::new();
        self.lines.retain(|&id, line| {
            if line.pipes.peer != peer {
                return true;
            } else if line.client == End::Opening && now >= line.opens {
                line.client = End::Open;
                news.push((id, News::Opened { has_datagrams: line.weather.has_datagrams }));
            }
            while line.client != End::Closed
                && let Some((arrived, packet)) = line.pipes.to_client.receive(now)
            {
                if let Packet::Message(bytes) | Packet::Datagram(bytes) = packet {
                    news.push((id, News::Bytes(bytes, arrived)));
                } else {
                    line.client = End::Closed;
                    news.push((id, News::Closed));
                }
            }
            (line.client, line.server) != (End::Closed, End::Closed)
        });
        news
    }

    pub fn deliver(&mut self, site: usize, node: &mut Node, booted: Duration, now: Duration) {
        for (&id, line) in self.lines.iter_mut().filter(|(_, line)| line.site == site) {
            if line.server == End::Opening && now >= line.opens {
                line.server = End::Open;
                node.connect(id, Some(line.address), line.weather.has_datagrams, now - booted);
            }
            while line.server == End::Open
                && let Some((arrived, packet)) = line.pipes.to_server.receive(now)
            {
                if let Packet::Message(bytes) | Packet::Datagram(bytes) = packet {
                    node.receive(id, &bytes, arrived - booted, now - booted);
                } else {
                    line.server = End::Closed;
                    node.disconnect(id, now - booted);
                }
            }
        }
    }

    /// A site's connections carry nothing until then.
    pub fn stall(&mut self, site: usize, until: Duration) {
        for line in self.lines.values_mut().filter(|line| line.site == site) {
            line.pipes.to_client.stall_until(until);
            line.pipes.to_server.stall_until(until);
        }
    }

    /// A site's node is gone. Either its system closes its connections, or they fall silent.
    pub fn end(&mut self, site: usize, is_silent: bool, now: Duration) {
        for line in self.lines.values_mut().filter(|line| line.site == site && line.server != End::Closed) {
            line.server = End::Closed;
            if is_silent {
                line.pipes.to_client.cut(Some(now + secs(30)));
            } else {
                line.pipes.to_client.send(Packet::Close, now.max(line.opens), &line.weather, &mut self.random);
            }
        }
    }
}
