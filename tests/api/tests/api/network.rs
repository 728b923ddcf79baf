//! `Server` and `Client`, as a game uses them.

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use nsl_api_tests::relay::{Dash, Dashed, Relay, Runner, Shout, Trip, Welcome};
use nsl_api_tests::table::Table;
use nsl_host::{
    Admission, Certificate, Client, ClientBuilder, Error, ErrorKind, Login, Server, ServerBuilder, ServerLimits, Stage,
    Status, SubmitError,
};
use nsl_runtime::{Script, View};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

fn server() -> ServerBuilder<Relay> {
    let mut limits = ServerLimits::default();
    (limits.handshake, limits.grace) = (PATIENCE, PATIENCE);
    Server::builder(Relay::builder().threads(1).start().unwrap()).limits(limits).listen("127.0.0.1:0")
}

fn client<S: Script>() -> ClientBuilder<S> {
    Client::builder().timeout(PATIENCE)
}

/// Keeps the server going while another thread waits for it.
fn serve_during<T: Send>(server: &mut Server<Relay>, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = scope.spawn(work);
        while !worker.is_finished() {
            server.wait();
            server.step().unwrap();
        }
        worker.join().unwrap()
    })
}

fn join(server: &mut Server<Relay>, name: &str) -> Client<Relay> {
    let address = server.addresses()[0].clone();
    serve_during(server, || client().connect(&address, Login::guest(name))).unwrap()
}

#[track_caller]
fn repeat_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

/// One loop for both ends, as in a game that hosts its own server.
#[track_caller]
fn play_until(
    server: &mut Server<Relay>,
    client: &mut Client<Relay>,
    mut is_done: impl FnMut(&Server<Relay>, &Client<Relay>) -> bool,
) {
    repeat_until(|| {
        if server.time_to_next_frame().is_zero() {
            server.step().unwrap();
        }
        assert_eq!(client.update(Instant::now()).is_err(), matches!(client.status(), Status::Closed(_)));
        is_done(server, client)
    });
}

fn distances(view: View<'_, Relay>) -> Vec<i64> {
    view.all::<Runner>().map(|runner| runner.distance()).collect()
}

fn dash(metres: i64) -> Dash {
    Dash { metres, ..Default::default() }
}

fn dashes(client: &Client<Relay>) -> Vec<(Stage, i64)> {
    client.events::<Dashed>().map(|news| (news.stage, news.event.metres)).collect()
}

#[test]
fn an_input_is_predicted_and_then_confirmed_on_every_transport() {
    let certificate = Certificate::generate();
    let others = server().listen("ws://:0").listen("quic://:0").listen("wss://:0");
    let mut server = others.certificate(certificate.clone()).start().unwrap();
    assert_eq!(server.fingerprint(), Some(certificate.fingerprint()));
    for (address, metres) in server.addresses().to_vec().into_iter().zip(1..) {
        let builder = if metres > 2 { client().pin(certificate.fingerprint()) } else { client() };
        let mut client = serve_during(&mut server, || builder.connect(&address, Login::guest("ann"))).unwrap();
        assert_eq!(server.view().players(), [client.player()]);
        assert_eq!(server.view().controls(&client.player()), client.controls());

        client.submit(dash(metres)).unwrap();
        let (mut heard, mut welcomes) = (Vec::new(), Vec::new());
        play_until(&mut server, &mut client, |_, client| {
            heard.extend(dashes(client));
            welcomes.extend(client.events::<Welcome>().map(|news| (news.stage, news.event.name.to_string())));
            client.stats().inputs_confirmed == 1
        });
        assert_eq!(heard, [(Stage::Predicted, metres), (Stage::Confirmed, metres)]);
        assert_eq!(welcomes, [(Stage::Predicted, "ann".into()), (Stage::Confirmed, "ann".into())]);
        assert_eq!((distances(client.view()), client.status()), (vec![metres], Status::Playing));

        drop(client);
        repeat_until(|| server.step().is_ok() && server.view().players().is_empty());
    }
    assert_eq!(distances(server.view()), [1, 2, 3, 4]);
}

#[test]
fn a_wrong_guess_is_rolled_back_and_its_event_cancelled() {
    let mut server = server().start().unwrap();
    let mut client = join(&mut server, "ann");
    let mut heard = Vec::new();
    client.submit_to(client.controls()[0], dash(5)).unwrap();
    repeat_until(|| {
        client.update(Instant::now()).unwrap();
        heard.extend(dashes(&client));
        distances(client.view()) == [5]
    });

    server.send(client.controls()[0], Trip {});
    play_until(&mut server, &mut client, |_, client| {
        heard.extend(dashes(client));
        heard.len() == 2
    });
    assert_eq!(heard, [(Stage::Predicted, 5), (Stage::Cancelled, 5)]);
    assert_eq!([distances(client.view()), distances(server.view())], [[0], [0]]);
    assert!(client.stats().rollbacks > 0 && client.stats().desyncs == 0);
}

/// Passes connections on to a server, and hands the test each one, to cut.
fn relay(server: String) -> (String, mpsc::Receiver<TcpStream>) {
    let (listener, (report, connections)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for near in listener.incoming().map(Result::unwrap) {
            let Ok(far) = TcpStream::connect(&server) else { return };
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
            }
            let _ = report.send(near);
        }
    });
    (address, connections)
}

#[test]
fn a_client_resumes_by_itself_and_no_input_is_lost_or_repeated() {
    let mut server = server().start().unwrap();
    let (address, connections) = relay(server.addresses()[0].clone());
    let builder = client().confirmed_events_only(true);
    let mut client = serve_during(&mut server, || builder.connect(&address, Login::guest("ann"))).unwrap();
    client.submit(dash(1)).unwrap();
    play_until(&mut server, &mut client, |_, client| dashes(client) == [(Stage::Confirmed, 1)]);

    client.submit(dash(10)).unwrap();
    connections.recv().unwrap().shutdown(Shutdown::Both).unwrap();
    play_until(&mut server, &mut client, |_, client| matches!(client.status(), Status::Reconnecting(_)));
    client.submit(dash(100)).unwrap();
    play_until(&mut server, &mut client, |_, client| client.stats().inputs_confirmed == 3);
    assert_eq!([distances(client.view()), distances(server.view())], [[111], [111]]);
    assert_eq!((client.stats().resumes, client.status()), (1, Status::Playing));
}

#[test]
fn the_authenticator_names_the_player_or_refuses() {
    let authenticator = |login: &Login| match login.token.as_deref() {
        Some("sesame") => Ok(Admission::verified("ali")),
        _ => Err("wrong word".to_owned()),
    };
    let mut server = server().authenticator(authenticator).start().unwrap();
    let address = server.addresses()[0].clone();
    let mut connect = |word| serve_during(&mut server, || client::<Relay>().connect(&address, Login::token(word)));
    let refusal = connect("barley").unwrap_err();
    assert!(refusal.kind() == ErrorKind::Refused && refusal.to_string().ends_with("wrong word"), "{refusal}");
    let (mut first, second) = (connect("sesame").unwrap(), connect("sesame").unwrap());
    assert_eq!(second.player().name(), Some("ali"));
    repeat_until(|| first.update(Instant::now()).is_err_and(|error| error.to_string().contains("from elsewhere")));
}

#[test]
fn a_client_hears_of_a_kick_and_of_a_shutdown() {
    let mut server = server().view_all(true).start().unwrap();
    let (mut ann, mut bob) = (join(&mut server, "ann"), join(&mut server, "bob"));
    let shout = Shout { words: "a".repeat(2000).as_str().into(), ..Default::default() };
    assert_eq!(ann.submit(shout), Err(SubmitError::TooLarge { limit: 1024 }));
    server.kick(&ann.player(), "too loud");
    play_until(&mut server, &mut ann, |_, ann| matches!(ann.status(), Status::Closed(_)));
    let error = ann.update(Instant::now()).unwrap_err();
    assert_eq!((error.kind(), error.to_string()), (ErrorKind::Closed, "kicked from the game: too loud".into()));
    assert_eq!(ann.submit(dash(1)), Err(SubmitError::NoSession));

    drop(server);
    repeat_until(|| bob.update(Instant::now()).is_ok() && bob.status() != Status::Playing);
    assert!(matches!(bob.status(), Status::Reconnecting(cause) if cause.to_string().contains("shutting down")));
    assert_eq!(distances(bob.view()), [0, 0]);
}

#[test]
fn each_failure_has_its_kind() {
    let mut running = server().listen("quic://:0").start().unwrap();
    let [tcp, quic] = running.addresses().to_vec().try_into().unwrap();
    let other_pin = Certificate::generate().fingerprint();
    let failures: [(Error, _); 5] = serve_during(&mut running, || {
        [
            (server().listen(&tcp).start().unwrap_err(), ErrorKind::System),
            (server().listen("nowhere").start().unwrap_err(), ErrorKind::Usage),
            (server().listen("0.0.0.0:0").start().unwrap_err(), ErrorKind::Usage),
            (client::<Table>().connect(&tcp, Login::guest("ann")).unwrap_err(), ErrorKind::Refused),
            (client::<Relay>().pin(other_pin).connect(&quic, Login::guest("ann")).unwrap_err(), ErrorKind::Certificate),
        ]
    });
    failures.iter().for_each(|(error, kind)| assert_eq!(error.kind(), *kind, "{error}"));
}

#[test]
fn a_server_runs_the_world_as_the_game_would_have() {
    let start = || {
        let mut world = Relay::builder().start().unwrap();
        world.join("ann");
        world
    };
    let (mut world, mut server) = (start(), Server::builder(start()).listen(":0").start().unwrap());
    for _ in 0..3 {
        assert_eq!(server.step().unwrap().outputs(), world.step().unwrap().outputs());
    }
    assert_eq!((server.hash(), server.save()), (world.hash(), world.save()));
    assert_eq!(distances(server.view()), [0]);
}
