//! Changes to a list, as edits. Each element is its canonical bytes.

use crate::codec::{Malformed, Writer, count_bytes};

/// How far ahead a match is looked for. A fixed reach keeps the search linear.
const REACH: usize = 8;

/// Keeps some elements, drops some, and inserts others in their place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Splice {
    pub keep: u64,
    pub drop: u64,
    pub insert: u64,
    /// Those to insert.
    pub elements: Vec<u8>,
}

/// What turns `old` into `new`.
pub(super) fn between(old: &[&[u8]], new: &[&[u8]]) -> Vec<Splice> {
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[same_start..], &new[same_start..]);
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (mut old, mut new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
    let (mut splices, mut keep) = (Vec::<Splice>::new(), same_start as u64);
    while !old.is_empty() || !new.is_empty() {
        if old.first() == new.first() {
            (old, new, keep) = (&old[1..], &new[1..], keep + 1);
            continue;
        }
        let (drop, insert) = next_match(old, new);
        if keep > 0 || splices.is_empty() {
            splices.push(Splice { keep: std::mem::take(&mut keep), ..Splice::default() });
        }
        let splice = splices.last_mut().expect("there is one now");
        splice.drop += drop as u64;
        splice.insert += insert as u64;
        new[..insert].iter().for_each(|element| splice.elements.extend_from_slice(element));
        (old, new) = (&old[drop..], &new[insert..]);
    }
    splices
}

/// How many elements to drop and to insert where the lists differ.
fn next_match(old: &[&[u8]], new: &[&[u8]]) -> (usize, usize) {
    if old.is_empty() || new.is_empty() {
        return (old.len(), new.len());
    }
    // In a list that repeats its elements, such as a map of tiles, a changed one looks like a shift.
    let is_replaced = old.len() == new.len() && old.get(1) == new.get(1);
    let shifts = (1..=REACH).filter(|_| !is_replaced).flat_map(|distance| [(distance, 0), (0, distance)]);
    shifts.into_iter().find(|&(drop, insert)| old.get(drop) == new.get(insert)).unwrap_or((1, 1))
}

/// The canonical bytes of the list that the splices make of `old`.
pub(super) fn apply(mut old: &[&[u8]], splices: &[Splice]) -> Result<Vec<u8>, Malformed> {
    let length =
        splices.iter().fold(old.len() as u64, |length, it| length.wrapping_add(it.insert).wrapping_sub(it.drop));
    let pieces = old.iter().copied().chain(splices.iter().map(|splice| &splice.elements[..]));
    let mut out = Writer { bytes: Vec::with_capacity(count_bytes(length) + pieces.map(<[u8]>::len).sum::<usize>()) };
    out.count(length);
    let mut take = |count: u64| {
        let taken = usize::try_from(count).ok().and_then(|count| old.split_off(..count));
        taken.ok_or(Malformed("an edit past the end of a list"))
    };
    for splice in splices {
        take(splice.keep)?.iter().for_each(|element| out.bytes.extend_from_slice(element));
        take(splice.drop)?;
        out.bytes.extend_from_slice(&splice.elements);
    }
    old.iter().for_each(|element| out.bytes.extend_from_slice(element));
    Ok(out.bytes)
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;

    fn edits(old: &[u8], new: &[u8]) -> Vec<Splice> {
        let (old_elements, new_elements) = (Vec::from_iter(old.chunks(1)), Vec::from_iter(new.chunks(1)));
        let splices = between(&old_elements, &new_elements);
        assert_eq!(apply(&old_elements, &splices).unwrap(), [&[new.len() as u8], new].concat());
        splices
    }

    #[test]
    fn only_what_is_new_is_sent() {
        let sent = |old: &[u8], new: &[u8]| edits(old, new).into_iter().flat_map(|it| it.elements).collect::<Vec<_>>();
        assert_eq!(sent(b"abcde", b"acdef"), b"f");
        assert_eq!(sent(b"abcde", b"xabcd"), b"x");
        assert_eq!(sent(b"..#...#.#..", b".##...#...."), b"#.");
        assert!(edits(b"abc", b"abc").is_empty());
    }

    #[test]
    fn any_list_becomes_any_other() {
        let mut random = Stream::from_seed(1);
        let mut list = || Vec::from_iter((0..random.int(30).unwrap()).map(|_| random.int(4).unwrap() as u8));
        for _ in 0..2000 {
            edits(&list(), &list());
        }
    }
}
