//! Objects, their fields and references to them.

use nsl_api_tests::crowd::{Crowd, Nest, Spawn, Stop, Walker};
use nsl_api_tests::map::MapScript;
use nsl_api_tests::values::*;
use nsl_runtime::built_in::Ended;
use nsl_runtime::{Client, Ref, Vec2, Vec3, vec2, vec3};

use crate::{first, ids, run};

#[test]
fn every_type_of_field_can_be_read() {
    let world = Values::builder().start().unwrap();
    let (shelf, cat) = (first::<Shelf>(&world), first::<Cat>(&world).id());
    let rope = Item { name: "rope".into(), ..Item::default() };
    assert_eq!((shelf.flat(), shelf.deep(), shelf.team()), (vec2(1, -2.5), vec3(1, 2, 3), Team::Blue));
    assert_eq!(shelf.item(), &rope);
    assert_eq!((shelf.rows().len(), shelf.rows()[0].len(), shelf.rows()[1][0]), (2, 2, 3));
    assert_eq!(shelf.bags().get(&"left".into()).unwrap()[..], [rope, Item::default()]);
    assert!(shelf.ages().iter().eq([(&cat, &4)]));
    assert_eq!((shelf.cat(), shelf.player(), shelf.notice()), (cat, &Client::NULL, &Ended { who: cat }));
    assert_eq!(shelf.secret(), 42);
}

#[test]
fn an_interface_or_object_reference_is_tried_against_each_class() {
    let world = Values::builder().start().unwrap();
    let (view, shelf) = (world.view(), first::<Shelf>(&world));
    let name = |&pet: &Ref| view.get::<Cat>(pet).map(CatObject::name).or(view.get::<Dog>(pet).map(DogObject::name));
    assert!(shelf.pets().iter().filter_map(name).eq(["Rex", "Tom"]));
    assert_eq!(view.class_of(shelf.thing()), Some("Dog"));
}

#[test]
fn a_default_record_has_the_initialisers_that_need_no_world() {
    let item = Item { name: "thing".into(), count: 1, weight: (-0.5).into(), team: Team::Blue };
    assert_eq!(Item::default(), item);
    let spares = [Item { name: "nail".into(), count: 9, ..Item::default() }].into();
    let known = Crate { item, at: vec2(1, 2), spares, none: [].into(), share: 0, owner: Ref::NULL };
    assert_eq!(Crate::default(), known);
    let world = Values::builder().start().unwrap();
    assert_eq!(first::<Shelf>(&world).blank(), &Crate { share: 20, ..known });
}

#[test]
fn vectors_convert_to_arrays_and_mint() {
    let world = Values::builder().start().unwrap();
    let shelf = first::<Shelf>(&world);
    assert_eq!((shelf.flat().to_f32(), shelf.deep().into()), ([1.0, -2.5], [1.0, 2.0, 3.0]));
    assert_eq!(mint::Point2::from(shelf.flat()), mint::Point2 { x: 1.0, y: -2.5 });
    assert_eq!(Vec3::from(mint::Vector3::from(shelf.deep())), shelf.deep());
    assert_eq!(Vec2::from([1.0, -2.5]), shelf.flat());
}

#[test]
fn objects_come_in_object_order_although_their_storage_is_reused() {
    let mut world = Crowd::builder().walkers(4).start().unwrap();
    let (nest, walkers) = (first::<Nest>(&world).id(), ids::<Walker>(world.view()));
    world.send(walkers[0], Stop {});
    world.send(walkers[2], Stop {});
    run(&mut world, 5);
    world.send(nest, Spawn { count: 3 });
    run(&mut world, 1);
    assert!(world.view().all::<Walker>().map(|walker| walker.number()).eq([1, 3, 4, 5, 6]));
    assert_eq!(world.view().all::<Walker>().next_back().unwrap().id().birth_frame(), 6);
    assert!(world.view().get::<Walker>(walkers[0]).is_none());
}

#[test]
fn a_reference_to_nothing_of_the_class_gives_nothing() {
    let mut world = Crowd::builder().start().unwrap();
    let (nest, walker) = (first::<Nest>(&world).id(), first::<Walker>(&world).id());
    world.send(walker, Stop {});
    run(&mut world, 1);
    let foreign = ids::<Walker>(Crowd::builder().walkers(50).start().unwrap().view())[49];
    let of_another_program = first::<Shelf>(&Values::builder().start().unwrap()).id();

    let view = world.view();
    assert!(view.get::<Walker>(nest).is_none() && view.get::<Nest>(nest).is_some());
    for absent in [Ref::NULL, walker, foreign, of_another_program] {
        assert!(view.get::<Walker>(absent).is_none(), "{absent}");
        assert_eq!(view.class_of(absent), None);
    }
    assert_eq!(MapScript::builder().start().unwrap().view().class_of(nest), None);
}

#[test]
fn an_object_shows_its_fields_for_debugging() {
    let world = Crowd::builder().start().unwrap();
    let walker = first::<Walker>(&world);
    assert_eq!(format!("{walker:?}"), format!("Walker{} {{ number: 0, x: 100, leader: null }}", walker.id()));
}
