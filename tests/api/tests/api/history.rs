//! Saving, loading, rewinding and recording, also with the command line.

use std::fs;

use nsl_api_tests::crowd::{Crowd, Nest, Spawn, Stop, Walker};
use nsl_api_tests::post::*;
use nsl_api_tests::values::Values;
use nsl_runtime::built_in::Ended;
use nsl_runtime::{Limits, LoadError, Script, World, vec2};
use nsl_tests::{Finished, Run, Scratch};

use crate::messages::{bundle, note, waiting};
use crate::{first, ids, run};

/// Runs a command of `nslc` on the program `S`.
fn nslc<S: Script>(scratch: &Scratch, command: &str, options: &[&str]) -> Finished {
    let program = format!("{}/worlds/{}.nsl", env!("CARGO_MANIFEST_DIR"), S::PROGRAM.name());
    scratch.nslc().args([command, &program]).args(options).arg("--hash").finish()
}

fn replay<S: Script>(world: &World<S>) -> Finished {
    let scratch = Scratch::new();
    scratch.write("game.nslr", world.recording().unwrap());
    nslc::<S>(&scratch, "replay", &["game.nslr"])
}

fn hash_line<S: Script>(world: &mut World<S>) -> String {
    format!("frame {} hash {:016x}\n", world.view().frame(), world.hash())
}

#[test]
fn a_loaded_world_has_its_own_settings_and_goes_on_alike() {
    let mut world = Crowd::builder().walkers(5).start().unwrap();
    let walkers = ids::<Walker>(world.view());
    world.send(walkers[0], Stop {});
    run(&mut world, 4);

    let mut loaded = Crowd::builder().walkers(9).history(3).load(&world.save().unwrap()).unwrap();
    assert_eq!((loaded.view().frame(), loaded.view().constants().walkers()), (4, 5));
    assert_eq!(loaded.view().get::<Walker>(walkers[4]).unwrap().number(), 4);
    assert_eq!(loaded.rewind(1).unwrap_err().available, 0);
    for world in [&mut world, &mut loaded] {
        world.send(walkers[3], Stop {});
        run(world, 4);
        assert_eq!(ids::<Walker>(world.view()), [walkers[1], walkers[2], walkers[4]]);
    }
    assert_eq!(loaded.save(), world.save());
    assert_eq!(loaded.rewind(3), Ok(()));
}

#[test]
fn only_a_whole_snapshot_of_the_program_loads() {
    let mut world = Crowd::builder().start().unwrap();
    world.start_recording().unwrap();
    let (snapshot, load) = (world.save().unwrap(), |bytes: &[u8]| Crowd::builder().load(bytes));
    assert!(matches!(load(&[]), Err(LoadError::Empty(_))));
    assert!(matches!(load(&snapshot[..snapshot.len() - 1]), Err(LoadError::CutShort)));
    assert!(matches!(load(&world.recording().unwrap()), Err(LoadError::WrongKind { .. })));
    assert!(matches!(Post::builder().load(&snapshot), Err(LoadError::OtherProgram { .. })));
}

#[test]
fn snapshots_pass_to_and_from_the_command_line() {
    let (scratch, mut world) = (Scratch::new(), Crowd::builder().seed(3).walkers(5).start().unwrap());
    run(&mut world, 4);
    scratch.write("ours", world.save().unwrap());
    run(&mut world, 6);
    let continued = nslc::<Crowd>(&scratch, "run", &["--load", "ours", "--frames", "6", "--save", "theirs"]);
    continued.success().stdout_is(&hash_line(&mut world));
    let loaded = Crowd::builder().load(&fs::read(scratch.path().join("theirs")).unwrap()).unwrap();
    assert_eq!(loaded.save(), world.save());
}

#[test]
fn rewinding_revives_and_unmakes_objects_under_their_references() {
    let mut world = Crowd::builder().history(10).start().unwrap();
    let (nest, walkers, hash) = (first::<Nest>(&world).id(), ids::<Walker>(world.view()), world.hash());
    let play = |world: &mut World<Crowd>| {
        world.send(walkers[0], Stop {});
        world.send(nest, Spawn { count: 1 });
        run(world, 5);
        (ids::<Walker>(world.view()), world.hash())
    };
    let played = play(&mut world);
    assert_eq!(world.rewind(6).unwrap_err().available, 5);
    assert_eq!(world.hash(), played.1);

    world.rewind(5).unwrap();
    assert_eq!((ids::<Walker>(world.view()), world.hash()), (walkers.clone(), hash));
    assert!(world.view().get::<Walker>(walkers[0]).is_some() && world.view().get::<Walker>(played.0[2]).is_none());
    assert_eq!(play(&mut world), played);
    assert_eq!(world.view().get::<Walker>(played.0[2]).unwrap().number(), 3);
}

#[test]
fn rewinding_forgets_the_hosts_messages() {
    let (mut world, inbox, _) = waiting(Post::builder());
    world.send(inbox, note("kept"));
    world.rewind(0).unwrap();
    assert_eq!(run(&mut world, 1), ["4 kept"]);
    world.send(inbox, note("pending"));
    world.rewind(1).unwrap();
    assert_eq!(world.last_frame().outputs(), []);
    assert!(run(&mut world, 3).is_empty());
}

#[test]
fn a_recording_replays_every_message_but_those_rewound() {
    let (mut world, inbox, neighbour) = waiting(Post::builder().history(4));
    world.start_recording().unwrap();
    world.send(inbox, Steer { direction: vec2(0.1, 0), ..Steer::default() });
    world.send(inbox, Ended { who: neighbour });
    world.send(inbox, bundle(inbox));
    world.send(neighbour, Poke {});
    world.send(neighbour, note("dropped"));
    let mut lines = run(&mut world, 9);
    world.send(inbox, note("undone"));
    run(&mut world, 3);
    world.rewind(1).unwrap();
    world.rewind(3).unwrap();
    world.send(inbox, note("instead"));
    lines.extend(run(&mut world, 2));

    assert_eq!(lines.last().unwrap(), "12 instead");
    replay(&world).success().stdout_is(&format!("{}\n{}", lines.join("\n"), hash_line(&mut world)));
}

#[test]
fn rewinding_past_the_start_of_a_recording_moves_its_start() {
    let (mut world, inbox, _) = waiting(Post::builder().history(4));
    world.start_recording().unwrap();
    run(&mut world, 1);
    world.rewind(2).unwrap();
    world.send(inbox, note("early"));
    run(&mut world, 1);
    replay(&world).success().stdout_is(&format!("3 early\n{}", hash_line(&mut world)));
}

#[test]
fn a_recording_from_frame_zero_has_its_lines() {
    let mut world = Values::builder().count(6).start().unwrap();
    world.start_recording().unwrap();
    replay(&world).success().stdout_is(&format!("onward 60 2 2.5 42\n{}", hash_line(&mut world)));
}

#[test]
fn a_recording_shows_how_a_world_stopped() {
    let mut limits = Limits::default();
    limits.objects = 4;
    let mut world = Crowd::builder().limits(limits).start().unwrap();
    world.start_recording().unwrap();
    world.send(first::<Nest>(&world).id(), Spawn { count: 1 });
    assert!(world.step().is_err() && world.step().is_err());
    replay(&world).exits_with(3).stderr_has("stopped in frame 1");

    world.rewind(1).unwrap();
    run(&mut world, 2);
    replay(&world).success().stdout_is(&hash_line(&mut world));
}
