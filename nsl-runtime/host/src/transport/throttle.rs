//! Limits how fast a connection is read, below TLS and WebSocket, so that their own chatter counts too.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep_until};

/// How much may be read at once, as time at the full rate.
const BURST: Duration = Duration::from_secs(1);
/// What a read or a datagram costs besides its bytes, so that a flood of tiny ones is slowed too.
const OVERHEAD_BYTES: usize = 64;

pub struct Allowance {
    bytes_per_second: usize,
    /// When all that was spent will have been earned.
    settled: Instant,
}

impl Allowance {
    pub fn new(bytes_per_second: usize) -> Allowance {
        Allowance { bytes_per_second: bytes_per_second.max(1), settled: Instant::now() }
    }

    /// Gives the time until which to pause, if there is need.
    pub fn spend(&mut self, bytes: usize, now: Instant) -> Option<Instant> {
        let cost = Duration::from_secs_f64((bytes + OVERHEAD_BYTES) as f64 / self.bytes_per_second as f64);
        self.settled = self.settled.max(now) + cost;
        (self.settled > now + BURST).then(|| self.settled - BURST)
    }
}

pub struct Throttled<S> {
    stream: S,
    allowance: Allowance,
    pause: Option<Pin<Box<Sleep>>>,
}

impl<S> Throttled<S> {
    pub fn new(stream: S, bytes_per_second: usize) -> Throttled<S> {
        Throttled { stream, allowance: Allowance::new(bytes_per_second), pause: None }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Throttled<S> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(cx));
            self.pause = None;
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        let until = self.allowance.spend(buffer.filled().len() - before, Instant::now());
        self.pause = until.map(|until| Box::pin(sleep_until(until)));
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Throttled<S> {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[test]
fn a_second_s_worth_passes_at_once_and_idle_time_is_not_saved_up() {
    let mut allowance = Allowance::new(1024);
    let later = Instant::now() + Duration::from_secs(60);
    let pauses =
        [(); 4].map(|()| allowance.spend(512 - OVERHEAD_BYTES, later).map(|until| (until - later).as_millis()));
    assert_eq!(pauses, [None, None, Some(500), Some(1000)]);
}
