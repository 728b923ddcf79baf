//! A connection to NATS, on a thread of its own.

mod access;
mod outbox;
mod requests;
mod store;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use futures_util::StreamExt;
use nsl_runtime::cluster::{Answer, Log, NodeId, Operation, Outcome, Token};
use tokio::runtime::Handle;
use tokio::sync::{mpsc as tasks, oneshot};
use tokio::time::timeout;

use self::access::Access;
use self::outbox::{Letter, send_letters};
use self::requests::Requests;
use self::store::Store;
use crate::failure::{Failure, Result};

/// How long a command waits for JetStream, which may be electing a leader.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(100);
/// Messages that wait to be sent, and that wait for a busy node. More are dropped, as any may be.
const QUEUED_MESSAGES: usize = 4096;
/// More than a record or a message takes besides its piece, headers included.
const FRAMING_BYTES: usize = 512;
const LARGEST_PIECE_BYTES: usize = 512 << 10;

/// What wakes a node.
pub enum Event {
    Answer(Token, store::Result<Answer>),
    Message(Vec<u8>),
    Outcome(Token, Outcome),
}

pub struct Nats {
    runtime: Handle,
    store: Arc<Store>,
    place: String,
    outbox: tasks::Sender<Letter>,
    pub inbox: mpsc::Receiver<Event>,
    /// For jobs too.
    pub events: mpsc::SyncSender<Event>,
    _running: oneshot::Sender<()>,
}

impl Nats {
    pub fn connect(matches: &ArgMatches) -> Result<Nats> {
        let access = Access::new(matches)?;
        let failed = |cause| Failure::unusable(format!("cannot use the network: {cause}"));
        let driver = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let (runtime, (_running, stopped)) = (driver.handle().clone(), oneshot::channel());
        thread::Builder::new().name("nsl-nats".into()).spawn(move || driver.block_on(stopped)).map_err(failed)?;
        let (place, client) = (access.place(), runtime.block_on(access.connect())?);
        let (outbox, letters) = tasks::channel(QUEUED_MESSAGES);
        runtime.spawn(send_letters(client.clone(), letters));
        let world = matches.get_one::<String>("world").expect("it has a default").clone();
        let (events, inbox) = mpsc::sync_channel(QUEUED_MESSAGES);
        let requests = runtime.block_on(Requests::start(client.clone()));
        let requests = requests.map_err(|cause| Failure::unusable(complaint(&place, &cause.to_string())))?;
        let store = Store { client, requests, world, replicas: 1 }.into();
        Ok(Nats { runtime, store, place, outbox, inbox, events, _running })
    }

    pub fn world(&self) -> &str {
        &self.store.world
    }

    /// Finds the world's streams, and says whether they are there.
    pub fn find_world(&mut self) -> Result<bool> {
        let info = self.store.client.server_info();
        if !info.jetstream && info.cluster.is_none() {
            return Err(self.failure("it has no JetStream; start it with -js"));
        }
        let replicas =
            self.insist(async || self.store.stored_replicas(Log::Registry).await).map_err(Failure::unusable)?;
        Ok(replicas.inspect(|&replicas| Arc::make_mut(&mut self.store).replicas = replicas).is_some())
    }

    /// Makes the world's streams, unless they are there.
    pub fn prepare_world(&mut self, replicas: Option<u64>) -> Result<()> {
        if !self.find_world()? {
            let is_clustered = self.store.client.server_info().cluster.is_some();
            if !is_clustered && replicas.is_some_and(|replicas| replicas > 1) {
                return Err(self.failure("it is a single server, and so cannot keep more than one of the --replicas"));
            }
            if let Some(stream) = self.insist(async || self.store.leftover().await).map_err(Failure::unusable)? {
                let world = self.world();
                return Err(Failure::unusable(format!(
                    "the stream {stream} is left over from an earlier world `{world}`\n\
                     Delete what remains of that with `cluster remove --world {world} --yes`, or give another --world."
                )));
            }
            Arc::make_mut(&mut self.store).replicas = replicas.unwrap_or(if is_clustered { 3 } else { 1 });
            self.insist(async || self.store.create_world().await).map_err(Failure::unusable)?;
            self.find_world()?;
        }
        let (world, stored) = (self.world(), self.store.replicas);
        match replicas.filter(|&wanted| wanted != stored) {
            Some(wanted) => Err(Failure::unusable(format!(
                "--replicas {wanted} contradicts the world `{world}`, which has {stored}; leave the option out"
            ))),
            None => Ok(()),
        }
    }

    /// Deletes the world's streams, and gives their number.
    pub fn remove_world(&self) -> Result<usize> {
        let streams = self.insist(async || self.store.streams().await).map_err(Failure::unusable)?;
        for stream in &streams {
            self.insist(async || self.store.delete(stream).await).map_err(Failure::unusable)?;
        }
        Ok(streams.len())
    }

    pub fn piece_bytes(&self) -> usize {
        self.store.client.max_payload().saturating_sub(FRAMING_BYTES).clamp(FRAMING_BYTES, LARGEST_PIECE_BYTES)
    }

    /// For the runtime's functions that wait for each answer.
    pub fn blocking_store(&self) -> impl FnMut(Operation) -> store::Result<Answer> {
        let (Nats { runtime, store, place, .. }, mut failing_since) = (self, None);
        move |operation| match runtime.block_on(store.perform(operation)) {
            Err(cause) => {
                bear_with(place, *failing_since.get_or_insert_with(Instant::now), &cause).map(|()| Answer::Failed)
            }
            answer => {
                failing_since = None;
                answer
            }
        }
    }

    /// The answer comes as an event.
    pub fn perform(&self, token: Token, operation: Operation) {
        let (store, events) = (Arc::clone(&self.store), self.events.clone());
        self.runtime.spawn(async move {
            let mut event = Event::Answer(token, store.perform(operation).await);
            while let Err(mpsc::TrySendError::Full(unsent)) = events.try_send(event) {
                event = unsent;
                tokio::time::sleep(PAUSE).await;
            }
        });
    }

    /// From now on, what is sent to this node, or with `None` to all, comes as events.
    pub fn listen(&self, to: Option<NodeId>) -> Result<()> {
        let subscribed = self.runtime.block_on(self.store.client.subscribe(self.subject(to)));
        let (mut messages, events) =
            (subscribed.map_err(|cause| self.failure(&cause.to_string()))?, self.events.clone());
        self.runtime.spawn(async move {
            while let Some(message) = messages.next().await {
                let _ = events.try_send(Event::Message(message.payload.into()));
            }
        });
        Ok(())
    }

    pub fn send(&self, to: Option<NodeId>, bytes: Vec<u8>) {
        let _ = self.outbox.try_send(Letter::To(self.subject(to), bytes));
    }

    pub fn send_status(&self, parts: Vec<Vec<u8>>) {
        let _ = self.outbox.try_send(Letter::Status(self.subject(None), parts));
    }

    fn subject(&self, to: Option<NodeId>) -> String {
        match to {
            Some(NodeId(node)) => format!("nsl.{}.node.{node:016x}", self.world()),
            None => format!("nsl.{}.nodes", self.world()),
        }
    }

    fn insist<T>(&self, attempt: impl AsyncFn() -> store::Result<T>) -> store::Result<T> {
        let began = Instant::now();
        loop {
            match self.runtime.block_on(attempt()) {
                Err(cause) => bear_with(&self.place, began, &cause)?,
                done => return done,
            }
        }
    }

    fn failure(&self, cause: &str) -> Failure {
        Failure::unusable(complaint(&self.place, cause))
    }
}

fn bear_with(place: &str, failing_since: Instant, cause: &str) -> store::Result<()> {
    thread::sleep(PAUSE);
    let cause = format!("{cause}, and {} s of trying did not help", PATIENCE.as_secs());
    if failing_since.elapsed() < PATIENCE { Ok(()) } else { Err(complaint(place, &cause)) }
}

fn complaint(place: &str, cause: &str) -> String {
    format!("cannot use NATS at {place}: {cause}")
}

impl Drop for Nats {
    /// A node's last word saves the others from waiting for it.
    fn drop(&mut self) {
        let (mark, reached) = oneshot::channel();
        let _ = self.outbox.try_send(Letter::Mark(mark));
        let _ = self.runtime.block_on(async { timeout(Duration::from_secs(1), reached).await });
    }
}
