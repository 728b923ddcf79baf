//! swarm.nsl beside its hand-written twin.

use std::path::Path;
use std::process::Command;

use crate::{Result, interleaved, last_line, scratch, succeed};

/// The grid, the points and the frames.
const SIZES: [(u32, u32, u32); 2] = [(20, 676, 1_000), (100, 50_000, 40)];

pub fn run(nslc: &Path, rounds: u32) -> Result<()> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("worlds/swarm.nsl");
    let built =
        succeed(Command::new(nslc).arg("build").arg(source).arg("--release").arg("-o").arg(scratch()?.join("swarm")))?;
    let (world, hand) = (last_line(&built.stdout), std::env::current_exe()?.with_file_name("hand"));

    println!(
        "| points | `hand`, ms a frame | NSL ÷ `hand` | with 8 frames of history | NSL, 1 thread ÷ 2 | `hand`, 1 thread ÷ 2 |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (grid, points, frames) in SIZES {
        let by_hand = |threads: u32| {
            command(&hand, &format!("swarm --grid {grid} --points {points} --frames {frames} --threads {threads}"))
        };
        // The report comes a frame after the state that it describes.
        let in_nsl = |options: &str| {
            let params = format!("--set GRID={grid} --set POINTS={points} --set REPORT={frames}");
            command(world.as_ref(), &format!("run {params} --frames {} --stats {options}", frames + 1))
        };
        let mut contestants =
            [by_hand(1), in_nsl("--threads 1"), in_nsl("--threads 1 --history 8"), in_nsl("--threads 2"), by_hand(2)];
        let mut result = None;
        let medians = interleaved(&mut contestants, rounds, |command| median_frame_ms(command, &mut result))?;
        let [hand, nsl, history, nsl_on_two, hand_on_two] = medians[..] else { unreachable!("five were measured") };
        let ratios =
            [nsl / hand, history / hand, nsl / nsl_on_two, hand / hand_on_two].map(|ratio| format!("{ratio:.2}"));
        println!("| {points} | {hand:.3} | {} |", ratios.join(" | "));
    }
    println!();
    Ok(())
}

fn command(program: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' '));
    command
}

/// Every contestant has to print the same `result`.
fn median_frame_ms(command: &mut Command, result: &mut Option<String>) -> Result<f64> {
    let output = succeed(command)?;
    let line = last_line(&output.stdout);
    let wanted = result.get_or_insert_with(|| line.clone());
    if line != *wanted {
        return Err(format!("{command:?} printed `{line}`, but the others `{wanted}`").into());
    }
    let stats: serde_json::Value = serde_json::from_str(&last_line(&output.stderr))?;
    Ok(stats["median_frame_ms"].as_f64().ok_or("the statistics lack a frame time")?)
}
