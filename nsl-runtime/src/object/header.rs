//! The state of an object besides its fields and its suspended calls.

use nsl_std::Stream;

use super::Mailbox;
use crate::record::{Answer, Record};

/// The wake frame of an object that no timer will wake.
pub(crate) const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub stream: Stream,
    /// The frame in which it runs next, unless mail wakes it sooner.
    pub wake: u64,
    pub heed: Heed,
    pub mailbox: Mailbox,
}

/// A header without its messages. The history notes those that are taken, since a mailbox can be long.
#[derive(Clone, Copy)]
pub(crate) struct SavedHeader {
    stream: Stream,
    wake: u64,
    heed: Heed,
    overflowed: bool,
}

impl Header {
    #[inline]
    pub fn save(&self) -> SavedHeader {
        SavedHeader { stream: self.stream, wake: self.wake, heed: self.heed, overflowed: self.mailbox.overflowed() }
    }

    pub fn restore(&mut self, SavedHeader { stream, wake, heed, overflowed }: SavedHeader) {
        (self.stream, self.wake, self.heed) = (stream, wake, heed);
        if overflowed {
            self.mailbox.set_overflowed(true);
        }
    }
}

impl Default for Header {
    fn default() -> Header {
        Header { stream: Stream::default(), wake: NEVER, heed: Heed::NOTHING, mailbox: Mailbox::default() }
    }
}

/// Which messages end a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heed(u32);

impl Heed {
    pub(crate) const NOTHING: Heed = Heed(u32::MAX);

    /// Every message.
    pub const ANYTHING: Heed = Heed(u32::MAX - 1);

    /// What ends an `await`.
    pub(crate) const ANSWER: Heed = Heed(u32::MAX - 2);

    /// The types with this place among the program's wait lists.
    pub const fn list(place: u32) -> Heed {
        Heed(place)
    }

    /// The numbers of the types, if it names any.
    #[inline]
    pub(crate) fn types<'a>(self, wait_lists: &[&'a [u16]]) -> &'a [u16] {
        let built_in: &[u16] = if self == Heed::ANSWER { &[Answer::NUMBER] } else { &[] };
        wait_lists.get(self.0 as usize).copied().unwrap_or(built_in)
    }

    #[inline]
    pub(crate) fn covers(self, number: u16, wait_lists: &[&[u16]]) -> bool {
        self == Heed::ANYTHING || self.types(wait_lists).contains(&number)
    }
}
