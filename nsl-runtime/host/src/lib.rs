//! The command line and the files of a compiled NSL world.
//!
//! A world's executable is one call of [`main`].

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod arguments;
mod console;
#[cfg(feature = "net")]
mod data;
mod failure;
mod files;
mod interrupt;
#[cfg(feature = "net")]
mod login;
#[cfg(feature = "net")]
mod monitor;
mod recording;
mod replay;
mod report;
mod run;
#[doc(hidden)]
pub mod script;
mod settings;
mod stats;
mod test;
mod verify;

use std::process::ExitCode;

#[doc(hidden)]
pub use arguments::{NETWORK_COMMANDS, command};
use nsl_runtime::Program;

use crate::console::Console;
#[cfg(feature = "net")]
pub use crate::login::{KeyError, Logins};

/// Carries out the command that this process was started with: `run`, `verify`, `replay` or `test`.
pub fn main(program: &'static Program) -> ExitCode {
    let matches = arguments::command_for(program).get_matches();
    let (name, matches) = matches.subcommand().expect("a command is required");
    report::quieten_native_panics();
    let status = Console::open(|console| {
        let outcome = match name {
            "run" => run::run(program, matches, console),
            "verify" => run::verify(program, matches, console),
            "replay" => replay::replay(program, matches, console),
            "test" => test::test(program, matches, console),
            _ => unreachable!("there is no command `{name}`"),
        };
        outcome.unwrap_or_else(|failure| failure.report(console))
    });
    status.code().into()
}
