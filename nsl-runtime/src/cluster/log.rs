//! Batches of any size, in a log whose every append is conditional.

use std::collections::VecDeque;

use super::format::{Unreadable, decode, encode};
use super::io::Task;
use super::{Answer, Log, NodeId, Operation};

use crate::packed::{Packed, packed};

/// One record. A batch whose writer stopped before its last piece is passed over.
struct Piece {
    /// The sequence number of the record before, by which a reader knows that it has missed none.
    previous: u64,
    /// So that no two writers' records are alike.
    writer: NodeId,
    is_first: bool,
    is_last: bool,
    bytes: Vec<u8>,
}

packed!(struct Piece { previous, writer, is_first, is_last, bytes });

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attempt {
    First,
    /// An earlier try may have landed.
    ReadBack,
    Again,
    /// Someone else has appended.
    Fenced,
}

/// Appends one batch at a time, with one record in flight: a second could slip past a takeover.
pub(super) struct Appender {
    log: Log,
    writer: NodeId,
    pub last: u64,
    pieces: VecDeque<Piece>,
    attempt: Attempt,
    /// The records that have landed, until they are taken.
    pub landed: Vec<(u64, Vec<u8>)>,
}

impl Appender {
    pub fn after(log: Log, last: u64, writer: NodeId) -> Appender {
        Appender { log, writer, last, pieces: VecDeque::new(), attempt: Attempt::First, landed: Vec::new() }
    }

    pub fn begin(&mut self, batch: &impl Packed, piece_bytes: usize) {
        let (bytes, previous, writer) = (encode(batch), self.last, self.writer);
        let count = bytes.len().div_ceil(piece_bytes);
        self.pieces.extend(bytes.chunks(piece_bytes).enumerate().map(|(index, bytes)| Piece {
            previous,
            writer,
            is_first: index == 0,
            is_last: index + 1 == count,
            bytes: bytes.to_vec(),
        }));
    }

    /// Whether the whole batch is in the log.
    pub fn is_idle(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn is_fenced(&self) -> bool {
        self.attempt == Attempt::Fenced
    }

    fn land(&mut self, sequence: u64) -> Attempt {
        self.landed.extend(self.pieces.pop_front().map(|piece| (sequence, encode(&piece))));
        self.last = sequence;
        self.pieces.front_mut().into_iter().for_each(|next| next.previous = sequence);
        Attempt::First
    }
}

impl Task for Appender {
    fn operation(&self) -> Option<Operation> {
        let (log, piece) = (self.log, self.pieces.front()?);
        match self.attempt {
            Attempt::First | Attempt::Again => {
                Some(Operation::Append { log, after: Some(self.last), record: encode(piece) })
            }
            Attempt::ReadBack => Some(Operation::Read { log, after: self.last }),
            Attempt::Fenced => None,
        }
    }

    fn take(&mut self, answer: Answer) -> bool {
        self.attempt = match (self.attempt, answer) {
            (_, Answer::Appended(sequence)) => self.land(sequence),
            (Attempt::First, Answer::Refused) => Attempt::Fenced,
            (Attempt::ReadBack, Answer::Records { records, .. }) => match (records.first(), self.pieces.front()) {
                (Some((sequence, found)), Some(piece)) if *found == encode(piece) => self.land(*sequence),
                (Some(_), _) => Attempt::Fenced,
                // That copy may be out of date, and then the condition refuses a second landing.
                (None, _) => Attempt::Again,
            },
            (Attempt::ReadBack, _) => Attempt::Again,
            _ => Attempt::ReadBack,
        };
        self.attempt != Attempt::Again
    }
}

/// Reads a log from the first record that it still has.
pub(super) struct Tail<T> {
    log: Log,
    /// The sequence number before the first record that was read, and that of the last.
    pub start: u64,
    pub last: u64,
    unfinished: Option<Vec<u8>>,
    /// Each after the sequence number of its last record, until they are taken.
    pub batches: Vec<(u64, T)>,
    /// Whether the last read came to the end.
    pub is_at_end: bool,
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    /// What it needs has been trimmed meanwhile. Starting over helps.
    Overtaken,
    Unreadable(Unreadable),
}

impl<T: Packed> Tail<T> {
    pub fn new(log: Log) -> Tail<T> {
        Tail { log, start: 0, last: 0, unfinished: None, batches: Vec::new(), is_at_end: false, trouble: None }
    }

    /// Takes a record that is in the log, and says whether it was the next or an earlier one.
    pub fn offer(&mut self, sequence: u64, record: &[u8]) -> bool {
        sequence <= self.last || self.add(sequence, record).unwrap_or_else(|error| self.fail(error))
    }

    fn add(&mut self, sequence: u64, record: &[u8]) -> Result<bool, Unreadable> {
        let piece: Piece = decode(record)?;
        if self.last == 0 {
            self.start = piece.previous;
        } else if piece.previous != self.last {
            return Ok(false);
        }
        self.last = sequence;
        if piece.is_first {
            self.unfinished = Some(piece.bytes);
        } else if let Some(bytes) = &mut self.unfinished {
            bytes.extend(piece.bytes);
        }
        if let Some(bytes) = self.unfinished.take_if(|_| piece.is_last) {
            self.batches.push((sequence, decode(&bytes)?));
        }
        Ok(true)
    }

    fn fail(&mut self, error: Unreadable) -> bool {
        self.trouble = Some(Trouble::Unreadable(error));
        false
    }
}

impl<T: Packed> Task for Tail<T> {
    fn operation(&self) -> Option<Operation> {
        self.trouble.is_none().then_some(Operation::Read { log: self.log, after: self.last })
    }

    fn take(&mut self, answer: Answer) -> bool {
        self.is_at_end = false;
        let Answer::Records { records, is_end } = answer else { return false };
        let sound = records.iter().take_while(|(sequence, record)| self.offer(*sequence, record)).count();
        if sound == 0 && !records.is_empty() {
            self.trouble.get_or_insert(Trouble::Overtaken);
        }
        self.is_at_end = is_end && sound == records.len();
        !self.is_at_end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record_of(appender: &Appender) -> Vec<u8> {
        let Some(Operation::Append { record, .. }) = appender.operation() else { panic!("it is not appending") };
        record
    }

    fn records(records: &[(u64, &Vec<u8>)]) -> Answer {
        Answer::Records { records: records.iter().map(|&(number, it)| (number, it.clone())).collect(), is_end: true }
    }

    fn appending(text: &str, last: u64, writer: u64) -> Appender {
        let mut appender = Appender::after(Log::Registry, last, NodeId(writer));
        appender.begin(&text.to_owned(), 8);
        appender
    }

    #[test]
    fn an_append_without_an_answer_is_read_back_and_never_doubled() {
        let mut appender = appending("ab", 3, 1);
        let record = record_of(&appender);
        for answer in [Answer::Failed, records(&[]), Answer::Refused] {
            appender.take(answer);
            assert!(!appender.is_idle() && !appender.is_fenced());
        }
        appender.take(records(&[(7, &record)]));
        assert_eq!((appender.is_idle(), appender.last), (true, 7));
    }

    #[test]
    fn the_same_batch_from_another_writer_is_a_takeover() {
        let (mut refused, mut overtaken) = (appending("ab", 3, 1), appending("ab", 3, 1));
        refused.take(Answer::Refused);
        overtaken.take(Answer::Failed);
        overtaken.take(records(&[(4, &record_of(&appending("ab", 3, 2)))]));
        assert!(refused.is_fenced() && overtaken.is_fenced() && overtaken.operation().is_none());
    }

    #[test]
    fn a_reader_passes_over_an_unfinished_batch_and_notices_a_gap() {
        let torn = record_of(&appending("longer than a piece", 0, 1));
        let mut next = appending("two pieces", 2, 2);
        let first = record_of(&next);
        next.take(Answer::Appended(5));
        let mut tail = Tail::<String>::new(Log::Registry);
        tail.take(records(&[(2, &torn), (5, &first), (6, &record_of(&next))]));
        assert_eq!((&tail.batches[..], tail.is_at_end), (&[(6, "two pieces".to_owned())][..], true));
        tail.take(records(&[(9, &record_of(&appending("ab", 8, 2)))]));
        assert_eq!(tail.trouble, Some(Trouble::Overtaken));
    }

    #[test]
    fn the_bytes_of_a_record_never_change() {
        assert_eq!(record_of(&appending("ab", 3, 9)), [1, 3, 9, 1, 1, 4, 1, 2, b'a', b'b']);
    }
}
