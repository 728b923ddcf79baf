//! What each client is sent after a frame.

use super::{ConnectionId, Notice, Server};
use crate::client::Client;
use crate::net::Packet;
use crate::net::wire::{ToClient, Welcome};

impl Server {
    pub(super) fn send_update(&mut self, id: ConnectionId) {
        if self.seats[&id].since.is_none() {
            self.welcome(id);
        }
        let seat = self.seats.get_mut(&id).expect("the caller listed the seats");
        let update = seat.replica.update.take().expect("a seat's player is in the world");
        if seat.has_started_over(self.world.frame()) {
            self.notices.push_back(Notice::Desync { connection: id, who: Client(Some(seat.name.clone())) });
        }
        let repeats = seat.repeats(self.world.frame(), &update);
        self.packets.extend(seat.parting.take().map(|update| (id, Packet::Message(update))));
        if self.world.player(&seat.name).is_some_and(|(_, store)| store.rules.place != seat.replica.place) {
            return seat.parting = Some(update);
        }
        self.packets.push_back((id, Packet::Message(update)));
        self.packets.extend(repeats.map(|repeats| (id, Packet::Datagram(repeats))));
    }

    fn welcome(&mut self, connection: ConnectionId) {
        let name = self.seats[&connection].name.clone();
        let (Some(ticket), Some(standing)) = (self.ticket(&name), self.standing(&name)) else {
            unreachable!("a seat's player is in the world")
        };
        let seat = self.seats.get_mut(&connection).expect("the caller listed the seats");
        (seat.since, seat.next_input) = (Some(standing.since), standing.inputs);
        let welcome = Welcome {
            ticket,
            frame: seat.base,
            inputs: seat.next_input,
            lag_frames: self.settings.lag_frames.into(),
            input_bytes: self.settings.input_bytes.into(),
            settings: self.world.settings().clone(),
        };
        self.packets.push_back((connection, Packet::Message(ToClient::Welcome(Box::new(welcome)).to_bytes())));
        let who = Client(Some(name));
        self.notices.push_back(match seat.is_resumed {
            true => Notice::Resumed { connection, who },
            false => Notice::Joined { connection, who },
        });
    }
}
