//! HTTP, through hyper, for pages and metrics: one `GET` on each connection, which may make it a WebSocket.

mod exchange;
mod server;

use std::pin::Pin;
use std::sync::Arc;

use hyper::HeaderMap;
pub use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::http::request::Parts;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;

pub use self::exchange::exchange;
pub use self::server::HttpServer;

/// A `GET` or a `HEAD`.
pub struct Request(Parts);

impl Request {
    /// Without the query.
    pub fn path(&self) -> &str {
        self.0.uri.path()
    }

    /// A value in the query, decoded.
    pub fn query(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.0.uri.query()?.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    /// A value that is not ASCII counts as empty.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    pub fn wants_socket(&self) -> bool {
        self.header("upgrade").is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket"))
    }
}

pub type Routes = Arc<dyn Fn(&Request) -> Response + Send + Sync>;
pub type Socket = WebSocketStream<TcpStream>;
type Conversation = Box<dyn FnOnce(Socket) -> Pin<Box<dyn Future<Output = ()> + Send>> + Send>;

pub struct Response {
    status: StatusCode,
    headers: HeaderMap,
    body: Bytes,
    conversation: Option<Conversation>,
}

impl Response {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Response {
        let headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static(content_type))]);
        Response { status: StatusCode::OK, headers, body: body.into(), conversation: None }
    }

    pub fn text(status: StatusCode, line: &str) -> Response {
        Response { status, ..Response::new("text/plain; charset=utf-8", format!("{line}\n")) }
    }

    pub fn json(value: &serde_json::Value) -> Response {
        Response::new("application/json", value.to_string())
    }

    pub fn bytes(body: Vec<u8>) -> Response {
        Response::new("application/octet-stream", body)
    }

    /// Makes the connection a WebSocket. `converse` runs on the thread of the [`HttpServer`], and must not block.
    pub fn socket<F>(converse: impl FnOnce(Socket) -> F + Send + 'static) -> Response
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let conversation: Conversation = Box::new(|socket| Box::pin(converse(socket)));
        Response { conversation: Some(conversation), ..Response::text(StatusCode::SWITCHING_PROTOCOLS, "") }
    }

    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Response {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    #[cfg(test)]
    pub fn status(&self) -> StatusCode {
        self.status
    }
}
