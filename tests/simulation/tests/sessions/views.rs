//! Joining, and objects that enter and leave a view.

use nsl_runtime::raw::Command;
use nsl_simulation::Weather;

use crate::yard::*;

#[test]
fn a_join_keeps_to_its_budget_and_brings_controlled_objects_first() {
    let mut stage = stage(&[stones(400)], |settings| settings.bytes_per_second = 3000);
    let ann = stage.add(peer("ann", Weather::default(), |_| {}));
    stage.run_frames(3);
    assert!(shown(&stage, ann).is_alive(pawn(&stage, "ann")) && shown(&stage, ann).population() < 40);
    submit(&mut stage, ann, input!(Add, amount: 1));
    stage.run_frames(57);
    assert_eq!(stage.peers[ann].client.stats().inputs_confirmed, 1, "it plays meanwhile");
    let bytes = stage.peers[ann].client.stats().bytes_in;
    assert!((4500..7000).contains(&bytes) && shown(&stage, ann).population() < 400, "{bytes} bytes in two seconds");
    stage.settle();
    assert_eq!(shown(&stage, ann).population(), 401);
}

#[test]
fn objects_that_change_and_get_mail_while_they_are_sent_arrive_whole() {
    let mut stage = stage(&[stones(100), RESTLESS], |settings| settings.bytes_per_second = 1000);
    let ann = stage.add(peer("ann", Weather { loss: 0.05, ..Weather::round_trip(60) }, |_| {}));
    stage.settle();
    assert_eq!(shown(&stage, ann).population(), 101);
    assert!(stage.tally.of("frames with portraits") > 30 && stage.tally.of("frames with letters") > 30);
}

#[test]
fn a_join_of_100_000_objects_at_5_percent_loss_holds_nobody_else_up() {
    let mut stage = stage(&[stones(100_000), OWN_PAWN_ONLY], |_| {});
    let lossy = Weather { loss: 0.05, ..Weather::round_trip(60) };
    let bob = admit(&mut stage, peer("bob", Weather::round_trip(60), |settings| settings.audit = false));
    let ann = admit(&mut stage, peer("ann", lossy, |settings| settings.audit = false));
    command(&mut stage, "ann", Command::ViewAll);
    let start = stage.server.world().frame();
    while shown(&stage, ann).population() < 100_002 {
        submit(&mut stage, bob, input!(Add, amount: 1));
        stage.run_frames(1);
        let frame = stage.server.world().frame();
        assert!(frame - stage.peers[bob].client.confirmed_frame() <= 2 && frame < start + 150);
    }
    // By now it has checked a hash of them all.
    stage.run_frames(45);
    assert_eq!(goodbyes(&stage), []);
}

#[test]
fn flicker_at_the_edge_of_a_view_costs_bounded_bytes() {
    for frames in [0, 1, 100] {
        let mut stage = stage(&[stones(3), RESTLESS, OWN_PAWN_ONLY], |_| {});
        let (ann, stones) = (join(&mut stage, "ann", 100), all(stage.server.world(), "Stone"));
        stones.iter().for_each(|&id| command(&mut stage, "ann", Command::Show(id)));
        stage.settle();
        let flicker = |_| {
            let before = stage.peers[ann].client.stats().bytes_in;
            command(&mut stage, "ann", Command::Hide(stones[1]));
            stage.run_frames(frames);
            command(&mut stage, "ann", Command::Show(stones[1]));
            stage.run_frames(1);
            stage.peers[ann].client.stats().bytes_in - before
        };
        let most = (0..10).map(flicker).max().unwrap();
        assert!(most <= 80 + 25 * frames, "{most} bytes, away for {frames} frames");
        stage.settle();
        stage.run_frames(40);
        assert_eq!(shown(&stage, ann).population(), 4);
    }
}

/// The bytes in a second, and the predicted frames that were incomplete, once a pawn has read stones for a while.
fn cost_of_a_survey(count: i64) -> (u64, u64) {
    let mut stage = stage(&[stones(count), OWN_PAWN_ONLY], |_| {});
    let ann = join(&mut stage, "ann", 100);
    submit(&mut stage, ann, input!(Survey));
    stage.run_frames(20);
    let before = stage.peers[ann].client.stats();
    stage.run_frames(30);
    let after = stage.peers[ann].client.stats();
    (after.bytes_in - before.bytes_in, after.incomplete_frames - before.incomplete_frames)
}

#[test]
fn an_object_that_keeps_reading_hundreds_of_others_comes_to_be_predicted() {
    let (bytes, incomplete) = cost_of_a_survey(700);
    assert!(bytes <= 8 * 30 && incomplete == 0, "{bytes} bytes, {incomplete} incomplete frames");
}

#[test]
fn an_object_that_reads_thousands_is_sent_in_their_place() {
    let (bytes, incomplete) = cost_of_a_survey(3000);
    assert!(bytes <= 100 * 30 && incomplete > 0, "{bytes} bytes, {incomplete} incomplete frames");
}
