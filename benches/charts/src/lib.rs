//! Line charts, as SVG.

use std::fmt::Write;

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 380.0;
/// The edges of the plot. The series are named to its right.
const LEFT: f64 = 84.0;
const RIGHT: f64 = 530.0;
const TOP: f64 = 52.0;
const BOTTOM: f64 = 324.0;
const LINE_HEIGHT: f64 = 16.0;

pub const BLUE: &str = "#0072b2";
pub const ORANGE: &str = "#d55e00";
pub const GREEN: &str = "#007a59";
pub const PURPLE: &str = "#a8508a";
pub const GREY: &str = "#666666";

/// Its texts are put in as they are, so they hold no markup.
pub struct Chart {
    pub title: &'static str,
    pub x_name: &'static str,
    pub y_name: &'static str,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub colour: &'static str,
    pub is_dashed: bool,
    /// In order of x.
    pub points: Vec<(f64, f64)>,
}

/// Places a value between two edges, evenly by what `warp` makes of it.
fn scale(warp: fn(f64) -> f64, (least, most): (f64, f64), from: f64, to: f64) -> impl Fn(f64) -> f64 {
    move |value| from + (to - from) * (warp(value) - warp(least)) / (warp(most) - warp(least))
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

/// A whole number, with commas between its thousands.
pub fn grouped(value: f64) -> String {
    let mut digits = format!("{value:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

fn text(svg: &mut String, (x, y): (f64, f64), style: &str, text: &str) -> std::fmt::Result {
    writeln!(svg, r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#)
}

impl Chart {
    /// With both axes logarithmic.
    pub fn to_svg(&self) -> Result<String, std::fmt::Error> {
        let (least, most) = range(self.points().map(|(_, y)| y));
        let decades = least.log10().floor() as i32..=most.log10().ceil() as i32;
        self.draw(f64::ln, decades.map(|decade| 10_f64.powi(decade)).collect())
    }

    /// With both axes linear, and y from 0.
    pub fn to_linear_svg(&self) -> Result<String, std::fmt::Error> {
        let (_, most) = range(self.points().map(|(_, y)| y));
        let step = 10_f64.powf(most.log10().floor()) / 2.0;
        self.draw(|value| value, (0..=(most / step).ceil() as u32).map(|line| f64::from(line) * step).collect())
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.series.iter().flat_map(|series| &series.points).copied()
    }

    fn draw(&self, warp: fn(f64) -> f64, grid_lines: Vec<f64>) -> Result<String, std::fmt::Error> {
        const CENTRED: &str = r#"text-anchor="middle""#;
        let x_at = scale(warp, range(self.points().map(|(x, _)| x)), LEFT + 16.0, RIGHT);
        let y_at = scale(warp, range(grid_lines.iter().copied()), BOTTOM, TOP);

        let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" "#);
        writeln!(svg, r#"viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" role="img">"#)?;
        writeln!(svg, r#"<title>{}</title><rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#, self.title)?;
        text(&mut svg, (LEFT, 28.0), r#"font-size="15" font-weight="bold""#, self.title)?;
        text(&mut svg, ((LEFT + RIGHT) / 2.0, HEIGHT - 14.0), CENTRED, self.x_name)?;
        text(&mut svg, (-(TOP + BOTTOM) / 2.0, 16.0), &format!(r#"{CENTRED} transform="rotate(-90)""#), self.y_name)?;
        for value in grid_lines {
            let label = if value.fract() != 0.0 { value.to_string() } else { grouped(value) };
            writeln!(svg, r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#dddddd"/>"##, y_at(value))?;
            text(&mut svg, (LEFT - 4.0, y_at(value) + 4.0), r#"text-anchor="end" font-size="11""#, &label)?;
        }
        for &(x, _) in &self.series[0].points {
            text(&mut svg, (x_at(x), BOTTOM + 18.0), &format!(r#"{CENTRED} font-size="11""#), &grouped(x))?;
        }

        let end = |series: &Series| series.points.last().map_or(BOTTOM, |&(_, y)| y_at(y));
        let mut from_the_top = Vec::from_iter(&self.series);
        from_the_top.sort_by(|a, b| end(a).total_cmp(&end(b)));
        let mut label_y = 0.0;
        for series @ Series { name, colour, is_dashed, points } in from_the_top {
            let places = Vec::from_iter(points.iter().map(|&(x, y)| (x_at(x), y_at(y))));
            let path = Vec::from_iter(places.iter().map(|(x, y)| format!("{x:.1} {y:.1}"))).join("L");
            let dashes = if *is_dashed { r#" stroke-dasharray="6 4""# } else { "" };
            writeln!(svg, r#"<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2"{dashes}/>"#)?;
            for (x, y) in places {
                writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#)?;
            }
            label_y = end(series).max(label_y + LINE_HEIGHT);
            text(&mut svg, (RIGHT + 10.0, label_y + 4.0), &format!(r#"fill="{colour}""#), name)?;
        }
        Ok(svg + "</svg>\n")
    }
}
