//! Two hubs, over each transport on loopback.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use nsl_runtime::net::{ConnectionId, Packet};

use super::*;
use crate::{ErrorKind, ServerLimits};

const TRANSPORTS: [&str; 4] = ["tcp://:0", "quic://:0", "ws://:0", "wss://:0"];
const PATIENCE: Duration = Duration::from_secs(60);
const ROOMY: LineLimits = LineLimits {
    handshake: PATIENCE,
    message_bytes: 1 << 20,
    read_bytes_per_second: usize::MAX,
    inbox_bytes: 64 << 10,
    send_queue_bytes: 64 << 10,
};

struct End {
    hub: Hub,
    unread: VecDeque<Arrival>,
    connection: ConnectionId,
}

impl End {
    fn new(limits: LineLimits, listeners: Option<Listeners>) -> End {
        End { hub: Hub::start(limits, listeners).unwrap(), unread: VecDeque::new(), connection: ConnectionId(0) }
    }

    fn dial(address: Address, pin: Option<Fingerprint>) -> End {
        let mut client = End::new(ROOMY, None);
        client.hub.dial(&Arc::new(Target::new(address, pin).unwrap()));
        client.hub.flush();
        client
    }

    fn send(&mut self, packets: impl IntoIterator<Item = Packet>) {
        packets.into_iter().for_each(|packet| self.hub.send(self.connection, packet));
        self.hub.flush();
    }

    /// Calls `meanwhile` for as long as nothing has come.
    fn next_while(&mut self, mut meanwhile: impl FnMut(&mut End)) -> News {
        let start = Instant::now();
        loop {
            if let Some(arrival) = self.unread.pop_front() {
                self.connection = arrival.connection;
                return arrival.news;
            }
            assert!(start.elapsed() < PATIENCE, "nothing came");
            meanwhile(self);
            sleep(Duration::from_millis(1));
            self.unread.extend(self.hub.receive().0);
        }
    }

    fn next(&mut self) -> News {
        self.next_while(|_| ())
    }

    fn message(&mut self) -> Vec<u8> {
        let News::Message { bytes, .. } = self.next() else { panic!("not a message") };
        bytes
    }
}

fn listen(address: &str, limits: LineLimits) -> (End, Address, Option<Fingerprint>) {
    let listeners = Listeners::bind(&[address.parse().unwrap()], None, Gate::new(&ServerLimits::default())).unwrap();
    let (address, pin) = (listeners.addresses().remove(0), listeners.certificate().map(Certificate::fingerprint));
    (End::new(limits, Some(listeners)), address, pin)
}

/// A server and its client.
fn pair(address: &str, limits: LineLimits) -> (End, End) {
    let (mut server, address, pin) = listen(address, limits);
    let is_quic = address.transport == address::Transport::Quic;
    let mut client = End::dial(address, pin);
    assert!(matches!(client.next(), News::Opened { has_datagrams, .. } if has_datagrams == is_quic));
    client.send([Packet::Message(b"hello".into())]);
    assert!(matches!(server.next(), News::Opened { has_datagrams, .. } if has_datagrams == is_quic));
    assert_eq!(server.message(), b"hello");
    (server, client)
}

#[test]
fn messages_of_any_size_arrive_whole_and_in_order_before_the_close() {
    let messages =
        [1, 127, 128, 5_000, 1 << 20, 2].map(|size| (0..size).map(|at| (at % 251) as u8).collect::<Vec<_>>());
    for address in TRANSPORTS {
        let (mut server, mut client) = pair(address, ROOMY);
        server.send(messages.clone().map(Packet::Message).into_iter().chain([Packet::Close]));
        assert!(messages.iter().all(|message| client.message() == *message), "{address}");
        assert!(matches!(client.next(), News::Closed(_)), "{address}");
        assert!(matches!(server.next(), News::Closed(Ok(()))), "{address}");
    }
}

#[test]
fn the_address_of_every_interface_leads_to_this_machine() {
    for address in TRANSPORTS {
        let (_server, mut address, pin) = listen(address, ROOMY);
        address.host = "0.0.0.0".into();
        assert!(matches!(End::dial(address, pin).next(), News::Opened { .. }));
    }
}

#[test]
fn dropping_a_hub_sends_what_is_left() {
    for address in TRANSPORTS {
        let (mut server, mut client) = pair(address, ROOMY);
        client.hub.send(client.connection, Packet::Message(b"bye".into()));
        drop(client);
        assert_eq!(server.message(), b"bye");
        assert!(matches!(server.next(), News::Closed(_)), "{address}");
    }
}

#[test]
fn quic_carries_datagrams_of_the_largest_size_both_ways() {
    let (server, client) = pair("quic://:0", ROOMY);
    let mut ends = [server, client];
    for _ in 0..2 {
        let [from, to] = &mut ends;
        let news = to.next_while(|_| from.send([Packet::Datagram(vec![7; 1100])]));
        assert!(matches!(news, News::Message { bytes, .. } if bytes == [7; 1100]));
        ends.reverse();
    }
}

#[test]
fn a_message_over_the_limit_closes_the_connection() {
    for address in TRANSPORTS {
        let (mut server, mut client) = pair(address, LineLimits { message_bytes: 100, ..ROOMY });
        client.send([100, 101].map(|size| Packet::Message(vec![0; size])));
        assert_eq!(server.message().len(), 100);
        assert!(matches!(server.next(), News::Closed(Err(_))), "{address}");
    }
}

#[test]
fn a_peer_that_does_not_read_is_dropped() {
    for address in TRANSPORTS {
        let (mut server, _client) = pair(address, ROOMY);
        let news = server.next_while(|server| server.send([Packet::Message(vec![0; 64 << 10])]));
        assert!(matches!(news, News::Closed(Err(cause)) if cause.to_string().contains("send queue")), "{address}");
    }
}

#[test]
fn a_flood_waits_outside_and_loses_nothing() {
    for address in TRANSPORTS {
        let (mut server, mut client) = pair(address, LineLimits { inbox_bytes: 10_000, ..ROOMY });
        client.send((0..100).map(|number| Packet::Message(vec![number; 1000])));
        sleep(Duration::from_millis(50));
        for number in 0..100 {
            assert_eq!(server.message(), [number; 1000]);
            assert!(server.unread.len() < 10, "{address}");
        }
    }
}

#[test]
fn only_the_pinned_certificate_is_trusted() {
    for address in ["quic://:0", "wss://:0"] {
        let (_server, address, _) = listen(address, ROOMY);
        let mut client = End::dial(address, Some(Certificate::generate().fingerprint()));
        assert!(matches!(client.next(), News::Failed(error) if error.kind() == ErrorKind::Certificate));
    }
}

#[test]
fn a_kept_certificate_stays_the_same_and_is_never_replaced() {
    let scratch = tempfile::tempdir().unwrap();
    let [folder, other] = ["a", "b"].map(|name| scratch.path().join(name));
    let fingerprint = |folder| Certificate::kept_in(folder).map(|certificate| certificate.fingerprint());
    assert_eq!(fingerprint(&folder).unwrap(), fingerprint(&folder).unwrap());
    assert_ne!(fingerprint(&folder), fingerprint(&other));

    let [file, other_file] = [&folder, &other].map(|folder| folder.join("certificate.pem"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    assert!(Certificate::read(&file, other_file).unwrap_err().to_string().contains("not the key of"));
    std::fs::write(&file, "damaged").unwrap();
    assert!(fingerprint(&folder).unwrap_err().to_string().contains("holds no certificate"));
    assert_eq!(std::fs::read(&file).unwrap(), b"damaged");
}
