//! The contents of sections. This is the only module that knows of bincode.

use bincode::config::{self, Config};
use bincode::{BorrowDecode, Encode};

use crate::codec::Malformed;

/// The most that one value may take.
const VALUE_LIMIT_BYTES: usize = 1 << 30;

fn configuration() -> impl Config {
    config::standard().with_limit::<VALUE_LIMIT_BYTES>()
}

pub(super) fn pack(value: impl Encode) -> Vec<u8> {
    bincode::encode_to_vec(value, configuration()).expect("plain values encode into memory")
}

/// Takes back all of what [`pack`] gave.
pub(super) fn unpack<'a, T: Borrowed<'a>>(bytes: &'a [u8]) -> Result<T, Malformed> {
    let mut from = Unpacker(bytes);
    let value = from.take()?;
    from.finish().map(|()| value)
}

/// A type that decodes without allocating. bincode makes room for a `Vec` or a `String` before it has seen the
/// bytes, so lists are taken one element at a time.
pub(super) trait Borrowed<'a>: BorrowDecode<'a, ()> + Copy {}

impl<'a, T: BorrowDecode<'a, ()> + Copy> Borrowed<'a> for T {}

/// Takes values from the front of what [`pack`] gave. A tuple is its parts, and a list its length and elements.
pub(super) struct Unpacker<'a>(pub &'a [u8]);

impl<'a> Unpacker<'a> {
    pub fn take<T: Borrowed<'a>>(&mut self) -> Result<T, Malformed> {
        let decoded = bincode::borrow_decode_from_slice(self.0, configuration());
        let (value, length) = decoded.map_err(|_| Malformed("a section that cannot be read"))?;
        self.0 = &self.0[length..];
        Ok(value)
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.0.is_empty() { Ok(()) } else { Err(Malformed("bytes after the end of a section")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_never_change() {
        assert_eq!(pack((250_u64, 251_u32, -2_i64, true)), [250, 251, 251, 0, 3, 1]);
        assert_eq!(pack(u64::MAX), [253, 255, 255, 255, 255, 255, 255, 255, 255]);
        assert_eq!(pack(vec![("é", Some(7_u8)), ("", None)]), [2, 2, 0xc3, 0xa9, 1, 7, 0, 0]);
    }

    #[test]
    fn forged_lengths_and_trailing_bytes_are_refused() {
        assert_eq!(unpack(&pack("ab")), Ok("ab"));
        for length in [3, 1 << 29, 1 << 40, u64::MAX] {
            assert!(unpack::<&str>(&[&pack(length)[..], b"ab"].concat()).is_err());
        }
        assert_eq!(unpack::<&str>(&[1, b'a', 0]), Err(Malformed("bytes after the end of a section")));
    }
}
