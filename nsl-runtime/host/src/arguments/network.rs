//! The options of `serve`, `play` and `bot`. They are here without the feature `net` too, since `nslc` shows them.

use std::time::Duration;

use clap::{Arg, ArgAction, Command, value_parser};
use nsl_runtime::net::ClientSettings;

use super::pages::page_options;
use super::{file, flag, number, with_run_options};
use crate::{DEFAULT_ADDRESS, ServerLimits};

const ADDRESS_FORMS: &str = "HOST:PORT for TCP, or a URL with quic://, ws:// or wss://";
const LONGEST_SECONDS: f64 = 1e9;
const MOST_BOTS: i64 = 100_000;

pub fn serve() -> Command {
    let usual = ServerLimits::default();
    let listen = Arg::new("listen").long("listen").value_name("ADDR").action(ArgAction::Append);
    let command = Command::new("serve")
        .about("Run the world at its FPS, for clients to join")
        .arg(listen.default_value(DEFAULT_ADDRESS).help(format!("{ADDRESS_FORMS}; repeatable")))
        .arg(file("cert", "FILE").help("The certificate chain for quic:// and wss://, in PEM [default: generated]"))
        .arg(file("key", "FILE").requires("cert").help("Its private key, in PEM [default: in the same file]"))
        .arg(flag("web").help("Also serve the game as a web page, at every address but quic://"));
    let [per_address, per_second] =
        [ServerLimits::CONNECTIONS_PER_ADDRESS, ServerLimits::CONNECTIONS_PER_SECOND as usize]
            .map(|most| format!("{most}, and no limit for loopback"));
    let limits = [
        limit("max-connections", "Connections at once", usual.connections),
        limit("max-connections-per-address", "Connections from one IPv4 address or IPv6 /64", per_address),
        limit("max-connection-rate", "New connections a second from one such address", per_second),
        limit("max-input-bytes", "The size of one input", usual.input_bytes),
        limit("max-input-rate", "Inputs a second from one client", usual.inputs_per_second),
        limit("max-read-rate", "Bytes a second that are read from one connection", usual.read_bytes_per_second),
        limit("max-join-rate", "Bytes a second for objects that enter one client's view", usual.join_bytes_per_second),
        limit("max-send-queue", "Bytes that may wait for one client", usual.send_queue_bytes),
        seconds("handshake-timeout", 0.001, "The time for a handshake, and again for the login", usual.handshake),
        seconds("grace", 0.0, "How long a player without a connection stays in the world", usual.grace),
    ];
    with_world_options(command).args(limits.map(|limit| limit.help_heading("Limits on clients")))
}

/// Those of `run`, as a server means them.
fn with_world_options(command: Command) -> Command {
    let lag_frames = ServerLimits::default().lag_frames;
    let history = format!("Drop a client that is more than K frames behind [default: {lag_frames}]");
    with_run_options(command.arg(flag("view-all").help("Let every client see all but server objects")))
        .mut_arg("seed", |seed| seed.help("The source of all random numbers [default: random]"))
        .mut_arg("history", |it| it.value_parser(value_parser!(u32).range(1..)).help(history))
}

pub fn play() -> Command {
    let own_server = |option: Arg| {
        let heading = option.get_help_heading().is_none().then_some("Without ADDR");
        heading.into_iter().fold(option, Arg::help_heading).conflicts_with("address")
    };
    let address = format!("The server to join: {ADDRESS_FORMS} [default: one of its own]");
    let token_file = file("token-file", "FILE").help("A token for each tab, one a line [default: those in NSL_TOKEN]");
    with_world_options(Command::new("play").about("Play in the browser, where each tab is a player"))
        .mut_args(own_server)
        .arg(Arg::new("address").value_name("ADDR").help(address))
        .args(page_options())
        .arg(Arg::new("name").long("name").value_name("NAME").help("The player's name; later tabs get -2 and so on"))
        .arg(local_lag())
        .args([pin(), token_file].map(|option| option.requires("address")))
}

fn pin() -> Arg {
    Arg::new("pin").long("pin").value_name("FINGERPRINT").help("Trust this certificate, and no other")
}

fn local_lag() -> Arg {
    let help =
        format!("Frames by which a client delays its own inputs [default: {}]", ClientSettings::default().local_lag);
    number("local-lag", "K", value_parser!(u32).range(..=1000)).help(help)
}

/// How long a bot tries to get back to its server.
pub const RETRY: Duration = Duration::from_secs(15);

pub fn bot() -> Command {
    let count = |name| number(name, "N", value_parser!(u32).range(0..=MOST_BOTS));
    Command::new("bot")
        .about("Join a server with clients that have no screen, and print a JSON line for each")
        .arg(Arg::new("address").value_name("ADDR").required(true).help(ADDRESS_FORMS))
        .arg(count("count").help("How many predicting clients [default: 1, or the players in --inputs]"))
        .arg(count("light").help("How many more clients, which run no world and only acknowledge and submit"))
        .arg(number("frames", "N", value_parser!(u64)).help("Leave once N frames have been confirmed"))
        .arg(file("inputs", "FILE").help("Scripted players, one client for each; frames count from joining"))
        .arg(Arg::new("name").long("name").value_name("NAME").help("The bot's name; several get -1, -2 and so on"))
        .arg(pin())
        .arg(file("token-file", "FILE").help("Log in with tokens, one a line [default: those in NSL_TOKEN]"))
        .arg(local_lag())
        .arg(seconds("retry", 0.0, "How long to try to get back to a server that was lost", RETRY))
}

fn limit(name: &'static str, meaning: &str, default: impl ToString) -> Arg {
    number(name, "N", value_parser!(u32).range(1..)).help(format!("{meaning} [default: {}]", default.to_string()))
}

pub fn seconds(name: &'static str, least: f64, meaning: &str, default: Duration) -> Arg {
    let parse = move |text: &str| match text.parse() {
        Ok(seconds) if (least..=LONGEST_SECONDS).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("it must be a number of seconds from {least} to {LONGEST_SECONDS}")),
    };
    number(name, "SECONDS", parse).help(format!("{meaning} [default: {}]", default.as_secs_f32()))
}
