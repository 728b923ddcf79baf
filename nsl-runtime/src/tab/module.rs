//! A [`Tab`] as the functions of a WebAssembly module, which `pages/play/wasm.js` calls.
//!
//! Bytes go both ways through one buffer. The numbers of calls and orders are known to that file too.

use std::cell::RefCell;
use std::time::Duration;

use super::{Order, Tab};
use crate::net::{ClientSettings, ConnectionId, Packet};
use crate::program::Program;

thread_local! {
    static TAB: RefCell<Option<Tab>> = const { RefCell::new(None) };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it is.
pub fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Of the buffer.
pub fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Calls one of the tab's methods, with what is in the buffer. To start, that is an address and then a login.
pub fn call(program: &'static Program, method: u32, connection: u32, now_ms: f64) {
    let (bytes, now) = (BUFFER.take(), Duration::from_secs_f64(now_ms / 1000.0));
    let (text, connection) = (|| str::from_utf8(&bytes).unwrap_or_default(), ConnectionId(connection.into()));
    TAB.with_borrow_mut(|tab| match (method, tab) {
        (0, tab) => {
            let start = |(address, login)| Tab::new(program, address, Tab::login(login), ClientSettings::default());
            *tab = text().split_once('\n').map(start);
        }
        (1, Some(tab)) => tab.command(text(), now),
        (2, Some(tab)) => tab.opened(connection, false, now),
        (3, Some(tab)) => tab.receive(connection, bytes.clone(), now),
        (4, Some(tab)) => tab.closed(connection, (!bytes.is_empty()).then(|| text().into()), now),
        (5, Some(tab)) => tab.update(now),
        _ => {}
    });
}

/// Gives the kind of the next order plus eight times its connection, or 0, and puts its bytes in the buffer.
pub fn poll() -> u32 {
    let (kind, connection, bytes) = match TAB.with_borrow_mut(|tab| tab.as_mut()?.poll()) {
        None => (0, 0, Vec::new()),
        Some(Order::Dial(connection, address)) => (1, connection.0, address.into_bytes()),
        Some(Order::Send(connection, Packet::Message(bytes) | Packet::Datagram(bytes))) => (2, connection.0, bytes),
        Some(Order::Send(connection, Packet::Close)) => (3, connection.0, Vec::new()),
        Some(Order::Picture(bytes)) => (4, 0, bytes),
        Some(Order::Report(json)) => (5, 0, json.into_bytes()),
    };
    BUFFER.set(bytes);
    kind | (connection as u32) << 3
}
