//! Read-only methods.

use nsl_api_tests::query::*;
use nsl_runtime::{Array, Cause, Client, Limits, Map, Ref, Str, World, vec2, vec3};

use crate::{first, run};

fn after_two_frames(builder: QueryBuilder) -> World<Query> {
    let mut world = builder.start().unwrap();
    run(&mut world, 2);
    world
}

#[test]
fn every_kind_of_parameter_is_passed() {
    let world = after_two_frames(Query::builder());
    let oracle = first::<Oracle>(&world);
    let plain = oracle.plain(true, -1, 0.5.into(), vec2(1, 2), vec3(3, 4, 5), Team::Blue);
    assert_eq!(plain, Ok("[true, -1, 0.5](1, 2)(3, 4, 5)Blue".into()));

    let items = oracle.pack("rope").unwrap();
    let lent = oracle.lent("s", &items, &Map::from_iter([(1, "one".into())]), &items[0], &Client::NULL);
    assert_eq!(lent, Ok("s[Item(rope, 2)]{1: one}Item(rope, 2)null".into()));
    assert_eq!(oracle.sizes(oracle.last(), &[oracle.before().last()]), Ok(3));

    let (mut number, mut text, mut list) = (1, Str::from("hi"), Array::from([0]));
    oracle.grow(&mut number, &mut text, &mut list).unwrap();
    assert_eq!((number, text.as_str(), list.as_slice()), (3, "hi!", &[0, 3][..]));
}

#[test]
fn a_method_runs_as_it_would_in_the_next_frame() {
    let world = after_two_frames(Query::builder());
    assert_eq!(first::<Oracle>(&world).clocks(), Ok([3, 2, 2].into()));
}

#[test]
fn a_fault_is_returned_and_ends_nothing() {
    let mut world = after_two_frames(Query::builder());
    let oracle = first::<Oracle>(&world);
    let fault = oracle.refuse(7).unwrap_err();
    assert_eq!((&fault.cause, fault.object), (&Cause::Exception("Refused(7)".into()), oracle.id()));
    assert_eq!(fault.stack[0].to_string(), "Oracle.refuse (query.nsl:32)");

    let cause = |pebble| oracle.sizes(pebble, &[]).unwrap_err().cause.to_string();
    assert_eq!([Ref::NULL, oracle.id()].map(cause), ["uncaught NullReference", "uncaught MissingObject"]);
    assert_eq!(world.step().unwrap().outputs(), []);
    assert_eq!(first::<Oracle>(&world).ticks(), 3);
}

#[test]
fn the_limits_hold_even_on_a_small_stack() {
    let mut limits = Limits::default();
    (limits.depth, limits.steps) = (Limits::DEEPEST, 50_000);
    let check = move || {
        let world = after_two_frames(Query::builder().limits(limits));
        let oracle = first::<Oracle>(&world);
        assert_eq!(oracle.descend(19_999), Ok(19_999));
        assert_eq!(oracle.descend(20_000).unwrap_err().cause, Cause::DepthLimit(20_000));
        assert_eq!(oracle.spin().unwrap_err().cause, Cause::StepLimit(50_000));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn what_a_method_sends_makes_and_draws_leaves_no_trace() {
    let mut limits = Limits::default();
    // Exactly what twelve frames need.
    limits.objects = 14;
    let [mut asked, mut alone] = [(); 2].map(|()| after_two_frames(Query::builder().limits(limits)));
    for _ in 0..10 {
        let oracle = first::<Oracle>(&asked);
        assert_eq!(oracle.meddle(), Ok(15));
        assert_eq!(asked.view().class_of(oracle.conjure().unwrap()), None);
        assert_eq!(asked.hash(), alone.hash());
        assert_eq!(asked.step().unwrap().outputs(), alone.step().unwrap().outputs());
    }
    assert_eq!(first::<Oracle>(&asked).nudges(), 0);
    assert_eq!(asked.save(), alone.save());
}
