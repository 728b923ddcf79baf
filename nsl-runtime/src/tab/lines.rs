//! A tab's connections, with the weather between them and its client.

use std::collections::VecDeque;
use std::time::Duration;

use super::Order;
use super::weather::{Delay, Weather};
use crate::net::{ConnectionId, Dialler, Packet, is_datagram};

pub(super) enum Arrival {
    Bytes(Vec<u8>),
    /// With the cause, if the connection never opened.
    End(Option<String>),
}

pub(super) struct Lines {
    pub weather: Weather,
    pub orders: VecDeque<Order>,
    pub now: Duration,
    incoming: Delay<(ConnectionId, Arrival)>,
    outgoing: Delay<Order>,
    dialled: u64,
}

impl Lines {
    pub fn new(seed: u64) -> Lines {
        Lines {
            weather: Weather::calm(seed),
            orders: VecDeque::new(),
            now: Duration::ZERO,
            incoming: Delay::default(),
            outgoing: Delay::default(),
            dialled: 0,
        }
    }

    pub fn take(&mut self, connection: ConnectionId, arrival: Arrival, time: Duration) {
        let is_datagram = matches!(&arrival, Arrival::Bytes(bytes) if is_datagram(bytes));
        self.incoming.push(is_datagram, (connection, arrival), &mut self.weather, time);
    }

    pub fn next_arrival(&mut self) -> Option<(Duration, (ConnectionId, Arrival))> {
        self.incoming.pop(self.now)
    }

    /// Orders the packets that are due to be sent, or all of them.
    pub fn release(&mut self, is_urgent: bool) {
        while let Some((_, order)) = self.outgoing.pop(if is_urgent { Duration::MAX } else { self.now }) {
            self.orders.push_back(order);
        }
    }
}

impl Dialler for Lines {
    fn dial(&mut self, address: &str) -> ConnectionId {
        self.dialled += 1;
        self.orders.push_back(Order::Dial(ConnectionId(self.dialled), address.into()));
        ConnectionId(self.dialled)
    }

    fn send(&mut self, connection: ConnectionId, packet: Packet) {
        let is_datagram = matches!(packet, Packet::Datagram(_));
        self.outgoing.push(is_datagram, Order::Send(connection, packet), &mut self.weather, self.now);
    }
}
