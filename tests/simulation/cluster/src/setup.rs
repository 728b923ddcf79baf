//! What a simulated cluster is made of.

use std::time::Duration;

use nsl_runtime::Script;
use nsl_runtime::cluster::{NodeId, NodeSettings, Policy};
use nsl_runtime::raw::{Options, ParamValue, Settings, Simulation};

use crate::traders::Traders;
use crate::{Defect, ms};

/// Where the copies of each log are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quorum {
    /// One at each site. An append waits for a majority of them, and a node can attract the leader.
    Spanning,
    /// All at this site.
    Within(usize),
}

/// What goes wrong all the time, between nodes and their store. The numbers are shares of all cases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Troubles {
    /// The most that is added to each way at random. It reorders.
    pub jitter: Duration,
    /// Operations, answers, messages and jobs that take up to a second longer.
    pub late: f64,
    /// Operations that are answered as failed, and are carried out at once, seconds later or never.
    pub failed: f64,
    /// Reads from a copy that is out of date, and reads of a few records only.
    pub stale: f64,
    /// Messages that are lost, and those that come twice.
    pub lost: f64,
}

impl Troubles {
    /// Some of each.
    pub const USUAL: Troubles = Troubles { jitter: ms(3), late: 0.003, failed: 0.01, stale: 0.2, lost: 0.01 };
}

#[derive(Clone)]
pub struct Setup {
    pub seed: u64,
    /// The round trips between the sites, in milliseconds.
    pub round_trips: Vec<Vec<u64>>,
    pub quorum: Quorum,
    pub troubles: Troubles,
    pub defect: Option<Defect>,
    /// Of the traders' world.
    pub params: Vec<(&'static str, i64)>,
    /// For every node, but for its name and address.
    pub node: NodeSettings,
    pub policies: fn() -> Vec<Box<dyn Policy>>,
}

impl Setup {
    /// Three sites close together, with the usual troubles and no policy.
    pub fn new(seed: u64) -> Setup {
        let mut node = NodeSettings::new(NodeId(0), String::new(), Vec::new());
        node.options.threads = 1;
        Setup {
            seed,
            round_trips: Setup::evenly_apart(3, 4),
            quorum: Quorum::Spanning,
            troubles: Troubles::USUAL,
            defect: None,
            params: vec![("TRADERS", 4), ("SEASON", 30)],
            node,
            policies: Vec::new,
        }
    }

    pub fn evenly_apart(sites: usize, round_trip: u64) -> Vec<Vec<u64>> {
        (0..sites).map(|from| (0..sites).map(|to| if from == to { 1 } else { round_trip }).collect()).collect()
    }

    pub(crate) fn one_way(&self, from: usize, to: usize) -> Duration {
        ms(self.round_trips[from][to]) / 2
    }

    pub(crate) fn options(&self) -> Options {
        self.node.options
    }

    pub(crate) fn world(&self) -> Simulation {
        let mut settings = Settings::default();
        settings.seed = self.seed;
        settings.params.extend(self.params.iter().map(|&(name, value)| (name.into(), ParamValue::Int(value))));
        Simulation::start(Traders::PROGRAM, settings, self.options()).expect("the world starts")
    }
}
