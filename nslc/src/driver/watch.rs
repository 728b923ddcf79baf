//! `--watch`: does a command again whenever one of the program's files changes.
//!
//! The files are those that the compiler asked for, found or not. They are read again several times a second, which
//! works the same for every editor's way of saving and on every file system.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::error::{Error, Result};
use super::supervisor::{self, Successor};
use super::terminal;
use crate::package::DiskLoader;
use crate::source::Loader;

const POLL: Duration = Duration::from_millis(150);

/// A save can take several writes, and several files. It is over once nothing has changed for this long.
const SETTLE: Duration = Duration::from_millis(50);

/// Calls `attempt` now and after every change, until it is told to end. A world that it gives replaces the last one.
pub fn watch(
    source: &Path,
    mut attempt: impl FnMut(&Recorder) -> Result<Option<Successor>> + Send + 'static,
) -> Result<ExitCode> {
    if !source.metadata().map_err(Error::cannot("read", source))?.is_file() {
        return Err(Error::Unusable(format!("cannot watch `{}`: it is not a file", source.display())));
    }
    let (outcomes, receiver) = mpsc::channel();
    supervisor::supervise(receiver, move || {
        loop {
            let recorder = Recorder::default();
            if outcomes.send(attempt(&recorder)).is_err() {
                return;
            }
            let changed = recorder.wait_for_change();
            terminal::note(&format!("`{}` has changed", changed.file_name().unwrap_or_default().display()));
        }
    })
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    Identify(PathBuf),
    Read(PathBuf),
}

/// A file's identity or its contents, if it has any.
type Answer = Option<Vec<u8>>;

/// Reads from the disk, and remembers what it found. So a save during a build is not missed.
#[derive(Default)]
pub struct Recorder(Mutex<BTreeMap<Question, Answer>>);

impl Recorder {
    fn record(&self, question: Question, answer: Answer) {
        self.0.lock().expect("no holder panics").entry(question).or_insert(answer);
    }

    fn answers(self) -> BTreeMap<Question, Answer> {
        self.0.into_inner().expect("no holder panics")
    }

    /// Gives a file that has changed.
    fn wait_for_change(self) -> PathBuf {
        let before = self.answers();
        let ask_again = |pause| {
            thread::sleep(pause);
            let recorder = Recorder::default();
            for question in before.keys() {
                match question {
                    Question::Identify(path) => drop(recorder.identify(path)),
                    Question::Read(path) => drop(recorder.read(path)),
                }
            }
            recorder.answers()
        };
        loop {
            let now = ask_again(POLL);
            if let Some(question) = before.keys().find(|question| before[question] != now[question])
                && ask_again(SETTLE) == now
            {
                let (Question::Identify(path) | Question::Read(path)) = question;
                return path.clone();
            }
        }
    }
}

impl Loader for Recorder {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let identity = DiskLoader.identify(path);
        let answer = identity.as_ref().ok().map(|identity| identity.as_os_str().as_encoded_bytes().to_vec());
        self.record(Question::Identify(path.to_owned()), answer);
        identity
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let contents = DiskLoader.read(identity);
        self.record(Question::Read(identity.to_owned()), contents.as_ref().ok().cloned());
        contents
    }
}
