//! The version that leads all that nodes store and send. docs/formats.md describes the rest.

use std::fmt;

use crate::codec::Malformed;
use crate::packed::Packed;

/// The first byte of all that nodes store and send.
pub const FORMAT_VERSION: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unreadable {
    Newer(u8),
    Damaged(Malformed),
}

pub(super) fn encode(value: &impl Packed) -> Vec<u8> {
    value.to_bytes_after(FORMAT_VERSION)
}

pub(super) fn decode<T: Packed>(bytes: &[u8]) -> Result<T, Unreadable> {
    match bytes.split_first() {
        Some((&FORMAT_VERSION, rest)) => T::unpack_all(rest).map_err(Unreadable::Damaged),
        Some((&newer, _)) if newer > FORMAT_VERSION => Err(Unreadable::Newer(newer)),
        _ => Err(Unreadable::Damaged(Malformed("an impossible version"))),
    }
}

/// Goes on from the name of a log.
impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unreadable::Newer(version) => {
                write!(out, "has a newer format (version {version}, not {FORMAT_VERSION}); upgrade nslc")
            }
            Unreadable::Damaged(malformed) => write!(out, "is damaged: {malformed}"),
        }
    }
}
