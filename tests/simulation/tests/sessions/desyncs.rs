//! A native function that differs on clients stands in for any fault of replication.

use nsl_runtime::net::Notice;
use nsl_simulation::Stage;

use crate::yard::*;

fn repairs(stage: &Stage) -> usize {
    stage.notices.iter().filter(|notice| matches!(notice, Notice::Desync { .. })).count()
}

#[test]
#[should_panic(expected = "field `gold`: 11 against 10")]
fn the_simulation_fails_on_a_planted_fault() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 100);
    submit(&mut stage, ann, input!(Cheat));
    stage.settle();
}

#[test]
fn constant_misprediction_raises_no_desync_and_one_fault_raises_one() {
    let mut stage = plain_stage();
    let (ann, bob) = (join(&mut stage, "ann", 300), join(&mut stage, "bob", 300));
    for amount in 0..150 {
        submit(&mut stage, bob, input!(Add, amount: amount));
        stage.run_frames(1);
    }
    assert!(stage.peers[ann].client.stats().rollbacks > 130);
    assert_eq!(repairs(&stage), 0);

    stage.is_lenient = true;
    submit(&mut stage, ann, input!(Cheat));
    stage.run_frames(70);
    stage.is_lenient = false;
    stage.run_frames(150);

    let id = pawn(&stage, "ann");
    for peer in [ann, bob] {
        let [desync] = &stage.peers[peer].desyncs[..] else { panic!("{:?}", stage.peers[peer].desyncs) };
        assert_eq!(desync.object, id);
        assert!(
            desync.to_string().ends_with(&format!("Pawn{id}, field `gold`: 11 here, 10 on the server")),
            "{desync}"
        );
        assert_eq!(field(shown(&stage, peer), id, "gold").to_string(), "10");
    }
    assert_eq!(repairs(&stage), 2);
}

#[test]
fn a_client_with_a_partial_view_is_repaired_too() {
    let mut stage = stage(&[OWN_PAWN_ONLY, stones(3), RESTLESS], |_| {});
    let (ann, _) = (join(&mut stage, "ann", 100), join(&mut stage, "bob", 100));
    let (target, stone) = (pawn(&stage, "bob"), all(stage.server.world(), "Stone")[1]);
    [target, stone].into_iter().for_each(|id| command(&mut stage, "ann", nsl_runtime::raw::Command::Show(id)));
    stage.run_frames(10);
    submit(&mut stage, ann, input!(Follow, target: target));
    stage.settle();
    command(&mut stage, "ann", nsl_runtime::raw::Command::Hide(target));

    stage.is_lenient = true;
    submit(&mut stage, ann, input!(Cheat));
    stage.run_frames(50);
    stage.is_lenient = false;
    stage.run_frames(90);
    assert_eq!(Vec::from_iter(stage.peers[ann].desyncs.iter().map(|desync| desync.object)), [pawn(&stage, "ann")]);
}

#[test]
fn repairs_come_at_a_bounded_rate() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 0);
    stage.is_lenient = true;
    for _ in 0..300 {
        submit(&mut stage, ann, input!(Cheat));
        stage.run_frames(1);
    }
    assert!((3..=5).contains(&repairs(&stage)), "{} in ten seconds", repairs(&stage));
}

#[test]
fn an_object_that_strays_until_its_repair_is_not_blamed_on_the_repair() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 100);
    stage.is_lenient = true;
    submit(&mut stage, ann, input!(Stray));
    while stage.peers[ann].desyncs.is_empty() {
        stage.run_frames(1);
    }
    let repaired_in = stage.peers[ann].client.confirmed_frame();
    stage.run_frames(90);
    // It strays again in the frame after, and that is the next desync.
    assert_eq!(stage.peers[ann].desyncs[1].frame, repaired_in + 1);
}
