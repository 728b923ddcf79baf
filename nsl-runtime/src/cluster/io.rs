//! What all parts of a node share: the time, and the queues to and from the host.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::backend::Product;
use super::message::Message;
use super::post::Post;
use super::{Answer, Charter, Job, NodeId, Notice, Operation, Request, Token};
use crate::net::{ConnectionId, Packet};

/// Between two tries of something that got nowhere.
const PAUSE: Duration = Duration::from_millis(40);
/// A task is stuck once its operations have only failed for this long.
const STUCK: Duration = Duration::from_secs(2);

pub(super) struct Io {
    pub id: NodeId,
    pub now: Duration,
    pub piece_bytes: usize,
    pub requests: VecDeque<Request>,
    pub notices: VecDeque<Notice>,
    /// Each waits here for whoever asked, until the end of the next update.
    pub answers: BTreeMap<Token, Answer>,
    pub outcomes: BTreeMap<Token, Result<Product, String>>,
    pub post: Post,
    /// From any node, this one included.
    pub messages: VecDeque<(NodeId, Message)>,
    tokens: u64,
}

impl Io {
    pub fn new(id: NodeId, charter: &Charter, piece_bytes: usize) -> Io {
        Io {
            id,
            now: Duration::ZERO,
            piece_bytes: piece_bytes.max(2),
            requests: VecDeque::new(),
            notices: VecDeque::new(),
            answers: BTreeMap::new(),
            outcomes: BTreeMap::new(),
            post: Post::new(charter),
            messages: VecDeque::new(),
            tokens: 0,
        }
    }

    /// Drops the answers and outcomes that nobody has come for.
    pub fn drop_unclaimed(&mut self) {
        self.answers.clear();
        for (_, product) in std::mem::take(&mut self.outcomes) {
            if let Ok(Product::World(world)) = product {
                self.discard(world);
            }
        }
    }

    pub fn store(&mut self, operation: Operation) -> Token {
        self.tokens += 1;
        self.requests.push_back(Request::Store(Token(self.tokens), operation));
        Token(self.tokens)
    }

    pub fn work(&mut self, job: impl FnOnce() -> Result<Product, String> + Send + 'static) -> Token {
        self.tokens += 1;
        self.requests.push_back(Request::Work(Token(self.tokens), Job(Box::new(job))));
        Token(self.tokens)
    }

    /// Freeing a large world takes longer than a frame.
    pub fn discard(&mut self, garbage: impl Send + 'static) {
        self.work(move || {
            drop(garbage);
            Ok(Product::Nothing)
        });
    }

    pub fn send(&mut self, to: NodeId, message: Message) {
        if to == self.id { self.messages.push_back((to, message)) } else { self.post(Some(to), &message) }
    }

    pub fn post(&mut self, to: Option<NodeId>, message: &Message) {
        let parts = self.post.cut(self.id, message, self.piece_bytes);
        self.requests.extend(parts.into_iter().map(|part| Request::Send(to, part)));
    }

    pub fn client(&mut self, connection: ConnectionId, packet: Packet) {
        self.requests.push_back(Request::Client(connection, packet));
    }

    pub fn notify(&mut self, notice: Notice) {
        self.notices.push_back(notice);
    }
}

/// Something that takes a series of operations, one at a time.
pub(super) trait Task {
    /// What it needs next, unless it is done.
    fn operation(&self) -> Option<Operation>;

    /// Gives whether there is reason to go on at once.
    fn take(&mut self, answer: Answer) -> bool;
}

/// A task's operation in flight. It must be looked at in every update, or its answer is lost.
#[derive(Default)]
pub(super) struct Call {
    token: Option<Token>,
    not_before: Duration,
    failing_since: Option<Duration>,
}

impl Call {
    /// Gives the task its answer, if that has come, and says whether it had.
    pub fn collect(&mut self, io: &mut Io, task: &mut impl Task) -> bool {
        let Some(answer) = self.token.and_then(|token| io.answers.remove(&token)) else { return false };
        let failing_since = (answer == Answer::Failed).then(|| self.failing_since.unwrap_or(io.now));
        let not_before = if task.take(answer) { io.now } else { io.now + PAUSE };
        *self = Call { token: None, not_before, failing_since };
        true
    }

    pub fn is_stuck(&self, now: Duration) -> bool {
        self.failing_since.is_some_and(|since| now >= since + STUCK)
    }

    pub fn ask(&mut self, io: &mut Io, task: &impl Task) {
        if self.token.is_none() && io.now >= self.not_before {
            self.token = task.operation().map(|operation| io.store(operation));
        }
    }

    pub fn drive(&mut self, io: &mut Io, task: &mut impl Task) {
        self.collect(io, task);
        self.ask(io, task);
    }
}

/// One operation, which is tried until it is done.
impl Task for Option<Operation> {
    fn operation(&self) -> Option<Operation> {
        self.clone()
    }

    fn take(&mut self, answer: Answer) -> bool {
        self.take_if(|_| answer != Answer::Failed).is_some()
    }
}
