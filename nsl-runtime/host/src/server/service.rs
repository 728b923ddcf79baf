//! A world of any program, its sessions and its sockets.

use std::thread;
use std::time::{Duration, Instant};

use nsl_runtime::net::{self, Authenticator, ServerSettings};
use nsl_runtime::raw::{Input, Simulation};
use nsl_runtime::{Client, Stopped};
use tracing::warn;

use super::SessionLog;
use super::bundles::Bundles;
use super::pace::Pace;
use crate::data::{DataError, DataFolder, Journal};
use crate::monitor::Monitor;
use crate::secrets::random_bytes;
use crate::transport::{Arrival, Hub, LineLimits, Listeners, News};
use crate::{Error, ErrorKind, ServerLimits};

/// What one connection may bring between two frames. The session logic drops a flood well before that.
const INBOX_BYTES: u32 = 128 << 10;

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

/// A frame is a [`step`](Service::step) and then a [`publish`](Service::publish). No client learns of it in between.
pub struct Service {
    pub sessions: net::Server,
    pub pace: Pace,
    pub monitor: Option<Monitor>,
    journal: Option<Journal>,
    hub: Hub,
    bundles: Bundles,
    epoch: Instant,
    frame_began: Instant,
    log: SessionLog,
}

pub fn session_settings(limits: &ServerLimits, view_all: bool) -> ServerSettings {
    let mut settings = ServerSettings::default();
    settings.away_players = limits.connections;
    (settings.lag_frames, settings.grace, settings.handshake) = (limits.lag_frames, limits.grace, limits.handshake);
    (settings.input_bytes, settings.inputs_per_second) = (limits.input_bytes, limits.inputs_per_second);
    (settings.bytes_per_second, settings.view_all) = (limits.join_bytes_per_second, view_all);
    settings
}

pub fn line_limits(limits: &ServerLimits, settings: &ServerSettings) -> LineLimits {
    LineLimits {
        handshake: limits.handshake,
        message_bytes: settings.max_message_bytes(),
        read_bytes_per_second: limits.read_bytes_per_second as usize,
        inbox_bytes: INBOX_BYTES,
        send_queue_bytes: limits.send_queue_bytes,
    }
}

impl Service {
    pub fn start(mut world: Simulation, setup: Setup) -> Result<Service, Error> {
        let Setup { listeners, authenticator, limits, view_all, folder, checkpoint_interval, monitor } = setup;
        let ticket_secret = folder.as_ref().map_or_else(random_bytes, DataFolder::ticket_secret);
        let journal = folder.map(|folder| folder.keep(&mut world, checkpoint_interval)).transpose()?;
        let settings = session_settings(&limits, view_all);
        let epoch = Instant::now();
        Ok(Service {
            hub: Hub::start(line_limits(&limits, &settings), Some(listeners))?,
            bundles: Bundles::new(world.fps(), limits.lag_frames),
            pace: Pace::new(world.fps(), epoch),
            sessions: net::Server::new(world, settings, ticket_secret, authenticator),
            monitor,
            journal,
            epoch,
            frame_began: epoch,
            log: SessionLog::default(),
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
        self.bundles.end_frame(self.frame_began.elapsed(), self.log.connections());
        if let Some(monitor) = &self.monitor {
            monitor.note_frames_per_write(self.bundles.frames());
            monitor.frame(&self.sessions, self.log.totals, self.journal.as_ref(), self.frame_began);
        }
    }

    fn send_packets(&mut self) {
        self.bundles.pass(std::iter::from_fn(|| self.sessions.poll_packet()), |connection, packet| {
            self.log.note_packet(&packet);
            self.hub.send(connection, packet);
        });
        self.hub.flush();
        self.log_notices();
    }

    /// Says goodbye to every client. They never learn of a frame that was not published.
    pub fn shut_down(&mut self) {
        while self.sessions.poll_packet().is_some() {}
        self.sessions.shut_down();
        self.send_packets();
    }

    /// Whether the last frame could not be logged. It will run again after a restart, and perhaps differently.
    pub fn is_ahead_of_log(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| !journal.has_logged(self.sessions.world()))
    }

    /// Ends the data folder with a checkpoint of the last frame, and releases it.
    pub fn close_folder(&mut self) -> Result<(), DataError> {
        self.journal.take().map_or(Ok(()), |journal| journal.close(self.sessions.world()))
    }

    fn take(&mut self, Arrival { connection, time, news }: Arrival) {
        let time = time - self.epoch;
        self.log.note_arrival(connection, &news);
        match news {
            News::Opened { has_datagrams, .. } => self.sessions.connect(connection, has_datagrams, time),
            News::Message { bytes, .. } => self.sessions.receive(connection, &bytes, time),
            News::Closed(outcome) => {
                self.log_notices();
                self.sessions.disconnect(connection, time);
                let cause = outcome.err().map(|cause| cause.to_string());
                while let Some(notice) = self.sessions.poll_notice() {
                    self.log.log(notice, cause.as_deref());
                }
                self.log.forget(connection);
            }
            News::Failed(_) => unreachable!("a server dials nobody"),
        }
    }

    fn log_notices(&mut self) {
        while let Some(notice) = self.sessions.poll_notice() {
            self.log.log(notice, None);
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
