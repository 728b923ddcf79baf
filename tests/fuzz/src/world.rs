//! The world that the targets run, and what its players do.

use nsl_runtime::raw::{Options, Settings, Simulation, with_deep_stack};
use nsl_runtime::{Client, Float, LAST_FRAME, Limits, Map, Parcel, Program, Ref, Script, vec2, vec3};

use crate::fair::{Ask, Fair, Mood, Point, Prize, Say, Throw, Walk};

pub const PROGRAM: &Program = Fair::PROGRAM;
/// How many different things [`input`] gives.
pub const INPUTS: u8 = 7;
const DEPTH: u32 = 8;

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.steps, limits.depth, limits.size, limits.mailbox, limits.objects) = (1000, DEPTH, 100, 8, 1000);
    limits
}

/// A file or a server states its own limits, and within those a world may take any time and memory.
pub fn is_modest(settings: &Settings) -> bool {
    let (theirs, ours) = (settings.limits, limits());
    theirs.steps <= ours.steps && theirs.depth <= ours.depth && theirs.size <= ours.size
}

pub fn options() -> Options {
    let mut options = Options::default();
    (options.threads, options.history) = (1, 2);
    options
}

pub fn start() -> Simulation {
    start_after(0)
}

/// A world that has only about this many frames left.
pub fn start_late(frames_left: u64) -> Simulation {
    let mut world = start_after(LAST_FRAME - frames_left);
    world.step(&[]).expect("the world runs");
    world.skip_idle_frames(u64::MAX);
    world
}

fn start_after(delay: u64) -> Simulation {
    let mut settings = Settings::default();
    settings.limits = limits();
    settings.params.insert("DELAY".into(), (delay as i64).into());
    settings.params.insert("OPEN".into(), true.into());
    settings.params.insert("PACE".into(), Float::ONE.into());
    settings.params.insert("SIGN".into(), nsl_runtime::Str::from("in").into());
    Simulation::start(PROGRAM, settings, options()).expect("the world starts")
}

/// Saves a new thread for each frame.
pub fn on_one_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    with_deep_stack(DEPTH, work)
}

/// One of the inputs, by number. Only the last makes its player leave.
pub fn input(number: u8, target: Ref) -> Parcel {
    let ask = |mood| Parcel::new(Ask { mood, ..Ask::default() });
    match number % INPUTS {
        0 => Parcel::new(Throw { count: 2, ..Throw::default() }),
        1 => Parcel::new(Walk { way: vec2(1, 2), ..Walk::default() }),
        2 => ask(Mood::Glad),
        3 => Parcel::new(Point { place: target, any: target, bets: Map::from_iter([(target, 3)]), ..Point::default() }),
        4 => Parcel::new(Say {
            text: "hé".into(),
            aim: vec3(1, 2, 3),
            prizes: [Prize::default()].into(),
            odds: Map::from_iter([("a".into(), Float::ONE)]),
            whom: Client::named("ann"),
            ..Say::default()
        }),
        5 => ask(Mood::Calm),
        _ => ask(Mood::Cross),
    }
}

/// Reads and prints all that a host could.
pub fn look_at(world: &Simulation) {
    for id in world.objects() {
        std::hint::black_box(world.inspect(id).expect("a listed object is there"));
    }
}
