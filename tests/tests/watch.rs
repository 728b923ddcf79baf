//! `--watch`.

#![cfg(unix)]

use std::io::{BufRead, BufReader, pipe};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use nsl_tests::{Run, Scratch};

/// Only keeps a failure from hanging. It allows for a first build of the runtime.
const PATIENCE: Duration = Duration::from_secs(1200);

/// `nslc`, with both its outputs as one stream of lines. It is ended when this is dropped.
struct Watcher {
    process: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(scratch: &Scratch, arguments: &str) -> Watcher {
        let (reader, writer) = pipe().unwrap();
        let mut command = scratch.nslc();
        command.args(arguments.split(' ')).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = channel();
        thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap())));
        Watcher { process: command.spawn().unwrap(), lines }
    }

    /// The output up to the next line that has `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut output = String::new();
        while !output.contains(text) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no {text:?} in\n{output}") };
            output += &(line + "\n");
        }
        output
    }

    fn end(&mut self) -> Option<i32> {
        if self.process.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", r#"kill "$0""#, &self.process.id().to_string()]).finish();
        }
        self.process.wait().unwrap().code()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.end();
    }
}

/// As editors do, so that no half of a save is ever seen.
fn save(scratch: &Scratch, name: &str, text: &str) {
    fs::rename(scratch.write("draft", text), scratch.path().join(name)).unwrap();
}

#[test]
fn check_follows_imports_and_native_files_even_before_they_exist() {
    let scratch = Scratch::new();
    save(&scratch, "a.nsl", "import \"b.nsl\";");
    let mut watcher = Watcher::start(&scratch, "check --watch a.nsl");
    assert!(watcher.until("there are errors").contains("E0131"));
    save(&scratch, "b.nsl", "native \"c.rs\" { int one(); }");
    assert!(watcher.until("there are errors").contains("c.rs"));
    save(&scratch, "c.rs", "pub fn one() -> i64 { 1 }");
    assert!(watcher.until("no errors").contains("`c.rs` has changed"));
    save(&scratch, "c.rs", "pub fn two() -> i64 { 2 }");
    assert!(watcher.until("there are errors").contains("E0504"));
    fs::remove_file(scratch.path().join("a.nsl")).unwrap();
    assert!(watcher.until("there are errors").contains("cannot read a.nsl"));
    save(&scratch, "a.nsl", "");
    watcher.until("no errors");
    assert_eq!(watcher.end(), Some(143));
}

#[test]
fn a_world_outlasts_errors_and_is_ended_in_good_order() {
    let world = |name| format!("class W {{ void execute() {{ print(\"{name}\"); loop {{ yield; }} }} }} new W();");
    let scratch = Scratch::new();
    save(&scratch, "a.nsl", &world("first"));
    let mut watcher = Watcher::start(&scratch, "run a.nsl --watch --threads 1 --save end");
    watcher.until("first");
    save(&scratch, "a.nsl", "class");
    assert!(!watcher.until("the last good world keeps running").contains("interrupted"));
    save(&scratch, "a.nsl", "class W { constructor() { print([1][frame() + 1]); } } new W();");
    let trial = watcher.until("the last good world keeps running");
    assert!(trial.contains("IndexOutOfBounds") && !trial.contains("interrupted"), "{trial}");
    save(&scratch, "a.nsl", &world("second"));
    assert!(watcher.until("second").contains("interrupted after frame"));
    fs::remove_file(scratch.path().join("end")).unwrap();
    assert_eq!(watcher.end(), Some(143));
    assert!(scratch.path().join("end").exists());
}

#[test]
fn tests_run_again_after_they_have_ended() {
    let scratch = Scratch::new();
    save(&scratch, "a.nsl", "test \"sum\" { assert 1 + 1 == 3; }");
    let watcher = Watcher::start(&scratch, "test a.nsl --watch");
    assert!(watcher.until("watching").contains("failed (exit status: 1); watching"));
    save(&scratch, "a.nsl", "test \"sum\" { assert 1 + 1 == 2; }");
    assert!(watcher.until("watching").contains("finished; watching"));
}

#[test]
fn a_closed_pipe_ends_the_watch() {
    let scratch = Scratch::new();
    save(&scratch, "a.nsl", "class");
    let mut command = scratch.nslc();
    command.args(["check", "--watch", "--format", "json", "a.nsl"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = command.spawn().unwrap();
    assert!(BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap().contains("error"));
    let (mut watcher, began) = (Watcher { process, lines: channel().1 }, Instant::now());
    while watcher.process.try_wait().unwrap().is_none() && began.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(watcher.end(), Some(0));
}

#[test]
fn a_main_file_that_is_not_there_is_not_waited_for() {
    let scratch = Scratch::new();
    scratch.nslc().args(["check", "--watch", "absent.nsl"]).finish().exits_with(2).stderr_has("absent.nsl");
    scratch.nslc().args(["run", "--watch", "."]).finish().exits_with(2).stderr_has("not a file");
}
