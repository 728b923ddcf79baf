//! The options that `serve` shares with `run`, and how it begins and ends.

use serde_json::Value;

use crate::{Bench, story, summary};

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap_or_default()
}

#[test]
fn with_scripted_players_it_prints_what_run_prints() {
    let bench = Bench::new();
    let options = format!("--frames 20 --seed 5 --set PRIZE=3 --events --hash --stats {}", bench.dashes("ann", 5));
    let run = bench.run(&format!("run {options}")).success().stdout_has("prize 3").stdout_has("Dashed");
    let served = bench.serve(&options).process.finish().success().stdout_is(&run.stdout);
    let stats: Value = serde_json::from_str(last_line(&served.stderr)).unwrap();
    assert_eq!([&stats["frames"], &stats["objects"]], [20, 2]);
}

#[test]
fn the_seed_is_random_by_default() {
    let bench = Bench::new();
    let lots = [(); 3].map(|()| bench.serve("--frames 0").process.finish().success().stdout_has("lot").stdout);
    assert!(lots[0] != lots[1] || lots[1] != lots[2], "{lots:?}");
}

#[test]
fn a_signal_saves_the_world_and_the_replay_has_the_clients_inputs() {
    for signal in ["TERM", "INT"] {
        let bench = Bench::new();
        let server = bench.serve("--save end.nsls --record all.nslr --hash --view-all");
        let _bot = bench.start(&format!("bot {} {}", server.address(), bench.dashes("ann", 10_000)));
        server.process.wait_for("ann at 5");
        server.process.signal(signal);
        let served = server.process.finish().success();
        bench.run("replay all.nslr --hash").success().stdout_is(&served.stdout);
        let loaded = bench.serve("--load end.nsls --frames 0 --hash").process.finish().success();
        assert_eq!(last_line(&loaded.stdout), last_line(&served.stdout));
    }
}

#[test]
fn clients_join_anew_when_the_server_starts_again_fresh_or_from_a_snapshot() {
    for (options, beginning) in [("", &["joined", "at 1"][..]), ("--load end.nsls", &["left", "joined", "at 1"])] {
        let bench = Bench::new();
        let first = bench.serve("--save end.nsls");
        let bot = bench.start(&format!("bot {} {} --retry 600", first.address(), bench.dashes("ann", 60)));
        first.process.wait_for("ann at 1");
        let listen = format!("--listen {}", first.address());
        first.process.stop().success();
        let second = bench.serve(&format!("{listen} {options}"));
        assert_eq!(summary(bot.finish())["resumes"], 0);
        assert_eq!(story(&second.process.stop(), "ann")[..beginning.len()], *beginning);
    }
}

#[test]
fn a_server_that_cannot_start_says_why_and_touches_no_file() {
    let bench = Bench::new();
    let other = bench.serve("--listen :0 --listen quic://:0");
    bench.0.write("old.nslr", "precious");
    for (options, cause) in [
        (format!("--listen {}", other.addresses[0]), format!("cannot listen on {}", other.addresses[0])),
        (format!("--listen {}", other.addresses[1]), format!("cannot listen on {}", other.addresses[1])),
        ("--listen http://localhost:0".into(), "no such transport".into()),
        ("--listen :0 --set PRICE=1".into(), "did you mean `PRIZE`".into()),
        ("--listen :0 --inputs missing.jsonl".into(), "cannot read missing.jsonl".into()),
        ("--listen :0 --history 0".into(), "--history".into()),
        ("--listen :0 --grace nan".into(), "a number of seconds".into()),
        ("--listen :0 --max-connections 0".into(), "--max-connections".into()),
    ] {
        let failed = bench.run(&format!("serve --record old.nslr {options}")).exits_with(2).stderr_has(&cause);
        assert!(!failed.stderr.contains("listening"), "{failed}");
    }
    assert_eq!(bench.0.read("old.nslr"), "precious");
}

#[test]
fn a_world_that_breaks_its_limit_ends_the_server() {
    let bench = Bench::new();
    let server = bench.serve("--max-objects 1");
    bench.run(&format!("bot {}", server.address())).exits_with(2).stderr_has("the server is shutting down");
    server.process.finish().exits_with(3).stderr_has("--max-objects");
}
