//! Seeded scenarios on the samples, the conformance programs and generated programs.

mod corpus;
mod eights;

use std::collections::BTreeSet;

use nsl_runtime::scene::class_colors;
use nsl_simulation::{run_seeds, seeds};

use self::corpus::CORPUS;

#[test]
fn no_two_classes_share_a_colour_while_there_are_enough() {
    for (title, program) in CORPUS {
        let colors = class_colors(program.schema());
        assert_eq!(BTreeSet::from_iter(&colors).len(), colors.len().min(12), "{title}");
    }
}

#[test]
fn clients_agree_with_the_server_on_every_program() {
    let seeds = seeds().unwrap_or(0..4 * CORPUS.len() as u64);
    let (count, tally) = (seeds.end - seeds.start, run_seeds(seeds, CORPUS));
    eprint!("{tally}");
    assert!(tally.of("seeds") >= count * 3 / 4, "too few programs start");
}

#[test]
fn clients_agree_when_inputs_arrive_at_the_end_of_a_frame() {
    let program = CORPUS.iter().find(|(title, _)| title.ends_with("regions_players.nsl")).unwrap();
    assert_eq!(run_seeds(150..200, &[*program]).of("seeds"), 50);
}
