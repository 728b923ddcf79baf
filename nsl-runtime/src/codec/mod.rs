//! The canonical bytes of values, which hashes, snapshots and replays share.
//!
//! Counts are LEB128, an `int` is zigzag LEB128, a `float` is its eight bytes, and a collection is its length
//! and then its elements. Every value takes at least one byte, so a length can be checked against the bytes left.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use nsl_std::{Array, Float, Map, Printer, Str, Value, Vec2, Vec3};

use crate::client::Client;
use crate::id::Ref;

/// Something with canonical bytes.
pub trait Data: Sized {
    /// Appends the bytes.
    fn write(&self, out: &mut Writer);

    /// Takes back what [`Data::write`] gave.
    fn read(from: &mut Reader<'_>) -> Result<Self, Malformed>;
}

/// Bytes that no world wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub(crate) &'static str);

impl Malformed {
    /// A number that stands for no enum member or resume point.
    #[doc(hidden)]
    pub const UNKNOWN_VARIANT: Malformed = Malformed("an unknown enum member or resume point");
}

impl fmt::Display for Malformed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the data has {}", self.0)
    }
}

impl std::error::Error for Malformed {}

/// Collects canonical bytes.
#[derive(Debug, Default)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
}

impl Writer {
    /// Takes a small record or object without growing.
    pub(crate) fn with_room() -> Writer {
        Writer { bytes: Vec::with_capacity(128) }
    }

    /// Writes a length or the number of a variant.
    pub fn count(&mut self, mut count: u64) {
        while count >= 0x80 {
            self.bytes.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.bytes.push(count as u8);
    }

    /// Writes bytes after their length.
    pub(crate) fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes the number of a variant, and what it holds.
    pub(crate) fn variant(&mut self, number: u64, contents: &impl Data) {
        self.count(number);
        contents.write(self);
    }

    pub(crate) fn word(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    pub(crate) fn sequence<T>(&mut self, items: impl ExactSizeIterator<Item = T>, write: impl Fn(T, &mut Writer)) {
        self.count(items.len() as u64);
        items.for_each(|item| write(item, self));
    }
}

/// Takes canonical bytes apart, trusting none of them.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// How many more suspended calls may nest.
    depth_left: u32,
    /// Gives a reference the hint of where its object is stored.
    locate: &'a dyn Fn(Ref) -> Ref,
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

pub(crate) fn to_bytes(value: &impl Data) -> Vec<u8> {
    let mut out = Writer::with_room();
    value.write(&mut out);
    out.bytes
}

/// For a value that takes all the bytes, and whose references need no hints.
pub(crate) fn from_bytes<T: Data>(bytes: &[u8]) -> Result<T, Malformed> {
    let mut from = Reader::plain(bytes);
    let value = T::read(&mut from)?;
    from.finish().map(|()| value)
}

impl Data for bool {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    fn read(from: &mut Reader<'_>) -> Result<bool, Malformed> {
        match from.array()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            _ => Err(Malformed("a bool that is neither true nor false")),
        }
    }
}

/// Makes a small count of a number that is near 0, on either side.
pub(crate) fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

pub(crate) fn unzigzag(count: u64) -> i64 {
    (count >> 1) as i64 ^ -((count & 1) as i64)
}

/// How many bytes a count takes.
pub(crate) fn count_bytes(count: u64) -> usize {
    count.max(1).ilog2() as usize / 7 + 1
}

impl Data for i64 {
    fn write(&self, out: &mut Writer) {
        out.count(zigzag(*self));
    }

    fn read(from: &mut Reader<'_>) -> Result<i64, Malformed> {
        from.count().map(unzigzag)
    }
}

impl Data for Float {
    fn write(&self, out: &mut Writer) {
        out.word(self.to_bits() as u64);
    }

    fn read(from: &mut Reader<'_>) -> Result<Float, Malformed> {
        from.word().map(|bits| Float::from_bits(bits as i64))
    }
}

impl Data for Vec2 {
    fn write(&self, out: &mut Writer) {
        [self.x, self.y].iter().for_each(|part| part.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec2, Malformed> {
        Ok(Vec2::new(Data::read(from)?, Data::read(from)?))
    }
}

impl Data for Vec3 {
    fn write(&self, out: &mut Writer) {
        [self.x, self.y, self.z].iter().for_each(|part| part.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec3, Malformed> {
        Ok(Vec3::new(Data::read(from)?, Data::read(from)?, Data::read(from)?))
    }
}

impl Data for Str {
    fn write(&self, out: &mut Writer) {
        out.blob(self.as_bytes());
    }

    fn read(from: &mut Reader<'_>) -> Result<Str, Malformed> {
        str::from_utf8(from.blob()?).map(Str::from).map_err(|_| Malformed("text that is not UTF-8"))
    }
}

impl<T: Value + Data> Data for Array<T> {
    fn write(&self, out: &mut Writer) {
        out.sequence(self.as_slice().iter(), T::write);
    }

    fn read(from: &mut Reader<'_>) -> Result<Array<T>, Malformed> {
        from.sequence(T::read).map(Array::from)
    }
}

impl<K: Value + Data, V: Value + Data> Data for Map<K, V> {
    fn write(&self, out: &mut Writer) {
        out.count(self.length() as u64);
        for (key, value) in self.iter() {
            key.write(out);
            value.write(out);
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Map<K, V>, Malformed> {
        Ok(from.sequence(|from| Ok((K::read(from)?, V::read(from)?)))?.into_iter().collect())
    }
}

impl Data for Ref {
    fn write(&self, out: &mut Writer) {
        (!self.is_null()).write(out);
        if !self.is_null() {
            out.bytes.extend_from_slice(&self.to_bytes());
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Ref, Malformed> {
        if !bool::read(from)? {
            return Ok(Ref::NULL);
        }
        let id = Ref::from_bytes(from.array()?);
        if id.is_null() { Err(Malformed("a reference without an identifier")) } else { Ok((from.locate)(id)) }
    }
}

impl Data for Client {
    fn write(&self, out: &mut Writer) {
        self.0.is_some().write(out);
        self.0.iter().for_each(|name| name.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Client, Malformed> {
        bool::read(from)?.then(|| Str::read(from)).transpose().map(Client)
    }
}

/// Canonical bytes inside others, to be read when their type is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(Arc<[u8]>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Bytes {
        Bytes(bytes.into())
    }
}

impl From<Writer> for Bytes {
    fn from(written: Writer) -> Bytes {
        written.bytes.into()
    }
}

impl Value for Bytes {
    const FLAT: bool = false;

    fn show(&self, out: &mut Printer<'_>) {
        out.text(&format!("{} bytes", self.len()));
    }
}

impl Data for Bytes {
    fn write(&self, out: &mut Writer) {
        out.blob(self);
    }

    fn read(from: &mut Reader<'_>) -> Result<Bytes, Malformed> {
        from.blob().map(|bytes| Bytes(bytes.into()))
    }
}

impl Data for u64 {
    fn write(&self, out: &mut Writer) {
        out.count(*self);
    }

    fn read(from: &mut Reader<'_>) -> Result<u64, Malformed> {
        from.count()
    }
}

/// It takes no bytes, so it is never a whole element of a list.
impl Data for () {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut Reader<'_>) -> Result<(), Malformed> {
        Ok(())
    }
}

impl<A: Data, B: Data> Data for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(from: &mut Reader<'_>) -> Result<(A, B), Malformed> {
        Ok((A::read(from)?, B::read(from)?))
    }
}

impl<T: Data> Data for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.sequence(self.iter(), T::write);
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec<T>, Malformed> {
        from.sequence(T::read)
    }
}

#[cfg(test)]
mod tests {
    use super::{from_bytes as read, to_bytes as bytes, *};

    #[test]
    fn the_bytes_never_change() {
        assert_eq!(bytes(&Array::from([0, -1, 1, 64_i64])), [4, 0, 1, 2, 0x80, 1]);
        assert_eq!(bytes(&Float::ONE), [0, 0, 0, 0, 1, 0, 0, 0]);
        assert_eq!(bytes(&Map::from_iter([(Str::from("é"), true)])), [1, 2, 0xc3, 0xa9, 1]);
        assert_eq!((bytes(&Ref::NULL), bytes(&Client::NULL)), (vec![0], vec![0]));
    }

    #[test]
    fn ints_read_back_at_every_size() {
        for value in (0..64).flat_map(|bit| [1_i64 << bit, (1_i64 << bit).wrapping_sub(1), -1 << bit]) {
            assert_eq!(read(&bytes(&value)), Ok(value));
        }
    }

    #[test]
    fn forged_bytes_are_refused() {
        assert_eq!(read::<Array<i64>>(&[0xff, 0xff, 0xff, 0x7f, 0]), Err(Malformed("a length that runs past its end")));
        assert_eq!(read::<i64>(&[0xff; 10]), Err(Malformed("a number that is too large")));
        assert_eq!(read::<Str>(&[1, 0xff]), Err(Malformed("text that is not UTF-8")));
        assert_eq!(read::<Float>(&[0; 7]), Err(Malformed("an early end")));
        assert_eq!(read::<bool>(&[1, 1]), Err(Malformed("bytes after its end")));
    }
}
