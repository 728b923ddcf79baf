//! One seed decides the settings, the players, their inputs and views, and all that goes wrong.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::net::{self, ClientSettings, Login, ServerSettings};
use nsl_runtime::raw::{Command, Input, Options, ParamValue, Settings, Simulation};
use nsl_runtime::schema::{Field, RecordKind};
use nsl_runtime::{Client, Program, Ref};

use crate::{Peer, Stage, Weather, ms, values};

/// None is likely to be that of a player whom a `test` block drives.
const NAMES: [&str; 3] = ["first peer", "second peer", "third peer"];
/// The message that asks for one.
const REPAIR: &[u8] = &[2];

/// How often each thing has happened.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    pub fn add(&mut self, what: impl Into<String>, count: u64) {
        *self.0.entry(what.into()).or_default() += count;
    }

    pub fn of(&self, what: &str) -> u64 {
        self.0.get(what).copied().unwrap_or(0)
    }

    pub fn merge(&mut self, other: Tally) {
        other.0.into_iter().for_each(|(what, count)| self.add(what, count));
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(what, count)| writeln!(out, "{count:>12} {what}"))
    }
}

pub struct Scenario {
    stage: Stage,
    random: Rng,
    /// In each frame, the chances of an input and of a change of view for each player, and of a mishap.
    input_rate: f64,
    command_rate: f64,
    mishap_rate: f64,
    has_tokens: bool,
    /// The controls that it has given out.
    grants: Vec<(Client, Ref)>,
}

fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

fn options(random: &mut Rng) -> Options {
    let mut options = Options::default();
    (options.threads, options.history) = (pick(random, &[1, 1, 1, 1, 1, 1, 1, 2]), pick(random, &[0, 0, 2]));
    options.stress = options.threads > 1 || random.u8(..4) == 0;
    options
}

fn weather(random: &mut Rng) -> Weather {
    Weather {
        latency: ms(pick(random, &[0, 5, 20, 20, 50, 50, 150])),
        jitter: ms(pick(random, &[0, 5, 60])),
        loss: pick(random, &[0.0, 0.02, 0.05, 0.2]),
        duplicates: pick(random, &[0.0, 0.2]),
        has_datagrams: random.bool(),
    }
}

/// Small worlds and tight limits keep a seed quick, and make objects fault.
fn world_settings(program: &Program, random: &mut Rng) -> Settings {
    let mut settings = Settings::default();
    settings.seed = random.u64(..);
    (settings.limits.steps, settings.limits.size) = (pick(random, &[5_000, 30_000]), 5_000);
    settings.limits.mailbox = pick(random, &[4, 1000, 1000]);
    for &Field(name, _) in program.params() {
        let value = match name {
            "FPS" => ParamValue::Int(pick(random, &[30, 30, 30, 10, 60, 1])),
            "GRID" | "CELLS" => ParamValue::Int(random.i64(3..6)),
            "POINTS" | "CRITTERS" | "SHEEP" | "BOTS" => ParamValue::Int(random.i64(4..14)),
            "PEBBLES" => ParamValue::Int(if random.u8(..12) == 0 { 300 } else { 0 }),
            "RESTLESSNESS" => ParamValue::Int(pick(random, &[1, 2, 4, 12])),
            "REGIONS" => ParamValue::Int(pick(random, &[2, 3])),
            "DIRECTS" => ParamValue::Bool(random.bool()),
            _ => continue,
        };
        settings.params.insert(name.into(), value);
    }
    if settings.seed.is_multiple_of(4) {
        settings.region_delay = NonZeroU32::MIN.saturating_add(2);
    }
    settings
}

impl Scenario {
    /// `None` if the program faults in frame 0.
    pub fn new(program: &'static Program, seed: u64) -> Option<Scenario> {
        let random = &mut Rng::with_seed(seed);
        let (settings, options) = (world_settings(program, random), options(random));
        let mut world = Simulation::start(program, settings.clone(), options).ok()?;
        if world.population() == 0
            && let Some(test) = random.choice(program.tests())
        {
            (world, _) = Simulation::start_test(program, test, settings, options).ok()?;
        }
        let mut rules = ServerSettings::default();
        rules.lag_frames = pick(random, &[40, 60, 150]);
        rules.grace = ms(pick(random, &[300, 2000, 30_000]));
        rules.bytes_per_second = pick(random, &[2_000, 8_000, 1_000_000, 1_000_000]);
        rules.inputs_per_second = pick(random, &[10, 120]);
        rules.view_all = random.u8(..8) == 0;
        let mut scenario = Scenario {
            stage: Stage::new(world, rules, random.u64(..)),
            input_rate: pick(random, &[0.03, 0.2, 0.6]),
            command_rate: pick(random, &[0.05, 0.2, 0.8]),
            mishap_rate: pick(random, &[0.0, 0.02, 0.06]),
            has_tokens: random.bool(),
            grants: Vec::new(),
            random: random.fork(),
        };
        NAMES[..random.usize(1..=NAMES.len())].iter().for_each(|name| scenario.add_peer(name));
        Some(scenario)
    }

    /// Panics if a client and the server ever disagree.
    pub fn run(mut self) -> Tally {
        for _ in 0..self.random.u32(60..140) {
            self.stage.run_frames(1);
            if self.stage.stopped.is_some() {
                break;
            }
            self.disturb();
        }
        for peer in &mut self.stage.peers {
            peer.weather = Weather { latency: peer.weather.latency.min(ms(50)), loss: 0.0, ..peer.weather };
        }
        if self.stage.server.world().settings().region_delay > NonZeroU32::MIN {
            self.take_back_controls();
        }
        self.stage.settle();
        self.count()
    }

    /// A slow crossing costs a new connection, so a player who followed a restless object would never settle.
    fn take_back_controls(&mut self) {
        // A command does not reach a player who is between two regions.
        for _ in 0..12 {
            for (who, id) in &self.grants {
                self.stage.server.queue(Input::Command(who.clone(), Command::Release(*id)));
            }
            self.stage.run_frames(1);
        }
    }

    fn add_peer(&mut self, name: &str) {
        let (program, random, mut settings) = (self.program(), &mut self.random, ClientSettings::default());
        settings.audit = true;
        settings.local_lag = pick(random, &[0, 0, 2, 6]);
        settings.max_prediction = pick(random, &[0, 2, 5, 5, 10, 32]);
        settings.threads = pick(random, &[1, 1, 1, 1, 1, 1, 1, 2]);
        settings.confirmed_events_only = random.u8(..6) == 0;
        settings.silence = ms(pick(random, &[1500, 5000]));
        let mut peer = Peer::new(program, name, settings.clone(), weather(random));
        if self.has_tokens {
            peer.client = net::Client::new(program, Login::new(name, Some("proof".into())), settings);
        }
        (peer.epoch, peer.rate) = (ms(random.u64(..1 << 33)), pick(random, &[1.0, 0.99, 1.01]));
        peer.pace = ms(pick(random, &[16, 33, 35, 90]));
        peer.unreachable_until = self.stage.now + ms(pick(random, &[0, 0, 0, 700]));
        self.stage.add(peer);
    }

    fn program(&self) -> &'static Program {
        self.stage.server.world().program()
    }

    fn disturb(&mut self) {
        let objects = self.stage.server.world().objects();
        for place in 0..self.stage.peers.len() {
            if self.stage.peers[place].closed().is_some() {
                continue;
            }
            while self.random.f64() < self.input_rate {
                self.submit(place, &objects);
            }
            while self.random.f64() < self.command_rate {
                let (who, command) = (Client::named(&self.stage.peers[place].name), self.command(&objects));
                if let Command::Control(id) = command {
                    self.grants.push((who.clone(), id));
                }
                self.stage.server.queue(Input::Command(who, command));
            }
        }
        if self.random.f64() < self.input_rate / 4.0
            && let Some(message) = self.record(RecordKind::Message, &objects)
        {
            let to = self.any_of(&objects);
            self.stage.server.queue(Input::Message { to, message });
        }
        if self.random.f64() < self.mishap_rate {
            self.mishap();
        }
    }

    fn record(&mut self, kind: RecordKind, objects: &[Ref]) -> Option<nsl_runtime::Parcel> {
        values::record(kind, self.stage.server.world(), objects, &mut self.random)
    }

    fn any_of(&mut self, objects: &[Ref]) -> Ref {
        self.random.choice(objects).copied().unwrap_or_default()
    }

    fn submit(&mut self, place: usize, objects: &[Ref]) {
        let Some(input) = self.record(RecordKind::Input, objects) else { return };
        let controls = self.stage.peers[place].client.controls().to_vec();
        let choices = [Ref::NULL, Ref::NULL, self.any_of(&controls), self.any_of(objects)];
        let is_taken = self.stage.peers[place].submit(pick(&mut self.random, &choices), input).is_ok();
        self.stage.tally.add("inputs submitted", is_taken.into());
    }

    fn command(&mut self, objects: &[Ref]) -> Command {
        let (id, share) = (self.any_of(objects), self.random.f64());
        // A crowd in view only takes time.
        let (is_small, share) = (objects.len() < 200, share.min(30.0 / objects.len() as f64));
        match self.random.u8(..16) {
            0 | 1 => Command::Control(id),
            2 => Command::Release(id),
            3..7 => Command::Show(id),
            7..11 => Command::Hide(id),
            11 | 12 if is_small => Command::ViewAll,
            _ => Command::View(objects.iter().copied().filter(|_| self.random.f64() < share).collect()),
        }
    }

    fn mishap(&mut self) {
        let Scenario { stage, random, .. } = self;
        let place = random.usize(..stage.peers.len());
        let time = |random: &mut Rng| -> Duration { ms(pick(random, &[0, 40, 300, 1000, 2500])) };
        let name = stage.peers[place].name.clone();
        match random.u8(..16) {
            0..3 => stage.stall(place, [time(random), time(random)]),
            3..6 => {
                stage.cut(place, [(); 2].map(|()| (random.u8(..4) > 0).then(|| time(random))));
                stage.peers[place].unreachable_until = stage.now + time(random);
            }
            6 | 7 => stage.freeze(place, time(random)),
            8 => stage.freeze_server(time(random)),
            9 => stage.peers[place].weather = weather(random),
            10 => {
                stage.restart(random.bool(), time(random), options(random));
                stage.tally.add("restarts", 1);
            }
            11 => stage.server.queue(Input::Command(Client::named(&name), Command::Kick("by chance".into()))),
            12 => stage.peers[place].client.leave(),
            _ => {
                // A repair that nobody needs takes the same path, from whatever state the client is in.
                if let Some(id) = stage.peers[place].connection.filter(|_| !stage.peers[place].is_arriving) {
                    stage.server.receive(id, REPAIR, stage.now);
                }
            }
        }
        // The player starts the game anew, whether or not it is still running.
        if self.random.u8(..5) == 0 {
            self.add_peer(&name);
        }
    }

    fn count(self) -> Tally {
        let mut tally = self.stage.tally;
        tally.add("seeds", 1);
        for peer in &self.stage.peers {
            let stats = peer.client.stats();
            tally.add("frames confirmed", stats.confirmed_frames);
            tally.add("frames predicted with an object held still", stats.incomplete_frames);
            tally.add("inputs confirmed", stats.inputs_confirmed);
            tally.add("rollbacks", stats.rollbacks);
            tally.add("resumes", stats.resumes);
            for stage in [net::Stage::Confirmed, net::Stage::Cancelled] {
                let count = peer.events.iter().filter(|report| report.stage == stage).count();
                tally.add(format!("events {stage:?}").to_lowercase(), count as u64);
            }
        }
        tally
    }
}
