use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, thread};

use nsl_example::{Arena, Steer};
use nsl_runtime::raw::{Input, Settings};
use nsl_runtime::{Parcel, Script, vec2};
use tempfile::TempDir;

use super::*;

/// The arena runs at 30 frames a second.
const TEN_FRAMES: Duration = Duration::from_millis(340);

type Files = BTreeMap<String, Vec<u8>>;

/// A server without a network.
struct Kept {
    journal: Journal,
    world: Simulation,
    folder: TempDir,
    /// Of each frame since it began.
    hashes: Vec<u64>,
}

impl Kept {
    fn begin(interval: Duration) -> Kept {
        let folder = TempDir::new().unwrap();
        let mut world = Simulation::start(Arena::PROGRAM, Settings::default(), Options::default()).unwrap();
        let journal = DataFolder::open(folder.path()).unwrap().keep(&mut world, interval).unwrap();
        Kept { journal, hashes: vec![world.hash()], world, folder }
    }

    /// Two frames in three are empty.
    fn run(&mut self, frames: u64) {
        for _ in 0..frames {
            let inputs = self.steer().into_iter().filter(|_| self.world.frame().is_multiple_of(3)).collect::<Vec<_>>();
            self.world.step(&inputs).unwrap();
            self.journal.append(&self.world, &inputs).unwrap();
            self.hashes.push(self.world.hash());
        }
    }

    fn steer(&self) -> [Input; 1] {
        let direction = vec2(self.world.frame() as i32 % 7 - 3, 1) / nsl_runtime::Float::from(4);
        [Input::Message { to: self.world.objects()[0], message: Parcel::new(Steer { direction }) }]
    }

    /// The folder as a crash would leave it.
    fn crash(self) -> (Files, Vec<u64>) {
        drop(self.journal);
        (files(self.folder.path()), self.hashes)
    }
}

fn files(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

fn lay_out(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn recover(folder: &Path) -> Result<Simulation> {
    DataFolder::open(folder)?.recover(Arena::PROGRAM, Options::default()).map(Option::unwrap)
}

/// The frame and hash that these files give. Looking must not change them.
fn restore(laid_out: &Files) -> Result<(usize, u64)> {
    let folder = lay_out(laid_out);
    let restored = recover(folder.path()).map(|mut world| (world.frame() as usize, world.hash()));
    assert_eq!(&files(folder.path()), laid_out);
    restored
}

#[track_caller]
fn assert_refused(files: &Files, cause: &str) -> String {
    let message = restore(files).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    message
}

fn wait_until(is_done: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

const FIRST_LOG: &str = "log-0000000000000";
const SECOND_LOG: &str = "log-0000000000010";
const FIRST_CHECKPOINT: &str = "checkpoint-0000000000000";

/// A checkpoint, a finished log of 10 frames, and another of 5.
fn two_logs() -> (Files, Vec<u64>) {
    let mut kept = Kept::begin(TEN_FRAMES);
    kept.journal.most_copied = 0;
    kept.journal.shared.is_closing.store(true, Relaxed);
    kept.run(15);
    kept.crash()
}

fn changed(files: &Files, name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = files.clone();
    change(files.entry(name.into()).or_default());
    files
}

#[test]
fn the_folder_stays_small_and_always_has_the_last_frame() {
    for most_copied in [0, usize::MAX] {
        let mut kept = Kept::begin(TEN_FRAMES);
        kept.journal.most_copied = most_copied;
        kept.run(200);
        let snapshot = kept.world.save().unwrap();
        kept.run(5);
        wait_until(|| kept.journal.checkpoint_frame() == 200);
        assert_eq!(kept.journal.failed_checkpoints(), 0);
        let (files, hashes) = kept.crash();
        assert_eq!(
            Vec::from_iter(files.keys()),
            ["about", "checkpoint-0000000000200", "log-0000000000200", "ticket-secret"]
        );
        assert_eq!(files["checkpoint-0000000000200"], snapshot);
        assert_eq!(restore(&files).unwrap(), (205, hashes[205]));
    }
}

#[test]
fn closing_leaves_a_snapshot_and_the_same_secret() {
    let mut kept = Kept::begin(TEN_FRAMES);
    kept.run(24);
    kept.journal.close(&kept.world).unwrap();
    let files = files(kept.folder.path());
    assert_eq!(Vec::from_iter(files.keys()), ["about", "checkpoint-0000000000024", "ticket-secret"]);
    assert_eq!(files["checkpoint-0000000000024"], kept.world.save().unwrap());
    assert_eq!(files["ticket-secret"], DataFolder::open(kept.folder.path()).unwrap().ticket_secret());
    assert_ne!(files["ticket-secret"], DataFolder::open(TempDir::new().unwrap().path()).unwrap().ticket_secret());
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let kept = Kept::begin(TEN_FRAMES);
    for name in files(kept.folder.path()).keys() {
        assert_eq!(fs::metadata(kept.folder.path().join(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn a_torn_last_write_costs_only_its_frame_and_the_world_goes_on() {
    let (files, hashes) = two_logs();
    assert_eq!(restore(&changed(&files, SECOND_LOG, |log| log.extend([0; 4096]))).unwrap(), (15, hashes[15]));
    let torn = changed(&files, SECOND_LOG, |log| log.truncate(log.len() - 3));
    assert_eq!(restore(&torn).unwrap(), (14, hashes[14]));

    let folder = lay_out(&changed(&torn, "checkpoint-0000000000010.tmp", |half| half.push(1)));
    let mut world = recover(folder.path()).unwrap();
    let journal = DataFolder::open(folder.path()).unwrap().keep(&mut world, TEN_FRAMES).unwrap();
    let mut kept = Kept { journal, world, folder, hashes: Vec::new() };
    kept.run(3);
    let (files, later) = kept.crash();
    assert_eq!(restore(&files).unwrap(), (17, later[2]));
    assert_eq!(files.len(), 4);
}

#[test]
fn a_power_cut_between_two_logs_is_not_damage() {
    let (mut files, hashes) = two_logs();
    let (second, fresh) = (files.remove(SECOND_LOG).unwrap(), format!("{SECOND_LOG}.new"));
    for (bytes, frame) in [(&second[..], 15), (&second[..20], 10), (&[][..], 10), (&[0; 99][..], 10)] {
        assert_eq!(restore(&changed(&files, &fresh, |log| log.extend(bytes))).unwrap(), (frame, hashes[frame]));
    }
    let files = changed(&changed(&files, &fresh, |log| *log = second), FIRST_LOG, |log| log.truncate(200));
    let (frame, hash) = restore(&files).unwrap();
    assert!((1..10).contains(&frame) && hash == hashes[frame]);

    let folder = lay_out(&files);
    let mut world = recover(folder.path()).unwrap();
    let _journal = DataFolder::open(folder.path()).unwrap().keep(&mut world, TEN_FRAMES).unwrap();
    assert!(!folder.path().join(fresh).exists());
}

#[test]
fn damage_in_the_middle_is_refused_with_a_repair_that_works() {
    let (mut files, hashes) = two_logs();
    assert_refused(&changed(&files, FIRST_CHECKPOINT, |bytes| bytes[300] ^= 1), "it is damaged");
    assert_refused(&changed(&files, FIRST_LOG, |log| log.truncate(200)), "not to 10");
    assert_refused(&changed(&files, SECOND_LOG, Vec::clear), "it is empty");
    assert_refused(&changed(&files, "ticket-secret", Vec::clear), "`ticket-secret` is damaged");
    for (name, cause) in [(FIRST_LOG, "lead to frame 0, not to 10"), (FIRST_CHECKPOINT, "the checkpoint is missing")] {
        let mut fewer = files.clone();
        fewer.remove(name);
        assert_refused(&fewer, cause);
    }

    files = changed(&files, FIRST_LOG, |log| log[200] ^= 1);
    let message = assert_refused(&files, "a wrong checksum");
    let number_after = |words| message.split(words).nth(1).unwrap().split([' ', ',']).next().unwrap().parse().unwrap();
    let (frame, length) = (number_after("from frame "), number_after("cut this log to "));
    files.remove(SECOND_LOG);
    assert_eq!(restore(&changed(&files, FIRST_LOG, |log| log.truncate(length))).unwrap(), (frame, hashes[frame]));
}

#[test]
fn foreign_files_and_newer_formats_are_refused() {
    let (files, _) = two_logs();
    for name in ["notes.txt", "log-1", "notes.tmp"] {
        assert_refused(&changed(&Files::new(), name, |_| ()), &format!("it holds \"{name}\""));
        assert_refused(&changed(&files, name, |_| ()), &format!("it holds \"{name}\""));
    }
    assert_refused(&changed(&Files::new(), "about", |text| text.extend(b"me")), "no server wrote it");
    let newer = changed(&files, "about", |text| *text = b"NSL data folder, format 2\n".into());
    assert_refused(&changed(&newer, "index", |_| ()), "a newer format (version 2, not 1)");
}

#[test]
fn a_checkpoint_or_a_log_of_a_newer_format_is_refused_with_no_advice_to_remove_it() {
    let (mut files, hashes) = two_logs();
    let more = changed(&files, "about", |text| text.extend(b"a line of a later release\n"));
    assert_eq!(restore(&more).unwrap(), (15, hashes[15]));

    let (second, fresh) = (files.remove(SECOND_LOG).unwrap(), format!("{SECOND_LOG}.new"));
    files.insert(fresh.clone(), second);
    for name in [FIRST_CHECKPOINT, FIRST_LOG, &fresh] {
        let newer = changed(&files, name, |bytes| {
            bytes[8] += 1;
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..28]);
            bytes[28..36].copy_from_slice(&checksum.to_le_bytes());
        });
        let message = assert_refused(&newer, name);
        assert!(message.ends_with("it has a newer format (version 2, not 1); upgrade nslc"), "{message}");
    }
}

#[test]
fn a_folder_has_one_server_at_a_time() {
    let kept = Kept::begin(TEN_FRAMES);
    assert!(DataFolder::open(kept.folder.path()).unwrap_err().to_string().ends_with("in use by another server"));
    drop(kept.journal);
    DataFolder::open(kept.folder.path()).unwrap();
}

#[test]
fn a_world_that_its_log_does_not_explain_is_saved_directly() {
    let mut kept = Kept::begin(TEN_FRAMES);
    kept.journal.most_copied = 0;
    kept.run(8);
    // As an impure native function would.
    kept.world.step(&kept.steer()).unwrap();
    kept.journal.append(&kept.world, &[]).unwrap();
    kept.run(1);
    wait_until(|| kept.journal.failed_checkpoints() == 1);
    assert_refused(&files(kept.folder.path()), "give another world");
    kept.run(10);
    wait_until(|| kept.journal.checkpoint_frame() == 20);
    let hash = kept.world.hash();
    assert_eq!(restore(&kept.crash().0).unwrap(), (20, hash));
}

#[test]
fn a_checkpoint_that_cannot_be_written_loses_nothing() {
    let mut kept = Kept::begin(TEN_FRAMES);
    let obstacle = kept.folder.path().join("checkpoint-0000000000010.tmp");
    fs::create_dir(&obstacle).unwrap();
    kept.run(10);
    wait_until(|| kept.journal.failed_checkpoints() == 1);
    fs::remove_dir(obstacle).unwrap();
    assert_eq!(restore(&files(kept.folder.path())).unwrap(), (10, kept.hashes[10]));
    kept.run(10);
    wait_until(|| kept.journal.checkpoint_frame() == 20);
}
