//! The machine at one site, and the node that may be running on it.

use std::collections::BTreeMap;
use std::time::Duration;

use nsl_runtime::Str;
use nsl_runtime::cluster::{Answer, Node, NodeId, Outcome, Token};
use nsl_runtime::raw::Simulation;

pub(crate) enum Mail {
    Answer(Token, Answer),
    Outcome(Token, Outcome),
    Message(Vec<u8>),
}

#[derive(Default)]
pub struct Machine {
    pub node: Option<Node>,
    /// Of the node that runs, or last ran.
    pub id: NodeId,
    /// Its node's clock begins here.
    pub(crate) booted: Duration,
    pub(crate) inbox: Vec<Mail>,
    pub(crate) wake: Duration,
    /// It is paused, or in a frame, until then.
    pub(crate) busy_until: Duration,
    /// It reaches neither the store nor other nodes until then, and no client reaches it until then.
    pub(crate) cut_off_until: Duration,
    pub(crate) hidden_until: Duration,
    /// It hears only those nodes that are apart too.
    pub(crate) apart_until: Duration,
    /// Its operations fail.
    pub(crate) storeless_until: Duration,
}

impl Machine {
    /// A region that it runs, which may be ahead of the log.
    pub fn world(&self, region: &str) -> Option<&Simulation> {
        let (_, server) = self.node.as_ref()?.regions().find(|(place, _)| place.name.as_str() == region)?;
        Some(server.world())
    }

    pub(crate) fn next_turn(&self) -> Option<Duration> {
        self.node.as_ref().map(|_| self.wake.max(self.busy_until))
    }

    /// Runs the frames that are due, until one has taken time.
    pub(crate) fn take_turn(&mut self, now: Duration, costs: &BTreeMap<Str, Duration>) {
        let (Some(node), clock) = (&mut self.node, now - self.booted) else { return };
        for mail in self.inbox.drain(..) {
            match mail {
                Mail::Answer(token, answer) => node.answer(token, answer),
                Mail::Outcome(token, outcome) => node.finish(token, outcome),
                Mail::Message(bytes) => node.hear(&bytes),
            }
        }
        node.update(clock);
        let spent = |node: &Node| -> Duration {
            let frames = node.regions().map(|(place, server)| (costs.get(&place.name), server.world().frame()));
            frames.filter_map(|(cost, frame)| Some(*cost? * frame as u32)).sum()
        };
        let mut before = spent(node);
        while self.busy_until <= now && node.step(clock) {
            let cost = spent(node) - before;
            node.note_cost(cost);
            node.update(clock);
            (before, self.busy_until) = (spent(node), now + cost);
        }
        self.wake = self.booted + node.deadline();
    }
}
