//! The native client behind one tab, on a thread of its own.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use nsl_runtime::Limits;
use nsl_runtime::net::{ClientSettings, ConnectionId, Reason, Status};
use nsl_runtime::raw::with_deep_stack;
use nsl_runtime::tab::{Order, Tab};
use serde_json::json;
use tokio::sync::mpsc::Sender;
use tokio_tungstenite::tungstenite::Message;

use super::lobby::Lobby;
use crate::client::line_limits;
use crate::transport::{Arrival, Hub, News};

/// Like a game that draws 250 pictures a second.
const TICK: Duration = Duration::from_millis(4);
/// Reports and faults leave this much room for pictures, of which none may be lost.
const ROOM_FOR_PICTURES: usize = 8;

pub struct Page {
    pub from_page: Receiver<String>,
    pub to_page: Sender<Message>,
}

/// Plays until the page has gone. `gone` is called then, before the wait for the server to hear of it.
pub fn run(lobby: &Lobby, tab: Tab, page: Page, gone: impl FnOnce()) {
    let Ok(hub) = Hub::start(line_limits(ClientSettings::default().silence), None) else { return gone() };
    let mut seat = Seat { lobby, tab, page, hub, connections: HashMap::new(), epoch: Instant::now(), told_faults: 0 };
    with_deep_stack(Limits::default().depth, || seat.play());
    gone();
    if let Status::Closed(goodbye) = seat.tab.status()
        && matches!(goodbye.reason, Reason::OtherProgram | Reason::OtherProtocol)
    {
        lobby.mismatch.get_or_init(|| format!("cannot join {}: {goodbye}", lobby.target.address));
    }
    seat.tab.leave(seat.epoch.elapsed());
    seat.obey();
}

struct Seat<'a> {
    lobby: &'a Lobby,
    tab: Tab,
    page: Page,
    hub: Hub,
    /// The tab's number for each of the hub's connections.
    connections: HashMap<ConnectionId, ConnectionId>,
    epoch: Instant,
    told_faults: usize,
}

impl Seat<'_> {
    fn play(&mut self) {
        loop {
            let first = match self.page.from_page.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            for line in first.into_iter().chain(self.page.from_page.try_iter()) {
                self.tab.command(&line, self.epoch.elapsed());
            }
            let (arrivals, now) = self.hub.receive();
            arrivals.into_iter().for_each(|arrival| self.take(arrival));
            self.tab.update(now - self.epoch);
            self.obey();
            if let Some(fault) = self.lobby.faults.get(self.told_faults) {
                self.told_faults += usize::from(self.tell(json!({ "fault": fault }).to_string()));
            }
        }
    }

    fn take(&mut self, Arrival { connection, time, news }: Arrival) {
        let (time, Some(&own)) = (time - self.epoch, self.connections.get(&connection)) else { return };
        let failure = match news {
            News::Opened { has_datagrams, .. } => return self.tab.opened(own, has_datagrams, time),
            News::Message { bytes, .. } => return self.tab.receive(own, bytes, time),
            News::Closed(_) => None,
            News::Failed(error) => Some(error.to_string()),
        };
        self.connections.remove(&connection);
        self.tab.closed(own, failure, time);
    }

    fn obey(&mut self) {
        while let Some(order) = self.tab.poll() {
            match order {
                Order::Dial(own, address) => {
                    self.connections.insert(self.hub.dial(&self.lobby.target.beside(&address)), own);
                }
                Order::Send(own, packet) => {
                    if let Some((&connection, _)) = self.connections.iter().find(|&(_, &it)| it == own) {
                        self.hub.send(connection, packet);
                    }
                }
                Order::Picture(bytes) => drop(self.page.to_page.try_send(Message::binary(bytes))),
                Order::Report(json) => _ = self.tell(json),
            }
        }
        self.hub.flush();
    }

    /// Says whether there was room.
    fn tell(&self, json: String) -> bool {
        let to_page = &self.page.to_page;
        to_page.capacity() > ROOM_FOR_PICTURES && to_page.try_send(Message::text(json)).is_ok()
    }
}
