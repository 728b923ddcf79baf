//! What a name is, under the pointer.

use lsp_types::{Contents, Hover, TextDocumentPositionParams};

use super::workspace::Workspace;

pub fn hover(workspace: &mut Workspace, at: &TextDocumentPositionParams, markdown: bool) -> Option<Hover> {
    let cursor = workspace.cursor(at)?;
    let (span, meaning) = cursor.name()?;
    let description = cursor.analysis.describe(cursor.analysis.text(span), meaning)?;
    // A declaration is one line that starts with a word, so nothing in it can close the fence.
    let code = if markdown { format!("```nsl\n{}\n```", description.declaration()) } else { description.declaration() };
    let contents = Contents::MarkupContent(description.prose(&code, markdown)?);
    Some(Hover { contents, range: Some(cursor.analysis.range(span)) })
}
