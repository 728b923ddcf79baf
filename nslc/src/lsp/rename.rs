//! Renames a declaration and its uses, if every program then means what it meant before.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use lsp_types::{Range, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use super::Answer;
use super::analysis::Analysis;
use super::navigation::{Family, Key};
use super::workspace::{Cursor, Workspace};
use crate::diagnostics::Diagnostic;
use crate::program::{Body, Class, Meaning, Type};
use crate::source::Span;
use crate::syntax::words::{Code, is_name};

pub fn prepare(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Answer<Range> {
    let Some(cursor) = workspace.cursor(at) else { return Ok(None) };
    Ok(renameable(&cursor, workspace)?.and(cursor.name()).map(|(span, _)| cursor.analysis.range(span)))
}

pub fn rename(workspace: &mut Workspace, request: &RenameParams) -> Answer<WorkspaceEdit> {
    // Edits must fit the files as they are, and not every editor reports changes to them.
    workspace.disk_changed();
    let Some(cursor) = workspace.cursor(&request.text_document_position_params) else { return Ok(None) };
    let Some(family) = renameable(&cursor, workspace)? else { return Ok(None) };
    let (old, new) = (&family.name, &request.new_name);
    if !is_name(new) {
        return Err(format!(
            "`{new}` is not a name: use letters, digits and `_`, start with no digit, and avoid the reserved words"
        ));
    }
    if let Some(reason) = cursor.name().and_then(|(_, meaning)| special_role(&cursor.analysis, meaning, new)) {
        return Err(format!("cannot rename `{old}` to `{new}`, which {reason}"));
    }

    let mut places: BTreeMap<PathBuf, (&Analysis, BTreeMap<u32, Span>)> = BTreeMap::new();
    for analysis in &family.programs {
        for (span, _) in family.occurrences(analysis) {
            let path = analysis.path(span.file).to_owned();
            places.entry(path).or_insert((analysis, BTreeMap::new())).1.insert(span.start, span);
        }
    }
    let (mut texts, mut changes) = (BTreeMap::new(), Vec::new());
    for (path, (analysis, spans)) in places {
        let Some(first) = spans.values().next() else { continue };
        let mut text = analysis.source(first.file).text().to_owned();
        spans.values().rev().for_each(|span| text.replace_range(span.range(), new));
        let edits = spans.values().map(|span| TextEdit { range: analysis.range(*span), new_text: new.clone() });
        changes.push((workspace.uri(&path), edits.collect()));
        texts.insert(path, text);
    }

    // A file that changes may also belong to programs in which the name means something else.
    for before in workspace.programs_with(texts.keys().cloned()) {
        let after = workspace.trial(before.main(), &texts).ok_or("the program can no longer be read")?;
        if let Some(harm) = harm(&before, &after) {
            return Err(format!("cannot rename `{old}` to `{new}`: {harm}"));
        }
    }
    Ok(Some(WorkspaceEdit { changes: Some(changes.into_iter().collect()), ..WorkspaceEdit::default() }))
}

fn renameable(cursor: &Cursor, workspace: &mut Workspace) -> Answer<Family> {
    let (Some((_, meaning)), Some(family)) = (cursor.name(), Family::at(cursor, workspace, &[])) else {
        return Ok(None);
    };
    let foreign = family.keys.iter().find_map(|key| match key {
        Key::BuiltIn(_) => Some("is built in"),
        Key::Declared(path, _) => workspace.modules.holds(path).then_some("a standard module declares"),
    });
    let name = &family.name;
    if let Some(reason) = foreign.or_else(|| special_role(&cursor.analysis, meaning, name)) {
        return Err(format!("cannot rename `{name}`, which {reason}"));
    }
    for analysis in &family.programs {
        if let Some(span) = doubtful_use(analysis, name) {
            return Err(format!("cannot tell what `{name}` means at {}; fix the errors first", place(analysis, span)));
        }
    }
    Ok(Some(family))
}

/// What this declaration is for, if bearing `name` makes it more than a declaration.
fn special_role(analysis: &Analysis, meaning: &Meaning, name: &str) -> Option<&'static str> {
    let program = analysis.program();
    match (meaning, name) {
        (&Meaning::Function(id), _) if matches!(program.functions[id].body, Body::Native(_)) => {
            Some("must match a function in a Rust file")
        }
        (&Meaning::Function(id), "execute" | "constructor") if program.functions[id].class.is_some() => {
            Some("the runtime calls by that name")
        }
        (&Meaning::Function(id), _) if program.classes.values().any(|class| class.draw == Some(id)) => {
            Some("the runtime calls by that name")
        }
        (&Meaning::Constant(id), "FPS") if program.constants[id].class.is_none() => Some("sets the frame rate"),
        _ => None,
    }
}

/// A place where `name` stands in code that has an error, and that the rename might therefore miss.
fn doubtful_use(analysis: &Analysis, name: &str) -> Option<Span> {
    errors(analysis).next()?;
    analysis.checked.files.iter().filter(|file| !analysis.is_standard(file.id)).find_map(|file| {
        let code = Code::of(analysis.source(file.id));
        let words = code.tokens().filter(|token| token.text == name);
        let mut spans = words.map(|word| Span { file: file.id, start: word.start as u32, end: word.end() as u32 });
        spans.find(|span| match analysis.names.get(span) {
            None | Some(Meaning::Unknown(_)) => true,
            Some(Meaning::Local(local)) => analysis.locals.get(local).is_none_or(|local| local.ty == Type::Error),
            Some(_) => false,
        })
    })
}

/// How the renamed program differs from the original, other than in spelling.
fn harm(before: &Analysis, after: &Analysis) -> Option<String> {
    let kind = |analysis: &Analysis, error: &Diagnostic| (error.code.id, place(analysis, error.span));
    let known: BTreeSet<_> = errors(before).map(|error| kind(before, error)).collect();
    if let Some(error) = errors(after).find(|error| !known.contains(&kind(after, error))) {
        return Some(format!("{}, at {}", error.message, place(after, error.span)));
    }
    let mut classes = classes_in_order(before).zip(classes_in_order(after));
    if let Some((class, _)) = classes.find(|(was, is)| was.marker() != is.marker()) {
        let (name, advice) = (&class.name.text, "give the class a `draw` block first");
        return Some(format!("`{name}` is drawn by its public `pos`, `position` and `radius`; {advice}"));
    }
    let changed = bindings(before).zip(bindings(after)).find(|((_, was), (_, is))| was != is);
    changed.map(|(_, (span, _))| format!("`{}` at {} would mean something else", after.text(span), place(after, span)))
}

fn classes_in_order(analysis: &Analysis) -> impl Iterator<Item = &Class> {
    let mut classes = Vec::from_iter(analysis.program().classes.values());
    classes.sort_by_key(|class| class.name.span);
    classes.into_iter()
}

/// Each name in order, with the rank of its declaration among the names. Renaming moves spans but no ranks.
fn bindings(analysis: &Analysis) -> impl Iterator<Item = (Span, Option<usize>)> {
    let spans: Vec<Span> = analysis.names.keys().copied().collect();
    let rank = move |meaning| spans.binary_search(&analysis.declared_at(meaning)?).ok();
    analysis.names.iter().map(move |(span, meaning)| (*span, rank(meaning)))
}

fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    analysis.checked.diagnostics.iter().filter(|found| found.is_error())
}

fn place(analysis: &Analysis, span: Span) -> String {
    let file = analysis.source(span.file);
    format!("{}:{}", file.portable_name(), file.line(span.start))
}
