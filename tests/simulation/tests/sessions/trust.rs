//! Neither end trusts the other's bytes.

use fastrand::Rng;
use nsl_runtime::net::{Client, ClientSettings, ConnectionId, INPUT_WINDOW, Login, Packet, Reason, ServerSettings};
use nsl_runtime::net::{Status, SubmitError};
use nsl_runtime::raw::{Options, Settings, Simulation};
use nsl_runtime::{Parcel, Record, Ref, Script};
use nsl_simulation::torture::Torture;
use nsl_simulation::{Peer, Stage, Weather, ms};

use crate::yard::*;

fn leb128(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

fn report_of(first_input: u64, frames: &[u64], record: &[u8]) -> Vec<u8> {
    let input = |&frame: &u64| [leb128(frame), vec![0], leb128(record.len() as u64), record.to_vec()].concat();
    [vec![1, 0, 0], leb128(first_input), frames.iter().flat_map(input).collect()].concat()
}

/// A report with the input `Add(1)` for each of these frames.
pub fn report(first_input: u64, frames: &[u64]) -> Vec<u8> {
    report_of(first_input, frames, &[leb128(Add::NUMBER.into()), vec![2, 0]].concat())
}

/// Why Eve is thrown out for these messages. Bob must not notice.
fn fate_of(messages: impl IntoIterator<Item = Vec<u8>>) -> Option<Reason> {
    let mut stage = plain_stage();
    let (eve, bob) = (join(&mut stage, "eve", 20), join(&mut stage, "bob", 20));
    stage.is_lenient = true;
    messages.into_iter().for_each(|bytes| forge(&mut stage, eve, &bytes));
    submit(&mut stage, bob, input!(Add, amount: 3));
    stage.run_frames(5);
    assert_eq!((on_server(&stage, "bob", "added"), stage.peers[bob].closed()), ("[3]".into(), None));
    stage.peers[eve].closed()
}

#[test]
fn an_input_for_an_uncontrolled_object_is_dropped() {
    let mut stage = plain_stage();
    let (eve, _) = (join(&mut stage, "eve", 100), join(&mut stage, "bob", 100));
    let victim = pawn(&stage, "bob");
    stage.peers[eve].submit(victim, input!(Add, amount: 1)).unwrap();
    submit(&mut stage, eve, input!(Add, amount: 2));
    stage.run_frames(2);
    assert_eq!(field(shown(&stage, eve), victim, "added").to_string(), "[]");
    stage.settle();
    assert_eq!(["bob", "eve"].map(|name| on_server(&stage, name, "added")), ["[]", "[2]"]);
}

#[test]
fn a_reference_to_what_the_player_does_not_see_arrives_as_null() {
    let mut stage = stage(&[OWN_PAWN_ONLY], |_| {});
    let (eve, _) = (join(&mut stage, "eve", 100), join(&mut stage, "bob", 100));
    let target = pawn(&stage, "bob");
    submit(&mut stage, eve, input!(Shield, target: target, on: true));
    stage.settle();
    assert_eq!(on_server(&stage, "bob", "isShielded"), "false");
}

#[test]
fn a_message_that_is_no_input_is_refused_at_both_ends() {
    let mut stage = plain_stage();
    let eve = join(&mut stage, "eve", 0);
    assert_eq!(stage.peers[eve].submit(Ref::NULL, Parcel::new(Shielded { on: true })), Err(SubmitError::NotAnInput));
    let shielded = [leb128(Shielded::NUMBER.into()), vec![1]].concat();
    assert_eq!(fate_of([report_of(0, &[0], &shielded)]), Some(Reason::Garbage));
}

#[test]
fn garbage_ends_only_its_own_connection() {
    assert_eq!(fate_of([report(0, &[0])]), None);
    let huge_string = [leb128(Say::NUMBER.into()), leb128(1 << 60)].concat();
    let unsent_frame = [vec![1], leb128(1 << 50), vec![0]].concat();
    for bytes in [vec![], b"GET / HTTP/1.1\r\n".to_vec(), report_of(0, &[0], &huge_string), unsent_frame] {
        assert_eq!(fate_of([bytes.clone()]), Some(Reason::Garbage), "{bytes:?}");
    }
}

#[test]
fn a_flood_ends_only_its_own_connection() {
    let long_text = [leb128(Say::NUMBER.into()), leb128(1100), vec![b'x'; 1100], vec![0]].concat();
    assert_eq!(fate_of([report_of(0, &[0], &long_text)]), Some(Reason::Flood));
    assert_eq!(fate_of([vec![1; 100_000]]), Some(Reason::Flood));
    assert_eq!(fate_of(vec![vec![1, 0, 0]; 10_000]), Some(Reason::Flood));
    assert_eq!(fate_of((0..=INPUT_WINDOW as u64).map(|number| report(number, &[0]))), Some(Reason::Flood));
}

#[test]
fn a_forged_ticket_does_not_take_a_session_over() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 0);
    let client = &mut stage.peers[ann].client;
    client.connected(false, stage.now);
    let Some(Packet::Message(hello)) = client.poll_packet() else { panic!("no hello") };
    client.disconnected();
    stage.peers[ann].unreachable_until = stage.now + ms(60_000);

    let mut present = |id: u64, hello: &[u8]| {
        stage.server.connect(ConnectionId(id), false, stage.now);
        stage.server.receive(ConnectionId(id), hello, stage.now);
        stage.run_frames(1);
        goodbyes(&stage).last().map(|&(_, reason)| reason)
    };
    let signature = hello.windows(3).rposition(|name| name == b"ann").unwrap() + 3;
    for place in signature..signature + 16 {
        let mut forged = hello.clone();
        forged[place] ^= 1;
        assert_eq!(present(100 + place as u64, &forged), Some(Reason::NameTaken));
    }
    assert_eq!(present(99, &hello), Some(Reason::Replaced), "the real one does");
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let place = random.usize(..bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(place),
        1 => bytes.insert(place, random.u8(..)),
        2 => drop(bytes.splice(place..=place, leb128(random.u64(..) >> random.u32(..64)))),
        3 | 4 => bytes[place] = random.u8(..),
        _ => bytes[place] ^= 1 << random.u32(..8),
    }
}

#[test]
fn a_damaged_report_never_stops_the_server() {
    let (mut stage, mut random) = (stage(&[], |settings| settings.lag_frames = 20), Rng::with_seed(1));
    stage.is_lenient = true;
    for number in 0..150 {
        let eve = stage.add(peer(&format!("eve {number}"), Weather::default(), |settings| settings.audit = false));
        stage.run_frames(3);
        for first in 0..4 {
            let mut bytes = report(first * 2, &[stage.server.world().frame(), 5]);
            damage(&mut bytes, &mut random);
            forge(&mut stage, eve, &bytes);
        }
        stage.peers[eve].client.leave();
    }
    assert!(goodbyes(&stage).iter().filter(|(_, reason)| *reason == Reason::Garbage).count() > 50);
    let bob = join(&mut stage, "bob", 20);
    assert_eq!(*stage.peers[bob].client.status(), Status::Playing);
}

#[test]
fn a_damaged_update_never_makes_a_client_panic() {
    let (mut settings, mut options) = (Settings::default(), Options::default());
    (settings.limits.steps, options.threads) = (5_000, 1);
    let world = Simulation::start(Torture::PROGRAM, settings, options).unwrap();
    let mut stage = Stage::new(world, ServerSettings::default(), 1);
    let ann = stage.add(Peer::new(Torture::PROGRAM, "ann", ClientSettings::default(), Weather::default()));
    stage.peers[ann].capture = Some(Vec::new());
    stage.run_frames(50);
    let capture = stage.peers[ann].capture.take().unwrap();

    let run = |seed: u64| {
        let (mut messages, mut random) = (capture.clone(), Rng::with_seed(seed));
        // The welcome is spared, since a server may set any limit on steps.
        let place = random.usize(1..messages.len());
        damage(&mut messages[place], &mut random);
        let mut client = Client::new(Torture::PROGRAM, Login::guest("ann"), ClientSettings::default());
        client.connected(false, ms(0));
        for (frame, bytes) in (0..).zip(&messages) {
            client.receive(bytes, ms(frame * 33));
            if frame >= place as u64 && frame % 4 == 0 {
                client.update(ms(frame * 33));
            }
        }
        matches!(client.status(), Status::Closed(_)) || client.stats().desyncs > 0
    };
    let seeds = nsl_simulation::seeds().unwrap_or(0..500);
    let noticed = nsl_runtime::raw::with_deep_stack(1000, || seeds.clone().filter(|&seed| run(seed)).count());
    assert!(noticed >= seeds.count() / 3, "{noticed}");
}
