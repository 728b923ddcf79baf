//! `before` and `lerp`.

use std::collections::BTreeMap;

use nsl_api_tests::crowd::*;
use nsl_runtime::{Float, Ref, World};

use crate::{first, ids, run};

fn places(world: &World<Crowd>) -> BTreeMap<Ref, Float> {
    world.view().all::<Walker>().map(|walker| (walker.id(), walker.x())).collect()
}

#[test]
fn before_is_the_last_frame_for_objects_that_ran_slept_or_were_born() {
    // With two threads and that much work, frames are split into many jobs, and objects move in storage.
    for (threads, work) in [(1, 0), (2, 60)] {
        let mut world = Crowd::builder().walkers(900).work(work).threads(threads).start().unwrap();
        let nest = first::<Nest>(&world).id();
        for frame in 0..40 {
            let earlier = places(&world);
            world.send(nest, Spawn { count: 5 });
            ids::<Walker>(world.view()).into_iter().skip(frame).step_by(200).for_each(|id| world.send(id, Stop {}));
            run(&mut world, 1);
            for walker in world.view().all::<Walker>() {
                let wanted = earlier.get(&walker.id()).copied().unwrap_or(100.into());
                assert_eq!(walker.before().x(), wanted, "{walker:?} in frame {frame} on {threads} threads");
            }
        }
    }
}

#[test]
fn the_fraction_is_clamped() {
    let mut world = Crowd::builder().walkers(5).start().unwrap();
    run(&mut world, 1);
    let id = ids::<Walker>(world.view())[4];
    let at = |fraction| world.view().blended(fraction).get::<Walker>(id).unwrap().lerp(|walker| walker.x().to_f32());
    assert_eq!([-1.0, 0.0, 0.25, 1.0, 7.0, f32::NAN].map(at), [100.0, 100.0, 101.0, 104.0, 104.0, 104.0]);
    assert_eq!(world.view().get::<Walker>(id).unwrap().lerp(WalkerObject::x), 104.into());
}

#[test]
fn after_a_rewind_before_is_the_frame_before_that() {
    let mut world = Crowd::builder().walkers(7).history(5).start().unwrap();
    run(&mut world, 3);
    let earlier = places(&world);
    run(&mut world, 3);
    world.rewind(2).unwrap();
    assert_ne!(places(&world), earlier);
    assert!(world.view().all::<Walker>().map(|walker| walker.before().x()).eq(earlier.into_values()));
}

#[test]
fn without_history_before_is_now() {
    let mut world = Crowd::builder().history(0).start().unwrap();
    run(&mut world, 1);
    let loaded = Crowd::builder().load(&world.save().unwrap()).unwrap();
    for world in [world, loaded] {
        assert!(world.view().all::<Walker>().map(|walker| walker.before().x()).eq([100, 101, 102].map(Float::from)));
    }
}
