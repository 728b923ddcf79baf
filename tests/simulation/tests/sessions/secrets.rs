//! What the bytes to a client hold, and what they do not.

use nsl_runtime::net::ServerSettings;
use nsl_runtime::net::Stage::{Confirmed, Predicted};
use nsl_runtime::raw::{Command, Input};
use nsl_runtime::{Parcel, Ref};
use nsl_simulation::{Stage, Weather};

use crate::yard::*;

fn tap(stage: &mut Stage, name: &str) -> usize {
    let mut tapped = peer(name, Weather::round_trip(60), |_| {});
    tapped.capture = Some(Vec::new());
    admit(stage, tapped)
}

fn captured(stage: &Stage, peer: usize) -> Vec<u8> {
    stage.peers[peer].capture.as_ref().unwrap().concat()
}

fn has_received(stage: &Stage, peer: usize, wanted: impl AsRef<[u8]>) -> bool {
    captured(stage, peer).windows(wanted.as_ref().len()).any(|bytes| bytes == wanted.as_ref())
}

fn hide(stage: &mut Stage, secret: &str) -> Ref {
    let to = all(stage.server.world(), "Vault")[0];
    stage.server.queue(Input::Message { to, message: Parcel::new(Hide { secret: secret.into() }) });
    to
}

#[test]
fn worlds_that_differ_only_in_a_secret_give_a_client_the_same_bytes() {
    for params in [&[][..], &[OWN_PAWN_ONLY]] {
        let [one, other] = ["sesame", "a much longer secret, which makes more clerks"].map(|secret| {
            let mut stage = stage(params, |_| {});
            hide(&mut stage, secret);
            let ann = tap(&mut stage, "ann");
            for _ in 0..40 {
                hide(&mut stage, secret);
                submit(&mut stage, ann, input!(Peek));
                stage.run_frames(2);
            }
            captured(&stage, ann)
        });
        assert_eq!(one, other);
    }
}

#[test]
fn what_hidden_objects_do_leaves_no_trace() {
    let [one, other] = [1, 9].map(|shots| {
        let mut stage = stage(&[OWN_PAWN_ONLY], |_| {});
        let (bob, ann) = (join(&mut stage, "bob", 0), tap(&mut stage, "ann"));
        for life in 0..40 {
            (0..life % 3 / 2 * shots).for_each(|_| submit(&mut stage, bob, input!(Shoot, life: life)));
            submit(&mut stage, ann, input!(Shoot, life: life));
            stage.run_frames(2);
        }
        captured(&stage, ann)
    });
    assert_eq!(one, other);
}

#[test]
fn a_private_field_of_a_server_class_reaches_only_the_player_that_the_script_tells() {
    let mut stage = plain_stage();
    let vault = hide(&mut stage, "open sesame");
    let (ann, bob) = (tap(&mut stage, "ann"), tap(&mut stage, "bob"));
    command(&mut stage, "bob", Command::Show(vault));
    [ann, bob].into_iter().for_each(|peer| submit(&mut stage, peer, input!(Peek)));
    stage.settle();
    assert_eq!(on_server(&stage, "bob", "gold"), "77", "the vault has been read");
    assert!(!has_received(&stage, ann, "sesame"));

    submit(&mut stage, ann, input!(Ask));
    stage.run_frames(30);
    assert_eq!([ann, bob].map(|peer| has_received(&stage, peer, "open sesame")), [true, false]);
    assert_eq!([ann, bob].map(|peer| told::<Answer>(&stage, peer)), [vec![Predicted, Confirmed], vec![]]);
}

#[test]
fn the_seed_and_the_keys_of_server_objects_stay_on_the_server() {
    const SEED: u64 = 0x1234_5678_9abc_def1;
    let mut stage = Stage::new(seeded_world(SEED, &[stones(2)]), ServerSettings::default(), 1);
    let ann = tap(&mut stage, "ann");
    submit(&mut stage, ann, input!(Peek));
    stage.settle();

    let (ours, theirs) = (shown(&stage, ann).settings(), stage.server.world().settings());
    assert_eq!((ours.seed, &ours.params, ours.limits), (0, &theirs.params, theirs.limits));
    for spelling in [SEED.to_le_bytes().to_vec(), SEED.to_be_bytes().to_vec(), SEED.to_string().into_bytes()] {
        assert!(!has_received(&stage, ann, spelling));
    }
    for object in stage.server.world().objects().into_iter().filter_map(|id| stage.server.world().inspect(id)) {
        let is_sent = has_received(&stage, ann, object.stream.key()[0].to_le_bytes());
        assert_eq!(is_sent, matches!(object.class, "Pawn" | "Stone"), "{}", object.class);
    }
}

#[test]
fn strings_go_uncompressed_and_an_input_goes_only_to_those_who_see_its_receiver() {
    let mut stage = stage(&[OWN_PAWN_ONLY], |_| {});
    let [ann, bob, cy] = ["ann", "bob", "cy"].map(|name| tap(&mut stage, name));
    let (text, id) = ("größe größe größe ".repeat(20), pawn(&stage, "ann"));
    command(&mut stage, "bob", Command::Show(id));
    submit(&mut stage, ann, input!(Say, text: (*text).into()));
    stage.run_frames(30);
    assert_eq!([bob, cy].map(|peer| has_received(&stage, peer, &text)), [true, false]);
    command(&mut stage, "cy", Command::Show(id));
    stage.run_frames(30);
    assert!(has_received(&stage, cy, &text));
}

#[test]
fn a_ghost_has_only_what_can_be_read_and_mail_names_no_sender() {
    let mut stage = stage(&[OWN_PAWN_ONLY], |_| {});
    let (ann, bob) = (tap(&mut stage, "ann"), tap(&mut stage, "robert"));
    let (target, own) = (pawn(&stage, "robert"), pawn(&stage, "ann"));
    command(&mut stage, "robert", Command::Show(own));
    stage.run_frames(10);
    let before = captured(&stage, ann).len();
    submit(&mut stage, bob, input!(Shield, target: own, on: true));
    stage.run_frames(5);
    assert_eq!(field(shown(&stage, ann), own, "isShielded").to_string(), "true");
    assert!(captured(&stage, ann).len() - before < 30 && !has_received(&stage, ann, "robert"));

    command(&mut stage, "ann", Command::Show(target));
    stage.run_frames(10);
    submit(&mut stage, ann, input!(Follow, target: target));
    stage.settle();
    command(&mut stage, "ann", Command::Hide(target));
    stage.run_frames(10);
    submit(&mut stage, bob, input!(Say, text: "private".into()));
    submit(&mut stage, bob, input!(Add, amount: 1));
    stage.run_frames(30);
    assert_ne!(field(shown(&stage, ann), own, "followedTotal").to_string(), "0");
    assert!(!has_received(&stage, ann, "private"));
}
