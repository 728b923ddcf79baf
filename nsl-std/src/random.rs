//! Random streams. Their numbers never change between releases.

use std::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher24};

use crate::Float;
use crate::error::{Error, fail};

// Each use of the hash starts with a word of its own, so that no result of one reveals a result of another.
const SEED: u64 = u64::from_le_bytes(*b"nsl.seed");
const CHILD: u64 = u64::from_le_bytes(*b"nsl.kids");
const DRAW: u64 = u64::from_le_bytes(*b"nsl.draw");

/// The 128-bit SipHash-2-4 of `words`, each as eight little-endian bytes.
///
/// Streams use first words whose bytes start with `nsl.`. Other uses of a stream's key must start differently.
#[inline]
pub fn keyed_hash(key: [u64; 2], words: &[u64]) -> u128 {
    let mut hasher = SipHasher24::new_with_keys(key[0], key[1]);
    for word in words {
        hasher.write(&word.to_le_bytes());
    }
    let hash = hasher.finish128();
    u128::from(hash.h2) << 64 | u128::from(hash.h1)
}

/// A source of random numbers: draw number i is a one-way function of the key and i.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream {
    key: [u64; 2],
    draws: u64,
}

impl Stream {
    /// The stream from which all others of a world descend.
    pub fn from_seed(seed: u64) -> Stream {
        Stream::from_hash(keyed_hash([0, 0], &[SEED, seed]))
    }

    /// The stream with this key, after this many draws.
    #[inline]
    pub const fn from_parts(key: [u64; 2], draws: u64) -> Stream {
        Stream { key, draws }
    }

    /// The key.
    #[inline]
    pub const fn key(&self) -> [u64; 2] {
        self.key
    }

    /// How many numbers have been drawn.
    #[inline]
    pub const fn draws(&self) -> u64 {
        self.draws
    }

    /// A new stream that depends on this one's key but not on its draws, and reveals neither.
    pub fn child(&self, birth_frame: u64, ordinal: u64) -> Stream {
        Stream::from_hash(keyed_hash(self.key, &[CHILD, birth_frame, ordinal]))
    }

    /// One of 0 to `bound` − 1, all equally likely; `BadArgument` unless `bound` is positive.
    #[inline]
    pub fn int(&mut self, bound: i64) -> Result<i64, Error> {
        if bound <= 0 { fail(Error::BadArgument) } else { Ok(self.below(bound as u64) as i64) }
    }

    /// One of the values from 0 up to but not including `bound`; `BadArgument` unless `bound` is positive.
    #[inline]
    pub fn float(&mut self, bound: Float) -> Result<Float, Error> {
        self.int(bound.to_bits()).map(Float::from_bits)
    }

    /// Scales a draw to the bound, and draws again in the few cases that would favour some results.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        loop {
            let draw = keyed_hash(self.key, &[DRAW, self.draws]) as u64;
            self.draws = self.draws.wrapping_add(1);
            let scaled = u128::from(draw) * u128::from(bound);
            let rest = scaled as u64;
            // The threshold is below the bound, so the first test nearly always saves the division.
            if rest >= bound || rest >= bound.wrapping_neg() % bound {
                return (scaled >> 64) as u64;
            }
        }
    }

    fn from_hash(hash: u128) -> Stream {
        Stream { key: [hash as u64, (hash >> 64) as u64], draws: 0 }
    }
}
