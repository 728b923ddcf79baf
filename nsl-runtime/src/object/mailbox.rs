//! The messages that wait for one object.

use std::collections::VecDeque;

use crate::record::Parcel;

/// A message, after the number of its arrival.
pub(crate) type Letter = (u64, Parcel);

/// One queue for each type, so that taking a message never searches past those of other types.
#[derive(Debug, Default)]
pub(crate) struct Mailbox(Option<Box<Queues>>);

#[derive(Clone, Debug, Default)]
struct Queues {
    by_type: Vec<Queue>,
    waiting: u32,
    /// More arrived than the limit allows, so the owner faults when it next runs.
    overflowed: bool,
    /// Counts arrivals, which gives the order across queues.
    arrivals: u64,
}

#[derive(Clone, Debug)]
struct Queue {
    number: u16,
    messages: VecDeque<Letter>,
}

/// A drained queue that is larger than this gives its memory back.
const KEPT_CAPACITY: usize = 64;

impl Mailbox {
    #[inline]
    pub fn len(&self) -> u32 {
        self.0.as_ref().map_or(0, |queues| queues.waiting)
    }

    #[inline]
    pub fn overflowed(&self) -> bool {
        self.0.as_ref().is_some_and(|queues| queues.overflowed)
    }

    pub fn set_overflowed(&mut self, overflowed: bool) {
        self.0.get_or_insert_default().overflowed = overflowed;
    }

    /// How many messages of one type are waiting.
    pub fn count_of(&self, number: u16) -> usize {
        self.queues().iter().find(|queue| queue.number == number).map_or(0, |queue| queue.messages.len())
    }

    pub fn holds_any(&self, numbers: &[u16]) -> bool {
        self.queues().iter().any(|queue| !queue.messages.is_empty() && numbers.contains(&queue.number))
    }

    pub fn push(&mut self, message: Parcel) {
        let queues = self.0.get_or_insert_default();
        let arrival = queues.arrivals;
        queues.make_room(arrival, message.number()).push_back((arrival, message));
    }

    /// Undoes the last [`Mailbox::take`].
    pub fn put_back(&mut self, (arrival, message): Letter) {
        self.0.get_or_insert_default().make_room(arrival, message.number()).push_front((arrival, message));
    }

    /// Takes every message, in an order in which they can be put back last to first.
    pub fn into_letters(self) -> impl Iterator<Item = Letter> {
        self.0.into_iter().flat_map(|queues| queues.by_type).flat_map(|queue| queue.messages)
    }

    /// Undoes the last [`Mailbox::push`], which was of this type.
    pub fn unpush(&mut self, number: u16) {
        let queues = self.0.as_mut().expect("a message was pushed");
        let queue = queues.by_type.iter_mut().find(|queue| queue.number == number).expect("its queue was made");
        queue.messages.pop_back();
        queues.waiting -= 1;
    }

    /// Takes the first message that has one of these types.
    pub fn take(&mut self, numbers: &[u16]) -> Option<Letter> {
        let queues = self.0.as_mut().filter(|queues| queues.waiting > 0)?;
        let wanted = queues.by_type.iter_mut().filter(|queue| numbers.contains(&queue.number));
        let heads = wanted.filter_map(|queue| Some((queue.messages.front()?.0, &mut queue.messages)));
        let (_, messages) = heads.min_by_key(|&(arrival, _)| arrival)?;
        let letter = messages.pop_front()?;
        if messages.is_empty() && messages.capacity() > KEPT_CAPACITY {
            messages.shrink_to(KEPT_CAPACITY);
        }
        queues.waiting -= 1;
        Some(letter)
    }

    /// The messages in order of arrival.
    pub fn in_order(&self) -> impl ExactSizeIterator<Item = &Parcel> {
        let mut all: Vec<_> = self.queues().iter().flat_map(|queue| &queue.messages).collect();
        all.sort_by_key(|(arrival, _)| arrival);
        all.into_iter().map(|(_, message)| message)
    }

    fn queues(&self) -> &[Queue] {
        self.0.as_ref().map_or(&[], |queues| &queues.by_type)
    }
}

impl Clone for Mailbox {
    /// Queues that have been drained are left behind.
    fn clone(&self) -> Mailbox {
        Mailbox(self.0.as_ref().filter(|queues| queues.waiting > 0 || queues.overflowed).cloned())
    }
}

impl Queues {
    /// Counts a message that is about to be added, and gives its queue.
    fn make_room(&mut self, arrival: u64, number: u16) -> &mut VecDeque<Letter> {
        self.arrivals = self.arrivals.max(arrival + 1);
        self.waiting += 1;
        let place = self.by_type.iter().position(|queue| queue.number == number).unwrap_or_else(|| {
            self.by_type.reserve_exact(1);
            self.by_type.push(Queue { number, messages: VecDeque::with_capacity(1) });
            self.by_type.len() - 1
        });
        &mut self.by_type[place].messages
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{BadArgument, MissingKey, NotReady, Record};

    fn numbers(mailbox: &Mailbox) -> Vec<u16> {
        mailbox.in_order().map(Parcel::number).collect()
    }

    #[test]
    fn order_of_arrival_holds_across_types() {
        let (a, b, c) = (BadArgument::NUMBER, MissingKey::NUMBER, NotReady::NUMBER);
        let mut mailbox = Mailbox::default();
        for _ in 0..2 {
            mailbox.push(Parcel::new(BadArgument {}));
            mailbox.push(Parcel::new(MissingKey {}));
            mailbox.push(Parcel::new(NotReady {}));
        }
        assert_eq!(mailbox.take(&[c, b]).map(|(_, message)| message.number()), Some(b));
        assert_eq!(mailbox.take(&[b, c]).map(|(_, message)| message.number()), Some(c));
        mailbox.unpush(c);
        assert_eq!(numbers(&mailbox), [a, a, b]);
        assert!(mailbox.holds_any(&[b]) && !mailbox.holds_any(&[c]) && mailbox.take(&[c]).is_none());
        assert_eq!(mailbox.len(), 3);

        let mut restored = Mailbox::default();
        Vec::from_iter(mailbox.into_letters()).into_iter().rev().for_each(|letter| restored.put_back(letter));
        restored.push(Parcel::new(NotReady {}));
        assert_eq!(numbers(&restored), [a, a, b, c]);
    }
}
