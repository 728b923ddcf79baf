//! What can happen to a machine.

use std::time::Duration;

use super::Cluster;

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
            Fault::Stop => machine.node.iter_mut().for_each(|node| node.stop(now - machine.booted)),
        }
    }

    /// The logs that are led at a site, or all of them, take no operation for so long.
    pub fn lose_leaders(&mut self, site: Option<usize>, time: Duration) {
        self.tell(format_args!("the leaders at {site:?} are lost for {time:?}"));
        self.store.lose_leaders(site, self.now + time);
    }

    /// Whether a node runs there, and nothing is wrong with its machine.
    pub fn is_sound(&self, site: usize) -> bool {
        let machine = &self.machines[site];
        machine.node.is_some() && machine.cut_off_until.max(machine.busy_until) <= self.now
    }
}
