//! Prints the traffic tables of docs/performance.md, and draws their charts anew.

mod peer;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use nsl_charts::{BLUE, Chart, GREY, ORANGE, Series, grouped};
use nsl_traffic::{FORMULA_BYTES, Result, Scenario, Traffic, Variant, measure};
use serde_json::json;

use peer::Peer;

const SECONDS: u32 = 10;

/// One scenario's traffic here and in the peer, and where a chart has it.
struct Row {
    x: u32,
    ours: Traffic,
    peer: Traffic,
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let peer = Peer::read(&in_project("benches/replicon/results.jsonl"))?;
    draw("traffic-whole", &whole_world(&peer)?)?;
    draw("traffic-clients", &many_clients(&peer)?)?;
    draw("traffic-partial", &partial_views(&peer)?)
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn draw(name: &str, chart: &Chart) -> Result<()> {
    let path = format!("docs/{name}.svg");
    std::fs::write(in_project(&path), chart.to_svg()?).map_err(|error| format!("cannot write {path}: {error}"))?;
    println!("\n![{}]({name}.svg)\n", chart.title);
    Ok(())
}

fn ours(scenario: Scenario) -> Result<Traffic> {
    measure(scenario, SECONDS).map_err(|error| format!("{scenario:?}: {error}").into())
}

fn print_head(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// Ours, the formula and the peer, in bytes down for a frame.
fn three_series(rows: &[Row], suffix: &str, is_dashed: bool) -> [Series; 3] {
    let series = |name: &str, colour, y: fn(&Row) -> f64| {
        let points = rows.iter().map(|row| (row.x.into(), y(row))).collect();
        Series { name: format!("{name}{suffix}"), colour, is_dashed, points }
    };
    [
        series("NSL", BLUE, |row| row.ours.bytes_down),
        series("formula", GREY, |row| row.ours.formula()),
        series("bevy_replicon", ORANGE, |row| row.peer.bytes_down),
    ]
}

fn whole_world(peer: &Peer) -> Result<Chart> {
    print_head(&["points", "NSL", "formula", "bevy_replicon"]);
    let mut rows = Vec::new();
    for points in [100, 1000, 10_000] {
        let ours = ours(Scenario::Whole { points })?;
        let peer = peer.traffic(&json!({"scenario": "whole", "points": points}))?;
        let [count, formula, theirs] = [points.into(), ours.formula(), peer.bytes_down].map(grouped);
        println!("| {count} | {:.2} | {formula} | {theirs} |", ours.bytes_down);
        rows.push(Row { x: points, ours, peer });
    }
    Ok(Chart {
        title: "The whole world in view, and no input",
        x_name: "points",
        y_name: "bytes a frame to the client",
        series: three_series(&rows, "", false).into(),
    })
}

fn many_clients(peer: &Peer) -> Result<Chart> {
    print_head(&[
        "clients",
        "view",
        "NSL",
        "NSL ÷ clients",
        "formula",
        "bevy_replicon",
        "NSL, up",
        "bevy_replicon, up",
    ]);
    let mut series = Vec::new();
    for (views, view) in [(true, "5×5"), (false, "all")] {
        let mut rows = Vec::new();
        for clients in [2, 5, 10, 20, 50, 100] {
            let ours = ours(Scenario::Clients { clients, views })?;
            let peer = peer.traffic(&json!({"scenario": "clients", "clients": clients, "views": views}))?;
            let [down, formula, theirs, up, theirs_up] =
                [ours.bytes_down, ours.formula(), peer.bytes_down, ours.bytes_up, peer.bytes_up].map(grouped);
            let each = ours.bytes_down / f64::from(clients);
            println!("| {clients} | {view} | {down} | {each:.1} | {formula} | {theirs} | {up} | {theirs_up} |");
            rows.push(Row { x: clients, ours, peer });
        }
        series.extend(three_series(&rows, if views { ", 5×5 cells" } else { ", everything" }, views));
    }
    Ok(Chart {
        title: "Players who each give an input a second, by what they see",
        x_name: "clients",
        y_name: "bytes a frame from the server",
        series,
    })
}

fn partial_views(peer: &Peer) -> Result<Chart> {
    let ratios = ["formula ÷ NSL", "diagonal", "with `std.grid`"];
    print_head(
        &[&["view", "points a cell", "in view", "NSL", "NSL a point", "bevy_replicon a point"], &ratios[..]].concat(),
    );
    let (sides, mut series) = ([5, 11, 21], Vec::new());
    for density in [2, 5] {
        let (mut points, mut theirs) = (Vec::new(), Vec::new());
        for side in sides {
            let measure = |variant| ours(Scenario::Partial { density, side, variant });
            let (ours, diagonal, grid) =
                (measure(Variant::AlongARow)?, measure(Variant::Diagonal)?, measure(Variant::StdGrid)?);
            let peer = peer.traffic(&json!({"scenario": "partial", "density": density, "side": side}))?;
            let [in_view, down] = [ours.points_in_view, ours.bytes_down].map(grouped);
            print!(
                "| {side}×{side} | {density} | {in_view} | {down} | {:.2} | {:.1} |",
                ours.bytes_per_point(),
                peer.bytes_per_point()
            );
            [ours, diagonal, grid].iter().for_each(|it| print!(" {:.1} |", it.formula() / it.bytes_down));
            println!();
            points.push((side.into(), ours.bytes_per_point()));
            theirs.push((side.into(), peer.bytes_per_point()));
        }
        let is_dashed = density == 2;
        for (name, colour, points) in [("NSL", BLUE, points), ("bevy_replicon", ORANGE, theirs)] {
            series.push(Series { name: format!("{name}, {density} points a cell"), colour, is_dashed, points });
        }
    }
    let points = sides.map(|side| (side.into(), FORMULA_BYTES)).into();
    series.push(Series { name: "formula".into(), colour: GREY, is_dashed: false, points });
    Ok(Chart {
        title: "A moving view of part of the world",
        x_name: "cells along each side of the view",
        y_name: "bytes a frame for each point in view",
        series,
    })
}
