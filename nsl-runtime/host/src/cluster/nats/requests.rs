//! Requests, and their replies.
//!
//! The client's own `request` takes only one reply, and remembers for ever each request that gets none.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, HeaderMap, Message, StatusCode, SubscribeError};
use futures_util::StreamExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

/// All replies come on one subscription, so that a request changes nothing in the servers' routes.
#[derive(Clone)]
pub struct Requests {
    client: Client,
    inbox: String,
    waiting: Arc<Waiting>,
}

/// How many requests there have been, and those that are still open by their numbers.
#[derive(Default)]
struct Waiting(Mutex<(u64, HashMap<u64, UnboundedSender<Message>>)>);

/// The request is forgotten when this is dropped.
pub struct Replies {
    subject: String,
    number: u64,
    receiver: UnboundedReceiver<Message>,
    waiting: Arc<Waiting>,
}

impl Requests {
    pub async fn start(client: Client) -> Result<Requests, SubscribeError> {
        let (inbox, waiting) = (client.new_inbox(), Arc::<Waiting>::default());
        let (mut replies, shared) = (client.subscribe(format!("{inbox}.*")).await?, Arc::clone(&waiting));
        tokio::spawn(async move {
            while let Some(reply) = replies.next().await {
                shared.deliver(reply);
            }
        });
        Ok(Requests { client, inbox, waiting })
    }

    /// `patience` is for room in the client's queue.
    pub async fn send(
        &self,
        subject: String,
        headers: HeaderMap,
        body: Vec<u8>,
        patience: Duration,
    ) -> Result<Replies, String> {
        // The client would keep it, and send it to whichever server it reaches next, of whatever version.
        if self.client.connection_state() != State::Connected {
            return Err("there is no connection to NATS".into());
        }
        let replies = self.waiting.open(subject.clone());
        let reply_to = format!("{}.{}", self.inbox, replies.number);
        let sending = self.client.publish_with_reply_and_headers(subject, reply_to, headers, body.into());
        match timeout(patience, sending).await {
            Ok(Ok(())) => Ok(replies),
            Ok(Err(cause)) => Err(format!("{}: {cause}", replies.subject)),
            Err(_) => Err(replies.silence()),
        }
    }
}

impl Waiting {
    fn lock(&self) -> MutexGuard<'_, (u64, HashMap<u64, UnboundedSender<Message>>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(self: &Arc<Waiting>, subject: String) -> Replies {
        let ((count, senders), (sender, receiver)) = (&mut *self.lock(), unbounded_channel());
        *count += 1;
        senders.insert(*count, sender);
        Replies { subject, number: *count, receiver, waiting: Arc::clone(self) }
    }

    fn deliver(&self, reply: Message) {
        let number = reply.subject.rsplit('.').next().and_then(|number| number.parse().ok());
        if let Some(sender) = self.lock().1.get(&number.unwrap_or(0)) {
            let _ = sender.send(reply);
        }
    }
}

impl Replies {
    pub async fn next(&mut self, patience: Duration) -> Result<Message, String> {
        match timeout(patience, self.receiver.recv()).await.ok().flatten() {
            Some(reply) if reply.status == Some(StatusCode::NO_RESPONDERS) => {
                Err(format!("nothing answers {}", self.subject))
            }
            reply => reply.ok_or_else(|| self.silence()),
        }
    }

    fn silence(&self) -> String {
        format!("no answer to {} in time", self.subject)
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        self.waiting.lock().1.remove(&self.number);
    }
}

#[test]
fn a_request_that_is_given_up_leaves_nothing_behind_and_its_late_reply_reaches_no_other() {
    let waiting = Arc::<Waiting>::default();
    let reply = |number: u64| Message {
        subject: format!("_INBOX.a.{number}").into(),
        reply: None,
        payload: number.to_string().into(),
        headers: None,
        status: None,
        description: None,
        length: 0,
    };
    drop(waiting.open("first".into()));
    assert!(waiting.lock().1.is_empty());

    let mut second = waiting.open("second".into());
    [1, 2].into_iter().for_each(|number| waiting.deliver(reply(number)));
    assert_eq!(second.receiver.try_recv().unwrap().payload, "2");
}
