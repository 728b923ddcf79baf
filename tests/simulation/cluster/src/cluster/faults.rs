//! What can happen to a machine.

use std::time::Duration;

use nsl_runtime::cluster::{FORMAT_VERSION, Log, Operation};

use super::Cluster;
use crate::secs;

const ELECTION: Duration = secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The process ends. What it has sent arrives, and its connections are closed.
    Kill,
    /// The machine loses power. What it has sent is lost, and nobody is told.
    Unplug,
    /// The process stands still for so long.
    Pause(Duration),
    /// It reaches its clients, and neither the store nor other nodes.
    CutOff(Duration),
    /// It reaches nobody.
    Isolate(Duration),
    /// It reaches the store, and only those nodes that are apart too.
    Apart(Duration),
    /// It reaches other nodes, and not the store.
    Storeless(Duration),
    /// The node is asked to stop.
    Stop,
}

impl Cluster {
    pub fn inflict(&mut self, site: usize, fault: Fault) {
        self.tell(format_args!("site {site}: {fault:?}"));
        let (machine, now) = (&mut self.machines[site], self.now);
        match fault {
            Fault::Kill | Fault::Unplug => {
                (machine.node, machine.inbox) = (None, Vec::new());
                if fault == Fault::Unplug {
                    (machine.cut_off_until, machine.hidden_until) = (Duration::MAX, Duration::MAX);
                }
                self.lines.end(site, now < machine.hidden_until, now);
            }
            Fault::Pause(time) => machine.busy_until = machine.busy_until.max(now + time),
            Fault::CutOff(time) => machine.cut_off_until = machine.cut_off_until.max(now + time),
            Fault::Isolate(time) => {
                machine.cut_off_until = machine.cut_off_until.max(now + time);
                machine.hidden_until = machine.hidden_until.max(now + time);
                self.lines.stall(site, now + time);
            }
            Fault::Apart(time) => machine.apart_until = machine.apart_until.max(now + time),
            Fault::Storeless(time) => machine.storeless_until = machine.storeless_until.max(now + time),
            Fault::Stop => machine.node.iter_mut().for_each(|node| node.stop(now - machine.booted)),
        }
    }

    /// The logs that are led at a site, or all of them, take no operation for so long.
    pub fn lose_leaders(&mut self, site: Option<usize>, time: Duration) {
        self.tell(format_args!("the leaders at {site:?} are lost for {time:?}"));
        self.store.lose_leaders(site, self.now + time);
    }

    /// These sites keep their clients and one another. The logs that they led elect leaders among the others.
    pub fn partition(&mut self, minority: &[usize], time: Duration) {
        for &site in minority {
            self.inflict(site, Fault::Apart(time));
            self.inflict(site, Fault::Storeless(time));
            self.lose_leaders(Some(site), time.min(ELECTION));
        }
    }

    /// A region's log loses the later half of its records. No judge can follow that.
    pub fn lose_tail(&mut self, region: &str) {
        self.store.lose_tail(Log::Frames(self.judge.region(region).place().number));
        self.is_judged = false;
    }

    /// A later release appends to a log. No judge can follow that.
    pub fn append_newer_record(&mut self, log: Log) {
        let record = vec![FORMAT_VERSION + 1, 0xff];
        self.store.carry_out(0, Operation::Append { log, after: None, record }, self.now);
        self.is_judged = false;
    }

    /// Whether a node runs there, and nothing is wrong with its machine.
    pub fn is_sound(&self, site: usize) -> bool {
        let machine = &self.machines[site];
        let troubles = [machine.cut_off_until, machine.busy_until, machine.apart_until, machine.storeless_until];
        machine.node.is_some() && troubles.iter().all(|&until| until <= self.now)
    }
}
