//! Running ahead, and rolling back.

use nsl_runtime::net::Stage::{Cancelled, Confirmed, Predicted};
use nsl_runtime::raw::Command;
use nsl_simulation::{Weather, ms};

use crate::yard::*;

#[test]
fn a_right_guess_is_not_rolled_back() {
    let mut stage = stage(&[stones(10), RESTLESS], |_| {});
    let ann = join(&mut stage, "ann", 200);
    let before = stage.peers[ann].client.stats();
    for life in 0..100 {
        submit(&mut stage, ann, input!(Shoot, life: life % 7));
        stage.run_frames(1);
    }
    stage.settle();
    let after = stage.peers[ann].client.stats();
    assert_eq!((after.rollbacks, after.resimulated_frames), (before.rollbacks, before.resimulated_frames));
}

#[test]
fn inputs_are_on_time_however_often_the_host_updates() {
    for (pace, round_trip) in [7, 16, 33, 50].into_iter().flat_map(|pace| [0, 40, 90].map(|trip| (pace, trip))) {
        let (mut stage, mut ann) = (plain_stage(), peer("ann", Weather::round_trip(round_trip), |_| {}));
        ann.pace = ms(pace);
        let ann = admit(&mut stage, ann);
        let before = stage.peers[ann].client.stats().rollbacks;
        for _ in 0..100 {
            submit(&mut stage, ann, input!(Draw));
            stage.run_frames(1);
        }
        assert_eq!(stage.peers[ann].client.stats().rollbacks, before, "every {pace} ms, at {round_trip} ms");
    }
}

#[test]
fn many_corrections_make_one_rollback() {
    let mut stage = plain_stage();
    let (ann, bob) = (join(&mut stage, "ann", 100), join(&mut stage, "bob", 0));
    let before = stage.peers[ann].client.stats().rollbacks;
    stage.stall(ann, [ms(0), ms(600)]);
    for _ in 0..10 {
        submit(&mut stage, bob, input!(Add, amount: 1));
        stage.run_frames(1);
    }
    stage.run_frames(30);
    assert_eq!(stage.peers[ann].client.stats().rollbacks, before + 1);
    assert_eq!(field(shown(&stage, ann), pawn(&stage, "bob"), "total").to_string(), "10");
}

#[test]
fn an_input_shows_after_the_local_lag_and_predictions_are_that_much_shorter() {
    let leads = [0, 4].map(|local_lag| {
        let mut stage = plain_stage();
        let ann = admit(&mut stage, peer("ann", Weather::round_trip(300), |settings| settings.local_lag = local_lag));
        let due = stage.peers[ann].client.frame() + 1 + u64::from(local_lag);
        submit(&mut stage, ann, input!(Add, amount: 1));
        for _ in 0..20 {
            stage.run_frames(1);
            for world in [shown(&stage, ann), stage.server.world()] {
                let total = field(world, pawn(&stage, "ann"), "total").to_string();
                assert_eq!(total, if world.frame() < due { "0" } else { "1" });
            }
        }
        stage.peers[ann].client.stats().lead_frames
    });
    assert_eq!(leads[0] - leads[1], 4);
}

#[test]
fn prediction_stops_at_its_cap() {
    let mut stage = plain_stage();
    let ann = admit(&mut stage, peer("ann", Weather::round_trip(60), |settings| settings.max_prediction = 9));
    stage.stall(ann, [ms(0), ms(3000)]);
    stage.run_frames(80);
    assert_eq!(shown(&stage, ann).frame(), stage.peers[ann].client.confirmed_frame() + 9);
    stage.run_frames(120);
    assert!(stage.peers[ann].client.stats().lead_frames <= 4);
}

#[test]
fn a_predicted_fault_holds_still_and_is_not_reported() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 400);
    let id = pawn(&stage, "ann");
    submit(&mut stage, ann, input!(Crash));
    for _ in 0..8 {
        stage.run_frames(1);
        assert!(shown(&stage, ann).is_alive(id) && shown(&stage, ann).outputs().is_empty());
    }
    stage.settle();
    assert!(!shown(&stage, ann).is_alive(id));
}

#[test]
fn prediction_never_prints() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 400);
    let id = pawn(&stage, "ann");
    submit(&mut stage, ann, input!(Shield, target: id, on: true));
    stage.settle();
    for _ in 0..20 {
        submit(&mut stage, ann, input!(Crash));
        stage.run_frames(1);
        assert_eq!(shown(&stage, ann).outputs(), []);
    }
    stage.settle();
    assert_eq!(stage.lines.iter().filter(|line| *line == "ann crashes").count(), 20);
}

#[test]
fn an_object_that_lacks_another_holds_still_whole_and_stays_due() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 400);
    let id = pawn(&stage, "ann");
    let before = shown(&stage, ann).inspect(id).unwrap();
    submit(&mut stage, ann, input!(Peek));
    stage.run_frames(5);

    let (world, still) = (shown(&stage, ann), shown(&stage, ann).inspect(id).unwrap());
    assert_eq!((still.fields, still.calls, still.stream), (before.fields, before.calls, before.stream));
    assert_eq!(Vec::from_iter(still.mailbox.iter().map(ToString::to_string)), ["Peek(ann)"]);
    assert_eq!((still.wake, world.objects()), (Some(world.frame() + 1), vec![id]));
    assert_eq!(told::<Peeked>(&stage, ann), []);
    stage.settle();
    assert_eq!(field(shown(&stage, ann), id, "gold").to_string(), "77");
    assert_eq!(told::<Peeked>(&stage, ann), [Predicted, Confirmed]);
}

#[test]
fn an_input_that_is_applied_late_plays_its_event_once() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 100);
    stage.stall(ann, [ms(400), ms(0)]);
    submit(&mut stage, ann, input!(Shoot, life: 1));
    stage.run_frames(40);
    let [predicted, confirmed] = &stage.peers[ann].events[..] else { panic!("{:?}", stage.peers[ann].events) };
    assert_eq!((predicted.stage, confirmed.stage), (Predicted, Confirmed));
    assert!(confirmed.frame > predicted.frame + 5);
}

#[test]
fn a_host_may_ask_for_confirmed_events_only() {
    let mut stage = plain_stage();
    let ann = admit(&mut stage, peer("ann", Weather::round_trip(400), |it| it.confirmed_events_only = true));
    submit(&mut stage, ann, input!(Shoot, life: 100));
    stage.run_frames(5);
    assert_eq!((all(shown(&stage, ann), "Shot").len(), told::<Fired>(&stage, ann)), (1, vec![]));
    stage.settle();
    assert_eq!(told::<Fired>(&stage, ann), [Confirmed]);
}

#[test]
fn the_end_of_a_session_cancels_its_predicted_events() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 400);
    submit(&mut stage, ann, input!(Shoot, life: 1));
    command(&mut stage, "ann", Command::Kick("".into()));
    stage.run_frames(60);
    assert_eq!(told::<Fired>(&stage, ann), [Predicted, Cancelled]);
}
