//! Snapshots that no world wrote, with the right checksums.

#[path = "../../../fuzz/src/sections.rs"]
mod sections;

use nsl_api_tests::fair::{Ball, Fair, Point, Throw, Visitor};
use nsl_runtime::{LAST_FRAME, Script, Stopped, World};

use crate::{first, run};

const STATE: u8 = 3;

/// Replaces the first `old` in the state.
fn forge(snapshot: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut parts = sections::open(snapshot);
    let (_, state) = parts.iter_mut().find(|(kind, _)| *kind == STATE).unwrap();
    let at = state.windows(old.len()).position(|window| window == old).unwrap();
    let forged = [&state[..at], new, &state[at + old.len()..]].concat();
    *state = &forged;
    sections::seal(snapshot, parts)
}

/// Its stalls sleep until this frame.
fn asleep_until(frame: u64) -> World<Fair> {
    let mut world = Fair::builder().delay(frame as i64 - 1).start().unwrap();
    run(&mut world, 1);
    world
}

#[test]
fn a_reference_of_another_class_does_not_name_a_newborn() {
    let mut world = Fair::builder().start().unwrap();
    let ann = world.join("ann");
    run(&mut world, 2);
    let throw = |snapshot: &[u8], frames_before| {
        let mut world = Fair::builder().load(snapshot).unwrap();
        run(&mut world, frames_before);
        world.submit(&ann, Throw::default());
        assert_eq!(world.step().unwrap().faults().count(), 0);
        first::<Ball>(&world).id()
    };
    let ball = throw(&world.save().unwrap(), 1);
    world.send(first::<Visitor>(&world).id(), Point { place: ball, ..Point::default() });
    run(&mut world, 1);

    // In a reference, the tag is followed by two more bytes of the identifier, and then by the class.
    let snapshot = world.save().unwrap();
    let tag = u64::from_str_radix(&ball.to_string()[1..], 16).unwrap().to_le_bytes();
    let named = &snapshot[snapshot.windows(8).position(|window| window == tag).unwrap()..][..11];
    for class in 0..=Fair::PROGRAM.schema().classes.len() as u8 {
        assert_eq!(throw(&forge(&snapshot, named, &[&named[..10], &[class]].concat()), 0), ball);
    }
}

#[test]
fn a_timer_past_the_last_frame_is_refused() {
    let snapshot = asleep_until(LAST_FRAME).save().unwrap();
    let last_frame = [0xff, 0xff, 0xff, 0xff, 0xff, 0x1f];
    assert!(Fair::builder().load(&forge(&snapshot, &last_frame, &last_frame)).is_ok());
    for later in [[0x80, 0x80, 0x80, 0x80, 0x80, 0x20], [0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]] {
        let error = Fair::builder().load(&forge(&snapshot, &last_frame, &later)).unwrap_err();
        assert!(error.to_string().contains("an object that wakes when it cannot"), "{error}");
    }
}

#[test]
fn a_world_in_its_last_frame_loads() {
    let (mut world, _) = asleep_until(LAST_FRAME).into_raw();
    world.skip_idle_frames(u64::MAX);
    world.step(&[]).unwrap();
    let mut copy = Fair::builder().load(&world.save().unwrap()).unwrap();
    assert_eq!((world.frame(), copy.hash()), (LAST_FRAME, world.hash()));
    assert_eq!(copy.step().err(), Some(Stopped::OutOfFrames));
}
