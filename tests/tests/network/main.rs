//! `serve` and `bot`, as separate processes with real sockets on loopback.

#![cfg(unix)]

mod bad_clients;
mod bots;
mod certificates;
mod data;
mod logins;
mod monitoring;
mod process;
mod serving;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use nsl_tests::{Finished, Run, Scratch, nslc};
use serde_json::{Value, json};

use crate::process::Process;

const EVERY_TRANSPORT: &str = "--listen 127.0.0.1:0 --listen quic://:0 --listen ws://:0 --listen wss://:0";

static TRACK: LazyLock<PathBuf> = LazyLock::new(|| build("network/track.nsl"));

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

fn build(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("worlds").join(name).with_extension("");
    let built = nslc().arg("build").arg(source(name)).arg("-o").arg(folder).finish().success();
    built.stdout.lines().last().expect("build prints the executable's path").into()
}

/// A folder in which servers and bots are run.
struct Bench(Scratch);

impl Bench {
    fn new() -> Bench {
        Bench(Scratch::new())
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*TRACK);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env("NSL_THREADS", "1").env_remove("NSL_TOKEN").env_remove("NSL_TOKEN_SECRET");
        command
    }

    fn start(&self, arguments: &str) -> Process {
        Process::start(&mut self.command(arguments))
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Finished {
        self.start(arguments).finish()
    }

    /// A server that is listening, on TCP unless the options say otherwise.
    #[track_caller]
    fn serve(&self, options: &str) -> Server {
        let listeners = options.matches("--listen").count();
        let process = self.start(&format!("serve {} {options}", if listeners == 0 { "--listen :0" } else { "" }));
        Server { addresses: process.announced("listening", listeners.max(1)), process }
    }

    /// Writes `NAME.jsonl`, in which the player joins, dashes a metre every other frame, and leaves.
    fn dashes(&self, name: &str, count: u64) -> String {
        let dashes = (1..=count).map(|dash| json!({"frame": 1 + 2 * dash, "client": name, "input": "Dash"}));
        let join = json!({"frame": 1, "client": name, "join": true});
        let leave = json!({"frame": 5 + 2 * count, "client": name, "leave": true});
        self.script(name, [join].into_iter().chain(dashes).chain([leave]))
    }

    /// Gives the option that reads it.
    fn script(&self, name: &str, lines: impl IntoIterator<Item = Value>) -> String {
        self.0.write(&format!("{name}.jsonl"), String::from_iter(lines.into_iter().map(|line| format!("{line}\n"))));
        format!("--inputs {name}.jsonl")
    }
}

struct Server {
    process: Process,
    addresses: Vec<String>,
}

impl Server {
    fn address(&self) -> &str {
        &self.addresses[0]
    }

    fn fingerprint(&self) -> String {
        self.process.announced("fingerprint", 1).remove(0)
    }

    /// For each address, the arguments with which a bot reaches it.
    fn ways_in(&self) -> Vec<String> {
        let is_encrypted = |address: &str| address.starts_with("quic:") || address.starts_with("wss:");
        let pinned = |address| format!("{address} --pin {}", self.fingerprint());
        self.addresses.iter().map(|it| if is_encrypted(it) { pinned(it) } else { it.clone() }).collect()
    }

    #[track_caller]
    fn wait_frames(&self, frames: usize) {
        let ticks = self.process.count("tick") + frames.div_ceil(10) + 1;
        self.process.wait_until("tick", || (self.process.count("tick") >= ticks).then_some(()));
    }
}

/// What the server printed about one player.
fn story(server: &Finished, name: &str) -> Vec<String> {
    server.stdout.lines().filter_map(|line| Some(line.strip_prefix(name)?.strip_prefix(' ')?.to_owned())).collect()
}

/// The story of one session in which each of [`Bench::dashes`] was applied once.
fn whole_story(dashes: u64) -> Vec<String> {
    ["joined".into()]
        .into_iter()
        .chain((1..=dashes).map(|metres| format!("at {metres}")))
        .chain(["left".into()])
        .collect()
}

/// The JSON line of a bot that ran alone, and ended well.
#[track_caller]
fn summary(bot: Finished) -> Value {
    let [line] = &bot.clone().success().json_lines()[..] else { panic!("expected one line\n{bot}") };
    assert_eq!(line["desyncs"], 0, "{bot}");
    line.clone()
}
