//! Takes a frame's letters out of the lanes, in order of sender and then of sending.

use crate::cache::{GROUP, prefetch};
use crate::exec::Lane;
use crate::id::Ref;
use crate::record::Parcel;

/// Only buffers.
#[derive(Default)]
pub(super) struct Sorter {
    /// Each with its lane, and its place among the senders there.
    senders: Vec<(Ref, u32, u32)>,
    keys: Vec<u64>,
    order: Vec<Place>,
}

/// Where a letter is.
#[derive(Clone, Copy)]
struct Place {
    lane: u32,
    sender: u32,
    letter: usize,
}

/// The letters that are yet to be taken. They come in groups, so that their receivers can be asked for together.
pub(super) struct Sorted<'a> {
    lanes: &'a mut [Lane],
    order: &'a [Place],
}

impl Sorter {
    pub fn sort<'a>(&'a mut self, lanes: &'a mut [Lane]) -> Sorted<'a> {
        self.senders.clear();
        for (number, lane) in (0..).zip(&*lanes) {
            self.senders.extend((0..lane.senders.len()).map(|place| (lane.senders[place].0, number, place as u32)));
        }
        self.order.clear();
        for index in in_object_order(&self.senders, &mut self.keys) {
            let (_, lane, sender) = self.senders[index];
            for letter in lanes[lane as usize].letters_of(sender as usize) {
                self.order.push(Place { lane, sender, letter });
            }
        }
        Sorted { lanes, order: &self.order }
    }
}

impl Sorted<'_> {
    /// Shows the receivers of the next group, and says whether there is one. If not, the lanes have no letters left.
    #[inline]
    pub fn show_next_group(&mut self, show: impl FnOnce(Receivers<'_>)) -> bool {
        let mut groups = self.order.chunks(GROUP);
        let Some(group) = groups.next() else {
            self.lanes.iter_mut().for_each(Lane::clear_letters);
            return false;
        };
        for place in groups.next().unwrap_or_default() {
            prefetch(&self.lanes[place.lane as usize].letters[place.letter]);
        }
        show(Receivers { lanes: self.lanes, places: group.iter() });
        true
    }

    /// Gives each letter of that group to `deliver`, after its sender and receiver.
    #[inline]
    pub fn take_group(&mut self, mut deliver: impl FnMut(Ref, Ref, Parcel)) {
        for place in self.order.split_off(..self.order.len().min(GROUP)).unwrap_or_default() {
            let lane = &mut self.lanes[place.lane as usize];
            let (to, message) = &mut lane.letters[place.letter];
            deliver(lane.senders[place.sender as usize].0, *to, message.take().expect("a letter has one sender"));
        }
    }
}

pub(super) struct Receivers<'a> {
    lanes: &'a [Lane],
    places: std::slice::Iter<'a, Place>,
}

impl Iterator for Receivers<'_> {
    type Item = Ref;

    #[inline]
    fn next(&mut self) -> Option<Ref> {
        self.places.next().map(|place| self.lanes[place.lane as usize].letters[place.letter].0)
    }
}

/// The indices of the senders. Each is sorted as one word, below the leading bits of its identifier, since comparing
/// whole identifiers takes several times as long.
fn in_object_order<'a>(senders: &[(Ref, u32, u32)], keys: &'a mut Vec<u64>) -> impl Iterator<Item = usize> + use<'a> {
    let width = |number: u64| u64::BITS - number.leading_zeros();
    let births = || senders.iter().map(|(id, ..)| id.seniority().0);
    let (first, last) = births().fold((u64::MAX, 0), |(first, last), birth| (first.min(birth), last.max(birth)));
    let common_bits = births().fold(1 << 63, |differing, birth| differing | (birth - first)).trailing_zeros();
    let index_bits = width(senders.len() as u64);
    let excess_bits = (width(last.saturating_sub(first) >> common_bits) + u16::BITS + index_bits).saturating_sub(64);
    keys.clear();
    keys.extend(senders.iter().enumerate().map(|(index, (id, ..))| {
        let (birth, family) = id.seniority();
        let rank = u128::from((birth - first) >> common_bits) << u16::BITS | u128::from(family);
        ((rank >> excess_bits) as u64) << index_bits | index as u64
    }));
    keys.sort_unstable();
    let index = move |key: u64| (key & ((1 << index_bits) - 1)) as usize;
    for ties in keys.chunk_by_mut(|a, b| (a ^ b) >> index_bits == 0).filter(|ties| ties.len() > 1) {
        ties.sort_unstable_by_key(|&key| senders[index(key)].0);
    }
    keys.iter().map(move |&key| index(key))
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;
    use crate::id::{Family, HOMES, LAST_FRAME};

    #[test]
    fn senders_come_in_object_order_however_far_apart_their_births_are() {
        let mut stream = Stream::from_seed(1);
        let mut below = |bound: u64| stream.int(bound as i64).unwrap() as u64;
        for (count, frames, homes) in [(0, 1, 1), (1, 9, 1), (900, 1, 1), (900, 9, 3), (900, LAST_FRAME, HOMES.into())]
        {
            let senders = Vec::from_iter((0..count).map(|ordinal| {
                let parent = Family::of(Ref::NULL, 0).child(below(40) as usize, 0);
                (Family::of(parent, below(frames)).at_home(below(homes) as u32).child(count - ordinal, 0), 0, 0)
            }));
            let sorted = Vec::from_iter(in_object_order(&senders, &mut Vec::new()).map(|index| senders[index].0));
            assert!(sorted.len() == count && sorted.is_sorted_by(|a, b| a < b));
        }
    }
}
