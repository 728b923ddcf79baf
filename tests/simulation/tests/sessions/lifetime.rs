//! How sessions begin, go on and end.

use nsl_runtime::Script;
use nsl_runtime::net::{Admission, Client, ClientSettings, ConnectionId, Login, Reason, Server, Status};
use nsl_runtime::raw::{Command, Options, Simulation};
use nsl_simulation::torture::Torture;
use nsl_simulation::{Peer, Stage, Weather, ms};

use crate::yard::*;

fn last_words(stage: &Stage, peer: usize) -> String {
    stage.peers[peer].client.last_goodbye().unwrap().to_string()
}

#[test]
fn a_client_more_than_k_frames_behind_is_dropped_with_the_reason() {
    let mut stage = stage(&[], |settings| settings.lag_frames = 40);
    let ann = join(&mut stage, "ann", 0);
    stage.stall(ann, [ms(3000), ms(0)]);
    stage.run_frames(35);
    assert_eq!(goodbyes(&stage), []);
    stage.run_frames(8);
    assert_eq!(last_words(&stage, ann), "the client fell too far behind the server: more than 40 frames");
    stage.settle();
    assert_eq!((stage.peers[ann].client.stats().resumes, &stage.lines[..]), (1, &["ann joined".to_owned()][..]));
}

#[test]
fn within_the_grace_period_the_script_hears_nothing_of_a_lost_connection() {
    let mut stage = stage(&[], |settings| settings.grace = ms(2000));
    let ann = join(&mut stage, "ann", 60);
    let controls = stage.peers[ann].client.controls().to_vec();
    submit(&mut stage, ann, input!(Add, amount: 1));
    stage.cut(ann, [Some(ms(0)); 2]);
    stage.peers[ann].unreachable_until = stage.now + ms(1800);
    stage.run_frames(20);
    submit(&mut stage, ann, input!(Add, amount: 2));
    stage.run_frames(120);
    assert_eq!(stage.lines, ["ann joined"]);
    assert_eq!((stage.peers[ann].client.controls(), &*on_server(&stage, "ann", "added")), (&controls[..], "[1, 2]"));
}

#[test]
fn after_the_grace_period_the_player_leaves_and_joins_anew() {
    let mut stage = stage(&[], |settings| settings.grace = ms(2000));
    let ann = join(&mut stage, "ann", 60);
    stage.cut(ann, [Some(ms(0)); 2]);
    stage.peers[ann].unreachable_until = stage.now + ms(3000);
    submit(&mut stage, ann, input!(Add, amount: 1));
    stage.run_frames(58);
    assert_eq!(stage.lines, ["ann joined"]);
    stage.run_frames(4);
    assert_eq!(stage.lines, ["ann joined", "ann left"]);
    stage.run_frames(60);
    assert_eq!(stage.lines, ["ann joined", "ann left", "ann joined"]);
    assert_eq!(on_server(&stage, "ann", "added"), "[]", "an input belongs to its session");
}

#[test]
fn a_client_that_hears_nothing_connects_again_by_itself() {
    let mut stage = stage(&[], |settings| settings.lag_frames = 1000);
    let ann = join(&mut stage, "ann", 60);
    stage.cut(ann, [None, None]);
    stage.settle();
    assert_eq!(stage.peers[ann].client.last_goodbye().unwrap().reason, Reason::Silence);
    assert_eq!(stage.lines, ["ann joined"]);
}

#[test]
fn a_session_outlasts_a_restart_of_the_server() {
    for (frames, says_goodbye) in (0..6).flat_map(|frames| [(frames, false), (frames, true)]) {
        let mut stage = plain_stage();
        let ann = join(&mut stage, "ann", 150);
        submit(&mut stage, ann, input!(Add, amount: 1));
        stage.run_frames(frames);
        stage.restart(says_goodbye, ms(1000), Options::default());
        stage.settle();
        assert_eq!(on_server(&stage, "ann", "added"), "[1]");
        assert_eq!(stage.lines, ["ann joined"]);
    }
}

#[test]
fn inputs_do_not_wait_for_a_server_that_has_gone_back_in_time() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 100);
    let snapshot = stage.server.world().save().unwrap();
    stage.run_frames(600);
    submit(&mut stage, ann, input!(Add, amount: 1));
    stage.restart_from(&snapshot, false, ms(1000), Options::default());
    stage.run_frames(15);
    submit(&mut stage, ann, input!(Add, amount: 2));
    stage.run_frames(15);
    assert_eq!(on_server(&stage, "ann", "added"), "[1, 2]");
}

#[test]
fn a_kicked_player_is_told_why_and_stays_out() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 60);
    command(&mut stage, "ann", Command::Kick("too good".into()));
    stage.run_frames(60);
    assert_eq!(stage.peers[ann].closed(), Some(Reason::Kicked));
    assert_eq!(last_words(&stage, ann), "kicked from the game: too good");
    assert_eq!(stage.lines, ["ann joined", "ann left"]);
}

#[test]
fn a_player_who_leaves_gets_no_grace_period() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 60);
    stage.peers[ann].client.leave();
    stage.run_frames(4);
    assert_eq!(stage.lines, ["ann joined", "ann left"]);
}

#[test]
fn a_client_of_another_program_is_told_so() {
    let mut stage = plain_stage();
    let ann = admit(&mut stage, Peer::new(Torture::PROGRAM, "ann", ClientSettings::default(), Weather::default()));
    assert_eq!(stage.peers[ann].closed(), Some(Reason::OtherProgram));
    assert!(last_words(&stage, ann).starts_with("the server runs a different program: it has `yard`"));
    assert!(stage.lines.is_empty());
}

#[test]
fn a_client_of_another_protocol_is_told_so() {
    let (mut stage, id) = (plain_stage(), ConnectionId(1));
    stage.server.connect(id, false, ms(0));
    stage.server.receive(id, b"NSL\0\x63 whatever that version sends", ms(0));
    let Some((_, nsl_runtime::net::Packet::Message(answer))) = stage.server.poll_packet() else { panic!("no answer") };
    let mut client = Client::new(Yard::PROGRAM, Login::guest("ann"), ClientSettings::default());
    client.connected(false, ms(0));
    client.receive(&answer, ms(0));
    let Status::Closed(goodbye) = client.status() else { panic!("{client:?}") };
    assert_eq!(goodbye.reason, Reason::OtherProtocol);
    assert!(goodbye.detail.ends_with("and the client 99"), "{goodbye}");
}

#[test]
fn a_connection_that_never_says_hello_is_closed() {
    let mut stage = stage(&[], |settings| settings.handshake = ms(1000));
    stage.server.connect(ConnectionId(99), false, stage.now);
    stage.run_frames(33);
    assert_eq!(goodbyes(&stage), [("", Reason::Silence)]);
}

#[test]
fn a_guest_cannot_take_a_name_that_is_in_use_even_in_its_grace_period() {
    let mut stage = plain_stage();
    let (ann, impostor) = (join(&mut stage, "ann", 60), join(&mut stage, "ann", 60));
    stage.cut(ann, [Some(ms(0)); 2]);
    stage.peers[ann].unreachable_until = stage.now + ms(5000);
    let later = join(&mut stage, "ann", 60);
    stage.settle();
    let closed = [ann, impostor, later].map(|peer| stage.peers[peer].closed());
    assert_eq!(closed, [None, Some(Reason::NameTaken), Some(Reason::NameTaken)]);
    assert_eq!(stage.lines, ["ann joined"]);
}

#[test]
fn a_verified_login_replaces_the_session_of_its_name() {
    let mut stage = plain_stage();
    let first = join(&mut stage, "ann", 60);
    let mut second = peer("ann", Weather::round_trip(60), |_| {});
    let login = Login::new("ann", Some("proof".into()));
    second.client = Client::new(Yard::PROGRAM, login, second.settings.clone());
    let second = admit(&mut stage, second);
    assert_eq!([first, second].map(|peer| stage.peers[peer].closed()), [Some(Reason::Replaced), None]);
    assert_eq!(stage.lines, ["ann joined", "ann left", "ann joined"]);
}

#[test]
fn a_guest_whose_welcome_is_lost_does_not_find_its_own_name_in_use() {
    for server_notices in [Some(ms(0)), Some(ms(1000)), None] {
        let mut stage = plain_stage();
        let ann = stage.add(peer("ann", Weather::round_trip(200), |_| {}));
        while stage.lines.is_empty() {
            stage.run_frames(1);
        }
        stage.cut(ann, [server_notices, Some(ms(0))]);
        stage.settle();
        assert_eq!(*stage.peers[ann].client.status(), Status::Playing, "{server_notices:?}");
    }
}

#[test]
fn a_kicked_player_gets_the_events_of_its_last_frame() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 60);
    submit(&mut stage, ann, input!(Insult));
    stage.run_frames(20);
    assert_eq!(told::<Answer>(&stage, ann).last(), Some(&nsl_runtime::net::Stage::Confirmed));
    assert_eq!(last_words(&stage, ann), "kicked from the game: rude");
}

#[test]
fn an_input_just_before_leaving_is_applied() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 60);
    let id = pawn(&stage, "ann");
    submit(&mut stage, ann, input!(Add, amount: 5));
    stage.peers[ann].client.leave();
    stage.run_frames(10);
    assert_eq!(field(stage.server.world(), id, "total").to_string(), "5");
}

#[test]
fn only_so_many_players_wait_in_their_grace_period_and_the_newest_goes() {
    let mut stage = stage(&[], |settings| settings.away_players = 1);
    for peer in ["ann", "bob"].map(|name| join(&mut stage, name, 0)).into_iter().rev() {
        stage.cut(peer, [Some(ms(0)); 2]);
        stage.peers[peer].unreachable_until = stage.now + ms(5000);
        stage.run_frames(5);
    }
    assert_eq!(stage.lines, ["ann joined", "bob joined", "bob left"]);
}

#[test]
fn connecting_again_does_not_raise_the_rate_of_inputs() {
    let mut stage = stage(&[], |settings| settings.inputs_per_second = 30);
    let ann = join(&mut stage, "ann", 0);
    (0..250).for_each(|_| submit(&mut stage, ann, input!(Add, amount: 1)));
    for _ in 0..5 {
        stage.run_frames(20);
        stage.cut(ann, [Some(ms(0)); 2]);
    }
    let applied: u32 = on_server(&stage, "ann", "total").parse().unwrap();
    assert!(stage.peers[ann].client.stats().resumes >= 4 && applied <= 30 + 100, "{applied} in 100 frames");
}

#[test]
fn inputs_wait_while_their_receiver_takes_none() {
    let mut stage = plain_stage();
    let ann = join(&mut stage, "ann", 0);
    submit(&mut stage, ann, input!(Doze, frames: 99));
    stage.run_frames(3);
    for _ in 0..90 {
        (0..4).for_each(|_| submit(&mut stage, ann, input!(Add, amount: 1)));
        stage.run_frames(1);
    }
    let waiting = stage.server.world().inspect(pawn(&stage, "ann")).unwrap().mailbox.len();
    assert!((256..270).contains(&waiting), "{waiting} in the mailbox");
    stage.settle();
    assert_eq!(on_server(&stage, "ann", "total"), "360");
}

#[test]
fn a_token_that_no_server_would_read_is_refused_with_the_limit() {
    let mut client = Client::new(Yard::PROGRAM, Login::token("x".repeat(5000)), ClientSettings::default());
    client.connected(false, ms(0));
    assert!(matches!(client.status(), Status::Closed(goodbye) if goodbye.detail.ends_with("a token 4096")));
}

#[test]
fn a_guest_waits_for_its_name_on_a_server_that_has_lost_its_secret() {
    let mut stage = stage(&[], |settings| settings.grace = ms(2000));
    let ann = join(&mut stage, "ann", 60);
    stage.restart(true, ms(100), Options::default());
    let world = Simulation::load(Yard::PROGRAM, &stage.server.world().save().unwrap(), Options::default()).unwrap();
    let guests = |login: &Login| Ok(Admission::guest(&login.name));
    stage.server = Server::new(world, stage.server.settings().clone(), [0xee; 16], Box::new(guests));
    stage.run_frames(120);
    assert_eq!(stage.lines, ["ann joined", "ann left", "ann joined"]);
    assert_eq!(*stage.peers[ann].client.status(), Status::Playing);
}
