//! The options of `node` and `cluster`. They are here without the feature `cluster` too, since `nslc` shows them.

use std::time::Duration;

use clap::{Arg, ArgAction, Command, value_parser};

use super::network::seconds;
use super::operation::text;
use super::{file, flag, number, threads};

/// Those of a server's options that are about a whole world in one process.
const NOT_FOR_NODES: &[&str] = &["frames", "inputs", "save", "record", "hash", "stats", "data", "checkpoint-interval"];
const NAME_BYTES: usize = 64;

pub const PATIENCE: Duration = Duration::from_secs(10);
pub const DWELL: Duration = Duration::from_secs(60);
pub const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);
pub const TIMEOUT: Duration = Duration::from_secs(120);

pub fn node(serve: &Command) -> Command {
    let shared = serve.get_arguments().filter(|option| !NOT_FOR_NODES.contains(&option.get_id().as_str()));
    let own = [
        text("name", "NAME").value_parser(node_name).help("What `cluster` calls this node [default: its address]"),
        text("advertise", "ADDR")
            .action(ArgAction::Append)
            .help("Where other nodes send clients to reach this one; repeatable [default: as for --listen]"),
        text("policy", "POLICY")
            .value_parser(["explicit", "load", "locality"])
            .value_delimiter(',')
            .action(ArgAction::Append)
            .help("What moves regions besides the operator; repeatable [default: load]"),
        file("prefixes", "FILE").help("Locate players by this table of addresses; implies --policy locality"),
        seconds("move-after", 0.0, "How long a policy must want a move", PATIENCE),
        seconds("stay", 0.0, "How long a region stays on a node before a policy may move it", DWELL),
        seconds("checkpoint-interval", 0.1, "How much of a region's log goes into a checkpoint", CHECKPOINT_INTERVAL),
        number("replicas", "N", value_parser!(u32).range(1..=5))
            .help("How many NATS servers keep a new world [default: 3, or 1 if NATS is a single server]"),
    ];
    Command::new("node")
        .about("Run regions of the world as one server of a cluster on NATS")
        .args(connection().map(|option| option.help_heading("NATS")))
        .mut_arg("cluster", |url| url.required(true))
        .args(own.map(|option| option.help_heading("Cluster")))
        .args(shared.cloned())
        .mut_arg("load", |load| load.help("Found the world from a snapshot"))
}

pub fn cluster() -> Command {
    let actions = ["status", "move", "drain", "export", "remove"];
    Command::new("cluster")
        .about("Show or change which node of a cluster runs which region")
        .arg(Arg::new("action").value_name("ACTION").required(true).value_parser(actions).help("See below"))
        .arg(Arg::new("operands").value_name("OPERAND").num_args(1..=2).help("What the action takes"))
        .arg(text("format", "FORMAT").value_parser(["text", "json"]).default_value("text").help("Of `status`"))
        .arg(flag("undo").help("Let a drained node take regions again"))
        .arg(flag("yes").help("Confirm `remove`"))
        .arg(seconds("timeout", 0.1, "How long to wait for a move or a drain", TIMEOUT))
        .arg(threads())
        .args(connection().map(|option| option.help_heading("NATS")))
        .mut_arg("cluster", |url| url.default_value("nats://127.0.0.1:4222"))
        .after_help(
            "Actions:\n  \
             status                   List the nodes and the regions\n  \
             move REGION NODE         Hand a region to a node, and wait until it runs there\n  \
             drain NODE               Hand all of a node's regions to others, and give it no more\n  \
             export REGION FILE.nslr  Write a region's replay since its last checkpoint\n  \
             remove --yes             Delete a world whose nodes have all stopped",
        )
}

fn connection() -> impl Iterator<Item = Arg> {
    let password = "Its password [default: the value of NSL_NATS_PASSWORD]";
    [
        text("cluster", "URL")
            .action(ArgAction::Append)
            .help("A NATS server, as nats://HOST:PORT or tls://HOST:PORT; repeatable, or several with commas"),
        text("world", "NAME")
            .value_parser(world_name)
            .default_value("default")
            .help("Which of the worlds on that NATS"),
        file("nats-creds", "FILE").help("Log in with a credentials file, or an NKey seed"),
        text("nats-user", "NAME").conflicts_with("nats-creds").help("Log in as this user"),
        file("nats-password-file", "FILE").requires("nats-user").help(password),
        file("nats-token-file", "FILE")
            .conflicts_with_all(["nats-creds", "nats-user"])
            .help("Log in with a token [default: the value of NSL_NATS_TOKEN]"),
        file("nats-ca", "FILE").help("Insist on TLS, and trust these authorities [default: the system's]"),
        file("nats-cert", "FILE").help("Insist on TLS, and show this certificate chain, in PEM"),
        file("nats-key", "FILE").requires("nats-cert").help("Its private key [default: in the same file]"),
    ]
    .into_iter()
}

/// It becomes a part of the names of streams and subjects.
fn world_name(text: &str) -> Result<String, String> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    match text.len() {
        1..=NAME_BYTES if is_plain => Ok(text.into()),
        _ => Err(format!("it must have 1 to {NAME_BYTES} of the characters a-z, 0-9 and -")),
    }
}

/// It is one word in a table of prefixes.
fn node_name(text: &str) -> Result<String, String> {
    let is_word = !text.chars().any(|it| it.is_whitespace() || it.is_control() || "=#".contains(it));
    match text.len() {
        1..=NAME_BYTES if is_word => Ok(text.into()),
        _ => Err(format!("it must have 1 to {NAME_BYTES} bytes, and no space, = or #")),
    }
}
