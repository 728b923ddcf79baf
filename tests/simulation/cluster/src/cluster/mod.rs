//! The machines, their store and their players, and the clock that they share.

mod faults;
mod traffic;
mod verdict;

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::cluster::{self, Node, NodeId, Notice, Order, Step};
use nsl_runtime::net::{self, Admission, Login, Reason};
use nsl_runtime::{Script, Str};

pub use self::faults::Fault;
use self::traffic::Event;
use crate::lines::Lines;
use crate::player::address_of;
use crate::traders::Traders;
use crate::{Judge, Machine, Player, Setup, Store, Weather, ms};

pub struct Cluster {
    pub now: Duration,
    pub random: Rng,
    pub setup: Setup,
    pub machines: Vec<Machine>,
    pub players: Vec<Player>,
    pub store: Store,
    pub judge: Judge,
    /// What a frame of each region takes, if any time at all.
    pub costs: BTreeMap<Str, Duration>,
    /// Every step that a node has reported, after its site and region.
    pub steps: Vec<(usize, Str, Step)>,
    /// What work on another thread takes.
    pub job_time: Duration,
    /// The frame of each region's last checkpoint.
    pub checkpoints: BTreeMap<Str, u64>,
    /// What nodes have warned of, until a test takes it. The cluster does not settle with any.
    pub warnings: Vec<String>,
    /// Why nodes have closed connections.
    pub goodbyes: Vec<Reason>,
    is_judged: bool,
    /// Printed if the simulation fails.
    story: Vec<String>,
    lines: Lines,
    /// By time, and then in order of making.
    events: BTreeMap<(Duration, u64), Event>,
    events_made: u64,
}

impl Cluster {
    /// Founds the world. No node runs yet.
    pub fn new(setup: Setup) -> Cluster {
        let mut random = Rng::with_seed(setup.seed);
        let mut store = Store::new(&setup, random.fork());
        let (charter, bytes) = ((random.u64(..), random.u128(..), Vec::new()), setup.node.piece_bytes);
        cluster::found(&mut |it| Ok(store.carry_out(0, it, Duration::ZERO)), setup.world(), charter, bytes).unwrap();
        Cluster {
            now: Duration::ZERO,
            machines: setup.round_trips.iter().map(|_| Machine::default()).collect(),
            players: Vec::new(),
            store,
            judge: Judge::new(setup.world(), setup.options()),
            costs: BTreeMap::new(),
            steps: Vec::new(),
            job_time: Duration::ZERO,
            checkpoints: BTreeMap::new(),
            warnings: Vec::new(),
            goodbyes: Vec::new(),
            is_judged: true,
            story: Vec::new(),
            lines: Lines::new(random.fork()),
            events: BTreeMap::new(),
            events_made: 0,
            random,
            setup,
        }
    }

    /// Starts a node on a machine that has none.
    pub fn start(&mut self, site: usize) {
        assert!(self.machines[site].node.is_none(), "site {site} has a node");
        let (store, now) = (&mut self.store, self.now);
        let open = || cluster::open(&mut |operation| Ok(store.carry_out(site, operation, now))).unwrap();
        let registry = std::iter::repeat_with(open).flatten().next().expect("the world has been founded");
        let (mut settings, id) = (self.setup.node.clone(), NodeId(self.random.u64(..)));
        (settings.id, settings.name, settings.addresses) = (id, format!("site{site}"), vec![address_of(site)]);
        let guests = |login: &Login| Ok(Admission::guest(&login.name));
        let node = Node::new(Traders::PROGRAM, registry, settings, Box::new(guests), (self.setup.policies)()).unwrap();
        self.machines[site] = Machine { node: Some(node), id, booted: now, wake: now, ..Machine::default() };
        self.tell(format_args!("site {site} starts"));
    }

    /// Starts a node on every machine that has none.
    pub fn start_all(&mut self) {
        for site in 0..self.machines.len() {
            if self.machines[site].node.is_none() {
                self.start(site);
            }
        }
    }

    pub fn add(&mut self, mut player: Player) -> usize {
        player.next_update = self.now + ms(16).mul_f64(self.random.f64());
        self.players.push(player);
        self.players.len() - 1
    }

    /// Adds a player that is equally far from all sites, and whose every frame is checked.
    pub fn add_audited(&mut self, name: &str, site: usize, weather: Weather) -> usize {
        self.judge.keeps_objects = true;
        self.add(Player::new(name, site, vec![weather; self.machines.len()], false))
    }

    /// The site whose node has the region by its log, unless that node is gone.
    pub fn owner(&self, region: &str) -> Option<usize> {
        let &(owner, _) = self.judge.regions.get(&Str::from(region))?.owners.last()?;
        self.machines.iter().position(|machine| machine.id == owner && machine.world(region).is_some())
    }

    /// Tells a region's owner to hand it to the node at a site.
    pub fn order_move(&mut self, region: &str, site: usize) {
        let Some(owner) = self.owner(region) else { return };
        let order = Order::Move { region: self.judge.region(region).place().number, to: self.machines[site].id };
        self.machines[owner].node.iter_mut().for_each(|node| node.obey(order));
        self.tell(format_args!("{region} is ordered from site {owner} to {site}"));
    }

    /// Orders the move again until it has been made.
    pub fn move_region(&mut self, region: &str, site: usize) {
        for _ in 0..10 {
            self.order_move(region, site);
            if self.run_until(ms(3000), |cluster| cluster.owner(region) == Some(site)) {
                return;
            }
        }
        panic!("{region} does not move to site {site}");
    }

    pub fn run_for(&mut self, time: Duration) {
        self.run_until(time, |_| false);
    }

    /// Looks after each thing that happens, for at most so long, and says whether it came to hold.
    pub fn run_until(&mut self, most: Duration, mut holds: impl FnMut(&Cluster) -> bool) -> bool {
        let end = self.now + most;
        while !holds(self) {
            if !self.advance(end) {
                self.now = end;
                return false;
            }
        }
        true
    }

    #[track_caller]
    pub fn expect(&mut self, what: &str, most: Duration, holds: impl FnMut(&Cluster) -> bool) {
        assert!(self.run_until(most, holds), "not within {most:?}: {what}");
    }

    /// Does the next thing, unless that is after `end`.
    fn advance(&mut self, end: Duration) -> bool {
        let event = self.events.keys().next().map_or(Duration::MAX, |&(time, _)| time);
        let turns = self.machines.iter().enumerate().filter_map(|(site, it)| Some((it.next_turn()?, site)));
        let (turn, site) = turns.min().unwrap_or((Duration::MAX, 0));
        let updates = self.players.iter().enumerate().map(|(index, player)| (player.next_update, index));
        let (update, index) = updates.min().unwrap_or((Duration::MAX, 0));
        let next = event.min(turn).min(update);
        if next > end {
            return false;
        }
        self.now = self.now.max(next);
        if next == event {
            let (_, event) = self.events.pop_first().expect("there is an event");
            self.handle(event);
        } else if next == turn {
            self.take_turn(site);
        } else {
            self.players[index].update(index, &mut self.lines, &self.machines, self.now);
            self.players[index].check(&self.judge, self.now);
        }
        true
    }

    fn take_turn(&mut self, site: usize) {
        let machine = &mut self.machines[site];
        machine.node.iter_mut().for_each(|node| self.lines.deliver(site, node, machine.booted, self.now));
        machine.take_turn(self.now, &self.costs);
        let node = machine.node.as_mut().expect("only a machine with a node has turns");
        let requests = Vec::from_iter(std::iter::from_fn(|| node.poll_request()));
        let (notices, is_stopped) = (Vec::from_iter(std::iter::from_fn(|| node.poll_notice())), node.is_stopped());
        notices.into_iter().for_each(|notice| self.note(site, notice));
        requests.into_iter().for_each(|request| self.request(site, request));
        if is_stopped {
            self.inflict(site, Fault::Kill);
        }
    }

    fn note(&mut self, site: usize, notice: Notice) {
        match notice {
            Notice::Committed { .. } if !self.is_judged => {}
            Notice::Committed { region, epoch, frame, outputs, .. } => {
                self.judge.check_commit(self.machines[site].id, &region, epoch, (frame, outputs));
            }
            Notice::Region { region, frame, step } => {
                self.tell(format_args!("site {site}, {region}, frame {frame}: {step:?}"));
                assert!(
                    !self.is_judged || !matches!(step, Step::Failed(_)),
                    "site {site} cannot run {region}: {step:?}"
                );
                if step == Step::Claiming {
                    self.judge.first_frames.entry(region.clone()).or_insert(frame);
                }
                self.steps.push((site, region, step));
            }
            Notice::CheckpointFailed { region, cause } | Notice::Damaged { region, cause } => {
                self.warnings.push(format!("{region}: {cause}"));
            }
            Notice::RegistryUnreadable { cause } => self.warnings.push(cause),
            Notice::Checkpoint { region, frame, .. } => drop(self.checkpoints.insert(region, frame)),
            Notice::Session { notice: net::Notice::Closed { connection, who, reason }, .. } => {
                self.tell(format_args!("site {site} closes {connection:?} of {who:?}: {reason}"));
                self.goodbyes.push(reason.reason);
            }
            notice => self.tell(format_args!("site {site}: {notice:?}")),
        }
    }

    fn tell(&mut self, what: std::fmt::Arguments<'_>) {
        self.story.push(format!("{:8.3} {what}", self.now.as_secs_f64()));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() && self.setup.defect.is_none() {
            let seed = self.setup.seed;
            self.tell(format_args!("the end, with the seed {seed}"));
            eprintln!("{}", self.story[self.story.len().saturating_sub(80)..].join("\n"));
        }
    }
}
