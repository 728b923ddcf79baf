//! A client's inputs, from when they are submitted until the server has applied them.

use std::collections::VecDeque;
use std::fmt;

use crate::id::Ref;
use crate::net::wire::StampedInput;
use crate::net::{DATAGRAM_BYTES, INPUT_WINDOW};
use crate::record::Parcel;

/// More than a report takes besides its inputs, and an input besides its record.
const OVERHEAD_BYTES: usize = 40;

/// Why an input was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubmitError {
    /// The client has not joined yet, or is out for good.
    NoSession,
    /// The record is not an `input`.
    NotAnInput,
    /// It takes more bytes than the server allows.
    TooLarge {
        /// What the server allows.
        limit: u64,
    },
    /// Too many earlier inputs are yet to be applied.
    Backlog,
}

impl fmt::Display for SubmitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SubmitError::NoSession => write!(out, "the client is not in a game"),
            SubmitError::NotAnInput => write!(out, "only an `input` can be submitted"),
            SubmitError::TooLarge { limit } => {
                write!(out, "the input takes more than the server's limit of {limit} bytes")
            }
            SubmitError::Backlog => write!(out, "{INPUT_WINDOW} inputs are waiting for the server already"),
        }
    }
}

impl std::error::Error for SubmitError {}

#[derive(Default)]
pub(super) struct Outbox {
    /// Their frames never fall.
    waiting: VecDeque<(StampedInput, Parcel)>,
    /// The number of the first within the session.
    first: u64,
    /// How many of them are on the present connection's stream.
    sent: usize,
}

impl Outbox {
    pub fn starting_at(first: u64) -> Outbox {
        Outbox { first, ..Outbox::default() }
    }

    pub fn push(&mut self, frame: u64, to: Ref, input: Parcel, limit: u64) -> Result<(), SubmitError> {
        let record = input.to_bytes();
        if record.len() as u64 > limit {
            return Err(SubmitError::TooLarge { limit });
        }
        if self.waiting.len() == INPUT_WINDOW {
            return Err(SubmitError::Backlog);
        }
        let frame = self.waiting.back().map_or(frame, |(last, _)| frame.max(last.frame));
        self.waiting.push_back((StampedInput { frame, to, record }, input));
        Ok(())
    }

    /// Forgets the inputs that the server has applied, and gives their number.
    pub fn confirm(&mut self, applied: u64) -> u64 {
        let count = applied.min(self.waiting.len() as u64) as usize;
        self.waiting.drain(..count);
        (self.first, self.sent) = (self.first.wrapping_add(applied), self.sent.saturating_sub(count));
        count as u64
    }

    /// On a new connection, to a server that has applied this many of the session's inputs.
    pub fn resume(&mut self, applied: u64) -> u64 {
        self.sent = 0;
        let count = applied.wrapping_sub(self.first);
        self.first = applied;
        // A server that has lost its last frames has applied fewer than it once said, and none of these.
        if count > self.waiting.len() as u64 {
            return 0;
        }
        self.waiting.drain(..count as usize);
        count
    }

    /// Whether any that was sent is yet to be applied.
    pub fn has_unconfirmed(&self) -> bool {
        self.sent > 0
    }

    /// Moves the inputs for frames up to `due` to `frame`, for a server that has gone back in time.
    pub fn bring_forward(&mut self, due: u64, frame: u64) {
        for (input, _) in self.waiting.iter_mut().take_while(|(input, _)| input.frame <= due) {
            input.frame = input.frame.min(frame);
        }
    }

    /// The frame of the earliest.
    pub fn oldest_frame(&self) -> Option<u64> {
        self.waiting.front().map(|(input, _)| input.frame)
    }

    /// Those to apply in a predicted frame. One that is late is expected in the first that is not confirmed.
    pub fn due_in(&self, frame: u64, confirmed: u64) -> impl Iterator<Item = (Ref, &Parcel)> {
        let due = self.waiting.iter().filter(move |(input, _)| input.frame.max(confirmed + 1) == frame);
        due.map(|(input, record)| (input.to, record))
    }

    /// The next input for the stream, with its number, unless it is for a frame after `horizon`.
    pub fn next_to_send(&mut self, horizon: u64) -> Option<(u64, StampedInput)> {
        let (input, _) = self.waiting.get(self.sent).filter(|(input, _)| input.frame <= horizon)?;
        self.sent += 1;
        Some((self.first.wrapping_add(self.sent as u64 - 1), input.clone()))
    }

    /// As many of those that were sent as fit a datagram, with the number of the first.
    pub fn repeats(&self) -> (u64, Vec<StampedInput>) {
        let mut bytes = OVERHEAD_BYTES;
        let fitting = self.waiting.iter().take(self.sent).map(|(input, _)| input).take_while(|input| {
            bytes += input.record.len() + OVERHEAD_BYTES;
            bytes <= DATAGRAM_BYTES
        });
        (self.first, fitting.cloned().collect())
    }
}
