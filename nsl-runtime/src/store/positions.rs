//! A set of positions that gives them back in order, at a cost that hardly depends on how many there could be.

#[derive(Clone, Default)]
pub(super) struct Positions {
    /// A bit for each position.
    words: Vec<u64>,
    /// A bit for each word that may have any.
    summary: Vec<u64>,
    len: usize,
}

impl Positions {
    /// Makes room for the positions below `end`.
    pub fn grow(&mut self, end: usize) {
        self.words.resize(end.div_ceil(64), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Says whether it is new.
    #[inline]
    pub fn insert(&mut self, position: u32) -> bool {
        let (place, bit) = (position as usize / 64, 1 << (position % 64));
        let is_new = self.words[place] & bit == 0;
        self.words[place] |= bit;
        self.summary[place / 64] |= 1 << (place % 64);
        self.len += usize::from(is_new);
        is_new
    }

    pub fn insert_sorted(&mut self, positions: &[u32]) {
        for same_word in positions.chunk_by(|a, b| a / 64 == b / 64) {
            let place = same_word[0] as usize / 64;
            let bits = same_word.iter().fold(0_u64, |bits, position| bits | 1 << (position % 64));
            self.len += (bits & !self.words[place]).count_ones() as usize;
            self.words[place] |= bits;
            self.summary[place / 64] |= 1 << (place % 64);
        }
    }

    pub fn remove(&mut self, position: u32) {
        let (word, bit) = (&mut self.words[position as usize / 64], 1 << (position % 64));
        self.len -= usize::from(*word & bit != 0);
        *word &= !bit;
    }

    /// Moves them all to the end of a list, in order.
    pub fn drain_into(&mut self, list: &mut Vec<u32>) {
        list.reserve(std::mem::take(&mut self.len));
        for (first_place, summary) in (0..).step_by(64).zip(&mut self.summary) {
            for place in take_bits(summary).map(|bit| first_place + bit) {
                list.extend(take_bits(&mut self.words[place as usize]).map(|bit| place * 64 + bit));
            }
        }
    }
}

#[inline]
fn take_bits(word: &mut u64) -> impl Iterator<Item = u32> + use<> {
    let mut left = std::mem::take(word);
    // An iterator of known length lets `extend` check the capacity once.
    (0..left.count_ones()).map(move |_| {
        let bit = left.trailing_zeros();
        left &= left - 1;
        bit
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_come_back_once_and_in_order() {
        let (mut set, mut list) = (Positions::default(), vec![7]);
        set.grow(10_000);
        assert_eq!([9_999, 64, 0, 4_096, 64, 63].map(|it| set.insert(it)), [true, true, true, true, false, true]);
        set.insert_sorted(&[63, 65, 66, 200]);
        set.remove(4_096);
        set.remove(5);
        set.drain_into(&mut list);
        assert_eq!(list, [7, 0, 63, 64, 65, 66, 200, 9_999]);
        assert!(set.is_empty() && set.insert(64));
    }
}
