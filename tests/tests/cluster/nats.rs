//! NATS servers of a test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use nsl_tests::{Run, Scratch, workspace_dir};
use serde_json::Value;

use crate::free_port;
use crate::process::Process;

static EXECUTABLE: LazyLock<String> = LazyLock::new(|| {
    Command::new(workspace_dir().join("samples/cluster/install-nats")).finish().success().stdout.trim().to_owned()
});

/// The name of each server is its place.
pub struct Nats {
    servers: Vec<Option<Process>>,
    pub ports: Vec<u16>,
    folder: Scratch,
}

impl Nats {
    /// `settings` are added to each server's configuration.
    pub fn start(count: usize, settings: &str) -> Nats {
        Nats::start_in(Scratch::new(), count, settings)
    }

    /// A single server, on a copy of what another has stored.
    pub fn resume(store: &Path) -> Nats {
        let folder = Scratch::new();
        folder.copy(store, "s0");
        Nats::start_in(folder, 1, "")
    }

    fn start_in(folder: Scratch, count: usize, settings: &str) -> Nats {
        let [ports, route_ports] = [(); 2].map(|()| Vec::from_iter((0..count).map(|_| free_port())));
        let routes = Vec::from_iter(route_ports.iter().map(|port| format!("\"nats://127.0.0.1:{port}\""))).join(", ");
        let mut nats = Nats { servers: Vec::from_iter((0..count).map(|_| None)), ports, folder };
        for (place, (port, route)) in nats.ports.iter().zip(route_ports).enumerate() {
            let cluster = format!("cluster {{ name: test, listen: \"127.0.0.1:{route}\", routes: [{routes}] }}");
            let own =
                format!("server_name: \"{place}\"\nlisten: \"127.0.0.1:{port}\"\njetstream {{ store_dir: s{place} }}");
            nats.folder
                .write(&format!("{place}.conf"), [&*own, if count > 1 { &cluster } else { "" }, settings].join("\n"));
        }
        nats.start_missing();
        nats
    }

    pub fn start_missing(&mut self) {
        for (place, server) in self.servers.iter_mut().enumerate().filter(|(_, server)| server.is_none()) {
            let mut command = Command::new(&*EXECUTABLE);
            let process =
                Process::start(command.current_dir(self.folder.path()).args(["-c", &format!("{place}.conf")]));
            process.wait_until("readiness", || process.stderr().contains("Server is ready").then_some(()));
            *server = Some(process);
        }
    }

    pub fn kill(&mut self, place: usize) {
        self.servers[place] = None;
    }

    /// All servers, beginning with this one.
    pub fn urls(&self, first: usize) -> String {
        let ports = self.ports.iter().cycle().skip(first).take(self.ports.len());
        Vec::from_iter(ports.map(|port| format!("nats://127.0.0.1:{port}"))).join(",")
    }

    /// What JetStream says of one of the default world's streams, if it can.
    pub fn stream(&self, name: &str) -> Option<Value> {
        self.call(&format!("STREAM.INFO.nsl_default_{name}"))
    }

    /// JetStream's answer, if that is no error.
    pub fn call(&self, api: &str) -> Option<Value> {
        self.request(&format!("$JS.API.{api}"), "")
    }

    pub fn request(&self, subject: &str, body: &str) -> Option<Value> {
        let place = self.servers.iter().position(Option::is_some)?;
        let mut socket = TcpStream::connect(("127.0.0.1", self.ports[place])).ok()?;
        socket.set_read_timeout(Some(Duration::from_secs(5))).ok()?;
        write!(socket, "CONNECT {{}}\r\nSUB r 1\r\nPUB {subject} r {}\r\n{body}\r\n", body.len()).ok()?;
        let answer = BufReader::new(socket).lines().map_while(Result::ok).find(|line| line.starts_with('{'))?;
        serde_json::from_str(&answer).ok().filter(|info: &Value| info["error"].is_null())
    }

    pub fn leader_of(&self, stream: &str) -> Option<usize> {
        self.stream(stream)?["cluster"]["leader"].as_str()?.parse().ok()
    }
}
