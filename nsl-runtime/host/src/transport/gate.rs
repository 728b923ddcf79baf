//! Counts a server's connections, in all and by address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::limits::ServerLimits;

pub struct Gate {
    most: usize,
    most_per_address: Option<usize>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    open: usize,
    by_address: HashMap<IpAddr, usize>,
    refused: u64,
}

/// A connection's place, from before its handshake until this is dropped.
pub struct Pass {
    gate: Arc<Gate>,
    address: IpAddr,
}

impl Gate {
    pub fn new(limits: &ServerLimits) -> Gate {
        Gate { most: limits.connections, most_per_address: limits.connections_per_address, counts: Mutex::default() }
    }

    pub(super) fn admit(self: &Arc<Gate>, peer: IpAddr) -> Option<Pass> {
        let address = subscriber(peer);
        let usual = if peer.to_canonical().is_loopback() { usize::MAX } else { ServerLimits::CONNECTIONS_PER_ADDRESS };
        let mut counts = self.counts();
        let limit = if counts.open >= self.most {
            "connections"
        } else if counts.by_address.get(&address).copied().unwrap_or(0) >= self.most_per_address.unwrap_or(usual) {
            "connections per address"
        } else {
            counts.open += 1;
            *counts.by_address.entry(address).or_default() += 1;
            return Some(Pass { gate: Arc::clone(self), address });
        };
        counts.refused += 1;
        // A flood must not fill the log.
        if counts.refused.is_power_of_two() {
            tracing::warn!(%peer, limit, refused_so_far = counts.refused, "refused a connection");
        }
        None
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = self.gate.counts();
        counts.open -= 1;
        match counts.by_address.get_mut(&self.address) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(counts.by_address.remove(&self.address)),
        }
    }
}

/// One subscriber has a whole /64 of IPv6.
fn subscriber(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(connections: usize, connections_per_address: Option<usize>) -> impl Fn(&str) -> Option<Pass> {
        let gate = Arc::new(Gate::new(&ServerLimits { connections, connections_per_address, ..Default::default() }));
        move |peer| gate.admit(peer.parse().unwrap())
    }

    #[test]
    fn an_address_counts_however_it_is_spelled() {
        let admit = gate(3, Some(1));
        let peers = ["192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "192.0.2.2"];
        let passes = peers.map(&admit);
        assert_eq!(passes.each_ref().map(Option::is_some), [true, false, true, false, true, false]);
        drop(passes);
        let pass = admit("192.0.2.1").unwrap();
        assert_eq!(pass.gate.counts().by_address.len(), 1);
    }

    #[test]
    fn loopback_has_no_limit_of_its_own_unless_one_is_set() {
        let admitted = |limit, peer| {
            let admit = gate(100, limit);
            (0..200).filter_map(|_| admit(peer)).collect::<Vec<_>>().len()
        };
        assert_eq!([admitted(None, "127.0.0.1"), admitted(None, "::1"), admitted(Some(2), "::1")], [100, 100, 2]);
        assert_eq!(admitted(None, "192.0.2.1"), ServerLimits::CONNECTIONS_PER_ADDRESS);
    }
}
