//! What a node is told.

use std::net::IpAddr;
use std::time::Duration;

use super::Node;
use crate::cluster::follower::Follower;
use crate::cluster::message::Message;
use crate::cluster::{Answer, NodeId, Order, Outcome, Token};
use crate::net::ConnectionId;
use crate::raw::{Consignment, Route};

impl Node {
    /// Takes the store's answer to a request.
    pub fn answer(&mut self, token: Token, answer: Answer) {
        self.io.answers.insert(token, answer);
    }

    /// Takes the outcome of a job.
    pub fn finish(&mut self, token: Token, outcome: Outcome) {
        self.io.outcomes.insert(token, outcome.0);
    }

    /// Takes what was sent to this node, or to all. What it cannot read is dropped.
    pub fn hear(&mut self, bytes: &[u8]) {
        self.io.messages.extend(self.io.post.join(bytes));
    }

    /// Takes an order, as if it had been sent.
    pub fn obey(&mut self, order: Order) {
        self.io.messages.push_back((self.io.id, Message::Order { order }));
    }

    /// Notes a client's new connection.
    pub fn connect(&mut self, id: ConnectionId, address: Option<IpAddr>, has_datagrams: bool, now: Duration) {
        self.door.connect(id, address, has_datagrams, now);
    }

    /// Takes a client's message or datagram, which arrived at `arrived`.
    pub fn receive(&mut self, id: ConnectionId, bytes: &[u8], arrived: Duration, now: Duration) {
        self.io.now = self.io.now.max(now);
        self.door.receive(&mut self.io, &mut self.owners, id, bytes, arrived);
    }

    /// Notes that a client's connection has gone.
    pub fn disconnect(&mut self, id: ConnectionId, now: Duration) {
        self.door.disconnect(&mut self.owners, id, now);
    }

    pub(super) fn read_messages(&mut self) {
        while let Some((from, message)) = self.io.messages.pop_front() {
            self.read(from, message);
        }
    }

    fn read(&mut self, node: NodeId, message: Message) -> Option<()> {
        let now = self.io.now;
        match message {
            Message::Status { .. } if node == self.io.id => self.directory.hear_echo(now),
            Message::Status { status } => {
                // A newcomer should not have to wait to learn who runs what.
                if self.directory.member(node).is_none() {
                    self.hasten_status();
                }
                self.registry.hear_of(status.registry);
                self.directory.hear(&mut self.io, status);
            }
            Message::Order { order } => self.carry_out(order),
            Message::Cargo { from, to, receipted, consignment: bytes } => {
                let (owner, consignment) = (self.owners.get_mut(&to)?, Consignment::from_bytes(&bytes).ok()?);
                owner.catch_up_with(consignment.left_in(), now);
                owner.border.check_cargo(owner.server.world(), &consignment, receipted);
                owner.border.take_cargo((from, node), consignment, bytes.len());
            }
            Message::Receipt { to, route, next } => {
                self.owners.get_mut(&to)?.border.take_receipt(Route::from_bytes(&route).ok()?, next, now);
            }
            Message::Follow { region } => self.follow(node, region)?,
            Message::Ready { region } => self.owners.get_mut(&region)?.handover.as_mut()?.hear_ready(node),
            Message::Record { region, sequence, record } => self.followers.get_mut(&region)?.offer(sequence, &record),
        }
        Some(())
    }

    fn carry_out(&mut self, order: Order) {
        match order {
            Order::Report => {}
            Order::Move { region, to } => self.placement.explicit.wish(region, to),
            Order::Drain { is_draining } => self.is_draining = is_draining || self.stopping_since.is_some(),
        }
        self.placement.look_again();
        self.hasten_status();
    }

    fn follow(&mut self, owner: NodeId, region: u32) -> Option<()> {
        if !self.followers.contains_key(&region) {
            if self.is_draining || self.owners.contains_key(&region) || self.placement.shuns(region, self.io.now) {
                return None;
            }
            self.followers.insert(region, Follower::new(&mut self.io, self.registry.get(region)?.clone()));
            self.hasten_status();
        }
        let follower = self.followers.get_mut(&region)?;
        follower.invitation = Some((owner, self.io.now));
        follower.has_caught_up.then(|| self.io.send(owner, Message::Ready { region }))
    }
}
