//! Answers `GET` requests on a thread of its own. Clients are bounded in number, size and time.

use std::collections::VecDeque;
use std::io;
use std::net::{self, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::{runtime, task, time};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::exchange::exchange;
use super::{Response, Routes, Socket, StatusCode};

/// One more pushes out the oldest, so that idle connections cannot keep a health check waiting.
const MOST_CONNECTIONS: usize = 32;
const SOCKET_MESSAGE_BYTES: usize = 64 << 10;
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Listens until it is dropped.
pub struct HttpServer {
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl HttpServer {
    /// `routes` may block, and may be called on several threads at once.
    pub fn start(listener: net::TcpListener, routes: Routes) -> io::Result<HttpServer> {
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("nsl-http".into()).spawn(move || {
            let tasks = task::LocalSet::new();
            tasks.spawn_local(accept(listener, routes));
            let _ = tasks.block_on(&runtime, stopped);
            drop(tasks);
            // An answer may still be in the making.
            runtime.shutdown_background();
        })?;
        Ok(HttpServer { address, running: Some((stop, thread)) })
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, routes: Routes) {
    let mut open = VecDeque::<task::JoinHandle<_>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() == MOST_CONNECTIONS {
            open.pop_front().inspect(|oldest| oldest.abort());
        }
        open.push_back(task::spawn_local(answer(stream, Arc::clone(&routes))));
        // A request that has already come is answered before a flood can push it out.
        task::yield_now().await;
    }
}

async fn answer(mut stream: TcpStream, routes: Routes) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let answer = |request| {
        let routes = Arc::clone(&routes);
        async {
            let response = task::spawn_blocking(move || routes(&request)).await;
            response.unwrap_or_else(|cause| Response::text(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()))
        }
    };
    if let Some(converse) = exchange(&mut stream, answer).await? {
        let most = Some(SOCKET_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
        task::spawn_local(converse(Socket::from_raw_socket(stream, Role::Server, Some(config)).await));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;
    use crate::http::exchange::REQUEST_BYTES;

    fn start() -> HttpServer {
        let listener = net::TcpListener::bind("127.0.0.1:0").unwrap();
        HttpServer::start(listener, Arc::new(|request| Response::text(StatusCode::OK, request.path()))).unwrap()
    }

    fn ask(server: &HttpServer, request: &[u8]) -> String {
        let (mut stream, mut answer) = (net::TcpStream::connect(server.address).unwrap(), String::new());
        stream.write_all(request).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        answer
    }

    #[test]
    fn each_kind_of_request_gets_its_answer() {
        let server = start();
        let endless = [&b"GET /"[..], &[b'a'; 2 * REQUEST_BYTES]].concat();
        for (request, status, end) in [
            (&b"GET /a?b HTTP/1.1\r\nHost: x\r\n\r\n"[..], "200", "\r\n\r\n/a\n"),
            (b"HEAD /a HTTP/1.1\r\n\r\n", "200", "\r\n\r\n"),
            (b"POST /a HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\nabc", "405", "GET\n"),
            (b"\x16\x03\x01\x00\xff", "400", ""),
            (&endless, "431", ""),
        ] {
            let answer = ask(&server, request);
            assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")) && answer.ends_with(end), "{answer}");
        }
    }

    #[test]
    fn silent_clients_are_pushed_out_and_keep_nobody_waiting() {
        let server = start();
        let mut silent: Vec<_> =
            (0..3 * MOST_CONNECTIONS).map(|_| net::TcpStream::connect(server.address).unwrap()).collect();
        assert!(ask(&server, b"GET /a HTTP/1.1\r\n\r\n").ends_with("/a\n"));
        assert_eq!(silent[0].read(&mut [0]).unwrap(), 0);
    }
}
