//! `serve --data`: no frame that a client saw confirmed is ever lost.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use nsl_tests::Finished;
use serde_json::{Value, json};

use crate::process::Process;
use crate::{Bench, Server, story, summary, whole_story};

/// A busy machine must not make the server drop its clients.
const KEPT: &str = "--data world --checkpoint-interval 1 --set FPS=100 --grace 600 --history 100000 --log-format json";

fn files(bench: &Bench, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(bench.0.path().join(folder)).unwrap().map(|entry| entry.unwrap());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

fn restored_frame(server: &Finished) -> u64 {
    let mut records = server.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let restored = records.find(|record| record["message"] == "restored the world");
    restored.and_then(|record| record["frame"].as_u64()).unwrap_or_else(|| panic!("nothing was restored\n{server}"))
}

/// A client that ends with its server, and says what it last saw confirmed.
fn witness(bench: &Bench, server: &Server, name: &str) -> Process {
    let bot = bench.start(&format!("bot {} --retry 0 {}", server.address(), bench.dashes(name, 5000)));
    server.process.wait_for(&format!("{name} at 1"));
    bot
}

fn last_confirmed(witness: Process) -> u64 {
    witness.finish().exits_with(2).json_lines()[0]["last_confirmed_frame"].as_u64().unwrap()
}

#[test]
fn killed_at_any_moment_it_has_every_confirmed_frame_and_the_clients_come_back() {
    let (bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(5));
    let mut pause = |most| thread::sleep(Duration::from_micros(random.u64(..most)));
    let mut server = bench.serve(&format!("{KEPT} --listen :0 --listen quic://:0"));
    let again = format!("{KEPT} --listen {} --listen {}", server.addresses[0], server.addresses[1]);
    // The nth dash is n metres long, so a lost or doubled one shows in every distance after it.
    let players = ["ann", "bob"];
    let bots = Vec::from_iter(players.iter().zip(server.ways_in()).map(|(name, way_in)| {
        let dash = |n: u64| json!({"frame": 1 + 3 * n, "client": name, "input": "Dash", "fields": {"metres": n}});
        let lines = [json!({"frame": 1, "client": name, "join": true})].into_iter().chain((1..20_000).map(dash));
        bench.start(&format!("bot {way_in} --retry 600 {}", bench.script(name, lines)))
    }));
    players.iter().for_each(|name| server.process.wait_for(&format!("{name} at 3")));

    let mut seen = None;
    for round in 0..6 {
        let witness = witness(&bench, &server, &format!("witness{round}"));
        pause(1_300_000);
        server.process.signal("KILL");
        let killed = server.process.finish();
        assert!(killed.code.is_none() && seen.is_none_or(|seen| restored_frame(&killed) >= seen), "{seen:?}\n{killed}");
        seen = Some(last_confirmed(witness));
        // And once more, while it restores the world.
        let starting = bench.start(&format!("serve {again}"));
        pause(30_000);
        drop(starting);
        server = bench.serve(&again);
    }

    let has_dashed = |name| server.process.stdout().matches(&format!("{name} at ")).count() >= 5;
    server.process.wait_until("dashes", || players.into_iter().all(has_dashed).then_some(()));
    for bot in bots {
        let line = &bot.stop().json_lines()[0];
        assert!(line["desyncs"] == 0 && line["resumes"].as_u64() > Some(0) && line["error"].is_null(), "{line}");
    }
    let last = server.process.stop().success();
    assert!(Some(restored_frame(&last)) >= seen, "{seen:?}\n{last}");
    for name in players {
        let distances = story(&last, name).into_iter().filter(|line| line != "left");
        let distances = Vec::from_iter(distances.map(|line| line["at ".len()..].parse::<u64>().unwrap()));
        let first = (2 * distances[0]).isqrt();
        assert!(first > 2 && (first..).zip(&distances).all(|(n, &distance)| distance == n * (n + 1) / 2), "{last}");
    }
}

#[test]
fn a_signal_saves_and_the_same_command_goes_on_from_there() {
    let bench = Bench::new();
    bench.run("run --frames 7 --seed 3 --set FPS=100 --save start.nsls").success();
    let options = format!("{KEPT} --load start.nsls --seed 3 --hash");
    let first = bench.serve(&options);
    let bot = bench.start(&format!("bot {} --retry 600 {}", first.address(), bench.dashes("ann", 400)));
    first.process.wait_for("ann at 1");
    let listen = format!("--listen {}", first.address());
    let first = first.process.stop().success();

    let saved = Vec::from_iter(files(&bench, "world").into_keys());
    assert!(saved.len() == 3 && saved[1].starts_with("checkpoint-"), "{saved:?}");
    let hash = format!("{}\n", first.stdout.lines().last().unwrap());
    bench.run(&format!("run --load world/{} --frames 0 --hash", saved[1])).success().stdout_is(&hash);

    let second = bench.serve(&format!("{options} {listen} --record rest.nslr"));
    summary(bot.finish());
    second.process.wait_for("ann left");
    let second = second.process.stop().success();
    assert_eq!([story(&first, "ann"), story(&second, "ann")].concat(), whole_story(400));
    bench.run("replay rest.nslr --hash").success().stdout_is(&second.stdout);
}

#[test]
fn a_full_disk_stops_the_server_before_a_client_hears_of_an_unlogged_frame() {
    let bench = Bench::new();
    // A limit on the size of files needs no privilege. The log reaches it, and a checkpoint does not.
    let server = bench.command("serve --listen :0 --data world --set FPS=100 --grace 600 --history 100000");
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -f 64 && exec "$@""#, "sh"]).arg(server.get_program()).args(server.get_args());
    limited.args(["--checkpoint-interval", "1000", "--save", "end.nsls", "--hash"]);
    limited.current_dir(bench.0.path()).env_remove("NSL_TOKEN_SECRET");
    let process = Process::start(&mut limited);
    let server = Server { addresses: process.announced("listening", 1), process };
    let witness = witness(&bench, &server, "ann");
    let full = server.process.finish().exits_with(2).stderr_has("cannot write world/log-0000000000000");

    assert!(!full.stdout.contains("hash") && !bench.0.path().join("end.nsls").exists(), "{full}");

    let seen = last_confirmed(witness);
    let restored = bench.serve(&format!("{KEPT} --frames 1")).process.finish().success();
    assert!(seen > 0 && restored_frame(&restored) >= seen, "{seen}\n{full}\n{restored}");
}

#[test]
fn scripted_players_go_on_after_a_restart_and_need_no_connection() {
    let bench = Bench::new();
    let options = format!("--data world --seed 5 --set FPS=100 --grace 0 --hash {}", bench.dashes("ann", 10));
    let halves = [12, 18].map(|frames| bench.serve(&format!("{options} --frames {frames}")).process.finish().success());
    assert_eq!(halves.each_ref().map(|half| story(half, "ann")).concat(), whole_story(10));
    let whole = bench.run("run --seed 5 --set FPS=100 --hash --inputs ann.jsonl --frames 30").success();
    assert_eq!(halves[1].stdout.lines().last(), whole.stdout.lines().last());
}

#[test]
fn a_server_that_cannot_listen_leaves_no_certificate() {
    let bench = Bench::new();
    let other = bench.serve("--listen quic://:0");
    bench.run(&format!("serve --data world --listen {}", other.address())).exits_with(2).stderr_has("cannot listen");
    assert_eq!(files(&bench, "world"), BTreeMap::new());
}

#[test]
fn a_folder_that_does_not_fit_is_refused_untouched() {
    let bench = Bench::new();
    bench.run("run --frames 7 --seed 1234567 --set PRIZE=2 --save other.nsls").success();
    let first = bench.serve("--data world --seed 1234567 --set PRIZE=2");
    bench.run("serve --listen :0 --data world").exits_with(2).stderr_has("world: it is in use by another server");
    first.wait_frames(1);
    drop(first);
    bench.0.write("papers/thesis.txt", "precious");

    let before = ["world", "papers"].map(|folder| files(&bench, folder));
    for (options, cause) in [
        ("--data world --seed 4", "--seed 4 contradicts the data folder world"),
        ("--data world --set PRIZE=3", "started with --set PRIZE=2"),
        ("--data world --max-objects 9", "--max-objects 9 contradicts"),
        ("--data world --load other.nsls", "--load other.nsls contradicts"),
        ("--data world --save world/end.nsls", "may hold nothing else"),
        ("--data papers", "it holds \"thesis.txt\""),
        ("--data papers/thesis.txt", "it is not a folder"),
    ] {
        let refused = bench.run(&format!("serve --listen quic://:0 {options}")).exits_with(2).stderr_has(cause);
        assert!(!refused.stderr.contains("1234567"), "the seed is a secret\n{refused}");
    }
    assert_eq!(["world", "papers"].map(|folder| files(&bench, folder)), before);
}
