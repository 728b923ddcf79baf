//! Joins, inputs, controls and views.

use nsl_api_tests::table::*;
use nsl_runtime::{Client, Ref, World};

use crate::{first, ids, run};

/// A world that ann has joined, and its pieces.
fn start() -> (World<Table>, Client, Vec<Ref>) {
    let mut world = Table::builder().history(16).start().unwrap();
    let ann = world.join("ann");
    assert_eq!(run(&mut world, 1), ["ann joined"]);
    let pieces = ids::<Piece>(world.view());
    (world, ann, pieces)
}

fn order(world: &mut World<Table>, verb: Verb, who: &Client, targets: &[Ref]) {
    let dealer = first::<Dealer>(world).id();
    world.send(dealer, Order { verb, who: who.clone(), targets: targets.to_vec().into() });
}

fn pushes(world: &World<Table>) -> Vec<i64> {
    world.view().all::<Piece>().map(|piece| piece.pushed()).collect()
}

#[test]
fn players_come_and_go_in_the_next_frame_and_once() {
    let (mut world, ann, _) = start();
    let (zed, bob) = (world.join("zed"), world.join("bob"));
    assert_eq!(world.join("ann"), ann);
    world.leave(&Client::named("stranger"));
    world.leave(&Client::NULL);
    assert_eq!(world.view().players(), std::slice::from_ref(&ann));
    assert_eq!(run(&mut world, 1), ["zed joined", "bob joined"]);
    assert_eq!(world.view().players(), [ann.clone(), bob.clone(), zed.clone()]);
    world.leave(&ann);
    world.leave(&ann);
    assert_eq!(run(&mut world, 1), ["ann left"]);
    assert_eq!(world.view().players(), [bob, zed]);
}

#[test]
fn an_input_goes_to_the_controlled_object_that_it_names_or_to_all() {
    let (mut world, ann, pieces) = start();
    order(&mut world, Verb::Control, &ann, &[pieces[1], pieces[0]]);
    order(&mut world, Verb::Show, &ann, &pieces);
    world.submit(&ann, Push::default());
    run(&mut world, 1);
    assert_eq!((world.view().controls(&ann), pushes(&world)), (pieces[..2].to_vec(), vec![0, 0, 0]));

    let push = |by| Push { by, ..Push::default() };
    world.submit(&ann, push(1));
    world.submit_to(&ann, pieces[1], push(10));
    world.submit_to(&ann, pieces[2], push(100));
    world.submit_to(&ann, Ref::NULL, push(1000));
    world.submit(&Client::named("stranger"), push(10_000));
    run(&mut world, 1);
    assert_eq!(pushes(&world), [1, 11, 0]);
}

#[test]
fn a_forged_sender_and_references_of_the_wrong_class_do_not_arrive() {
    let (mut world, ann, pieces) = start();
    let (piece, board, dealer) = (pieces[0], first::<Board>(&world).id(), first::<Dealer>(&world).id());
    order(&mut world, Verb::Control, &ann, &[piece, board, dealer]);
    run(&mut world, 1);
    let mut arriving = |[piece, named, any]: [Ref; 3]| {
        world.submit(&ann, Pick { piece, named, any, sender: Client::named("admin") });
        run(&mut world, 1);
        let Pick { piece, named, any, sender } = first::<Piece>(&world).picked().clone();
        assert_eq!(sender, ann);
        [piece, named, any]
    };
    assert_eq!(arriving([piece, board, board]), [piece, board, board]);
    assert_eq!(arriving([board, piece, dealer]), [Ref::NULL; 3]);
    assert_eq!(arriving([pieces[1], Ref::NULL, pieces[1]]), [Ref::NULL; 3]);
}

#[test]
fn an_event_for_one_player_names_it() {
    let (mut world, ann, _) = start();
    order(&mut world, Verb::Deal, &ann, &[]);
    let frame = world.step().unwrap();
    assert!(frame.events::<Dealt>().eq([&Dealt { card: 7 }]));
    assert_eq!(frame.outputs()[0].to, Some(ann));
}

#[test]
fn a_view_is_part_of_the_hash() {
    let hashes = [Verb::Hide, Verb::Show, Verb::Control, Verb::ViewAll, Verb::Kick].map(|verb| {
        let (mut world, ann, pieces) = start();
        order(&mut world, verb, &ann, &pieces[..1]);
        run(&mut world, 2);
        world.hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}

/// The hash, and each player with what it controls and sees.
type Standing = (u64, Vec<(Client, Vec<Ref>, Vec<Ref>)>);

fn standing(world: &mut World<Table>) -> Standing {
    let view = world.view();
    let seen = |who: &Client| ids::<Piece>(view).into_iter().filter(|&id| view.sees(who, id)).collect();
    let players = view.players().iter().map(|who| (who.clone(), view.controls(who), seen(who))).collect();
    (world.hash(), players)
}

/// Runs a frame whose inputs follow from its number.
fn step_at_random(world: &mut World<Table>) {
    let mut state = world.view().frame();
    let mut draw = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) as usize % below
    };
    let pieces = ids::<Piece>(world.view());
    for _ in 0..4 {
        let name = ["ann", "bob", "cy"][draw(3)];
        let (who, targets) = (Client::named(name), [(); 3].map(|()| pieces[draw(pieces.len())]));
        match draw(24) {
            0..3 => drop(world.join(name)),
            3 => world.leave(&who),
            4 => order(world, Verb::Kick, &who, &[]),
            5..8 => world.submit(&who, Pick { piece: targets[0], ..Pick::default() }),
            8..10 => world.send(targets[0], Breed {}),
            10 | 11 if pieces.len() > 6 => world.send(targets[0], Stop {}),
            _ => {
                let verb = [Verb::Control, Verb::Release, Verb::Show, Verb::Hide, Verb::View, Verb::ViewAll][draw(6)];
                order(world, verb, &who, &targets);
            }
        }
    }
    assert_eq!(world.step().unwrap().faults().count(), 0);
}

#[test]
fn players_are_rewound_saved_and_loaded() {
    let (mut world, ..) = start();
    let mut partial_views = 0;
    for round in 0..100 {
        let mut loaded = Table::builder().load(&world.save().unwrap()).unwrap();
        let mut known = vec![standing(&mut world)];
        assert_eq!(standing(&mut loaded), known[0]);
        for _ in 0..=round % 9 {
            [&mut world, &mut loaded].into_iter().for_each(step_at_random);
            known.push(standing(&mut world));
            assert_eq!(Some(&standing(&mut loaded)), known.last());
        }
        for earlier in known.iter().rev().skip(1) {
            world.rewind(1).unwrap();
            assert_eq!(&standing(&mut world), earlier);
        }
        for later in &known[1..] {
            step_at_random(&mut world);
            assert_eq!(&standing(&mut world), later);
        }
        let all = world.view().all::<Piece>().len();
        partial_views += standing(&mut world).1.iter().filter(|(.., seen)| (1..all).contains(&seen.len())).count();
    }
    assert!(partial_views > 50, "only {partial_views} views were worth checking");
}
