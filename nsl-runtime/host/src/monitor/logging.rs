//! Sends tracing's records to standard error, one line each, without ever making a frame wait.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, Registry};

/// If standard error is this many lines behind, more are dropped and counted.
const QUEUE_LINES: usize = 8192;

/// A reader that has stalled must not keep a server from saving and ending.
const LONGEST_FLUSH: Duration = Duration::from_secs(1);

static DROPPED_LINES: AtomicU64 = AtomicU64::new(0);

pub fn dropped_lines() -> u64 {
    DROPPED_LINES.load(Relaxed)
}

enum Entry {
    Line(String),
    /// Dropped once all before it has been written.
    Mark {
        _reached: SyncSender<()>,
    },
}

/// The process's log. Dropping it waits for the lines so far.
pub struct Logging(Queue);

impl Logging {
    pub fn start(level: LevelFilter, is_json: bool) -> Logging {
        let queue = Queue::draining_into(io::stderr());
        // A game that has a subscriber of its own keeps it.
        let _ = tracing::subscriber::set_global_default(subscriber(level, is_json, queue.clone()));
        Logging(queue)
    }

    /// Waits until every line so far has been written, but not for long.
    pub fn flush(&self) {
        self.0.flush();
    }
}

impl Drop for Logging {
    fn drop(&mut self) {
        self.flush();
    }
}

fn subscriber(level: LevelFilter, is_json: bool, queue: Queue) -> impl tracing::Subscriber {
    // At their lower levels, the libraries may show what is on the wire.
    let targets = Targets::new().with_target("nsl_host", level).with_default(level.min(LevelFilter::ERROR));
    let lines = fmt::layer::<Registry>().with_writer(queue).with_target(false);
    let lines = if is_json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    Registry::default().with(lines).with(targets)
}

#[derive(Clone)]
struct Queue(SyncSender<Entry>);

impl Queue {
    fn draining_into(mut out: impl Write + Send + 'static) -> Queue {
        let (entries, queued) = mpsc::sync_channel(QUEUE_LINES);
        thread::spawn(move || {
            for entry in queued {
                if let Entry::Line(line) = entry {
                    // There is nowhere left to report a failure.
                    let _ = out.write_all(line.as_bytes());
                }
            }
        });
        Queue(entries)
    }

    fn flush(&self) {
        let (mark, reached) = mpsc::sync_channel(0);
        let _ = self.0.try_send(Entry::Mark { _reached: mark });
        let _ = reached.recv_timeout(LONGEST_FLUSH);
    }
}

impl<'a> MakeWriter<'a> for Queue {
    type Writer = &'a Queue;

    fn make_writer(&'a self) -> &'a Queue {
        self
    }
}

/// Each write is one whole record.
impl Write for &Queue {
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        if self.0.try_send(Entry::Line(one_line(&String::from_utf8_lossy(record)))).is_err() {
            DROPPED_LINES.fetch_add(1, Relaxed);
        }
        Ok(record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whatever a player's text holds, it cannot start a line or steer a terminal. The escapes are JSON's.
fn one_line(record: &str) -> String {
    let mut line = String::with_capacity(record.len());
    for character in record.strip_suffix('\n').unwrap_or(record).chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    const FORGERY: &str = "ann\"\r\n\x1b[2J\u{85}\u{2028}ERROR forged";

    fn logged(is_json: bool) -> String {
        let (mut from, to) = io::pipe().unwrap();
        tracing::subscriber::with_default(subscriber(LevelFilter::INFO, is_json, Queue::draining_into(to)), || {
            tracing::info!(player = %FORGERY, "joined");
            tracing::debug!("too fine");
            tracing::warn!(target: "quinn", "not ours");
        });
        let mut text = String::new();
        from.read_to_string(&mut text).unwrap();
        text
    }

    #[test]
    fn a_record_is_one_line_whatever_it_holds() {
        let text = logged(false);
        assert_eq!(text.matches(|character: char| !(' '..='~').contains(&character)).collect::<String>(), "\n");
        assert!(text.contains(" INFO joined player=ann"), "{text}");

        let record: serde_json::Value = serde_json::from_str(&logged(true)).unwrap();
        assert_eq!([&record["level"], &record["message"], &record["player"]], ["INFO", "joined", FORGERY]);
    }

    #[test]
    fn a_reader_that_stalls_costs_lines_and_no_time() {
        let (_unread, to) = io::pipe().unwrap();
        let queue = Queue::draining_into(to);
        (0..4 * QUEUE_LINES).for_each(|_| (&queue).write_all(&[b'x'; 200]).unwrap());
        assert!(dropped_lines() > 0);
        queue.flush();
    }
}
