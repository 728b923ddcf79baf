//! On a client, the mail of a frame whose senders it does not run.

use std::collections::{BTreeMap, VecDeque};

use crate::id::Ref;
use crate::record::Parcel;
use crate::store::{Origin, Post};

#[derive(Default)]
pub(crate) struct Foreign {
    letters: BTreeMap<Ref, Waiting>,
    /// Objects that have ended, each with a watcher.
    pub notices: Vec<(Ref, Ref)>,
}

#[derive(Default)]
struct Waiting {
    /// Each after how many of the letters that the client sends this receiver itself.
    letters: VecDeque<(u64, Parcel)>,
    own_delivered: u64,
}

impl Foreign {
    pub fn add_letter(&mut self, to: Ref, after_own: u64, message: Parcel) {
        self.letters.entry(to).or_default().letters.push_back((after_own, message));
    }

    /// Delivers what comes before the next letter that the client sends `to` itself.
    #[inline]
    pub(super) fn deliver_ahead_of_own(&mut self, to: Ref, post: &mut Post<'_>) {
        let Some(Waiting { letters, own_delivered }) = self.letters.get_mut(&to) else { return };
        while let Some((_, message)) = letters.pop_front_if(|(after_own, _)| after_own <= own_delivered) {
            post.deliver_if_received(to, message, Origin::Outside);
        }
        *own_delivered += 1;
    }

    pub(super) fn deliver_rest(&mut self, post: &mut Post<'_>) {
        while let Some((to, Waiting { letters, .. })) = self.letters.pop_first() {
            letters.into_iter().for_each(|(_, message)| post.deliver_if_received(to, message, Origin::Outside));
        }
    }
}
