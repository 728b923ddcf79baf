//! Mends a half-typed line just enough that the checker comes to one word in it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::analysis::Analysis;
use super::workspace::{Cursor, Workspace};
use crate::program::{Meaning, Type};
use crate::source::{FileId, SourceFile, Span};
use crate::syntax::parse;
use crate::syntax::words::{Code, Token, is_name};

/// What may be missing after the brackets are closed: nothing, or the end of a statement or of a header.
const ENDINGS: [&str; 3] = ["", ";", " {}"];

/// Parsing one file tells the better repairs from the worse. This many get a check of the whole program.
const REPAIRS_CHECKED: usize = 3;

/// A program in which the checker came to the word.
pub struct Repaired {
    pub analysis: Analysis,
    pub word: Span,
    pub meaning: Meaning,
}

/// A file's text, and where the word now starts in it.
struct Repair(String, usize);

/// Puts `spelling` in the place of `word`, followed by whichever of the `suffixes` suits the line.
pub fn repair(
    workspace: &Workspace,
    cursor: &Cursor,
    code: &Code,
    word: Range<usize>,
    spelling: &str,
    suffixes: &[&str],
) -> Option<Repaired> {
    let text = cursor.analysis.source(cursor.file).text();
    let (statement, statement_start) = statement_before(code, word.start);
    let line_end = word.end + text[word.end..].find(['\n', '\r']).unwrap_or(text.len() - word.end);
    let on_line = code.tokens().skip_while(|token| token.start < word.end).take_while(|token| token.start < line_end);
    let cut = on_line.take_while(|token| !matches!(token.text, "{" | "}")).last().map_or(word.end, |last| last.end());

    let closers = closers(&statement);
    let mended = ENDINGS.map(|ending| format!("{closers}{ending}{}", &text[cut..]));
    let tails = std::iter::once(&text[word.end..]).chain(mended.iter().map(String::as_str));
    let repairs = tails.flat_map(|tail| suffixes.iter().map(move |suffix| (suffix, tail)));
    let repairs =
        repairs.map(|(suffix, tail)| Repair([&text[..word.start], spelling, suffix, tail].concat(), word.start));

    let check = |Repair(text, start): Repair| {
        let trials = BTreeMap::from([(cursor.path().to_owned(), text)]);
        let analysis = workspace.trial(cursor.analysis.main(), &trials)?;
        let word =
            Span { file: analysis.file(cursor.path())?, start: start as u32, end: (start + spelling.len()) as u32 };
        let meaning = analysis.names.get(&word)?.clone();
        // A broken statement only seems to declare its words.
        let is_guess = matches!(&meaning, Meaning::Local(at) if analysis.locals.get(at)?.ty == Type::Error);
        (!is_guess).then_some(Repaired { analysis, word, meaning })
    };
    soundest(repairs).into_iter().find_map(check).or_else(|| {
        // Of the whole statement, only the word and what it is selected from are kept.
        let kept = chain_start(&statement).map_or("", |start| &text[start..word.start]);
        let head = [&text[..statement_start], " ", kept].concat();
        check(Repair([&head, spelling, "();", &text[cut..]].concat(), head.len()))
    })
}

/// The tokens of the statement or header that is under way at `offset`, and where the one before it ends.
pub fn statement_before(code: &Code, offset: usize) -> (Vec<Token<'_>>, usize) {
    let (mut statement, mut start) = (Vec::new(), 0);
    for token in code.tokens().take_while(|token| token.start < offset) {
        let is_in_for = || semicolons_in_for(&statement).is_some_and(|count| count < 2);
        if matches!(token.text, "{" | "}") || (token.text == ";" && !is_in_for()) {
            statement.clear();
            start = token.end();
        } else {
            statement.push(token);
        }
    }
    (statement, start)
}

fn semicolons_in_for(statement: &[Token]) -> Option<usize> {
    (statement.first()?.text == "for").then(|| statement.iter().filter(|token| token.text == ";").count())
}

/// What closes the brackets, map types and conditionals that are open after these tokens.
fn closers(statement: &[Token]) -> String {
    let (after_key, after_value) = (", int> _", "> _");
    let mut open = Vec::new();
    for (index, token) in statement.iter().enumerate() {
        match token.text {
            "<" if index > 0 && statement[index - 1].text == "map" => open.push(after_key),
            "," if open.pop_if(|last| *last == after_key).is_some() => open.push(after_value),
            ">" => drop(open.pop_if(|last| *last == after_value)),
            "(" => open.push(")"),
            "[" => open.push("]"),
            "?" => open.push(" : 0"),
            ")" | "]" | ":" => drop(open.pop()),
            _ => {}
        }
    }
    if semicolons_in_for(statement) == Some(1) {
        let has_parentheses = statement[1].text == "(";
        open.insert(usize::from(has_parentheses).min(open.len()), ";");
    }
    // Only the outermost map is followed by a name.
    open.into_iter().rev().collect::<String>().replace(" _>", ">").replace(" _,", ",")
}

/// The first repair without a syntax error, or else those with the fewest.
fn soundest(repairs: impl Iterator<Item = Repair>) -> Vec<Repair> {
    let mut rated = Vec::new();
    for repair in repairs {
        match parse(FileId(0), &SourceFile::new("", "", &repair.0)).1.len() {
            0 => return vec![repair],
            errors => rated.push((errors, repair)),
        }
    }
    rated.sort_by_key(|(errors, _)| *errors);
    rated.into_iter().take(REPAIRS_CHECKED).map(|(_, repair)| repair).collect()
}

/// Where a chain such as `a.b[i].c().` starts, if these tokens end in one.
fn chain_start(statement: &[Token]) -> Option<usize> {
    statement.last().filter(|last| matches!(last.text, "." | "new"))?;
    let (mut depth, mut start, mut after_word) = (0_usize, None, false);
    for token in statement.iter().rev() {
        match token.text {
            ")" | "]" if depth == 0 && after_word => break,
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            "." | "new" => {}
            word if !after_word && (is_name(word) || matches!(word, "this" | "previous") || word.starts_with('"')) => {}
            _ => break,
        }
        (start, after_word) = (Some(token.start), token.is_word());
    }
    start
}
