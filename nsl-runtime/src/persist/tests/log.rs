use super::*;

const AMOUNTS: [i64; 4] = [3, 0, 0, 9];

/// A log without its end, where each frame's bytes stop, and the end.
fn write() -> (Vec<u8>, Vec<usize>, Vec<u8>) {
    let mut world = start();
    let mut log = LogWriter::after(&world);
    let mut bytes = log.take_bytes();
    let mut ends = vec![bytes.len()];
    for amount in AMOUNTS {
        let inputs = if amount == 0 { Vec::new() } else { add(&world, amount) };
        world.step(&inputs).unwrap();
        log.record(&world, &inputs);
        bytes.extend(log.take_bytes());
        ends.push(bytes.len());
    }
    (bytes, ends, log.finish(&world))
}

fn follow(mut world: Simulation, bytes: &[u8]) -> Result<(LogEntry, usize), LoadError> {
    let mut log = LogReader::open(&world, bytes)?;
    loop {
        match log.advance(&mut world)? {
            LogEntry::Frame => {}
            last => return Ok((last, world.frame() as usize)),
        }
    }
}

#[test]
fn a_log_cut_anywhere_gives_its_whole_frames() {
    let (frames, ends, end) = write();
    let bytes = [frames, end].concat();
    assert_eq!(follow(start(), &bytes).unwrap(), (LogEntry::End, AMOUNTS.len()));
    for length in ends[0]..bytes.len() {
        let whole = ends[1..].iter().filter(|&&end| end <= length).count();
        assert_eq!(follow(start(), &bytes[..length]).unwrap(), (LogEntry::Torn, whole), "{length} bytes");
        for filler in [0, 0xa5] {
            let padded = [&bytes[..length], &[filler; 200]].concat();
            if bytes[length] != filler {
                assert_eq!(follow(start(), &padded).unwrap(), (LogEntry::Torn, whole), "{length} bytes and padding");
            }
        }
    }
}

#[test]
fn only_damage_to_the_last_frame_counts_as_a_torn_write() {
    let (bytes, ends, _) = write();
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        let expected = (place >= ends[AMOUNTS.len() - 1]).then_some((LogEntry::Torn, AMOUNTS.len() - 1));
        assert_eq!(follow(start(), &damaged).ok(), expected, "byte {place}");
    }
}

#[test]
fn a_log_fits_only_the_world_that_wrote_it() {
    let (frames, _, end) = write();
    let bytes = [frames, end].concat();
    let mut settings = start().settings().clone();
    settings.seed += 1;
    let reseeded = Simulation::start(&COUNTER, settings, Options::default()).unwrap();
    assert_eq!(follow(reseeded, &bytes).unwrap().0, LogEntry::Diverged);

    let later = follow(load(&snapshot()).unwrap(), &bytes);
    assert_eq!(later.unwrap_err().to_string(), "it is damaged: the data has frames that begin elsewhere");
    assert_eq!(load(&bytes).unwrap_err().to_string(), "it is a log, not a snapshot");
}

#[test]
fn a_section_of_a_later_release_is_passed_over_or_refused_and_never_taken_for_a_torn_write() {
    let (frames, ..) = write();
    let added = |section| forge(FileKind::Log, &frames, |all| all.push((Section(section), vec![1])));
    assert_eq!(follow(start(), &added(200)).unwrap().1, AMOUNTS.len());
    assert!(matches!(follow(start(), &added(100)), Err(LoadError::NewerSection(100))));
}
