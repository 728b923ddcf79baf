//! Takes a frame's letters out of the lanes, in order of sender and then of sending.

use crate::exec::Lane;
use crate::id::Ref;
use crate::record::Parcel;

/// Only buffers.
#[derive(Default)]
pub(super) struct Sorter {
    /// Each with its lane, and its place among the senders there.
    senders: Vec<(Ref, u32, u32)>,
    keys: Vec<u64>,
}

impl Sorter {
    /// Gives each letter to `deliver`, after its sender and receiver.
    #[inline]
    pub fn take_letters(&mut self, lanes: &mut [Lane], mut deliver: impl FnMut(Ref, Ref, Parcel)) {
        self.senders.clear();
        for (number, lane) in (0..).zip(&*lanes) {
            self.senders.extend((0..lane.senders.len()).map(|place| (lane.senders[place].0, number, place as u32)));
        }
        for index in in_object_order(&self.senders, &mut self.keys) {
            let (sender, number, place) = self.senders[index];
            let lane = &mut lanes[number as usize];
            let letters = lane.letters_of(place as usize);
            for (to, message) in &mut lane.letters[letters] {
                deliver(sender, *to, message.take().expect("a letter has one sender"));
            }
        }
        for lane in lanes {
            lane.senders.clear();
            lane.letters.clear();
        }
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
