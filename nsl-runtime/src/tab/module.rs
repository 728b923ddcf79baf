//! A [`Tab`] as the functions of a WebAssembly module, which `pages/play/wasm.js` calls.
//!
//! Bytes go both ways through one buffer. The numbers of calls and orders are known to that file too.

use std::cell::RefCell;
use std::time::Duration;

use super::{Order, Tab};
use crate::net::{ClientSettings, Packet};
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

/// Calls one of the tab's methods, with what is in the buffer.
pub fn call(program: &'static Program, method: u32, now_ms: f64) {
    let (bytes, now) = (BUFFER.take(), Duration::from_secs_f64(now_ms / 1000.0));
    let text = || str::from_utf8(&bytes).unwrap_or_default();
    TAB.with_borrow_mut(|tab| match (method, tab) {
        (0, tab) => *tab = Some(Tab::new(program, Tab::login(text()), ClientSettings::default())),
        (1, Some(tab)) => tab.command(text(), now),
        (2, Some(tab)) => tab.opened(false, now),
        (3, Some(tab)) => tab.receive(bytes.clone(), now),
        (4, Some(tab)) => tab.closed(text(), now),
        (5, Some(tab)) => tab.update(now),
        _ => {}
    });
}

/// Gives the kind of the next order, or 0, and puts its bytes in the buffer.
pub fn poll() -> u32 {
    let (kind, bytes) = match TAB.with_borrow_mut(|tab| tab.as_mut()?.poll()) {
        None => (0, Vec::new()),
        Some(Order::Dial(_)) => (1, Vec::new()),
        Some(Order::Send(Packet::Message(bytes) | Packet::Datagram(bytes))) => (2, bytes),
        Some(Order::Send(Packet::Close)) => (3, Vec::new()),
        Some(Order::Picture(bytes)) => (4, bytes),
        Some(Order::Report(json)) => (5, json.into_bytes()),
    };
    BUFFER.set(bytes);
    kind
}
