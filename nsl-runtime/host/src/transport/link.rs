//! What all transports have in common, once their handshakes are over.

use std::io;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use nsl_runtime::net::{Deframer, frame};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::Instant;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::LineLimits;
use super::throttle::{Allowance, Throttled};

/// Small, since each connection has one.
const READ_BYTES: usize = 4 << 10;
/// Two of the largest a second. Their answers queue without limit if the peer does not read.
const PING_BYTES_PER_SECOND: usize = 400;

pub trait Duplex: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Duplex for T {}

pub type WebSocket = WebSocketStream<Box<dyn Duplex>>;

/// Reliable ordered messages both ways, and perhaps datagrams.
pub struct Link {
    pub reader: Reader,
    pub writer: Writer,
    pub datagrams: Option<quinn::Connection>,
}

pub enum Reader {
    Bytes { stream: Box<dyn AsyncRead + Unpin>, deframer: Deframer, buffer: Vec<u8> },
    WebSocket { socket: SplitStream<WebSocket>, pings: Allowance },
}

pub enum Writer {
    Bytes(Box<dyn AsyncWrite + Unpin>),
    WebSocket(SplitSink<WebSocket, Message>),
}

impl Link {
    pub fn tcp(stream: TcpStream, limits: &LineLimits) -> Link {
        let (reader, writer) = stream.into_split();
        Link { reader: Reader::bytes(reader, limits), writer: Writer::Bytes(Box::new(writer)), datagrams: None }
    }

    pub fn quic(
        connection: quinn::Connection,
        (writer, reader): (quinn::SendStream, quinn::RecvStream),
        limits: &LineLimits,
    ) -> Link {
        let datagrams = connection.max_datagram_size().map(|_| connection);
        Link { reader: Reader::bytes(reader, limits), writer: Writer::Bytes(Box::new(writer)), datagrams }
    }

    pub fn web_socket(socket: WebSocket) -> Link {
        let (writer, reader) = socket.split();
        let reader = Reader::WebSocket { socket: reader, pings: Allowance::new(PING_BYTES_PER_SECOND) };
        Link { reader, writer: Writer::WebSocket(writer), datagrams: None }
    }
}

pub fn web_socket_config(limits: &LineLimits) -> Option<WebSocketConfig> {
    let most = Some(limits.message_bytes);
    Some(WebSocketConfig::default().read_buffer_size(READ_BYTES).max_message_size(most).max_frame_size(most))
}

impl Reader {
    fn bytes(stream: impl AsyncRead + Unpin + 'static, limits: &LineLimits) -> Reader {
        let stream = Box::new(Throttled::new(stream, limits.read_bytes_per_second));
        Reader::Bytes { stream, deframer: Deframer::new(limits.message_bytes), buffer: vec![0; READ_BYTES] }
    }

    /// The next message, or none once the peer has closed.
    pub async fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let invalid = |cause| io::Error::new(io::ErrorKind::InvalidData, cause);
        match self {
            Reader::Bytes { stream, deframer, buffer } => loop {
                let message = deframer.next_message().map_err(|_| invalid("a message is too long"))?;
                if message.is_some() {
                    return Ok(message);
                }
                match stream.read(buffer).await? {
                    0 => return Ok(None),
                    count => deframer.push(&buffer[..count]),
                }
            },
            Reader::WebSocket { socket, pings } => loop {
                match socket.next().await.transpose().map_err(io::Error::other)? {
                    Some(Message::Binary(message)) => return Ok(Some(message.to_vec())),
                    Some(Message::Text(_)) => return Err(invalid("a message is text")),
                    Some(Message::Ping(ping)) if pings.spend(ping.len(), Instant::now()).is_some() => {
                        return Err(invalid("too many pings"));
                    }
                    // After a close, one more read answers it.
                    Some(_) => {}
                    None => return Ok(None),
                }
            },
        }
    }
}

impl Writer {
    /// Sends messages with one system call, if the socket has room.
    pub async fn send(&mut self, messages: Vec<Vec<u8>>) -> io::Result<()> {
        match self {
            Writer::Bytes(stream) => {
                let mut bytes = Vec::with_capacity(messages.iter().map(|message| message.len() + 4).sum());
                messages.into_iter().for_each(|message| frame(&message, &mut bytes));
                stream.write_all(&bytes).await
            }
            Writer::WebSocket(socket) => {
                for message in messages {
                    socket.feed(Message::binary(message)).await.map_err(io::Error::other)?;
                }
                socket.flush().await.map_err(io::Error::other)
            }
        }
    }

    /// Tells the peer that no more will come.
    pub async fn finish(&mut self) -> io::Result<()> {
        match self {
            Writer::Bytes(stream) => stream.shutdown().await,
            Writer::WebSocket(socket) => socket.close().await.map_err(io::Error::other),
        }
    }
}
