//! A world of any program, its sessions and its sockets.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use nsl_runtime::net::{self, Authenticator, ConnectionId, Notice, Packet, Reason, ServerSettings};
use nsl_runtime::raw::{Input, Simulation};
use nsl_runtime::{Client, Stopped};
use tracing::{debug, info, warn};

use super::pace::Pace;
use crate::data::{DataError, DataFolder, Journal};
use crate::monitor::Monitor;
use crate::transport::{Arrival, Hub, LineLimits, Listeners, News, random_bytes};
use crate::{Error, ErrorKind, ServerLimits};

/// What one connection may bring between two frames. The session logic drops a flood well before that.
const INBOX_BYTES: u32 = 128 << 10;
const LOGGED_REFUSALS: u32 = 60;

/// All that a server needs besides its world.
pub struct Setup {
    pub listeners: Listeners,
    pub authenticator: Box<dyn Authenticator>,
    pub limits: ServerLimits,
    pub view_all: bool,
    /// If it holds a world, that is the one to start with.
    pub folder: Option<DataFolder>,
    pub checkpoint_interval: Duration,
    pub monitor: Option<Monitor>,
}

/// Why there can be no more frames.
pub enum Halt {
    Stopped(Stopped),
    Unlogged(DataError),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Error {
        match halt {
            Halt::Stopped(stopped) => Error::new(ErrorKind::Stopped, stopped.to_string()),
            Halt::Unlogged(error) => error.into(),
        }
    }
}

/// Counts since the start. The bytes are those of messages and datagrams, without the transports' own.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub joins: u64,
    pub resumes: u64,
    pub desyncs: u64,
    /// Connections that the server ended, other than by shutting down.
    pub dismissals: u64,
}

/// A frame is a [`step`](Service::step) and then a [`publish`](Service::publish). No client learns of it in between.
pub struct Service {
    pub sessions: net::Server,
    pub pace: Pace,
    pub totals: Totals,
    pub monitor: Option<Monitor>,
    journal: Option<Journal>,
    hub: Hub,
    epoch: Instant,
    frame_began: Instant,
    peers: HashMap<ConnectionId, SocketAddr>,
    refusals: LogRation,
}

/// Lets through [`LOGGED_REFUSALS`] records a minute.
struct LogRation {
    minute_began: Instant,
    count: u32,
}

impl LogRation {
    fn has_room(&mut self) -> bool {
        if self.minute_began.elapsed() > Duration::from_secs(60) {
            *self = LogRation { minute_began: Instant::now(), count: 0 };
        }
        self.count = self.count.saturating_add(1);
        self.count <= LOGGED_REFUSALS
    }
}

impl Service {
    pub fn start(mut world: Simulation, setup: Setup) -> Result<Service, Error> {
        let Setup { listeners, authenticator, limits, view_all, folder, checkpoint_interval, monitor } = setup;
        let ticket_secret = folder.as_ref().map_or_else(random_bytes, DataFolder::ticket_secret);
        let journal = folder.map(|folder| folder.keep(&mut world, checkpoint_interval)).transpose()?;
        let mut settings = ServerSettings::default();
        settings.away_players = limits.connections;
        (settings.lag_frames, settings.grace, settings.handshake) = (limits.lag_frames, limits.grace, limits.handshake);
        (settings.input_bytes, settings.inputs_per_second) = (limits.input_bytes, limits.inputs_per_second);
        (settings.bytes_per_second, settings.view_all) = (limits.join_bytes_per_second, view_all);
        let line = LineLimits {
            handshake: limits.handshake,
            message_bytes: settings.max_message_bytes(),
            read_bytes_per_second: limits.read_bytes_per_second as usize,
            inbox_bytes: INBOX_BYTES,
            send_queue_bytes: limits.send_queue_bytes,
        };
        let epoch = Instant::now();
        Ok(Service {
            hub: Hub::start(line, Some(listeners))?,
            pace: Pace::new(world.fps(), epoch),
            sessions: net::Server::new(world, settings, ticket_secret, authenticator),
            totals: Totals::default(),
            monitor,
            journal,
            epoch,
            frame_began: epoch,
            peers: HashMap::new(),
            refusals: LogRation { minute_began: epoch, count: 0 },
        })
    }

    /// For a world that did not come from a data folder. No ticket fits its players, so they cannot resume, and
    /// waiting for them would only keep their names from them.
    pub fn clear_players(&mut self, stays: impl Fn(&Client) -> bool) {
        let players = self.sessions.world().players().into_iter().filter(|who| !stays(who));
        players.for_each(|who| self.sessions.queue(Input::Leave(who)));
    }

    /// Takes in what has arrived, runs the next frame and logs it. After an error there is nothing to publish.
    pub fn step(&mut self) -> Result<(), Halt> {
        self.journal.iter().try_for_each(Journal::check).map_err(Halt::Unlogged)?;
        let (arrivals, now) = self.hub.receive();
        self.frame_began = now;
        self.pace.advance(now);
        arrivals.into_iter().for_each(|arrival| self.take(arrival));
        self.sessions.step(now - self.epoch).map_err(Halt::Stopped)?;
        let Some(journal) = &mut self.journal else { return Ok(()) };
        journal.append(self.sessions.world(), self.sessions.inputs()).map_err(Halt::Unlogged)
    }

    /// Tells the clients of the last frame.
    pub fn publish(&mut self) {
        self.send_packets();
        if let Some(monitor) = &self.monitor {
            monitor.frame(&self.sessions, self.totals, self.journal.as_ref(), self.frame_began);
        }
    }

    fn send_packets(&mut self) {
        while let Some((connection, packet)) = self.sessions.poll_packet() {
            if let Packet::Message(bytes) | Packet::Datagram(bytes) = &packet {
                self.totals.bytes_out += bytes.len() as u64;
            }
            self.hub.send(connection, packet);
        }
        self.hub.flush();
        self.log_notices();
    }

    /// Says goodbye to every client. They never learn of a frame that was not published.
    pub fn shut_down(&mut self) {
        while self.sessions.poll_packet().is_some() {}
        self.sessions.shut_down();
        self.send_packets();
    }

    /// Ends the data folder with a checkpoint of the last frame, and releases it.
    pub fn close_folder(&mut self) -> Result<(), DataError> {
        self.journal.take().map_or(Ok(()), |journal| journal.close(self.sessions.world()))
    }

    fn take(&mut self, Arrival { connection, time, news }: Arrival) {
        let time = time - self.epoch;
        match news {
            News::Opened { peer, has_datagrams } => {
                self.peers.insert(connection, peer);
                self.sessions.connect(connection, has_datagrams, time);
            }
            News::Message { bytes, .. } => {
                self.totals.bytes_in += bytes.len() as u64;
                self.sessions.receive(connection, &bytes, time);
            }
            News::Closed(outcome) => {
                self.log_notices();
                self.sessions.disconnect(connection, time);
                let cause = outcome.err().map(|cause| cause.to_string());
                while let Some(notice) = self.sessions.poll_notice() {
                    self.log(notice, cause.as_deref());
                }
                self.peers.remove(&connection);
            }
            News::Failed(_) => unreachable!("a server dials nobody"),
        }
    }

    fn log_notices(&mut self) {
        while let Some(notice) = self.sessions.poll_notice() {
            self.log(notice, None);
        }
    }

    /// `cause` is the transport's, for a connection that it has lost.
    fn log(&mut self, notice: Notice, cause: Option<&str>) {
        let peer = |connection| self.peers.get(&connection).map(tracing::field::display);
        match notice {
            Notice::Joined { connection, who } => {
                self.totals.joins += 1;
                info!(player = who.name(), peer = peer(connection), "joined");
            }
            Notice::Resumed { connection, who } => {
                self.totals.resumes += 1;
                info!(player = who.name(), peer = peer(connection), "resumed");
            }
            Notice::Desync { connection, who } => {
                self.totals.desyncs += 1;
                warn!(player = who.name(), peer = peer(connection), "reported a desync");
            }
            Notice::Left { who } => info!(player = who.name(), "left"),
            Notice::Closed { connection, who, reason } => {
                self.totals.dismissals +=
                    u64::from(!matches!(reason.reason, Reason::Left | Reason::Lost | Reason::Shutdown));
                let (player, peer, text) = (who.name(), peer(connection), reason.to_string());
                // Anyone can be turned away without logging in, so that must not fill the log.
                let is_refusal = matches!(
                    reason.reason,
                    Reason::OtherProtocol | Reason::OtherProgram | Reason::Refused | Reason::NameTaken
                );
                match (player, reason.reason) {
                    _ if is_refusal && !self.refusals.has_room() => debug!(peer, reason = text, "disconnected"),
                    (None, Reason::Garbage | Reason::Flood | Reason::Silence | Reason::Lost)
                    | (_, Reason::Left | Reason::Shutdown) => {
                        debug!(player, peer, reason = text, cause, "disconnected")
                    }
                    _ => info!(player, peer, reason = text, cause, "disconnected"),
                }
            }
            _ => {}
        }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.shut_down();
        // After a panic the world may be in the middle of a frame, and the log has all that counts.
        if !thread::panicking()
            && let Err(error) = self.close_folder()
        {
            warn!(cause = error.to_string(), "the last checkpoint failed");
        }
    }
}
