//! How values print.

use std::fmt::Write;

use nsl_std::{Array, Error, Float, Map, Printer, Str, Value, Vec2, Vec3};

use crate::samples::{ample, float, shown};

#[test]
fn every_type_has_its_form() {
    assert_eq!([shown(&true), shown(&i64::MIN), shown(&float("1.0"))], ["true", "-9223372036854775808", "1"]);
    assert_eq!(shown(&Vec2::new(Float::ONE, float("-2.5"))), "(1, -2.5)");
    assert_eq!(shown(&Vec3::ZERO), "(0, 0, 0)");
    let table = Map::from_iter([(Str::lit("b"), Array::from([1, 2])), (Str::lit("a"), Array::new())]);
    assert_eq!(shown(&table), "{a: [], b: [1, 2]}");
}

#[test]
fn records_and_labels_print() {
    let mut out = Printer::new(100, &["Guard"]);
    out.record("Item", &[&|out| Str::lit("rope").show(out), &|out| 2.show(out), &|out| out.record("None", &[])]);
    write!(out, " {}#{}", out.labels()[0], 7).unwrap();
    assert_eq!(out.finish(&mut ample()), Ok(Str::lit("Item(rope, 2, None()) Guard#7")));
}

#[test]
fn text_may_reach_the_size_limit_but_not_pass_it() {
    let print = |max_size| {
        let mut out = Printer::new(max_size, &[]);
        Array::from([1, 234]).show(&mut out);
        out.finish(&mut ample())
    };
    assert_eq!(
        [print(8), print(7), print(6)],
        [Ok(Str::lit("[1, 234]")), Err(Error::SizeLimit), Err(Error::SizeLimit)]
    );
}
