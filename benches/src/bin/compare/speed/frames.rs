//! The time of a frame on one thread.

use super::contestants::{Bench, World};
use super::page::Target::{AtLeast, AtMost};
use super::page::{Row, Section, Target};
use super::race::race;
use crate::Result;

const ONE_THREAD: &str = "--threads 1";

pub fn swarm(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for ((size, world), (most, most_with_history)) in World::swarms().into_iter().zip([(1.2, 1.4), (1.5, 1.8)]) {
        let [nsl, history] = [ONE_THREAD, "--threads 1 --history 8"].map(|options| bench.nsl(&world, options));
        let contestants = [bench.hand(&world, "")?, bench.hand(&world, "--tuned")?, nsl, history];
        let [hand, tuned, nsl, history] = race(contestants, bench.rounds)?.map(|it| it.frame_ms());
        rows.push(Row::ratio(format!("{size}: NSL ÷ twin"), AtMost(most), nsl, hand));
        rows.push(Row::ratio(format!("{size}: with 8 frames of history"), AtMost(most_with_history), history, hand));
        rows.push(Row::ratio(format!("{size}: NSL ÷ tuned twin"), Target::None, nsl, tuned));
    }
    Ok(rows.into())
}

pub fn workloads(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for world in [
        World { name: "skirmish", params: vec![("camps", 100), ("soldiers", 100)], frames: 400 },
        World { name: "village", params: vec![("districts", 10), ("villagers", 5_000)], frames: 1_000 },
    ] {
        let [hand, nsl] = race([bench.hand(&world, "")?, bench.nsl(&world, ONE_THREAD)], bench.rounds)?;
        rows.push(Row::ratio(format!("{}: NSL ÷ twin", world.name), AtMost(2.0), nsl.frame_ms(), hand.frame_ms()));
    }
    Ok(rows.into())
}

pub fn engines(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for ((size, world), is_large) in World::swarms().into_iter().zip([false, true]) {
        let luau = bench.peer("luau", &world)?.inexact().slow(is_large);
        let contestants = [bench.nsl(&world, ONE_THREAD), bench.peer("ecs", &world)?, luau];
        let [nsl, ecs, luau] = race(contestants, bench.rounds)?.map(|it| it.frame_ms());
        rows.push(Row::ratio(format!("{size}: bevy_ecs ÷ NSL"), AtLeast(1.5), ecs, nsl));
        rows.push(Row::ratio(format!("{size}: Luau ÷ NSL"), AtLeast(5.0), luau, nsl));
    }
    Ok(rows.into())
}

pub fn sleepers(bench: &Bench) -> Result<Section> {
    let alone = World::swarm(45, 10_000, 200);
    let among = World { name: "sleepers", params: [&alone.params[..], &[("sleepers", 1_000_000)]].concat(), ..alone };
    let mut rows = Vec::new();
    for (measure, options) in
        [("with them ÷ without", ONE_THREAD), ("the same with 8 frames of history", "--threads 1 --history 8")]
    {
        let [alone, among] = race([bench.nsl(&alone, options), bench.nsl(&among, options)], bench.rounds)?;
        rows.push(Row::ratio(measure, AtMost(1.1), among.frame_ms(), alone.frame_ms()));
    }
    Ok(rows.into())
}
