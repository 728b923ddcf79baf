//! The command line.

pub mod cluster;
mod network;
mod operation;
mod pages;

use std::fmt::Write as _;
use std::path::PathBuf;

use clap::builder::{RangedU64ValueParser, ValueParser};
use clap::{Arg, ArgAction, Command, value_parser};
use nsl_runtime::schema::Field;
use nsl_runtime::{Limits, Program};

#[cfg(feature = "net")]
pub use self::network::RETRY;
use crate::settings::{LIMITS, MOST_THREADS};

/// The commands that need the feature `net`.
pub const NETWORK_COMMANDS: &[&str] = &["serve", "play", "bot", "token", "debug"];

/// Under `--watch`, this names a file for the address of the page that a browser has open.
pub const BOOKMARK_VARIABLE: &str = "NSL_WATCHED_PAGE";

/// Those that need the feature `cluster`.
pub const CLUSTER_COMMANDS: &[&str] = &["node", "cluster"];

/// The commands and options that every world has. `nslc` offers them as its own.
pub fn command() -> Command {
    let run = Command::new("run").about("Run the world at full speed, until --frames or until nothing can happen");
    let profile = flag("profile").help("End with the time, steps and messages of each class and method");
    let verify = Command::new("verify").about(
        "Run the world, and check that each frame is the same after rollback, after loading and on other threads",
    );
    let replay = Command::new("replay")
        .about("Run a recording again, check its hashes, and print what the run printed")
        .arg(Arg::new("file").value_name("FILE.nslr").value_parser(path()).required(true).help("The recording"))
        .args([threads(), events()])
        .args(summaries());
    let debug = Command::new("debug")
        .about("Open a recording in the graphical debugger, in a browser")
        .arg(Arg::new("file").value_name("FILE.nslr").value_parser(path()).required(true).help("The recording"))
        .arg(Arg::new("other").value_name("OTHER.nslr").value_parser(path()).help("A second one, to compare it with"))
        .args(pages::page_options())
        .arg(threads())
        .arg(
            number("keyframe-memory", "MIB", value_parser!(u32).range(1..))
                .default_value("1024")
                .help("Memory for the states that a seek starts from; more makes seeks in a large world quicker"),
        );
    let test = Command::new("test")
        .about("Run the program's `test` blocks, each in a fresh world")
        .arg(Arg::new("filter").value_name("FILTER").help("Only the tests whose title contains this text"))
        .args([set(), seed(), threads(), events()])
        .args(limits());
    let serve = operation::with_operation_options(network::serve());
    let node = cluster::node(&serve);
    Command::new("world")
        .about("A world compiled from NSL")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([run.arg(profile), verify].map(|command| with_run_options(command).arg(region_delay())))
        .subcommands([replay, debug, test.arg(region_delay())])
        .subcommands([serve, network::play(), network::bot(), operation::token()])
        .subcommands([node, cluster::cluster()])
        // The last of two values counts, so that a script can add to a command line.
        .mut_subcommands(|command| command.args_override_self(true))
}

/// [`command`], with the program's name and params in its help.
pub fn command_for(program: &Program) -> Command {
    let command = command().name(program.name());
    if program.params().is_empty() {
        return command;
    }
    let mut params = String::from("Params, for --set NAME=VALUE:");
    for &Field(name, ty) in program.params() {
        let _ = write!(params, "\n  {} {name}", program.schema().spell(ty));
    }
    command.after_help(&params).mut_subcommands(|command| {
        let takes_params = command.get_arguments().any(|argument| argument.get_id() == "set");
        if takes_params { command.after_help(&params) } else { command }
    })
}

fn with_run_options(command: Command) -> Command {
    command
        .arg(number("frames", "N", value_parser!(u64)).help("Stop after N more frames (frame 0 is not counted)"))
        .args([set(), seed(), threads()])
        .arg(file("inputs", "FILE").help("Scripted players: JSON lines of joins, inputs and leaves"))
        .arg(file("load", "FILE").help("Start from a snapshot"))
        .arg(file("save", "FILE").help("Write a snapshot at the end"))
        .arg(file("record", "FILE.nslr").help("Write a replay"))
        .arg(number("history", "K", value_parser!(usize)).help("Keep K frames for rollback [default: 0]"))
        .arg(events())
        .args(summaries())
        .args(limits())
}

fn set() -> Arg {
    Arg::new("set").long("set").value_name("NAME=VALUE").action(ArgAction::Append).help("Set a param; repeatable")
}

fn seed() -> Arg {
    number("seed", "N", value_parser!(u64)).help("The source of all random numbers [default: 0]")
}

fn region_delay() -> Arg {
    number("region-delay", "K", value_parser!(u32).range(1..))
        .help("Frames that a crossing between regions takes [default: 1]")
}

fn threads() -> Arg {
    number("threads", "N", RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))
        .help("How many threads run objects [default: NSL_THREADS, or all cores]")
}

fn events() -> Arg {
    flag("events").help("Also print events")
}

fn summaries() -> [Arg; 2] {
    [
        flag("hash").help("End with the line `frame N hash HEX`"),
        flag("stats").help("End with one JSON line of measurements on standard error"),
    ]
}

fn limits() -> impl Iterator<Item = Arg> {
    LIMITS.iter().map(|limit| {
        let help = format!("{} [default: {}]", limit.meaning, (limit.get)(&Limits::default()));
        number(limit.option, "N", value_parser!(u64).range(1..=limit.most)).help(help).help_heading("Limits")
    })
}

fn flag(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue)
}

fn number(name: &'static str, value_name: &'static str, parser: impl Into<ValueParser>) -> Arg {
    // So that `--frames -1` is a bad value, not an unknown option.
    Arg::new(name).long(name).value_name(value_name).value_parser(parser.into()).allow_negative_numbers(true)
}

fn file(name: &'static str, value_name: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).value_parser(path())
}

fn path() -> ValueParser {
    value_parser!(PathBuf)
}

#[test]
fn the_definitions_agree_with_each_other() {
    command().debug_assert();
}
