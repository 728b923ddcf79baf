//! From a name to its declaration, and to its uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use lsp_types::{DocumentHighlight, Location, ReferenceParams, TextDocumentPositionParams};

use super::Answer;
use super::analysis::Analysis;
use super::buffers::canonical;
use super::workspace::{Cursor, Workspace};
use crate::program::Meaning;
use crate::source::{FileId, Span};
use crate::syntax::ast::ItemKind;

/// Names one thing in every program that has it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Declared(PathBuf, u32),
    /// By its description.
    BuiltIn(String),
}

impl Key {
    fn of(analysis: &Analysis, name: &str, meaning: &Meaning) -> Option<Key> {
        Some(match analysis.declared_at(meaning) {
            Some(span) => Key::Declared(analysis.path(span.file).to_owned(), span.start),
            None => Key::BuiltIn(analysis.describe(name, meaning)?.head),
        })
    }

    fn path(&self) -> Option<PathBuf> {
        match self {
            Key::Declared(path, _) => Some(path.clone()),
            Key::BuiltIn(_) => None,
        }
    }
}

/// The declarations that must share a name, because interfaces tie them together.
pub struct Family {
    pub name: String,
    pub keys: BTreeSet<Key>,
    /// Those that hold one of the declarations, or one of the files that the search began with.
    pub programs: Vec<Rc<Analysis>>,
}

impl Family {
    pub fn at(cursor: &Cursor, workspace: &mut Workspace, also_search: &[PathBuf]) -> Option<Family> {
        let mut family = Family::alone(cursor)?;
        loop {
            let size = family.keys.len();
            let paths = family.keys.iter().filter_map(Key::path).chain([cursor.path().to_owned()]);
            family.programs = workspace.programs_with(paths.chain(also_search.iter().cloned()));
            for analysis in &family.programs {
                for pair in analysis.implementations() {
                    let keys = pair.map(|member| Key::of(analysis, &family.name, &member));
                    if keys.iter().flatten().any(|key| family.keys.contains(key)) {
                        family.keys.extend(keys.into_iter().flatten());
                    }
                }
            }
            if family.keys.len() == size {
                return Some(family);
            }
        }
    }

    fn alone(cursor: &Cursor) -> Option<Family> {
        let (span, meaning) = cursor.name()?;
        let name = cursor.analysis.text(span).to_owned();
        Some(Family { keys: [Key::of(&cursor.analysis, &name, meaning)?].into(), name, programs: Vec::new() })
    }

    /// Its declarations and uses in one program, in order.
    pub fn occurrences<'a>(&self, analysis: &'a Analysis) -> impl Iterator<Item = (Span, &'a Meaning)> {
        analysis.names.iter().map(|(span, meaning)| (*span, meaning)).filter(|(span, meaning)| {
            analysis.text(*span) == self.name
                && Key::of(analysis, &self.name, meaning).is_some_and(|key| self.keys.contains(&key))
        })
    }
}

pub fn definition(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Answer<Location> {
    let Some(cursor) = workspace.cursor(at) else { return Ok(None) };
    let declared = cursor.name().and_then(|(_, meaning)| cursor.analysis.declared_at(meaning));
    let target = declared.or_else(|| Some(Span { file: named_file(&cursor)?, start: 0, end: 0 }));
    target.map(|span| workspace.location(&cursor.analysis, span)).transpose()
}

/// The file that the `import` or `native` under the cursor names.
fn named_file(cursor: &Cursor) -> Option<FileId> {
    let checked = &cursor.analysis.checked;
    let touches = |span: Span| (span.start..=span.end).contains(&(cursor.offset as u32));
    checked.files.get(cursor.file.0 as usize)?.tree.items.iter().find_map(|item| match &item.kind {
        ItemKind::ImportFile(path) if touches(item.span) => {
            cursor.analysis.file(&canonical(&cursor.path().with_file_name(&path.value)))
        }
        ItemKind::ImportStandard(name) if touches(item.span) => {
            checked.files.iter().map(|file| file.id).find(|&file| {
                cursor.analysis.is_standard(file) && cursor.analysis.path(file).file_stem() == Some(name.text.as_ref())
            })
        }
        ItemKind::Native(native) if touches(native.path.span) => Some(checked.natives[native.file?]),
        _ => None,
    })
}

pub fn references(workspace: &mut Workspace, request: &ReferenceParams) -> Answer<Vec<Location>> {
    let open: Vec<_> = workspace.buffers.keys().cloned().collect();
    let cursor = workspace.cursor(&request.text_document_position_params);
    let Some(family) = cursor.and_then(|cursor| Family::at(&cursor, workspace, &open)) else { return Ok(None) };
    let mut found = BTreeMap::new();
    for analysis in &family.programs {
        for (span, meaning) in family.occurrences(analysis) {
            if request.context.include_declaration || analysis.declared_at(meaning) != Some(span) {
                found.insert((analysis.path(span.file), span.start), workspace.location(analysis, span)?);
            }
        }
    }
    Ok(Some(found.into_values().collect()))
}

pub fn highlights(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
    let cursor = workspace.cursor(at)?;
    let family = Family::alone(&cursor)?;
    let here = family.occurrences(&cursor.analysis).filter(|(span, _)| span.file == cursor.file);
    Some(here.map(|(span, _)| DocumentHighlight { range: cursor.analysis.range(span), kind: None }).collect())
}
