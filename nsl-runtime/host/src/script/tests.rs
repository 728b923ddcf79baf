use super::json::whole_number;
use super::text::{decode, lines};

#[test]
fn a_whole_number_may_be_spelled_in_any_way() {
    for digits in ["120", "120.0", "1.2e2", "12E+1", "1200e-1", "0.000120e6"] {
        assert_eq!(whole_number(digits), Some(120), "{digits}");
    }
    assert_eq!(["0", "-0.0", "0e-99999999999999999999"].map(whole_number), [Some(0); 3]);
    assert_eq!(whole_number("-9223372036854775808"), Some(i64::MIN.into()));
    assert_eq!(["1.5", "1e-1", "1.00000000000000000000001", "1e-99999999999999999999"].map(whole_number), [None; 4]);
    assert_eq!(["1e39", "1e99999999999999999999", &"9".repeat(50)].map(whole_number), [Some(i128::MAX); 3]);
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    let found: Vec<_> = lines("\u{feff}a\r\n \r\n\u{feff}b \rc\n\nd").collect();
    assert_eq!(found, [(1, "a"), (3, "b"), (4, "c"), (6, "d")]);
}

#[test]
fn bytes_that_are_not_text_are_found() {
    let line = |bytes: &[u8]| decode(bytes).unwrap_err().line;
    assert_eq!(line(b"a\r\nb\nc\xe9\n"), 3);
    assert_eq!(line(b"{\0\"\0"), 1);
    assert_eq!(line(b"\xff\xfea\0\n\0\0\xd8a\0"), 2);
    assert_eq!(line(b"\xfe\xff\0\n\0"), 2);
}
