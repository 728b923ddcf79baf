//! Sorts what rustc says about a world into the user's business and the compiler's.

use std::iter;

use serde_json::Value;

use crate::emit::{Author, RustFile};

/// Both parts are text for a terminal, and may be empty.
#[derive(Default)]
pub struct Blame {
    /// About native code, in terms of the user's own files.
    pub native: String,
    /// About generated code.
    pub generated: String,
}

impl Blame {
    /// `complaints` are rustc's diagnostics, as JSON.
    pub fn of(complaints: &[Value], natives: &[RustFile]) -> Blame {
        let mut blame = Blame::default();
        for complaint in complaints {
            let rendered = complaint["rendered"].as_str().unwrap_or_default();
            let authors: Vec<_> =
                places(complaint).filter_map(|place| Some((author(place, natives)?, place))).collect();
            let misfit = authors.iter().find_map(|(author, place)| match author {
                Author::Compiler { misfits } => misfits.get(&(place["line_start"].as_u64()? as usize)),
                Author::User { .. } => None,
            });
            if let Some(misfit) = misfit.filter(|_| complaint["level"] == "error") {
                blame.native += &format!("{misfit}\n{}\n", reasons(complaint, misfit));
            } else if authors.iter().any(|(author, _)| matches!(author, Author::User { .. })) {
                blame.native += &with_own_names(rendered, natives);
            } else {
                blame.generated += rendered;
            }
        }
        blame
    }
}

/// Each place that is pointed at, and the calls of the macros that led there.
fn places(complaint: &Value) -> impl Iterator<Item = &Value> {
    let spans = complaint["spans"].as_array().into_iter().flatten();
    spans.flat_map(|span| iter::successors(Some(span), |span| span["expansion"].get("span")))
}

fn author<'a>(place: &Value, natives: &'a [RustFile]) -> Option<&'a Author> {
    let path = place["file_name"].as_str()?.replace('\\', "/");
    natives.iter().find(|file| path.strip_prefix("src/") == Some(&file.path)).map(|file| &file.author)
}

/// rustc's words without its excerpt, as further notes under `report`.
fn reasons(complaint: &Value, report: &str) -> String {
    let margin = " ".repeat(report.lines().last().and_then(|line| line.find('=')).unwrap_or_default());
    let children = complaint["children"].as_array().into_iter().flatten();
    let notes = children.filter(|child| child["level"] == "note" && child["spans"][0].is_null());
    let lines = iter::once(complaint).chain(notes).filter_map(|part| part["message"].as_str()).flat_map(str::lines);
    lines.map(|line| format!("{margin}= rustc: {}\n", line.trim())).collect()
}

fn with_own_names(rendered: &str, natives: &[RustFile]) -> String {
    let own_name = |line: &str| {
        natives.iter().find_map(|file| {
            let Author::User { name } = &file.author else { return None };
            let (margin, place) = line.split_once("--> ").or_else(|| line.split_once("::: "))?;
            let position = place.replace('\\', "/").strip_prefix(&format!("src/{}:", file.path))?.to_owned();
            Some(format!("{}{name}:{position}", &line[..margin.len() + "--> ".len()]))
        })
    };
    rendered.lines().map(|line| own_name(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
