//! The server, the client and the command line of a compiled NSL world.
//!
//! A networked game uses `Server` and `Client`, which need the default feature `net` and no async code. A world's
//! executable is one call of [`main`].
//!
//! What these pages show stays in every later release. The hidden module `abi` is for generated code alone, and `raw`
//! and `script` may change in any release.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod arguments;
#[cfg(feature = "net")]
mod bot;
#[cfg(feature = "net")]
mod client;
#[cfg(feature = "cluster")]
mod cluster;
mod console;
#[cfg(feature = "net")]
mod data;
#[cfg(feature = "net")]
mod debug;
#[cfg(feature = "net")]
mod descriptors;
#[cfg(feature = "net")]
mod error;
mod failure;
mod files;
#[cfg(feature = "net")]
mod http;
mod interrupt;
mod limits;
#[cfg(feature = "net")]
mod login;
#[cfg(feature = "net")]
mod monitor;
mod plan;
#[cfg(feature = "net")]
mod play;
mod profile;
mod recording;
mod replay;
mod report;
mod run;
#[doc(hidden)]
pub mod script;
#[cfg(feature = "net")]
mod secrets;
#[cfg(feature = "net")]
mod serve;
#[cfg(feature = "net")]
mod server;
mod settings;
mod stats;
mod test;
#[cfg(feature = "net")]
mod transport;
mod verify;
#[cfg(feature = "net")]
mod web;

use std::process::ExitCode;

use nsl_runtime::Program;
#[cfg(feature = "net")]
#[doc(inline)]
pub use nsl_runtime::net::{Admission, Authenticator, ClientStats, Desync, Login, Stage, SubmitError};

use crate::arguments::CLUSTER_COMMANDS;
use crate::console::Console;
use crate::failure::Failure;
pub use crate::limits::ServerLimits;
#[cfg(feature = "net")]
pub use crate::{
    client::{Client, ClientBuilder, EventNews, Status},
    error::{Error, ErrorKind},
    login::{KeyError, Logins},
    server::{Server, ServerBuilder},
    transport::{Certificate, Fingerprint},
};

/// The boundary with generated executables, under the rules of `nsl_runtime::abi`.
#[doc(hidden)]
pub mod abi {
    /// The first version.
    pub mod v1 {
        /// [`main`](crate::main), with the world as the WebAssembly module that `serve --web` needs.
        ///
        /// The module has the functions that the page of the first release calls. A release whose page or protocol
        /// no longer fits it adds a `v2`, and has `--web` refuse this module.
        pub fn main_with_module(
            program: &'static nsl_runtime::Program,
            module: &'static [u8],
        ) -> std::process::ExitCode {
            crate::carry_out(program, Some(module))
        }
    }
}

/// The command line, for `nslc`, which asks for exactly this version. It may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::arguments::{BOOKMARK_VARIABLE, CLUSTER_COMMANDS, NETWORK_COMMANDS, command};
    pub use crate::console::takes_colour;
}

/// Where a server listens unless it is told otherwise.
const DEFAULT_ADDRESS: &str = "127.0.0.1:7777";

/// Carries out the command that this process was started with, such as `run` or `serve`.
pub fn main(program: &'static Program) -> ExitCode {
    carry_out(program, None)
}

#[cfg_attr(not(feature = "net"), expect(unused_variables))]
fn carry_out(program: &'static Program, module: Option<&'static [u8]>) -> ExitCode {
    let matches = arguments::command_for(program).get_matches();
    let (name, matches) = matches.subcommand().expect("a command is required");
    report::quieten_native_panics();
    let status = Console::open(|console| {
        let outcome = match name {
            "run" => run::run(program, matches, console),
            "verify" => run::verify(program, matches, console),
            "replay" => replay::replay(program, matches, console),
            "test" => test::test(program, matches, console),
            #[cfg(feature = "net")]
            "serve" => serve::serve(program, module, matches, console),
            #[cfg(feature = "net")]
            "play" => play::play(program, matches, console),
            #[cfg(feature = "net")]
            "bot" => bot::bot(program, matches, console),
            #[cfg(feature = "net")]
            "debug" => debug::debug(program, matches, console),
            #[cfg(feature = "net")]
            "token" => login::options::token(program, matches, console),
            #[cfg(feature = "cluster")]
            "node" => cluster::node(program, module, matches, console),
            #[cfg(feature = "cluster")]
            "cluster" => cluster::cluster(program, matches, console),
            _ => {
                let feature = if CLUSTER_COMMANDS.contains(&name) { "cluster" } else { "net" };
                Err(Failure::unusable(format!(
                    "`{name}` needs the feature `{feature}`, which this world was built without"
                )))
            }
        };
        outcome.unwrap_or_else(|failure| failure.report(console))
    });
    status.code().into()
}
