//! Keeps a client connected: to its server, or to whichever node of a cluster has its player.

mod itinerary;
mod survey;

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::itinerary::Itinerary;
use self::survey::Survey;
use super::directions::{self, ToNavigator, ToNode, message};
use super::{Client, ConnectionId, Packet, Status};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A second connection is given up if the session has not moved to it by then, or if this much has come on it.
const SPARE_LIFETIME: Duration = Duration::from_secs(4);
const SPARE_BYTES: usize = 16 << 20;

/// Makes a [`Navigator`]'s connections.
pub trait Dialler {
    /// Starts to connect. The navigator must be told when the connection opens, and when it closes or fails.
    fn dial(&mut self, address: &str) -> ConnectionId;

    /// Sends on a connection that is open.
    fn send(&mut self, connection: ConnectionId, packet: Packet);
}

#[derive(Clone, Copy)]
enum Wire {
    /// Until this time.
    Down(Duration),
    Dialling(ConnectionId),
    Up(ConnectionId),
}

/// A second connection, to where the session is about to go.
struct Spare {
    connection: ConnectionId,
    to: (u32, String),
    dialled: Duration,
    /// Whether it has datagrams, and when it said hello.
    opened: Option<(bool, Duration)>,
    received: Vec<(Vec<u8>, Duration)>,
    received_bytes: usize,
}

/// Dials for a [`Client`], dials again after a loss, and follows a cluster's redirects.
///
/// Pass on what happens to its connections, and call [`update`](Navigator::update) after each of the client's.
pub struct Navigator {
    itinerary: Itinerary,
    wire: Wire,
    pause: Duration,
    random: u64,
    spare: Option<Spare>,
    survey: Survey,
    /// Given up while they were being dialled.
    unwanted: Vec<ConnectionId>,
    losses: u64,
}

impl Navigator {
    /// It keeps to the transport of `address`. Clients with different seeds do not all come back in one moment.
    pub fn new(address: &str, seed: u64) -> Navigator {
        Navigator {
            itinerary: Itinerary::new(address),
            wire: Wire::Down(Duration::ZERO),
            pause: FIRST_PAUSE,
            random: seed,
            spare: None,
            survey: Survey::default(),
            unwanted: Vec::new(),
            losses: 0,
        }
    }

    /// The session's connection, whether open or being dialled.
    pub fn connection(&self) -> Option<ConnectionId> {
        match self.wire {
            Wire::Dialling(connection) | Wire::Up(connection) => Some(connection),
            Wire::Down(_) => None,
        }
    }

    /// Where that leads, or last led.
    pub fn address(&self) -> &str {
        &self.itinerary.address
    }

    /// Whether it has reached a node of a cluster.
    pub fn is_in_cluster(&self) -> bool {
        self.itinerary.region.is_some()
    }

    /// How often the session's connection has failed or ended without a redirect.
    pub fn losses(&self) -> u64 {
        self.losses
    }

    /// Notes that a connection is up.
    pub fn opened(
        &mut self,
        client: &mut Client,
        lines: &mut dyn Dialler,
        connection: ConnectionId,
        has_datagrams: bool,
        now: Duration,
    ) {
        if self.connection() == Some(connection) {
            self.wire = Wire::Up(connection);
            self.itinerary.seek().into_iter().for_each(|seek| lines.send(connection, seek));
            client.connected(has_datagrams, now);
            self.flush(client, lines);
        } else if let Some(spare) = self.spare.as_mut().filter(|spare| spare.connection == connection) {
            spare.opened = Some((has_datagrams, now));
            lines.send(connection, message(&ToNode::Seek { region: spare.to.0, is_ahead: true }));
            lines.send(connection, Packet::Message(client.hello().to_bytes()));
            self.tell(lines, &ToNode::Prepared);
        } else if self.unwanted.contains(&connection) {
            lines.send(connection, Packet::Close);
        } else {
            self.survey.opened(connection);
        }
    }

    /// Takes a message or a datagram, with the time at which it arrived.
    pub fn receive(
        &mut self,
        client: &mut Client,
        lines: &mut dyn Dialler,
        connection: ConnectionId,
        bytes: &[u8],
        now: Duration,
    ) {
        if self.connection() == Some(connection) {
            match directions::read(bytes) {
                Some(Ok(directions)) => self.follow(lines, directions, now),
                // A later release may know of more.
                Some(Err(_)) => {}
                None => client.receive(bytes, now),
            }
        } else if let Some(spare) = self.spare.as_mut().filter(|spare| spare.connection == connection) {
            spare.received_bytes += bytes.len();
            spare.received.push((bytes.to_vec(), now));
        } else if let Some(Ok(ToNavigator::Pong { waited })) = directions::read(bytes) {
            self.survey.answered(connection, now.saturating_sub(waited));
        }
    }

    /// Notes that a connection has gone, or could not be made.
    pub fn closed(&mut self, client: &mut Client, lines: &mut dyn Dialler, connection: ConnectionId, now: Duration) {
        self.unwanted.retain(|&it| it != connection);
        if self.connection() == Some(connection) {
            client.disconnected();
            self.hang_up(now);
        } else if self.spare.take_if(|spare| spare.connection == connection).is_some() {
            self.tell(lines, &ToNode::Prepared);
        } else {
            self.survey.closed(connection);
        }
    }

    /// Sends the client's packets, and makes the connections that are needed.
    pub fn update(&mut self, client: &mut Client, lines: &mut dyn Dialler, now: Duration) {
        self.flush(client, lines);
        let is_spent = |it: &Spare| now > it.dialled + SPARE_LIFETIME || it.received_bytes > SPARE_BYTES;
        if self.spare.as_ref().is_some_and(is_spent) {
            self.drop_spare(lines);
        }
        match (client.status(), self.wire) {
            (Status::Playing, _) => {
                self.pause = FIRST_PAUSE;
                self.itinerary.arrive();
            }
            (Status::Offline, Wire::Up(_)) => self.hang_up(now),
            (Status::Closed(_), _) => self.drop_spare(lines),
            _ => {}
        }
        if *client.status() == Status::Offline && matches!(self.wire, Wire::Down(until) if until <= now) {
            self.call(client, lines);
        }
        let is_playing = *client.status() == Status::Playing;
        if let Some(times) = self.survey.update(lines, &self.itinerary.nodes, is_playing, now) {
            self.tell(lines, &ToNode::RoundTrips { times });
        }
    }

    /// Sends the client's packets.
    pub fn flush(&mut self, client: &mut Client, lines: &mut dyn Dialler) {
        while let Some(packet) = client.poll_packet() {
            if let Wire::Up(connection) = self.wire {
                lines.send(connection, packet);
            }
        }
    }

    fn follow(&mut self, lines: &mut dyn Dialler, directions: ToNavigator, now: Duration) {
        self.itinerary.hear(&directions);
        match directions {
            ToNavigator::Atlas { wants_round_trips, .. } => self.survey.begin(wants_round_trips, &self.itinerary.nodes),
            ToNavigator::Ahead { region, at } => {
                self.drop_spare(lines);
                let Some(address) = self.itinerary.way_to(&at) else { return self.tell(lines, &ToNode::Prepared) };
                let (connection, to) = (lines.dial(&address), (region, address));
                self.spare =
                    Some(Spare { connection, to, dialled: now, opened: None, received: Vec::new(), received_bytes: 0 });
            }
            ToNavigator::Redirect { .. } | ToNavigator::Pong { .. } => {}
        }
    }

    fn hang_up(&mut self, now: Duration) {
        self.losses += u64::from(!self.itinerary.is_redirected());
        if self.itinerary.is_urgent() {
            self.wire = Wire::Down(Duration::ZERO);
            return;
        }
        let share = (self.draw() % 256) as u32;
        self.wire = Wire::Down(now + self.pause / 2 + self.pause * share / 512);
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
    }

    fn call(&mut self, client: &mut Client, lines: &mut dyn Dialler) {
        let random = self.draw();
        let address = self.itinerary.next_address(random).to_owned();
        let is_fit = |spare: &mut Spare| Some(spare.to.0) == self.itinerary.region && spare.to.1 == address;
        let Some(Spare { connection, opened, received, .. }) = self.spare.take_if(is_fit) else {
            self.drop_spare(lines);
            self.wire = Wire::Dialling(lines.dial(&address));
            return;
        };
        let Some((has_datagrams, said_hello)) = opened else {
            self.wire = Wire::Dialling(connection);
            return;
        };
        client.connected(has_datagrams, said_hello);
        // That hello has been sent already.
        while client.poll_packet().is_some() {}
        self.wire = Wire::Up(connection);
        self.tell(lines, &ToNode::Insist);
        received.into_iter().for_each(|(bytes, time)| self.receive(client, lines, connection, &bytes, time));
    }

    fn drop_spare(&mut self, lines: &mut dyn Dialler) {
        match self.spare.take() {
            Some(Spare { connection, opened: Some(_), .. }) => lines.send(connection, Packet::Close),
            Some(Spare { connection, opened: None, .. }) => self.unwanted.push(connection),
            None => {}
        }
    }

    fn tell(&self, lines: &mut dyn Dialler, news: &ToNode) {
        if let Wire::Up(connection) = self.wire {
            lines.send(connection, message(news));
        }
    }

    fn draw(&mut self) -> u64 {
        self.random = xxh3_64_with_seed(&self.random.to_le_bytes(), 1);
        self.random
    }
}
