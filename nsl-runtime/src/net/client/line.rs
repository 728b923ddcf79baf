//! A client's present connection: what has arrived on it, and what is to be sent.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::ClientStats;
use crate::codec::{Malformed, count_bytes};
use crate::net::wire::{ToClient, ToServer, Welcome};
use crate::net::{Goodbye, Packet};

/// A datagram that is further ahead of the stream than this is not kept.
const MOST_AHEAD_FRAMES: u64 = 1024;

#[derive(Default)]
pub(super) struct Line {
    pub has_datagrams: bool,
    pub opened: Duration,
    pub last_heard: Duration,
    /// It waits here until its first update has come, so that the host never sees an empty world.
    pub welcome: Option<Box<Welcome>>,
    is_welcomed: bool,
    /// The updates that are yet to be taken. All three count frames from that of the welcome.
    inbox: BTreeMap<u64, Vec<u8>>,
    streamed: u64,
    taken: u64,
    pub packets: VecDeque<Packet>,
}

impl Line {
    pub fn open(has_datagrams: bool, now: Duration) -> Line {
        Line { has_datagrams, opened: now, last_heard: now, ..Line::default() }
    }

    /// Gives a goodbye, if that is what the bytes are.
    pub fn receive(
        &mut self,
        bytes: &[u8],
        now: Duration,
        stats: &mut ClientStats,
    ) -> Result<Option<Goodbye>, Malformed> {
        let message = ToClient::read(bytes)?;
        self.last_heard = self.last_heard.max(now);
        stats.bytes_in += if let ToClient::Repeats(_) = message { bytes.len() as u64 } else { framed_bytes(bytes) };
        match message {
            ToClient::Goodbye(goodbye) => return Ok(Some(goodbye)),
            ToClient::Welcome(welcome) if !self.is_welcomed => (self.welcome, self.is_welcomed) = (Some(welcome), true),
            ToClient::Update(update) if self.is_welcomed => {
                self.streamed += 1;
                self.keep(self.streamed, update);
            }
            ToClient::Repeats(updates) => updates.into_iter().for_each(|(frame, update)| self.keep(frame, update)),
            ToClient::Welcome(_) | ToClient::Update(_) => return Err(Malformed("messages out of order")),
        }
        Ok(None)
    }

    pub fn has_update(&self) -> bool {
        self.is_welcomed && self.inbox.contains_key(&(self.taken + 1))
    }

    pub fn take_update(&mut self) -> Option<Vec<u8>> {
        let update = self.has_update().then(|| self.inbox.remove(&(self.taken + 1)))??;
        self.taken += 1;
        Some(update)
    }

    /// Forgets what has arrived, since it cannot be trusted.
    pub fn discard(&mut self) {
        self.inbox.clear();
        self.welcome = None;
    }

    pub fn send(&mut self, message: &ToServer, stats: &mut ClientStats) {
        let bytes = message.to_bytes();
        stats.bytes_out += framed_bytes(&bytes);
        self.packets.push_back(Packet::Message(bytes));
    }

    pub fn send_datagram(&mut self, message: &ToServer, stats: &mut ClientStats) {
        let bytes = message.to_bytes();
        stats.bytes_out += bytes.len() as u64;
        self.packets.push_back(Packet::Datagram(bytes));
    }

    fn keep(&mut self, frame: u64, update: &[u8]) {
        if (self.taken + 1..=self.streamed + MOST_AHEAD_FRAMES).contains(&frame) {
            self.inbox.entry(frame).or_insert_with(|| update.to_vec());
        }
    }
}

fn framed_bytes(message: &[u8]) -> u64 {
    (count_bytes(message.len() as u64) + message.len()) as u64
}
