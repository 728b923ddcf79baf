//! A hash of what a program means, by which snapshots, replays and peers know that they belong to it.
//!
//! It is taken over a canonical form: one S-expression for each declaration, sorted, and then one for each top-level
//! `new`, in order. Comments, layout, paths, imports, tests and the spelling of literals and operators leave no trace
//! in it. The form is a stored format, so a change to any of its tags makes every saved world foreign.
//!
//! Nor do `draw` blocks and the functions that draw. No frame runs them, and nothing that is stored or sent depends on
//! them.

mod code;
mod declarations;
mod native;

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_128;

use crate::source::Span;
use crate::syntax::Loaded;
use crate::syntax::ast::ItemKind;

/// `drawing` holds the names of the functions that draw.
pub fn fingerprint(program: &Loaded, drawing: &BTreeSet<Span>) -> u128 {
    xxh3_128(form_without(program, drawing).as_bytes())
}

#[cfg(test)]
pub(crate) fn canonical_form(program: &Loaded) -> String {
    form_without(program, &BTreeSet::new())
}

fn form_without(program: &Loaded, drawing: &BTreeSet<Span>) -> String {
    let native_texts = program.natives.iter().map(|&id| program.sources.file(id).text());
    let native_hashes: Vec<u128> = native_texts.map(native::hash).collect();
    let (mut declarations, mut roots) = (Vec::new(), Vec::new());
    for file in &program.files {
        for item in &file.tree.items {
            let list = if matches!(item.kind, ItemKind::New(_)) { &mut roots } else { &mut declarations };
            list.extend(declarations::forms(&item.kind, file.origin, &native_hashes, drawing));
        }
    }
    declarations.sort_unstable();
    declarations.append(&mut roots);
    declarations.join("\n")
}

/// Writes S-expressions. An atom holds no space or parenthesis unless its length is written before it.
#[derive(Default)]
struct Form {
    text: String,
}

impl Form {
    fn atom(&mut self, atom: &str) -> &mut Form {
        if !self.text.is_empty() && !self.text.ends_with('(') {
            self.text.push(' ');
        }
        self.text.push_str(atom);
        self
    }

    fn string(&mut self, value: &str) -> &mut Form {
        self.atom(&format!("{}\"{value}\"", value.len()))
    }

    fn open(&mut self, tag: &str) -> &mut Form {
        self.atom("(").atom(tag)
    }

    fn close(&mut self) -> &mut Form {
        self.text.push(')');
        self
    }

    fn each<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Form, T) -> &mut Form,
    ) -> &mut Form {
        for part in parts {
            write(self, part);
        }
        self
    }

    /// A part that may be absent, under a tag of its own.
    fn optional<T>(&mut self, tag: &str, part: Option<T>, write: impl FnOnce(&mut Form, T) -> &mut Form) -> &mut Form {
        match part {
            Some(part) => write(self.open(tag), part).close(),
            None => self,
        }
    }

    fn flag(&mut self, tag: &str, is_set: bool) -> &mut Form {
        if is_set { self.open(tag).close() } else { self }
    }
}

#[cfg(test)]
mod tests;
