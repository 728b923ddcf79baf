//! Tables, and their places in docs/speed.md.

use std::ops::Range;
use std::process::Command;

use nsl_charts::{Chart, grouped};

use super::race::Time;
use crate::{Result, in_project, last_line, read, succeed, write};

const PAGE: &str = "docs/speed.md";

pub struct Section {
    pub table: String,
    /// Each with the name of its file.
    pub charts: Vec<(&'static str, Chart)>,
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

impl Target {
    fn is_met_by(self, value: f64) -> Option<bool> {
        match self {
            Target::AtMost(most) => Some(value <= most),
            Target::AtLeast(least) => Some(value >= least),
            Target::None => None,
        }
    }
}

/// A figure beside its target.
pub struct Row {
    pub measure: String,
    pub target: Target,
    pub value: f64,
    pub unit: &'static str,
    /// What the figure was computed from.
    pub from: String,
    /// The same from the medians over the rounds.
    pub by_medians: Option<f64>,
}

impl Row {
    pub fn ratio(measure: impl Into<String>, target: Target, over: Time, under: Time) -> Row {
        let from = format!("{} ÷ {} ms", number(over.fastest), number(under.fastest));
        let (value, by_medians) = (over.fastest / under.fastest, Some(over.median / under.median));
        Row { measure: measure.into(), target, value, unit: "×", from, by_medians }
    }

    pub fn in_percent(self) -> Row {
        Row { value: 100.0 * self.value, by_medians: self.by_medians.map(|it| 100.0 * it), unit: "%", ..self }
    }

    fn cells(self) -> Vec<String> {
        let Row { measure, target, value, unit, from, by_medians } = self;
        let wanted = match target {
            Target::AtMost(most) => format!("at most {most}{unit}"),
            Target::AtLeast(least) => format!("at least {least}{unit}"),
            Target::None => String::new(),
        };
        let verdict = target.is_met_by(value).map_or("", |is_met| if is_met { "yes" } else { "no" });
        let by_medians = by_medians.map(|value| {
            let remark = if target.is_met_by(value) == Some(false) { ", not met" } else { "" };
            format!("{}{unit}{remark}", number(value))
        });
        let cells = [measure, wanted, format!("**{}{unit}**", number(value)), verdict.into(), from];
        cells.into_iter().chain(by_medians).collect()
    }
}

impl From<Vec<Row>> for Section {
    fn from(rows: Vec<Row>) -> Section {
        let mut columns = vec!["measure", "target", "measured", "met", "from"];
        columns.extend(rows.iter().any(|row| row.by_medians.is_some()).then_some("by medians"));
        Section { table: table(&columns, rows.into_iter().map(Row::cells)), charts: Vec::new() }
    }
}

pub fn table(columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let head = format!("| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len()));
    rows.into_iter().fold(head, |table, row| format!("{table}| {} |\n", row.join(" | ")))
}

/// About three significant digits.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..0.1 => format!("{value:.4}"),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => grouped(value),
    }
}

pub fn machine() -> Result<String> {
    // Only Linux has this file.
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    let version = last_line(&succeed(Command::new("rustc").arg("--version"))?.stdout);
    let version = version.split(" (").next().unwrap_or_default();
    Ok(format!("{} cores of {model}, with {version}", std::thread::available_parallelism()?))
}

/// What lies between a section's markers.
fn place(page: &str, name: &str) -> Result<Range<usize>> {
    let (opening, closing) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let start = page.find(&opening).map(|at| at + opening.len());
    let place = start.and_then(|start| Some(start..start + page[start..].find(&closing)?));
    Ok(place.ok_or_else(|| format!("{PAGE} lacks the lines `{}` and `{closing}`", opening.trim_end()))?)
}

pub fn require_place(name: &str) -> Result<()> {
    place(&read(&in_project(PAGE))?, name).map(drop)
}

pub fn publish(name: &str, section: &Section, origin: &str) -> Result<()> {
    let mut text = format!("\n{}\n{origin}\n\n", section.table);
    for (file, chart) in &section.charts {
        write(&in_project(&format!("docs/{file}.svg")), &chart.to_svg()?)?;
        text += &format!("![{}]({file}.svg)\n\n", chart.title);
    }
    let mut page = read(&in_project(PAGE))?;
    page.replace_range(place(&page, name)?, &text);
    write(&in_project(PAGE), &page)
}
