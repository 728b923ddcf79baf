//! Whatever a connection does, it costs that connection only.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::thread;
use std::time::Instant;

use crate::process::{PATIENCE, Process};
use crate::{Bench, EVERY_TRANSPORT, Server, story, summary};

const UPGRADE: &[u8] = b"GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
    Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

fn place(address: &str) -> &str {
    address.rsplit('/').next().unwrap()
}

fn connect(address: &str) -> TcpStream {
    let stream = TcpStream::connect(place(address)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE))).unwrap();
    stream
}

fn send(address: &str, bytes: &[u8]) -> TcpStream {
    let mut stream = connect(address);
    // The server may hang up before it has everything.
    let _ = stream.write_all(bytes);
    stream
}

#[track_caller]
fn assert_is_closed(mut stream: TcpStream) {
    let outcome = io::copy(&mut stream, &mut io::sink()).map_err(|error| error.kind());
    assert!(matches!(outcome, Ok(_) | Err(ErrorKind::ConnectionReset)), "{outcome:?}");
}

fn noise(seed: u64, count: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.u8(..)).collect()
}

/// A message with its length, as it was on the stream.
fn read_message(stream: &mut TcpStream) -> Vec<u8> {
    let mut message = Vec::new();
    while message.last().is_none_or(|&byte| byte >= 0x80) {
        assert_eq!(stream.take(1).read_to_end(&mut message).unwrap(), 1);
    }
    let length = message.iter().rev().fold(0, |length, byte| length << 7 | u64::from(byte & 0x7f));
    assert_eq!(stream.take(length).read_to_end(&mut message).unwrap() as u64, length);
    message
}

/// Lets a bot log in, and takes its connection over. Also gives the first thing that it said after that.
fn take_over(bench: &Bench, server: &Server, name: &str) -> (TcpStream, Vec<u8>) {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let _bot = bench.start(&format!("bot {} --name {name}", relay.local_addr().unwrap()));
    let (mut bot, _) = relay.accept().unwrap();
    let mut upstream = send(server.address(), &read_message(&mut bot));
    for _welcome_and_first_frame in 0..2 {
        bot.write_all(&read_message(&mut upstream)).unwrap();
    }
    (upstream, read_message(&mut bot))
}

/// An honest player, who must notice nothing.
struct Witness(Process);

impl Witness {
    fn join(bench: &Bench, server: &Server) -> Witness {
        let bot = bench.start(&format!("bot {} {}", server.address(), bench.dashes("witness", 10_000)));
        server.process.wait_for("witness at 1");
        Witness(bot)
    }

    fn testify(self, server: Server) {
        server.wait_frames(10);
        let line = self.0.stop().exits_with(143).json_lines().remove(0);
        assert_eq!([&line["resumes"], &line["desyncs"]], [0, 0]);
        server.process.wait_for("witness left");
        let mut story = story(&server.process.stop().success(), "witness");
        // Its last input may share a frame with its leaving, and is then printed after that.
        story.sort_by_key(|line| line == "left");
        assert_eq!(story, crate::whole_story(story.len() as u64 - 2));
    }
}

#[test]
fn garbage_forged_lengths_and_silence_end_only_their_own_connections() {
    let bench = Bench::new();
    let server = bench.serve(EVERY_TRANSPORT);
    let witness = Witness::join(&bench, &server);
    let [tcp, quic, ws, wss] = &server.addresses[..] else { unreachable!() };

    let mut streams = Vec::new();
    for address in [tcp, ws, wss] {
        streams.extend((0..10).map(|seed| send(address, &noise(seed, 1 << seed))));
        let beginnings: [&[u8]; 5] = [b"", b"\0", b"\xff\xff\xff\xff\x0f", &[0x80; 20], b"GET / HTTP/1.1\r\n"];
        streams.extend(beginnings.map(|bytes| send(address, bytes)));
    }
    // After the upgrade: nothing, a frame that claims 2^62 bytes, text, and noise.
    for frame in [&b""[..], b"\x82\xff\x40\0\0\0\0\0\0\0mask", b"\x81\x81\0\0\0\0a", &noise(1, 500)] {
        let mut stream = send(ws, UPGRADE);
        let mut answer = [0; 12];
        stream.read_exact(&mut answer).and_then(|()| stream.write_all(frame)).unwrap();
        assert_eq!(&answer, b"HTTP/1.1 101");
        streams.push(stream);
    }
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    for seed in 0..100 {
        let like_a_first_packet = [b"\xc0\0\0\0\x01\x08", &noise(seed, 1200)[..]].concat();
        socket.send_to(&noise(seed, seed as usize * 13), place(quic)).unwrap();
        socket.send_to(&like_a_first_packet, place(quic)).unwrap();
    }
    streams.into_iter().for_each(assert_is_closed);

    server.ways_in().iter().for_each(|way| drop(summary(bench.run(&format!("bot {way} --frames 1")))));
    witness.testify(server);
}

#[test]
fn a_player_that_floods_or_never_reads_is_dropped() {
    let bench = Bench::new();
    let server = bench.serve("--grace 0");
    let witness = Witness::join(&bench, &server);
    let (_deaf, _) = take_over(&bench, &server, "deaf");
    let (mut flood, report) = take_over(&bench, &server, "flood");
    let start = Instant::now();
    while flood.write_all(&report.repeat(1000)).is_ok() {
        assert!(start.elapsed() < PATIENCE, "the flood is still connected");
    }
    server.process.wait_for("flood left");
    server.process.wait_for("deaf left");
    witness.testify(server);
}

#[test]
fn a_web_socket_may_ping_but_not_flood_with_pings() {
    let bench = Bench::new();
    let server = bench.serve("--listen ws://:0 --handshake-timeout 600 --log-level debug");
    let (mut stream, mut heard) = (send(server.address(), UPGRADE), Vec::new());
    let mut hear = |stream: &mut TcpStream, end: &[u8]| {
        while !heard.ends_with(end) {
            assert_eq!(stream.take(1).read_to_end(&mut heard).unwrap(), 1);
        }
    };
    let ping = b"\x89\x81\0\0\0\0p";
    hear(&mut stream, b"\r\n\r\n");
    stream.write_all(ping).unwrap();
    hear(&mut stream, b"\x8a\x01p");
    stream.write_all(&ping.repeat(200)).unwrap();
    assert_is_closed(stream);
    server.process.wait_until("cause", || server.process.stderr().contains("too many pings").then_some(()));
}

#[test]
fn an_address_that_connects_too_often_is_turned_away_for_a_while() {
    let bench = Bench::new();
    let server = bench.serve("--max-connection-rate 2");
    (0..50).for_each(|_| drop(connect(server.address())));
    server.process.wait_until("refusal", || server.process.stderr().contains("connection rate").then_some(()));
    let tries = || (bench.run(&format!("bot {} --frames 1", server.address())).code == Some(0)).then_some(());
    server.process.wait_until("turn", tries);
}

#[test]
fn the_limits_on_connections_count_all_transports_and_free_their_places() {
    for limit in ["--max-connections", "--max-connections-per-address"] {
        let bench = Bench::new();
        let server = bench.serve(&format!("{EVERY_TRANSPORT} {limit} 2"));
        let witness = Witness::join(&bench, &server);
        let ways = server.ways_in();
        let second = bench.start(&format!("bot {} --name second", ways[1]));
        server.process.wait_for("second joined");
        for (way, cause) in ways.iter().zip(["may be full", "takes no more", "may be full", "may be full"]) {
            bench.run(&format!("bot {way}")).exits_with(2).stderr_has(cause);
        }
        second.stop().exits_with(143);
        let tries = || (bench.run(&format!("bot {} --frames 1", ways[3])).code == Some(0)).then_some(());
        server.process.wait_until("free place", tries);
        witness.testify(server);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_file_descriptors_does_not_stop_the_server() {
    use nsl_tests::Run;

    let bench = Bench::new();
    let server = bench.serve("--handshake-timeout 600");
    let witness = Witness::join(&bench, &server);
    std::process::Command::new("prlimit").args(["--nofile=40", "--pid", &server.process.id()]).finish().success();
    let crowd = Vec::from_iter((0..60).map(|_| connect(server.address())));
    let open = || std::fs::read_dir(format!("/proc/{}/fd", server.process.id())).unwrap().count();
    server.process.wait_until("full table", || (open() >= 40).then_some(()));
    server.wait_frames(10);
    drop(crowd);
    summary(bench.run(&format!("bot {} --frames 1", server.address())));
    witness.testify(server);
}

#[test]
fn a_server_that_sends_garbage_ends_the_bot_with_an_error() {
    let bench = Bench::new();
    for seed in 0..4 {
        let mock = TcpListener::bind("127.0.0.1:0").unwrap();
        let bot = bench.start(&format!("bot {}", mock.local_addr().unwrap()));
        let babble = thread::spawn(move || mock.accept().and_then(|(mut it, _)| it.write_all(&noise(seed, 5000))));
        bot.finish().exits_with(2).stderr_has("error: cannot ");
        let _ = babble.join().unwrap();
    }
}
