//! What a host sends, and what comes out of a frame.

use nsl_api_tests::post::*;
use nsl_runtime::built_in::Ended;
use nsl_runtime::{Cause, Limits, Map, OutputKind, Ref, World, vec2};

use crate::{first, run};

/// A world whose inbox and neighbour are both waiting, after frame 3.
pub fn waiting(builder: PostBuilder) -> (World<Post>, Ref, Ref) {
    let mut world = builder.start().unwrap();
    run(&mut world, 3);
    let (inbox, neighbour) = (first::<Inbox>(&world).id(), first::<Neighbour>(&world).id());
    (world, inbox, neighbour)
}

pub fn note(text: &str) -> Note {
    Note { text: text.into() }
}

pub fn bundle(cc: Ref) -> Bundle {
    let items = [Item { name: "rope".into(), ..Item::default() }].into();
    Bundle { items, places: Map::from_iter([(1, vec2(0.5, 2))]), cc }
}

#[test]
fn a_message_wakes_its_receiver_in_the_next_frame_and_comes_once() {
    let (mut world, inbox, _) = waiting(Post::builder());
    world.send(inbox, note("hello"));
    assert_eq!(first::<Inbox>(&world).turns(), 0);
    assert_eq!(run(&mut world, 3), ["4 hello"]);
    assert_eq!(first::<Inbox>(&world).turns(), 1);
}

#[test]
fn the_hosts_messages_follow_those_of_objects_in_order_of_sending() {
    let (mut world, inbox, neighbour) = waiting(Post::builder());
    world.send(neighbour, Poke {});
    run(&mut world, 1);
    world.send(inbox, note("one"));
    world.send(inbox, note("two"));
    assert_eq!(run(&mut world, 1), ["5 from next door", "5 one", "5 two"]);
}

#[test]
fn inputs_built_in_messages_and_collections_are_sent() {
    let (mut world, inbox, _) = waiting(Post::builder());
    world.send(inbox, Steer { direction: vec2(1, 0), ..Steer::default() });
    world.send(inbox, Ended { who: inbox });
    world.send(inbox, bundle(inbox));
    assert_eq!(run(&mut world, 1), ["Steer((1, 0)) null", "ended true", "[Item(rope, 1)] {1: (0.5, 2)}", "0"]);
}

#[test]
fn a_reference_of_the_wrong_class_in_a_message_is_a_missing_object() {
    let (mut world, inbox, neighbour) = waiting(Post::builder());
    world.send(inbox, bundle(neighbour));
    assert_eq!(run(&mut world, 1)[1], "no inbox");
    assert_eq!(Post::builder().load(&world.save().unwrap()).unwrap().hash(), world.hash());
}

#[test]
fn a_message_that_nobody_can_receive_is_dropped() {
    let [(mut world, inbox, neighbour), (mut alone, ..)] = [(); 2].map(|()| waiting(Post::builder()));
    for world in [&mut world, &mut alone] {
        world.send(inbox, Divide { by: 0 });
        run(world, 1);
    }
    for to in [Ref::NULL, inbox, neighbour] {
        world.send(to, note("lost"));
    }
    assert_eq!(world.step().unwrap().outputs(), alone.step().unwrap().outputs());
    assert_eq!(world.hash(), alone.hash());
}

#[test]
fn too_many_messages_fault_the_receiver() {
    let mut limits = Limits::default();
    limits.mailbox = 2;
    let (mut world, inbox, _) = waiting(Post::builder().limits(limits));
    (0..3).for_each(|_| world.send(inbox, note("spam")));
    assert!(world.step().unwrap().faults().map(|fault| &fault.cause).eq([&Cause::MailboxLimit(2)]));
}

#[test]
fn output_comes_by_kind_or_all_in_order() {
    let (mut world, inbox, neighbour) = waiting(Post::builder());
    world.send(inbox, note("last words"));
    world.send(inbox, Divide { by: 0 });
    world.send(neighbour, Poke {});
    let frame = world.step().unwrap();

    assert!(frame.events::<Tick>().eq([&Tick { at: 4 }]));
    assert!(frame.events::<Got>().eq([&Got { text: "last words".into() }]));
    assert!(frame.lines().eq(["4 last words"]));
    let report = format!(
        "fault in frame 4, in Inbox{inbox}: uncaught DivideByZero\n    \
         at Inbox.ratio (post.nsl:31)\n    at Inbox.execute (post.nsl:21)"
    );
    assert!(frame.faults().map(ToString::to_string).eq([report]));

    let kinds = frame.outputs().iter().map(|output| match &output.kind {
        OutputKind::Line(_) => (output.by, "line"),
        OutputKind::Event(event) => (output.by, if event.get::<Tick>().is_some() { "tick" } else { "got" }),
        OutputKind::Fault(_) => (output.by, "fault"),
        other => panic!("{other:?}"),
    });
    assert!(kinds.eq([(neighbour, "tick"), (inbox, "line"), (inbox, "got"), (inbox, "fault")]));
    assert_eq!(world.last_frame().outputs().len(), 4);
}
