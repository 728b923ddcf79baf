//! Seeded scenarios on the samples, the conformance programs and generated programs.

mod corpus;

use nsl_simulation::{run_seeds, seeds};

use self::corpus::CORPUS;

#[test]
fn clients_agree_with_the_server_on_every_program() {
    let seeds = seeds().unwrap_or(0..4 * CORPUS.len() as u64);
    let (count, tally) = (seeds.end - seeds.start, run_seeds(seeds, CORPUS));
    eprint!("{tally}");
    assert!(tally.of("seeds") >= count * 3 / 4, "too few programs start");
}
