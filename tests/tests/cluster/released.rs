//! What a cluster of a release left in NATS opens in this one.

use nsl_tests::{Release, Run};

use crate::nats::Nats;
use crate::process::Process;
use crate::rig::command;

#[test]
fn a_released_cluster_is_exported_whole_and_goes_on() {
    for release in Release::all() {
        let (executable, copy) = (release.world(), release.copy());
        let nats = Nats::resume(&copy.path().join("pinned/nats"));
        let world = |arguments: &str| command(&executable, &copy, arguments);
        let played = String::from_iter(["main", "north", "süd"].map(|region| {
            world(&format!("cluster export {region} region.nslr --cluster {}", nats.urls(0))).finish().success();
            world("replay region.nslr --events --hash").finish().success().stdout
        }));
        assert_eq!(played, copy.read("pinned/cluster.out"));

        let node = format!("node --cluster {} --listen 127.0.0.1:0 --metrics off", nats.urls(0));
        let node = Process::start(&mut world(&node));
        // By then, each has been in every region again.
        let has_toured = |number| (15..99).any(|tour| node.stdout().contains(&format!("{number} ends tour {tour} ")));
        node.wait_until("further tours", || (0..3).all(has_toured).then_some(()));
        let ended = node.stop().success();
        assert!(!ended.stderr.contains("ERROR") && !ended.stdout.contains("ends tour 2 "), "{ended}");
    }
}
