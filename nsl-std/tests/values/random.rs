//! Random streams.

use std::collections::BTreeMap;

use nsl_std::{Array, Error, Float, Stream, keyed_hash};

use crate::samples::ample;

#[test]
fn the_hash_matches_the_published_siphash_vector() {
    let key = [0x0706_0504_0302_0100, 0x0F0E_0D0C_0B0A_0908];
    assert_eq!(keyed_hash(key, &[]).swap_bytes(), 0xA381_7F04_BA25_A8E6_6DF6_7214_C755_0293);
    assert_eq!(keyed_hash(key, &[key[0]]).swap_bytes(), 0x3B62_A9BA_6258_F561_0F83_E264_F314_97B4);
}

/// Saved worlds and replays depend on these numbers, so a change that alters one is wrong.
#[test]
fn the_numbers_never_change() {
    let mut root = Stream::from_seed(7);
    let mut child = root.child(3, 1);
    let mut deck: Array<i64> = (0..8).collect();
    deck.shuffle(&mut child, &mut ample()).unwrap();
    assert_eq!(root.key(), [7881469188543104904, 9821681422166640696]);
    assert_eq!(child.key(), [9129301395275587277, 17732278689902177412]);
    assert_eq!([1000, 1000, i64::MAX].map(|bound| root.int(bound).unwrap()), [361, 443, 6921449805448465278]);
    assert_eq!(root.float(Float::ONE), Ok(Float::from_bits(3380313579)));
    assert_eq!(deck.as_slice(), [6, 4, 7, 1, 2, 0, 5, 3]);
}

#[test]
fn a_stream_resumes_from_its_parts_and_its_children_ignore_its_draws() {
    let mut stream = Stream::from_seed(1);
    let child = stream.child(1, 2);
    stream.int(6).unwrap();
    assert_eq!((stream.draws(), stream.child(1, 2)), (1, child));
    for other in [stream.child(2, 1), stream.child(1, 3), child.child(1, 2), Stream::from_seed(2).child(1, 2)] {
        assert_ne!(other.key(), child.key());
    }
    assert_eq!(Stream::from_parts(stream.key(), stream.draws()).int(i64::MAX), stream.int(i64::MAX));
}

#[test]
fn a_bad_bound_draws_nothing() {
    let mut stream = Stream::from_seed(1);
    assert_eq!([stream.int(0), stream.int(i64::MIN)], [Err(Error::BadArgument); 2]);
    assert_eq!(stream.float(Float::ZERO), Err(Error::BadArgument));
    assert_eq!(stream.draws(), 0);
    assert_eq!((stream.int(1), stream.float(Float::from_bits(1))), (Ok(0), Ok(Float::ZERO)));
}

fn assert_even<T: Ord>(outcomes: usize, mut draw: impl FnMut() -> T) {
    let mut counts = BTreeMap::new();
    for _ in 0..outcomes * 2000 {
        *counts.entry(draw()).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), outcomes);
    assert!(counts.values().all(|count| (1850..2150).contains(count)), "{:?}", counts.values());
}

#[test]
fn draws_and_shuffles_are_even() {
    let mut stream = Stream::from_seed(3);
    assert_even(6, || stream.int(6).unwrap());
    assert_even(4, || stream.float(Float::from_int(4)).unwrap().to_int());
    // Scaling without drawing again would give these remainders odds of 3 to 3 to 2.
    assert_even(3, || stream.int(3 << 61).unwrap() % 3);
    assert_even(6, || {
        let mut deck = Array::from([1, 2, 3]);
        deck.shuffle(&mut stream, &mut ample()).unwrap();
        deck
    });
}
