//! How the swarm scales with threads and with its size.

use nsl_charts::{BLUE, Chart, GREEN, GREY, ORANGE, PURPLE, Series, grouped};

use super::contestants::{Bench, World};
use super::page::{Row, Section, Target, number, table};
use super::race::race;
use crate::Result;

pub fn threads(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for ((size, world), least) in World::swarms().into_iter().zip([1.0, 1.7]) {
        let [one, two] = ["--threads 1", "--threads 2"];
        let contestants =
            [bench.nsl(&world, one), bench.nsl(&world, two), bench.hand(&world, one)?, bench.hand(&world, two)?];
        let [one, two, hand_one, hand_two] = race(contestants, bench.rounds)?.map(|it| it.frame_ms());
        rows.push(Row::ratio(format!("{size}: 1 thread ÷ 2"), Target::AtLeast(least), one, two));
        rows.push(Row::ratio(format!("{size}: the same for the twin"), Target::None, hand_one, hand_two));
    }
    let timed = |threads| bench.embedded("timed", &World::large_swarm(), &format!("serial --threads {threads}"));
    let [one, two] = race([timed(1)?, timed(2)?], bench.rounds)?;
    let share =
        Row::ratio("50,000 points: the serial part", Target::AtMost(3.0), two.time("serial_ms"), one.frame_ms());
    rows.push(share.in_percent());
    Ok(rows.into())
}

pub fn cells(bench: &Bench) -> Result<Section> {
    const THREADS: [u32; 4] = [1, 2, 4, 8];
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for (grid, colour) in [(4, ORANGE), (7, PURPLE), (13, GREEN), (26, BLUE)] {
        let world = World::swarm(grid, 676, 250);
        let contestants = THREADS.map(|threads| bench.nsl(&world, &format!("--threads {threads}")));
        let times = race(contestants, bench.rounds)?.map(|it| it.frame_ms().fastest);
        let cells = grid * grid;
        let best = times.into_iter().fold(f64::MAX, f64::min);
        rows.push([&[cells.to_string()], &times.map(number)[..], &[format!("{:.2}×", times[0] / best)]].concat());
        let points = THREADS.map(f64::from).into_iter().zip(times).collect();
        series.push(Series { name: format!("{cells} cells"), colour, is_dashed: false, points });
    }
    let table = table(&["cells", "1 thread, ms a frame", "2", "4", "8", "1 thread ÷ the best"], rows);
    let chart = Chart { title: "676 points, by threads", x_name: "threads", y_name: "ms a frame", series };
    Ok(Section { table, charts: vec![("speed-cells", chart)] })
}

pub fn growth(bench: &Bench) -> Result<Section> {
    const MIB: f64 = (1 << 20) as f64;
    let (mut sizes, mut times, mut heaps) = (Vec::new(), Vec::new(), Vec::new());
    for (grid, points) in [(100, 50_000), (141, 100_000), (200, 200_000), (316, 500_000)] {
        let world = World::swarm(grid, points, 16);
        let [nsl, history] = ["--threads 1", "--threads 1 --history 8"].map(|options| bench.nsl(&world, options));
        let contestants = [nsl, history, bench.hand(&world, "")?, bench.hand(&world, "--tuned")?];
        times.push(race(contestants.map(|it| it.slow(true)), bench.rounds)?.map(|it| it.frame_ms().fastest));
        // The history is full by then.
        let counted = |options| bench.embedded("counted", &World { frames: 10, ..world.clone() }, options);
        let contestants = [counted("")?, counted("--history 8")?, counted("--hand")?];
        heaps.push(race(contestants, 1)?.map(|it| it.least("heap_bytes") / MIB));
        sizes.push(f64::from(points));
    }
    let rows = sizes.iter().zip(times.iter().zip(&heaps)).map(|(&points, (times, heaps))| {
        let ratios = [times[2], times[3]].map(|twin| format!("{:.2}×", times[0] / twin));
        [&[grouped(points)], &times.map(number)[..], &ratios, &heaps.map(number)].concat()
    });
    let columns = [
        "points",
        "NSL, ms a frame",
        "with history",
        "twin",
        "tuned twin",
        "NSL ÷ twin",
        "NSL ÷ tuned",
        "NSL, MiB",
        "with history",
        "twin",
    ];
    let charts = vec![
        ("speed-growth-time", growth_chart("Time, as the swarm grows", "ms a frame", &sizes, &times)),
        ("speed-growth-memory", growth_chart("Memory, as the swarm grows", "MiB on the heap", &sizes, &heaps)),
    ];
    Ok(Section { table: table(&columns, rows), charts })
}

fn growth_chart<const N: usize>(title: &'static str, y_name: &'static str, sizes: &[f64], rows: &[[f64; N]]) -> Chart {
    let names = [
        ("NSL", BLUE, false),
        ("NSL, 8 frames of history", BLUE, true),
        ("hand-written", GREY, false),
        ("hand-written and tuned", GREY, true),
    ];
    let series = (0..N).zip(names).map(|(column, (name, colour, is_dashed))| {
        let points = sizes.iter().zip(rows).map(|(&points, row)| (points, row[column])).collect();
        Series { name: name.into(), colour, is_dashed, points }
    });
    Chart { title, x_name: "points", y_name, series: series.collect() }
}
