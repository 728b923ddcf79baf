//! One seed decides the cluster, its players, and all that goes wrong.

use std::env;

use fastrand::Rng;
use nsl_cluster_simulation::{Cluster, Defect, Fault, Quorum, Setup, Troubles, Weather, ms, secs};

use crate::{REGIONS, busy_cluster, run_each};

fn setup(seed: u64, random: &mut Rng) -> Setup {
    let mut setup = Setup::new(seed);
    setup.round_trips = Setup::evenly_apart(random.usize(2..=4), [2, 2, 20, 90][random.usize(..4)]);
    setup.quorum = if random.bool() { Quorum::Spanning } else { Quorum::Within(0) };
    let severity = [0.0, 1.0, 1.0, 3.0][random.usize(..4)];
    let Troubles { jitter, late, failed, stale, lost } = Troubles::USUAL;
    let [late, failed, stale, lost] = [late, failed, stale, lost].map(|share| share * severity);
    setup.troubles = Troubles { jitter: jitter.mul_f64(severity), late, failed, stale, lost };
    setup.params.push(("RESTLESSNESS", [12, 40, 100][random.usize(..3)]));
    // So many that another thread makes the checkpoints.
    setup.params.push(("STONES", if random.u8(..12) == 0 { 2001 } else { 0 }));
    setup.node.piece_bytes = [600, 4000, 512 << 10][random.usize(..3)];
    setup.node.checkpoint_interval = secs(random.u64(1..10));
    setup
}

fn mishap(cluster: &mut Cluster, random: &mut Rng) {
    let (site, time, now) = (random.usize(..cluster.machines.len()), ms(random.u64(200..8000)), cluster.now);
    match random.u8(..17) {
        0 => cluster.inflict(site, Fault::Kill),
        1 => cluster.inflict(site, Fault::Unplug),
        2 => cluster.inflict(site, Fault::Pause(time)),
        3 => cluster.inflict(site, Fault::CutOff(time)),
        4 => cluster.inflict(site, Fault::Isolate(time)),
        5 => cluster.inflict(site, Fault::Stop),
        6 => cluster.lose_leaders(random.bool().then_some(site), time),
        7 | 8 => cluster.start_all(),
        9..=11 => cluster.order_move(REGIONS[random.usize(..3)], site),
        12 => cluster.inflict(site, Fault::Apart(time)),
        13 => cluster.inflict(site, Fault::Storeless(time)),
        14 => cluster.partition(&[site], time),
        _ => cluster.players.iter_mut().for_each(|player| player.go(random.i64(0..3), now)),
    }
}

fn run(seed: u64) {
    let mut random = Rng::with_seed(!seed);
    let mut cluster = Cluster::new(setup(seed, &mut random));
    cluster.start_all();
    for name in &["ann", "bob", "cyd"][..random.usize(1..=3)] {
        let (jitter, loss) = (ms(random.u64(..20)), [0.0, 0.05][random.usize(..2)]);
        let weather = Weather { jitter, loss, has_datagrams: random.bool(), ..Weather::round_trip(random.u64(2..200)) };
        cluster.add_audited(name, random.usize(..cluster.machines.len()), weather);
    }
    cluster.run_for(ms(random.u64(1000..3000)));
    for _ in 0..24 {
        mishap(&mut cluster, &mut random);
        cluster.run_for(ms(random.u64(..300) << random.u32(..4)));
    }
    // A node that was asked to stop may take a while.
    let is_stopping =
        |site: &usize, it: &Cluster| it.machines[*site].node.as_ref().is_some_and(|it| it.status().is_draining);
    cluster.expect("the faults are over", secs(30), |it| {
        (0..it.machines.len())
            .all(|site| it.machines[site].node.is_none() || it.is_sound(site) && !is_stopping(&site, it))
    });
    cluster.start_all();
    // A player may be waiting for its own name, or dialling in vain.
    cluster.expect("the players are back", secs(150), |it| it.players.iter().all(|it| it.is_playing()));
    cluster.expect_recovery();
    cluster.settle();
}

#[test]
fn random_mishaps_lose_no_frame_message_or_input() {
    let text = env::var("NSL_SEEDS").unwrap_or("0..40".into());
    let seeds = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    run_each(seeds.unwrap_or_else(|| panic!("NSL_SEEDS is {text:?}, not a range like 100..200")), |&seed| run(seed));
}

#[test]
#[should_panic = "two owners write"]
fn a_store_that_ignores_conditions_is_found_out() {
    let troubles = Troubles::default();
    // The old owner's last append is not always still on its way.
    for seed in 0..8 {
        let mut cluster = busy_cluster(Setup { defect: Some(Defect::IgnoresConditions), troubles, ..Setup::new(seed) });
        cluster.inflict(0, Fault::CutOff(secs(8)));
        cluster.run_for(secs(10));
    }
}

#[test]
#[should_panic = "has confirmed what the log"]
fn a_store_that_forgets_an_append_is_found_out() {
    let troubles = Troubles::default();
    busy_cluster(Setup { defect: Some(Defect::ForgetsAppends), troubles, ..Setup::new(1) }).run_for(secs(20));
}
