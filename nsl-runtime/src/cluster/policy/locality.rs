//! Moves a region toward its players.

use std::time::Duration;

use super::{HIGH_LOAD, LOAD_MARGIN, PlayerView, Policy, PrefixTable, Situation};
use crate::cluster::{NodeId, NodeStatus};

/// A player prefers another node only if that saves it this much.
const LEAST_GAIN: Duration = Duration::from_millis(10);
/// That node's votes must exceed the present one's by this many in a hundred players.
const LEAD_PERCENT: usize = 15;

/// Lets each player vote for the node on which its inputs would be confirmed soonest: its round trip to the node,
/// and the node's to its log. Each has one vote, so a client that lies gains no more than that.
#[derive(Clone, Debug)]
pub enum Locality {
    /// By the round trips that clients measure.
    Measured,
    /// By where the operator says that their addresses are.
    Listed(PrefixTable),
}

impl Locality {
    fn time_to_confirm(&self, player: &PlayerView<'_>, node: &NodeStatus) -> Option<Duration> {
        let round_trip = match self {
            Locality::Measured => *player.round_trips.get(&node.id)?,
            Locality::Listed(table) => table.round_trip(player.address?, &node.name)?,
        };
        Some(round_trip.saturating_add(node.commit_latency?))
    }
}

impl Policy for Locality {
    fn propose(&mut self, &Situation { here, region, others, players }: &Situation<'_>) -> Option<NodeId> {
        // Or `Balance` would send the region back.
        let has_room = |node: &&&NodeStatus| node.load().saturating_add(region.load) + LOAD_MARGIN < HIGH_LOAD;
        let is_idle = |node: &&&NodeStatus| node.load() < LOAD_MARGIN;
        let others = Vec::from_iter(others.iter().filter(|node| has_room(node) || is_idle(node)));
        let vote = |player| {
            let times =
                others.iter().enumerate().filter_map(|(it, node)| Some((self.time_to_confirm(player, node)?, it)));
            let (time, best) = times.min()?;
            (time.saturating_add(LEAST_GAIN) <= self.time_to_confirm(player, here)?).then_some(best)
        };
        let mut votes = vec![0; others.len()];
        players.iter().filter_map(vote).for_each(|node| votes[node] += 1);
        let staying = players.len() - votes.iter().sum::<usize>();
        let (most, winner) = votes.into_iter().zip(others).max_by_key(|&(votes, _)| votes)?;
        (most > staying && (most - staying) * 100 >= players.len() * LEAD_PERCENT).then_some(winner.id)
    }

    fn needs_round_trips(&self) -> bool {
        matches!(self, Locality::Measured)
    }

    fn counts_distance(&self) -> bool {
        true
    }
}
