//! What each name means.
//!
//! [`declare`] gives every declaration its place in the program and enters its name in [`Names`]. Every use
//! of a name is then looked up here, by the type checker, since what `a.b` means depends on the type of `a`.

mod builtins;
mod declare;
mod foreign;
mod members;
mod scope;
mod suggest;
mod table;
mod unknown;

use std::collections::HashMap;

#[cfg(feature = "cli")]
pub(crate) use builtins::NAMED_TYPES;
#[cfg(all(test, feature = "cli"))]
pub(crate) use builtins::function_names;
pub(crate) use declare::{Declarations, Slot, declare};
pub(crate) use foreign::COLORS;
pub(crate) use scope::Scope;
pub(crate) use unknown::Wanted;

use crate::program::{Builtin, ConstantId, FunctionId, LocalId, Method, Name, Origin, Type};
use crate::source::FileId;
use crate::syntax::ast;
use suggest::Suggester;
use table::Table;

#[derive(Clone, Debug)]
pub(crate) enum Symbol {
    Type(Type),
    /// By its place in [`Declarations::aliases`].
    Alias(usize),
    Function(FunctionId),
    Builtin(Builtin),
    /// The function `str`.
    ToString,
    Constant(ConstantId),
    /// `PI` or one of its kin, as raw bits.
    Number(i64),
    Local(LocalId),
    /// A field or a member of an enum, by its place in its owner.
    Part(usize),
    Method(Method),
    /// Declared twice, or by something with a syntax error. Any use of it passes in silence.
    Broken,
}

/// The names inside an enum, a record, an interface or a class.
#[derive(Default)]
struct Members<'a> {
    values: Table<'a>,
    /// Apart from the values, because a field never hides a function in a call.
    methods: Table<'a>,
    constructor: Option<Symbol>,
    /// A syntax error may have swallowed some.
    incomplete: bool,
    /// Of some that it swallowed, not even the name is known.
    lacks_names: bool,
}

#[derive(Default)]
pub(crate) struct Names<'a> {
    /// One table for each [`Origin`], in order.
    globals: [Table<'a>; 3],
    members: HashMap<Type, Members<'a>>,
    /// The first enum that has a member of each name, for hints.
    enum_with_member: HashMap<&'a str, &'a str>,
    origins: Vec<Origin>,
    /// A syntax error or a missing import may have swallowed global declarations.
    incomplete: bool,
    suggester: Suggester,
}

impl<'a> Names<'a> {
    /// The name as the typed program holds it.
    pub fn declared(&self, name: &ast::Name, docs: &[String]) -> Name {
        Name { text: name.text.clone(), span: name.span, docs: docs.to_vec(), origin: self.origin(name.span.file) }
    }

    pub fn global(&self, name: &ast::Name) -> Option<Symbol> {
        self.visible_from(name.span.file).find_map(|table| table.get(&name.text))
    }

    /// A bare name in an expression.
    pub fn value(&self, name: &ast::Name, scope: &Scope) -> Option<Symbol> {
        let own = || self.member(&Type::Class(scope.class?), name);
        scope.local(&name.text).map(Symbol::Local).or_else(own).or_else(|| self.global(name))
    }

    /// A bare name before an argument list.
    pub fn callee(&self, name: &ast::Name, scope: &Scope) -> Option<Symbol> {
        scope.class.and_then(|class| self.method(&Type::Class(class), name)).or_else(|| self.global(name))
    }

    /// A field, a class's constant or an enum's member.
    pub fn member(&self, owner: &Type, name: &ast::Name) -> Option<Symbol> {
        self.member_named(owner, &name.text)
    }

    pub fn member_named(&self, owner: &Type, name: &str) -> Option<Symbol> {
        self.members.get(owner)?.values.get(name)
    }

    pub fn method(&self, owner: &Type, name: &ast::Name) -> Option<Symbol> {
        self.method_named(owner, &name.text)
    }

    pub fn method_named(&self, owner: &Type, name: &str) -> Option<Symbol> {
        self.members.get(owner)?.methods.get(name)
    }

    pub fn constructor(&self, class: &Type) -> Option<Symbol> {
        self.members.get(class)?.constructor.clone()
    }

    /// Whether `owner` may have members that were lost to a syntax error.
    pub fn is_incomplete(&self, owner: &Type) -> bool {
        self.members.get(owner).is_some_and(|members| members.incomplete)
    }

    fn origin(&self, file: FileId) -> Origin {
        self.origins[file.0 as usize]
    }

    /// The global tables that a file sees, each before those that it hides.
    fn visible_from(&self, file: FileId) -> impl Iterator<Item = &Table<'a>> {
        self.globals[..=self.origin(file) as usize].iter().rev()
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn locals_and_fields_never_hide_a_function() {
        assert_marked(
            "
            class C {
                var int len, int size;
                int size() { return len([size]); }
                void f(vec2 a) { var dist = dist(a, a); var size = size() + this.size(); var vec2 = vec2(dist, size); }
            }
            ",
        );
    }

    #[test]
    fn a_declaration_hides_a_built_in_one() {
        assert_marked(
            r#"
            string abs(int n) { return "own"; }
            struct vec2 { int n; }
            message Ended { }
            const string PI = "pie";
            const int max = 3;
            class C {
                bool min() { return true; }
                void f() {
                    var string s = abs(1), t = PI, vec2 v = vec2(1), bool b = min();
                    wait Ended as ended;
                    print(ended.who); // E0204
                    print(max(1, 2)); // E0205: is a constant
                }
            }
            "#,
        );
    }

    #[test]
    fn a_standard_module_does_not_see_the_program() {
        use crate::program::Origin;
        use crate::source::{FileId, SourceFile, Sources};
        use crate::syntax::{ParsedFile, parse};

        let texts = [
            (
                Origin::Program,
                "string abs() { return inner(); } string inner() { return own; } const string own = str(outer());",
            ),
            (Origin::Standard, "int inner() { return abs(-1); } int outer() { return inner() + FPS + len(own); }"),
        ];
        let mut sources = Sources::default();
        let files = texts.map(|(origin, text)| {
            let id = sources.add(SourceFile::new("", "", text));
            ParsedFile { id, origin, tree: parse(id, sources.file(id)).0 }
        });
        let mut diagnostics = Vec::new();
        crate::types::check(&sources, &files, &mut diagnostics);
        let found: Vec<_> = diagnostics.iter().map(|found| (found.span.file, found.message.as_str())).collect();
        assert_eq!(found, [(FileId(1), "unknown name `own`")]);
    }
}
