//! Each fault, on each node that takes part, at each step of a handover and of a migration.

use std::cell::Cell;
use std::time::Duration;

use nsl_cluster_simulation::{Cluster, Fault, Setup, ms, secs};
use nsl_runtime::Client;
use nsl_runtime::cluster::Step;
use nsl_runtime::raw::{Route, Simulation};

use crate::{busy_cluster, run_each};

/// Long enough for the others to take the node for dead, and for its clients to give up.
const OUTAGE: Duration = secs(7);
const FAULTS: [Fault; 4] = [Fault::Kill, Fault::Unplug, Fault::Pause(OUTAGE), Fault::CutOff(OUTAGE)];

/// "main" is at site 0, and either it or one of its objects goes to site 1.
fn at_every_step(steps: usize, run_to: impl Fn(&mut Cluster, usize)) {
    let cases = (0..steps).flat_map(|step| [0, 1].map(|site| FAULTS.map(|fault| (step, site, fault)))).flatten();
    let slowest = Cell::new([Duration::ZERO; 2]);
    run_each(cases.zip(0..), |&((step, site, fault), seed)| {
        let mut cluster = busy_cluster(Setup::new(seed));
        run_to(&mut cluster, step);
        cluster.inflict(site, fault);
        let since = cluster.now;
        let times = cluster.expect_recovery();
        slowest.update(|slowest| [0, 1].map(|index| slowest[index].max(times[index])));
        // A node that comes back believes that it still has its regions.
        if let Fault::Pause(_) | Fault::CutOff(_) = fault {
            cluster.run_for((since + OUTAGE + ms(500)).saturating_sub(cluster.now));
        }
        cluster.settle();
    });
    let [takeover, resumption] = slowest.get();
    eprintln!("at worst, the regions ran after {takeover:.1?}, and the players played after {resumption:.1?}");
}

#[test]
fn a_node_fails_at_every_step_of_a_handover() {
    type Sign = fn(&Step) -> bool;
    let steps: [(usize, Sign); 8] = [
        (0, |step| matches!(step, Step::Invited(_))),
        (1, |step| *step == Step::Following),
        (1, |step| *step == Step::CaughtUp),
        (0, |step| *step == Step::Announced),
        (0, |step| *step == Step::Releasing),
        (0, |step| *step == Step::Released),
        (1, |step| *step == Step::Claiming),
        (1, |step| matches!(step, Step::Owned(_))),
    ];
    at_every_step(steps.len(), |cluster, step| {
        let (site, is_it) = steps[step];
        cluster.steps.clear();
        cluster.order_move("main", 1);
        cluster.expect("the step is reached", secs(10), |cluster| {
            cluster.steps.iter().any(|(at, region, step)| (*at, region.as_str()) == (site, "main") && is_it(step))
        });
    });
}

/// A player's object leaves, arrives, and is receipted. Each is first run by a node, and then in the log.
#[test]
fn a_node_fails_at_every_step_of_a_migration() {
    let (ann, route) = (Client::named("ann"), Route::Named("region 1".into()));
    let unreceipted = |world: &Simulation| world.outbox().into_iter().find(|(it, _)| *it == route).map(|(_, it)| it);
    at_every_step(6, |cluster, step| {
        cluster.players[0].go(1, cluster.now);
        let has_left = |world: &Simulation| !world.players().contains(&ann);
        cluster.expect("the player leaves", secs(10), |it| it.machines[0].world("main").is_some_and(has_left));
        let end = cluster.machines[0].world("main").and_then(unreceipted).expect("the player is on its way").end;
        let has_happened = |world: &Simulation| match step / 2 {
            0 => has_left(world),
            1 => world.players().contains(&ann),
            _ => unreceipted(world).is_none_or(|numbers| numbers.start >= end),
        };
        let (site, region) = if step / 2 == 1 { (1, "region 1") } else { (0, "main") };
        cluster.expect("the step is reached", secs(10), |cluster| match step % 2 {
            0 => cluster.machines[site].world(region).is_some_and(has_happened),
            _ => has_happened(&cluster.judge.region(region).world),
        });
    });
}
