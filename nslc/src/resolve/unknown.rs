//! Errors for names that mean nothing, or the wrong kind of thing.

use super::foreign::{foreign_member, foreign_name, foreign_type, function_as_method};
use super::{Names, Scope, Symbol};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::Type;
use crate::syntax::ast;

const UNKNOWN_NAME: Code = Code::new("E0201", "unknown name");
const UNKNOWN_MEMBER: Code = Code::new("E0204", "unknown field, method or member");
const WRONG_KIND: Code = Code::new("E0205", "wrong kind of name");

/// What the place of a name calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Type,
    Value,
    Function,
}

impl Wanted {
    fn noun(self) -> &'static str {
        match self {
            Wanted::Type => "type",
            Wanted::Value => "value",
            Wanted::Function => "function",
        }
    }

    fn admits(self, symbol: &Symbol) -> bool {
        match symbol {
            // Types are also called, and stand before a dot.
            Symbol::Type(_) | Symbol::Alias(_) => true,
            Symbol::Function(_) | Symbol::Builtin(_) | Symbol::ToString | Symbol::Method(_) => self == Wanted::Function,
            Symbol::Constant(_) | Symbol::Number(_) | Symbol::Local(_) | Symbol::Part(_) => self == Wanted::Value,
            Symbol::Broken => false,
        }
    }
}

impl Symbol {
    /// The error for using this symbol, under `name`, where something else is wanted.
    pub fn misused(&self, name: &ast::Name, wanted: Wanted) -> Option<Diagnostic> {
        let text = &name.text;
        let (found, is_callable) = match self {
            Symbol::Type(_) | Symbol::Alias(_) => ("a type", false),
            Symbol::Function(_) | Symbol::Builtin(_) | Symbol::ToString => ("a function", true),
            Symbol::Method(_) => ("a method", true),
            Symbol::Constant(_) | Symbol::Number(_) => ("a constant", false),
            Symbol::Local(_) => ("a local", false),
            Symbol::Part(_) => ("a field", false),
            Symbol::Broken => return None,
        };
        let hint = match wanted {
            Wanted::Value if is_callable => Some(format!("to call it, write `{text}(…)`")),
            Wanted::Type => foreign_type(text),
            _ => None,
        };
        Some(WRONG_KIND.at(name.span, format!("`{text}` is {found}, not a {}", wanted.noun())).maybe_hint(hint))
    }
}

impl Names<'_> {
    /// The error for a bare name that was not found, unless broken code may have declared it.
    pub fn unknown(&self, name: &ast::Name, wanted: Wanted, scope: &Scope) -> Option<Diagnostic> {
        let class = scope.class.filter(|_| wanted != Wanted::Type).and_then(|id| self.members.get(&Type::Class(id)));
        if self.incomplete || class.is_some_and(|members| members.lacks_names) {
            return None;
        }
        let other_kind = match wanted {
            Wanted::Type => None,
            Wanted::Value => self.callee(name, scope),
            Wanted::Function => self.value(name, scope),
        };
        if let Some(symbol) = other_kind {
            return symbol.misused(name, wanted);
        }

        let text = name.text.as_str();
        let advice = match wanted {
            Wanted::Type => foreign_type(text),
            Wanted::Value => self.enum_with_member.get(text).map(|owner| format!("write `{owner}.{text}`")),
            Wanted::Function => function_as_method(text),
        };
        let import = || module_that_declares(text).map(|module| format!("add `import std.{module};` to the file"));
        let hint = advice.or_else(import).or_else(|| {
            let locals = scope.names().map(|local| (wanted == Wanted::Value).then_some(local));
            let tables = class.into_iter().flat_map(|members| [&members.values, &members.methods]);
            let others = tables.chain(self.visible_from(name.span.file)).flat_map(|table| table.entries());
            self.did_you_mean(text, locals.chain(others.map(|(name, symbol)| wanted.admits(symbol).then_some(name))))
        });
        let hint = hint.or_else(|| foreign_name(text).filter(|_| wanted != Wanted::Type).map(str::to_owned));
        let noun = if wanted == Wanted::Value { "name" } else { wanted.noun() };
        Some(UNKNOWN_NAME.at(name.span, format!("unknown {noun} `{text}`")).maybe_hint(hint))
    }

    /// The error for a field, constant or enum member that `owner`, called `owner_name`, does not have.
    pub fn unknown_member(&self, owner: &Type, owner_name: &str, name: &ast::Name) -> Option<Diagnostic> {
        if let Some(method) = self.method(owner, name) {
            return method.misused(name, Wanted::Value);
        }
        let known = self.members.get(owner).into_iter().flat_map(|members| members.values.entries());
        let noun = if matches!(owner, Type::Enum(_)) { "member" } else { "field" };
        self.missing(owner, format!("`{owner_name}` has no {noun} `{}`", name.text), name, known.map(|(name, _)| name))
    }

    /// The error for a method that `owner` does not have. `built_in` lists those that it has by its nature.
    pub fn unknown_method(
        &self,
        owner: &Type,
        owner_name: &str,
        name: &ast::Name,
        built_in: &[&str],
    ) -> Option<Diagnostic> {
        if let Some(field) = self.member(owner, name) {
            return field.misused(name, Wanted::Function);
        }
        let declared = self.members.get(owner).into_iter().flat_map(|members| members.methods.entries());
        let known = declared.map(|(name, _)| name).chain(built_in.iter().copied());
        self.missing(owner, format!("`{owner_name}` has no method `{}`", name.text), name, known)
    }

    fn missing<'n>(
        &self,
        owner: &Type,
        message: String,
        name: &ast::Name,
        known: impl Iterator<Item = &'n str>,
    ) -> Option<Diagnostic> {
        if self.is_incomplete(owner) {
            return None;
        }
        let hint = foreign_member(owner, &name.text).or_else(|| self.did_you_mean(&name.text, known.map(Some)));
        Some(UNKNOWN_MEMBER.at(name.span, message).maybe_hint(hint))
    }

    fn did_you_mean<'n>(&self, name: &str, candidates: impl Iterator<Item = Option<&'n str>>) -> Option<String> {
        self.suggester.closest(name, candidates).map(|meant| format!("did you mean `{meant}`?"))
    }
}

/// The modules are formatted, so each declaration starts at the margin, with its name before any punctuation.
fn module_that_declares(name: &str) -> Option<&'static str> {
    let declares = |line: &str| {
        let head = line.split(['(', '{', '=', '"']).next().unwrap_or(line);
        line.starts_with(char::is_alphabetic) && head.split_whitespace().skip(1).last() == Some(name)
    };
    let found = nsl_std::MODULES.iter().find(|(_, text)| text.contains(name) && text.lines().any(declares));
    found.filter(|_| !name.starts_with('_')).map(|(module, _)| *module)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, error_codes};

    #[test]
    fn near_misses_are_suggested() {
        assert_marked(
            "
            enum Team { Red, Blue }
            struct Item { int count; }
            class Guard {
                var int health;
                var Itme item; // E0201: did you mean `Item`?
                bool hostile() { return true; }
                void f(Guard other, Item held, int[] items) {
                    print(helth); // E0201: did you mean `health`?
                    print(Other); // E0201: did you mean `other`?
                    print(sqr(2)); // E0201: did you mean `sqrt`?
                    print(lenght(items)); // E0201: did you mean `len`?
                    print(held.cuont); // E0204: did you mean `count`?
                    print(other.hostil()); // E0204: did you mean `hostile`?
                    print(Team.red); // E0204: did you mean `Red`?
                    print(items.indexof(1)); // E0204: did you mean `indexOf`?
                    print(Red); // E0201: write `Team.Red`
                }
            }
            ",
        );
    }

    #[test]
    fn a_name_from_a_standard_module_asks_for_its_import() {
        assert_marked(
            "
            void f(int key) {
                var Grid grid; // E0201: `import std.grid;`
                print(Key.A); // E0201: `import std.controls;`
                print(queueSize(key)); // E0201: `import std.path;`
            }
            ",
        );
        for private in ["_GridRun", "test", "cellSize", "struct"] {
            assert_eq!(super::module_that_declares(private), None);
        }
    }

    #[test]
    fn habits_from_other_languages_get_the_word_to_write() {
        assert_marked(
            "
            void f(int[] items, map<int, int> table, object any) {
                var double d; // E0201: write `float`
                var String s; // E0201: write `string`
                print(items.length); // E0204: `len(x)`
                print(items.size()); // E0204: `len(x)`
                print(table.containsKey(1)); // E0204: write `has`
                print(Math.sqrt(2)); // E0201: stand alone
                print(any.health); // E0204: cast it first
                print(items.last()); // E0204: `a[len(a) - 1]`
                print(items.join(table)); // E0204: in a `for`
                sort(items); // E0201: `items.sort()`
                print(keys(table)); // E0201: `table.keys()`
                print(pointer()); // E0201: `PointerMove`
            }
            ",
        );
    }

    #[test]
    fn an_enum_that_is_used_as_a_list_asks_for_an_array() {
        assert_marked(
            "
            enum Suit { Spades, Hearts }
            void f(int n) {
                for suit in Suit { } // E0205: list them in an array
                print(Suit.values()); // E0325: list them in an array
                print(Suit(n)); // E0325: list them in an array
                print(n as Suit); // E0320: list them in an array
            }
            ",
        );
    }

    #[test]
    fn a_name_of_the_wrong_kind_says_what_it_is() {
        assert_marked(
            "
            struct Item { }
            int twice(int n) { return 2 * n; }
            class C {
                public var int size;
                int total() { return 1; }
                void f(C other) {
                    var twice t; // E0205: is a function, not a type
                    print(twice); // E0205: write `twice(…)`
                    print(total); // E0205: is a method
                    print(other.total); // E0205: is a method
                    print(size()); // E0205: is a field
                    print(other.size()); // E0205: is a field
                    print(Item); // E0205: `Item(…)`
                }
            }
            ",
        );
    }

    #[test]
    fn broken_code_that_loses_no_name_hides_no_other_mistake() {
        assert_marked(
            r#"
            print("start"); // E0111
            class C {
                var int health = 1 +; // E0101
                void hit(int) { } // E0101
                print(health); // E0111
                void f() {
                    hit(health);
                    print(mana); // E0201
                }
            }
            "#,
        );
    }

    #[test]
    fn names_that_broken_code_may_declare_pass_in_silence() {
        for source in [
            "import \"missing.nsl\"; void f(Unit unit) { print(helper(LIMIT), unit.health); }",
            "int helper(int { return 1; } void f() { print(helper(1, 2)); }",
            "class C { var int health = ; void f() { health++; } }",
            "class C { var int a = 1 +\n int g() { return 1; } void f() { print(g()); } }",
            "const int A = 1 +\n int g() { return 1; } void f() { print(g()); }",
            "param (int N = 1; void f() { print(N); }",
            "class C { int health; void f() { health++; } }",
            "struct S { int a; int ; } void f() { print(S(1, 2).a); }",
            "void f() { var int n = 1 +; n++; }",
            "int f() { int n = 1; return n; }",
            "message M { } class C { void execute() { receive M as { } } } void f(C c) { send(c, M()); }",
        ] {
            let codes = error_codes(source);
            assert!(matches!(codes[..], [code] if code.starts_with("E01")), "{source}: {codes:?}");
        }
    }
}
