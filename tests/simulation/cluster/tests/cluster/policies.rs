//! Each policy moves a region when it should, and no more often.

use std::net::Ipv4Addr;

use nsl_cluster_simulation::{Cluster, Player, Setup, Weather, ms, secs};
use nsl_runtime::cluster::{Balance, Locality, Order, Policy};

use crate::{REGIONS, busy_cluster};

fn moves(cluster: &Cluster) -> usize {
    cluster.judge.regions.values().map(|witness| witness.owners.len() - 1).sum()
}

/// The traders sit still, and policies wait for 5 seconds, and for 15 after a move.
fn setup(regions: i64, policies: fn() -> Vec<Box<dyn Policy>>) -> Setup {
    let mut setup = Setup { policies, params: vec![("TRADERS", 1), ("REGIONS", regions)], ..Setup::new(1) };
    (setup.node.patience, setup.node.dwell) = (secs(5), secs(15));
    setup
}

#[test]
fn a_draining_node_gives_all_its_regions_away() {
    let mut cluster = busy_cluster(setup(3, Vec::new));
    cluster.move_region("region 1", 0);
    let before = moves(&cluster);
    cluster.machines[0].node.as_mut().unwrap().obey(Order::Drain { is_draining: true });
    cluster.run_for(secs(8));
    assert!(REGIONS.iter().all(|region| matches!(cluster.owner(region), Some(1 | 2))));
    assert_eq!(moves(&cluster), before + 2);
    cluster.settle();
}

#[test]
fn a_node_near_its_budget_sheds_load() {
    let mut cluster = busy_cluster(setup(3, || vec![Box::new(Balance)]));
    REGIONS.iter().for_each(|region| cluster.move_region(region, 0));
    let before = moves(&cluster);
    let mut moves_under = |costs: [u64; 3], time| {
        cluster.costs = REGIONS.iter().zip(costs).map(|(&region, cost)| (region.into(), ms(cost))).collect();
        cluster.run_for(secs(time));
        moves(&cluster) - before
    };
    // A frame has 33 ms.
    assert_eq!(moves_under([7, 7, 7], 25), 0);
    assert_eq!(moves_under([14, 14, 14], 3), 0, "a short peak moves a region");
    assert_eq!(moves_under([7, 7, 7], 10), 0, "a short peak moves a region");
    assert_eq!(moves_under([11, 10, 10], 45), 1);
    assert_eq!(moves_under([30, 30, 30], 45), 2);
    assert_eq!(moves_under([32, 30, 28], 40), 2, "regions bounce between nodes that are all busy");
    cluster.costs.clear();
    cluster.settle();
}

fn add_players(cluster: &mut Cluster, home: usize, count: usize) -> Vec<usize> {
    let weathers = Vec::from_iter(cluster.setup.round_trips[home].iter().map(|far| Weather::round_trip(20 + far)));
    let add = |_| {
        let mut player = Player::new(&format!("player {}", cluster.players.len()), home, weathers.clone(), true);
        (player.address, player.gift_interval) = (Ipv4Addr::new(10, home as u8, 0, 1).into(), Some(secs(1)));
        cluster.add(player)
    };
    (0..count).map(add).collect()
}

fn follows_the_majority(policies: fn() -> Vec<Box<dyn Policy>>) {
    let mut cluster = Cluster::new(Setup { round_trips: Setup::evenly_apart(3, 100), ..setup(1, policies) });
    cluster.start(0);
    cluster.expect_recovery();
    cluster.start_all();
    let expect_after = |cluster: &mut Cluster, time, site, count| {
        cluster.run_for(secs(time));
        assert_eq!((cluster.owner("main"), moves(cluster)), (Some(site), count));
    };
    add_players(&mut cluster, 0, 2);
    let second = add_players(&mut cluster, 1, 2);
    expect_after(&mut cluster, 25, 0, 0);
    // A majority that does not last.
    for _ in 0..3 {
        let visitors = add_players(&mut cluster, 1, 2);
        cluster.run_for(secs(4));
        visitors.into_iter().for_each(|index| cluster.players[index].leave());
        expect_after(&mut cluster, 4, 0, 0);
    }
    add_players(&mut cluster, 1, 1);
    expect_after(&mut cluster, 15, 1, 1);
    // A tie does not bring it back.
    cluster.players[second[0]].leave();
    expect_after(&mut cluster, 25, 1, 1);
    add_players(&mut cluster, 2, 4);
    expect_after(&mut cluster, 45, 2, 2);
    cluster.settle();
}

#[test]
fn a_region_follows_the_round_trips_that_its_players_measure() {
    follows_the_majority(|| vec![Box::new(Locality::Measured), Box::new(Balance)]);
}

#[test]
fn a_region_follows_its_players_by_a_table_of_prefixes() {
    const TABLE: &str = "10.0.0.0/8 site0\n10.1.0.0/16 site1\n10.2.0.0/16 site2=20 site0=120";
    follows_the_majority(|| vec![Box::new(Locality::Listed(TABLE.parse().unwrap())), Box::new(Balance)]);
}
