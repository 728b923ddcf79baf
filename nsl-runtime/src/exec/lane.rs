//! What a batch of objects leaves for the end of the frame.

use std::ops::Range;

use super::births::{Birth, Nursery};
use super::{Migration, ReadLog, Stall};
use crate::id::Ref;
use crate::input::Input;
use crate::object::Letter;
use crate::output::Output;
use crate::record::Parcel;
use crate::scene::canvas::Canvas;

/// Lanes are reused from frame to frame, and aligned so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Lane {
    /// The class of the objects that ran.
    pub class: u16,
    /// The steps that they took.
    pub steps: u64,
    /// The positions of those that run again in the next frame, in order.
    pub continuing: Vec<u32>,
    /// The positions of those that wake in a later frame, each with that frame.
    pub sleeping: Vec<(u32, u64)>,
    /// The slots of those that have ended.
    pub ended: Vec<u32>,
    /// The slots of those whose mailbox overflowed: they did not run, and are yet to be reported.
    pub overflowed: Vec<u32>,
    /// Each is taken when it is delivered.
    pub letters: Vec<(Ref, Option<Parcel>)>,
    /// Who sent the letters, each with the place of its first.
    pub senders: Vec<(Ref, usize)>,
    /// If there is a history, the messages that left their mailboxes, each with its owner's slot.
    pub taken: Option<Vec<(u32, Letter)>>,
    pub births: Vec<Birth>,
    /// The newborn objects, by class.
    pub nursery: Vec<Option<Nursery>>,
    /// Watcher and watched.
    pub watches: Vec<(Ref, Ref)>,
    pub migrations: Vec<Migration>,
    pub outputs: Vec<Output>,
    /// What running objects asked for on behalf of players.
    pub requests: Vec<(Ref, Input)>,
    pub reads: ReadLog,
    /// On a client, the objects that held still, in the order in which they ran.
    pub stalls: Vec<Stall>,
    /// Set while a viewer draws.
    pub canvas: Option<Box<Canvas>>,
}

impl Lane {
    pub fn clear_letters(&mut self) {
        self.senders.clear();
        self.letters.clear();
    }

    /// The places of the letters of the sender at this place.
    #[inline]
    pub fn letters_of(&self, sender: usize) -> Range<usize> {
        self.senders[sender].1..self.senders.get(sender + 1).map_or(self.letters.len(), |&(_, first)| first)
    }
}
