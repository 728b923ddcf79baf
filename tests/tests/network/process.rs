//! A command that runs beside the test, and whose lines can be waited for.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use nsl_tests::{Finished, Run};
use serde_json::Value;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// It is killed at the latest when this is dropped.
pub struct Process {
    child: Child,
    command: String,
    stdout: Stream,
    stderr: Stream,
}

struct Stream {
    text: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
}

impl Stream {
    fn follow(pipe: impl Read + Send + 'static) -> Stream {
        let text = Arc::<Mutex<String>>::default();
        let shared = Arc::clone(&text);
        let add = move |line: std::io::Result<String>| *shared.lock().unwrap() += &(line.unwrap() + "\n");
        Stream { text, reader: Some(thread::spawn(|| BufReader::new(pipe).lines().for_each(add))) }
    }

    fn so_far(&self) -> String {
        self.text.lock().unwrap().clone()
    }

    fn whole(&mut self) -> String {
        self.reader.take().unwrap().join().unwrap();
        self.so_far()
    }
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Process {
            child,
            command: format!("{command:?}"),
            stdout: Stream::follow(stdout),
            stderr: Stream::follow(stderr),
        }
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    pub fn stdout(&self) -> String {
        self.stdout.so_far()
    }

    /// The answer of its monitor, for which it must log in JSON.
    pub fn get(&self, path: &str) -> String {
        let address = self.wait_until("address of the metrics", || {
            let address = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["address"].as_str()?.to_owned());
            self.stderr().lines().find_map(address)
        });
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    pub fn stderr(&self) -> String {
        self.stderr.so_far()
    }

    /// How many lines of standard output so far are this one.
    pub fn count(&self, line: &str) -> usize {
        self.stdout.so_far().lines().filter(|it| *it == line).count()
    }

    #[track_caller]
    pub fn wait_for(&self, line: &str) {
        self.wait_until(line, || (self.count(line) > 0).then_some(()));
    }

    /// The rest of each line of standard error that begins with a word, once there are enough.
    #[track_caller]
    pub fn announced(&self, word: &str, count: usize) -> Vec<String> {
        self.wait_until(word, || {
            let text = self.stderr.so_far();
            let found =
                Vec::from_iter(text.lines().filter_map(|line| Some(line.strip_prefix(word)?.trim().to_owned())));
            (found.len() >= count).then_some(found)
        })
    }

    #[track_caller]
    pub fn wait_until<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let has_ended = self.stderr.reader.iter().chain(&self.stdout.reader).all(JoinHandle::is_finished);
            if let Some(found) = look() {
                return found;
            }
            let (command, stdout, stderr) = (&self.command, self.stdout.so_far(), self.stderr.so_far());
            assert!(!has_ended && start.elapsed() < PATIENCE, "no {what:?} from {command}\n{stdout}{stderr}");
            thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &self.id()]).finish().success();
    }

    #[track_caller]
    pub fn stop(self) -> Finished {
        self.signal("TERM");
        self.finish()
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        self.wait_until("end", || self.stderr.reader.iter().all(JoinHandle::is_finished).then_some(()));
        let code = self.child.wait().unwrap().code();
        Finished { command: self.command.clone(), code, stdout: self.stdout.whole(), stderr: self.stderr.whole() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
