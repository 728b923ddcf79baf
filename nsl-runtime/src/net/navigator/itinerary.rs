//! Where a client dials next. With a single server, that is always the same place.

use std::mem::replace;

use crate::net::Packet;
use crate::net::directions::{ATLAS_NODES, Contact, NodeId, ToNavigator, ToNode, message};

/// More redirects in a row than this mean that the nodes disagree for now, so the client pauses between them.
const FREE_REDIRECTS: u32 = 4;

#[derive(Default)]
pub(super) struct Itinerary {
    first_address: String,
    /// The last that it gave.
    pub address: String,
    /// The rest is empty unless the server is a node.
    pub region: Option<u32>,
    pub nodes: Vec<(NodeId, String)>,
    /// Those that a node has stopped listing, newest first. It may be that node which is cut off.
    former: Vec<String>,
    redirect: Option<String>,
    redirects: u32,
    /// How often it has had to choose a node since it last played.
    guesses: u32,
}

impl Itinerary {
    pub fn new(address: &str) -> Itinerary {
        Itinerary { first_address: address.into(), address: address.into(), ..Itinerary::default() }
    }

    pub fn hear(&mut self, directions: &ToNavigator) {
        match directions {
            ToNavigator::Atlas { region, nodes, .. } => {
                let reachable = nodes.iter().filter_map(|contact| Some((contact.node, self.way_to(contact)?)));
                let nodes = reachable.take(ATLAS_NODES).collect();
                self.former.splice(..0, replace(&mut self.nodes, nodes).into_iter().map(|(_, address)| address));
                self.former.retain(|former| self.nodes.iter().all(|(_, address)| address != former));
                self.former.truncate(ATLAS_NODES);
                self.region = Some(*region);
            }
            ToNavigator::Redirect { region, at } => {
                (self.region, self.redirect) = (Some(*region), self.way_to(at));
                self.redirects = self.redirects.saturating_add(1);
            }
            ToNavigator::Ahead { .. } | ToNavigator::Pong { .. } => {}
        }
    }

    /// A client keeps to its transport, so one that began with encryption never goes without.
    pub fn way_to(&self, contact: &Contact) -> Option<String> {
        let transport = |address: &str| address.split_once("://").map_or("tcp", |it| it.0).to_ascii_lowercase();
        contact.addresses.iter().find(|address| transport(address) == transport(&self.first_address)).cloned()
    }

    /// What goes before a hello.
    pub fn seek(&self) -> Option<Packet> {
        self.region.map(|region| message(&ToNode::Seek { region, is_ahead: false }))
    }

    /// Notes that the client is playing.
    pub fn arrive(&mut self) {
        (self.redirects, self.guesses) = (0, 0);
    }

    pub fn is_redirected(&self) -> bool {
        self.redirect.is_some()
    }

    /// Whether to dial without a pause.
    pub fn is_urgent(&self) -> bool {
        self.is_redirected() && self.redirects <= FREE_REDIRECTS
    }

    /// Without a redirect, any node will say where to go, and the one that has just failed is the least likely to.
    pub fn next_address(&mut self, random: u64) -> &str {
        self.guesses = self.guesses.wrapping_add(u32::from(self.redirect.is_none()));
        let is_another = |address: &&String| **address != self.address;
        let known = self.nodes.iter().map(|(_, address)| address).chain([&self.first_address]).filter(is_another);
        let (known, former) = (Vec::from_iter(known), Vec::from_iter(self.former.iter().filter(is_another)));
        let is_turn_of_former = self.guesses.is_multiple_of(2) && !former.is_empty();
        let others = if known.is_empty() || is_turn_of_former { former } else { known };
        let another = random.checked_rem(others.len() as u64).map(|place| others[place as usize].clone());
        if let Some(address) = self.redirect.take().or(another) {
            self.address = address;
        }
        &self.address
    }
}
