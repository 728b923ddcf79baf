//! The state of lowering one piece of code, and the ways in which one begins.

use std::cell::RefCell;
use std::collections::HashMap;

use la_arena::{Arena, ArenaMap};

use super::Numbers;
use super::ir::{Code, Expr, ExprKind, Holds, Label, Point, PointKind, Stmt, Var, VarId, is_plain};
use crate::effects::{Effects, Precomputed};
use crate::program::{
    Body, ClassId, ClassKind, Function, FunctionId, Local, LocalId, LocalKind, Program, RecordId, Type,
};
use crate::source::{Sources, Span};

/// What all code of a program shares.
pub(super) struct Context<'a> {
    pub program: &'a Program,
    pub effects: &'a Effects,
    pub numbers: &'a Numbers,
    sources: &'a Sources,
    /// Whether a record's default differs from its blank value, once that is known.
    initialised: RefCell<ArenaMap<RecordId, bool>>,
    wait_lists: RefCell<HashMap<Vec<RecordId>, usize>>,
}

impl<'a> Context<'a> {
    pub fn new(program: &'a Program, effects: &'a Effects, sources: &'a Sources, numbers: &'a Numbers) -> Self {
        Context { program, effects, numbers, sources, initialised: RefCell::default(), wait_lists: RefCell::default() }
    }

    pub fn line(&self, span: Span) -> u32 {
        self.sources.file(span.file).line(span.start)
    }

    /// The value of a variable that is declared without one.
    pub fn default_value(&self, ty: &Type) -> Expr {
        match *ty {
            Type::Record(id) if self.is_initialised(id) => Expr::new(ExprKind::Initial(id), ty.clone(), 0),
            _ => Expr::new(ExprKind::Blank, ty.clone(), 0),
        }
    }

    fn is_initialised(&self, id: RecordId) -> bool {
        if let Some(&known) = self.initialised.borrow().get(id) {
            return known;
        }
        let initialised = self.program.records[id].fields.iter().any(|field| {
            field.initialiser.is_some() || matches!(field.ty, Type::Record(inner) if self.is_initialised(inner))
        });
        self.initialised.borrow_mut().insert(id, initialised);
        initialised
    }

    /// The value of a record's field that is left out.
    pub fn initial_field(&self, id: RecordId, place: usize) -> Expr {
        let field = &self.program.records[id].fields[place];
        match field.initialiser {
            Some(_) => Expr::new(ExprKind::Constant(Precomputed::Initialiser(id, place)), field.ty.clone(), 0),
            None => self.default_value(&field.ty),
        }
    }

    pub fn initial_fields(&self, id: RecordId) -> Option<Vec<Expr>> {
        let places = 0..self.program.records[id].fields.len();
        self.is_initialised(id).then(|| places.map(|place| self.initial_field(id, place)).collect())
    }

    /// The place of this set of messages among the program's wait lists.
    pub fn wait_list(&self, messages: &[RecordId]) -> usize {
        let mut lists = self.wait_lists.borrow_mut();
        let next = lists.len();
        *lists.entry(self.numbers.in_order(messages)).or_insert(next)
    }

    pub fn into_wait_lists(self) -> Vec<Vec<RecordId>> {
        let mut lists: Vec<_> = self.wait_lists.into_inner().into_iter().collect();
        lists.sort_by_key(|&(_, place)| place);
        lists.into_iter().map(|(list, _)| list).collect()
    }

    fn title(&self, class: Option<ClassId>, member: &str) -> String {
        match class.map(|class| &self.program.classes[class]) {
            Some(test) if test.kind == ClassKind::Test => format!("test {:?}", test.name.text),
            Some(class) => format!("{}.{member}", class.name.text),
            None => member.to_owned(),
        }
    }
}

/// Where `break` and `continue` go.
pub(super) struct Jumps {
    pub exit: Label,
    /// The block to leave for `continue`, if there is work to do before the next iteration.
    pub advance: Option<Label>,
    pub exit_used: bool,
    pub advance_used: bool,
}

pub(super) struct Builder<'a> {
    pub context: &'a Context<'a>,
    pub code: Code,
    /// The block being filled.
    pub out: Vec<Stmt>,
    /// The parameters and locals in scope.
    pub scope: Vec<VarId>,
    /// The operands that have been evaluated and are still needed.
    pub pending: Vec<VarId>,
    pub loops: Vec<Jumps>,
    source_locals: Option<&'a Arena<Local>>,
    locals: ArenaMap<LocalId, VarId>,
    labels: u32,
}

impl<'a> Builder<'a> {
    fn new(context: &'a Context<'a>, class: Option<ClassId>, title: String, span: Span, result: Type) -> Self {
        let (file, line, vars) = (span.file, context.line(span), Arena::new());
        Builder {
            context,
            code: Code { title, file, line, class, vars, parameters: vec![], result, body: vec![], points: vec![] },
            out: Vec::new(),
            scope: Vec::new(),
            pending: Vec::new(),
            loops: Vec::new(),
            source_locals: None,
            locals: ArenaMap::new(),
            labels: 0,
        }
    }

    pub fn function(context: &'a Context<'a>, id: FunctionId) -> Code {
        let function = &context.program.functions[id];
        let title = context.title(function.class, &function.name.text);
        let mut builder = Builder::new(context, function.class, title, function.name.span, function.result.clone());
        // A suspended call outlives whatever its caller lent it.
        builder.declare_parameters(function, !context.effects.suspends(id));
        builder.finish_with(Some(function))
    }

    /// The field initialisers of a class, and then its constructor.
    pub fn constructor(context: &'a Context<'a>, id: ClassId) -> Code {
        let class = &context.program.classes[id];
        let constructor = class.constructor.map(|constructor| &context.program.functions[constructor]);
        let span = constructor.map_or(class.name.span, |constructor| constructor.name.span);
        let mut builder = Builder::new(context, Some(id), context.title(Some(id), "constructor"), span, Type::Void);
        constructor.inspect(|constructor| builder.declare_parameters(constructor, true));
        // An initialiser may call a method that reads a later field, which has its default by then.
        for (place, field) in class.fields.iter().enumerate() {
            let default = context.default_value(&field.ty);
            if !matches!(default.kind, ExprKind::Blank) {
                builder.set_field(place, default);
            }
        }
        for (place, field) in class.fields.iter().enumerate() {
            if let Some(initialiser) = &field.initialiser {
                let value = builder.whole_expr(initialiser);
                builder.set_field(place, value);
            }
        }
        builder.finish_with(constructor)
    }

    /// Gives the `transient` fields of a class their first values, if it has any.
    pub fn transients(context: &'a Context<'a>, id: ClassId) -> Option<Code> {
        let class = &context.program.classes[id];
        let mut builder =
            Builder::new(context, Some(id), context.title(Some(id), "migrate"), class.name.span, Type::Void);
        for (place, field) in class.fields.iter().enumerate().filter(|(_, field)| field.transient) {
            let value = field.initialiser.as_ref().map(|initialiser| builder.whole_expr(initialiser));
            builder.set_field(place, value.unwrap_or_else(|| context.default_value(&field.ty)));
        }
        (!builder.out.is_empty()).then(|| builder.finish_with(None))
    }

    fn set_field(&mut self, place: usize, value: Expr) {
        let class = &self.context.program.classes[self.code.class.expect("only the code of a class has fields")];
        self.out.push(Stmt::Store(Expr::new(ExprKind::OwnField(place), class.fields[place].ty.clone(), 0), value));
    }

    pub fn constant(context: &'a Context<'a>, constant: Precomputed) -> Code {
        let ((owner, name), value) = (constant.names(context.program), constant.value(context.program));
        let title = owner.map_or_else(|| name.text.clone(), |owner| format!("{}.{}", owner.text, name.text));
        let mut builder = Builder::new(context, None, title, name.span, value.ty.clone());
        let value = builder.whole_expr(value);
        builder.out.push(Stmt::Return(Some(value)));
        builder.finish_with(None)
    }

    pub fn roots(context: &'a Context<'a>) -> Code {
        let mut builder = Builder::new(context, None, "the top level".to_owned(), Span::default(), Type::Void);
        context.program.roots.iter().for_each(|root| builder.discard(root));
        builder.finish_with(None)
    }

    fn declare_parameters(&mut self, function: &'a Function, may_borrow: bool) {
        self.source_locals = Some(&function.locals);
        for &parameter in &function.parameters {
            let var = if may_borrow { self.declare_borrowed(parameter) } else { self.declare(parameter) };
            if function.locals[parameter].kind == LocalKind::InoutParameter {
                self.code.vars[var].holds = Holds::Inout;
            }
            self.code.parameters.push(var);
        }
    }

    fn finish_with(mut self, function: Option<&Function>) -> Code {
        if let Some(Function { body: Body::Block(body), .. }) = function {
            self.stmts(&body.statements);
        }
        Code { body: self.out, ..self.code }
    }

    /// Brings a local into scope.
    pub fn declare(&mut self, id: LocalId) -> VarId {
        let local = self.source_local(id);
        let (name, ty, mutable) = (local.name.text.clone(), local.ty.clone(), local.kind == LocalKind::Variable);
        let var =
            self.code.vars.alloc(Var { name, is_temporary: false, ty, holds: Holds::Value, mutable, hoisted: false });
        self.locals.insert(id, var);
        self.scope.push(var);
        var
    }

    /// Brings a constant into scope that stands for a value kept elsewhere, unless copying it is as cheap.
    pub fn declare_borrowed(&mut self, id: LocalId) -> VarId {
        let var = self.declare(id);
        if !is_plain(&self.code.vars[var].ty) {
            self.code.vars[var].holds = Holds::Borrowed;
        }
        var
    }

    pub fn bind(&mut self, id: LocalId, value: Expr) -> VarId {
        let var = self.declare(id);
        if self.code.vars[var].is_constant() && self.is_borrowable(&value) {
            self.borrow(var, value);
        } else {
            self.out.push(Stmt::Let(var, value));
        }
        var
    }

    pub fn source_local(&self, id: LocalId) -> &'a Local {
        &self.source_locals.expect("only functions have locals")[id]
    }

    pub fn local(&self, id: LocalId) -> VarId {
        self.locals[id]
    }

    /// A temporary that no statement declares yet.
    pub fn fresh(&mut self, purpose: &str, ty: Type, holds: Holds) -> VarId {
        let (name, mutable) = (purpose.to_owned(), holds != Holds::Value);
        self.code.vars.alloc(Var { name, is_temporary: true, ty, holds, mutable, hoisted: false })
    }

    /// Evaluates an expression now, into a temporary.
    pub fn temporary(&mut self, purpose: &str, value: Expr) -> VarId {
        let var = self.fresh(purpose, value.ty.clone(), Holds::Value);
        self.out.push(Stmt::Let(var, value));
        var
    }

    pub fn mutable_temporary(&mut self, purpose: &str, value: Expr) -> VarId {
        let var = self.temporary(purpose, value);
        self.code.vars[var].mutable = true;
        var
    }

    pub fn var(&self, var: VarId) -> Expr {
        Expr::new(ExprKind::Var(var), self.code.vars[var].ty.clone(), 0)
    }

    pub fn take(&self, var: VarId) -> Expr {
        Expr::new(ExprKind::Take(var), self.code.vars[var].ty.clone(), 0)
    }

    pub fn set(&mut self, var: VarId, value: Expr) {
        self.out.push(Stmt::Store(self.var(var), value));
    }

    pub fn label(&mut self, purpose: &'static str) -> Label {
        self.labels += 1;
        Label { purpose, number: self.labels }
    }

    /// Adds a resume point that holds what is live now, and gives its number.
    pub fn point(&mut self, kind: PointKind, line: u32) -> u32 {
        self.code.points.push(Point { kind, line, locals: self.scope.clone(), operands: self.pending.clone() });
        self.code.points.len() as u32
    }

    /// Collects the statements that `fill` adds. What it declares or evaluates is no longer live afterwards.
    pub fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let (outer, scope) = (std::mem::take(&mut self.out), self.scope.len());
        let result = self.releasing(fill);
        self.scope.truncate(scope);
        (std::mem::replace(&mut self.out, outer), result)
    }

    /// Runs `lower`, whose result uses up the operands that it leaves pending.
    pub fn releasing<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let pending = self.pending.len();
        let result = lower(self);
        self.pending.truncate(pending);
        result
    }
}
