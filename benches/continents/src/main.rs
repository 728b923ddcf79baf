//! Prints the tables of docs/performance.md on following the players, and draws their chart anew.

mod earth;
mod trial;

use std::error::Error;
use std::path::Path;

use nsl_charts::{BLUE, Chart, ORANGE, Series};
use nsl_cluster_simulation::Quorum;

use self::earth::{CONTINENTS, Day, EUROPE};
use self::trial::{Input, Servers, Trial, play};

type Measure = fn(&Input) -> f64;

const MEASURES: [(&str, Measure); 2] = [("round trip", |it| it.round_trip), ("to confirm", |it| it.time_to_confirm)];

/// The two that the chart compares.
const FIXED: (Servers, Quorum) = (Servers::Fixed(EUROPE), Quorum::Within(EUROPE));
const FOLLOWING: (Servers, Quorum) = (Servers::Following, Quorum::Spanning);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, _, fixed, _, following, _] = table(
        Day::OF_EVENINGS,
        [
            (Servers::Fixed(0), Quorum::Within(0)),
            (Servers::Fixed(2), Quorum::Within(2)),
            FIXED,
            (Servers::Fixed(EUROPE), Quorum::Spanning),
            FOLLOWING,
            (Servers::Following, Quorum::Within(EUROPE)),
        ],
    );
    compare(&fixed, &following);
    let chart = Chart {
        title: "The median player through a day",
        x_name: "hour, UTC",
        y_name: "milliseconds",
        series: [by_the_hour(&fixed, "fixed in Europe", ORANGE), by_the_hour(&following, "locality", BLUE)]
            .into_iter()
            .flatten()
            .collect(),
    };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/continents.svg");
    std::fs::write(path, chart.to_linear_svg()?).map_err(|error| format!("cannot write the chart: {error}"))?;
    println!("![{}](continents.svg)\n", chart.title);

    let [fixed, following] = table(Day::FLAT, [FIXED, FOLLOWING]);
    compare(&fixed, &following);
    Ok(())
}

fn percentile<'a>(inputs: impl IntoIterator<Item = &'a Input>, measure: Measure, percent: usize) -> f64 {
    let mut values = Vec::from_iter(inputs.into_iter().map(measure));
    values.sort_unstable_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

fn table<const ROWS: usize>(day: Day, rows: [(Servers, Quorum); ROWS]) -> [Trial; ROWS] {
    println!("| region | log | round trip, ms: median | 95th | time to confirm, ms: median | 95th | moves |");
    println!("|{}", " --- |".repeat(7));
    rows.map(|(servers, quorum)| {
        let trial = play(day, servers, quorum);
        match servers {
            Servers::Fixed(site) => print!("| fixed in {} |", CONTINENTS[site]),
            Servers::Following => print!("| `locality` |"),
        }
        match quorum {
            Quorum::Within(site) => print!(" in {} |", CONTINENTS[site]),
            Quorum::Spanning => print!(" on all three |"),
        }
        for (_, measure) in MEASURES {
            [50, 95].iter().for_each(|&percent| print!(" {:.0} |", percentile(&trial.inputs, measure, percent)));
        }
        println!(" {} |", trial.moves.len());
        trial
    })
}

fn compare(fixed: &Trial, following: &Trial) {
    println!("\nThe busiest continent has {:.0}% of the players.", following.majority * 100.0);
    for (name, measure) in MEASURES {
        let ratio = percentile(&following.inputs, measure, 50) / percentile(&fixed.inputs, measure, 50);
        println!("Median {name}, `locality` beside a server in Europe: {:+.0}%.", (ratio - 1.0) * 100.0);
    }
    following.moves.iter().for_each(|&(hour, site)| println!("At hour {hour:.1}, it moves to {}.", CONTINENTS[site]));
    println!();
}

fn by_the_hour(trial: &Trial, name: &str, colour: &'static str) -> [Series; 2] {
    std::array::from_fn(|index| {
        let (what, measure) = MEASURES[index];
        let median = |hour| percentile(trial.inputs.iter().filter(|input| input.hour == hour), measure, 50);
        let points = (0..24).map(|hour| (hour.into(), median(hour))).collect();
        Series { name: format!("{name}: {what}"), colour, is_dashed: index == 1, points }
    })
}
