//! Where a server is, and by which transport.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Tcp,
    Quic,
    WebSocket,
    SecureWebSocket,
}

const SCHEMES: [(&str, Transport); 4] = [
    ("tcp", Transport::Tcp),
    ("quic", Transport::Quic),
    ("ws", Transport::WebSocket),
    ("wss", Transport::SecureWebSocket),
];

/// `HOST:PORT` for plain TCP, or a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub transport: Transport,
    /// Without brackets.
    pub host: String,
    pub port: u16,
    /// Empty, or a path by which a proxy finds a WebSocket server.
    path: String,
}

impl Address {
    pub fn is_encrypted(&self) -> bool {
        matches!(self.transport, Transport::Quic | Transport::SecureWebSocket)
    }

    pub fn is_loopback(&self) -> bool {
        self.host.parse().map_or(self.host == "localhost", |host: IpAddr| host.to_canonical().is_loopback())
    }

    /// Where a browser finds what is served at it, unless it is on UDP.
    pub fn page(&self) -> Option<String> {
        let scheme = match self.transport {
            Transport::Tcp | Transport::WebSocket => "http",
            Transport::SecureWebSocket => "https",
            Transport::Quic => return None,
        };
        Some(format!("{scheme}://{}/", Address { transport: Transport::Tcp, path: String::new(), ..self.clone() }))
    }

    /// The same transport at the place where a socket was bound.
    pub fn at(&self, socket: SocketAddr) -> Address {
        Address { host: socket.ip().to_string(), port: socket.port(), ..self.clone() }
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Address, Error> {
        parse(text.trim()).map_err(|reason| {
            let forms = "Write HOST:PORT for TCP, or put quic://, ws:// or wss:// before that.";
            Error::new(ErrorKind::Usage, format!("`{}` is not an address: {reason}\n{forms}", text.escape_debug()))
        })
    }
}

fn parse(text: &str) -> Result<Address, &'static str> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("tcp", text));
    let known = SCHEMES.iter().find(|(name, _)| scheme.eq_ignore_ascii_case(name));
    let &(_, transport) = known.ok_or("there is no such transport")?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let usual_port = match transport {
        Transport::WebSocket => Some(80),
        Transport::SecureWebSocket => Some(443),
        Transport::Tcp | Transport::Quic => None,
    };
    if path.len() > 1 && usual_port.is_none() {
        return Err("only a WebSocket has a path");
    }
    if !path.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("its path has a character that must be percent-encoded");
    }
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) => (host, Some(port)),
        None if !authority.is_empty() && authority.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(authority)),
        None => (authority, None),
    };
    let host = parse_host(host)?.to_owned();
    let port = match port {
        Some(port) => port.parse().map_err(|_| "its port is not a number from 0 to 65535")?,
        None => usual_port.filter(|_| !authority.is_empty()).ok_or("it has no port")?,
    };
    Ok(Address { transport, host, port, path: if path == "/" { "" } else { path }.to_owned() })
}

fn parse_host(host: &str) -> Result<&str, &'static str> {
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(inside) => inside.parse::<Ipv6Addr>().map(|_| inside).map_err(|_| "the brackets hold no IPv6 address"),
        None if host.is_empty() => Ok("127.0.0.1"),
        None if host.contains(':') => Err("an IPv6 address goes in brackets, as in [::1]:7777"),
        None if host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte)) => Ok(host),
        None => Err("its host is neither a name nor an IP address"),
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Address { transport, host, port, path } = self;
        if let Some((scheme, _)) = SCHEMES.iter().find(|(_, it)| it == transport && *it != Transport::Tcp) {
            write!(out, "{scheme}://")?;
        }
        if host.contains(':') { write!(out, "[{host}]:{port}{path}") } else { write!(out, "{host}:{port}{path}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read_and_printed_in_full() {
        for (text, full) in [
            ("example.com:7777", "example.com:7777"),
            (" tcp://10.0.0.1:0/ ", "10.0.0.1:0"),
            ("7777", "127.0.0.1:7777"),
            ("quic://:7777", "quic://127.0.0.1:7777"),
            ("QUIC://[::1]:65535", "quic://[::1]:65535"),
            ("ws://[::1]", "ws://[::1]:80"),
            ("wss://example.com/game/1?a=b:c", "wss://example.com:443/game/1?a=b:c"),
        ] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), full);
            assert_eq!(full.parse::<Address>(), text.parse());
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("", "no port"),
            ("ws://", "no port"),
            ("localhost", "no port"),
            ("quic://localhost", "no port"),
            ("localhost:65536", "from 0 to 65535"),
            ("localhost:", "from 0 to 65535"),
            ("http://localhost:80", "no such transport"),
            ("::1:7777", "brackets"),
            ("[localhost]:1", "no IPv6 address"),
            ("ws://ann@localhost:1", "neither a name"),
            ("quic://localhost:1/game", "only a WebSocket"),
            ("ws://localhost:1/a\r\nb", "percent-encoded"),
        ] {
            let message = text.parse::<Address>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
