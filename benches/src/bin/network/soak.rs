//! A server's memory and data folder over time, while players and points come and go.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::load::{Options, join};
use crate::process::pause;
use crate::{Result, percentile, print_head};

/// The players come in this many groups, and the oldest makes way for one with new names.
const GROUPS: u32 = 5;
const SECONDS_BETWEEN_GROUPS: u32 = 6;
/// One group in so many is killed, so that its players stay until their grace ends.
const KILLED_ONE_IN: u32 = 3;
const SERVER_OPTIONS: [&str; 4] = ["--set", "LIFE=20", "--grace", "5"];
const SAMPLES_A_SECOND: u32 = 4;
const MEBIBYTE: f64 = (1 << 20) as f64;

pub fn run(executable: &Path, options: &Options, minutes: u32) -> Result<()> {
    let size = options.clients.iter().max().expect("the option has a default").div_ceil(GROUPS);
    let real = options.real.div_ceil(GROUPS).min(size);
    let mut server = options.serve(executable, &SERVER_OPTIONS)?;
    let (mut groups, mut memory, mut folder) = (VecDeque::new(), Vec::new(), Vec::new());
    let (start, mut before, mut outcome) = (Instant::now(), server.metrics()?, Ok(()));

    let sizes = ["resident memory, MiB: median", "most", "data folder, MiB: median", "most"];
    print_head(&[&["minute", "frames a second", "clients", "joins so far", "objects"][..], &sizes].concat());
    for second in 0..minutes * 60 {
        if second % SECONDS_BETWEEN_GROUPS == 0 {
            let number = second / SECONDS_BETWEEN_GROUPS;
            let stay = GROUPS * SECONDS_BETWEEN_GROUPS;
            groups.push_back(join(executable, &server, &format!("group{number}"), [real, size - real], stay)?);
            if number >= GROUPS
                && let Some(oldest) = groups.pop_front()
                && !number.is_multiple_of(KILLED_ONE_IN)
            {
                outcome = outcome.and(oldest.stop().map(drop));
            }
        }
        for sample in 1..=SAMPLES_A_SECOND {
            let due = Duration::from_secs(second.into()) + Duration::from_secs(1) * sample / SAMPLES_A_SECOND;
            pause(due.saturating_sub(start.elapsed()))?;
            server.process.check_running()?;
            memory.push(server.process.resident_bytes()? / MEBIBYTE);
            folder.push(server.folder_bytes()? / MEBIBYTE);
        }
        if (second + 1) % 60 == 0 {
            let now = server.metrics()?;
            let (clients, joins, objects) = (now.get("clients")?, now.get("joins_total")?, now.get("objects")?);
            let (minute, fps) = ((second + 1) / 60, now.rate("frame", &before)?);
            let sizes = [&mut memory, &mut folder]
                .map(std::mem::take)
                .map(|samples| format!("{:.1} | {:.1}", percentile(samples.clone(), 50), percentile(samples, 100)));
            println!("| {minute} | {fps:.1} | {clients} | {joins} | {objects} | {} |", sizes.join(" | "));
            before = now;
        }
    }
    println!();
    outcome?;
    groups.into_iter().try_for_each(|bots| bots.stop().map(drop))?;
    server.stop()
}
