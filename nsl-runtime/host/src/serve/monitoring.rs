//! Turns the options of `serve` into its log and its metrics.

use std::io::{self, IsTerminal};

use clap::ArgMatches;
use nsl_runtime::Fault;
use tracing::error;

use crate::failure::Result;
use crate::monitor::Monitor;
use crate::monitor::logging::Logging;

/// The port that exporters for Prometheus commonly take.
const USUAL_PORT: &str = "9464";
/// Of a fault's calls, the log has the innermost.
const CALLS_LOGGED: usize = 12;

pub fn logging(matches: &ArgMatches) -> Logging {
    let level = matches.get_one::<String>("log-level").and_then(|level| level.parse().ok());
    Logging::start(level.expect("the option has a default, and only levels as values"), is_json(matches))
}

pub fn monitor(matches: &ArgMatches) -> Result<Option<Monitor>> {
    Ok(match matches.get_one::<String>("metrics").map(String::as_str) {
        Some("off") => None,
        Some(address) => Some(Monitor::start(address)?),
        // Several servers may share a machine.
        None => Some(Monitor::start(USUAL_PORT).or_else(|_| Monitor::start("0"))?),
    })
}

/// A person at a terminal gets the usual report. A log gets one record, since a cause can hold a player's text.
pub fn fault_log(matches: &ArgMatches) -> Option<fn(&Fault)> {
    (is_json(matches) || !io::stderr().is_terminal()).then_some(|fault| {
        let calls = Vec::from_iter(fault.stack.iter().take(CALLS_LOGGED).map(ToString::to_string)).join(", ");
        let Fault { frame, class, object, cause, .. } = fault;
        error!(frame, class, %object, cause = cause.to_string(), at = calls, "fault");
    })
}

fn is_json(matches: &ArgMatches) -> bool {
    matches.get_one::<String>("log-format").is_some_and(|format| format == "json")
}
