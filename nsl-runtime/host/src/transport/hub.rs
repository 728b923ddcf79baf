//! The thread that all sockets are on, and the two ways between it and its owner.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{io, mem};

use nsl_runtime::net::{ConnectionId, Packet};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, timeout};

use super::line::{LINGER, Line};
use super::link::Link;
use super::quic::Endpoints;
use super::{LineLimits, Listeners, Target};
use crate::error::{Error, ErrorKind};

pub struct Arrival {
    pub connection: ConnectionId,
    pub time: Instant,
    pub news: News,
}

/// A connection is opened, brings messages and is closed; or else dialling it fails.
pub enum News {
    Opened {
        peer: SocketAddr,
        has_datagrams: bool,
    },
    /// Or a datagram. Dropping it lets the connection read more.
    Message {
        bytes: Vec<u8>,
        _room: OwnedSemaphorePermit,
    },
    Closed(io::Result<()>),
    Failed(Error),
}

enum Order {
    Send(ConnectionId, Packet),
    Dial(ConnectionId, Arc<Target>),
}

/// Dropping it sends what is left and closes every connection, which can take [`LINGER`].
pub struct Hub {
    inbox: Arc<Inbox>,
    batch: Vec<Order>,
    running: Option<(UnboundedSender<Vec<Order>>, JoinHandle<()>)>,
}

#[derive(Default)]
struct Inbox {
    arrivals: Mutex<Vec<Arrival>>,
    connections_so_far: AtomicU64,
}

impl Inbox {
    fn arrivals(&self) -> MutexGuard<'_, Vec<Arrival>> {
        self.arrivals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_id(&self) -> ConnectionId {
        ConnectionId(self.connections_so_far.fetch_add(1, Relaxed))
    }
}

impl Hub {
    pub fn start(limits: LineLimits, listeners: Option<Listeners>) -> Result<Hub, Error> {
        let (inbox, (orders, batches), (report, started)) = (Arc::default(), unbounded_channel(), mpsc::channel());
        let shared = Arc::clone(&inbox);
        let work = move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let board = Rc::new(Board { limits, inbox: shared, lines: RefCell::default(), quic: Endpoints::default() });
            let outcome = LocalSet::new().block_on(&runtime, board.run(listeners, batches, || report.send(()).is_ok()));
            // A name lookup may still be under way.
            runtime.shutdown_background();
            outcome
        };
        let failed = |cause: io::Error| Error::new(ErrorKind::System, format!("cannot use the network: {cause}"));
        let (fail, failure) = mpsc::channel();
        let thread = thread::Builder::new().name("nsl-net".into());
        let thread = thread.spawn(move || drop(work().map_err(|cause| fail.send(cause)))).map_err(failed)?;
        match started.recv() {
            Ok(()) => Ok(Hub { inbox, batch: Vec::new(), running: Some((orders, thread)) }),
            Err(_) => Err(failed(failure.recv().expect("the thread says why it ended"))),
        }
    }

    /// Takes what has arrived, in order, and gives a time that lies between that and whatever comes next.
    pub fn receive(&mut self) -> (Vec<Arrival>, Instant) {
        let mut arrivals = self.inbox.arrivals();
        let next = Vec::with_capacity(arrivals.len());
        (mem::replace(&mut arrivals, next), Instant::now())
    }

    /// Starts to connect, with the next [`Hub::flush`].
    pub fn dial(&mut self, target: &Arc<Target>) -> ConnectionId {
        let connection = self.inbox.new_id();
        self.batch.push(Order::Dial(connection, Arc::clone(target)));
        connection
    }

    /// The packet leaves with the next [`Hub::flush`], unless its connection has closed.
    pub fn send(&mut self, connection: ConnectionId, packet: Packet) {
        self.batch.push(Order::Send(connection, packet));
    }

    pub fn flush(&mut self) {
        if let Some((orders, _)) = self.running.as_ref().filter(|_| !self.batch.is_empty()) {
            let _ = orders.send(mem::take(&mut self.batch));
        }
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.flush();
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
            // This makes room, so that each connection reads on to its end.
            self.receive();
            let _ = thread.join();
        }
    }
}

/// The hub as its own thread sees it.
pub struct Board {
    pub limits: LineLimits,
    pub quic: Endpoints,
    inbox: Arc<Inbox>,
    lines: RefCell<HashMap<ConnectionId, Rc<Line>>>,
}

impl Board {
    async fn run(
        self: Rc<Board>,
        listeners: Option<Listeners>,
        mut batches: UnboundedReceiver<Vec<Order>>,
        report_start: impl FnOnce() -> bool,
    ) -> io::Result<()> {
        let accepting = listeners.map(|listeners| listeners.accept(&self)).transpose()?;
        report_start();
        let mut batches_so_far = 0;
        while let Some(batch) = batches.recv().await {
            batches_so_far += 1;
            batch.into_iter().for_each(|order| self.obey(order, batches_so_far));
        }
        drop(accepting);
        let closing = async {
            while !self.lines.borrow().is_empty() {
                self.lines.borrow().values().for_each(|line| line.close());
                sleep(Duration::from_millis(5)).await;
            }
        };
        let _ = timeout(LINGER, closing).await;
        self.quic.close().await;
        Ok(())
    }

    fn obey(self: &Rc<Board>, order: Order, batch: u64) {
        match order {
            Order::Send(connection, packet) => {
                if let Some(line) = self.lines.borrow().get(&connection) {
                    line.send(packet, batch);
                }
            }
            Order::Dial(connection, target) => {
                let board = Rc::clone(self);
                spawn_local(async move {
                    match Box::pin(target.dial(&board)).await {
                        Ok((link, peer)) => board.carry(connection, link, peer).await,
                        Err(error) => board.deliver(connection, News::Failed(error)),
                    }
                });
            }
        }
    }

    pub fn new_id(&self) -> ConnectionId {
        self.inbox.new_id()
    }

    /// Lasts as long as the connection.
    pub async fn carry(&self, connection: ConnectionId, link: Link, peer: SocketAddr) {
        let line = Rc::new(Line::new(&link, self.limits));
        self.lines.borrow_mut().insert(connection, Rc::clone(&line));
        self.deliver(connection, News::Opened { peer, has_datagrams: link.datagrams.is_some() });
        let outcome = line.run(link, |news| self.deliver(connection, news)).await;
        self.lines.borrow_mut().remove(&connection);
        self.deliver(connection, News::Closed(outcome));
    }

    fn deliver(&self, connection: ConnectionId, news: News) {
        // The clock is read under the lock, so that times never go back.
        let mut arrivals = self.inbox.arrivals();
        arrivals.push(Arrival { connection, time: Instant::now(), news });
    }
}
