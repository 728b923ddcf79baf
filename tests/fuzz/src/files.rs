//! Snapshots, replays and a data folder's logs. Each piece of the input is a section, and gets the right checksums.

use std::sync::LazyLock;

use nsl_runtime::net::Login;
use nsl_runtime::persist::{LogEntry, LogReader, LogWriter, Played, Recorder, Replay, Snapshot};
use nsl_runtime::raw::{Command, Input, Simulation};
use nsl_runtime::{Client, LAST_FRAME, Ref};

use crate::session::{self, FRAME, Peer};
use crate::world::{self, INPUTS, PROGRAM};
use crate::{pieces, sections};

const MOST_FRAMES: usize = 16;
/// Those from here up are passed over by readers, and long.
const FIRST_OPTIONAL: u8 = 128;
/// Not a section: a place, counted from the end, and the bytes to write there. With none, the file ends there.
const DAMAGE: u8 = 255;

static SNAPSHOT: LazyLock<Vec<u8>> = LazyLock::new(|| world::start().save().expect("the world is whole"));
static REPLAY: LazyLock<Vec<u8>> = LazyLock::new(|| Recorder::from_start(&mut world::start()).finish());
static LOG: LazyLock<Vec<u8>> = LazyLock::new(|| LogWriter::after(&world::start()).take_bytes());

/// A snapshot that loads gives a world that can run, be saved and loaded again, rewind and be served.
pub fn snapshot(input: &[u8]) {
    let file = assemble(&SNAPSHOT, input);
    let Some(snapshot) = shown(Snapshot::read(PROGRAM, &file)).filter(|it| world::is_modest(it.settings())) else {
        return;
    };
    world::on_one_stack(|| {
        let Some(mut world) = shown(snapshot.load(world::options())) else { return };
        world::look_at(&world);
        world.hash();
        world.skip_idle_frames(u64::MAX);
        assert!(world.frame() <= LAST_FRAME);
        if (0..3).any(|_| world.step(&inputs(&world, world.frame() as u8)).is_err()) {
            return;
        }
        let saved = world.save().expect("the world is whole");
        let mut copy = Simulation::load(PROGRAM, &saved, world::options()).expect("what was saved loads");
        assert_eq!(copy.hash(), world.hash());
        world.rewind(2).expect("the history is that long");
        world.hash();
        serve(world);
    });
}

fn serve(world: Simulation) {
    let (mut server, mut peer) = (session::server(world), Peer::new(0, Login::token("bob"), false));
    peer.connect(&mut server, false, FRAME);
    for now in (1..5).map(|round| round * FRAME) {
        peer.speak(now).iter().for_each(|message| server.receive(peer.id, message, now));
        server.queue(Input::Command(Client::named("bob"), Command::ViewAll));
        if server.step(now).is_err() {
            return;
        }
        session::deliver(&mut server, std::slice::from_mut(&mut peer), now);
    }
}

pub fn replay(input: &[u8]) {
    let file = assemble(&REPLAY, input);
    let Some(replay) = shown(Replay::read(PROGRAM, &file)).filter(|it| world::is_modest(it.settings())) else { return };
    world::on_one_stack(|| {
        let Some(mut player) = shown(replay.play(world::options())) else { return };
        (0..MOST_FRAMES).find(|_| shown(player.advance()) != Some(Played::Frames));
        // A changed input stops the replay at its hash, so its later effects are only seen from here.
        let mut world = player.into_world();
        (0..2).find(|_| world.step(&[]).is_err());
    });
}

pub fn log(input: &[u8]) {
    let file = assemble(&LOG, input);
    world::on_one_stack(|| {
        let mut world = world::start();
        let Some(mut log) = shown(LogReader::open(&world, &file)) else { return };
        (0..MOST_FRAMES).find(|_| shown(log.advance(&mut world)) != Some(LogEntry::Frame));
        assert!(log.position() <= file.len());
        if let Ok(saved) = world.save() {
            let mut copy = Simulation::load(PROGRAM, &saved, world::options()).expect("what was saved loads");
            assert_eq!(copy.hash(), world.hash());
        }
    });
}

fn shown<T>(outcome: Result<T, impl ToString>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

fn assemble(model: &[u8], input: &[u8]) -> Vec<u8> {
    let (damages, sound): (Vec<_>, _) = pieces::split(input).partition(|&(kind, _)| kind == DAMAGE);
    let mut file = sections::seal(model, sound);
    for (&place, bytes) in damages.iter().filter_map(|(_, damage)| damage.split_first_chunk()) {
        let place = file.len().saturating_sub(u16::from_le_bytes(place).into());
        let end = if bytes.is_empty() { file.len() } else { file.len().min(place + bytes.len()) };
        file.splice(place..end, bytes.iter().copied());
    }
    file
}

fn disassemble(file: &[u8]) -> Vec<u8> {
    let mut input = Vec::new();
    let needed = sections::open(file).into_iter().filter(|&(kind, _)| kind < FIRST_OPTIONAL);
    needed.for_each(|section| pieces::push(&mut input, section));
    pieces::push(&mut input, (DAMAGE, &[0, 0]));
    input
}

/// Over some rounds, these are inputs of every kind.
fn inputs(world: &Simulation, round: u8) -> Vec<Input> {
    let (ann, bob, objects) = (Client::named("ann"), Client::named("bob"), world.objects());
    let target = objects.get(usize::from(round) % objects.len().max(1)).copied().unwrap_or_default();
    let last = objects.last().copied().unwrap_or_default();
    let other = match round {
        0 => return vec![Input::Join(ann), Input::Join(bob)],
        1 => Input::Command(bob, Command::Control(target)),
        2 => Input::Message { to: last, message: world::input(3, target) },
        3 => Input::Command(bob, Command::View(objects.into())),
        4 => Input::Command(bob, Command::Hide(target)),
        5 => Input::Command(bob, Command::Kick("out".into())),
        _ => Input::Leave(bob),
    };
    vec![
        Input::Submit { who: ann, to: Ref::NULL, input: world::input(round.wrapping_add(4) % (INPUTS - 1), target) },
        other,
    ]
}

fn play(world: &mut Simulation, rounds: std::ops::Range<u8>, mut note: impl FnMut(&mut Simulation, &[Input])) {
    for round in rounds {
        let inputs = inputs(world, round);
        world.step(&inputs).expect("the world runs");
        note(world, &inputs);
    }
}

pub fn snapshot_seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![disassemble(&SNAPSHOT)];
    for (mut world, rounds) in [(world::start(), 14), (world::start_late(6), 6)] {
        play(&mut world, 0..rounds, |world, _| seeds.push(disassemble(&world.save().expect("the world is whole"))));
    }
    seeds
}

pub fn replay_seeds() -> Vec<Vec<u8>> {
    let seed = |(first, last): (u8, u8)| {
        let mut world = if first == 1 { world::start_late(last.into()) } else { world::start() };
        play(&mut world, 0..first, |_, _| {});
        let recorder = if first == 0 { Ok(Recorder::from_start(&mut world)) } else { Recorder::from_state(&mut world) };
        let mut recorder = recorder.expect("the world is whole");
        play(&mut world, first..last, |world, inputs| recorder.record(world, inputs));
        disassemble(&recorder.finish())
    };
    [(0, 1), (0, 4), (0, 8), (1, 4), (2, 4), (4, 7)].map(seed).into()
}

pub fn log_seeds() -> Vec<Vec<u8>> {
    let seed = |rounds| {
        let mut world = world::start();
        let mut writer = LogWriter::after(&world);
        play(&mut world, 0..rounds, |world, inputs| writer.record(world, inputs));
        disassemble(&writer.finish(&world))
    };
    [1, 4, 8].map(seed).into()
}
