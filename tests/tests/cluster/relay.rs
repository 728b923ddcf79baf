//! A line to a port on loopback, which can be slow or cut.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

pub struct Relay {
    pub port: u16,
    is_cut: Arc<AtomicBool>,
}

impl Relay {
    /// The delay is for each way.
    pub fn to(port: u16, delay: Duration) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Relay { port: listener.local_addr().unwrap().port(), is_cut: Arc::default() };
        let is_cut = Arc::clone(&relay.is_cut);
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                for (from, to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                    let is_cut = Arc::clone(&is_cut);
                    thread::spawn(move || carry(from, to, delay, &is_cut));
                }
            }
        });
        relay
    }

    /// Neither end is told. What they send meanwhile arrives once the line is mended.
    pub fn set_cut(&self, is_cut: bool) {
        self.is_cut.store(is_cut, Relaxed);
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, delay: Duration, is_cut: &AtomicBool) -> std::io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    to.set_nodelay(true)?;
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        thread::sleep(delay);
        while is_cut.load(Relaxed) {
            thread::sleep(Duration::from_millis(50));
        }
        let _ = to.write_all(&buffer[..count]);
    }
    to.shutdown(Shutdown::Both)
}
