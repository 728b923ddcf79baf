//! Strings.

use nsl_std::{Budget, Error, Str};

use crate::samples::{ample, shown};

#[test]
fn lengths_and_slices_count_code_points() {
    let (text, budget) = (Str::lit("añ😀z"), &mut ample());
    assert_eq!(text.length(budget), Ok(4));
    let characters: Vec<char> = text.chars().collect();
    for from in -1..10i64 {
        for to in (-1..10).chain([1 << 32, i64::MAX]) {
            let valid = 0 <= from && from <= to && to <= 4;
            let expected = valid.then(|| Str::from(String::from_iter(&characters[from as usize..to as usize])));
            assert_eq!(text.slice(from, to, budget), expected.ok_or(Error::IndexOutOfBounds), "{from}..{to}");
        }
    }
}

#[test]
fn searching_and_splitting_keep_empty_pieces() {
    let contains = |part| Str::lit("añ😀z").contains_text(&Str::lit(part), &mut ample()).unwrap();
    assert_eq!(["😀z", "", "zz", "añ😀z!"].map(contains), [true, true, false, false]);
    let split = |text, separator| Str::lit(text).split_by(&Str::lit(separator), &mut ample());
    assert_eq!(shown(&split(",a,,b,", ",").unwrap()), "[, a, , b, ]");
    assert_eq!(shown(&split("aaa", "aa").unwrap()), "[, a]");
    assert_eq!(split("", ","), Ok([Str::default()].into()));
    assert_eq!(split("a", ""), Err(Error::BadArgument));
}

#[test]
fn strings_order_by_code_point() {
    assert!(["", "B", "a", "ab", "é", "\u{FFFD}", "😀"].map(Str::lit).is_sorted());
}

#[test]
fn joining_leaves_copies_alone_and_heeds_the_size_limit() {
    let budget = &mut Budget::new(100, 22);
    let original = Str::lit("too long to be inline");
    let mut joined = original.clone().try_concat(&Str::lit("!"), budget).unwrap();
    assert_eq!(joined.try_append(&Str::lit("!"), budget), Err(Error::SizeLimit));
    assert_eq!((&*original, &*joined), ("too long to be inline", "too long to be inline!"));
    assert_eq!(Str::from(",".repeat(22)).split_by(&Str::lit(","), budget), Err(Error::SizeLimit));
}
