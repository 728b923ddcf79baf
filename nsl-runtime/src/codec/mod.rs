//! The canonical bytes of values, which hashes, snapshots and replays share.
//!
//! Counts are LEB128, an `int` is zigzag LEB128, a `float` is its eight bytes, and a collection is its length
//! and then its elements. Every value takes at least one byte, so a length can be checked against the bytes left.

mod bytes;
mod reader;
mod values;
mod writer;

use std::fmt;

pub(crate) use self::bytes::Bytes;
pub use self::reader::Reader;
pub use self::writer::Writer;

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
