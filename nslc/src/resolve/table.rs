//! One namespace.

use std::collections::HashMap;

use super::Symbol;
use crate::diagnostics::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast;

const DUPLICATE: Code = Code::new("E0202", "name declared twice");

#[derive(Default)]
pub(super) struct Table<'a> {
    /// In order of declaration, so that suggestions are the same in every run.
    entries: Vec<(&'a str, Span, Symbol)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Table<'a> {
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.places.get(name).map(|&place| self.entries[place].2.clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &Symbol)> {
        self.entries.iter().map(|(name, _, symbol)| (*name, symbol))
    }

    /// Enters a name that nobody wrote, or that was written in broken code. It gives way to any other.
    pub fn provide(&mut self, name: &'a str, symbol: Symbol) {
        if !self.places.contains_key(name) {
            self.places.insert(name, self.entries.len());
            self.entries.push((name, Span::default(), symbol));
        }
    }

    /// Enters a declaration. A name declared twice becomes [`Symbol::Broken`], since a use may mean either.
    pub fn declare(&mut self, name: &'a ast::Name, symbol: Symbol) -> Option<Diagnostic> {
        let place = *self.places.entry(&name.text).or_insert(self.entries.len());
        let Some((_, first, earlier)) = self.entries.get_mut(place) else {
            self.entries.push((&name.text, name.span, symbol));
            return None;
        };
        if *first == Span::default() {
            (*first, *earlier) = (name.span, symbol);
            return None;
        }
        let overloads = matches!(
            (&*earlier, symbol),
            (Symbol::Function(_), Symbol::Function(_)) | (Symbol::Method(_), Symbol::Method(_))
        );
        *earlier = Symbol::Broken;
        let hint = overloads.then_some("there is no overloading: give each function a name of its own");
        Some(declared_twice(&name.text, name.span, *first).maybe_hint(hint))
    }
}

pub(super) fn declared_twice(name: &str, span: Span, first: Span) -> Diagnostic {
    DUPLICATE.at(span, format!("`{name}` is declared twice")).secondary(first, "first declared here")
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_name_declared_twice_is_reported_once_and_its_uses_pass() {
        assert_marked(
            r#"
            int f(int n) { return n; }
            int f(string s) { return 1; } // E0202: no overloading
            struct Item { int a; }
            enum Item { A } // E0202
            enum Team { Red,
                Red } // E0202
            struct Pair { int a;
                int a; } // E0202
            class C {
                const int N = 1;
                var int N; // E0202
                constructor() { }
                constructor(int n) { } // E0202: one constructor
                void g(int a,
                    int a) { } // E0202
                void execute() { print(f("x"), f(1), Item.A, Item(1), new C(2), N); }
            }
            "#,
        );
    }
}
