//! Snapshots in a region's log of checkpoints. Anyone may add one; it counts once a conditional append points to it.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::io::Task;
use super::log::{decode, encode};
use super::{Answer, Log, Operation};
use crate::packed::packed;

/// After this many reads in a row that bring nothing, the snapshot is taken to have been trimmed.
const FRUITLESS_READS: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pointer {
    /// The sequence number of its first part.
    pub first: u64,
    pub length: u64,
    hash: u128,
}

/// One record. Those of two writers may be mixed, and any may come twice.
struct Part {
    hash: u128,
    offset: u64,
    bytes: Vec<u8>,
}

packed!(struct Pointer { first, length, hash });
packed!(struct Part { hash, offset, bytes });

pub(super) struct Upload {
    region: u32,
    snapshot: Arc<Vec<u8>>,
    pointer: Pointer,
    offset: usize,
    piece_bytes: usize,
}

impl Upload {
    pub fn new(region: u32, snapshot: Arc<Vec<u8>>, piece_bytes: usize) -> Upload {
        let pointer = Pointer { first: 0, length: snapshot.len() as u64, hash: xxh3_128(&snapshot) };
        Upload { region, snapshot, pointer, offset: 0, piece_bytes }
    }

    /// Once all of it is stored.
    pub fn pointer(&self) -> Option<Pointer> {
        (self.offset >= self.snapshot.len()).then_some(self.pointer)
    }
}

impl Task for Upload {
    fn operation(&self) -> Option<Operation> {
        let bytes = self.snapshot.get(self.offset..)?.chunks(self.piece_bytes).next()?.to_vec();
        let record = encode(&Part { hash: self.pointer.hash, offset: self.offset as u64, bytes });
        Some(Operation::Append { log: Log::Checkpoints(self.region), after: None, record })
    }

    fn take(&mut self, answer: Answer) -> bool {
        let Answer::Appended(sequence) = answer else { return false };
        if self.offset == 0 {
            self.pointer.first = sequence;
        }
        self.offset += self.piece_bytes;
        true
    }
}

pub(super) struct Download {
    region: u32,
    pointer: Pointer,
    after: u64,
    bytes: Vec<u8>,
    fruitless_reads: u32,
}

impl Download {
    pub fn new(region: u32, pointer: Pointer) -> Download {
        Download { region, pointer, after: pointer.first.saturating_sub(1), bytes: Vec::new(), fruitless_reads: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.bytes.len() as u64 >= self.pointer.length || self.fruitless_reads >= FRUITLESS_READS
    }

    /// The snapshot, unless a part of it has gone.
    pub fn finish(self) -> Option<Vec<u8>> {
        (xxh3_128(&self.bytes) == self.pointer.hash).then_some(self.bytes)
    }
}

impl Task for Download {
    fn operation(&self) -> Option<Operation> {
        (!self.is_over()).then_some(Operation::Read { log: Log::Checkpoints(self.region), after: self.after })
    }

    fn take(&mut self, answer: Answer) -> bool {
        let Answer::Records { records, .. } = answer else { return false };
        let length = self.bytes.len();
        for (sequence, record) in &records {
            match decode::<Part>(record).ok().filter(|part| part.hash == self.pointer.hash) {
                // One was lost on the way, so the next read begins there.
                Some(part) if part.offset > self.bytes.len() as u64 => break,
                Some(part) => self.bytes.extend(part.bytes.iter().skip(self.bytes.len() - part.offset as usize)),
                None => {}
            }
            self.after = *sequence;
        }
        let is_fruitful = self.bytes.len() > length;
        self.fruitless_reads = if is_fruitful { 0 } else { self.fruitless_reads + 1 };
        is_fruitful
    }
}
