//! Gives each top-level declaration its place in the program.

use std::collections::HashMap;

use la_arena::{Arena, RawIdx};

use super::builtins::built_in_name;
use super::{Names, Symbol};
use crate::diagnostics::{Code, Diagnostic};
use crate::limits;
use crate::program::{
    Body, Class, ClassId, ClassKind, Constant, ConstantId, Expr, ExprKind, Function, FunctionId, InterfaceId, Name,
    Origin, Program, RecordId, Type,
};
use crate::source::{FileId, Span};
use crate::syntax::ParsedFile;
use crate::syntax::ast::{self, ItemKind, MemberKind};

const DUPLICATE_TEST: Code = Code::new("E0208", "two tests with one title");
const ROOT_OUTSIDE_MAIN: Code = Code::new("E0209", "top-level `new` in an imported file");
const TOO_MANY: Code = Code::new("E0210", "too many declarations");

const DEFAULT_FPS: i64 = 30;

/// A constant or a field: something with a type and perhaps an initialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Constant(ConstantId),
    ClassField(ClassId, usize),
    InterfaceField(InterfaceId, usize),
}

/// The syntax behind each declaration, for the type checker to work through. Lists are in source order.
#[derive(Default)]
pub(crate) struct Declarations<'a> {
    pub aliases: Vec<(&'a ast::Name, &'a ast::Type)>,
    /// Each with its fields as written. The built-in records are left out.
    pub records: Vec<(RecordId, Vec<&'a ast::Variable>)>,
    pub variables: Vec<(Slot, &'a ast::Variable)>,
    pub functions: Vec<(FunctionId, &'a ast::Function)>,
    pub tests: Vec<(FunctionId, &'a ast::Block)>,
    pub signatures: Vec<(InterfaceId, usize, &'a ast::Function)>,
    pub receives: Vec<(InterfaceId, &'a ast::Name)>,
    pub classes: Vec<(ClassId, &'a ast::Class)>,
    pub roots: Vec<&'a ast::Expr>,
}

/// Returns a program that has every name, but as yet no types, values or bodies.
pub(crate) fn declare<'a>(
    files: &'a [ParsedFile],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Program, Names<'a>, Declarations<'a>) {
    let program = Program {
        enums: Arena::new(),
        records: Arena::new(),
        interfaces: Arena::new(),
        classes: Arena::new(),
        functions: Arena::new(),
        constants: Arena::new(),
        roots: Vec::new(),
        fps: ConstantId::from_raw(RawIdx::from_u32(0)),
    };
    let names = Names {
        origins: files.iter().map(|file| file.origin).collect(),
        incomplete: files.iter().any(|file| !file.tree.complete),
        ..Names::default()
    };
    let mut declarer =
        Declarer { program, names, declarations: Declarations::default(), titles: HashMap::new(), diagnostics };
    declarer.names.provide_builtins(&mut declarer.program.records);
    for item in files.iter().flat_map(|file| &file.tree.items) {
        declarer.item(item);
    }
    declarer.frame_rate();
    declarer.check_counts();
    (declarer.program, declarer.names, declarer.declarations)
}

pub(super) struct Declarer<'a, 'd> {
    pub program: Program,
    pub names: Names<'a>,
    pub declarations: Declarations<'a>,
    pub diagnostics: &'d mut Vec<Diagnostic>,
    titles: HashMap<&'a str, Span>,
}

/// Stands for a value until the type checker has been there.
pub(super) fn unchecked(span: Span) -> Expr {
    Expr { kind: ExprKind::Error(Vec::new()), ty: Type::Error, span }
}

/// Pairs the names of one declaration with its comment, which goes to the first.
pub(super) fn documented<'a>(
    variables: &'a [ast::Variable],
    docs: &'a [String],
) -> impl Iterator<Item = (&'a ast::Variable, &'a [String])> {
    variables.iter().zip(std::iter::once(docs).chain(std::iter::repeat(&[][..])))
}

impl<'a> Declarer<'a, '_> {
    fn item(&mut self, item: &'a ast::Item) {
        let docs = &item.docs;
        match &item.kind {
            ItemKind::ImportFile(_) | ItemKind::ImportStandard(_) => {}
            ItemKind::Const(variables) | ItemKind::Param(variables) => {
                for (variable, docs) in documented(variables, docs) {
                    let constant = self.constant(variable, docs, None);
                    self.program.constants[constant].is_param = matches!(item.kind, ItemKind::Param(_));
                    self.global(&variable.name, Symbol::Constant(constant));
                }
            }
            ItemKind::Alias(name, ty) => {
                self.global(name, Symbol::Alias(self.declarations.aliases.len()));
                self.declarations.aliases.push((name, ty));
            }
            ItemKind::Enum(syntax) => self.enumeration(syntax, docs),
            ItemKind::Record(syntax) => self.record(syntax, docs),
            ItemKind::Interface(syntax) => self.interface(syntax, docs),
            ItemKind::Class(syntax) => self.class(syntax, docs),
            ItemKind::Function(syntax) => {
                let function = self.function(syntax, docs, None);
                self.global(&syntax.name, Symbol::Function(function));
            }
            ItemKind::Native(native) => self.native(native),
            ItemKind::Test(title, body) => self.test(title, body, docs),
            ItemKind::New(root) if item.span.file == FileId(0) => self.declarations.roots.push(root),
            ItemKind::New(_) => self.diagnostics.push(
                ROOT_OUTSIDE_MAIN
                    .at(item.span, "a top-level `new` belongs in the main file")
                    .hint("move it to the file that is given to the compiler"),
            ),
            ItemKind::Error(names) => self.broken_globals(names),
        }
    }

    pub fn global(&mut self, name: &'a ast::Name, symbol: Symbol) {
        let origin = self.names.origin(name.span.file);
        self.diagnostics.extend(self.names.globals[origin as usize].declare(name, symbol));
    }

    fn broken_globals(&mut self, names: &'a [ast::Name]) {
        for name in names {
            let origin = self.names.origin(name.span.file);
            self.names.globals[origin as usize].provide(&name.text, Symbol::Broken);
        }
    }

    pub fn constant(&mut self, variable: &'a ast::Variable, docs: &[String], class: Option<ClassId>) -> ConstantId {
        let name = self.names.declared(&variable.name, docs);
        let value = unchecked(name.span);
        let constant = self.program.constants.alloc(Constant { name, class, is_param: false, ty: Type::Error, value });
        self.declarations.variables.push((Slot::Constant(constant), variable));
        constant
    }

    pub fn function(&mut self, syntax: &'a ast::Function, docs: &[String], class: Option<ClassId>) -> FunctionId {
        let function = self.empty_function(self.names.declared(&syntax.name, docs), class);
        self.declarations.functions.push((function, syntax));
        function
    }

    fn empty_function(&mut self, name: Name, class: Option<ClassId>) -> FunctionId {
        let (parameters, locals) = (Vec::new(), Arena::new());
        self.program.functions.alloc(Function {
            name,
            class,
            parameters,
            result: Type::Void,
            locals,
            body: Body::Broken,
        })
    }

    pub fn empty_class(&mut self, name: Name, kind: ClassKind) -> ClassId {
        self.program.classes.alloc(Class {
            name,
            kind,
            implements: Vec::new(),
            fields: Vec::new(),
            constructor: None,
            execute: None,
            draw: None,
            methods: Vec::new(),
            receives: Vec::new(),
        })
    }

    fn native(&mut self, native: &'a ast::Native) {
        for member in &native.members {
            match &member.kind {
                MemberKind::Method(syntax) => {
                    let function = self.function(syntax, &member.docs, None);
                    self.program.functions[function].body = native.file.map_or(Body::Broken, Body::Native);
                    self.global(&syntax.name, Symbol::Function(function));
                }
                MemberKind::Error(names) => self.broken_globals(names),
                _ => {}
            }
        }
    }

    fn test(&mut self, title: &'a ast::Text, body: &'a ast::Block, docs: &[String]) {
        let origin = self.names.origin(title.span.file);
        // Importing a standard module does not make its tests the program's.
        if origin == Origin::Standard {
            return;
        }
        let first = *self.titles.entry(&title.value).or_insert(title.span);
        if first != title.span {
            let message = format!("two tests have the title {:?}", title.value);
            self.diagnostics.push(DUPLICATE_TEST.at(title.span, message).secondary(first, "first used here"));
        }
        let name = |text: &str| Name { text: text.to_owned(), span: title.span, docs: docs.to_vec(), origin };
        let class = self.empty_class(name(&title.value), ClassKind::Test);
        let execute = self.empty_function(name("execute"), Some(class));
        self.program.classes[class].execute = Some(execute);
        self.declarations.tests.push((execute, body));
    }

    /// The program's own `FPS` is the frame rate, so standard modules see it too.
    fn frame_rate(&mut self) {
        self.program.fps = match self.names.globals[Origin::Program as usize].get("FPS") {
            Some(Symbol::Constant(own)) => own,
            _ => self.program.constants.alloc(Constant {
                name: built_in_name("FPS"),
                class: None,
                is_param: true,
                ty: Type::Int,
                value: Expr { kind: ExprKind::Int(DEFAULT_FPS), ty: Type::Int, span: Span::default() },
            }),
        };
        self.names.globals[Origin::BuiltIn as usize].provide("FPS", Symbol::Constant(self.program.fps));
    }

    fn check_counts(&mut self) {
        let class = self.program.classes.values().nth(limits::CLASSES).map(|class| &class.name);
        let record = self.declarations.records.get(limits::RECORDS).map(|(id, _)| &self.program.records[*id].name);
        for (excess, limit, what) in
            [(class, limits::CLASSES, "classes and tests"), (record, limits::RECORDS, "records")]
        {
            let message = format!("a program may have at most {limit} {what}");
            self.diagnostics.extend(excess.map(|name| TOO_MANY.at(name.span, message)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, assert_marked_files};

    #[test]
    fn test_titles_differ() {
        assert_marked(
            r#"
            test "a" { }
            test "b" { }
            test "a" { } // E0208
            "#,
        );
    }

    #[test]
    fn only_the_main_file_has_roots() {
        assert_marked_files(&[
            ("main.nsl", "import \"lib.nsl\"; new C();"),
            ("lib.nsl", "class C { }\nnew C(); // E0209"),
        ]);
    }

    #[test]
    fn classes_and_records_are_counted() {
        use crate::limits::{CLASSES, RECORDS};
        use crate::program::Origin;
        use crate::source::{FileId, SourceFile};
        use crate::syntax::ast::ItemKind;
        use crate::syntax::{ParsedFile, parse};

        // Copying one parsed item is much quicker than parsing them all.
        let errors = |text: &str, count: usize| {
            let (mut tree, _) = parse(FileId(0), &SourceFile::new("", "", text));
            tree.items = vec![tree.items[0].clone(); count];
            for (number, item) in tree.items.iter_mut().enumerate() {
                match &mut item.kind {
                    ItemKind::Class(class) => class.name.text = format!("C{number}"),
                    ItemKind::Record(record) => record.name.text = format!("R{number}"),
                    _ => unreachable!(),
                }
            }
            let mut diagnostics = Vec::new();
            super::declare(&[ParsedFile { id: FileId(0), origin: Origin::Program, tree }], &mut diagnostics);
            diagnostics.iter().map(|diagnostic| diagnostic.code.id).collect::<Vec<_>>()
        };
        for (text, limit) in [("class C { }", CLASSES), ("struct R { }", RECORDS)] {
            assert_eq!(errors(text, limit), [""; 0]);
            assert_eq!(errors(text, limit + 1), ["E0210"]);
        }
    }
}
