//! Timing that every contestant shares.

use std::time::Instant;

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// There must be at least one sample.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Prints the result, and the figures that a world prints under `--stats`.
pub fn run_and_print(twin: &mut dyn crate::Twin, frames: u32) {
    let median = median((0..frames).map(|_| milliseconds(|| twin.step())));
    println!("{}", twin.report());
    eprintln!(r#"{{"frames":{frames},"median_frame_ms":{median}}}"#);
}

/// How far every measured rollback goes.
pub const ROLLBACK_FRAMES: usize = 8;
