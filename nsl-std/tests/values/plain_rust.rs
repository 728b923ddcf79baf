//! Values as Rust code uses them, without a budget.

use nsl_std::{Array, Float, Map, Str, Vec2, vec2};

#[test]
fn an_array_reads_as_a_slice_and_grows_apart_from_its_copies() {
    let first = Array::from(&[3_i64, 1][..]);
    let mut second = first.clone();
    second.extend([2]);
    second.push(4);
    assert_eq!((first.get(2), second.get(2), second.contains(&4)), (None, Some(&2), true));
    assert_eq!((first.len(), first[1], second.last()), (2, 1, Some(&4)));
    assert_eq!(Vec::from_iter(second), [3, 1, 2, 4]);
}

#[test]
fn a_map_is_walked_in_key_order_and_changes_apart_from_its_copies() {
    let first = Map::from([(Str::from("b"), 2_i64), (Str::from("a"), 1)]);
    let mut second = first.clone();
    second.insert("b".into(), 5);
    second.extend([("c".into(), 3)]);
    assert_eq!((first[&"b".into()], second.len()), (2, 3));
    assert_eq!((first.get(&"c".into()), second.contains_key(&"c".into()), first.is_empty()), (None, true, false));
    assert!(first.keys().map(Str::as_str).eq(["a", "b"]) && first.values().eq(&[1, 2]));
    assert_eq!((&first).into_iter().map(|(key, _)| key.as_str()).collect::<String>(), "ab");
    assert_eq!(second.into_iter().map(|(_, value)| value).collect::<Vec<_>>(), [1, 5, 3]);
}

#[test]
fn division_rounds_as_in_nsl_and_sums_saturate() {
    let (mut seven, three) = (Float::from(-7), Float::from(3));
    assert_eq!((Ok(seven / three), seven % three), (seven.divide(three), Float::from(-1)));
    seven /= Float::from(2);
    assert_eq!(seven, Float::lit("-3.5"));
    assert_eq!([vec2(1, 2), vec2(5, 7)].iter().sum::<Vec2>() / three, vec2(2, 3));
    assert_eq!([Float::MAX, Float::ONE].into_iter().sum::<Float>(), Float::MAX);
}

#[test]
#[should_panic(expected = "the divisor is zero")]
fn dividing_by_zero_panics() {
    let _ = Float::ONE / Float::ZERO;
}
