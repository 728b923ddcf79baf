//! The state of an object besides its fields and its suspended calls.

use nsl_std::Stream;

use super::Mailbox;
use crate::id::Ref;
use crate::record::{Answer, Record};

/// The wake frame of an object that no timer will wake.
pub(crate) const NEVER: u64 = u64::MAX;

/// It fills one cache line.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    /// While `is_heritage`, this is a [`Heritage`].
    stream: Stream,
    is_heritage: bool,
    /// The frame in which it runs next, unless mail wakes it sooner.
    pub wake: u64,
    pub heed: Heed,
    /// More messages arrived than the limit allows, so it faults when it next runs.
    pub overflowed: bool,
    pub mailbox: Mailbox,
}

/// What a newborn's random stream follows from. Most objects never draw, so it is worked out only on demand.
#[derive(Clone, Copy)]
pub(crate) struct Heritage {
    pub parent_key: [u64; 2],
    pub ordinal: u64,
}

/// A header without its messages. The history notes those that are taken, since a mailbox can be long.
#[derive(Clone, Copy)]
pub(crate) struct SavedHeader {
    stream: Stream,
    is_heritage: bool,
    wake: u64,
    heed: Heed,
    overflowed: bool,
}

impl Header {
    pub fn with_stream(stream: Stream) -> Header {
        Header {
            stream,
            is_heritage: false,
            wake: NEVER,
            heed: Heed::NOTHING,
            overflowed: false,
            mailbox: Mailbox::default(),
        }
    }

    /// Gives the header of a vacant slot to a newborn.
    #[inline]
    pub fn inherit(&mut self, Heritage { parent_key, ordinal }: Heritage, wake: u64) {
        (self.stream, self.is_heritage, self.wake) = (Stream::from_parts(parent_key, ordinal), true, wake);
    }

    /// Stops the object for good. A short mailbox keeps its memory, for the next object in the slot.
    #[inline]
    pub fn halt(&mut self) {
        (self.wake, self.heed, self.overflowed) = (NEVER, Heed::NOTHING, false);
        self.mailbox.clear();
    }

    /// The random stream of its object, which is `owner`.
    pub fn stream(&self, owner: Ref) -> Stream {
        if self.is_heritage { self.stream.child(owner.birth_frame(), self.stream.draws()) } else { self.stream }
    }

    #[inline]
    pub fn stream_mut(&mut self, owner: Ref) -> &mut Stream {
        if self.is_heritage {
            (self.stream, self.is_heritage) = (self.stream(owner), false);
        }
        &mut self.stream
    }

    #[inline]
    pub fn save(&self) -> SavedHeader {
        let Header { stream, is_heritage, wake, heed, overflowed, mailbox: _ } = *self;
        SavedHeader { stream, is_heritage, wake, heed, overflowed }
    }

    #[inline]
    pub fn restore(&mut self, SavedHeader { stream, is_heritage, wake, heed, overflowed }: SavedHeader) {
        (self.stream, self.is_heritage) = (stream, is_heritage);
        (self.wake, self.heed, self.overflowed) = (wake, heed, overflowed);
    }
}

impl Default for Header {
    fn default() -> Header {
        Header::with_stream(Stream::default())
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
