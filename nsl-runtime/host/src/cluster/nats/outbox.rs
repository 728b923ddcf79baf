//! Sends a node's messages to other nodes.

use std::time::Duration;

use async_nats::connection::State;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

/// A node says nothing during a frame. So that a long one does not cost it its regions, its last status is repeated at
/// this interval, and this often.
const REPEATS: (Duration, u32) = (Duration::from_secs(1), 8);

pub enum Letter {
    To(String, Vec<u8>),
    /// In its parts.
    Status(String, Vec<Vec<u8>>),
    /// Dropped once all before it has been sent.
    Mark(oneshot::Sender<()>),
}

pub async fn send_letters(client: async_nats::Client, mut letters: mpsc::Receiver<Letter>) {
    let is_connected = || client.connection_state() == State::Connected;
    // Without a connection, it would be stale by the time that there is one again.
    let publish = async |subject: &String, parts: &[Vec<u8>]| {
        for part in parts.iter().filter(|_| is_connected()) {
            let _ = client.publish(subject.clone(), part.clone().into()).await;
        }
    };
    let (mut status, mut repeats_left) = ((String::new(), Vec::new()), 0);
    loop {
        match timeout(REPEATS.0, letters.recv()).await {
            Ok(Some(Letter::To(subject, bytes))) => publish(&subject, &[bytes]).await,
            Ok(Some(Letter::Status(subject, parts))) => {
                publish(&subject, &parts).await;
                (status, repeats_left) = ((subject, parts), REPEATS.1);
            }
            Ok(Some(Letter::Mark(_reached))) if is_connected() => drop(client.flush().await),
            Ok(None) => return,
            Err(_) if repeats_left > 0 => {
                repeats_left -= 1;
                publish(&status.0, &status.1).await;
            }
            Ok(Some(Letter::Mark(_))) | Err(_) => {}
        }
    }
}
