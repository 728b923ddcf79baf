//! Counts a server's connections, in all and by address, and how often each address connects.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::limits::ServerLimits;

pub struct Gate {
    most: usize,
    most_per_address: Option<usize>,
    most_per_second: Option<u32>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    open: usize,
    by_address: HashMap<IpAddr, usize>,
    /// By address, when all its connections so far will have been earned.
    settled: HashMap<IpAddr, Instant>,
    /// How many of those were left when the past ones were last removed.
    unsettled: usize,
    refused: u64,
}

impl Counts {
    /// Counts a new connection, unless it comes too soon after a burst.
    fn has_earned(&mut self, address: IpAddr, per_second: u32, burst: usize, now: Instant) -> bool {
        if self.settled.len() > 2 * self.unsettled {
            self.settled.retain(|_, settled| *settled > now);
            self.unsettled = self.settled.len();
        }
        let (cost, settled) = (Duration::from_secs(1) / per_second.max(1), self.settled.entry(address).or_insert(now));
        let owed = settled.saturating_duration_since(now) + cost;
        let has_earned = owed <= cost * per_second.max(burst.try_into().unwrap_or(u32::MAX));
        if has_earned {
            *settled = now + owed;
        }
        has_earned
    }
}

/// A connection's place, from before its handshake until this is dropped.
pub struct Pass {
    gate: Arc<Gate>,
    address: IpAddr,
}

impl Gate {
    pub fn new(limits: &ServerLimits) -> Gate {
        Gate {
            most: limits.connections,
            most_per_address: limits.connections_per_address,
            most_per_second: limits.connections_per_second,
            counts: Mutex::default(),
        }
    }

    pub(super) fn admit(self: &Arc<Gate>, peer: IpAddr, now: Instant) -> Option<Pass> {
        let address = subscriber(peer);
        let is_remote = !peer.to_canonical().is_loopback();
        let at_once = self.most_per_address.or(is_remote.then_some(ServerLimits::CONNECTIONS_PER_ADDRESS));
        let per_second = self.most_per_second.or(is_remote.then_some(ServerLimits::CONNECTIONS_PER_SECOND));
        let mut counts = self.counts();
        let limit = if counts.open >= self.most {
            "connections"
        } else if counts.by_address.get(&address).copied().unwrap_or(0) >= at_once.unwrap_or(usize::MAX) {
            "connections per address"
        } else if per_second.is_some_and(|rate| !counts.has_earned(address, rate, at_once.unwrap_or(0), now)) {
            "connection rate"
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
        move |peer| gate.admit(peer.parse().unwrap(), Instant::now())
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
    fn an_address_that_keeps_connecting_gets_a_burst_and_then_its_rate() {
        let (usual, start) = (Arc::new(Gate::new(&ServerLimits::default())), Instant::now());
        let admitted = |gate: &Arc<Gate>, peer: &str, milliseconds| {
            let now = start + Duration::from_millis(milliseconds);
            (0..200).filter_map(|_| gate.admit(peer.parse().unwrap(), now)).count()
        };
        assert_eq!([0, 0, 500, 60_000].map(|time| admitted(&usual, "192.0.2.1", time)), [64, 0, 10, 64]);
        assert_eq!(["192.0.2.2", "::1"].map(|peer| admitted(&usual, peer, 60_000)), [64, 200]);
        (0..100).for_each(|host| _ = admitted(&usual, &format!("198.51.100.{host}"), 100_000 + 10_000 * host));
        assert!(usual.counts().settled.len() < 10);

        let strict = Arc::new(Gate::new(&ServerLimits { connections_per_second: Some(3), ..Default::default() }));
        assert_eq!([0, 1000].map(|time| admitted(&strict, "::1", time)), [3, 3]);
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
