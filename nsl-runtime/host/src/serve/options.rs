//! Turns the options of `serve` into its sockets and limits.

use std::path::PathBuf;

use clap::ArgMatches;
use nsl_runtime::Program;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::transport::{Address, Gate, Listeners};
use crate::web::PublicSite;
use crate::{Certificate, Logins, ServerLimits, descriptors};

pub fn limits(matches: &ArgMatches, console: &Console) -> ServerLimits {
    let mut limits = ServerLimits::default();
    let number = |name| matches.get_one::<u32>(name).copied();
    let size = |name| number(name).map(|number| number as usize);
    let time = |name| matches.get_one(name).copied();
    limits.connections_per_address = size("max-connections-per-address");
    limits.connections_per_second = number("max-connection-rate");
    limits.handshake = time("handshake-timeout").unwrap_or(limits.handshake);
    limits.input_bytes = number("max-input-bytes").unwrap_or(limits.input_bytes);
    limits.inputs_per_second = number("max-input-rate").unwrap_or(limits.inputs_per_second);
    limits.read_bytes_per_second = number("max-read-rate").unwrap_or(limits.read_bytes_per_second);
    limits.join_bytes_per_second = number("max-join-rate").unwrap_or(limits.join_bytes_per_second);
    limits.send_queue_bytes = size("max-send-queue").unwrap_or(limits.send_queue_bytes);
    limits.grace = time("grace").unwrap_or(limits.grace);
    limits.lag_frames = number("history").unwrap_or(limits.lag_frames);

    let wanted = size("max-connections").unwrap_or(limits.connections);
    limits.connections = descriptors::make_room_for(wanted);
    if limits.connections < wanted {
        let most = limits.connections;
        console.warning(&format!("the limit on open files allows only {most} connections; `ulimit -n` raises it"));
    }
    limits
}

pub fn addresses(matches: &ArgMatches) -> Result<Vec<Address>> {
    let addresses = matches.get_many::<String>("listen").into_iter().flatten().map(|text| text.parse());
    Ok(addresses.collect::<std::result::Result<_, _>>()?)
}

pub fn site(
    program: &'static Program,
    module: Option<&'static [u8]>,
    matches: &ArgMatches,
    addresses: &[Address],
    logins: &Logins,
) -> Result<Option<PublicSite>> {
    // Guests get in unasked only where every address is on loopback.
    let is_for_this_machine = logins.has_guests() && !matches.get_flag("guests");
    match module {
        _ if !matches.get_flag("web") => Ok(None),
        None => Err(Failure::unusable(
            "--web needs the world as a WebAssembly module, which this executable was built without\n\
             Build it again with `nslc build FILE.nsl --web`.",
        )),
        Some(_) if addresses.iter().all(|address| address.page().is_none()) => Err(Failure::unusable(
            "--web needs an address that a browser can reach, which quic:// is not\nAdd --listen wss://HOST:PORT.",
        )),
        Some(module) => Ok(Some(PublicSite::new(program, module, is_for_this_machine))),
    }
}

/// `kept` gives the certificate for a server that needs one and is given none, unless a new one will do.
pub fn listeners(
    matches: &ArgMatches,
    addresses: &[Address],
    limits: &ServerLimits,
    kept: impl FnOnce() -> Result<Option<Certificate>>,
) -> Result<Listeners> {
    let certificate = match (matches.get_one::<PathBuf>("cert"), matches.get_one::<PathBuf>("key")) {
        (Some(_), _) if !addresses.iter().any(Address::is_encrypted) => {
            return Err(Failure::unusable("--cert is given, but no --listen begins with quic:// or wss://"));
        }
        (Some(chain), key) => Some(Certificate::read(chain, key.unwrap_or(chain))?),
        (None, _) => None,
    };
    let is_given = certificate.is_some();
    let listeners = Listeners::bind(addresses, certificate, Gate::new(limits))?;
    if is_given { Ok(listeners) } else { listeners.with_kept_certificate(kept) }
}

/// The lines that scripts wait for, with the addresses last.
pub fn announcement(listeners: &Listeners) -> String {
    let fingerprint = listeners.certificate().map(|certificate| format!("fingerprint {}\n", certificate.fingerprint()));
    fingerprint
        .into_iter()
        .chain(listeners.addresses().iter().map(|address| format!("listening {address}\n")))
        .collect()
}

#[test]
fn each_limit_has_its_own_option() {
    let line = "world serve --max-input-bytes 11 --max-input-rate 12 --max-read-rate 13 --max-join-rate 14 \
        --max-send-queue 15 --max-connections 16 --max-connections-per-address 17 --max-connection-rate 18";
    let matches = crate::arguments::command().try_get_matches_from(line.split(' ')).unwrap();
    Console::open(|console| {
        let it = limits(matches.subcommand_matches("serve").unwrap(), console);
        let rates = [it.input_bytes, it.inputs_per_second, it.read_bytes_per_second, it.join_bytes_per_second];
        assert_eq!((rates, it.send_queue_bytes, it.connections), ([11, 12, 13, 14], 15, 16));
        assert_eq!((it.connections_per_address, it.connections_per_second), (Some(17), Some(18)));
        crate::failure::Status::Success
    });
}
