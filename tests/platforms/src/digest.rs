//! A short stand-in for many bytes.

use std::fmt;

/// FNV-1a. It takes one byte at a time and shares no code with the runtime, so it cannot hide a fault there.
pub struct Digest {
    length: u64,
    state: u64,
}

impl Digest {
    pub fn of<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> Digest {
        let mut digest = Digest { length: 0, state: 0xcbf2_9ce4_8422_2325 };
        for part in parts {
            for &byte in part.as_ref() {
                digest.length += 1;
                digest.state = (digest.state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        digest
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x} ({} bytes)", self.state, self.length)
    }
}
