//! One of a cluster's servers.

mod events;
mod placement;
mod pulse;
mod regions;
mod settings;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::placement::Placement;
use self::pulse::Pulse;
pub use self::settings::NodeSettings;
use super::directory::{Directory, HEARTBEAT};
use super::door::Door;
use super::follower::Follower;
use super::history::Recipe;
use super::io::Io;
use super::message::Message;
use super::owner::Owner;
use super::{NodeStatus, Notice, Policy, Registry, Request, StoreError};
use crate::net::{Authenticator, Server};
use crate::program::Program;
use crate::raw::Place;

/// It looks at its time-outs and retries at least this often.
const TICK: Duration = Duration::from_millis(20);
/// A node that is stopping tries this long to find its regions an heir, and this long in all to log their last frames.
const STOP_HANDOVER: Duration = Duration::from_secs(10);
const STOP_DEADLINE: Duration = Duration::from_secs(20);

/// Runs any number of a world's regions, and takes over those of nodes that die.
///
/// Pass on what happens as it happens. Then call [`update`](Node::update), and [`step`](Node::step) with another
/// update for as long as that runs a frame. After each update carry out its requests, and take its notices. Come back
/// when something happens, or at the [`deadline`](Node::deadline). The time is a `Duration` since any fixed moment.
pub struct Node {
    settings: NodeSettings,
    recipe: Recipe,
    authenticator: Arc<Mutex<Box<dyn Authenticator>>>,
    io: Io,
    registry: Registry,
    directory: Directory,
    owners: BTreeMap<u32, Owner>,
    followers: BTreeMap<u32, Follower>,
    door: Door,
    placement: Placement,
    pulse: Pulse,
    is_draining: bool,
    stopping_since: Option<Duration>,
    is_stopped: bool,
    last_stepped: Option<u32>,
    statuses: u64,
    next_status: Duration,
}

impl Node {
    /// Joins the world that [`open`](super::open) or [`found`](super::found) gave. It obeys orders, and beyond those
    /// the first of `policies` that wants a region moved.
    pub fn new(
        program: &'static Program,
        registry: Registry,
        settings: NodeSettings,
        authenticator: Box<dyn Authenticator>,
        policies: Vec<Box<dyn Policy>>,
    ) -> Result<Node, StoreError> {
        let charter = registry.charter();
        charter.check(program)?;
        let io = Io::new(settings.id, charter, settings.piece_bytes);
        Ok(Node {
            recipe: Recipe { program, settings: charter.settings.clone(), options: settings.options },
            authenticator: Arc::new(Mutex::new(authenticator)),
            io,
            registry,
            directory: Directory::default(),
            owners: BTreeMap::new(),
            followers: BTreeMap::new(),
            door: Door::new(settings.server.clone(), policies.iter().any(|policy| policy.needs_round_trips())),
            placement: Placement::new(policies),
            pulse: Pulse::default(),
            settings,
            is_draining: false,
            stopping_since: None,
            is_stopped: false,
            last_stepped: None,
            statuses: 0,
            next_status: Duration::ZERO,
        })
    }

    /// Does all that is due, but for running frames.
    pub fn update(&mut self, now: Duration) {
        self.io.now = self.io.now.max(now);
        if self.is_stopped {
            return;
        }
        self.directory.expire(&mut self.io);
        self.pulse.update(&mut self.io);
        loop {
            self.read_messages();
            if self.registry.update(&mut self.io) {
                self.placement.look_again();
                self.hasten_status();
            }
            self.place_regions();
            self.update_followers();
            self.update_owners();
            if self.io.messages.is_empty() {
                break;
            }
        }
        self.wind_down();
        if self.io.now >= self.next_status {
            self.send_status();
        }
        self.door.update(&mut self.io, (&self.directory, &self.registry), &mut self.owners, &self.followers);
        self.io.drop_unclaimed();
    }

    /// Runs the frame that is most overdue, of any region, and says whether there was one.
    pub fn step(&mut self, now: Duration) -> bool {
        self.io.now = self.io.now.max(now);
        let due = self.owners.iter().filter_map(|(&number, owner)| Some((owner.due()?, number))).min();
        self.last_stepped = due.filter(|&(due, _)| due <= self.io.now).map(|(_, number)| number);
        let owner = self.last_stepped.and_then(|number| self.owners.get_mut(&number));
        owner.map(|owner| owner.step(&mut self.io)).is_some()
    }

    /// Tells it how long the last [`step`](Node::step) took. That is all that it knows of its load.
    pub fn note_cost(&mut self, time: Duration) {
        self.last_stepped.and_then(|it| self.owners.get_mut(&it)).into_iter().for_each(|owner| owner.note_cost(time));
    }

    /// When it has something to do, even if nothing happens.
    pub fn deadline(&self) -> Duration {
        self.owners.values().filter_map(Owner::due).fold(self.io.now + TICK, Duration::min)
    }

    /// Takes the next thing that it wants done.
    pub fn poll_request(&mut self) -> Option<Request> {
        self.io.requests.pop_front()
    }

    /// Takes the next notice. They pile up until they are taken.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.io.notices.pop_front()
    }

    /// Begins to hand its regions over, or where no node takes them, to log their last frames.
    pub fn stop(&mut self, now: Duration) {
        if self.stopping_since.is_none() {
            (self.stopping_since, self.is_draining) = (Some(now), true);
            self.hasten_status();
        }
    }

    /// Whether it has stopped. Its last requests are still to be carried out.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Whether it hears the cluster, can read the registry, and all its regions' logs answer and are whole.
    pub fn is_healthy(&self) -> bool {
        let now = self.io.now;
        self.directory.is_settled(now)
            && self.registry.is_readable()
            && self.owners.values().all(|owner| !owner.is_in_doubt(now) && owner.border.damage.is_empty())
            && !self.followers.values().any(|follower| follower.is_stuck(now))
    }

    /// What it would say of itself now.
    pub fn status(&self) -> NodeStatus {
        let (established, claiming): (Vec<_>, Vec<_>) = self.owners.values().partition(|owner| owner.is_established);
        // Where it gets nowhere, it keeps trying, but lets other nodes try too.
        let established = established.into_iter().filter(|owner| !owner.is_stalled(self.io.now));
        let claiming = claiming.into_iter().filter(|owner| !owner.is_in_doubt(self.io.now)).map(|it| &it.place);
        let following = self.followers.values().filter(|it| !it.is_stuck(self.io.now)).map(|it| &it.place);
        NodeStatus {
            id: self.settings.id,
            name: self.settings.name.clone(),
            addresses: self.settings.addresses.clone(),
            is_draining: self.is_draining,
            commit_latency: self.pulse.latency(),
            regions: established.map(Owner::status).collect(),
            preparing: claiming.chain(following).map(|place| place.number).collect(),
            serial: self.statuses,
            registry: self.registry.sequence(),
            is_gone: self.is_stopped,
        }
    }

    /// The regions that it runs, with their sessions. Their last frames may not be in the log yet.
    pub fn regions(&self) -> impl Iterator<Item = (&Place, &Server)> {
        self.owners.values().map(|owner| (&owner.place, &owner.server))
    }

    /// The world's regions, as far as it knows of them.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    fn hasten_status(&mut self) {
        self.next_status = Duration::ZERO;
    }

    fn send_status(&mut self) {
        (self.statuses, self.next_status) = (self.statuses + 1, self.io.now + HEARTBEAT);
        let status = self.status();
        self.io.post(None, &Message::Status { status: status.clone() });
        self.directory.hear(&mut self.io, status);
    }

    fn wind_down(&mut self) {
        let Some(waited) = self.stopping_since.map(|since| self.io.now.saturating_sub(since)) else { return };
        let has_heirs = self.directory.members().any(|member| !member.is_draining && member.id != self.io.id);
        if !has_heirs || waited > STOP_HANDOVER {
            self.owners.values_mut().for_each(|owner| owner.release(&mut self.io, None));
        }
        if waited > STOP_DEADLINE {
            std::mem::take(&mut self.owners).into_values().for_each(|owner| self.give_up(owner));
        }
        if self.owners.is_empty() {
            self.followers.clear();
            self.door.shut_down(&mut self.io);
            self.is_stopped = true;
            self.hasten_status();
        }
    }
}
