//! Tells the host of each event once, and then once more of its fate, however often its frame is run.

use std::collections::{BTreeMap, VecDeque};

use crate::id::Ref;
use crate::record::Parcel;

/// How sure a client is of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It seems to have happened. Every event comes as this first, if only just before it is confirmed.
    Predicted,
    /// It has happened on the server.
    Confirmed,
    /// It was predicted, and has not happened, or the client was disconnected when it did.
    Cancelled,
}

/// News of one event.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventReport {
    /// The running object, or `null` for an event that a server object sent to this client.
    pub by: Ref,
    /// The event.
    pub event: Parcel,
    /// Its frame, as far as is known.
    pub frame: u64,
    /// How sure it is.
    pub stage: Stage,
}

/// An event is its running object, its value and its place among equal ones. Its frame is no part of that, so
/// an input that is applied late does not play its shot twice.
#[derive(Default)]
pub(super) struct Ledger {
    /// The predicted events that have no fate yet, earliest first.
    open: BTreeMap<(Ref, Vec<u8>), VecDeque<EventReport>>,
    pub reports: Vec<EventReport>,
}

impl Ledger {
    pub fn confirm(&mut self, frame: u64, by: Ref, event: Parcel, tells_predictions: bool) {
        let report = EventReport { by, event, frame, stage: Stage::Predicted };
        let open = self.open.get_mut(&(by, report.event.to_bytes()));
        if open.and_then(VecDeque::pop_front).is_none() && tells_predictions {
            self.reports.push(report.clone());
        }
        self.reports.push(EventReport { stage: Stage::Confirmed, ..report });
    }

    /// For when the session is over, so that nothing more can be confirmed.
    pub fn cancel_all(&mut self) {
        self.reconcile(std::iter::empty(), u64::MAX);
    }

    /// Takes all that the predicted frames now hold. An event that is not among it, and was last expected before
    /// the frame `settled`, is cancelled; a later one may yet come back.
    pub fn reconcile<'a>(&mut self, predicted: impl Iterator<Item = (u64, Ref, &'a Parcel)>, settled: u64) {
        let mut counts = BTreeMap::new();
        for (frame, by, event) in predicted {
            let key = (by, event.to_bytes());
            let (open, count) = (self.open.entry(key.clone()).or_default(), counts.entry(key).or_insert(0));
            match open.get_mut(*count) {
                Some(known) => known.frame = frame,
                None => {
                    open.push_back(EventReport { by, event: event.clone(), frame, stage: Stage::Predicted });
                    self.reports.extend(open.back().cloned());
                }
            }
            *count += 1;
        }
        self.open.retain(|key, open| {
            for report in open.split_off(counts.get(key).copied().unwrap_or(0)) {
                if report.frame < settled {
                    self.reports.push(EventReport { stage: Stage::Cancelled, ..report });
                } else {
                    open.push_back(report);
                }
            }
            !open.is_empty()
        });
    }
}
