//! The builder, frame 0 and the limits.

use nsl_api_tests::crowd::{Crowd, Nest, Spawn, Walker};
use nsl_api_tests::values::*;
use nsl_runtime::{Cause, Limits, OutputKind, StartError, Stopped, vec2};

use crate::{first, run};

#[test]
fn params_have_their_defaults() {
    let world = Values::builder().start().unwrap();
    let shelf = first::<Shelf>(&world);
    assert_eq!((shelf.loud(), shelf.count(), shelf.speed(), shelf.title()), (false, 3, 1.5.into(), "untitled"));
    assert_eq!(world.fps(), 30);
}

#[test]
fn each_type_of_param_has_a_setter() {
    let world = Values::builder().loud(true).count(1).count(4).speed(0.25).title("größer").fps(60).start().unwrap();
    let shelf = first::<Shelf>(&world);
    assert_eq!((shelf.loud(), shelf.count(), shelf.speed(), shelf.title()), (true, 4, 0.25.into(), "größer"));
    assert_eq!(world.fps(), 60);
}

#[test]
fn constants_follow_the_params() {
    let world = Values::builder().count(5).speed(8).start().unwrap();
    let constants = world.view().constants();
    assert_eq!((constants.count(), constants.share(), constants.sides(), constants.fps()), (5, 12, 6, 30));
    assert_eq!((constants.motto(), constants.title(), constants.home()), ("onward", "untitled", Team::Blue));
    assert_eq!(constants.corners(), [vec2(0, 0), vec2(8, 1)]);
    assert_eq!(constants.rope().name.as_str(), "rope");
    assert_eq!(constants.shelf_width(), 2.5.into());
}

#[test]
fn the_seed_decides_the_draws() {
    let builder = Values::builder();
    let roll = |builder: ValuesBuilder| first::<Shelf>(&builder.start().unwrap()).roll();
    assert_eq!(roll(builder.clone()), roll(builder.clone().seed(0)));
    assert_ne!(roll(builder.clone()), roll(builder.seed(u64::MAX)));
}

#[test]
fn the_output_of_frame_zero_lasts_until_the_first_step() {
    let mut world = Values::builder().start().unwrap();
    let frame = world.last_frame();
    assert_eq!(frame.number(), 0);
    assert!(frame.lines().eq(["onward 120 2 2.5 42"]));
    assert!(frame.events::<Opened>().eq([&Opened { title: "untitled".into() }]));
    assert_eq!(world.step().unwrap().outputs(), []);
}

#[test]
fn a_fault_in_a_constant_prevents_the_start() {
    let error = Values::builder().count(0).start().unwrap_err().to_string();
    assert!(error.contains("uncaught DivideByZero") && error.contains("values.nsl:7"), "{error}");
}

#[test]
fn a_fault_in_frame_zero_comes_with_the_output_before_it() {
    let Err(StartError::Fault { fault, outputs, .. }) = Values::builder().count(-1).start() else {
        panic!("it started")
    };
    assert_eq!(fault.cause, Cause::Assertion(Some("no room".into())));
    assert_eq!(outputs[0].kind, OutputKind::Line("onward -360 2 2.5 42".into()));
}

#[test]
fn settings_out_of_range_are_refused() {
    assert!(matches!(Values::builder().fps(1001).start(), Err(StartError::FrameRate(1001))));
    let mut limits = Limits::default();
    limits.depth = Limits::DEEPEST + 1;
    assert!(matches!(Values::builder().limits(limits).start(), Err(StartError::DepthLimit(_))));
}

#[test]
fn past_the_object_limit_only_rewinding_helps() {
    let mut limits = Limits::default();
    limits.objects = 6;
    assert!(matches!(Crowd::builder().limits(limits).walkers(6).start(), Err(StartError::Stopped(_))));

    let mut world = Crowd::builder().limits(limits).start().unwrap();
    let nest = first::<Nest>(&world).id();
    run(&mut world, 2);
    let hash = world.hash();
    world.send(nest, Spawn { count: 3 });
    let stopped = world.step().err();
    assert!(matches!(stopped, Some(Stopped::TooManyObjects { frame: 3, limit: 6, .. })), "{stopped:?}");
    assert_eq!([world.step().err(), world.save().err(), world.start_recording().err()], [stopped; 3]);

    world.rewind(1).unwrap();
    assert_eq!(world.hash(), hash);
    world.send(nest, Spawn { count: 2 });
    run(&mut world, 1);
    assert_eq!(world.view().all::<Walker>().len(), 5);
}

#[test]
fn a_world_moves_to_another_thread_and_is_read_from_several() {
    let mut world = Crowd::builder().start().unwrap();
    let stepper = std::thread::spawn(move || {
        run(&mut world, 2);
        world
    });
    let world = stepper.join().unwrap();
    let view = world.view();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| view.all::<Walker>().len()).join().unwrap()), 3);
    assert_eq!(format!("{world:?}"), "World(crowd, frame 2, 4 objects)");
}
