use nsl_example::{Arena, Ship, Steer};
use nsl_runtime::vec2;
use tempfile::TempDir;

use super::*;
use crate::ErrorKind;

fn start(world: World<Arena>, folder: &TempDir) -> Result<Server<Arena>, Error> {
    Server::builder(world).listen("quic://:0").data(folder.path()).metrics("0").start()
}

#[test]
fn a_server_goes_on_with_its_folders_world_and_certificate() {
    let (folder, arena) = (TempDir::new().unwrap(), |seed, rocks| Arena::builder().seed(seed).rocks(rocks).start());
    let mut first = start(arena(1, 5).unwrap(), &folder).unwrap();
    assert!(first.metrics_address().unwrap().ip().is_loopback());
    let ship = first.view().all::<Ship>().next().unwrap().id();
    first.send(ship, Steer { direction: vec2(1, 0) });
    (0..3).for_each(|_| assert!(first.step().is_ok()));
    assert_eq!(start(arena(1, 5).unwrap(), &folder).unwrap_err().kind(), ErrorKind::Data);
    let before = (first.view().frame(), first.hash(), first.fingerprint());
    drop(first);

    let refused = start(arena(1, 6).unwrap(), &folder).unwrap_err();
    assert!(refused.to_string().ends_with("not started with ROCKS set to 6"), "{refused}");
    let mut second = start(arena(2, 5).unwrap(), &folder).unwrap();
    assert_eq!((second.view().frame(), second.hash(), second.fingerprint()), before);
}

#[test]
fn messages_that_wait_in_the_given_world_arrive_once_however_often_the_server_starts() {
    let steered = || {
        let mut world = Arena::builder().rocks(0).start().unwrap();
        let ship = world.view().all::<Ship>().next().unwrap().id();
        world.send(ship, Steer { direction: vec2(1, 0) });
        world
    };
    let (folder, mut expected) = (TempDir::new().unwrap(), steered());
    drop(start(steered(), &folder).unwrap());
    // By the last start the ship has turned back from the edge, so a second message would show.
    for frames in [45, 1] {
        let mut server = start(steered(), &folder).unwrap();
        (0..frames).for_each(|_| assert!(server.step().is_ok() && expected.step().is_ok()));
        assert_eq!(server.hash(), expected.hash());
    }
}

#[test]
fn a_folder_of_another_program_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let race = nsl_example::race::Race::builder().start().unwrap();
    drop(Server::builder(race).listen(":0").data(folder.path()).start().unwrap());
    let files = || {
        let paths = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(paths.map(|path| (path.clone(), std::fs::read(path).unwrap())))
    };
    let before = files();
    let refused = start(Arena::builder().start().unwrap(), &folder).unwrap_err();
    assert!(refused.to_string().contains("from a different program, `race`"), "{refused}");
    assert_eq!(files(), before);
}
