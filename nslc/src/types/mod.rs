//! Turns syntax trees into the typed program, and reports what the rules of the language forbid.
//!
//! A mistake is reported once and leaves [`Type::Error`] behind, which fits everywhere. That type never
//! stands inside another: an array of it is itself an error.

mod arguments;
mod builtins;
mod calls;
mod construction;
mod convert;
mod describe;
mod expressions;
mod fold;
mod functions;
mod initialisers;
mod interfaces;
mod mentions;
mod messages;
mod methods;
mod operand;
mod operators;
mod order;
mod places;
mod records;
mod statements;
mod switch;
mod unfinished;
mod written;

use std::collections::{HashMap, HashSet};

use crate::diagnostics::Diagnostic;
use crate::program::{
    ClassId, ClassKind, ConstantId, Expr, ExprKind, InterfaceId, LocalId, Mention, Program, RecordId, Type,
};
use crate::resolve::{self, Names, Scope};
use crate::source::{Sources, Span};
use crate::syntax::ParsedFile;

pub fn check(sources: &Sources, files: &[ParsedFile], diagnostics: &mut Vec<Diagnostic>) -> (Program, Vec<Mention>) {
    let (program, names, declarations) = resolve::declare(files, diagnostics);
    let mut checker = Checker {
        sources,
        program,
        names,
        diagnostics,
        aliases: HashMap::new(),
        shapes: HashMap::new(),
        implemented: HashSet::new(),
        unknown_interfaces: HashSet::new(),
        inference: initialisers::Inference::default(),
        known_constants: HashMap::new(),
        mail: messages::Mail::default(),
        mentions: Vec::new(),
        context: Context::new(Site::Constant, None),
    };
    checker.define_aliases_and_records(&declarations);
    checker.define_signatures(&declarations);
    checker.define_interfaces(&declarations);
    checker.check_initialisers(&declarations);
    checker.fold_constants();
    checker.check_frame_rate();
    checker.check_bodies(&declarations);
    // What a class receives is known only once all its code has been read.
    checker.check_sends();
    checker.check_implementations();
    (checker.program, checker.mentions)
}

struct Checker<'a> {
    sources: &'a Sources,
    program: Program,
    names: Names<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The aliases that have been expanded.
    aliases: HashMap<usize, Type>,
    /// The records whose fields have their types.
    shapes: HashMap<RecordId, records::Shape>,
    implemented: HashSet<(ClassId, InterfaceId)>,
    /// Classes with a mistake after `implements`, which might have named any interface.
    unknown_interfaces: HashSet<ClassId>,
    inference: initialisers::Inference,
    known_constants: HashMap<ConstantId, fold::Known>,
    mail: messages::Mail,
    mentions: Vec<Mention>,
    context: Context,
}

/// The kind of code that is being checked, which decides what it may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    /// The value of a constant or param, or the initialiser of a record's field or a transient field.
    Constant,
    /// A top-level `new` statement.
    Root,
    FreeFunction,
    /// Code with an object of its own: a method, a constructor, a field's initialiser or a test.
    Object,
}

/// What is known about the function or initialiser that is being checked.
struct Context {
    site: Site,
    scope: Scope,
    result: Type,
    /// The loops and `receive all` statements around this point.
    loops: usize,
    /// False if a syntax error swallowed some of the code.
    is_complete: bool,
    known_locals: HashMap<LocalId, fold::Known>,
}

impl Context {
    fn new(site: Site, class: Option<ClassId>) -> Context {
        Context {
            site,
            scope: Scope::inside(class),
            result: Type::Void,
            loops: 0,
            is_complete: true,
            known_locals: HashMap::new(),
        }
    }

    /// The class of the object that the code belongs to.
    fn own_class(&self) -> Option<ClassId> {
        self.scope.class.filter(|_| self.site == Site::Object)
    }
}

impl Checker<'_> {
    fn report(&mut self, diagnostic: impl Into<Option<Diagnostic>>) {
        self.diagnostics.extend(diagnostic.into());
    }

    /// Reports a mistake, and returns the expression that stands for it.
    fn reject(&mut self, diagnostic: impl Into<Option<Diagnostic>>, parts: Vec<Expr>, span: Span) -> Expr {
        self.report(diagnostic);
        error(parts, span)
    }

    fn own_class_kind(&self) -> Option<ClassKind> {
        self.context.own_class().map(|class| self.program.classes[class].kind)
    }

    fn in_server_code(&self) -> bool {
        matches!(self.own_class_kind(), Some(ClassKind::Server | ClassKind::Test))
    }
}

fn typed(kind: ExprKind, ty: Type, span: Span) -> Expr {
    Expr { kind, ty, span }
}

/// An expression whose mistake has been reported.
fn error(parts: Vec<Expr>, span: Span) -> Expr {
    typed(ExprKind::Error(parts), Type::Error, span)
}

fn array_of(element: Type) -> Type {
    if element == Type::Error { Type::Error } else { Type::Array(element.into()) }
}

/// Whether two types are the same, or might have been but for a mistake.
fn agree(left: &Type, right: &Type) -> bool {
    left == right || *left == Type::Error || *right == Type::Error
}
