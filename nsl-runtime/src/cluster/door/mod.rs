//! Takes each client to the region that has its player, on this node or another.

mod routing;

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use nsl_std::Str;

use super::directory::Directory;
use super::io::Io;
use super::owner::{Owner, SessionNews};
use super::{NodeId, Notice, PlayerView};
use crate::client::Client;
use crate::net::directions::{self, ATLAS_NODES, Contact, ToNavigator, ToNode, message};
use crate::net::{self, ConnectionId, Goodbye, Packet, Reason, ServerSettings};

/// How many messages a connection may send the door in a second.
const DIRECTIONS_PER_SECOND: u32 = 40;

struct Visitor {
    address: Option<IpAddr>,
    has_datagrams: bool,
    state: State,
    /// When it came into that state.
    since: Duration,
    round_trips: BTreeMap<NodeId, Duration>,
    /// Whether it has answered the last call to connect ahead.
    is_prepared: bool,
    /// A second, and how many messages it has sent the door in that one.
    chatter: (u64, u32),
}

enum State {
    /// It is yet to say hello.
    Calling { region: u32, is_ahead: bool },
    /// Its hello waits for its region or its player.
    Waiting { region: u32, is_ahead: bool, hello: Vec<u8>, arrived: Duration },
    /// It is that region's, until the packet that closes it has been sent.
    Seated { region: u32 },
    /// Its player has left the region `from` among the crossings below `end`, and may not have arrived yet.
    Leaving { from: u32, to: Str, end: u64, may_go_ahead: bool },
}

pub(super) struct Door {
    visitors: BTreeMap<ConnectionId, Visitor>,
    /// Those that are not seated.
    lobby: BTreeSet<ConnectionId>,
    settings: ServerSettings,
    wants_round_trips: bool,
    /// The directory's count of changes when the clients were last told of the nodes.
    atlas_edition: u64,
}

impl Door {
    pub fn new(settings: ServerSettings, wants_round_trips: bool) -> Door {
        Door { visitors: BTreeMap::new(), lobby: BTreeSet::new(), settings, wants_round_trips, atlas_edition: 0 }
    }

    pub fn connect(&mut self, id: ConnectionId, address: Option<IpAddr>, has_datagrams: bool, since: Duration) {
        let (state, round_trips) = (State::Calling { region: 0, is_ahead: false }, BTreeMap::new());
        let visitor =
            Visitor { address, has_datagrams, state, since, round_trips, is_prepared: false, chatter: (0, 0) };
        self.visitors.insert(id, visitor);
        self.lobby.insert(id);
    }

    pub fn receive(
        &mut self,
        io: &mut Io,
        owners: &mut BTreeMap<u32, Owner>,
        id: ConnectionId,
        bytes: &[u8],
        arrived: Duration,
    ) {
        let Some(visitor) = self.visitors.get_mut(&id) else { return };
        let outcome = match (directions::read::<ToNode>(bytes), &visitor.state) {
            (None, State::Seated { region }) => {
                return owners.get_mut(region).into_iter().for_each(|owner| owner.server.receive(id, bytes, arrived));
            }
            _ if bytes.len() > self.settings.max_message_bytes() => {
                Err(Reason::Flood.because("a message above the limit on size"))
            }
            (Some(directions), _) => directions
                .map_err(|error| Reason::Garbage.because(error))
                .and_then(|directions| visitor.take(io, id, directions, arrived)),
            // A client of another version might not understand a redirect.
            (None, &State::Calling { region, is_ahead }) => net::check_version(bytes).map(|()| {
                visitor.enter(State::Waiting { region, is_ahead, hello: bytes.to_vec(), arrived }, arrived);
            }),
            (None, State::Waiting { .. }) => Err(Reason::Garbage.because("a message before the welcome")),
            // It has not heard yet.
            (None, State::Leaving { .. }) => Ok(()),
        };
        if let Err(goodbye) = outcome {
            self.disconnect(owners, id, arrived);
            part(io, id, &goodbye);
            report(io, id, goodbye);
        }
    }

    pub fn disconnect(&mut self, owners: &mut BTreeMap<u32, Owner>, id: ConnectionId, now: Duration) {
        if let Some(Visitor { state: State::Seated { region }, .. }) = self.forget(id)
            && let Some(owner) = owners.get_mut(&region)
        {
            owner.server.disconnect(id, now);
        }
    }

    /// Sends what is in a region's log. A client whose player has left it gets its goodbye once that has arrived.
    pub fn publish(&mut self, io: &mut Io, owner: &Owner, SessionNews { packets, notices }: SessionNews) {
        for notice in notices {
            if let net::Notice::Closed { connection, reason: Goodbye { reason: Reason::Moved, detail, .. }, .. } =
                &notice
                && let Some(visitor) = self.visitors.get_mut(connection)
            {
                visitor.enter(State::leaving(owner, detail.as_str().into(), true), io.now);
                self.lobby.insert(*connection);
            }
            io.notify(Notice::Session { region: Some(owner.place.name.clone()), notice });
        }
        for (id, packet) in packets {
            match (self.visitors.get(&id).map(|visitor| &visitor.state), &packet) {
                (None, _) => continue,
                (Some(State::Leaving { .. }), packet) if packet.is_parting() => continue,
                (_, Packet::Close) => drop(self.forget(id)),
                _ => {}
            }
            io.client(id, packet);
        }
    }

    /// Tells a region's clients to open a second connection, to its heir.
    pub fn send_ahead(&mut self, io: &mut Io, region: u32, heir: Contact) {
        let ahead = message(&ToNavigator::Ahead { region, at: heir });
        for (&id, visitor) in self.visitors.iter_mut().filter(|(_, visitor)| visitor.is_in(region)) {
            visitor.is_prepared = false;
            io.client(id, ahead.clone());
        }
    }

    pub fn are_prepared(&self, region: u32) -> bool {
        self.visitors.values().all(|visitor| visitor.is_prepared || !visitor.is_in(region))
    }

    /// Sends on the clients of a region that this node no longer has.
    pub fn clear(&mut self, io: &mut Io, region: u32, heir: Option<Contact>) {
        let seated = self.visitors.iter().filter(|(_, visitor)| visitor.is_in(region));
        for id in Vec::from_iter(seated.map(|(&id, _)| id)) {
            match heir.clone() {
                Some(heir) => self.redirect(io, id, region, heir),
                None => self.turn_away(io, id, Reason::Shutdown.because("this node no longer runs the region")),
            }
        }
    }

    pub fn shut_down(&mut self, io: &mut Io) {
        for id in Vec::from_iter(self.visitors.keys().copied()) {
            self.turn_away(io, id, Reason::Shutdown.into());
        }
    }

    /// The connected players of each region.
    pub fn players(&self) -> BTreeMap<u32, Vec<PlayerView<'_>>> {
        let mut players = BTreeMap::<_, Vec<_>>::new();
        for Visitor { state, address, round_trips, .. } in self.visitors.values() {
            if let State::Seated { region } = state {
                players.entry(*region).or_default().push(PlayerView { address: *address, round_trips });
            }
        }
        players
    }

    /// Each region has a selection of its own, so that its players all measure the same nodes.
    fn atlas(&self, directory: &Directory, own: NodeId, region: u32) -> Packet {
        let mut nodes = Vec::from_iter(directory.members().filter_map(|member| directory.contact(member.id)));
        nodes.sort_by_key(|contact| (contact.node != own, contact.node.lot(region)));
        nodes.truncate(ATLAS_NODES);
        message(&ToNavigator::Atlas { region, nodes, wants_round_trips: self.wants_round_trips })
    }

    fn redirect(&mut self, io: &mut Io, id: ConnectionId, region: u32, at: Contact) {
        io.client(id, message(&ToNavigator::Redirect { region, at }));
        self.forget(id);
        part(io, id, &Reason::Moved.into());
    }

    fn turn_away(&mut self, io: &mut Io, id: ConnectionId, goodbye: Goodbye) {
        self.forget(id);
        part(io, id, &goodbye);
        report(io, id, goodbye);
    }

    fn forget(&mut self, id: ConnectionId) -> Option<Visitor> {
        self.lobby.remove(&id);
        self.visitors.remove(&id)
    }
}

fn part(io: &mut Io, id: ConnectionId, goodbye: &Goodbye) {
    io.client(id, Packet::goodbye(goodbye));
    io.client(id, Packet::Close);
}

fn report(io: &mut Io, connection: ConnectionId, reason: Goodbye) {
    io.notify(Notice::Session { region: None, notice: net::Notice::Closed { connection, who: Client(None), reason } });
}

impl Visitor {
    fn enter(&mut self, state: State, now: Duration) {
        (self.state, self.since) = (state, now);
    }

    fn is_in(&self, wanted: u32) -> bool {
        matches!(self.state, State::Seated { region } if region == wanted)
    }

    fn take(&mut self, io: &mut Io, id: ConnectionId, directions: ToNode, arrived: Duration) -> Result<(), Goodbye> {
        let second = arrived.as_secs();
        self.chatter = (second, if self.chatter.0 == second { self.chatter.1 + 1 } else { 1 });
        if self.chatter.1 > DIRECTIONS_PER_SECOND {
            return Err(Reason::Flood.because("too many messages"));
        }
        match (directions, &mut self.state) {
            (ToNode::Seek { region, is_ahead }, state @ State::Calling { .. }) => {
                *state = State::Calling { region, is_ahead };
            }
            (ToNode::Insist, State::Waiting { is_ahead: is_ahead @ true, .. }) => {
                (*is_ahead, self.since) = (false, arrived);
            }
            (ToNode::Prepared, _) => self.is_prepared = true,
            (ToNode::Ping, _) => io.client(id, message(&ToNavigator::Pong { waited: io.now.saturating_sub(arrived) })),
            (ToNode::RoundTrips { times }, _) => self.round_trips = times.into_iter().take(ATLAS_NODES).collect(),
            (ToNode::Seek { .. } | ToNode::Insist, _) => {}
        }
        Ok(())
    }
}
