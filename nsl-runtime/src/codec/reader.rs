//! Reads counts, words and lists.

use super::{Data, Malformed};
use crate::id::Ref;

/// Takes canonical bytes apart, trusting none of them.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// How many more suspended calls may nest.
    depth_left: u32,
    /// Gives a reference the hint of where its object is stored.
    pub(super) locate: &'a dyn Fn(Ref) -> Ref,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], max_depth: u32, locate: &'a dyn Fn(Ref) -> Ref) -> Reader<'a> {
        Reader { bytes, depth_left: max_depth, locate }
    }

    /// For bytes without suspended calls, whose references need no hints.
    pub(crate) fn plain(bytes: &'a [u8]) -> Reader<'a> {
        Reader::new(bytes, 0, &std::convert::identity)
    }

    /// Reads a length or the number of a variant.
    pub fn count(&mut self) -> Result<u64, Malformed> {
        let mut count = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            let bits = u64::from(byte & 0x7f);
            if bits << shift >> shift != bits {
                break;
            }
            count |= bits << shift;
            if byte < 0x80 {
                return Ok(count);
            }
        }
        Err(Malformed("a number that is too large"))
    }

    pub(crate) fn length(&mut self) -> Result<usize, Malformed> {
        let length = usize::try_from(self.count()?).ok().filter(|&length| length <= self.bytes.len());
        length.ok_or(Malformed("a length that runs past its end"))
    }

    pub(crate) fn number(&mut self) -> Result<u16, Malformed> {
        u16::try_from(self.count()?).map_err(|_| Malformed("an unknown record"))
    }

    pub(crate) fn word(&mut self) -> Result<u64, Malformed> {
        self.array().map(u64::from_le_bytes)
    }

    pub(crate) fn sequence<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        (0..self.length()?).map(|_| read(self)).collect()
    }

    /// Reads a suspended call inside another.
    pub(crate) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Malformed>) -> Result<T, Malformed> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Malformed("calls nested past the limit"))?;
        let call = read(self);
        self.depth_left += 1;
        call
    }

    pub(crate) fn bytes(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        self.bytes.split_off(..length).ok_or(Malformed("an early end"))
    }

    pub(crate) fn blob(&mut self) -> Result<&'a [u8], Malformed> {
        self.length().and_then(|length| self.bytes(length))
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.blob()?).map_err(|_| Malformed("text that is not UTF-8"))
    }

    pub(crate) fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Option<T>, Malformed> {
        bool::read(self)?.then(|| read(self)).transpose()
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bytes
    }

    pub(crate) fn finish(self) -> Result<(), Malformed> {
        if self.bytes.is_empty() { Ok(()) } else { Err(Malformed("bytes after its end")) }
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (taken, rest) = self.bytes.split_first_chunk().ok_or(Malformed("an early end"))?;
        self.bytes = rest;
        Ok(*taken)
    }
}
