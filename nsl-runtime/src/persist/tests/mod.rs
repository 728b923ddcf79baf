mod counter;
mod log;

use xxhash_rust::xxh3::xxh3_64;

use self::counter::{Add, COUNTER, OTHER, RENAMED};
use super::container::{Section, SectionReader, SectionWriter};
use super::envelope::pack;
use super::*;
use crate::raw::{Input, Options, Settings, Simulation};
use crate::{Float, OutputKind, Parcel, Stopped};

fn start() -> Simulation {
    let mut settings = Settings { seed: 7, ..Settings::default() };
    settings.limits.objects = 1;
    let values = [true.into(), Float::PI.into(), (-3).into(), crate::Str::from("é").into()];
    settings.params.extend(["B", "F", "I", "S"].map(String::from).into_iter().zip(values));
    Simulation::start(&COUNTER, settings, Options::default()).unwrap()
}

fn add(world: &Simulation, amount: i64) -> Vec<Input> {
    vec![Input::Message { to: world.objects()[0], message: Parcel::new(Add { amount }) }]
}

fn snapshot() -> Vec<u8> {
    let mut world = start();
    world.step(&add(&world, 5)).unwrap();
    world.save().unwrap()
}

fn load(bytes: &[u8]) -> Result<Simulation, LoadError> {
    Simulation::load(&COUNTER, bytes, Options::default())
}

/// A replay of one frame for each amount, where 0 is no input.
fn record(amounts: &[i64]) -> Vec<u8> {
    let mut world = start();
    let (mut recorder, mut bytes) = (Recorder::from_start(&mut world), Vec::new());
    for &amount in amounts {
        let inputs = if amount == 0 { Vec::new() } else { add(&world, amount) };
        let _ = world.step(&inputs);
        recorder.record(&mut world, &inputs);
        bytes.extend(recorder.take_bytes());
    }
    [bytes, recorder.finish()].concat()
}

/// The lines that a replay prints, and its last frame.
fn play(bytes: &[u8]) -> (Vec<String>, Result<u64, PlayError>) {
    let mut lines = Vec::new();
    let mut play = || {
        let mut player = Replay::read(&COUNTER, bytes)?.play(Options::default())?;
        loop {
            for output in player.world().outputs() {
                let OutputKind::Line(line) = &output.kind else { panic!("a counter only prints") };
                lines.push(format!("{}: {line}", player.world().frame()));
            }
            if player.advance()? == Played::End {
                return Ok(player.world().frame());
            }
        }
    };
    let ended = play();
    (lines, ended)
}

/// The same file with sound checksums, after `change` has been at its sections.
fn forge(kind: FileKind, bytes: &[u8], change: impl FnOnce(&mut Vec<(Section, Vec<u8>)>)) -> Vec<u8> {
    let (mut from, fingerprint) = SectionReader::open(kind, bytes).unwrap();
    let mut sections =
        std::iter::from_fn(|| from.next().ok()).map(|(section, bytes)| (section, bytes.to_vec())).collect();
    change(&mut sections);
    let mut out = SectionWriter::new(kind, FORMAT_VERSION, fingerprint);
    sections.iter().for_each(|(section, contents)| out.section(*section, contents));
    out.bytes
}

fn with_each_bit_flipped(bytes: &[u8]) -> impl Iterator<Item = (usize, Vec<u8>)> {
    (0..bytes.len() * 8).map(|bit| {
        let mut changed = bytes.to_vec();
        changed[bit / 8] ^= 1 << (bit % 8);
        (bit / 8, changed)
    })
}

#[test]
fn the_bytes_never_change() {
    let (snapshot, replay) = (snapshot(), record(&[0, 0, 0, 5]));
    assert_eq!(&snapshot[..28], b"\x89NSLSAVE\x01\0\0\0\xc0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
    assert_eq!((&snapshot[36..44], &snapshot[52..60]), (&b"\x01\x08\0\0\0\0\0\0"[..], &b"\x07counter"[..]));
    assert_eq!(&replay[..8], b"\x89NSLPLAY");
    assert_eq!(
        [snapshot, replay].map(|bytes| (bytes.len(), xxh3_64(&bytes))),
        [(875, 14743781249219190303), (931, 8939157843074588064)]
    );
}

#[test]
fn a_loaded_world_is_the_saved_one() {
    let bytes = snapshot();
    let mut world = load(&bytes).unwrap();
    assert_eq!((world.frame(), world.settings()), (1, start().settings()));
    assert_eq!(world.save().unwrap(), bytes);
    let outputs = world.step(&add(&world, 2)).unwrap();
    assert_eq!(outputs[0].kind, OutputKind::Line("7".into()));
}

#[test]
fn the_source_and_the_schema_are_embedded_without_tests() {
    let text = String::from_utf8_lossy(&snapshot()).into_owned();
    for name in ["// The source.", "Counter.execute", "total", "amount", "ClientArrived", "object[]"] {
        assert!(text.contains(name), "{name}");
    }
    assert!(!text.contains("idles"));
}

#[test]
fn only_the_fingerprint_tells_programs_apart() {
    assert!(Simulation::load(&RENAMED, &snapshot(), Options::default()).is_ok());
    let error = Simulation::load(&OTHER, &snapshot(), Options::default()).unwrap_err().to_string();
    assert!(error.contains("different program, `counter`") && error.contains("this is `other`"), "{error}");
    assert!(matches!(Replay::read(&OTHER, &record(&[])), Err(LoadError::OtherProgram { .. })));
}

#[test]
fn other_kinds_of_file_are_named() {
    let refusal = |bytes: &[u8]| load(bytes).unwrap_err().to_string();
    assert_eq!(refusal(b""), "it is empty, not a snapshot");
    assert_eq!(refusal(b"class A {}"), "it is not a snapshot of an NSL world");
    assert_eq!(refusal(&record(&[])), "it is a replay, not a snapshot");
    assert_eq!(play(&snapshot()).1.unwrap_err().to_string(), "it is a snapshot, not a replay");
}

#[test]
fn later_releases_can_add_to_the_format() {
    let newer = SectionWriter::new(FileKind::Snapshot, FORMAT_VERSION + 1, 0).bytes;
    assert!(matches!(load(&newer), Err(LoadError::NewerVersion(version)) if version == FORMAT_VERSION + 1));
    let added = |kind, bytes: &[u8], section| forge(kind, bytes, |all| all.insert(3, (Section(section), vec![1])));
    assert!(load(&added(FileKind::Snapshot, &snapshot(), 200)).is_ok());
    assert!(matches!(load(&added(FileKind::Snapshot, &snapshot(), 100)), Err(LoadError::NewerSection(100))));
    assert_eq!(play(&added(FileKind::Replay, &record(&[1, 2]), 200)).1.unwrap(), 2);

    let refusal = |bytes: &[u8]| play(bytes).1.unwrap_err().to_string();
    let newer = SectionWriter::new(FileKind::Replay, FORMAT_VERSION + 1, 0).bytes;
    assert_eq!(refusal(&newer), "it has a newer format (version 2, not 1); upgrade nslc");
    assert!(refusal(&added(FileKind::Replay, &record(&[1, 2]), 100)).starts_with("it has a newer format"));
}

#[test]
fn every_flipped_bit_is_noticed() {
    let is_right = |place, error| match error {
        LoadError::WrongKind { found: None, .. } => place < 8,
        error => matches!(error, LoadError::Damaged(_)),
    };
    for (place, bytes) in with_each_bit_flipped(&snapshot()) {
        assert!(is_right(place, load(&bytes).unwrap_err()), "byte {place}");
    }
    for (place, bytes) in with_each_bit_flipped(&record(&[0, 0, 1, 2])) {
        let Err(PlayError::Unreadable(error)) = play(&bytes).1 else { panic!("byte {place} went unnoticed") };
        assert!(is_right(place, error), "byte {place}");
    }
    assert!(matches!(load(&[snapshot(), vec![0]].concat()), Err(LoadError::Damaged(_))));
}

#[test]
fn forged_sections_never_panic() {
    let (snapshot, replay) = (snapshot(), record(&[0, 0, 1]));
    let mut refused = 0;
    for (kind, bytes) in [(FileKind::Snapshot, &snapshot), (FileKind::Replay, &replay)] {
        let mut sections = Vec::new();
        forge(kind, bytes, |all| sections.clone_from(all));
        for (place, (_, contents)) in sections.iter().enumerate() {
            for (_, changed) in with_each_bit_flipped(contents) {
                let forged = forge(kind, bytes, |all| all[place].1 = changed);
                let is_refused =
                    if kind == FileKind::Snapshot { load(&forged).is_err() } else { play(&forged).1.is_err() };
                refused += usize::from(is_refused);
            }
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn every_early_end_is_noticed_and_a_replay_plays_up_to_it() {
    let (snapshot, replay) = (snapshot(), record(&[1, 0, 0, 2, 3]));
    assert!((1..snapshot.len()).all(|length| matches!(load(&snapshot[..length]), Err(LoadError::CutShort))));
    let mut prefixes = Vec::new();
    for length in 1..replay.len() {
        let (lines, ended) = play(&replay[..length]);
        assert!(matches!(ended, Err(PlayError::Unreadable(LoadError::CutShort))), "{length}");
        prefixes.push(lines.join(", "));
    }
    prefixes.dedup();
    assert_eq!(prefixes, ["", "0: born", "0: born, 1: 1", "0: born, 1: 1, 4: 3", "0: born, 1: 1, 4: 3, 5: 6"]);
}

#[test]
fn idle_frames_take_no_room_whether_stepped_or_skipped() {
    let stepped = record(&[0; 1001]);
    assert!(stepped.len() < record(&[0]).len() + 70);
    let mut world = start();
    let mut recorder = Recorder::from_start(&mut world);
    while world.frame() < 1001 {
        world.skip_idle_frames(u64::MAX);
        world.step(&[]).unwrap();
        recorder.record(&mut world, &[]);
    }
    assert_eq!(recorder.finish(), stepped);
    assert_eq!(play(&stepped).0, ["0: born", "1001: 0"]);
}

#[test]
fn a_replay_can_begin_in_any_frame() {
    let mut world = load(&snapshot()).unwrap();
    let (mut recorder, inputs) = (Recorder::from_state(&mut world).unwrap(), add(&world, 1));
    world.step(&inputs).unwrap();
    recorder.record(&mut world, &inputs);
    assert_eq!(play(&recorder.finish()).0, ["2: 6"]);
}

#[test]
fn a_wrong_hash_names_its_frame() {
    let other_input = pack((1_u64, Input::write_all(&[])));
    let forged = forge(FileKind::Replay, &record(&[1, 2, 3]), |all| all[4].1 = other_input);
    assert!(matches!(play(&forged).1, Err(PlayError::Diverged { frame: 2, recorded: Some(1), computed: Some(_) })));
}

#[test]
fn a_replay_stops_where_the_world_did() {
    let stopped = Stopped::TooManyObjects { frame: 2, limit: 1 };
    assert!(matches!(play(&record(&[1, -5])).1, Err(PlayError::Stopped(how)) if how == stopped));
}

#[test]
fn a_checkpoint_brings_its_state_back() {
    let (mut world, mut other) = (load(&snapshot()).unwrap(), load(&snapshot()).unwrap());
    let checkpoint = world.checkpoint().unwrap();
    world.step(&add(&world, 2)).unwrap();
    let difference = world.first_difference(&other).unwrap();
    assert_eq!((difference.class, &*difference.place), ("Counter", "field `total`"));
    assert_eq!([difference.left, difference.right], ["7", "5"]);
    world.restore(&checkpoint);
    assert_eq!((world.frame(), world.hash(), world.first_difference(&other)), (1, other.hash(), None));
}
