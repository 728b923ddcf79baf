//! Who may join which cluster.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use nsl_tests::{Run, Scratch};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::BURDEN;
use crate::nats::Nats;
use crate::process::Process;
use crate::rig::{FEW_TRADERS, Rig, command, world};

const NODE: &str = "node --listen :0 --metrics off";

/// Writes `ca.pem`, and `own.pem` with a key and a certificate for this machine.
fn certify(folder: &Scratch) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    folder.write("ca.pem", authority.pem());
    folder.write("chain.pem", own.pem());
    folder.write("key.pem", key.serialize_pem());
    folder.write("own.pem", own.pem() + &key.serialize_pem());
}

#[test]
fn a_node_logs_in_over_tls_and_never_shows_its_password() {
    let (folder, password) = (Scratch::new(), "open sesame 42");
    certify(&folder);
    folder.write("password", format!("{password}\n"));
    folder.write("wrong", "open barley");
    let [ca, own] = ["ca.pem", "own.pem"].map(|name| folder.path().join(name));
    let tls = format!("tls {{ cert_file: {own:?}, key_file: {own:?}, ca_file: {ca:?}, verify: true }}");
    let nats = Nats::start(1, &format!("{tls}\nauthorization {{ user: ops, password: {password:?} }}"));
    let url = format!("--cluster tls://127.0.0.1:{}", nats.ports[0]);
    let (trust, login) = ("--nats-ca ca.pem --nats-cert own.pem", "--nats-user ops --nats-password-file");

    let node = Process::start(&mut world(&folder, &format!("{NODE} {url} {trust} {login} password --log-level debug")));
    node.wait_for("season 1 balances at 800");
    let status = |options: &str| world(&folder, &format!("cluster status {url} {options}"));
    status(&format!("{trust} --nats-user ops"))
        .env("NSL_NATS_PASSWORD", password)
        .finish()
        .success()
        .stdout_has("main");
    status(&format!("--nats-ca ca.pem --nats-cert chain.pem --nats-key key.pem {login} password")).finish().success();
    for (options, cause) in [
        (format!("{trust} {login} wrong"), "authorization violation"),
        (trust.into(), "Log in with --nats-creds"),
        (format!("--nats-cert own.pem {login} password"), "--nats-ca"),
        (format!("--nats-ca ca.pem {login} password"), "cannot connect to NATS"),
        (format!("{trust} --nats-creds password"), "neither a user's JWT and seed"),
        (format!("--cluster 'nats://ops:{password}@127.0.0.1:{}'", nats.ports[0]), "has a login in its URL"),
    ] {
        let refused = status(&options).finish().exits_with(2).stderr_has(cause);
        assert!(!refused.stderr.contains("sesame") && !refused.stderr.contains("barley"), "{refused}");
    }
    assert!(!node.stop().success().stderr.contains("sesame"));
}

#[test]
fn a_token_is_taken_from_a_file_and_tls_is_never_given_up() {
    let (folder, nats) = (Scratch::new(), Nats::start(1, "authorization { token: sesame }"));
    certify(&folder);
    folder.write("token", "sesame");
    let status = |options| world(&folder, &format!("cluster status --cluster {} {options}", nats.urls(0))).finish();
    status("--nats-token-file token").exits_with(2).stderr_has("this NATS has no world `default`");
    status("--nats-token-file token --nats-ca ca.pem").exits_with(2).stderr_has("cannot connect to NATS");
}

#[test]
fn an_old_server_is_refused_with_the_reason() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        let info = r#"{"server_id":"old","version":"2.10.29","proto":1,"headers":true,"max_payload":1048576,"jetstream":true}"#;
        write!(socket, "INFO {info}\r\n").unwrap();
        let lines = BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok);
        Vec::from_iter(lines.inspect(|line| drop(socket.write_all(if line == "PING" { b"PONG\r\n" } else { b"" }))))
    });
    let refused = world(&Scratch::new(), &format!("{NODE} --cluster nats://{address}")).finish().exits_with(2);
    refused.stderr_has("it has version 2.10.29, and a cluster needs 2.15 or later").stderr_has("two owners");
    assert!(!server.join().unwrap().iter().any(|line| line.contains("PUB")), "it must not write there");
}

#[test]
fn only_the_same_program_with_the_same_settings_joins_a_world_and_worlds_stay_apart() {
    let mut rig = Rig::new(Nats::start(1, ""), "--set SEASON=20");
    rig.start("a", "");
    rig.wait_until_whole();
    let node = format!("{NODE} --cluster {}", rig.nats.urls(0));
    for (options, cause) in [
        ("--set SEASON=21", "--set SEASON=21 contradicts the cluster `default`"),
        ("--name a", "has a node named `a` already"),
        ("--replicas 3", "--replicas 3 contradicts the world `default`, which has 1"),
        ("--listen 0.0.0.0:0", "Give --advertise"),
        ("--world A.b", "a-z, 0-9 and -"),
    ] {
        world(&rig.folder, &format!("{node} {options}")).finish().exits_with(2).stderr_has(cause);
    }

    let other = |options| command(&BURDEN, &rig.folder, &format!("{node} {options}"));
    let refused = other("").finish().exits_with(2).stderr_has("the cluster runs a different program: it has `traders`");
    refused.stderr_has("--world");
    let neighbour = Process::start(&mut other("--world other"));
    neighbour.wait_for("tick");
    assert_eq!(rig.status()["nodes"].as_array().unwrap().len(), 1);
    rig.cluster("status --world other").success().stdout_has("program burden");

    rig.cluster("remove --world other").exits_with(2).stderr_has("takes --yes");
    rig.cluster("remove --world other --yes").exits_with(2).stderr_has("stop all its nodes first");
    neighbour.stop().success();
    rig.cluster("remove --world other --yes").success();
    rig.cluster("remove --world other --yes").exits_with(2).stderr_has("no world `other`");
    rig.wait_for_trade(0);

    let stray = Process::start(&mut world(&rig.folder, &format!("{node} --name b --listen quic://:0 --advertise :9")));
    stray.announced("listening", 2);
    stray.stop().success().stderr_has("no --advertise has this transport").stderr_has("only one of two nodes");
}

#[test]
fn a_new_world_never_goes_on_from_the_remains_of_an_old_one() {
    let mut rig = Rig::new(Nats::start(1, ""), "");
    rig.start("a", "");
    rig.wait_until_whole();
    rig.end(&["a"], "TERM");
    rig.nats.call("STREAM.DELETE.nsl_default_registry").unwrap();
    let refused = world(&rig.folder, &format!("{NODE} --cluster {}", rig.nats.urls(0))).finish().exits_with(2);
    refused.stderr_has("is left over from an earlier world").stderr_has("cluster remove --world default --yes");
    rig.cluster("remove --world default --yes").success();
    assert!(rig.nats.stream("region-0").is_none() && rig.nats.stream("checkpoints").is_none());
    rig.start("a", "");
    rig.nodes["a"].wait_for("season 1 balances at 300");
}

#[test]
fn a_world_of_a_newer_format_is_refused_and_left_as_it_is() {
    let mut rig = Rig::new(Nats::start(1, ""), "");
    rig.start("a", "");
    rig.wait_until_whole();
    rig.end(&["a"], "TERM");
    rig.nats.request("nsl.default.registry", "\x02 whatever that version stores").unwrap();
    let states = || ["registry", "region-0", "checkpoints"].map(|name| rig.nats.stream(name).unwrap()["state"].take());
    let before = states();
    for command in [NODE, "cluster status", "cluster remove --yes"] {
        let refused = world(&rig.folder, &format!("{command} --cluster {}", rig.nats.urls(0))).finish().exits_with(2);
        refused.stderr_has("the world's registry has a newer format (version 2, not 1); upgrade nslc");
    }
    assert_eq!(states(), before);
}

#[test]
fn a_world_is_founded_from_a_snapshot_with_crossings_under_way() {
    let mut rig = Rig::new(Nats::start(1, ""), "--load saved");
    let run =
        world(&rig.folder, &format!("run --frames 400 --region-delay 3 {FEW_TRADERS} --save saved")).finish().success();
    world(&rig.folder, "run --frames 5 --save earlier").finish().success();
    rig.start("a", "");
    rig.wait_for_trade(0);
    assert_eq!(rig.seasons()[0], run.stdout.lines().count() as u64 + 1);
    let node = format!("{NODE} --cluster {} --load earlier", rig.nats.urls(0));
    world(&rig.folder, &node).finish().exits_with(2).stderr_has("did not begin from that snapshot");
    rig.end(&["a"], "TERM").remove(0).success();
}
