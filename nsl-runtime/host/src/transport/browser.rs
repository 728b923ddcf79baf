//! A port that serves the game's page too.

use std::io;

use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::LineLimits;
use super::link::{Duplex, Link, web_socket_config};
use crate::http::{Routes, exchange};

/// For the module, on a slow line.
const DOWNLOAD: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(10);

/// Waits for the first two bytes. In a game's hello they are its length, and `N` if that took one byte.
pub async fn speaks_http(stream: &TcpStream) -> io::Result<bool> {
    let mut start = [0; 2];
    while stream.peek(&mut start).await? == 1 {
        sleep(PAUSE).await;
    }
    Ok(start.iter().all(u8::is_ascii_uppercase) && start[1] != b'N')
}

/// Answers one request, and gives a link if that was for a WebSocket.
pub async fn serve(mut stream: Box<dyn Duplex>, site: Routes, limits: LineLimits) -> io::Result<Option<Link>> {
    let answer = |request| std::future::ready(site(&request));
    if timeout(DOWNLOAD, exchange(&mut stream, answer)).await??.is_none() {
        return Ok(None);
    }
    Ok(Some(Link::web_socket(WebSocketStream::from_raw_socket(stream, Role::Server, web_socket_config(&limits)).await)))
}
