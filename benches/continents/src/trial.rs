//! Plays one day on a simulated cluster.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;
use nsl_cluster_simulation::{Cluster, Player, Quorum, Setup, Troubles, Weather, ms, secs};
use nsl_runtime::cluster::{Balance, Locality};

use crate::earth::{Day, EUROPE, LAST_MILE, ROUND_TRIPS, weathers};

/// The policy's own waits are not shortened with it.
const HOUR: Duration = secs(60);
/// Players come and go so many times in an hour, and their number strays from the day's by up to this share.
const TURNS: i32 = 6;
const NOISE: f64 = 0.2;
/// Hours before the day, which are not counted.
const WARM_UP: i32 = 2;

#[derive(Clone, Copy)]
pub enum Servers {
    /// One node, on this continent.
    Fixed(usize),
    /// One on each, with the default settings of `--policy locality`.
    Following,
}

/// One input. Its times are in milliseconds.
pub struct Input {
    pub hour: u32,
    pub round_trip: f64,
    pub time_to_confirm: f64,
}

pub struct Trial {
    pub inputs: Vec<Input>,
    /// The hour of each, and the continent that it led to.
    pub moves: Vec<(f64, usize)>,
    /// The share of the players that are on the busiest continent, on average.
    pub majority: f64,
}

fn start(servers: Servers, quorum: Quorum) -> Cluster {
    let mut setup = Setup {
        round_trips: ROUND_TRIPS.map(Vec::from).into(),
        quorum,
        troubles: Troubles { jitter: ms(1), ..Troubles::default() },
        params: vec![("TRADERS", 1), ("REGIONS", 1)],
        ..Setup::new(1)
    };
    if let Servers::Following = servers {
        setup.policies = || vec![Box::new(Locality::Measured), Box::new(Balance)];
    }
    let mut cluster = Cluster::new(setup);
    match servers {
        Servers::Fixed(site) => {
            cluster.store.lead_from(site);
            cluster.start(site);
        }
        Servers::Following => {
            cluster.start(EUROPE);
            cluster.expect_recovery();
            cluster.start_all();
        }
    }
    cluster
}

/// Every trial of one day has the same players.
pub fn play(day: Day, servers: Servers, quorum: Quorum) -> Trial {
    let (mut cluster, mut random) = (start(servers, quorum), Rng::with_seed(1));
    let (midnight, mut groups) = (cluster.now + HOUR * WARM_UP as u32, [const { VecDeque::new() }; 3]);
    let (mut in_majority, mut in_all) = (0, 0);
    for turn in -WARM_UP * TURNS..24 * TURNS {
        for (continent, group) in groups.iter_mut().enumerate() {
            let usual = day.players(continent, f64::from(turn) / f64::from(TURNS));
            let wanted = (usual * (1.0 + NOISE * (2.0 * random.f64() - 1.0))).round() as usize;
            while group.len() < wanted {
                let name = format!("player {}", cluster.players.len());
                let door = if let Servers::Fixed(site) = servers { site } else { continent };
                let mut player = Player::new(&name, door, weathers(continent, random.u64(LAST_MILE)), true);
                // Out of step with the frames.
                player.gift_interval = Some(ms(random.u64(900..1100)));
                group.push_back(cluster.add(player));
            }
            group.drain(..group.len() - wanted).for_each(|index| cluster.players[index].leave());
        }
        if turn >= 0 {
            in_majority += groups.iter().map(VecDeque::len).max().unwrap_or(0);
            in_all += groups.iter().map(VecDeque::len).sum::<usize>();
        }
        cluster.run_for(HOUR / TURNS as u32);
    }
    cluster.settle();

    let hour_of = |time: Duration| Some(time.checked_sub(midnight)?.div_duration_f64(HOUR)).filter(|&it| it < 24.0);
    let samples = cluster.players.iter().flat_map(|player| player.samples.iter().map(move |sample| (player, sample)));
    let inputs = samples.filter_map(|(player, sample)| {
        let Weather { latency, jitter, .. } = player.weathers[sample.site];
        Some(Input {
            hour: hour_of(sample.submitted)? as u32,
            round_trip: (2 * latency + jitter).div_duration_f64(ms(1)),
            time_to_confirm: (sample.confirmed - sample.submitted).div_duration_f64(ms(1)),
        })
    });
    let site_of = |node| cluster.machines.iter().position(|machine| machine.id == node);
    let moves = cluster.judge.region("main").owners.iter().filter_map(|&(node, at)| hour_of(at).zip(site_of(node)));
    Trial { inputs: inputs.collect(), moves: moves.collect(), majority: in_majority as f64 / in_all as f64 }
}
