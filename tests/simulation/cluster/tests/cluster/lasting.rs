//! Moves, restarts and long runs.

use nsl_cluster_simulation::{Cluster, Fault, Setup, Troubles, ms, secs};
use nsl_runtime::cluster::Log;

use crate::{REGIONS, busy_cluster, lone_region, run_each};

#[test]
fn a_region_moves_back_and_forth_and_no_client_loses_its_way() {
    let mut cluster = busy_cluster(Setup { troubles: Troubles::default(), ..Setup::new(1) });
    for (site, place) in [(1, 1), (0, 0), (2, 2), (0, 0)] {
        cluster.players[1].go(place, cluster.now);
        cluster.move_region("main", site);
        cluster.run_for(secs(2));
        assert_eq!(cluster.players[0].site(), site);
    }
    cluster.settle();
    assert!(cluster.judge.hashes_after_moves >= 8);
    cluster.expect("every line is printed", secs(1), |it| it.judge.printed == it.judge.seasons);
    assert!(cluster.players.iter().all(|player| player.navigator.losses() == 0));
    let slowest = cluster.players[0].samples.iter().map(|it| it.confirmed - it.submitted).max();
    assert!(slowest < Some(ms(300)), "an input took {slowest:?}");
}

#[test]
fn stopping_every_node_and_starting_again_loses_nothing() {
    run_each([Fault::Stop, Fault::Kill, Fault::Unplug], |&fault| {
        let mut cluster = busy_cluster(Setup::new(3));
        cluster.players[1].go(1, cluster.now);
        cluster.run_for(secs(3));
        (0..3).for_each(|site| cluster.inflict(site, fault));
        cluster.expect("all have stopped", secs(5), |it| it.machines.iter().all(|machine| machine.node.is_none()));
        cluster.run_for(secs(60));
        cluster.start_all();
        cluster.expect_recovery();
        cluster.settle();
    });
}

#[test]
fn regions_keep_their_frame_rate() {
    run_each([2, 150], |&round_trip| {
        let round_trips = Setup::evenly_apart(3, round_trip);
        let mut cluster = busy_cluster(Setup { round_trips, ..Setup::new(4) });
        let frames = |it: &Cluster| [0, 1, 2].map(|site| it.machines[site].world(REGIONS[site]).unwrap().frame());
        cluster.run_for(secs(5));
        let before = frames(&cluster);
        cluster.run_for(secs(30));
        for (before, after) in before.into_iter().zip(frames(&cluster)) {
            assert!((899..=901).contains(&(after - before)), "{} frames in 30 seconds", after - before);
        }
    });
}

/// Outages make peaks of any height, so this looks at the usual sizes. A leak would treble them.
#[test]
fn logs_checkpoints_and_counters_stay_bounded() {
    const MEASURES: [&str; 7] = ["log", "checkpoints", "care-of entries", "hints", "pairs", "pending", "outbox"];
    let mut cluster = busy_cluster(Setup::new(5));
    let mut sizes = [[0; MEASURES.len()]; 360];
    for (second, sums) in sizes.iter_mut().enumerate() {
        let (site, region) = (cluster.random.usize(..3), cluster.random.usize(..3));
        match second % 30 {
            3 | 18 => cluster.order_move(REGIONS[region], site),
            5 | 25 => cluster.players[1].go(region as i64, cluster.now),
            10 => cluster.inflict(site, Fault::Kill),
            15 => cluster.start_all(),
            _ => {}
        }
        cluster.run_for(secs(1));
        for witness in cluster.judge.regions.values() {
            let (number, it) = (witness.place().number, witness.world.border_counts());
            let [log, checkpoints] = [Log::Frames(number), Log::Checkpoints(number)].map(|it| cluster.store.size(it));
            let more = [log, checkpoints, it.care_of, it.hints, it.pairs, it.pending, it.outbox];
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
    }
    cluster.settle();
    for (index, measure) in MEASURES.iter().enumerate() {
        let [early, late] = [&sizes[..120], &sizes[240..]].map(|seconds| {
            let mut sizes = Vec::from_iter(seconds.iter().map(|sizes| sizes[index]));
            sizes.sort_unstable();
            sizes[sizes.len() / 2]
        });
        eprintln!("{measure}: a median of {early} in the first two minutes, and {late} in the last two");
        assert!(early > 0 && late <= early * 3 / 2 + 2, "{measure}: {early} has grown to {late}");
    }
}

#[test]
fn the_log_stays_bounded_when_replays_are_slower_than_the_region() {
    let mut setup = Setup { troubles: Troubles::default(), ..Setup::new(6) };
    setup.params.push(("STONES", 2001));
    setup.node.checkpoint_interval = secs(1);
    let mut cluster = lone_region(setup);
    for _ in 0..400 {
        let saved = cluster.checkpoints.values().next().copied().unwrap_or(0);
        let backlog = secs(cluster.judge.region("main").world.frame() - saved) / 30;
        assert!(backlog < secs(9), "the last checkpoint is {backlog:?} old");
        cluster.job_time = backlog * 3 / 2;
        cluster.run_for(ms(100));
    }
    cluster.job_time = secs(0);
    cluster.run_for(secs(6));
    assert!(cluster.warnings.drain(..).any(|warning| warning.contains("stands still to be saved")));
    cluster.settle();
}
