//! The benchmark's world gives the results of its hand-written twins, however it is run.

use nsl_tests::{Run, Scratch, workspace_dir};

/// Gives what a run prints. The report comes in frame `report + 1`.
fn run(folder: &Scratch, (grid, points, report): (u32, u32, u32), options: &str) -> String {
    let params = format!("--set GRID={grid} --set POINTS={points} --set REPORT={report}");
    let mut command = folder.nslc();
    command
        .arg("run")
        .arg(workspace_dir().join("benches/worlds/swarm.nsl"))
        .args(params.split(' '))
        .args(options.split(' '));
    command.finish().success().stdout
}

#[test]
fn it_prints_the_known_lines() {
    for (size, line) in [
        ((10, 200, 30), "hits 50 sum 538029414\n"),
        ((20, 676, 250), "hits 925 sum 164461306\n"),
        ((100, 50_000, 200), "hits 196857 sum 356471370\n"),
    ] {
        assert_eq!(run(&Scratch::new(), size, &format!("--release --frames {}", size.2 + 1)), line);
    }
}

#[test]
fn threads_build_modes_and_snapshots_leave_the_hash_alone() {
    // Enough points for the frames to be spread over the threads and regrouped.
    let (folder, size) = (Scratch::new(), (30, 5_000, 80));
    let wanted = run(&folder, size, "--frames 81 --hash --threads 1");
    assert!(wanted.starts_with("hits ") && wanted.contains("\nframe 81 hash "), "{wanted}");
    for options in ["--threads 2", "--threads 8", "--release --threads 1", "--release --threads 8 --history 8"] {
        assert_eq!(run(&folder, size, &format!("--frames 81 --hash {options}")), wanted, "{options}");
    }
    run(&folder, size, "--frames 40 --threads 2 --save half.nsls");
    assert_eq!(run(&folder, size, "--frames 41 --hash --release --load half.nsls"), wanted);
}
