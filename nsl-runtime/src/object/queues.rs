//! A long mailbox: one queue for each type, so that taking a message never searches past those of other types.

use std::collections::VecDeque;

use super::Letter;
use crate::record::Parcel;

#[derive(Clone, Debug, Default)]
pub(crate) struct Queues {
    by_type: Vec<Queue>,
    waiting: u32,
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

impl Queues {
    /// The letters are in order of arrival.
    pub fn of(letters: Vec<Letter>) -> Queues {
        let mut queues = Queues::default();
        letters.into_iter().for_each(|letter| queues.make_room(letter.0, letter.1.number()).push_back(letter));
        queues
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.waiting
    }

    pub fn count_of(&self, number: u16) -> usize {
        self.by_type.iter().find(|queue| queue.number == number).map_or(0, |queue| queue.messages.len())
    }

    pub fn push(&mut self, message: Parcel) {
        let arrival = self.arrivals;
        self.make_room(arrival, message.number()).push_back((arrival, message));
    }

    pub fn put_back(&mut self, letter: Letter) {
        self.make_room(letter.0, letter.1.number()).push_front(letter);
    }

    pub fn unpush(&mut self, number: u16) {
        let queue = self.by_type.iter_mut().find(|queue| queue.number == number).expect("its queue was made");
        queue.messages.pop_back();
        self.waiting -= 1;
    }

    pub fn take(&mut self, numbers: &[u16]) -> Option<Letter> {
        let wanted = self.by_type.iter_mut().filter(|queue| numbers.contains(&queue.number));
        let heads = wanted.filter_map(|queue| Some((queue.messages.front()?.0, &mut queue.messages)));
        let (_, messages) = heads.min_by_key(|&(arrival, _)| arrival)?;
        let letter = messages.pop_front()?;
        if messages.is_empty() && messages.capacity() > KEPT_CAPACITY {
            messages.shrink_to(KEPT_CAPACITY);
        }
        self.waiting -= 1;
        Some(letter)
    }

    /// Type by type.
    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.by_type.iter().flat_map(|queue| &queue.messages)
    }

    /// Counts a message that is about to be added, and gives its queue.
    fn make_room(&mut self, arrival: u64, number: u16) -> &mut VecDeque<Letter> {
        self.arrivals = self.arrivals.max(arrival + 1);
        self.waiting += 1;
        let place = self.by_type.iter().position(|queue| queue.number == number).unwrap_or_else(|| {
            self.by_type.push(Queue { number, messages: VecDeque::new() });
            self.by_type.len() - 1
        });
        &mut self.by_type[place].messages
    }
}
