//! Carries a region's crossings out, at least once, and lets those of other regions in.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::ops::Range;
use std::time::Duration;

use nsl_std::Str;

use super::Context;
use crate::cluster::io::Io;
use crate::cluster::message::Message;
use crate::cluster::{NodeId, Notice};
use crate::input::Input;
use crate::raw::{Consignment, Route};
use crate::simulation::Simulation;

/// How long a link waits for a receipt before it sends again. The time doubles while none comes.
const FIRST_PATIENCE: Duration = Duration::from_millis(750);
const LONGEST_PATIENCE: Duration = Duration::from_secs(12);
/// A link stops sending while this many bytes have no receipt, and a region keeps no more than this of one link.
const WINDOW_BYTES: usize = 4 << 20;
const KEPT_BYTES: usize = 4 * WINDOW_BYTES;

#[derive(Default)]
pub(in crate::cluster) struct Border {
    outgoing: BTreeMap<Route, Outgoing>,
    incoming: BTreeMap<(Str, Route), Incoming>,
    /// For the next frame.
    receipts: BTreeMap<Route, u64>,
    /// Signs that the log has lost frames. An owner that has been replaced sees the same, so the next append decides.
    suspicions: BTreeSet<String>,
    pub damage: BTreeSet<String>,
}

struct Outgoing {
    /// The crossings that are in the log and have no receipt.
    numbers: Range<u64>,
    /// For each consignment that is on its way: the number after its last, and its size.
    sent: Vec<(u64, usize)>,
    /// The node and the epoch that they were sent to.
    receiver: Option<(NodeId, u64)>,
    waiting_since: Duration,
    patience: Duration,
}

struct Incoming {
    /// The sending region and its node.
    sender: (u32, NodeId),
    /// By first number, with their sizes.
    waiting: BTreeMap<u64, (Consignment, usize)>,
    owes_receipt: bool,
}

/// What holds for one frame, and may be acted on once that is in the log.
#[derive(Default)]
pub(super) struct Paperwork {
    outbox: Vec<(Route, Range<u64>)>,
    receipts: Vec<((u32, NodeId), Route, u64)>,
    suspicions: BTreeSet<String>,
}

impl Border {
    pub fn take_cargo(&mut self, sender: (u32, NodeId), consignment: Consignment, bytes: usize) {
        let link = (consignment.sender().clone(), consignment.route().clone());
        let link =
            self.incoming.entry(link).or_insert(Incoming { sender, waiting: BTreeMap::new(), owes_receipt: false });
        link.sender = sender;
        if link.waiting.values().map(|(_, bytes)| bytes).sum::<usize>() < KEPT_BYTES {
            link.waiting.insert(consignment.numbers().start, (consignment, bytes));
        }
    }

    /// The sender has had receipts for all below `receipted`.
    pub fn check_cargo(&mut self, world: &Simulation, consignment: &Consignment, receipted: u64) {
        let sender = consignment.sender();
        if world.accepted(sender, consignment.route()) < receipted {
            self.suspicions.insert(format!("its log has lost what it took from {sender}, and no more can follow"));
        }
    }

    pub fn take_receipt(&mut self, route: Route, next: u64, now: Duration) {
        let Some(link) = self.outgoing.get_mut(&route) else { return };
        if next > link.numbers.end {
            self.suspicions.insert("its log has lost what it sent, so objects and mail are doubled or lost".into());
        } else if next > link.numbers.start {
            link.numbers.start = next;
            link.sent.retain(|&(end, _)| end > next);
            (link.waiting_since, link.patience) = (now, FIRST_PATIENCE);
            self.receipts.insert(route, next);
        }
    }

    /// Whether the other end of a route has every crossing below `end` in its log.
    pub fn has_delivered(&self, world: &Simulation, route: &Route, end: u64) -> bool {
        self.outgoing.get(route).is_some_and(|link| link.numbers.start >= end)
            || world.outbox().iter().all(|(other, numbers)| other != route || numbers.start >= end)
    }

    /// The inputs for the next frame.
    pub(super) fn admit(&mut self, world: &Simulation) -> Vec<Input> {
        let receipts = take(&mut self.receipts).into_iter().map(|(route, next)| Input::Receipt { route, next });
        let mut inputs = Vec::from_iter(receipts);
        for ((sender, route), link) in &mut self.incoming {
            let mut expected = world.accepted(sender, route);
            while let Some(first) = link.waiting.first_entry()
                && *first.key() <= expected
                && first.get().0.left_in() <= world.frame() + 1
            {
                let (consignment, _) = first.remove();
                link.owes_receipt = true;
                if consignment.numbers().end > expected {
                    expected = consignment.numbers().end;
                    inputs.push(Input::Consignment(consignment));
                }
            }
            // What follows a gap must leave room for what fills it.
            let is_full = link.waiting.values().map(|(_, bytes)| bytes).sum::<usize>() >= KEPT_BYTES;
            if is_full && link.waiting.keys().next().is_some_and(|&first| first > expected) {
                link.waiting.clear();
            }
        }
        inputs
    }

    /// Whether another region waits for the last frames to be logged.
    pub(super) fn is_waiting(&self, world: &Simulation) -> bool {
        let is_new = |(route, numbers): &(Route, Range<u64>)| {
            self.outgoing.get(route).is_none_or(|link| link.numbers.end < numbers.end)
        };
        self.incoming.values().any(|link| link.owes_receipt) || world.outbox().iter().any(is_new)
    }

    pub(super) fn paperwork(&mut self, world: &Simulation) -> Paperwork {
        let mut receipts = Vec::new();
        self.incoming.retain(|(sender, route), link| {
            if take(&mut link.owes_receipt) {
                receipts.push((link.sender, route.clone(), world.accepted(sender, route)));
            }
            !link.waiting.is_empty()
        });
        Paperwork { outbox: world.outbox(), receipts, suspicions: take(&mut self.suspicions) }
    }

    pub(super) fn commit(&mut self, io: &mut Io, region: &Str, Paperwork { outbox, receipts, suspicions }: Paperwork) {
        for cause in suspicions.into_iter().filter(|cause| self.damage.insert(cause.clone())) {
            io.notify(Notice::Damaged { region: region.clone(), cause });
        }
        for ((to, node), route, next) in receipts {
            io.send(node, Message::Receipt { to, route: route.to_bytes(), next });
        }
        let mut before = take(&mut self.outgoing);
        for (route, numbers) in outbox {
            let mut link = before.remove(&route).unwrap_or(Outgoing {
                numbers: numbers.clone(),
                sent: Vec::new(),
                receiver: None,
                waiting_since: io.now,
                patience: FIRST_PATIENCE,
            });
            link.numbers.end = numbers.end;
            self.outgoing.insert(route, link);
        }
    }

    pub(super) fn dispatch(&mut self, io: &mut Io, context: &mut Context<'_>, from: u32, world: &Simulation) {
        for (route, link) in self.outgoing.iter_mut().filter(|(_, link)| !link.numbers.is_empty()) {
            let Some(to) = context.registry.resolve(route) else {
                if let (Route::Named(name), Some(first)) = (route, world.consignment(route, link.numbers.clone(), 0)) {
                    context.registry.found(io, name, first.left_in().saturating_sub(1));
                }
                continue;
            };
            let Some(claim) = context.directory.claim(to) else { continue };
            if link.receiver.replace((claim.node, claim.epoch)) != link.receiver {
                (link.sent, link.patience) = (Vec::new(), FIRST_PATIENCE);
            } else if !link.sent.is_empty() && io.now > link.waiting_since + link.patience {
                (link.sent, link.patience) = (Vec::new(), (link.patience * 2).min(LONGEST_PATIENCE));
            }
            if link.sent.is_empty() {
                link.waiting_since = io.now;
            }
            while let unsent = (link.sent.last().map_or(link.numbers.start, |&(end, _)| end)..link.numbers.end)
                && !unsent.is_empty()
                && link.sent.iter().map(|(_, bytes)| bytes).sum::<usize>() < WINDOW_BYTES
                && let Some(consignment) = world.consignment(route, unsent, io.piece_bytes / 2)
            {
                let (end, consignment) = (consignment.numbers().end, consignment.to_bytes());
                link.sent.push((end, consignment.len()));
                io.send(claim.node, Message::Cargo { from, to, receipted: link.numbers.start, consignment });
            }
        }
    }
}
