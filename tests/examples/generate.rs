//! Prints a generated program: `cargo run --package nsl-tests --example generate SEED`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(seed) = std::env::args().nth(1).and_then(|argument| argument.parse().ok()) else {
        eprintln!("usage: generate SEED");
        return ExitCode::from(2);
    };
    print!("{}", nsl_tests::generate::generate(seed));
    ExitCode::SUCCESS
}
