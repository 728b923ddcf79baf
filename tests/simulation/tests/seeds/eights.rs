//! The card game, played with keys over a slow line.

use nsl_runtime::net::{ClientSettings, ServerSettings};
use nsl_runtime::raw::{Options, Settings, Simulation};
use nsl_runtime::scene::{Controls, Gesture, draw_client};
use nsl_runtime::{Program, Ref};
use nsl_simulation::{Peer, Stage, Weather};

use crate::corpus::CORPUS;

fn press_space(program: &'static Program, peer: &mut Peer) {
    let mut controls = Controls::new(program);
    controls.handle(Gesture::Key { code: "Space", is_down: true });
    controls.take(&[]).into_iter().for_each(|input| peer.submit(Ref::NULL, input).unwrap());
}

#[test]
fn a_client_has_no_cards_but_its_own_and_can_draw_every_frame() {
    let &(_, program) = CORPUS.iter().find(|(title, _)| *title == "samples/eights/eights.nsl").unwrap();
    let world = Simulation::start(program, Settings::default(), Options::default()).unwrap();
    let (mut stage, mut settings) = (Stage::new(world, ServerSettings::default(), 1), ClientSettings::default());
    settings.audit = true;
    for name in ["ann", "bob"] {
        stage.add(Peer::new(program, name, settings.clone(), Weather::round_trip(200)));
    }
    stage.run_frames(90);

    let mut frames_with_a_hand = 0;
    while !stage.lines.iter().any(|line| line.ends_with(" wins")) {
        let frame = stage.server.world().frame();
        assert!(frame < 20_000, "the round never ends");
        for peer in &mut stage.peers {
            if frame.is_multiple_of(20) {
                press_space(program, peer);
            }
            let scene = draw_client(&peer.client).unwrap();
            assert_eq!((&scene.faults[..], &scene.lacking[..]), (&[][..], &[][..]));
            // This lists ghosts too.
            let mut secret = peer.client.world().unwrap().objects();
            secret.retain(|id| ["Hand", "Dealer"].contains(&program.schema().classes[usize::from(id.class())].name));
            assert!(secret.iter().all(|id| peer.client.controls().contains(id)), "{} has {secret:?}", peer.name);
            frames_with_a_hand += secret.len();
        }
        stage.run_frames(1);
    }
    assert!(frames_with_a_hand > 100);
}
