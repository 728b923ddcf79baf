//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser};
use semver::Version;

use crate::package::CrateName;

const SOURCE_HELP: &str = "The program's main file";
const WATCH_HELP: &str = "Start again whenever one of the program's files is saved";
const RELEASE_HELP: &str = "Optimise fully, which takes longer to compile";

/// Compiles NSL, a language for online game logic, to Rust, and runs it.
#[derive(Parser)]
#[command(name = "nslc", version)]
#[command(after_help = "Builds share a cache, in NSL_CACHE_DIR if that is set. Only the first compiles the runtime.")]
pub enum Command {
    /// Make a small multiplayer game to start from
    New(super::new::Arguments),
    /// Report a program's errors and warnings, without building it
    Check(Check),
    /// Write a program as a Rust crate, compile it, and print the path of its executable
    Build(Build),
    #[command(flatten)]
    World(WorldCommand),
    /// Format source files in place
    #[command(display_order = 50)]
    Fmt(super::format::Arguments),
    /// Explain the code of an error or a warning, with examples
    #[command(display_order = 51)]
    Explain {
        /// Such as E0301 [default: list all codes]
        code: Option<String>,
    },
    /// Print a script that completes nslc's commands and options in a shell
    #[command(display_order = 101)]
    Completions { shell: clap_complete::Shell },
    /// Serve an editor, with the Language Server Protocol on standard input and output
    #[command(display_order = 99)]
    Lsp {
        /// Some editors say so, though there is no other way
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Unpack the runtime's sources, and print the cargo settings that build a world's crate with them
    #[command(display_order = 100)]
    #[command(
        after_help = "At the root of a cargo workspace:\n  mkdir -p .cargo\n  nslc runtime vendor/nsl >> .cargo/config.toml"
    )]
    Runtime {
        /// Where the sources go
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Check {
    #[arg(value_name = "FILE.nsl", help = SOURCE_HELP)]
    pub source: PathBuf,
    /// How to show diagnostics
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[arg(long, help = WATCH_HELP)]
    pub watch: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// With source excerpts, on standard error
    Text,
    /// One object a line, on standard output
    Json,
}

#[derive(Args)]
pub struct Build {
    #[arg(value_name = "FILE.nsl", help = SOURCE_HELP)]
    pub source: PathBuf,
    /// Where the crate goes [default: target/nsl/NAME, beside the program]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[arg(long, help = RELEASE_HELP)]
    pub release: bool,
    /// Also compile the world to WebAssembly, and embed that for `serve --web`
    #[arg(long)]
    pub web: bool,
    /// Only write the crate, and print its folder
    #[arg(long)]
    pub emit_only: bool,
    /// The crate's name [default: made from the file's name]
    #[arg(long, value_name = "CRATE")]
    pub name: Option<CrateName>,
    /// The crate's version
    #[arg(long, value_name = "VERSION", default_value = "0.1.0")]
    pub crate_version: Version,
    /// The crate's description
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// The crate's licence, such as "MIT OR Apache-2.0"
    #[arg(long, value_name = "SPDX", value_parser = NonEmptyStringValueParser::new())]
    pub license: Option<String>,
}

/// A command of the world executable, with FILE, `--release` and `--watch` added.
///
/// The definitions are the executable's own, so help and mistakes show before anything is built.
pub struct WorldCommand {
    pub source: PathBuf,
    pub release: bool,
    pub watch: bool,
    /// The executable's command line, from the command's name on.
    pub arguments: Vec<OsString>,
    /// One that only starts the same world, if the command runs a world of its own.
    pub trial: Option<Vec<OsString>>,
    /// Where it records a game with live players, which no later run could make again.
    pub live_recording: Option<PathBuf>,
}

/// After `new`, `check` and `build`.
const FIRST_IN_HELP: usize = 3;
const SOURCE: &str = "nslc-source";
const RELEASE: &str = "nslc-release";
const WATCH: &str = "nslc-watch";

/// The commands that start a world afresh, and so can start an edited one.
const WATCHING: &[&str] = &["run", "verify", "test", "serve", "play"];

/// The options of `run` that have no bearing on whether a world starts.
const NOT_FOR_A_TRIAL: &[&str] = &["frames", "save", "record", "history", "events", "hash", "stats", "profile"];

impl Subcommand for WorldCommand {
    fn augment_subcommands(nslc: clap::Command) -> clap::Command {
        let source = Arg::new(SOURCE).value_name("FILE.nsl").value_parser(value_parser!(PathBuf)).help(SOURCE_HELP);
        let release = Arg::new(RELEASE).long("release").action(ArgAction::SetTrue).help(RELEASE_HELP);
        nslc.subcommands(nsl_host::raw::command().get_subcommands().zip(FIRST_IN_HELP..).map(|(command, place)| {
            let mut last_index = 1;
            let after_source = |argument: Arg| {
                if !argument.is_positional() {
                    return argument;
                }
                last_index += 1;
                argument.index(last_index)
            };
            let command = command.clone().display_order(place).mut_args(after_source);
            let watch = Arg::new(WATCH).long("watch").action(ArgAction::SetTrue).help(WATCH_HELP);
            let watch = WATCHING.contains(&command.get_name()).then_some(watch);
            command.arg(source.clone().index(1).required(true)).arg(release.clone()).args(watch)
        }))
    }

    fn augment_subcommands_for_update(nslc: clap::Command) -> clap::Command {
        WorldCommand::augment_subcommands(nslc)
    }

    fn has_subcommand(name: &str) -> bool {
        nsl_host::raw::command().find_subcommand(name).is_some()
    }
}

impl FromArgMatches for WorldCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<WorldCommand, clap::Error> {
        let missing = || clap::Error::new(ErrorKind::MissingSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(missing)?;
        let host = nsl_host::raw::command();
        let (command, run) = host.find_subcommand(name).zip(host.find_subcommand("run")).ok_or_else(missing)?;
        let watch = WATCHING.contains(&name) && matches.get_flag(WATCH);
        let has_own_world = watch && name != "test" && !(name == "play" && matches.contains_id("address"));
        let bears_on_start =
            |id: &str| !NOT_FOR_A_TRIAL.contains(&id) && run.get_arguments().any(|it| it.get_id() == id);
        let trial = || [vec!["run".into(), "--frames=0".into()], spell(command, matches, bears_on_start)].concat();
        Ok(WorldCommand {
            source: matches.get_one::<PathBuf>(SOURCE).ok_or_else(missing)?.clone(),
            release: matches.get_flag(RELEASE),
            watch,
            arguments: [vec![name.into()], spell(command, matches, |_| true)].concat(),
            trial: has_own_world.then(trial),
            live_recording: matches!(name, "play" | "serve").then(|| matches.get_one("record").cloned()).flatten(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = WorldCommand::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The words that give `command` what the user gave it in `matches`.
fn spell(command: &clap::Command, matches: &ArgMatches, is_wanted: impl Fn(&str) -> bool) -> Vec<OsString> {
    let (mut options, mut positionals) = (Vec::new(), vec!["--".into()]);
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        if !is_wanted(id) || matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            match argument.get_long() {
                None => positionals.push(value.to_owned()),
                Some(long) if !argument.get_action().takes_values() => options.push(format!("--{long}").into()),
                Some(long) => options.push([format!("--{long}=").as_ref(), value].into_iter().collect()),
            }
        }
    }
    [options, positionals].concat()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn world_command(line: &str) -> (String, bool, String) {
        let Ok(Command::World(world)) = Command::try_parse_from(line.split(' ')) else { panic!("not for a world") };
        (world.source.display().to_string(), world.release, world.arguments.join(" ".as_ref()).display().to_string())
    }

    #[test]
    fn the_definitions_agree_with_each_other() {
        Command::command().debug_assert();
    }

    /// Such as `--format VALUE = text`.
    fn describe(argument: &Arg) -> String {
        let names = [argument.get_short().map(|it| format!("-{it}")), argument.get_long().map(|it| format!("--{it}"))];
        let mut words = Vec::from_iter(names.into_iter().flatten());
        if argument.get_action().takes_values() {
            let repeats = matches!(argument.get_action(), ArgAction::Append);
            words.push(argument.get_index().map_or("VALUE".into(), |index| format!("operand {index}")));
            words.extend(repeats.then(|| "repeated".into()));
            words.extend(argument.is_required_set().then(|| "required".into()));
            words.extend(argument.get_default_values().iter().map(|it| format!("= {}", it.display())));
        }
        // Clap knows most defaults only as a part of the help.
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        words.extend(help.split_once("[default: ").map(|(_, rest)| format!("= {}", rest.trim_end_matches(']'))));
        words.join(" ")
    }

    /// See docs/stability.md before accepting a change.
    #[test]
    fn the_promised_commands_stay() {
        let (mut nslc, mut lines) = (Command::command().disable_help_subcommand(true), Vec::new());
        nslc.build();
        for command in nslc.get_subcommands() {
            let name = command.get_name();
            lines.push(name.to_owned());
            for argument in command.get_arguments().filter(|it| it.get_id() != "help") {
                let line = format!("{name} {}", describe(argument));
                let choices = argument.get_action().takes_values().then(|| argument.get_possible_values());
                lines.extend(choices.iter().flatten().map(|choice| format!("{line}: {}", choice.get_name())));
                lines.push(line);
            }
        }
        lines.sort();
        insta::assert_snapshot!("commands", lines.join("\n"));
    }

    #[test]
    fn every_option_of_a_world_can_be_passed_on() {
        for command in nsl_host::raw::command().get_subcommands() {
            assert!(command.get_arguments().all(|argument| argument.is_positional() || argument.get_long().is_some()));
        }
    }

    #[test]
    fn the_file_and_release_may_stand_anywhere() {
        let wanted = ("a.nsl".to_owned(), true, "run --set=A=1 --set=B=-2 --".to_owned());
        assert_eq!(world_command("nslc run a.nsl --release --set A=1 --set B=-2"), wanted);
        assert_eq!(world_command("nslc run --release --set A=1 a.nsl --set=B=-2"), wanted);
        assert_eq!(world_command("nslc run a.nsl --set A=1 --set B=-2 --release"), wanted);
    }

    #[test]
    fn a_trial_starts_the_same_world_and_writes_nothing() {
        let trial = |line: &str| {
            let Ok(Command::World(world)) = Command::try_parse_from(line.split(' ')) else { panic!("{line}") };
            world.trial.map(|words| words.join(" ".as_ref()).display().to_string())
        };
        let play = "nslc play a.nsl --watch --no-open --set A=1 --load in --save out --record out.nslr --frames 9";
        assert_eq!(trial(play).as_deref(), Some("run --frames=0 --set=A=1 --load=in --"));
        assert_eq!([trial("nslc play a.nsl 7777 --watch"), trial("nslc test a.nsl --watch")], [None, None]);
    }

    #[test]
    fn flags_and_further_files_are_passed_on() {
        assert_eq!(world_command("nslc verify --hash a.nsl").2, "verify --hash --");
        assert_eq!(
            world_command("nslc replay a.nsl -- --release"),
            ("a.nsl".into(), false, "replay -- --release".into())
        );
    }
}
