//! Snapshots in a region's log of checkpoints. Anyone may add one; it counts once a conditional append points to it.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::format::{decode, encode};
use super::io::Task;
use super::{Answer, Log, Operation};
use crate::packed::packed;

/// After this many reads to the end that bring nothing, the snapshot is taken to have been trimmed.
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
    /// The sequence number of the last part that was of use.
    last_useful: u64,
    bytes: Vec<u8>,
    fruitless_reads: u32,
}

impl Download {
    pub fn new(region: u32, pointer: Pointer) -> Download {
        let after = pointer.first.saturating_sub(1);
        Download { region, pointer, after, last_useful: after, bytes: Vec::new(), fruitless_reads: 0 }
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
        let Answer::Records { records, is_end } = answer else { return false };
        for (sequence, record) in &records {
            let part = decode::<Part>(record).ok().filter(|part| part.hash == self.pointer.hash);
            // One that is ahead is another writer's, or follows one that was lost on the way.
            let news = part.as_ref().and_then(|it| it.bytes.get(self.bytes.len().checked_sub(it.offset as usize)?..));
            if let Some(news @ [_, ..]) = news {
                self.bytes.extend(news);
                (self.last_useful, self.fruitless_reads) = (*sequence, 0);
            }
            self.after = *sequence;
        }
        if is_end || records.is_empty() {
            (self.after, self.fruitless_reads) = (self.last_useful, self.fruitless_reads + 1);
            return false;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SNAPSHOT: &[u8] = b"abcdefgh";

    /// The log has the parts of these indices. Reads give two records, and the first read of `lost` misses it.
    fn download(parts: &[usize], first: u64, mut lost: Option<u64>) -> Option<Vec<u8>> {
        let hash = xxh3_128(SNAPSHOT);
        let part = |&it: &usize| encode(&Part { hash, offset: it as u64 * 2, bytes: SNAPSHOT[it * 2..][..2].into() });
        let mut download = Download::new(0, Pointer { first, length: SNAPSHOT.len() as u64, hash });
        while let Some(Operation::Read { after, .. }) = download.operation() {
            let mut records = Vec::from_iter((1..).zip(parts.iter().map(part)).skip(after as usize).take(2));
            records.retain(|(sequence, _)| lost.take_if(|lost| lost == sequence).is_none());
            download.take(Answer::Records { records, is_end: after as usize + 2 >= parts.len() });
        }
        download.finish()
    }

    #[test]
    fn two_writers_may_mix_the_parts_of_one_snapshot() {
        assert_eq!(download(&[0, 1, 0, 2, 3, 1, 2, 3], 3, None).as_deref(), Some(SNAPSHOT));
    }

    #[test]
    fn a_part_that_a_read_misses_is_read_again_and_one_that_has_gone_ends_the_download() {
        assert_eq!(download(&[0, 1, 2, 3], 1, Some(2)).as_deref(), Some(SNAPSHOT));
        assert_eq!(download(&[0, 2, 3], 1, None), None);
    }
}
