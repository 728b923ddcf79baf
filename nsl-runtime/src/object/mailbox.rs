//! The messages that wait for one object.

use super::queues::Queues;
use crate::cache::{Rows, prefetch};
use crate::record::Parcel;

/// A message, after a number that grows with each arrival.
pub(crate) type Letter = (u64, Parcel);

/// So few messages are searched faster than they are kept apart by type.
const MOST_IN_A_ROW: usize = 16;

#[derive(Debug)]
pub(crate) enum Mailbox {
    /// In order of arrival.
    Row(Vec<Letter>),
    /// It has been long, and is likely to be again.
    ByType(Box<Queues>),
}

impl Mailbox {
    #[inline]
    pub fn len(&self) -> u32 {
        match self {
            Mailbox::Row(letters) => letters.len() as u32,
            Mailbox::ByType(queues) => queues.len(),
        }
    }

    #[inline]
    pub fn prefetch_letters(&self) {
        if let Mailbox::Row(letters) = self {
            prefetch(letters.as_slice());
        }
    }

    /// Asks for the place of the next message.
    #[inline]
    pub fn prefetch_end(&self) {
        if let Mailbox::Row(letters) = self {
            Rows::of(letters).prefetch(letters.len());
        }
    }

    /// How many messages of one type are waiting.
    pub fn count_of(&self, number: u16) -> usize {
        match self {
            Mailbox::Row(letters) => letters.iter().filter(|(_, message)| message.number() == number).count(),
            Mailbox::ByType(queues) => queues.count_of(number),
        }
    }

    pub fn holds_any(&self, numbers: &[u16]) -> bool {
        numbers.iter().any(|&number| self.count_of(number) > 0)
    }

    #[inline]
    pub fn push(&mut self, message: Parcel) {
        match self {
            Mailbox::Row(letters) if letters.len() < letters.capacity() => {
                letters.push((letters.last().map_or(0, |(arrival, _)| arrival + 1), message));
            }
            _ => self.grow_and_push(message),
        }
    }

    #[inline(never)]
    fn grow_and_push(&mut self, message: Parcel) {
        self.make_room();
        match self {
            Mailbox::Row(_) => self.push(message),
            Mailbox::ByType(queues) => queues.push(message),
        }
    }

    fn make_room(&mut self) {
        match self {
            Mailbox::Row(letters) if letters.len() < letters.capacity() => {}
            Mailbox::Row(letters) if letters.len() < MOST_IN_A_ROW => letters.reserve_exact(letters.len().max(1)),
            Mailbox::Row(letters) => *self = Mailbox::ByType(Box::new(Queues::of(std::mem::take(letters)))),
            Mailbox::ByType(_) => {}
        }
    }

    /// Undoes the last [`Mailbox::take`].
    pub fn put_back(&mut self, letter: Letter) {
        self.make_room();
        match self {
            Mailbox::Row(letters) => letters.insert(letters.partition_point(|other| other.0 < letter.0), letter),
            Mailbox::ByType(queues) => queues.put_back(letter),
        }
    }

    /// Undoes the last [`Mailbox::push`], which was of this type.
    pub fn unpush(&mut self, number: u16) {
        match self {
            Mailbox::Row(letters) => drop(letters.pop()),
            Mailbox::ByType(queues) => queues.unpush(number),
        }
    }

    /// Takes the first message that has one of these types.
    #[inline]
    pub fn take(&mut self, numbers: &[u16]) -> Option<Letter> {
        match self {
            Mailbox::Row(letters) => {
                let place = letters.iter().position(|(_, message)| numbers.iter().any(|&it| it == message.number()))?;
                if place + 1 == letters.len() { letters.pop() } else { Some(letters.remove(place)) }
            }
            Mailbox::ByType(queues) => queues.take(numbers),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        match self {
            Mailbox::Row(letters) => letters.clear(),
            Mailbox::ByType(_) => *self = Mailbox::default(),
        }
    }

    /// In order of arrival. After [`Mailbox::clear`], they can be put back last to first.
    pub fn letters(&self) -> Vec<&Letter> {
        let mut all = match self {
            Mailbox::Row(letters) => Vec::from_iter(letters),
            Mailbox::ByType(queues) => Vec::from_iter(queues.letters()),
        };
        all.sort_by_key(|(arrival, _)| arrival);
        all
    }

    /// The messages in order of arrival.
    pub fn in_order(&self) -> impl ExactSizeIterator<Item = &Parcel> {
        self.letters().into_iter().map(|(_, message)| message)
    }
}

impl Default for Mailbox {
    fn default() -> Mailbox {
        Mailbox::Row(Vec::new())
    }
}

impl Clone for Mailbox {
    /// Queues that have been drained are left behind.
    fn clone(&self) -> Mailbox {
        match self {
            _ if self.len() == 0 => Mailbox::default(),
            Mailbox::Row(letters) => Mailbox::Row(letters.clone()),
            Mailbox::ByType(queues) => Mailbox::ByType(queues.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;
    use crate::record::{BadArgument, MissingKey, NotReady};

    enum Change {
        Pushed(u16),
        Took(Letter),
    }

    fn numbers(mailbox: &Mailbox) -> Vec<u16> {
        mailbox.in_order().map(Parcel::number).collect()
    }

    #[test]
    fn it_acts_as_one_queue_at_any_length_and_every_change_can_be_undone() {
        let messages = [Parcel::new(BadArgument {}), Parcel::new(MissingKey {}), Parcel::new(NotReady {})];
        for seed in 0..200 {
            let mut stream = Stream::from_seed(seed);
            let mut below = |bound| stream.int(bound).unwrap() as usize;
            let (mut mailbox, mut model, mut log) = (Mailbox::default(), Vec::new(), Vec::new());
            for _ in 0..150 {
                let (before, mut changes) = (model.clone(), Vec::new());
                match below(100) {
                    0..60 => {
                        let message = &messages[below(3)];
                        mailbox.push(message.clone());
                        model.push(message.number());
                        changes.push(Change::Pushed(message.number()));
                    }
                    60..90 => {
                        let wanted = [0, 1].map(|_| messages[below(3)].number());
                        let place = model.iter().position(|number| wanted.contains(number));
                        assert_eq!(mailbox.holds_any(&wanted), place.is_some());
                        let letter = mailbox.take(&wanted);
                        assert_eq!(letter.as_ref().map(|it| it.1.number()), place.map(|place| model.remove(place)));
                        changes.extend(letter.map(Change::Took));
                    }
                    90 => {
                        changes.extend(mailbox.letters().into_iter().cloned().map(Change::Took));
                        mailbox.clear();
                        model.clear();
                    }
                    _ => {
                        log.pop().into_iter().for_each(|entry| model = undo(&mut mailbox, entry));
                        continue;
                    }
                }
                assert_eq!((numbers(&mailbox), mailbox.len() as usize), (model.clone(), model.len()));
                log.push((before, changes));
            }
            log.into_iter().rev().for_each(|entry| drop(undo(&mut mailbox, entry)));
        }
    }

    fn undo(mailbox: &mut Mailbox, (before, changes): (Vec<u16>, Vec<Change>)) -> Vec<u16> {
        for change in changes.into_iter().rev() {
            match change {
                Change::Pushed(number) => mailbox.unpush(number),
                Change::Took(letter) => mailbox.put_back(letter),
            }
        }
        assert_eq!(numbers(mailbox), before);
        before
    }
}
