//! A stream of bits, lowest first, and numbers whose size is told against the usual one.

use crate::codec::{Malformed, unzigzag, zigzag};

/// A size that is further from the usual one than this takes its place at once.
const LEAP: u8 = 4;

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    pending: u128,
    filled: u32,
}

#[derive(Default)]
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    pending: u128,
    filled: u32,
}

/// How many bits the numbers in one place usually have. It follows their median.
#[derive(Clone, Copy, Default)]
pub(super) struct Size(u8);

pub(super) fn size_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

fn mask(count: u32) -> u128 {
    (1 << count) - 1
}

impl Size {
    fn follow(&mut self, size: u8) {
        self.0 = if size.abs_diff(self.0) > LEAP { size } else { size.clamp(self.0.saturating_sub(1), self.0 + 1) };
    }
}

impl BitWriter {
    pub fn with_capacity(bytes: usize) -> BitWriter {
        BitWriter { bytes: Vec::with_capacity(bytes), ..BitWriter::default() }
    }

    /// The lowest `count` bits.
    pub fn bits(&mut self, bits: u64, count: u32) {
        self.pending |= (u128::from(bits) & mask(count)) << self.filled;
        self.filled += count;
        if self.filled >= u64::BITS {
            self.bytes.extend_from_slice(&(self.pending as u64).to_le_bytes());
            (self.pending, self.filled) = (self.pending >> u64::BITS, self.filled - u64::BITS);
        }
    }

    /// Gives `is_set` back.
    pub fn flag(&mut self, is_set: bool) -> bool {
        self.bits(is_set.into(), 1);
        is_set
    }

    /// One bit if it is the same as `last`, and otherwise `count` more.
    pub fn choice(&mut self, choice: u8, count: u32, last: &mut u8) {
        if self.flag(std::mem::replace(last, choice) != choice) {
            self.bits(choice.into(), count);
        }
    }

    /// How far its size is from the usual one, in Elias's gamma code, and then its bits below the highest.
    pub fn number(&mut self, number: u64, usual: &mut Size) {
        let size = size_of(number);
        let code = zigzag(i64::from(size) - i64::from(usual.0)) + 1;
        let zeros = code.ilog2();
        self.bits((code << 1 | 1) << zeros, 2 * zeros + 1);
        self.bits(number, size.saturating_sub(1));
        usual.follow(size as u8);
    }

    pub fn signed(&mut self, number: i64, usual: &mut Size) {
        self.number(zigzag(number), usual);
    }

    pub fn whole_bytes(&self) -> usize {
        self.bytes.len() + self.filled as usize / 8
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..self.filled.div_ceil(8) as usize]);
        self.bytes
    }
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> BitReader<'a> {
        BitReader { bytes, ..BitReader::default() }
    }

    pub fn bits(&mut self, count: u32) -> Result<u64, Malformed> {
        while self.filled < count {
            let &byte = self.bytes.split_off_first().ok_or(Malformed("an early end"))?;
            (self.pending, self.filled) = (self.pending | u128::from(byte) << self.filled, self.filled + 8);
        }
        let bits = (self.pending & mask(count)) as u64;
        (self.pending, self.filled) = (self.pending >> count, self.filled - count);
        Ok(bits)
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        self.bits(1).map(|bit| bit == 1)
    }

    pub fn choice(&mut self, count: u32, last: &mut u8) -> Result<u8, Malformed> {
        if self.flag()? {
            *last = self.bits(count)? as u8;
        }
        Ok(*last)
    }

    pub fn number(&mut self, usual: &mut Size) -> Result<u64, Malformed> {
        const IMPOSSIBLE: Malformed = Malformed("a number of an impossible size");
        let mut zeros = 0;
        while !self.flag()? {
            zeros = Some(zeros + 1).filter(|&zeros| zeros < 8).ok_or(IMPOSSIBLE)?;
        }
        let size = i64::from(usual.0) + unzigzag((1 << zeros | self.bits(zeros)?) - 1);
        let size = u32::try_from(size).ok().filter(|&size| size <= u64::BITS).ok_or(IMPOSSIBLE)?;
        usual.follow(size as u8);
        size.checked_sub(1).map_or(Ok(0), |below| Ok(1 << below | self.bits(below)?))
    }

    pub fn signed(&mut self, usual: &mut Size) -> Result<i64, Malformed> {
        self.number(usual).map(unzigzag)
    }

    pub fn bits_left(&self) -> u64 {
        8 * self.bytes.len() as u64 + u64::from(self.filled)
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.bytes.is_empty() && self.pending == 0 { Ok(()) } else { Err(Malformed("bits after its end")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_for(numbers: &[u64]) -> usize {
        let (mut out, mut usual) = (BitWriter::default(), Size::default());
        numbers.iter().for_each(|&number| out.number(number, &mut usual));
        let bytes = out.finish();
        let (mut from, mut usual) = (BitReader::new(&bytes), Size::default());
        numbers.iter().for_each(|&number| assert_eq!(from.number(&mut usual), Ok(number)));
        assert_eq!(from.finish(), Ok(()));
        bytes.len()
    }

    #[test]
    fn a_number_of_any_size_follows_one_of_any_other() {
        let edges = Vec::from_iter((0..64).flat_map(|bit| [1 << bit, u64::MAX >> bit]).chain([0]));
        bytes_for(&Vec::from_iter(edges.iter().flat_map(|&a| edges.iter().flat_map(move |&b| [a, b]))));
    }

    #[test]
    fn a_number_of_the_usual_size_takes_only_its_own_bits() {
        assert_eq!(bytes_for(&[0; 80]), 10);
        assert_eq!(bytes_for(&[0xf234_5678; 101]), bytes_for(&[0xf234_5678]) + 400);
    }

    #[test]
    fn impossible_sizes_and_loose_ends_are_refused() {
        for bytes in [&[][..], &[0; 40], &[0b010], &[0x80, 0xfe, 0xff], &[0x40, 0x1f]] {
            assert!(BitReader::new(bytes).number(&mut Size::default()).is_err(), "{bytes:?}");
        }
        let mut from = BitReader::new(&[0b11]);
        assert!(from.flag().unwrap() && from.finish().is_err());
    }
}
