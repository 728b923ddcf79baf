//! The options for a server's data, logins and monitoring, and the command `token`.

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, Command, value_parser};

use super::{file, flag, number};

const DAY_SECONDS: u64 = 24 * 60 * 60;

pub fn with_operation_options(serve: Command) -> Command {
    let data = [
        file("data", "DIR").help("Keep the world in this folder, and go on from what is there"),
        number("checkpoint-interval", "SECONDS", value_parser!(u64).range(1..=DAY_SECONDS))
            .requires("data")
            .help("How much of the log is gathered into each checkpoint [default: 30]"),
    ];
    let [secret, audience] = signing();
    let logins = [
        secret,
        file("token-public-key", "FILE.pem")
            .conflicts_with("token-secret-file")
            .help("Admit tokens signed with this key's other half: EdDSA, ES256 or RS256"),
        audience,
        flag("guests").help("Admit players without a token [default: on loopback, if there is no key for tokens]"),
    ];
    let monitoring = [
        text("metrics", "[HOST:]PORT").help(
            "Where /metrics and /health are, or `off` [default: 127.0.0.1:9464, or a free port if that is taken]",
        ),
        text("log-level", "LEVEL")
            .value_parser(["off", "error", "warn", "info", "debug"])
            .default_value("info")
            .help("The least that is logged"),
        text("log-format", "FORMAT").value_parser(["text", "json"]).default_value("text").help("How it is written"),
    ];
    serve
        .args(data.map(|option| option.help_heading("Data")))
        .args(logins.map(|option| option.help_heading("Logins")))
        .args(monitoring.map(|option| option.help_heading("Monitoring")))
}

pub fn token() -> Command {
    Command::new("token")
        .about("Print a token with which a player can log in, one line for each name")
        .arg(Arg::new("name").value_name("NAME").required(true).num_args(1..).help("The player"))
        .args(signing())
        .arg(
            number("expires-in", "SECONDS", value_parser!(u64).range(1..=3650 * DAY_SECONDS))
                .default_value("3600")
                .help("How long it admits the player"),
        )
}

fn signing() -> [Arg; 2] {
    [
        file("token-secret-file", "FILE").help("The secret of HS256 tokens [default: the value of NSL_TOKEN_SECRET]"),
        text("audience", "NAME")
            .help("The world that tokens are for, their `aud`; a public server needs it [default: the program's name]"),
    ]
}

pub fn text(name: &'static str, value_name: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).value_parser(NonEmptyStringValueParser::new())
}
