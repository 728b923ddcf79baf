//! The parameters of the call that the cursor is in.

use lsp_types::{
    ActiveParameter, Documentation, ParameterInformation, ParameterInformationLabel as Label, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams,
};

use super::analysis::Analysis;
use super::capabilities::Editor;
use super::describe::Description;
use super::positions::utf16_length;
use super::repair::{repair, statement_before};
use super::workspace::Workspace;
use crate::source::Span;
use crate::syntax::words::{Code, Token, is_name};

pub fn help(workspace: &mut Workspace, at: &TextDocumentPositionParams, editor: &Editor) -> Option<SignatureHelp> {
    let cursor = workspace.cursor(at)?;
    let code = Code::of(cursor.analysis.source(cursor.file));
    let (callee, argument) = open_call(&statement_before(&code, cursor.offset).0)?;
    let describe = |analysis: &Analysis, span: Span| {
        let meaning = analysis.names.get(&span).filter(|meaning| analysis.declared_at(meaning) != Some(span))?;
        analysis.describe_call(callee.text, meaning)
    };
    let span = Span { file: cursor.file, start: callee.start as u32, end: callee.end() as u32 };
    let description = describe(&cursor.analysis, span).or_else(|| {
        let repaired = repair(workspace, &cursor, &code, callee.range(), callee.text, &["()"])?;
        describe(&repaired.analysis, repaired.word)
    })?;

    let takes_any_number = description.parameters.iter().flatten().any(|parameter| parameter.contains("… "));
    Some(SignatureHelp {
        signatures: vec![information(&description, editor)],
        active_signature: Some(0),
        active_parameter: Some(ActiveParameter::Int(if takes_any_number { 0 } else { argument })),
    })
}

/// The innermost call that is open after these tokens, and how many of its arguments are complete.
fn open_call<'a>(statement: &[Token<'a>]) -> Option<(Token<'a>, u32)> {
    let mut open: Vec<(Option<Token>, u32)> = Vec::new();
    for (index, token) in statement.iter().enumerate() {
        let is_callee = |word: &Token| is_name(word.text) || matches!(word.text, "int" | "float");
        match (token.text, open.last_mut()) {
            ("(", _) => open.push((statement[..index].last().copied().filter(is_callee), 0)),
            ("[", _) => open.push((None, 0)),
            (")" | "]", _) => drop(open.pop()),
            (",", Some((_, commas))) => *commas += 1,
            _ => {}
        }
    }
    open.into_iter().rev().find_map(|(callee, commas)| Some((callee?, commas)))
}

fn information(description: &Description, editor: &Editor) -> SignatureInformation {
    let mut start = utf16_length(&description.head) + utf16_length("(");
    let parameter = |text: &String| {
        let bounds = (start, start + utf16_length(text));
        start = bounds.1 + utf16_length(", ");
        let label = if editor.takes_label_offsets { Label::Tuple(bounds) } else { Label::String(text.clone()) };
        ParameterInformation { label, documentation: None }
    };
    SignatureInformation {
        label: description.declaration(),
        documentation: description.prose("", editor.signature_markdown).map(Documentation::MarkupContent),
        parameters: Some(description.parameters.iter().flatten().map(parameter).collect()),
        active_parameter: None,
    }
}
