//! Who gets into `serve`, and the command `token`.

use std::time::UNIX_EPOCH;

use data_encoding::BASE64URL_NOPAD;
use nsl_tests::{Finished, Run};

use crate::{Bench, summary};

const SECRET: &str = "a secret of more than thirty-two bytes";

fn bench() -> Bench {
    let bench = Bench::new();
    bench.0.write("secret", format!("{SECRET}\r\n"));
    bench
}

/// Puts a token into the file `token`.
fn mint(bench: &Bench, arguments: &str) -> String {
    let token = bench.command(&format!("token {arguments}")).env("NSL_TOKEN_SECRET", SECRET).finish().success().stdout;
    bench.0.write("token", &token);
    token.trim().to_owned()
}

#[test]
fn a_token_opens_its_own_world_under_its_own_name_and_no_log_shows_it() {
    let bench = bench();
    bench.0.write("other", SECRET.to_uppercase());
    let server = bench.serve("--token-secret-file secret --log-level debug");
    let join = |options: &str| bench.run(&format!("bot {} --frames 2 --name eve {options}", server.address()));
    join("").exits_with(2).stderr_has("admits no guests");
    let mut secrets = vec![SECRET.to_owned()];
    for (options, cause) in [("--audience lobby", "for another world"), ("--token-secret-file other", "is wrong")] {
        secrets.push(mint(&bench, &format!("ann {options}")));
        join("--token-file token").exits_with(2).stderr_has(cause);
    }
    secrets.push(mint(&bench, "ann --audience track"));
    assert_eq!(summary(join("--token-file token"))["name"], "ann");

    let served = server.process.stop().success().stderr_has("for another world");
    assert!(secrets.iter().flat_map(|it| it.split('.')).all(|part| !served.stderr.contains(part)), "{served}");
}

#[test]
fn a_token_expires_when_it_is_told_to() {
    let now = || UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (before, token, after) = (now(), mint(&bench(), "ann --expires-in 77"), now());
    let claims = BASE64URL_NOPAD.decode(token.split('.').nth(1).unwrap().as_bytes()).unwrap();
    let expiry = serde_json::from_slice::<serde_json::Value>(&claims).unwrap()["exp"].as_u64().unwrap();
    assert!((before + 77..=after + 77).contains(&expiry), "{expiry} at {before}");
}

#[test]
fn a_guest_beside_tokens_cannot_take_a_players_name() {
    let bench = bench();
    let server = bench.serve("--token-secret-file secret --audience eu --guests");
    mint(&bench, "ann --audience eu");
    let player = bench.start(&format!("bot {} --token-file token", server.address()));
    server.process.wait_for("ann joined");
    let guest = summary(bench.run(&format!("bot {} --frames 2 --name ann", server.address())));
    assert_eq!(guest["name"], "guest:ann");
    server.process.wait_for("guest:ann left");
    assert_eq!(server.process.count("ann left"), 0);
    drop(player);
}

#[test]
fn refusals_do_not_fill_the_log() {
    let bench = bench();
    let server = bench.serve("--token-secret-file secret");
    bench.run(&format!("bot {} --count 0 --light 100", server.address())).exits_with(2).stderr_has("admits no guests");
    let served = server.process.stop().success();
    assert_eq!(served.stderr.matches("admits no guests").count(), 60, "{served}");
}

/// These servers run no frame, so they let nobody in.
#[test]
fn guests_need_a_flag_and_tokens_an_audience_off_loopback() {
    let bench = bench();
    let serve = |options: &str| bench.run(&format!("serve --frames 0 --listen :0 --listen 0.0.0.0:0 {options}"));
    let refused = serve("").exits_with(2).stderr_has("is not on loopback").stderr_has("--guests");
    assert!(!refused.stderr.contains("listening"), "{refused}");
    serve("--token-secret-file secret").exits_with(2).stderr_has("Give --audience NAME");
    serve("--guests").success();
    serve("--token-secret-file secret --audience eu").success();
}

#[test]
fn a_key_that_cannot_be_used_is_named_and_never_shown() {
    let bench = bench();
    bench.0.write("short", "hunter2");
    let refused = |finished: Finished, cause: &str| {
        let finished = finished.exits_with(2).stderr_has(cause).stdout_is("");
        assert!(!finished.stderr.contains("hunter2"), "{finished}");
    };
    for (arguments, cause) in [
        ("serve --listen :0 --token-secret-file short", "cannot use short: a secret needs at least 32 bytes"),
        ("serve --listen :0 --token-secret-file missing", "cannot read missing"),
        ("serve --listen :0 --token-public-key short", "cannot use short: it has no PEM block"),
        ("serve --listen :0 --audience eu", "--audience needs a key"),
        ("token ann", "NSL_TOKEN_SECRET"),
        ("token ann guest:bob --token-secret-file secret", "only a guest's name"),
    ] {
        refused(bench.run(arguments), cause);
    }
    let unset = bench.command("serve --listen :0 --frames 0").env("NSL_TOKEN_SECRET", "").finish();
    refused(unset, "cannot use NSL_TOKEN_SECRET");
}
