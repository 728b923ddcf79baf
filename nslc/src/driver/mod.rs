//! The `nslc` executable: its command line, its cache, and cargo.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "files are this code's job")]

mod arguments;
mod blame;
mod cache;
mod cargo;
mod commands;
mod error;
mod executable;
mod folder;
mod format;
mod help;
mod new;
mod product;
mod restart;
mod runtime;
mod site;
mod supervisor;
mod terminal;
mod toolchain;
mod wasm;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;

/// Carries out the command line of this process.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(arguments) => new::run(&arguments),
        Command::Check(check) => commands::check(check),
        Command::Build(build) => commands::build(build),
        Command::World(world) => commands::hand_over(world),
        Command::Fmt(arguments) => format::run(&arguments),
        Command::Explain { code } => help::explain(code.as_deref()),
        Command::Completions { shell } => help::completions(shell),
        Command::Lsp { .. } => commands::serve_editor(),
        Command::Runtime { folder } => commands::unpack_runtime(&folder),
    };
    outcome.unwrap_or_else(|error| {
        if let Some(message) = error.message() {
            terminal::error(message);
        }
        error.exit_code()
    })
}
