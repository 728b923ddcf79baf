//! Answers `GET` requests on a thread of its own. Clients are bounded in number, size and time.

use std::collections::VecDeque;
use std::io;
use std::net::{self, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::{runtime, task, time};

/// One more pushes out the oldest, so that idle connections cannot keep a health check waiting.
const MOST_CONNECTIONS: usize = 32;
const REQUEST_BYTES: usize = 8 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

pub struct Response {
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: String,
}

impl Response {
    pub fn text(status: &'static str, line: &str) -> Response {
        Response { status, content_type: "text/plain; charset=utf-8", body: format!("{line}\n") }
    }
}

type Routes = Arc<dyn Fn(&str) -> Response + Send + Sync>;

/// Listens until it is dropped.
pub struct HttpServer {
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl HttpServer {
    /// `routes` gets the path, without its query.
    pub fn start(listener: net::TcpListener, routes: Routes) -> io::Result<HttpServer> {
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
        runtime.spawn(accept(listener, routes));
        let (stop, stopped) = oneshot::channel();
        let thread =
            thread::Builder::new().name("nsl-metrics".into()).spawn(move || drop(runtime.block_on(stopped)))?;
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
        open.push_back(task::spawn(time::timeout(PATIENCE, answer(stream, Arc::clone(&routes)))));
        // A request that has already come is answered before a flood can push it out.
        task::yield_now().await;
    }
}

async fn answer(mut stream: TcpStream, routes: Routes) -> io::Result<()> {
    let (mut bytes, mut length) = (vec![0; REQUEST_BYTES], 0);
    let (response, has_body) = loop {
        match stream.read(&mut bytes[length..]).await? {
            0 => return Ok(()),
            more => length += more,
        }
        if let Some(answer) = respond(&bytes[..length], &routes) {
            break answer;
        }
    };
    let Response { status, content_type, body } = response;
    let text = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\n\
         Connection: close\r\n\r\n{}",
        body.len(),
        if has_body { &body } else { "" }
    );
    stream.write_all(text.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with bytes unread would reset the connection, and could take the answer with it.
    tokio::io::copy(&mut stream.take(16 * REQUEST_BYTES as u64), &mut tokio::io::sink()).await.map(drop)
}

/// The answer and whether to send its body, once the request is whole.
fn respond(bytes: &[u8], routes: &Routes) -> Option<(Response, bool)> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    let response = match (request.parse(bytes), request.method, request.path) {
        (Ok(httparse::Status::Partial), ..) if bytes.len() < REQUEST_BYTES => return None,
        (Ok(httparse::Status::Partial), ..) => Response::text("431 Request Header Fields Too Large", "too large"),
        (Ok(_), Some("GET" | "HEAD"), Some(target)) => routes(target.split_once('?').map_or(target, |(path, _)| path)),
        (Ok(_), ..) => Response::text("405 Method Not Allowed", "use GET"),
        (Err(_), ..) => Response::text("400 Bad Request", "this is not an HTTP request"),
    };
    Some((response, request.method != Some("HEAD")))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    fn start() -> HttpServer {
        let listener = net::TcpListener::bind("127.0.0.1:0").unwrap();
        HttpServer::start(listener, Arc::new(|path| Response::text("200 OK", path))).unwrap()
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
            (b"HEAD /a HTTP/1.0\r\n\r\n", "200", "\r\n\r\n"),
            (b"POST /a HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\nabc", "405", "GET\n"),
            (b"\x16\x03\x01\x00\xff", "400", "request\n"),
            (&endless, "431", "large\n"),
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
