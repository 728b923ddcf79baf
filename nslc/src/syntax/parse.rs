//! One file, from text to tree.

use std::ops::Range;

use pest::Parser;

use super::ast::File;
use super::braces::{self, Balanced, Repair};
use super::codes::PAST_LIMIT;
use super::grammar::{Grammar, Rule};
use super::report::Report;
use super::scan::{Scanned, scan};
use super::{build, tokens::tokens};
use crate::diagnostics::Diagnostic;
use crate::limits::{FILE_BYTES, NESTING};
use crate::source::{FileId, SourceFile, Span};

/// Parses one file without following its imports. Whatever the text, there is a tree.
pub fn parse(id: FileId, source: &SourceFile) -> (File, Vec<Diagnostic>) {
    if source.text().len() > FILE_BYTES {
        return (File::default(), vec![too_large(id)]);
    }
    let mut report = Report::new(id, source);
    let scanned = scan(&mut report);
    let counted = braces::by_counting(&scanned.text);
    let mut best = attempt(&scanned, &counted, report.clone());

    // Indentation is only evidence: it is believed where it explains the file better.
    if best.1.cost() > report.cost() && !best.1.is_full() && !best.0.items.is_empty() {
        let indented = braces::by_indentation(&scanned.text, source.text());
        let mut guesses = vec![braces::without_pairs(&indented), indented];
        guesses.dedup();
        let mut to_beat = best.1.cost() + usize::from(!counted.is_empty());
        for repairs in guesses.iter().filter(|repairs| **repairs != counted) {
            if repairs.len() < to_beat {
                let guess = attempt(&scanned, repairs, report.clone());
                if guess.1.cost() < to_beat && !guess.0.items.is_empty() {
                    to_beat = guess.1.cost();
                    best = guess;
                }
            }
        }
    }
    let (tree, report) = best;
    (File { comments: scanned.comments, ..tree }, report.finish())
}

pub(super) fn too_large(file: FileId) -> Diagnostic {
    let message = format!("this file is larger than the limit of {} MiB", FILE_BYTES >> 20);
    PAST_LIMIT.at(Span { file, start: 0, end: 0 }, message).hint("split it into several files, joined by `import`")
}

fn attempt<'file>(scanned: &Scanned, repairs: &[Repair], mut report: Report<'file>) -> (File, Report<'file>) {
    let balanced = Balanced::new(&scanned.text, repairs);
    if let Some(bracket) = first_too_deep(&balanced.text) {
        let message = format!("this is nested deeper than the limit of {NESTING} levels");
        let diagnostic = PAST_LIMIT.at(report.span(balanced.in_source(bracket)), message);
        report.add(diagnostic.hint("move the inner part into a function or a variable"));
        return (File::default(), report);
    }
    if !scanned.cut_short {
        repairs.iter().for_each(|repair| repair.report(&mut report));
    }
    match Grammar::parse(Rule::file, &balanced.text).map(|mut matches| matches.next()) {
        Ok(Some(file)) => {
            let tree = build::file(file, &balanced, scanned, &mut report);
            (File { complete: tree.complete && !scanned.cut_short, ..tree }, report)
        }
        // The grammar matches every balanced text, but pest gives up when the thread's stack runs low.
        _ => {
            let diagnostic =
                PAST_LIMIT.at(report.span(0..0), "this file is nested too deeply for the compiler's stack");
            report.add(diagnostic.hint("move inner parts into functions"));
            (File::default(), report)
        }
    }
}

/// The first bracket that would take the grammar deeper than the limit.
fn first_too_deep(text: &str) -> Option<Range<usize>> {
    let (mut blocks, mut brackets, mut maps) = (0_usize, 0_usize, 0_usize);
    let mut previous = "";
    for token in tokens(text, 0) {
        match token.text {
            "{" => blocks += 1,
            "}" => blocks = blocks.saturating_sub(1),
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "<" if previous == "map" => maps += 1,
            ">" => maps = maps.saturating_sub(1),
            _ => {}
        }
        // No expression or type goes past these, so brackets that were left open do not add up.
        if matches!(token.text, ";" | "{" | "}") {
            (brackets, maps) = (0, 0);
        }
        if blocks + brackets > NESTING || maps > NESTING {
            return Some(token.range());
        }
        previous = token.text;
    }
    None
}
