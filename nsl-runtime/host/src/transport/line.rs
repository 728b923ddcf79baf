//! One open connection: moves its messages between a link and the hub, within limits.

use std::cell::{Cell, RefCell};
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use nsl_runtime::net::Packet;
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, sleep_until};

use super::congestion::DatagramShare;
use super::hub::News;
use super::link::{Link, Reader, Writer};
use super::throttle::Allowance;

/// How long a closing connection waits for the peer to close too. Closing first could destroy a goodbye in transit.
pub const LINGER: Duration = Duration::from_secs(2);
/// What a message takes up in the inbox besides its bytes.
const OVERHEAD_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub struct LineLimits {
    /// For connecting, TLS and the WebSocket upgrade.
    pub handshake: Duration,
    /// Of one message that arrives.
    pub message_bytes: usize,
    pub read_bytes_per_second: usize,
    /// Reading pauses while this much waits for the hub's owner.
    pub inbox_bytes: u32,
    /// The connection is dropped if more than this still waits for the peer when the next batch comes.
    pub send_queue_bytes: usize,
}

pub struct Line {
    limits: LineLimits,
    datagrams: Option<quinn::Connection>,
    datagram_share: RefCell<DatagramShare>,
    queue: RefCell<Vec<Vec<u8>>>,
    /// In the queue, or being written.
    unsent_bytes: Cell<usize>,
    last_batch: Cell<u64>,
    is_closing: Cell<bool>,
    has_work: Notify,
    closing: Notify,
    overflowed: Notify,
    inbox_room: Arc<Semaphore>,
}

impl Line {
    pub fn new(link: &Link, limits: LineLimits) -> Line {
        Line {
            limits,
            datagrams: link.datagrams.clone(),
            datagram_share: RefCell::default(),
            queue: RefCell::default(),
            unsent_bytes: 0.into(),
            last_batch: 0.into(),
            is_closing: false.into(),
            has_work: Notify::new(),
            closing: Notify::new(),
            overflowed: Notify::new(),
            inbox_room: Semaphore::new(limits.inbox_bytes as usize).into(),
        }
    }

    /// Only earlier batches count against the limit, so that a large frame does not drop a client that keeps up.
    pub fn send(&self, packet: Packet, batch: u64) {
        if self.last_batch.replace(batch) != batch && self.unsent_bytes.get() > self.limits.send_queue_bytes {
            self.is_closing.set(true);
            self.overflowed.notify_one();
        }
        match packet {
            _ if self.is_closing.get() => {}
            Packet::Message(message) => {
                self.unsent_bytes.update(|bytes| bytes + message.len());
                self.queue.borrow_mut().push(message);
                self.has_work.notify_one();
            }
            Packet::Datagram(bytes) => self.send_datagram(bytes),
            Packet::Close => self.close(),
        }
    }

    /// One that is not sent is as good as lost, which the protocol allows for.
    fn send_datagram(&self, bytes: Vec<u8>) {
        let Some(quic) = &self.datagrams else { return };
        let path = quic.stats().path;
        if self.datagram_share.borrow_mut().admits(bytes.len(), path.cwnd, path.rtt, Instant::now().into_std()) {
            _ = quic.send_datagram(bytes.into());
        }
    }

    /// Sends what is queued, and then closes.
    pub fn close(&self) {
        self.is_closing.set(true);
        self.has_work.notify_one();
        self.closing.notify_one();
    }

    /// Lasts as long as the connection, which is no error if either side closed it.
    pub async fn run(&self, link: Link, deliver: impl Fn(News)) -> io::Result<()> {
        let Link { mut reader, mut writer, .. } = link;
        let writing = async {
            let outcome = self.write(&mut writer).await;
            // Even after a failure, the peer's last words may be there to read.
            sleep(LINGER).await;
            outcome
        };
        let closing = async {
            self.closing.notified().await;
            sleep(LINGER).await;
        };
        tokio::select! {
            biased;
            () = self.overflowed.notified() => Err(io::Error::other("its send queue is full")),
            () = closing => Ok(()),
            outcome = writing => outcome,
            outcome = self.read(&mut reader, &deliver) => if self.is_closing.get() { Ok(()) } else { outcome },
            outcome = self.read_datagrams(&deliver) => outcome,
        }
    }

    async fn write(&self, writer: &mut Writer) -> io::Result<()> {
        loop {
            let messages = self.queue.take();
            if !messages.is_empty() {
                let count: usize = messages.iter().map(Vec::len).sum();
                writer.send(messages).await?;
                self.unsent_bytes.update(|bytes| bytes - count);
            } else if self.is_closing.get() {
                return writer.finish().await;
            } else {
                self.has_work.notified().await;
            }
        }
    }

    async fn read(&self, reader: &mut Reader, deliver: &impl Fn(News)) -> io::Result<()> {
        while let Some(message) = reader.next().await? {
            self.hand_over(message, deliver).await;
        }
        Ok(())
    }

    async fn read_datagrams(&self, deliver: &impl Fn(News)) -> io::Result<()> {
        let mut allowance = Allowance::new(self.limits.read_bytes_per_second);
        while let Some(connection) = &self.datagrams
            && let Ok(datagram) = connection.read_datagram().await
        {
            self.hand_over(datagram.to_vec(), deliver).await;
            if let Some(until) = allowance.spend(datagram.len(), Instant::now()) {
                sleep_until(until).await;
            }
        }
        // The stream reports the end, after what it still holds.
        pending().await
    }

    async fn hand_over(&self, bytes: Vec<u8>, deliver: &impl Fn(News)) {
        if self.is_closing.get() {
            return;
        }
        let size = (bytes.len() + OVERHEAD_BYTES).min(self.limits.inbox_bytes as usize) as u32;
        if let Ok(room) = Arc::clone(&self.inbox_room).acquire_many_owned(size).await {
            deliver(News::Message { bytes, _room: room });
        }
    }
}
