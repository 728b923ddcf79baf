//! A cluster, its players, and the checks that every test ends with.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use nsl_tests::{Finished, Run, Scratch};
use serde_json::{Value, json};

use crate::nats::Nats;
use crate::process::{PATIENCE, Process};
use crate::relay::Relay;
use crate::{TRADERS, free_port};

pub const REGIONS: [&str; 3] = ["main", "region 1", "region 2"];
pub const NODES: [&str; 3] = ["a", "b", "c"];
pub const PLAYERS: [&str; 3] = ["ann", "bob", "cy"];
/// An audit asks each trader in turn, and each question waits for several appends.
pub const FEW_TRADERS: &str = "--set TRADERS=3";

pub struct Rig {
    pub nodes: BTreeMap<&'static str, Process>,
    pub nats: Nats,
    pub folder: Scratch,
    pub ports: BTreeMap<&'static str, u16>,
    /// The nodes that have one reach the first NATS server through it.
    pub relays: BTreeMap<&'static str, Relay>,
    /// The options that every command needs for NATS.
    pub login: &'static str,
    /// What every node is started with.
    options: String,
    ended: Vec<Finished>,
}

pub fn world(folder: &Scratch, arguments: &str) -> Command {
    command(&TRADERS, folder, arguments)
}

/// The arguments are split as a shell would.
pub fn command(executable: &Path, folder: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(executable);
    command.current_dir(folder.path()).args(shlex::split(arguments).unwrap()).env("NSL_THREADS", "1");
    for secret in ["NSL_TOKEN", "NSL_TOKEN_SECRET", "NSL_NATS_TOKEN", "NSL_NATS_PASSWORD"] {
        command.env_remove(secret);
    }
    command
}

impl Rig {
    /// It has no nodes yet.
    pub fn new(nats: Nats, options: &str) -> Rig {
        let (ports, options) = (NODES.map(|name| (name, free_port())).into(), options.into());
        Rig {
            nodes: BTreeMap::new(),
            nats,
            folder: Scratch::new(),
            ports,
            relays: BTreeMap::new(),
            login: "",
            options,
            ended: Vec::new(),
        }
    }

    /// Three nodes that start at once, and so race to found the world.
    pub fn running(nats: Nats, options: &str) -> Rig {
        let mut rig = Rig::new(nats, options);
        NODES.into_iter().for_each(|name| rig.start(name, ""));
        rig.wait_until_whole();
        rig
    }

    pub fn start(&mut self, name: &'static str, options: &str) {
        let urls = match self.relays.get(name) {
            Some(relay) => format!("nats://127.0.0.1:{}", relay.port),
            None => self.nats.urls(NODES.iter().position(|&it| it == name).unwrap()),
        };
        let (port, login, shared) = (self.ports[name], self.login, &self.options);
        let own = format!("--cluster {urls} {login} --name {name} --listen :{port} --listen quic://:{port}");
        // A busy machine must neither move a region nor end a session.
        let has_policy = shared.contains("--policy");
        let patient = format!("--metrics off --grace 120 {}", if has_policy { "" } else { "--policy explicit" });
        let mut command = world(&self.folder, &format!("node {own} {patient} {FEW_TRADERS} {shared} {options}"));
        self.nodes.insert(name, Process::start(&mut command));
    }

    /// Signals them all, and then waits for them.
    pub fn end(&mut self, names: &[&str], signal: &str) -> Vec<Finished> {
        names.iter().for_each(|name| self.nodes[*name].signal(signal));
        let ended = Vec::from_iter(names.iter().map(|name| self.nodes.remove(*name).unwrap().finish()));
        self.ended.extend(ended.clone());
        ended
    }

    pub fn cluster(&self, arguments: &str) -> Finished {
        self.order(arguments).finish()
    }

    pub fn order(&self, arguments: &str) -> Command {
        world(&self.folder, &format!("cluster {arguments} --cluster {} {}", self.nats.urls(0), self.login))
    }

    pub fn status(&self) -> Value {
        self.cluster("status --format json").json_lines().pop().unwrap_or_default()
    }

    pub fn region(&self, name: &str) -> Value {
        regions(&self.status()).iter().find(|region| region["name"] == name).cloned().unwrap_or_default()
    }

    pub fn owner(&self, region: &str) -> &'static str {
        self.wait_until("an owner", || {
            let region = self.region(region);
            NODES.into_iter().find(|&name| region["node"] == name)
        })
    }

    #[track_caller]
    pub fn wait_until<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(found) = look() {
                return found;
            }
            thread::sleep(Duration::from_millis(100));
        }
        panic!("waited in vain for {what}\n{}\n{}", self.cluster("status").stdout, self.log())
    }

    /// Until every node is up, and every region runs on one of them.
    #[track_caller]
    pub fn wait_until_whole(&self) {
        self.nodes.values().for_each(|node| drop(node.announced("listening", 2)));
        self.wait_for_regions_on(&Vec::from_iter(self.nodes.keys().copied()));
    }

    #[track_caller]
    pub fn wait_for_regions_on(&self, nodes: &[&str]) {
        let is_placed = |region: &&Value| nodes.iter().any(|&name| region["node"] == name);
        let count = || regions(&self.status()).iter().filter(is_placed).count();
        self.wait_until("every region to run", || (count() == REGIONS.len()).then_some(()));
    }

    /// Until a season balances that began after now, and every player is connected.
    #[track_caller]
    pub fn wait_for_trade(&self, players: usize) {
        let latest = || self.seasons().last().copied().unwrap_or(0);
        let wanted = latest() + 2;
        self.wait_until("a season to balance", || (latest() >= wanted).then_some(()));
        self.wait_for_clients(players);
    }

    #[track_caller]
    pub fn wait_for_clients(&self, players: usize) {
        let clients = || regions(&self.status()).iter().filter_map(|region| region["clients"].as_u64()).sum::<u64>();
        self.wait_until("the players", || (clients() == players as u64).then_some(()));
    }

    /// The numbers of those that have balanced, from the output of all nodes.
    pub fn seasons(&self) -> Vec<u64> {
        let outputs = self.ended.iter().map(|node| node.stdout.clone()).chain(self.nodes.values().map(Process::stdout));
        let number = |line: &str| line.strip_prefix("season ")?.strip_suffix(" balances at 300")?.parse().ok();
        let mut seasons = Vec::from_iter(String::from_iter(outputs).lines().map(|line| number(line).expect(line)));
        seasons.sort_unstable();
        seasons
    }

    pub fn log(&self) -> String {
        let logs = self.ended.iter().map(|node| node.stderr.clone()).chain(self.nodes.values().map(Process::stderr));
        Vec::from_iter(logs).join("---\n")
    }

    /// Players who give input all the time, and who go to the next region every two seconds if they `roam`.
    pub fn players(&self, arguments: &str, roam: bool) -> Process {
        let mut script =
            String::from_iter(PLAYERS.map(|name| json!({"frame": 1, "client": name, "join": true}).to_string() + "\n"));
        for frame in (10..20_000).step_by(5) {
            for (name, place) in PLAYERS.into_iter().zip(frame / 60..) {
                let go = json!({"frame": frame, "client": name, "input": "Go", "fields": {"place": place}});
                let line =
                    if roam && frame % 60 == 0 { go } else { json!({"frame": frame, "client": name, "input": "Give"}) };
                script += &format!("{line}\n");
            }
        }
        self.folder.write("players.jsonl", script);
        let bots =
            Process::start(&mut world(&self.folder, &format!("bot {arguments} --inputs players.jsonl --retry 80")));
        self.wait_for_clients(PLAYERS.len());
        bots
    }

    /// Checks that the players kept their sessions, that nothing faulted, and that no frame was run twice for good.
    #[track_caller]
    pub fn finish(mut self, bots: Process) -> Vec<Value> {
        let (log, bots) = (self.log(), bots.stop());
        let reports = bots.json_lines();
        for (name, report) in PLAYERS.into_iter().zip(&reports) {
            assert!(report["error"].is_null() && report["desyncs"] == 0 && report["inputs_confirmed"] != 0, "{bots}");
            assert_eq!(log.matches(&format!("joined player=\"{name}\"")).count(), 1, "{log}");
        }
        assert!(reports.len() == PLAYERS.len() && !log.contains("left player"), "{bots}\n{log}");
        self.end(&Vec::from_iter(self.nodes.keys().copied()), "TERM").into_iter().for_each(|node| drop(node.success()));
        assert!(!self.log().contains("ERROR"), "{}", self.log());
        assert!(self.seasons().is_sorted_by(|one, next| one < next), "{:?}", self.seasons());
        reports
    }
}

fn regions(status: &Value) -> &[Value] {
    status["regions"].as_array().map_or(&[], Vec::as_slice)
}
