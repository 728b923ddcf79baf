//! Each benchmark's world gives the result of its hand-written twin, also when it is rolled back.

use nsl_embedded::{Host, Hosted};
use nsl_twins::workload::{Run, Workload};

const HOST: Host = Host { threads: 1, history: 4 };

fn agree(mut world: Box<dyn Hosted>, Run { workload, frames }: Run) {
    let mut twin = workload.twin(1);
    for frame in 1..=frames {
        twin.step();
        world.step();
        if frame % 25 == 0 {
            world.rewind(HOST.history);
            (0..HOST.history).for_each(|_| world.step());
        }
    }
    let report = world.report();
    assert_eq!(report, twin.report(), "{workload:?}");
    assert!(!report.split(' ').any(|count| count == "0"), "too little has happened to compare: {report}");
}

#[test]
fn worlds_and_twins_print_the_same_line() {
    for (workload, frames) in [
        (Workload::Swarm { grid: 10, points: 200 }, 30),
        (Workload::Skirmish { camps: 3, soldiers: 20 }, 300),
        (Workload::Skirmish { camps: 1, soldiers: 1 }, 300),
        (Workload::Village { districts: 2, villagers: 40 }, 1500),
        (Workload::Drifters { drifters: 500 }, 250),
    ] {
        agree(HOST.start(Run { workload, frames }), Run { workload, frames });
    }
}

#[test]
fn the_tuned_twin_prints_the_same_line() {
    for grid in [1, 2, 10] {
        let swarm = Workload::Swarm { grid, points: 200 };
        let [plain, tuned] = [swarm.twin(1), swarm.tuned_twin(2).unwrap()].map(|mut twin| {
            (0..60).for_each(|_| twin.step());
            twin.report()
        });
        assert_eq!(tuned, plain);
    }
}

#[test]
fn sleepers_leave_the_swarm_alone() {
    let (grid, points, frames) = (10, 200, 30);
    agree(HOST.start_sleepers(grid, points, 1000, frames), Run { workload: Workload::Swarm { grid, points }, frames });
}
