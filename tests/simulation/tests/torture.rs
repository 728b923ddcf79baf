//! Seeded scenarios on a world that is made to reach every path of replication.

use nsl_runtime::Script;
use nsl_runtime::net::{ClientSettings, ServerSettings};
use nsl_runtime::raw::{Options, Settings, Simulation};
use nsl_simulation::torture::Torture;
use nsl_simulation::{Peer, Scenario, Stage, Weather, run_seeds, seeds};

const PATHS: [&str; 25] = [
    "frames with ghosts",
    "frames with ended ghosts",
    "frames with dropped objects",
    "frames with statuses",
    "frames with excused objects",
    "frames with inputs",
    "frames with letters",
    "frames with letters after own",
    "frames with notices of ends",
    "frames with witnessed events",
    "frames with private events",
    "frames with portraits",
    "frames with toggles of completeness",
    "frames predicted with an object held still",
    "events confirmed",
    "events cancelled",
    "rollbacks",
    "resumes",
    "restarts",
    "repairs without a desync",
    "goodbye: Kicked",
    "goodbye: Left",
    "goodbye: Lost",
    "goodbye: Replaced",
    "goodbye: TooSlow",
];

#[test]
fn clients_agree_with_the_server_on_every_path() {
    let tally = run_seeds(seeds().unwrap_or(0..120), &[("the torture world", Torture::PROGRAM)]);
    eprint!("{tally}");
    let missed = Vec::from_iter(PATHS.into_iter().filter(|path| tally.of(path) == 0));
    assert!(missed.is_empty() || seeds().is_some(), "no seed reaches {missed:?}");
}

#[test]
fn a_seed_decides_all_that_happens() {
    let run = |seed| Scenario::new(Torture::PROGRAM, seed).unwrap().run();
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn enough_clients_to_share_among_threads_agree_too() {
    let (mut options, mut settings) = (Options::default(), ClientSettings::default());
    (options.threads, options.stress, settings.audit) = (3, true, true);
    let world = Simulation::start(Torture::PROGRAM, Settings::default(), options).unwrap();
    let mut stage = Stage::new(world, ServerSettings::default(), 1);
    for number in 0..40 {
        stage.add(Peer::new(Torture::PROGRAM, &format!("player {number}"), settings.clone(), Weather::default()));
    }
    stage.run_frames(60);
    stage.settle();
    assert!(stage.tally.of("frames with ghosts") > 100, "{}", stage.tally);
}
