//! Runs a region, and holds back all that comes of a frame until the frame is in the log.

mod border;
mod handover;
mod keeper;

use std::mem::take;
use std::time::Duration;

use self::border::{Border, Paperwork};
pub(super) use self::handover::Handover;
use self::keeper::Keeper;
use super::directory::Directory;
use super::follower::Inheritance;
use super::history::{Batch, Frame, Recipe, Release};
use super::io::{Call, Io};
use super::log::Appender;
use super::message::Message;
use super::{Log, NodeId, Notice, RegionStatus, Registry, Step};
use crate::input::Input;
use crate::net::{self, ConnectionId, Packet, Server};
use crate::output::Output;
use crate::raw::Place;
use crate::simulation::Simulation;

/// Frames that nobody waits for are appended this often.
const LAZY_INTERVAL: Duration = Duration::from_millis(250);
/// While an append has taken this long, clients are told to try another node.
const DOUBT: Duration = Duration::from_secs(2);
/// After this long it no longer says that it has the region, so other nodes try for it once its claim has expired.
/// That leaves time for most elections, in which no other node would do better.
const STALL: Duration = Duration::from_secs(5);
/// The simulation never waits for the log, so it gives the region up when this much has piled up. A store that
/// loses its leader is back well within the time.
const LONGEST_STALL: Duration = Duration::from_secs(20);
const MOST_HELD_BYTES: usize = 512 << 20;
/// A region that is later than this lets the time go.
const MOST_LATENESS: Duration = Duration::from_millis(250);

/// Frames, and what may leave the region once they are in the log.
#[derive(Default)]
struct Pending {
    batch: Batch,
    sessions: SessionNews,
    outputs: Vec<Output>,
    paperwork: Paperwork,
    frame: u64,
    inputs: usize,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct SessionNews {
    pub packets: Vec<(ConnectionId, Packet)>,
    pub notices: Vec<net::Notice>,
}

/// Why a node no longer has a region.
pub(super) enum End {
    Released(Option<NodeId>),
    Dropped(&'static str),
    Failed(String),
}

pub(super) struct Owner {
    pub place: Place,
    pub epoch: u64,
    pub since: Duration,
    pub server: Server,
    pub border: Border,
    pub handover: Option<Handover>,
    pub end: Option<End>,
    /// Whether its claim is in the log.
    pub is_established: bool,
    keeper: Keeper,
    appender: Appender,
    appending: Call,
    gathering: Pending,
    in_flight: Option<Pending>,
    /// When the last batch was begun, or a part of it landed.
    last_progress: Duration,
    committed_frame: u64,
    /// The last frame that clients have had time to acknowledge, and when that may rise again.
    published: (u64, Duration),
    release: Option<Release>,
    due: Duration,
    /// It runs unpaced until it has run this frame.
    behind: u64,
    /// The time that a frame takes, on average.
    cost: Duration,
}

impl Owner {
    pub fn new(io: &mut Io, place: Place, inherited: Inheritance, host: impl FnOnce(Simulation) -> Server) -> Owner {
        let Inheritance { world, history, last, epoch } = inherited;
        let (frame, strangers) = (world.frame(), if epoch == 1 { world.players() } else { Vec::new() });
        let mut server = host(world);
        // They came with a snapshot, and no ticket fits them.
        strangers.into_iter().for_each(|who| server.queue(Input::Leave(who)));
        let owner = Owner {
            appender: Appender::after(Log::Frames(place.number), last, io.id),
            keeper: Keeper::new(history, io.now),
            place,
            epoch,
            since: io.now,
            server,
            border: Border::default(),
            handover: None,
            end: None,
            is_established: false,
            appending: Call::default(),
            gathering: Pending::default(),
            in_flight: None,
            last_progress: io.now,
            committed_frame: frame,
            published: (frame, io.now),
            release: None,
            due: io.now,
            behind: 0,
            cost: Duration::ZERO,
        };
        owner.announce(io, Step::Claiming);
        owner
    }

    pub fn announce(&self, io: &mut Io, step: Step) {
        io.notify(Notice::Region { region: self.place.name.clone(), frame: self.server.world().frame(), step });
    }

    /// When its next frame is due, unless it runs no more.
    pub fn due(&self) -> Option<Duration> {
        self.is_running().then_some(self.due)
    }

    pub fn is_running(&self) -> bool {
        self.release.is_none() && self.end.is_none()
    }

    pub fn is_in_doubt(&self, now: Duration) -> bool {
        self.has_waited(DOUBT, now)
    }

    pub fn is_stalled(&self, now: Duration) -> bool {
        self.has_waited(STALL, now)
    }

    /// Makes it run unpaced as far as this frame.
    pub fn catch_up_with(&mut self, frame: u64, now: Duration) {
        self.behind = self.behind.max(frame);
        // The next frame is soon enough if it is the one that is needed.
        if self.behind > self.server.world().frame() + 1 {
            self.due = self.due.min(now);
        }
    }

    pub fn step(&mut self, io: &mut Io) {
        let (now, frame_time) = (io.now, Duration::from_secs(1) / self.server.world().fps());
        self.due = if now <= self.due + MOST_LATENESS { self.due } else { now } + frame_time;
        self.excuse_clients(now, frame_time);
        self.border.admit(self.server.world()).into_iter().for_each(|input| self.server.queue(input));
        if let Err(stopped) = self.server.step(now) {
            self.end = Some(End::Failed(stopped.to_string()));
            return;
        }
        self.gathering.inputs += self.server.inputs().len();
        let (Pending { batch, sessions, outputs, bytes, .. }, server) = (&mut self.gathering, &mut self.server);
        let inputs = Simulation::inputs_to_bytes(server.inputs());
        *bytes += inputs.len() + size_of::<Frame>() + size_of_val(server.world().outputs());
        batch.frames.push(Frame::of(server.world_mut(), inputs));
        outputs.extend_from_slice(server.world().outputs());
        sessions.notices.extend(std::iter::from_fn(|| server.poll_notice()));
        while let Some((connection, packet)) = server.poll_packet() {
            if let Packet::Message(contents) | Packet::Datagram(contents) = &packet {
                *bytes += contents.len();
            }
            sessions.packets.push((connection, packet));
        }
        self.catch_up_with(0, now);
        if let Some(heir) = self.handover.as_ref().and_then(Handover::heir_to_release_to) {
            self.release(io, Some(heir));
        }
    }

    pub fn note_cost(&mut self, time: Duration) {
        self.cost = if self.cost.is_zero() { time } else { (self.cost * 31 + time) / 32 };
    }

    /// Runs no more frames, and says so in the log.
    pub fn release(&mut self, io: &mut Io, heir: Option<NodeId>) {
        if self.is_running() {
            self.release = Some(Release { heir });
            self.announce(io, Step::Releasing);
        }
    }

    /// Gives what clients may now be told.
    pub fn update(&mut self, io: &mut Io, context: &mut Context<'_>) -> SessionNews {
        self.appending.collect(io, &mut self.appender);
        for (sequence, record) in take(&mut self.appender.landed) {
            self.last_progress = io.now;
            if let Some(heir) = self.handover.as_ref().and_then(Handover::ready_heir) {
                io.send(heir, Message::Record { region: self.place.number, sequence, record });
            }
        }
        let committed = self.in_flight.take_if(|_| self.appender.is_idle());
        let news = committed.map(|pending| self.commit(io, pending)).unwrap_or_default();
        self.check_standing(io.now, context.directory);
        if self.end.is_some() {
            return news;
        }
        if self.is_established {
            self.keeper.update(io, &self.place);
            self.border.dispatch(io, context, self.place.number, self.server.world());
        }
        if self.in_flight.is_none() && self.has_reason_to_append(io.now) {
            self.begin_append(io, context);
        }
        self.appending.ask(io, &self.appender);
        news
    }

    pub fn status(&self) -> RegionStatus {
        let world = self.server.world();
        RegionStatus {
            number: self.place.number,
            epoch: self.epoch,
            frame: self.committed_frame,
            objects: world.population() as u64,
            clients: self.server.sessions().filter(|session| session.connected).count() as u64,
            load: (self.cost * world.fps()).as_millis().try_into().unwrap_or(u32::MAX),
            moving_to: self.handover.as_ref().map(|handover| handover.heir),
        }
    }

    fn has_waited(&self, time: Duration, now: Duration) -> bool {
        self.in_flight.is_some() && now > self.last_progress + time
    }

    /// They are not to blame for frames that wait for the log, or that come all at once afterwards.
    fn excuse_clients(&mut self, now: Duration, frame_time: Duration) {
        if now >= self.published.1 {
            self.published = ((self.published.0 + 2).min(self.committed_frame), now + frame_time / 2);
        }
        self.server.count_lag_until(self.published.0);
        if self.is_in_doubt(now) {
            self.server.renew_grace();
        }
    }

    fn check_standing(&mut self, now: Duration, directory: &Directory) {
        let is_outranked = directory.claim(self.place.number).is_some_and(|claim| claim.epoch > self.epoch);

        // After a release the heir outranks it, and the last frames are still to be sent to the clients.
        if self.appender.is_fenced() || (is_outranked && self.release.is_none()) {
            self.end.get_or_insert(End::Dropped("another node has appended to its log"));
        } else if self.has_waited(LONGEST_STALL, now) || self.gathering.bytes > MOST_HELD_BYTES {
            self.end.get_or_insert(End::Dropped("its log cannot be written"));
        }
    }

    fn has_reason_to_append(&self, now: Duration) -> bool {
        let Pending { batch, sessions, outputs, .. } = &self.gathering;
        let is_awaited = || {
            !(self.is_established && sessions.packets.is_empty() && outputs.is_empty() && self.handover.is_none())
                || self.border.is_waiting(self.server.world())
        };
        self.release.is_some() || now >= self.last_progress + LAZY_INTERVAL || !batch.frames.is_empty() && is_awaited()
    }

    /// The world is at the batch's last frame, so this is the moment to note whatever is to hold for that frame.
    fn begin_append(&mut self, io: &mut Io, context: &Context<'_>) {
        let (mut pending, world) = (take(&mut self.gathering), self.server.world());
        (pending.batch.epoch, pending.batch.release) = (self.epoch, self.release);
        (pending.frame, pending.paperwork) = (world.frame(), self.border.paperwork(world));
        if self.is_established {
            pending.batch.checkpoint = self.keeper.take_checkpoint();
        }
        if self.is_established && self.release.is_none() {
            self.keeper.consider(io, context, world, &pending.batch.frames);
        }
        self.appender.begin(&pending.batch, io.piece_bytes);
        (self.in_flight, self.last_progress) = (Some(pending), io.now);
    }

    fn commit(&mut self, io: &mut Io, pending: Pending) -> SessionNews {
        let Pending { batch, sessions, outputs, paperwork, frame, inputs, .. } = pending;
        self.committed_frame = frame;
        if !std::mem::replace(&mut self.is_established, true) {
            self.announce(io, Step::Owned(self.epoch));
        }
        io.notify(Notice::Committed { region: self.place.name.clone(), epoch: self.epoch, frame, inputs, outputs });
        self.border.commit(io, &self.place.name, paperwork);
        if let Some(Release { heir }) = batch.release {
            self.end = Some(End::Released(heir));
        }
        self.keeper.commit(io, &self.place, batch, self.appender.last);
        sessions
    }
}

/// What an owner needs of its node.
pub(super) struct Context<'a> {
    pub directory: &'a Directory,
    pub registry: &'a mut Registry,
    pub recipe: &'a Recipe,
    pub checkpoint_interval: Duration,
}
