//! A session of any program, and the connections that it takes to keep it going.

use std::sync::Arc;
use std::time::{Duration, Instant};

use nsl_runtime::net::{self, ConnectionId, Reason, Status};

use crate::transport::{Arrival, Hub, LineLimits, News, Target, random_bytes};
use crate::{Error, ErrorKind};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A server is trusted far more than a client, since one object can be very large.
pub fn line_limits(handshake: Duration) -> LineLimits {
    LineLimits {
        handshake,
        message_bytes: 1 << 30,
        read_bytes_per_second: usize::MAX,
        inbox_bytes: 16 << 20,
        send_queue_bytes: 16 << 20,
    }
}

enum Wire {
    /// Until this time.
    Down(Instant),
    Dialling(ConnectionId),
    Up(ConnectionId),
}

/// It joins once, or fails. From then on it comes back after every loss, for as long as it is updated.
pub struct Caller {
    pub session: net::Client,
    target: Arc<Target>,
    epoch: Instant,
    wire: Wire,
    pause: Duration,
    /// Why the last connection could not be made, or broke.
    trouble: Option<Error>,
}

impl Caller {
    pub fn new(session: net::Client, target: Arc<Target>, now: Instant) -> Caller {
        Caller { session, target, epoch: now, wire: Wire::Down(now), pause: FIRST_PAUSE, trouble: None }
    }

    pub fn connection(&self) -> Option<ConnectionId> {
        match self.wire {
            Wire::Dialling(connection) | Wire::Up(connection) => Some(connection),
            Wire::Down(_) => None,
        }
    }

    pub fn has_joined(&self) -> bool {
        self.session.world().is_some()
    }

    /// Why it is not playing, unless it is, or is still making its first attempt.
    pub fn trouble(&self) -> Option<&Error> {
        self.trouble.as_ref()
    }

    /// Why it is out for good, if it is.
    pub fn failure(&self) -> Option<Error> {
        let address = &self.target.address;
        match self.session.status() {
            Status::Closed(goodbye) if self.has_joined() => Some(Error::new(ErrorKind::Closed, goodbye.to_string())),
            Status::Closed(goodbye) if goodbye.reason == Reason::Garbage => Some(self.target.hung_up(goodbye)),
            Status::Closed(goodbye) => {
                Some(Error::new(ErrorKind::Refused, format!("cannot join {address}: {goodbye}")))
            }
            _ => self.trouble.clone().filter(|_| !self.has_joined()),
        }
    }

    pub fn take(&mut self, Arrival { connection, time, news }: Arrival) {
        if self.connection() != Some(connection) {
            return;
        }
        match news {
            News::Opened { has_datagrams, .. } => {
                self.wire = Wire::Up(connection);
                self.session.connected(has_datagrams, time - self.epoch);
            }
            News::Message { bytes, .. } => self.session.receive(&bytes, time - self.epoch),
            News::Closed(_) => {
                self.session.disconnected();
                self.back_off(self.loss(), time);
            }
            News::Failed(error) => self.back_off(error, time),
        }
    }

    /// Brings the session up to date, and dials if it needs a connection. The hub has to be flushed.
    pub fn update(&mut self, hub: &mut Hub, now: Instant) {
        self.session.update(now - self.epoch);
        self.pass_on(hub);
        match (self.session.status(), &self.wire) {
            (Status::Playing, _) => (self.pause, self.trouble) = (FIRST_PAUSE, None),
            (Status::Offline, Wire::Up(_)) => self.back_off(self.loss(), now),
            (Status::Offline, &Wire::Down(until)) if until <= now && self.failure().is_none() => {
                self.wire = Wire::Dialling(hub.dial(&self.target));
            }
            _ => {}
        }
    }

    /// Sends the inputs that were submitted since the last update.
    pub fn flush(&mut self, hub: &mut Hub, now: Instant) {
        self.session.flush(now - self.epoch);
        self.pass_on(hub);
    }

    pub fn leave(&mut self, hub: &mut Hub) {
        self.session.leave();
        self.pass_on(hub);
    }

    fn pass_on(&mut self, hub: &mut Hub) {
        while let Some(packet) = self.session.poll_packet() {
            if let Wire::Up(connection) = self.wire {
                hub.send(connection, packet);
            }
        }
    }

    fn loss(&self) -> Error {
        let goodbye = self.session.last_goodbye().expect("a connection has ended");
        match goodbye.reason {
            _ if self.has_joined() => Error::new(ErrorKind::Unreachable, goodbye.to_string()),
            Reason::Lost => self.target.hung_up("the connection was closed without a greeting"),
            _ => self.target.unreachable(goodbye),
        }
    }

    fn back_off(&mut self, trouble: Error, now: Instant) {
        // The random part keeps a server's clients from all coming back in one moment.
        let [share] = random_bytes();
        self.wire = Wire::Down(now + self.pause / 2 + self.pause * u32::from(share) / 512);
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        self.trouble = Some(trouble);
    }
}
