//! The addresses to which other nodes send clients.

use std::net::IpAddr;

use clap::ArgMatches;
use nsl_runtime::cluster::NodeStatus;
use tracing::warn;

use crate::failure::{Failure, Result};
use crate::transport::{Address, Listeners, Transport};

/// Those of `--advertise`. There may be none if the addresses that it is to listen on will do.
pub fn given(matches: &ArgMatches, listening: &[Address]) -> Result<Vec<Address>> {
    let given = matches.get_many::<String>("advertise").into_iter().flatten().map(|text| text.parse());
    let given = given.collect::<std::result::Result<Vec<Address>, _>>()?;
    let is_anywhere = |address: &&Address| address.host.parse().is_ok_and(|host: IpAddr| host.is_unspecified());
    let vague = given.iter().find(|it| is_anywhere(it) || it.port == 0);
    match vague.or(listening.iter().find(is_anywhere).filter(|_| given.is_empty())) {
        Some(address) => Err(Failure::unusable(format!(
            "other nodes cannot send clients to {address}\nGive --advertise with the address at which they reach this node."
        ))),
        None => Ok(given),
    }
}

/// A TCP port that serves the page takes its WebSockets too.
pub fn addresses(given: Vec<Address>, listeners: &Listeners) -> Vec<Address> {
    let mut addresses = if given.is_empty() { listeners.addresses() } else { given };
    if listeners.site.is_some()
        && way(&addresses, Transport::WebSocket).is_none()
        && let Some(mut address) = way(&addresses, Transport::Tcp).cloned()
    {
        address.transport = Transport::WebSocket;
        addresses.push(address);
    }
    addresses
}

/// A client keeps to its transport, so it cannot be sent to a node that lacks that.
pub fn check<'a>(own: &[Address], listening: &[Address], others: impl Iterator<Item = &'a NodeStatus>) {
    // A proxy may add TLS.
    let is_proxied = |it: &Address| !it.is_encrypted() && way(own, Transport::SecureWebSocket).is_some();
    for address in listening.iter().filter(|it| way(own, it.transport).is_none() && !is_proxied(it)) {
        warn!(%address, "no --advertise has this transport, so its clients cannot be sent to this node");
    }
    for other in others {
        let theirs = Vec::from_iter(other.addresses.iter().filter_map(|address| address.parse().ok()));
        let is_lonely = |it: &&Address| way(own, it.transport).and(way(&theirs, it.transport)).is_none();
        if let Some(address) = own.iter().chain(&theirs).find(is_lonely) {
            warn!(node = other.name, %address, "only one of two nodes has this transport, so its clients cannot follow a region");
        }
    }
}

fn way(addresses: &[Address], transport: Transport) -> Option<&Address> {
    addresses.iter().find(|address| address.transport == transport)
}
