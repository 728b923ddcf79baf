//! Standard output and standard error, kept in order, and the progress line.
//!
//! Output is buffered, and a second thread flushes it and draws the progress, so that neither costs frame time
//! nor has to wait for a slow frame.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anstyle::{AnsiColor, Style};

use crate::failure::Status;

const TICK: Duration = Duration::from_millis(50);
/// Shorter commands show no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const BUFFER_BYTES: usize = 64 << 10;
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Console {
    streams: Mutex<Streams>,
    /// Set once standard output takes no more.
    closed: AtomicBool,
    is_progress_hidden: AtomicBool,
    frame: AtomicU64,
    /// The frame at which the command ends, or 0 if that is not known.
    last_frame: AtomicU64,
}

struct Streams {
    output: BufWriter<Output>,
    /// The first failure to write to standard output.
    error: Option<io::Error>,
}

/// Standard output, which takes the progress line away before it writes.
struct Output {
    stdout: Stdout,
    shows_progress: bool,
    last_write: Instant,
}

impl Output {
    fn erase_progress(&mut self) {
        if std::mem::take(&mut self.shows_progress) {
            write_to_stderr(ERASE_LINE);
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.erase_progress();
        self.last_write = Instant::now();
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

impl Console {
    /// Lends a console to `work`, and writes out all that it left there.
    pub fn open(work: impl FnOnce(&Console) -> Status) -> Status {
        let output = Output { stdout: io::stdout(), shows_progress: false, last_write: Instant::now() };
        let streams = Streams { output: BufWriter::with_capacity(BUFFER_BYTES, output), error: None };
        let console = &Console {
            streams: streams.into(),
            closed: false.into(),
            frame: 0.into(),
            last_frame: 0.into(),
            is_progress_hidden: false.into(),
        };
        let status = thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            let (start, has_progress) = (Instant::now(), is_capable(&io::stderr()));
            scope.spawn(move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    console.tick(Some(start.elapsed()).filter(|&elapsed| {
                        has_progress && !console.is_progress_hidden.load(Relaxed) && elapsed >= PROGRESS_DELAY
                    }));
                }
            });
            work(console)
        });
        console.report("");
        let error = console.streams().error.take().filter(|error| error.kind() != ErrorKind::BrokenPipe);
        let Some(error) = error else { return status };
        console.error(&format!("cannot write to standard output: {error}"));
        Status::Unusable
    }

    /// For a command whose log shares the terminal.
    #[cfg(feature = "net")]
    pub fn hide_progress(&self) {
        self.is_progress_hidden.store(true, Relaxed);
    }

    /// Writes a line to standard output.
    pub fn print(&self, line: &str) {
        self.write(&mut self.streams(), |output| output.write_all(line.as_bytes()).and(output.write_all(b"\n")));
    }

    /// Writes to standard error, after all that was printed before.
    pub fn report(&self, text: &str) {
        let mut streams = self.streams();
        self.write(&mut streams, Write::flush);
        streams.output.get_mut().erase_progress();
        write_to_stderr(text);
    }

    pub fn error(&self, message: &str) {
        self.labelled("error", AnsiColor::BrightRed, message);
    }

    pub fn warning(&self, message: &str) {
        self.labelled("warning", AnsiColor::Yellow, message);
    }

    pub fn note(&self, message: &str) {
        self.labelled("note", AnsiColor::BrightGreen, message);
    }

    /// Whether there is no use in printing more.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Tells the progress line how far the world is.
    pub fn set_frame(&self, frame: u64) {
        self.frame.store(frame, Relaxed);
    }

    pub fn set_last_frame(&self, frame: u64) {
        self.last_frame.store(frame, Relaxed);
    }

    fn labelled(&self, label: &str, colour: AnsiColor, message: &str) {
        let style = style(colour, &io::stderr());
        self.report(&format!("{style}{label}{style:#}: {message}\n"));
    }

    fn streams(&self) -> MutexGuard<'_, Streams> {
        self.streams.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, streams: &mut Streams, write: impl FnOnce(&mut BufWriter<Output>) -> io::Result<()>) {
        if self.is_closed() {
            return;
        }
        streams.error = write(&mut streams.output).err();
        self.closed.store(streams.error.is_some(), Relaxed);
    }

    fn tick(&self, progress: Option<Duration>) {
        let mut streams = self.streams();
        self.write(&mut streams, Write::flush);
        let output = streams.output.get_mut();
        // The reader of a pipe may be writing our lines to the same terminal.
        let Some(elapsed) = progress.filter(|_| output.last_write.elapsed() >= PROGRESS_DELAY || !is_piped()) else {
            return;
        };
        let line = progress_line(self.frame.load(Relaxed), self.last_frame.load(Relaxed), elapsed);
        write_to_stderr(&format!("{ERASE_LINE}{line}"));
        output.shows_progress = true;
    }
}

fn progress_line(frame: u64, last_frame: u64, elapsed: Duration) -> String {
    let end = if last_frame == 0 { String::new() } else { format!(" of {last_frame}") };
    format!("frame {frame}{end}, {} s", elapsed.as_secs())
}

/// If standard error fails, there is nowhere left to say so.
fn write_to_stderr(text: &str) {
    // Even writing nothing would wait for the lock, which a stalled log holds.
    if !text.is_empty() {
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

/// Bold in this colour, or plain if the stream takes none.
pub fn style(colour: AnsiColor, stream: &impl IsTerminal) -> Style {
    if takes_colour(stream) { colour.on_default().bold() } else { Style::new() }
}

/// Whether this is a terminal on which the user wants colour.
pub fn takes_colour(stream: &impl IsTerminal) -> bool {
    is_capable(stream) && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

#[cfg(unix)]
fn is_piped() -> bool {
    use std::os::unix::fs::FileTypeExt;
    std::fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_piped() -> bool {
    !io::stdout().is_terminal()
}
