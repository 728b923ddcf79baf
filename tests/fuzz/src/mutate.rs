//! Mutations that libFuzzer's own would seldom hit upon: of whole pieces, and of references.

use std::sync::LazyLock;

use libfuzzer_sys::fuzzer_mutate;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{files, pieces, world};

/// In canonical bytes, with the flag that it is not `null`. The class comes last.
const REFERENCE_BYTES: usize = 21;
const GROWTH_BYTES: usize = 32;

/// The objects of the seeds' whole run, so that a reference can name one that has gone or is yet to be born.
static REFERENCES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let seeds = files::snapshot_seeds();
    let found = seeds.iter().flat_map(|seed| references(seed).map(|at| seed[at..][..REFERENCE_BYTES].to_vec()));
    std::collections::BTreeSet::from_iter(found).into_iter().collect()
});

/// Changes the first `size` bytes of the buffer, and gives their new number.
pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut draws = 0_u8;
    let mut below = |bound: usize| {
        draws += 1;
        xxh3_64_with_seed(&[draws], seed.into()) as usize % bound
    };
    let mut list = Vec::from_iter(pieces::split(&buffer[..size]).map(|(kind, bytes)| (kind, bytes.to_vec())));
    if list.is_empty() {
        return fuzzer_mutate(buffer, size, most);
    }
    // The longer a piece, the more often it is chosen.
    let mut byte = below(list.iter().map(|(_, bytes)| bytes.len() + 8).sum());
    let holds = |(_, bytes): &(u8, Vec<u8>)| byte.checked_sub(bytes.len() + 8).map(|rest| byte = rest).is_none();
    let (place, other) = (list.iter().position(holds).expect("the byte is in some piece"), below(list.len()));
    let (kind, bytes) = &mut list[place];
    let (length, found) = (bytes.len(), Vec::from_iter(references(bytes)));
    match below(16) {
        0 => drop(list.remove(place)),
        1 => list.swap(place, other),
        2 => *kind = below(24) as u8,
        3 | 4 => {
            let mut copy = (*kind, bytes.clone());
            if length > 0 && below(2) == 0 {
                copy.1[below(length)] = below(8) as u8;
            }
            list.insert(other + 1, copy);
        }
        5..=7 if !found.is_empty() => {
            let reference = &mut bytes[found[below(found.len())]..][..REFERENCE_BYTES];
            reference.copy_from_slice(&REFERENCES[below(REFERENCES.len())]);
            if below(2) == 0 {
                reference[REFERENCE_BYTES - 2] = below(world::PROGRAM.schema().classes.len() + 1) as u8;
            }
        }
        // Most counts, flags and class numbers are small.
        5..=8 if length > 0 => bytes[below(length)] = below(8) as u8,
        9 | 10 if length > 0 => bytes[below(length)] ^= 1 << below(8),
        11 if length > 0 => {
            let (at, digits) = (below(length), [4, 5, 8, 9][below(4)]);
            let last = if digits == 9 { 1 } else { [0x0f, 0x1f, 0x20, 0x7f][below(4)] };
            bytes.splice(at..=at, std::iter::repeat_n(0xff, digits).chain([last]));
        }
        _ => {
            bytes.resize(length + GROWTH_BYTES, 0);
            let length = fuzzer_mutate(bytes, length, length + GROWTH_BYTES);
            bytes.truncate(length);
        }
    }
    let mut input = Vec::new();
    list.iter().for_each(|(kind, bytes)| pieces::push(&mut input, (*kind, bytes)));
    let size = input.len().min(most);
    buffer[..size].copy_from_slice(&input[..size]);
    size
}

/// The places of what look like references to objects of early frames.
fn references(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let is_one = |it: &[u8]| matches!(it, [1, 0, 0, 0, _, 0, 0, 0, 0, tag @ .., 0..8, 0] if !tag.contains(&0));
    bytes.windows(REFERENCE_BYTES).enumerate().filter(move |(_, window)| is_one(window)).map(|(at, _)| at)
}
