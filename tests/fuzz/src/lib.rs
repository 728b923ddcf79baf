//! What the fuzz targets do with their bytes, and the seeds that they start from. `run` runs them.

pub mod client;
pub mod files;
pub mod mutate;
mod pieces;
pub mod script;
mod sections;
pub mod server;
mod session;
pub mod source;
mod world;

mod fair {
    nsl_runtime::include_world!("fair");
}

/// Makes a fuzz target of a function that takes bytes, and one that gives its seeds. With `in pieces`, its input
/// is a list of pieces, and is mutated as one.
#[macro_export]
macro_rules! target {
    ($run:path, $seeds:path, in pieces) => {
        $crate::target!($run, $seeds);
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::mutate(buffer, size, most, seed)
        });
    };
    ($run:path, $seeds:path) => {
        libfuzzer_sys::fuzz_target!(init: $crate::write_seeds($seeds), |input: &[u8]| $run(input));
    };
}

/// Fills the folder that `NSL_FUZZ_SEEDS` names, if it is set. Seeds are made anew for each run, so that they follow
/// the formats.
pub fn write_seeds(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("NSL_FUZZ_SEEDS").map(std::path::PathBuf::from) else { return };
    for (number, seed) in seeds().iter().enumerate() {
        std::fs::write(folder.join(format!("seed-{number}")), seed).expect("the folder for seeds can be written");
    }
}
