//! Runs the two worlds of a seed, and compares what they do.

use nsl_tests::generate::CROWD_PARAM;
use nsl_tests::{Finished, Run, first_difference};

use crate::workshop::{World, Worlds};

/// `verify` saves and loads the whole world in every frame, so it covers only the busy start.
const VERIFIED_FRAMES: &str = "80";
const SUCCESS: i32 = 0;
const TEST_FAILED: i32 = 1;
const FAULTED: i32 = 3;

/// How much a program did.
#[derive(Debug)]
pub struct Activity {
    frames: u64,
    solo_lines: usize,
    all_lines: usize,
}

impl Activity {
    pub fn is_lively(&self) -> bool {
        self.frames >= 20 && self.solo_lines >= 20 && self.all_lines >= self.solo_lines + 100
    }
}

pub fn judge(Worlds { suspending, straight }: &Worlds) -> Result<Activity, String> {
    let alone = call(suspending, &["run", "--set", &format!("{CROWD_PARAM}=false")], FAULTED)?;
    let expected = call(straight, &["run"], FAULTED)?;
    compare("the solo does something else than in the straight variant", &expected, &alone)?;

    let options = ["--frames", VERIFIED_FRAMES, "--events", "--hash"];
    let plain = call(suspending, &[&["run", "--threads", "1"], &options[..]].concat(), FAULTED)?;
    let verified = call(suspending, &[&["verify", "--threads", "2"], &options[..]].concat(), FAULTED)?;
    compare("`verify` does something else than `run`", &plain, &verified)?;

    call(suspending, &["test"], TEST_FAILED)?;
    let whole = call(suspending, &["run", "--hash"], FAULTED)?;
    let last_frame = whole.stdout.lines().last().and_then(|line| line.split(' ').nth(1)?.parse().ok());
    // A constructor in frame 0 may fault too, and then there is no frame to name.
    let last_frame = if whole.stderr.contains("the world cannot start: fault") { Some(0) } else { last_frame };
    Ok(Activity {
        frames: last_frame.ok_or_else(|| format!("the last line names no frame\n{}", whole.stderr))?,
        solo_lines: alone.stdout.lines().count(),
        all_lines: whole.stdout.lines().count(),
    })
}

/// The program may fail in the one way that is its own doing.
fn call(world: &World, arguments: &[&str], own_failure: i32) -> Result<Finished, String> {
    let finished = world.command().args(arguments).finish();
    let ordinary = finished.code == Some(SUCCESS) || finished.code == Some(own_failure);
    if ordinary && !finished.stderr.contains("panicked") {
        return Ok(finished);
    }
    let ending: Vec<&str> = finished.stderr.lines().rev().take(15).collect();
    let ending = ending.into_iter().rev().collect::<Vec<_>>().join("\n");
    Err(format!("`{}` ended with status {:?}\n{ending}", arguments.join(" "), finished.code))
}

fn compare(complaint: &str, expected: &Finished, actual: &Finished) -> Result<(), String> {
    match first_difference(&expected.stdout, &actual.stdout) {
        Some(difference) => Err(format!("{complaint}: {difference}")),
        None if expected.code != actual.code => {
            Err(format!("{complaint}: status {:?}, not {:?}\n{}", actual.code, expected.code, actual.stderr))
        }
        None => Ok(()),
    }
}
