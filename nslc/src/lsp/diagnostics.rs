//! Keeps the editor's lists of errors and warnings up to date, for every file of the open documents' programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, PublishDiagnosticsParams as Report};

use super::analysis::Analysis;
use super::workspace::Workspace;
use crate::diagnostics::Diagnostic;

/// The warnings about what is never used, or never read.
const UNUSED: [&str; 2] = ["W0402", "W0403"];

/// What the editor was last told, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, Report>);

impl Published {
    /// The reports that are news.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<Report> {
        let now: BTreeMap<_, _> = reports(workspace).into_iter().map(|report| (report.uri.0.clone(), report)).collect();
        let gone = self.0.iter().filter(|(uri, _)| !now.contains_key(*uri));
        let cleared = gone.map(|(_, old)| Report { uri: old.uri.clone(), version: None, diagnostics: Vec::new() });
        let changed = now.iter().filter(|(uri, report)| self.0.get(*uri) != Some(report));
        let news = cleared.chain(changed.map(|(_, report)| report.clone())).collect();
        self.0 = now;
        news
    }
}

fn reports(workspace: &mut Workspace) -> Vec<Report> {
    let open: Vec<PathBuf> = workspace.buffers.keys().cloned().collect();
    let mut programs: BTreeMap<PathBuf, Rc<Analysis>> = BTreeMap::new();
    for path in open {
        let mut holders = workspace.programs_with([path]);
        if holders.first().is_some_and(|first| !first.is_library()) {
            holders.retain(|holder| !holder.is_library());
        }
        programs.extend(holders.into_iter().map(|analysis| (analysis.main().to_owned(), analysis)));
    }

    // For each file, what each program that holds it found there.
    let mut findings: BTreeMap<&Path, Vec<Vec<lsp_types::Diagnostic>>> = BTreeMap::new();
    for analysis in programs.values() {
        for (file, _) in analysis.checked.sources.files().filter(|(file, _)| !analysis.is_standard(*file)) {
            let found = analysis.checked.diagnostics.iter().filter(|found| found.span.file == file);
            let found = found.map(|found| convert(found, analysis, workspace)).collect();
            findings.entry(analysis.path(file)).or_default().push(found);
        }
    }
    let report = |(path, lists): (&Path, Vec<_>)| {
        let diagnostics = if workspace.modules.holds(path) { Vec::new() } else { merge(&lists) };
        let version = workspace.buffers.get(path).map(|buffer| buffer.version);
        (version.is_some() || !diagnostics.is_empty()).then(|| Report {
            uri: workspace.uri(path),
            version,
            diagnostics,
        })
    };
    findings.into_iter().filter_map(report).collect()
}

/// Each finding once. A name is unused only if no program uses it.
fn merge(lists: &[Vec<lsp_types::Diagnostic>]) -> Vec<lsp_types::Diagnostic> {
    let mut merged = Vec::new();
    for (index, list) in lists.iter().enumerate() {
        let is_new = |found: &&lsp_types::Diagnostic| !lists[..index].iter().any(|earlier| earlier.contains(found));
        let holds = |found: &&lsp_types::Diagnostic| {
            found.tags.is_none() || lists.len() == 1 || lists.iter().all(|other| other.contains(found))
        };
        merged.extend(list.iter().filter(is_new).filter(holds).cloned());
    }
    merged
}

fn convert(found: &Diagnostic, analysis: &Analysis, workspace: &Workspace) -> lsp_types::Diagnostic {
    let mut lines = vec![found.message.clone()];
    lines.extend(found.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(found.hint.iter().map(|hint| format!("help: {hint}")));
    let related = found.secondary.iter().filter_map(|(span, label)| {
        Some(DiagnosticRelatedInformation {
            location: workspace.location(analysis, *span).ok()?,
            message: label.clone(),
        })
    });
    lsp_types::Diagnostic {
        range: analysis.range(found.span),
        severity: Some(if found.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp_types::Code::String(found.code.id.to_owned())),
        source: Some("nslc".to_owned()),
        message: lsp_types::Message::String(lines.join("\n")),
        tags: UNUSED.contains(&found.code.id).then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: (!found.secondary.is_empty()).then(|| related.collect()),
        ..lsp_types::Diagnostic::default()
    }
}
