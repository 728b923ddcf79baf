//! A diagnostic as one line of JSON.

use serde_json::{Value, json};

use super::{Diagnostic, Severity};
use crate::source::{Sources, Span};

impl Diagnostic {
    /// One JSON object, without a line end. Lines and columns count from 1, and columns count code points.
    pub fn to_json(&self, sources: &Sources) -> String {
        let mut object = place(self.span, &self.message, sources);
        object["severity"] = json!(match self.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
        });
        object["code"] = json!(self.code.id);
        object["label"] = json!(self.label);
        object["related"] = self.secondary.iter().map(|(span, label)| place(*span, label, sources)).collect();
        object["notes"] = json!(self.notes);
        object["hint"] = json!(self.hint);
        object.to_string()
    }
}

fn place(span: Span, message: &str, sources: &Sources) -> Value {
    let file = sources.file(span.file);
    let (start, end) = (file.position(span.start), file.position(span.end));
    json!({
        "message": message,
        "file": file.name(),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
    })
}
