//! What a native file defines, as far as can be told without rustc.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Delimiter, Ident, LexError, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Item, ItemFn, UseTree};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostics::{Code, Diagnostic};
use crate::source::{FileId, Sources, Span};

const RUST_SYNTAX: Code = Code::new("E0501", "syntax error in a native file");
const OTHER_FILE: Code = Code::new("E0502", "native file that reads another file");
const ESCAPING_MACRO: Code = Code::new("E0503", "macro that leaves its native file");

/// syn recurses over brackets and chains of operators. A file with more than this is left to rustc.
const DEEPEST: usize = 1024;

pub struct Outline {
    file: FileId,
    /// The functions that are there whatever is being compiled.
    functions: HashMap<String, ItemFn>,
    /// What else may be called: imports, constants and functions under `cfg`.
    other_values: HashSet<String>,
    types: HashSet<String>,
    /// A glob import or a macro may define any name.
    is_open: bool,
}

impl Outline {
    /// Reports what is wrong with the file itself. Gives `None` if its items cannot be told.
    pub fn of(file: FileId, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Option<Outline> {
        let (functions, other_values, types) = Default::default();
        let mut outline = Outline { file, functions, other_values, types, is_open: false };
        let text = sources.file(file).text();
        let tokens = text.parse().map_err(|error: LexError| {
            let mistake = RUST_SYNTAX.at(outline.span(error.span()), "this is not valid Rust");
            diagnostics.push(mistake.hint("look for a bracket, quote or comment that is not closed, or a stray one"));
        });
        let tokens = tokens.ok()?;
        outline.scan(&tokens, 0, diagnostics)?;
        let parsed = syn::parse2::<syn::File>(tokens).map_err(|error| {
            // The end of the file has no span of its own.
            let (span, end) = (outline.span(error.span()), text.trim_end().len() as u32);
            let span = if span.range().is_empty() { Span { file, start: end, end } } else { span };
            diagnostics.push(RUST_SYNTAX.at(span, format!("this is not valid Rust: {error}")));
        });
        let parsed = parsed.ok()?;
        if let Some(attribute) = parsed.attrs.iter().find(|attribute| attribute.path().is_ident("macro_use")) {
            diagnostics.push(outline.escaping_macro(&attribute.path().segments[0].ident));
        }
        parsed.items.into_iter().for_each(|item| outline.add(item));
        Some(outline)
    }

    pub fn span(&self, span: proc_macro2::Span) -> Span {
        let range = span.byte_range();
        Span { file: self.file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn function(&self, name: &str) -> Option<&ItemFn> {
        self.functions.get(&key(name))
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.function(name).is_some() || self.other_values.contains(&key(name))
    }

    pub fn may_define_value(&self, name: &str) -> bool {
        self.is_open || self.has_value(name)
    }

    pub fn may_define_type(&self, name: &str) -> bool {
        self.is_open || self.types.contains(&key(name))
    }

    /// Looks at tokens, so that it sees inside macros too. Gives `None` if they are nested too deeply.
    fn scan(&self, tokens: &TokenStream, depth: usize, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        use TokenTree::{Group, Ident, Punct};
        let tokens: Vec<_> = tokens.clone().into_iter().collect();
        let mut chain = 1;
        for start in 0..tokens.len() {
            if depth + chain > DEEPEST {
                return None;
            }
            match &tokens[start..] {
                [Ident(word), Ident(name), Punct(end), ..] if word == "mod" && end.as_char() == ';' => {
                    let hint = format!("write `mod {name} {{ … }}`, or give the other file a `native` block");
                    diagnostics.push(self.other_file(name).hint(hint));
                }
                [Ident(name), Punct(mark), Group(_), ..] if mark.as_char() == '!' && is_include(name) => {
                    diagnostics.push(self.other_file(name).hint("put the contents in this file"));
                }
                [Punct(mark), Group(attribute), ..] if mark.as_char() == '#' => {
                    if let Some(Ident(name)) = attribute.stream().into_iter().next()
                        && name == "macro_export"
                    {
                        diagnostics.push(self.escaping_macro(&name));
                    }
                }
                [Punct(mark), ..] if matches!(mark.as_char(), ',' | ';') => chain = 1,
                [Punct(_), ..] => chain += 1,
                [Group(group), ..] => {
                    self.scan(&group.stream(), depth + chain, diagnostics)?;
                    chain = if group.delimiter() == Delimiter::Brace { 1 } else { chain };
                }
                _ => {}
            }
        }
        Some(())
    }

    fn other_file(&self, at: &Ident) -> Diagnostic {
        OTHER_FILE
            .at(self.span(at.span()), "a native file cannot bring in another file")
            .note("only this file is copied into the world, and counts towards its fingerprint")
    }

    fn escaping_macro(&self, attribute: &Ident) -> Diagnostic {
        ESCAPING_MACRO
            .at(self.span(attribute.span()), "a macro of a native file cannot be used outside it")
            .hint(format!("remove `{attribute}`"))
    }

    fn add(&mut self, item: Item) {
        let name = |name: &Ident| key(&name.to_string());
        match item {
            Item::Fn(function) if function.attrs.iter().any(may_change_item) => {
                self.other_values.insert(name(&function.sig.ident));
            }
            Item::Fn(function) => drop(self.functions.insert(name(&function.sig.ident), function)),
            Item::Const(item) => drop(self.other_values.insert(name(&item.ident))),
            Item::Static(item) => drop(self.other_values.insert(name(&item.ident))),
            Item::Type(item) => drop(self.types.insert(name(&item.ident))),
            Item::Use(item) => self.import(&item.tree, false),
            Item::Macro(item) => self.is_open |= item.ident.is_none() && !item.mac.path.is_ident("thread_local"),
            Item::Enum(_) | Item::Impl(_) | Item::Mod(_) | Item::Struct(_) | Item::Trait(_) => {}
            _ => self.is_open = true,
        }
    }

    /// `is_familiar` says that the path so far leads to NSL's own names, which mean the same when they are imported.
    fn import(&mut self, tree: &UseTree, is_familiar: bool) {
        match tree {
            UseTree::Path(path) => self.import(&path.tree, path.ident == "nsl_runtime"),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(tree, is_familiar)),
            UseTree::Name(_) | UseTree::Glob(_) if is_familiar => {}
            UseTree::Name(syn::UseName { ident: name }) | UseTree::Rename(syn::UseRename { rename: name, .. }) => {
                self.types.insert(key(&name.unraw().to_string()));
                self.other_values.insert(key(&name.unraw().to_string()));
            }
            UseTree::Glob(_) => self.is_open = true,
        }
    }
}

/// A name as rustc compares it.
fn key(name: &str) -> String {
    name.trim_start_matches("r#").nfc().collect()
}

fn is_include(name: &Ident) -> bool {
    ["include", "include_bytes", "include_str"].iter().any(|include| name == include)
}

/// Whether the attribute is `cfg`, or may be a macro.
fn may_change_item(attribute: &Attribute) -> bool {
    let harmless = ["allow", "cold", "deny", "doc", "expect", "inline", "must_use", "track_caller", "warn"];
    !harmless.iter().any(|name| attribute.path().is_ident(name))
}
