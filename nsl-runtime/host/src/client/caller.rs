//! A session of any program, and the connections that it takes to keep it going.

use std::sync::Arc;
use std::time::{Duration, Instant};

use nsl_runtime::net::{self, ConnectionId, Dialler, Navigator, Packet, Reason, Status};

use crate::secrets::random_bytes;
use crate::transport::{Arrival, Hub, LineLimits, News, Target};
use crate::{Error, ErrorKind};

/// A client that has reached a cluster tries this long to join, since its region may be between two nodes.
const CLUSTER_PATIENCE: Duration = Duration::from_secs(15);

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

/// It joins once, or fails. From then on it comes back after every loss, for as long as it is updated.
pub struct Caller {
    pub session: net::Client,
    navigator: Navigator,
    target: Arc<Target>,
    epoch: Instant,
    arrivals: Vec<Arrival>,
    /// The connections that the last update began.
    pub dialled: Vec<ConnectionId>,
    /// Why the last connection could not be made, or broke.
    trouble: Option<Error>,
    is_out_of_patience: bool,
}

struct Lines<'a> {
    hub: &'a mut Hub,
    target: &'a Arc<Target>,
    dialled: &'a mut Vec<ConnectionId>,
}

impl Dialler for Lines<'_> {
    fn dial(&mut self, address: &str) -> ConnectionId {
        let connection = self.hub.dial(&self.target.beside(address));
        self.dialled.push(connection);
        connection
    }

    fn send(&mut self, connection: ConnectionId, packet: Packet) {
        self.hub.send(connection, packet);
    }
}

impl Caller {
    pub fn new(session: net::Client, target: Arc<Target>, now: Instant) -> Caller {
        Caller {
            session,
            navigator: Navigator::new(&target.address.to_string(), u64::from_le_bytes(random_bytes())),
            target,
            epoch: now,
            arrivals: Vec::new(),
            dialled: Vec::new(),
            trouble: None,
            is_out_of_patience: false,
        }
    }

    pub fn connection(&self) -> Option<ConnectionId> {
        self.navigator.connection()
    }

    pub fn has_joined(&self) -> bool {
        self.session.world().is_some()
    }

    /// Why it is not playing, unless it is, or is still making its first attempt, or is following a redirect.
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
            _ => self.trouble.clone().filter(|_| !self.has_joined() && self.is_out_of_patience),
        }
    }

    /// It takes effect in the next update.
    pub fn take(&mut self, arrival: Arrival) {
        self.arrivals.push(arrival);
    }

    /// Brings the session up to date, and dials if it needs a connection. The hub has to be flushed.
    pub fn update(&mut self, hub: &mut Hub, now: Instant) {
        self.dialled.clear();
        std::mem::take(&mut self.arrivals).into_iter().for_each(|arrival| self.pass_on(hub, arrival));
        self.session.update(now - self.epoch);
        self.is_out_of_patience = !self.navigator.is_in_cluster() || now - self.epoch > CLUSTER_PATIENCE;
        if self.failure().is_some() {
            return self.flush(hub, now);
        }
        let (losses, lines) =
            (self.navigator.losses(), &mut Lines { hub, target: &self.target, dialled: &mut self.dialled });
        self.navigator.update(&mut self.session, lines, now - self.epoch);
        if *self.session.status() == Status::Playing {
            self.trouble = None;
        } else if self.navigator.losses() > losses {
            self.trouble = Some(self.loss());
        }
    }

    /// Sends the inputs that were submitted since the last update.
    pub fn flush(&mut self, hub: &mut Hub, now: Instant) {
        self.session.flush(now - self.epoch);
        self.navigator.flush(&mut self.session, &mut Lines { hub, target: &self.target, dialled: &mut self.dialled });
    }

    pub fn leave(&mut self, hub: &mut Hub) {
        self.session.leave();
        self.flush(hub, Instant::now());
    }

    fn pass_on(&mut self, hub: &mut Hub, Arrival { connection, time, news }: Arrival) {
        let Caller { session, navigator, target, dialled, .. } = self;
        let (lines, time, losses) = (&mut Lines { hub, target, dialled }, time - self.epoch, navigator.losses());
        match &news {
            News::Opened { has_datagrams, .. } => navigator.opened(session, lines, connection, *has_datagrams, time),
            News::Message { bytes, .. } => navigator.receive(session, lines, connection, bytes, time),
            News::Closed(_) | News::Failed(_) => navigator.closed(session, lines, connection, time),
        }
        if navigator.losses() > losses {
            self.trouble = Some(if let News::Failed(error) = news { error } else { self.loss() });
        }
    }

    fn loss(&self) -> Error {
        let goodbye = self.session.last_goodbye().expect("a connection has ended");
        let target = self.target.beside(self.navigator.address());
        match goodbye.reason {
            _ if self.has_joined() => Error::new(ErrorKind::Unreachable, goodbye.to_string()),
            Reason::Lost => target.hung_up("the connection was closed without a greeting"),
            _ => target.unreachable(goodbye),
        }
    }
}
