//! Crossings on their way between two open regions. They may come twice, and are taken once and in order.

use std::ops::Range;

use nsl_std::Str;

use super::{Border, Crossing, Route};
use crate::codec::{self, Malformed};
use crate::nsl_data_v1 as fields;

/// Consecutive crossings from one region's outbox, for one route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consignment {
    sender: Str,
    route: Route,
    first: u64,
    /// Each after the frame that it left in.
    crossings: Vec<(u64, Crossing)>,
}

fields!(Consignment, sender, route, first, crossings);

impl Consignment {
    /// The region that it comes from.
    pub fn sender(&self) -> &Str {
        &self.sender
    }

    /// Where it goes.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// The numbers of its crossings.
    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.crossings.len() as u64)
    }

    /// The first frame in which a region accepts all of it.
    pub fn left_in(&self) -> u64 {
        self.crossings.iter().map(|&(stamp, _)| stamp).max().unwrap_or(0)
    }

    /// Its canonical bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::to_bytes(self)
    }

    /// Takes back what [`Consignment::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Consignment, Malformed> {
        codec::from_bytes(bytes)
    }
}

impl Border {
    /// For each route that has any, the numbers of the crossings without a receipt.
    pub fn unconfirmed(&self) -> Vec<(Route, Range<u64>)> {
        let numbers = |(route, &end): (&Route, &u64)| {
            let ((_, first), _) = self.outbox.range((route.clone(), 0)..(route.clone(), end)).next()?;
            Some((route.clone(), *first..end))
        };
        self.sent.iter().filter_map(numbers).collect()
    }

    /// The first of these crossings, and as many more as fit `bytes`.
    pub fn consign(&self, sender: &Str, route: &Route, numbers: Range<u64>, bytes: usize) -> Option<Consignment> {
        let keys = (route.clone(), numbers.start)..(route.clone(), numbers.end.max(numbers.start));
        let mut waiting = self.outbox.range(keys).peekable();
        let (&&(_, first), _) = waiting.peek().map(|(key, crossing)| (key, crossing))?;
        let (mut crossings, mut size) = (Vec::new(), 0);
        for (_, crossing) in waiting {
            size += codec::to_bytes(crossing).len();
            if size > bytes && !crossings.is_empty() {
                break;
            }
            crossings.push(crossing.clone());
        }
        Some(Consignment { sender: sender.clone(), route: route.clone(), first, crossings })
    }

    /// The number of the next crossing that it expects from a region.
    pub fn accepted(&self, sender: &Str, route: &Route) -> u64 {
        self.accepted.get(&(sender.clone(), route.clone())).copied().unwrap_or(0)
    }

    /// Gives the crossings that are next in order, and have left by `frame`.
    pub fn accept(&mut self, consignment: &Consignment, frame: u64) -> Vec<(u64, Crossing)> {
        let Consignment { sender, route, first, crossings } = consignment;
        let next = self.accepted(sender, route);
        let known = next.checked_sub(*first).and_then(|known| usize::try_from(known).ok()).unwrap_or(usize::MAX);
        let new = Vec::from_iter(crossings.iter().skip(known).take_while(|&&(stamp, _)| stamp <= frame).cloned());
        if !new.is_empty() {
            self.accepted.insert((sender.clone(), route.clone()), next.saturating_add(new.len() as u64));
        }
        new
    }

    /// Drops the crossings below `next`.
    pub fn confirm(&mut self, route: &Route, next: u64) {
        let keys = self.outbox.range((route.clone(), 0)..(route.clone(), next)).map(|(key, _)| key.clone()).collect();
        self.outbox.take_keys(keys);
    }

    /// Opens the border. A closed world takes crossings out of turn, so the rest are numbered anew.
    pub fn open(&mut self, frame: u64) {
        self.is_open = true;
        self.sent.take(|_, _| true);
        for ((route, _), (stamp, crossing)) in self.outbox.take(|_, _| true) {
            self.send_stamped(route, stamp.min(frame), crossing);
        }
    }
}
