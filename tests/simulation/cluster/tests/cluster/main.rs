//! Nodes that fail at the worst moments. Whatever a test does, the judge checks every frame of every log.

mod garbage;
mod lasting;
mod outages;
mod policies;
mod seeds;
mod steps;
mod versions;

use nsl_cluster_simulation::{Cluster, Setup, Weather, secs};

const REGIONS: [&str; 3] = ["main", "region 1", "region 2"];

/// Three nodes with a region each, in the order of `REGIONS`, and in "main" a player who began at each end.
fn busy_cluster(setup: Setup) -> Cluster {
    let mut cluster = Cluster::new(setup);
    cluster.start_all();
    cluster.expect("the regions run", secs(20), |it| REGIONS.iter().all(|region| it.owner(region).is_some()));
    REGIONS.iter().enumerate().for_each(|(site, region)| cluster.move_region(region, site));
    cluster.add_audited("ann", 0, Weather::round_trip(30));
    cluster.add_audited("bob", 2, Weather { has_datagrams: true, loss: 0.02, ..Weather::round_trip(80) });
    cluster.expect("the players join", secs(20), |it| it.players.iter().all(|it| !it.client.controls().is_empty()));
    cluster
}

/// "main" alone, at site 0 of three.
fn lone_region(mut setup: Setup) -> Cluster {
    setup.params.push(("REGIONS", 1));
    let mut cluster = Cluster::new(setup);
    cluster.start(0);
    cluster.expect_recovery();
    cluster.start_all();
    cluster.run_for(secs(2));
    cluster
}

/// Runs every case, and then says which failed.
fn run_each<T: std::fmt::Debug>(cases: impl IntoIterator<Item = T>, run: impl Fn(&T)) {
    let fails = |case: &T| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(case))).is_err();
    let failures = Vec::from_iter(cases.into_iter().filter(fails).take(6));
    assert!(failures.is_empty(), "these fail: {failures:?}");
}
