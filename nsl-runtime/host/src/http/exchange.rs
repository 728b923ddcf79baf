//! One request and its answer.

use std::convert::Infallible;
use std::io;
use std::sync::Mutex;
use std::time::Duration;

use http_body_util::Full;
use hyper::Method;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::handshake::server::create_response;

use super::{Conversation, Request, Response, StatusCode};

/// Room for the cookies of whatever else has run on `localhost`.
pub(super) const REQUEST_BYTES: usize = 32 << 10;
const PATIENCE: Duration = Duration::from_secs(5);

/// Answers one request, and closes the stream, unless the answer makes it a WebSocket.
pub async fn exchange<F: Future<Output = Response>>(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    answer: impl Fn(Request) -> F,
) -> io::Result<Option<Conversation>> {
    let agreed = Mutex::new(None);
    let service = service_fn(|request| {
        Box::pin(async {
            let (response, conversation) = respond(request, &answer).await;
            *agreed.lock().expect("only this task has it") = conversation;
            Ok::<_, Infallible>(response)
        })
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(REQUEST_BYTES).half_close(true);
    let served = builder.serve_connection(TokioIo::new(&mut *stream), service).without_shutdown().await.map(drop);
    if let (Ok(()), Some(conversation)) = (&served, agreed.into_inner().expect("only this task has it")) {
        return Ok(Some(conversation));
    }
    stream.shutdown().await?;
    // Closing with bytes unread would reset the connection, and could take the answer with it.
    let _ =
        timeout(PATIENCE, tokio::io::copy(&mut stream.take(4 * REQUEST_BYTES as u64), &mut tokio::io::sink())).await;
    served.map(|()| None).map_err(io::Error::other)
}

async fn respond<F: Future<Output = Response>>(
    request: hyper::Request<Incoming>,
    answer: &impl Fn(Request) -> F,
) -> (hyper::Response<Full<Bytes>>, Option<Conversation>) {
    let request = request.map(drop);
    let handshake = create_response(&request);
    let mut response = match *request.method() {
        Method::GET | Method::HEAD => answer(Request(request.into_parts().0)).await,
        _ => Response::text(StatusCode::METHOD_NOT_ALLOWED, "use GET").with_header("allow", "GET, HEAD"),
    };
    if response.conversation.is_some() {
        match handshake {
            Ok(handshake) => return (handshake.map(|()| Full::default()), response.conversation),
            Err(cause) => response = Response::text(StatusCode::BAD_REQUEST, &cause.to_string()),
        }
    }
    let Response { status, headers, body, .. } = response.with_header("connection", "close");
    let mut response = hyper::Response::new(Full::new(body));
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    (response, None)
}
