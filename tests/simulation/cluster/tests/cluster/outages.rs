//! Partitions, and a store that fails.

use nsl_cluster_simulation::{Cluster, Fault, Setup, Troubles, Weather, secs};
use nsl_runtime::cluster::Step;
use nsl_runtime::net::Reason;

use crate::{REGIONS, busy_cluster, lone_region, run_each};

fn epochs(cluster: &Cluster) -> [usize; 3] {
    REGIONS.map(|region| cluster.judge.region(region).owners.len())
}

fn is_healthy(cluster: &Cluster, site: usize) -> bool {
    cluster.machines[site].node.as_ref().is_some_and(|node| node.is_healthy())
}

/// Ann has dialled only site 0, which soon tells her that the others are gone.
#[test]
fn the_players_of_a_minority_find_the_majority() {
    run_each([(3, &[0][..]), (5, &[0, 1])], |&(sites, minority)| {
        let mut cluster = busy_cluster(Setup { round_trips: Setup::evenly_apart(sites, 4), ..Setup::new(1) });
        cluster.partition(minority, secs(25));
        cluster.expect_recovery();
        assert!(!is_healthy(&cluster, 0));
        cluster.expect("the partition heals", secs(40), |it| (0..sites).all(|site| is_healthy(it, site)));
        cluster.settle();
    });
}

#[test]
fn nodes_that_cannot_hear_each_other_leave_a_growing_log_alone() {
    let mut cluster = busy_cluster(Setup { troubles: Troubles::default(), ..Setup::new(2) });
    let before = epochs(&cluster);
    cluster.inflict(0, Fault::Apart(secs(10)));
    cluster.run_for(secs(12));
    cluster.settle();
    assert_eq!(epochs(&cluster), before);
}

#[test]
fn an_election_that_outlasts_the_grace_costs_no_owner_and_no_session() {
    let mut setup = Setup::new(2);
    setup.node.server.grace = secs(5);
    let mut cluster = busy_cluster(setup);
    let before = epochs(&cluster);
    cluster.lose_leaders(None, secs(12));
    cluster.run_for(secs(12));
    cluster.expect_recovery();
    cluster.settle();
    assert_eq!(epochs(&cluster), before);
}

#[test]
fn no_client_is_too_slow_for_frames_that_its_node_holds_back_or_makes_up_for() {
    let mut setup = Setup { troubles: Troubles::default(), ..Setup::new(3) };
    setup.node.server.lag_frames = 60;
    let mut cluster = busy_cluster(setup);
    cluster.lose_leaders(None, secs(4));
    cluster.expect_recovery();
    cluster.inflict(0, Fault::Kill);
    cluster.expect_recovery();
    cluster.settle();
    assert!(!cluster.goodbyes.contains(&Reason::TooSlow));

    // One that is slow still goes.
    let slow = cluster.add_audited("cyd", 1, Weather::round_trip(3000));
    cluster.players[slow].gift_interval = None;
    cluster.expect("it is dismissed", secs(40), |it| it.goodbyes.contains(&Reason::TooSlow));
}

#[test]
fn a_node_that_hears_the_others_and_cannot_write_loses_its_regions_in_time() {
    run_each(0..3, |&site| {
        let mut cluster = busy_cluster(Setup::new(9));
        cluster.inflict(site, Fault::Storeless(secs(16)));
        cluster.expect_recovery();
        cluster.settle();
    });
}

#[test]
fn a_node_that_cannot_read_the_store_holds_up_no_recovery() {
    run_each([1, 2], |&storeless| {
        let mut cluster = lone_region(Setup::new(4));
        cluster.inflict(storeless, Fault::Storeless(secs(60)));
        cluster.inflict(0, Fault::Kill);
        cluster.expect_recovery();
    });
}

#[test]
fn a_move_to_a_node_that_cannot_read_the_store_is_called_off() {
    let mut cluster = lone_region(Setup::new(5));
    cluster.inflict(1, Fault::Storeless(secs(60)));
    cluster.order_move("main", 1);
    cluster.expect("it says that it is unwell", secs(10), |it| !is_healthy(it, 1));
    cluster.expect("the move is off", secs(10), |it| it.steps.iter().any(|it| matches!(it.2, Step::CalledOff(_))));
    cluster.move_region("main", 2);
}

#[test]
fn many_regions_are_recovered_as_fast_as_one() {
    let (params, round_trips) = (vec![("TRADERS", 1), ("REGIONS", 40)], Setup::evenly_apart(2, 4));
    let mut cluster = Cluster::new(Setup { params, round_trips, troubles: Troubles::default(), ..Setup::new(6) });
    cluster.start(0);
    cluster.expect("the regions run", secs(20), |it| it.judge.regions.len() == 40);
    cluster.start(1);
    cluster.run_for(secs(1));
    cluster.inflict(0, Fault::Kill);
    let [takeover, _] = cluster.expect_recovery();
    assert!(takeover < secs(6), "it took {takeover:?}");
}

#[test]
fn a_guest_whose_join_is_logged_and_never_answered_gets_in() {
    run_each([(Fault::Kill, 90), (Fault::CutOff(secs(60)), 30)], |&(fault, grace)| {
        let mut setup = Setup::new(7);
        setup.node.server.grace = secs(grace);
        let mut cluster = lone_region(setup);
        cluster.add_audited("ann", 0, Weather::round_trip(2));
        cluster.expect("the join is logged", secs(10), |it| !it.judge.region("main").world.players().is_empty());
        cluster.inflict(0, fault);
        cluster.expect("she plays", secs(grace + 20), |it| it.players[0].is_playing());
    });
}

#[test]
fn a_log_that_has_lost_its_tail_is_reported() {
    let mut cluster = Cluster::new(Setup { troubles: Troubles::default(), ..Setup::new(8) });
    cluster.start(0);
    cluster.run_for(secs(8));
    cluster.inflict(0, Fault::Unplug);
    cluster.run_for(secs(1));
    cluster.lose_tail("main");
    cluster.start(0);
    for loss in ["main: its log has lost what it sent", "main: its log has lost what it took from region"] {
        cluster.expect(loss, secs(20), |it| it.warnings.iter().any(|warning| warning.starts_with(loss)));
    }
    assert!(!is_healthy(&cluster, 0));
}
