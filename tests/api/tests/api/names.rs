//! What becomes of names that clash. Games and published crates depend on these spellings.

use nsl_api_tests::world::{self as names, Test, World, WorldScript};

use crate::first;

#[test]
fn a_param_gives_way_to_the_builders_own_methods() {
    let world = WorldScript::builder().seed(1).seed_(10).start_(20).set(30).type_(40).value("v").start().unwrap();
    let constants = world.view().constants();
    assert_eq!([constants.seed(), constants.start(), constants.set(), constants.type_()], [10, 20, 30, 40]);
    assert_eq!([constants.clone_(), constants.world_size(), constants.world_size_()], [6, 7, 10]);
    assert_eq!(format!("{constants:?}"), "WorldScriptConstants { .. }");
}

#[test]
fn an_objects_own_methods_give_way_to_its_fields() {
    let world = WorldScript::builder().start().unwrap();
    let object = first::<World>(&world);
    assert_eq!([object.id(), object.before(), object.lerp(), object.fmt()], [1, 2, 3, 12]);
    assert_eq!(object.id_(), Ok(13));
    assert_eq!(world.view().class_of(object.before_().id_2()), Some("World"));
    assert_eq!(object.lerp_(|object| object.id() as f32), 1.0);
}

#[test]
fn a_name_that_rust_allows_is_kept_and_the_others_make_room() {
    let world = WorldScript::builder().start().unwrap();
    let object = first::<World>(&world);
    assert_eq!([object.foo_bar(), object.type_(), object._hidden()], [8, 9, 10]);
    assert_eq!([object.foo_bar_(), object.type_2(), object.self_(), object.clone_(), object.into_()], [7, 4, 5, 6, 11]);
    assert_eq!(object.foo_bar_2(), Ok(14));
    assert_eq!(object.call(1, 1, 1, 1, 1, 2, 3, 1, 1, 1), Ok(3207));
    assert_eq!(first::<Test>(&world).n(), 8);
}

#[test]
fn types_keep_the_names_of_rusts_prelude() {
    let mut world = WorldScript::builder().start().unwrap();
    let object = first::<World>(&world);
    let text = names::String { result: names::Result::Err, option: names::Option_::None };
    assert_eq!(object.check("a", std::slice::from_ref(&text)), Ok(names::Result::Ok));
    assert_eq!(object.own(), &names::Self_ { script: names::Script { size: names::usize_ { len: 0 } } });
    assert_eq!((object.a(), object.g(), object.o()), (&names::api_ {}, &names::generated_ {}, &names::WorldObject {}));

    let vec = names::Vec { type_: 1, self_: 2, foo_bar_: 3, foo_bar: 4, __: 5 };
    world.send(object.into(), names::Fn { vec, text });
    assert!(world.step().unwrap().events::<names::From>().eq([&names::From { from: 4 }]));
}

#[test]
fn letters_outside_ascii_are_spelled_by_number() {
    let world = WorldScript::builder().start().unwrap();
    assert_eq!(first::<names::u8272>(&world).u8d64(), 9);
    assert_eq!(first::<World>(&world).gruf6udfe(), &names::Gruf6udfe { maudf: 0 });
}

#[test]
fn a_standard_type_gives_way_to_the_programs() {
    let world = WorldScript::builder().start().unwrap();
    let bounds: &names::Box = first::<names::Circle>(&world).bounds();
    assert_eq!(names::StdCircle::default().center, bounds.low);
}
