//! Runs a set of worlds, and gives lines that must be the same on every target. `run` compares them.

mod case;
mod cases;
mod digest;

use std::process::ExitCode;

fn main() -> ExitCode {
    let (text, passed) = report();
    print!("{text}");
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The lines of every case, or the reason why it has none; and whether all have theirs.
fn report() -> (String, bool) {
    let (mut text, mut passed) = (String::new(), true);
    for (name, outcome) in cases::run_all() {
        passed &= outcome.is_ok();
        let lines = outcome.unwrap_or_else(|error| vec![format!("FAILED: {error}")]);
        text.extend(lines.iter().map(|line| format!("{name}: {line}\n")));
    }
    (text, passed)
}

/// A wasm module has no standard output, so its host reads the report from memory, up to a zero byte.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
extern "C" fn report_address() -> *const u8 {
    (report().0 + "\0").leak().as_ptr()
}
