//! Faults that users of similar systems have reported. Those about views, secrets and desyncs are in their modules.

use nsl_runtime::inspect::Value;
use nsl_runtime::net::Stage::{Cancelled, Confirmed, Predicted};
use nsl_runtime::net::{INPUT_WINDOW, Reason, ServerSettings, Status, SubmitError};
use nsl_runtime::raw::Input;
use nsl_runtime::{Client, LAST_FRAME, Parcel, Ref};
use nsl_simulation::{Stage, Weather, ms};

use crate::trust::report;
use crate::yard::*;

/// Ann is far away, and has yet to hear that Bob has shielded her pawn.
fn ann_is_shielded_unawares() -> (Stage, usize, usize) {
    let mut stage = plain_stage();
    let (ann, bob) = (join(&mut stage, "ann", 400), join(&mut stage, "bob", 0));
    submit(&mut stage, ann, input!(Peek));
    stage.run_frames(120);
    let target = pawn(&stage, "ann");
    submit(&mut stage, bob, input!(Shield, target: target, on: true));
    stage.run_frames(1);
    (stage, ann, bob)
}

#[test]
fn identity_does_not_depend_on_who_mispredicted_a_birth() {
    let (mut stage, ann, bob) = ann_is_shielded_unawares();
    let target = pawn(&stage, "ann");
    submit(&mut stage, ann, input!(Shoot, life: 50));
    stage.run_frames(2);
    assert_eq!([ann, bob].map(|peer| all(shown(&stage, peer), "Shot").len()), [1, 0]);
    stage.settle();
    submit(&mut stage, bob, input!(Shield, target: target, on: false));
    stage.run_frames(2);
    (0..3).for_each(|_| submit(&mut stage, ann, input!(Shoot, life: 3)));
    stage.run_frames(60);

    let landed = field(stage.server.world(), target, "landed");
    assert!(matches!(&landed, Value::Array(shots) if shots.len() == 1 + 3), "{landed}");
    assert_eq!([ann, bob].map(|peer| field(shown(&stage, peer), target, "landed")), [landed.clone(), landed]);
}

#[test]
fn a_predicted_end_is_undone_whole() {
    let (mut stage, ann, _) = ann_is_shielded_unawares();
    let id = pawn(&stage, "ann");
    let before = shown(&stage, ann).inspect(id).unwrap();
    assert!(!before.mailbox.is_empty() && !before.calls.is_empty());
    submit(&mut stage, ann, input!(Resign));
    stage.run_frames(4);
    assert_eq!(shown(&stage, ann).inspect(id), None);
    stage.settle();

    let after = shown(&stage, ann).inspect(id).unwrap();
    assert_eq!((&after.mailbox, &after.calls, after.stream), (&before.mailbox, &before.calls, before.stream));
    assert_eq!(Some(after), stage.server.world().inspect(id));
    submit(&mut stage, ann, input!(Add, amount: 100));
    stage.run_frames(2);
    assert_ne!(field(shown(&stage, ann), id, "total"), field(stage.server.world(), id, "total"), "it is reachable");
}

#[test]
fn a_life_shorter_than_the_round_trip_leaves_nothing_behind() {
    for params in [&[][..], &[OWN_PAWN_ONLY]] {
        let mut stage = stage(params, |_| {});
        let (ann, bob) = (join(&mut stage, "ann", 200), join(&mut stage, "bob", 200));
        for life in 0..=12 {
            submit(&mut stage, ann, input!(Shoot, life: life));
            stage.run_frames(3);
        }
        stage.run_frames(40);
        assert_eq!(on_server(&stage, "ann", "landed").matches("Shot").count(), 13);
        assert_eq!([ann, bob].map(|peer| all(shown(&stage, peer), "Shot")), [[], []]);
    }
}

#[test]
fn every_part_of_an_objects_state_is_hashed() {
    let after = |frame: u64, message: Parcel| {
        let mut world = world(&[]);
        world.step(&[Input::Join(Client::named("ann"))]).unwrap();
        let message = [Input::Message { to: all(&world, "Pawn")[0], message }];
        (2..6).for_each(|next| _ = world.step(if next == frame { &message } else { &[] }).unwrap());
        world
    };
    let pairs = [
        ("field", after(3, input!(Say, text: "a".into())), after(3, input!(Say, text: "b".into()))),
        ("local", after(3, input!(Doze, frames: 150)), after(3, input!(Doze, frames: 250))),
        ("wake", after(3, input!(Doze, frames: 150)), after(4, input!(Doze, frames: 150))),
        ("random", after(3, input!(Draw)), after(3, input!(Say, text: "".into()))),
    ];
    for (part, mut one, mut other) in pairs {
        let difference = one.first_difference(&other).unwrap();
        assert!(difference.place.contains(part), "{difference}");
        assert_ne!(one.hash(), other.hash(), "{difference}");
    }
}

#[test]
fn one_tap_under_loss_fires_one_shot() {
    for seed in 0..12 {
        let mut stage = Stage::new(world(&[]), ServerSettings::default(), seed);
        let weather = Weather { latency: ms(40), jitter: ms(80), loss: 0.3, duplicates: 0.5, has_datagrams: true };
        let ann = admit(&mut stage, peer("ann", weather, |_| {}));
        submit(&mut stage, ann, input!(Shoot, life: 1000));
        stage.run_frames(seed % 4);
        if seed % 2 == 1 {
            stage.cut(ann, [None, Some(ms(0))]);
        }
        stage.settle();
        stage.run_frames(30);
        assert_eq!(all(stage.server.world(), "Shot").len(), 1, "seed {seed}");
        assert_eq!(told::<Fired>(&stage, ann).iter().filter(|&&it| it == Predicted).count(), 1, "seed {seed}");
    }
}

#[test]
fn a_frame_that_is_run_five_times_gives_its_event_once() {
    let mut stage = plain_stage();
    let (ann, bob) = (join(&mut stage, "ann", 400), join(&mut stage, "bob", 0));
    let mut rollbacks = 0;
    for frame in 0..40 {
        submit(&mut stage, bob, input!(Add, amount: 1));
        if frame == 10 {
            submit(&mut stage, ann, input!(Shoot, life: 2));
        }
        let before = stage.peers[ann].client.stats().rollbacks;
        stage.run_frames(1);
        if told::<Fired>(&stage, ann) == [Predicted] {
            rollbacks += stage.peers[ann].client.stats().rollbacks - before;
        }
    }
    assert!(rollbacks >= 5, "{rollbacks}");
    assert_eq!(told::<Fired>(&stage, ann), [Predicted, Confirmed]);
}

#[test]
fn a_correction_adds_one_event_and_cancels_another() {
    let (mut stage, ann, _) = ann_is_shielded_unawares();
    submit(&mut stage, ann, input!(Shoot, life: 2));
    stage.run_frames(30);
    assert_eq!(told::<Fired>(&stage, ann), [Predicted, Cancelled]);
    assert_eq!(told::<Blocked>(&stage, ann), [Predicted, Confirmed]);
}

fn stage_at(frame: u64) -> Stage {
    let mut world = world(&[]);
    world.step(&[]).unwrap();
    world.skip_idle_frames(frame - 1);
    assert_eq!(world.frame(), frame);
    Stage::new(world, ServerSettings::default(), 1)
}

#[test]
fn work_is_bounded_after_a_late_join_and_inputs_stamped_far_away() {
    let mut stage = stage_at(1_000_000);
    let (ann, bob) = (join(&mut stage, "ann", 100), join(&mut stage, "bob", 100));
    forge(&mut stage, ann, &report(0, &[0, u64::MAX]));
    stage.run_frames(1);
    assert_eq!(on_server(&stage, "ann", "added"), "[1]");
    stage.run_frames(stage.server.settings().lag_frames.into());
    assert_eq!(on_server(&stage, "ann", "added"), "[1, 1]");
    for stats in [ann, bob].map(|peer| stage.peers[peer].client.stats()) {
        assert!(
            stats.confirmed_frames < 400 && stats.deepest_rollback < 8 && stats.resimulated_frames < 80,
            "{stats:?}"
        );
    }
}

#[test]
fn a_client_frozen_for_ten_windows_comes_back_and_stalls_nobody() {
    let mut stage = stage(&[], |settings| settings.lag_frames = 30);
    let (ann, bob) = (join(&mut stage, "ann", 60), join(&mut stage, "bob", 60));
    submit(&mut stage, ann, input!(Add, amount: 7));
    stage.freeze(ann, ms(10_000));
    for _ in 0..300 {
        submit(&mut stage, bob, input!(Add, amount: 1));
        stage.run_frames(1);
        assert!(stage.server.world().frame() - stage.peers[bob].client.confirmed_frame() <= 2);
    }
    stage.settle();
    assert_eq!(goodbyes(&stage), [("ann", Reason::TooSlow)]);
    assert_eq!(stage.lines, ["ann joined", "bob joined"]);
    assert_eq!(on_server(&stage, "ann", "added"), "[7]");
}

#[test]
fn the_lead_stays_bounded_under_skew_and_steps_in_latency() {
    for rate in [0.99, 1.0, 1.01] {
        let (mut stage, mut ann) = (plain_stage(), peer("ann", Weather::default(), |_| {}));
        ann.rate = rate;
        let ann = admit(&mut stage, ann);
        for round_trip in [40, 400, 100, 600, 0] {
            stage.peers[ann].weather = Weather::round_trip(round_trip);
            // The peer checks that frames never go back.
            stage.run_frames(240);
            let (frames, rollbacks) = (round_trip * 30 / 1000, stage.peers[ann].client.stats().rollbacks);
            for _ in 0..600 {
                submit(&mut stage, ann, input!(Draw));
                stage.run_frames(1);
                let lead = stage.peers[ann].client.stats().lead_frames;
                assert!((frames.saturating_sub(1)..=frames + 3).contains(&lead), "{lead} at {round_trip} ms, {rate}");
            }
            assert_eq!(stage.peers[ann].client.stats().rollbacks, rollbacks, "late at {round_trip} ms, {rate}");
        }
    }
}

#[test]
fn no_frame_number_or_clock_wraps() {
    for wrap in [1 << 8, 1 << 16, 1 << 31, 1 << 32, LAST_FRAME - 60] {
        let mut stage = stage_at(wrap - 100);
        let mut ann = peer("ann", Weather { has_datagrams: true, ..Weather::round_trip(100) }, |_| {});
        ann.epoch = ms(wrap.saturating_sub(3300));
        let ann = admit(&mut stage, ann);
        for life in 0..20 {
            submit(&mut stage, ann, input!(Shoot, life: life));
            stage.run_frames(1);
        }
        stage.run_frames(100);
        assert_eq!(on_server(&stage, "ann", "landed").matches("Shot").count(), 20, "at {wrap}");
        assert_eq!(stage.stopped.is_some(), wrap > 1 << 32);
    }
}

#[test]
fn no_input_number_wraps() {
    for wrap in [1 << 8, 1 << 16] {
        let mut stage = plain_stage();
        let ann = join(&mut stage, "ann", 100);
        // These count toward the session, and the client learns of them when it resumes.
        let earlier =
            Input::Submit { who: Client::named("ann"), to: all(stage.server.world(), "Lobby")[0], input: input!(Draw) };
        (0..wrap - 2).for_each(|_| stage.server.queue(earlier.clone()));
        stage.cut(ann, [Some(ms(0)); 2]);
        stage.run_frames(30);
        (0..4).for_each(|amount| stage.peers[ann].client.submit(Ref::NULL, input!(Add, amount: amount)).unwrap());
        stage.run_frames(30);
        assert_eq!(on_server(&stage, "ann", "added"), "[0, 1, 2, 3]");
    }
}

#[test]
fn payloads_of_every_size_around_a_boundary_arrive() {
    let mut stage = stage(&[], |settings| settings.input_bytes = 1204);
    let weather = Weather { loss: 0.05, has_datagrams: true, ..Weather::round_trip(40) };
    let [ann, bob] = ["ann", "bob"].map(|name| admit(&mut stage, peer(name, weather, |_| {})));
    // The record takes four bytes besides its text. The network checks the size of each datagram.
    for size in (0..140).chain(500..560).chain(1000..=1200) {
        submit(&mut stage, ann, input!(Say, text: (*"x".repeat(size)).into()));
        stage.run_frames(1);
    }
    let too_large = stage.peers[ann].submit(Ref::NULL, input!(Say, text: (*"x".repeat(1201)).into()));
    assert_eq!(too_large, Err(SubmitError::TooLarge { limit: 1204 }));
    stage.settle();
    stage.run_frames(30);
    assert_eq!(field(shown(&stage, bob), pawn(&stage, "ann"), "said").to_string().len(), 1200 + 2);
}

#[test]
fn acknowledgements_may_be_withheld_for_two_seconds() {
    let mut stage = stage(&[stones(5), RESTLESS], |_| {});
    let ann = admit(&mut stage, peer("ann", Weather { has_datagrams: true, ..Weather::round_trip(60) }, |_| {}));
    stage.stall(ann, [ms(2000), ms(0)]);
    for _ in 0..70 {
        submit(&mut stage, ann, input!(Add, amount: 1));
        stage.run_frames(1);
        assert!(stage.server.world().frame() - stage.peers[ann].client.confirmed_frame() <= 2);
    }
    stage.settle();
    assert_eq!((goodbyes(&stage), on_server(&stage, "ann", "total")), (vec![], "70".into()));
}

#[test]
fn of_200_clients_only_the_one_that_bursts_is_throttled() {
    let mut stage = plain_stage();
    for number in 0..200 {
        let mut player = peer(&format!("player {number}"), Weather::round_trip(40), |settings| settings.audit = false);
        player.pace = ms(33);
        stage.add(player);
    }
    stage.run_frames(20);
    while stage.peers[0].submit(Ref::NULL, input!(Add, amount: 1)).is_ok() {}
    (1..200).for_each(|peer| submit(&mut stage, peer, input!(Add, amount: 1)));
    stage.run_frames(10);

    let confirmed = Vec::from_iter(stage.peers.iter().map(|peer| peer.client.stats().inputs_confirmed));
    assert!((120..=120 + 10 * 4).contains(&confirmed[0]), "{}", confirmed[0]);
    assert_eq!(confirmed[1..], [1; 199]);
    stage.settle();
    assert_eq!(on_server(&stage, "player 0", "total"), INPUT_WINDOW.to_string());
    assert!(goodbyes(&stage).is_empty() && stage.peers.iter().all(|peer| *peer.client.status() == Status::Playing));
}
