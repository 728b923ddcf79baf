//! Messages of any size, as parts that the transport takes.

use std::collections::BTreeMap;

use super::format::{decode, encode};
use super::message::Message;
use super::{Charter, NodeId};
use crate::packed::packed;

/// A message, or as much of one as the transport takes.
struct Part {
    world: u64,
    from: NodeId,
    /// The message's number among its sender's, and its length.
    serial: u64,
    length: u64,
    offset: u64,
    bytes: Vec<u8>,
}

packed!(struct Part { world, from, serial, length, offset, bytes });

/// Cuts messages into parts, and joins them again.
pub(super) struct Post {
    world: u64,
    serial: u64,
    /// The parts so far of each sender's latest long message, by offset.
    unfinished: BTreeMap<NodeId, (u64, BTreeMap<u64, Vec<u8>>)>,
}

impl Post {
    pub fn new(charter: &Charter) -> Post {
        Post { world: charter.id, serial: 0, unfinished: BTreeMap::new() }
    }

    pub fn cut(&mut self, from: NodeId, message: &Message, piece_bytes: usize) -> Vec<Vec<u8>> {
        self.serial += 1;
        let (whole, world, serial) = (encode(message), self.world, self.serial);
        let part = |(index, bytes): (usize, &[u8])| {
            let (length, offset) = (whole.len() as u64, (index * piece_bytes) as u64);
            encode(&Part { world, from, serial, length, offset, bytes: bytes.to_vec() })
        };
        whole.chunks(piece_bytes).enumerate().map(part).collect()
    }

    pub fn join(&mut self, bytes: &[u8]) -> Option<(NodeId, Message)> {
        let Part { from, serial, length, offset, mut bytes, .. } =
            decode::<Part>(bytes).ok().filter(|part| part.world == self.world)?;
        if bytes.len() as u64 != length {
            let (latest, parts) = self.unfinished.entry(from).or_default();
            if serial < *latest {
                return None;
            } else if std::mem::replace(latest, serial) != serial {
                parts.clear();
            }
            parts.insert(offset, bytes);
            if parts.values().map(|part| part.len() as u64).sum::<u64>() < length {
                return None;
            }
            bytes = Vec::from_iter(std::mem::take(parts).into_values()).concat();
        }
        Some((from, decode(&bytes).ok()?))
    }

    pub fn forget(&mut self, node: NodeId) {
        self.unfinished.remove(&node);
    }
}
