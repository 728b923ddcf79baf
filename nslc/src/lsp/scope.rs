//! What code at one place can name.

use std::cmp::Reverse;

use super::analysis::Analysis;
use super::builtins::{self, Entry};
use crate::program::{Block, Body, ClassId, ClassKind, Function, LocalId, Meaning, Node, Origin, Stmt, StmtKind, Type};
use crate::resolve::NAMED_TYPES;
use crate::source::Span;
use crate::syntax::ast::ItemKind;

/// Names with their meanings, each before any that it hides.
pub type Candidates<'a> = Vec<(&'a str, Meaning)>;

pub struct Scope<'a> {
    analysis: &'a Analysis,
    at: Span,
    function: Option<(&'a Function, &'a Block)>,
    class: Option<ClassId>,
}

impl<'a> Scope<'a> {
    pub fn new(analysis: &'a Analysis, at: Span) -> Scope<'a> {
        let function = analysis.program().functions.values().find_map(|function| match &function.body {
            Body::Block(body) if holds(body.span, at) => Some((function, body)),
            _ => None,
        });
        let mut items = analysis.checked.files.iter().flat_map(|file| &file.tree.items);
        let written = items.find_map(|item| match &item.kind {
            ItemKind::Class(class) if holds(item.span, at) => match analysis.names.get(&class.name.span)? {
                Meaning::Type(Type::Class(id)) => Some(*id),
                _ => None,
            },
            _ => None,
        });
        Scope { analysis, at, function, class: function.and_then(|(function, _)| function.class).or(written) }
    }

    pub fn is_in_function(&self) -> bool {
        self.function.is_some()
    }

    /// Everything that a bare name can mean.
    pub fn names(&self) -> Candidates<'a> {
        let mut names = self.named(self.locals().into_iter().rev());
        names.extend(self.class.into_iter().flat_map(|class| self.of_own_object(&Type::Class(class))));
        names.extend(self.globals());
        let tables = [
            (builtins::NUMBERS, true),
            (builtins::FUNCTIONS, true),
            (builtins::DRAW_FUNCTIONS, self.may_draw()),
            (builtins::SERVER_FUNCTIONS, self.is_server_code()),
            (builtins::TEST_FUNCTIONS, self.class_kind() == Some(ClassKind::Test)),
        ];
        names.extend(
            tables.into_iter().filter(|(_, allowed)| *allowed).flat_map(|(it, _)| built_in(it, Meaning::BuiltIn)),
        );
        names
    }

    /// Whether the code is a `draw` block, or a function that one could call.
    fn may_draw(&self) -> bool {
        let program = self.analysis.program();
        let class = self.class.map(|class| &program.classes[class]);
        let mut started = class.into_iter().flat_map(|class| class.execute.into_iter().chain(class.constructor));
        let is_started = |function: &Function| started.any(|id| std::ptr::eq(&program.functions[id], function));
        !self.is_server_code() && self.function.map(|(function, _)| function).map(is_started) == Some(false)
    }

    pub fn types(&self) -> Candidates<'a> {
        self.globals().into_iter().filter(|(_, it)| matches!(it, Meaning::Type(_) | Meaning::Alias(_))).collect()
    }

    pub fn of_own_object(&self, owner: &Type) -> Candidates<'a> {
        self.named(self.analysis.parts(owner).chain(self.methods(owner)).chain(self.constants(owner)))
    }

    pub fn of_type(&self, owner: &Type) -> Candidates<'a> {
        match owner {
            Type::Enum(_) => self.named(self.analysis.parts(owner)),
            _ => self.named(self.constants(owner)),
        }
    }

    pub fn of_value(&self, owner: &Type) -> Candidates<'a> {
        let analysis = self.analysis;
        let is_in_reach = |member: &Meaning| match *member {
            Meaning::Part(_, place) => analysis.fields(owner).get(place).is_some_and(|field| field.public),
            Meaning::Function(id) if !analysis.checked.effects.is_read_only(id) => false,
            _ => self.is_server_code() || !analysis.is_server_only(member),
        };
        let mut members = self.named(analysis.parts(owner).chain(self.methods(owner)).filter(is_in_reach));
        members.extend(owner.built_in_parts().iter().copied().zip(analysis.parts(owner)));
        members.extend(built_in(builtins::methods(owner), Meaning::BuiltInMethod(owner.clone())));
        members
    }

    fn globals(&self) -> Candidates<'a> {
        let mut globals = self.analysis.globals();
        globals.sort_by_key(|global| Reverse(self.analysis.declaration(global).map(|name| name.origin)));
        let mut globals = self.named(globals);
        globals.extend(NAMED_TYPES.map(|(name, ty)| (name, Meaning::Type(ty))));
        globals
    }

    fn methods(&self, owner: &Type) -> Vec<Meaning> {
        let program = self.analysis.program();
        match *owner {
            Type::Class(id) => program.classes[id].methods.iter().copied().map(Meaning::Function).collect(),
            Type::Interface(id) => {
                (0..program.interfaces[id].methods.len()).map(|at| Meaning::Signature(id, at)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn constants(&self, owner: &Type) -> Vec<Meaning> {
        let constants = self.analysis.program().constants.iter();
        let own = constants.filter(|(_, constant)| constant.class.map(Type::Class).as_ref() == Some(owner));
        own.map(|(id, _)| Meaning::Constant(id)).collect()
    }

    /// Leaves out the insides of the standard modules.
    fn named(&self, meanings: impl IntoIterator<Item = Meaning>) -> Candidates<'a> {
        let named = meanings.into_iter().filter_map(|meaning| Some((self.analysis.declaration(&meaning)?, meaning)));
        named
            .filter(|(name, _)| name.origin != Origin::Standard || !name.text.starts_with('_'))
            .map(|(name, meaning)| (name.text.as_str(), meaning))
            .collect()
    }

    fn class_kind(&self) -> Option<ClassKind> {
        self.class.map(|class| self.analysis.program().classes[class].kind)
    }

    fn is_server_code(&self) -> bool {
        matches!(self.class_kind(), Some(ClassKind::Server | ClassKind::Test))
    }

    /// In order of declaration.
    fn locals(&self) -> Vec<Meaning> {
        let Some((function, body)) = self.function else { return Vec::new() };
        let mut locals = function.parameters.clone();
        self.add_declared(&body.statements, &mut locals);
        body.walk(&mut |node| {
            if let Node::Stmt(statement) = node {
                self.add_opened_by(statement, &mut locals);
            }
        });
        let mut spans: Vec<_> = locals.into_iter().map(|local| function.locals[local].name.span).collect();
        spans.sort();
        spans.into_iter().map(Meaning::Local).collect()
    }

    /// Adds the locals that one list of statements has declared by the time it comes to the place.
    fn add_declared(&self, statements: &[Stmt], locals: &mut Vec<LocalId>) {
        let Some((function, _)) = self.function else { return };
        for statement in statements {
            let (local, end) = match statement.kind {
                StmtKind::Declare(local, Some(ref value)) => (local, value.span.end),
                StmtKind::Declare(local, None) | StmtKind::Wait { binding: Some(local), .. } => {
                    (local, function.locals[local].name.span.end)
                }
                _ => continue,
            };
            locals.extend((end <= self.at.start).then_some(local));
        }
    }

    /// Adds the locals of a statement's header and block, if the place is inside them.
    fn add_opened_by(&self, statement: &Stmt, locals: &mut Vec<LocalId>) {
        let mut blocks: Vec<(&Block, [Option<LocalId>; 2])> = Vec::new();
        let plain = |block| (block, [None; 2]);
        match &statement.kind {
            _ if !holds(statement.span, self.at) => {}
            StmtKind::Block(block) => blocks.push(plain(block)),
            StmtKind::If { arms, otherwise } => {
                blocks.extend(arms.iter().map(|arm| &arm.1).chain(otherwise).map(plain))
            }
            StmtKind::Switch { cases, default, .. } => {
                blocks.extend(cases.iter().map(|case| &case.1).chain(default).map(plain));
            }
            StmtKind::Loop { start, body, .. } => {
                self.add_declared(start, locals);
                blocks.push(plain(body));
            }
            StmtKind::ForRange { variable, body, .. } => blocks.push((body, [Some(*variable), None])),
            StmtKind::ForEach { key, value, body, .. } => blocks.push((body, [*key, Some(*value)])),
            StmtKind::Try { body, handlers, catch_all } => {
                blocks.extend(handlers.iter().map(|handler| (&handler.body, [handler.binding, None])));
                blocks.extend(catch_all.iter().chain([body]).map(plain));
            }
            StmtKind::Receive { handlers, otherwise, .. } => {
                blocks.extend(handlers.iter().map(|handler| (&handler.body, [handler.binding, None])));
                blocks.extend(otherwise.iter().map(plain));
            }
            _ => {}
        }
        for (block, bound) in blocks.into_iter().filter(|(block, _)| holds(block.span, self.at)) {
            locals.extend(bound.into_iter().flatten());
            self.add_declared(&block.statements, locals);
        }
    }
}

fn built_in(entries: &'static [Entry], meaning: Meaning) -> Candidates<'static> {
    entries.iter().map(|entry| (builtins::name(entry), meaning.clone())).collect()
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start < inner.end && inner.start < outer.end
}
