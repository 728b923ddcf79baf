//! Hashes, and the command `verify`.

use crate::{Bench, IMPURE, lab, last_line};

#[test]
fn threads_history_and_verify_change_nothing() {
    let wanted = lab("run --frames 120 --hash --threads 1").success().stdout;
    assert!(wanted.lines().count() > 50 && last_line(&wanted).starts_with("frame 120 "), "{wanted}");
    for how in ["run --threads 2", "run --threads 8", "run --history 5", "verify", "verify --threads 1 --history 30"] {
        lab(&format!("{how} --frames 120 --hash")).success().stdout_is(&wanted);
    }
}

#[test]
fn a_world_large_enough_for_all_threads_keeps_its_hash() {
    let run = |threads| lab(&format!("run --set N=200 --frames 40 --hash --threads {threads}")).success();
    let wanted = run(1).stdout;
    run(2).stdout_is(&wanted);
    run(8).stdout_is(&wanted);
}

#[test]
fn a_run_split_at_any_frame_equals_the_whole() {
    let bench = Bench::new();
    // The second and third have objects that end before a long sleep, and in the very last frame.
    for (scene, frames) in [("crowd", 30), ("sleep --set N=6", 12), ("sleep --set N=60", 12), ("faults", 5)] {
        let whole = bench.lab(&format!("run --set SCENE={scene} --frames {frames} --hash --save whole"));
        for split in 0..=frames {
            let first = bench.lab(&format!("run --set SCENE={scene} --frames {split} --save part"));
            let command = ["run", "verify"][split % 2];
            let second = bench.lab(&format!("{command} --load part --save part --frames {} --hash", frames - split));
            assert_eq!(first.stdout + &second.stdout, whole.stdout, "{scene}, split at {split}");
            assert_eq!(first.stderr + &second.stderr, whole.stderr, "{scene}, split at {split}");
            assert!(bench.bytes("part") == bench.bytes("whole"), "{scene}, split at {split}");
        }
    }
}

#[test]
fn every_part_of_the_state_is_in_the_hash() {
    let hash =
        |scene, amount| lab(&format!("run --set SCENE={scene} --set N={amount} --frames 2 --hash")).success().stdout;
    for scene in ["field", "local", "timer", "stream", "mail"] {
        assert_ne!(hash(scene, 5), hash(scene, 6), "{scene}");
    }
    // So it is not the param itself that made the difference.
    assert_eq!(hash("busy", 5), hash("busy", 6));
}

#[test]
fn verify_names_the_first_frame_object_and_place_that_differ() {
    let bench = Bench::new();
    let places = [
        ("field", "field `items[1].count`: 1 against 2"),
        ("local", "local `kept` of Cheat.execute (impure.nsl:18): 1 against 2"),
        ("timer", "the wake frame: 5 against 6"),
        ("output", "its output: the line \"1\" against the line \"2\""),
    ];
    for (place, report) in places {
        bench.run(&IMPURE, &format!("run --set PLACE={place}")).success();
        let failed = bench.run(&IMPURE, &format!("verify --set PLACE={place} --save a")).exits_with(1);
        failed.stdout_has("honest so far\n").stderr_has("frame 4 differs").stderr_has("Cheat#").stderr_has(report);
    }
    assert_eq!(bench.files(), [""; 0]);
    bench.run(&IMPURE, "verify --set PLACE=start").exits_with(1).stderr_has("frame 0").stderr_has("`items[0].count`");
    bench.run(&IMPURE, "verify --set PLACE=nowhere").success();
}

#[test]
fn verify_catches_a_function_that_differs_only_between_threads() {
    let failed = Bench::new().run(&IMPURE, "verify --set PLACE=thread").exits_with(1);
    failed.stderr_has("frame 4 differs when it is run from a snapshot").stderr_has("`items[0].count`: 1 against 2");
}

#[test]
fn replay_names_the_first_frame_that_differs() {
    let bench = Bench::new();
    bench.run(&IMPURE, "run --set PLACE=process --record a.nslr").success();
    let failed = bench.run(&IMPURE, "replay a.nslr").exits_with(1).stdout_is("honest so far\n");
    failed.stderr_has("frame 4 differs from the recording");
}
