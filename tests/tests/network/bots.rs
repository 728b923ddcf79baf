//! Bots that join, play, come back and leave.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::process::Command;

use nsl_tests::Run;
use serde_json::json;

use crate::{Bench, EVERY_TRANSPORT, build, source, story, summary, whole_story};

const NAMES: [&str; 4] = ["tina", "quentin", "wes", "wanda"];

#[test]
fn players_on_every_transport_share_one_world() {
    let bench = Bench::new();
    let server = bench.serve(EVERY_TRANSPORT);
    let start = |(way, name)| bench.start(&format!("bot {way} {}", bench.dashes(name, 20)));
    for (bot, name) in Vec::from_iter(server.ways_in().into_iter().zip(NAMES).map(start)).into_iter().zip(NAMES) {
        let line = summary(bot.finish());
        assert_eq!((&line["name"], &line["inputs_confirmed"]), (&json!(name), &json!(20)));
        let number = |field: &str| line[field].as_f64().unwrap_or_else(|| panic!("no {field} in {line}"));
        assert!(number("confirmed_frames") >= 40.0 && number("bytes_in") > 0.0 && number("bytes_out") > 0.0);
        assert!(0.0 < number("confirm_p50_ms") && number("confirm_p50_ms") <= number("confirm_p99_ms"));
        assert!(number("mean_rollback") <= number("deepest_rollback"));
        assert!(number("rollbacks") <= number("resimulated_frames"));
        server.process.wait_for(&format!("{name} left"));
    }
    let server = server.process.stop().success();
    assert_eq!(NAMES.map(|name| story(&server, name)), NAMES.map(|_| whole_story(20)));
}

#[test]
fn a_bot_with_local_lag_has_each_input_applied_once() {
    let bench = Bench::new();
    let server = bench.serve("");
    summary(bench.run(&format!("bot {} {} --local-lag 6", server.address(), bench.dashes("ann", 20))));
    server.process.wait_for("ann left");
    assert_eq!(story(&server.process.stop().success(), "ann"), whole_story(20));
}

#[test]
fn a_client_that_stalls_is_dropped_and_resumes_with_each_input_applied_once() {
    let bench = Bench::new();
    let server = bench.serve(&format!("{EVERY_TRANSPORT} --history 30 --grace 600"));
    let start = |(way, name)| {
        let bot = bench.start(&format!("bot {way} {}", bench.dashes(name, 60)));
        server.process.wait_for(&format!("{name} at 1"));
        bot.signal("STOP");
        bot
    };
    let bots = Vec::from_iter(server.ways_in().into_iter().zip(NAMES).map(start));
    server.wait_frames(40);
    bots.iter().for_each(|bot| bot.signal("CONT"));
    for (bot, name) in bots.into_iter().zip(NAMES) {
        assert!(summary(bot.finish())["resumes"].as_u64() >= Some(1), "{name}");
        server.process.wait_for(&format!("{name} left"));
    }
    let server = server.process.stop().success();
    assert_eq!(NAMES.map(|name| story(&server, name)), NAMES.map(|_| whole_story(60)));
}

#[test]
fn a_player_whose_client_is_killed_leaves_after_the_grace_period() {
    let bench = Bench::new();
    let server = bench.serve("--grace 0.2");
    let bot = bench.start(&format!("bot {} {}", server.address(), bench.dashes("ann", 10_000)));
    server.process.wait_for("ann at 1");
    drop(bot);
    server.process.wait_for("ann left");
}

#[test]
fn a_crowd_of_real_and_light_bots_gets_its_frames_under_different_names() {
    let bench = Bench::new();
    let server = bench.serve("--listen quic://:0 --listen :0");
    let crowds = Vec::from_iter(
        server.ways_in().iter().map(|way| bench.start(&format!("bot {way} --count 3 --light 60 --frames 10"))),
    );
    let lines = Vec::from_iter(crowds.into_iter().flat_map(|crowd| crowd.finish().success().json_lines()));
    assert_eq!(BTreeSet::from_iter(lines.iter().map(|line| line["name"].as_str())).len(), 126);
    assert_eq!(lines.iter().filter(|line| line["light"] == false).count(), 6);
    assert!(lines.iter().all(|line| line["confirmed_frames"].as_u64() >= Some(10) && line["desyncs"] == 0));
}

#[test]
fn scripted_players_join_in_their_turn_and_may_come_again() {
    let bench = Bench::new();
    let server = bench.serve("");
    let quoted = "b \"ö\" b";
    let script = bench.script(
        "both",
        [
            json!({"frame": 100, "client": "ann", "join": true}),
            json!({"frame": 105, "client": "ann", "leave": true}),
            json!({"frame": 106, "client": "ann", "join": true}),
            json!({"frame": 108, "client": "ann", "input": "Dash", "fields": {"metres": 7}}),
            json!({"frame": 109, "client": "ann", "leave": true}),
            json!({"frame": 103, "client": quoted, "join": true}),
            json!({"frame": 105, "client": quoted, "input": "Dash"}),
            json!({"frame": 106, "client": quoted, "leave": true}),
        ],
    );
    let lines = bench.run(&format!("bot {} {script} --light 1", server.address())).success().json_lines();
    let fields = lines.iter().map(|line| json!([line["name"], line["light"], line["inputs_confirmed"]]));
    assert_eq!(Vec::from_iter(fields), [json!(["ann", false, 1]), json!([quoted, true, 1])]);
    server.wait_frames(2);
    let server = server.process.stop().success();
    assert_eq!(story(&server, "ann"), ["joined", "left", "joined", "at 7", "left"]);
    assert_eq!(story(&server, quoted), whole_story(1));
    assert!(server.stdout.find("ann joined") < server.stdout.find(quoted));
}

#[test]
fn a_bot_that_is_turned_away_says_why() {
    let bench = Bench::new();
    let server = bench.serve(&format!("{EVERY_TRANSPORT} --max-input-bytes 50"));
    let other = build("world/programs/tiny.nsl");
    for way in server.ways_in() {
        let refused = Command::new(&other).arg("bot").args(way.split(' ')).args(["--count", "2"]).finish();
        let refused = refused.exits_with(2).stdout_is("").stderr_has("the server runs a different program");
        assert_eq!(refused.stderr.lines().count(), 1, "{refused}");
    }

    let bot = |options: &str| format!("bot {} {options}", server.address());
    let ann = bench.start(&bot("--name ann"));
    server.process.wait_for("ann joined");
    bench.run(&bot("--name ann")).exits_with(2).stderr_has("the name is in use");
    ann.stop().exits_with(143).stdout_has(r#""name":"ann""#);
    server.process.wait_for("ann left");

    for (name, excuse, cause) in
        [("bob", "oops".into(), "kicked from the game: oops"), ("cy", "o".repeat(60), "line 2")]
    {
        let join = json!({"frame": 1, "client": name, "join": true});
        let cheat = json!({"frame": 3, "client": name, "input": "Cheat", "fields": {"excuse": excuse}});
        bench.run(&bot(&bench.script(name, [join, cheat]))).exits_with(2).stderr_has(cause).stdout_has(cause);
    }
}

#[test]
fn a_bot_that_finds_no_server_says_so() {
    let bench = Bench::new();
    // Its own end of a connection holds a port on which nobody listens.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = std::net::TcpStream::connect(silent.local_addr().unwrap()).unwrap();
    let deaf = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let web = bench.serve("--listen ws://:0");
    let (closed, pin) = (holder.local_addr().unwrap(), "ab".repeat(32));
    let cases = [
        (format!("{closed}"), "no server is listening"),
        (format!("ws://{closed}"), "no server is listening"),
        (format!("quic://{} --pin {pin}", deaf.local_addr().unwrap()), "no server answered"),
        (format!("{}", silent.local_addr().unwrap()), "said nothing"),
        (web.address().replace("ws://", ""), "another transport"),
    ];
    for (bot, cause) in cases.map(|(way, cause)| (bench.start(&format!("bot {way}")), cause)) {
        bot.finish().exits_with(2).stdout_is("").stderr_has("cannot connect to").stderr_has(cause);
    }
}

#[test]
fn a_bot_gives_up_on_a_server_that_stays_away() {
    let bench = Bench::new();
    let server = bench.serve("");
    let bot = bench.start(&format!("bot {} {} --retry 0", server.address(), bench.dashes("ann", 10_000)));
    server.process.wait_for("ann at 1");
    server.process.stop().success();
    let bot = bot.finish().exits_with(2).stderr_has("lost the server").stderr_has("the server is shutting down");
    assert_eq!(bot.json_lines()[0]["name"], "ann");
}

#[test]
fn mistakes_in_a_bot_s_options_are_named_and_no_token_is_shown() {
    let bench = Bench::new();
    let server = bench.serve("");
    let address = server.address();
    bench.0.write("tokens", "\u{feff}secret-one\r\n\r\nsecret-two\r\n");
    for (arguments, cause) in [
        ("localhost".to_owned(), "has no port"),
        (format!("{address} --count 0"), "no bot to run"),
        (format!("{address} --pin {}", "ab".repeat(32)), "is not encrypted"),
        (format!("wss://{address} --pin abc"), "64 hexadecimal digits"),
        (format!("{address} --inputs missing.jsonl"), "cannot read missing.jsonl"),
        (format!("{address} --count 3 --token-file tokens"), "tokens has 2 for 3"),
    ] {
        let bot = bench.run(&format!("bot {arguments}")).exits_with(2).stderr_has(cause);
        assert!(!bot.stderr.contains("secret"), "{bot}");
    }
    let mut bot = bench.command(&format!("bot {address} --count 2"));
    bot.env("NSL_TOKEN", "secret-one").finish().exits_with(2).stderr_has("NSL_TOKEN has 1 for 2");
}

#[test]
fn nslc_passes_both_commands_on() {
    let (bench, track) = (Bench::new(), source("network/track.nsl"));
    // Built first, so that the waits below do not include that.
    bench.0.nslc().arg("serve").arg(&track).args(["--listen", ":0", "--frames", "1"]).finish().success();
    let server = crate::Process::start(bench.0.nslc().arg("serve").arg(&track).args(["--listen", "ws://:0"]));
    let address = server.announced("listening", 1).remove(0);
    let line = summary(bench.0.nslc().arg("bot").arg(&track).args([&address, "--frames", "5"]).finish());
    assert!(line["confirmed_frames"].as_u64() >= Some(5));
    server.stop().success();
}
