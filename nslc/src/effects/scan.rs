//! Builds the graph, in one walk over the program.

use la_arena::{Arena, ArenaMap};

use super::graph::{Action, Effect, Graph, Link, Site, Unit, UnitId, UnitKind};
use crate::program::{
    Body, Builtin, Change, Class, ClassId, ConstantId, Expr, ExprKind, FunctionId, InterfaceId, Method, Node, Program,
    Record, RecordId, Root, Stmt, StmtKind, Type,
};
use crate::source::Span;

pub(super) fn scan(program: &Program) -> Graph {
    let mut scanner = Scanner::new(program);
    for (id, function) in program.functions.iter() {
        if let Body::Block(block) = &function.body {
            block.statements.iter().for_each(|stmt| scanner.node(scanner.functions[id], Node::Stmt(stmt)));
        }
    }
    for (id, constant) in program.constants.iter() {
        scanner.node(scanner.constants[id], Node::Expr(&constant.value));
    }
    program.records.iter().for_each(|(id, record)| scanner.record(id, record));
    program.classes.iter().for_each(|(id, class)| scanner.class(id, class));
    let roots = scanner.units.alloc(Unit { kind: UnitKind::Roots, class: None, sites: Vec::new() });
    program.roots.iter().for_each(|root| scanner.node(roots, Node::Expr(root)));
    Graph { units: scanner.units }
}

struct Scanner<'a> {
    program: &'a Program,
    units: Arena<Unit>,
    functions: ArenaMap<FunctionId, UnitId>,
    constants: ArenaMap<ConstantId, UnitId>,
    births: ArenaMap<ClassId, UnitId>,
    signatures: ArenaMap<InterfaceId, Vec<UnitId>>,
    /// One for each field.
    record_tails: ArenaMap<RecordId, Vec<UnitId>>,
}

impl<'a> Scanner<'a> {
    fn new(program: &'a Program) -> Self {
        let mut units = Arena::new();
        let mut unit = |kind, class| units.alloc(Unit { kind, class, sites: Vec::new() });
        let functions = program.functions.iter().map(|(id, it)| (id, unit(UnitKind::Function(id), it.class))).collect();
        let constants = program.constants.iter().map(|(id, it)| (id, unit(UnitKind::Constant(id), it.class))).collect();
        let births = program.classes.iter().map(|(id, _)| (id, unit(UnitKind::Birth(id), Some(id)))).collect();
        let signatures = (program.interfaces.iter())
            .map(|(id, it)| (id, (0..it.methods.len()).map(|at| unit(UnitKind::Signature(id, at), None)).collect()))
            .collect();
        let record_tails = (program.records.iter())
            .map(|(id, it)| (id, it.fields.iter().map(|_| unit(UnitKind::RecordTail, None)).collect()))
            .collect();
        Scanner { program, units, functions, constants, births, signatures, record_tails }
    }

    fn record(&mut self, id: RecordId, record: &Record) {
        for (place, field) in record.fields.iter().enumerate() {
            let tail = self.record_tails[id][place];
            match &field.initialiser {
                Some(value) => self.separately(tail, UnitKind::RecordInitialiser(id, place), value),
                None => self.default_value(tail, field.name.span, &field.ty),
            }
            self.fill_record(tail, field.name.span, id, place + 1);
        }
    }

    fn class(&mut self, id: ClassId, class: &Class) {
        let birth = self.births[id];
        for (place, field) in class.fields.iter().enumerate() {
            match &field.initialiser {
                Some(value) if field.transient => {
                    self.separately(birth, UnitKind::TransientInitialiser(id, place), value);
                }
                Some(value) => self.node(birth, Node::Expr(value)),
                None => self.default_value(birth, field.name.span, &field.ty),
            }
        }
        if let Some(constructor) = class.constructor {
            self.link(
                birth,
                self.program.functions[constructor].name.span,
                Link::Evaluate,
                self.functions[constructor],
            );
        }
        for implementation in &class.implements {
            for (place, &method) in implementation.methods.iter().enumerate() {
                let Some(method) = method else { continue };
                let signature = self.signatures[implementation.interface][place];
                self.link(signature, self.program.functions[method].name.span, Link::Dispatch, self.functions[method]);
            }
        }
    }

    /// Makes a unit of its own for an initialiser that must be constant.
    fn separately(&mut self, user: UnitId, kind: UnitKind, value: &Expr) {
        let class = self.units[user].class;
        let unit = self.units.alloc(Unit { kind, class, sites: Vec::new() });
        self.link(user, value.span, Link::Evaluate, unit);
        self.node(unit, Node::Expr(value));
    }

    fn default_value(&mut self, unit: UnitId, span: Span, ty: &Type) {
        if let Type::Record(record) = ty {
            self.fill_record(unit, span, *record, 0);
        }
    }

    fn fill_record(&mut self, unit: UnitId, span: Span, record: RecordId, first_left_out: usize) {
        if let Some(&tail) = self.record_tails[record].get(first_left_out) {
            self.link(unit, span, Link::Evaluate, tail);
        }
    }

    fn node(&mut self, unit: UnitId, node: Node<'_>) {
        match node {
            Node::Stmt(stmt) => self.stmt(unit, stmt),
            Node::Expr(expr) => self.expr(unit, expr),
        }
        node.children(&mut |child| self.node(unit, child));
    }

    fn stmt(&mut self, unit: UnitId, stmt: &Stmt) {
        let span = stmt.span;
        let in_class = self.units[unit].class.is_some();
        match &stmt.kind {
            StmtKind::Declare(local, None) => {
                if let UnitKind::Function(function) = self.units[unit].kind {
                    self.default_value(unit, span, &self.program.functions[function].locals[*local].ty);
                }
            }
            StmtKind::Assign { target, .. } => self.change(unit, target),
            StmtKind::Yield(_) => self.effect(unit, span, Effect::Suspend),
            StmtKind::Emit { to: Some(_), .. } => self.effect(unit, span, Effect::EmitTo),
            StmtKind::Emit { to: None, .. } => self.effect(unit, span, Effect::Emit),
            // Outside a class these are errors already, and the callers are not to blame.
            StmtKind::Wait { .. } | StmtKind::Migrate { .. } if in_class => self.effect(unit, span, Effect::Suspend),
            StmtKind::Quit if in_class => self.effect(unit, span, Effect::Quit),
            StmtKind::Receive { .. } if in_class => {
                let keyword = Span { end: span.end.min(span.start + "receive".len() as u32), ..span };
                self.effect(unit, keyword, Effect::Receive);
            }
            _ => {}
        }
    }

    fn expr(&mut self, unit: UnitId, expr: &Expr) {
        let span = expr.span;
        match &expr.kind {
            ExprKind::OwnField(field) if self.is_private(unit, *field) => {
                self.effect(unit, span, Effect::Private(*field))
            }
            ExprKind::Previous => self.effect(unit, span, Effect::Previous),
            ExprKind::Constant(constant) => self.link(unit, span, Link::Read, self.constants[*constant]),
            ExprKind::Record(record, given) => self.fill_record(unit, span, *record, given.len()),
            ExprKind::Call(function, _) => self.link(unit, span, Link::Call, self.functions[*function]),
            ExprKind::CallThrough { method, .. } => self.link(unit, span, Link::Through, self.method(*method)),
            ExprKind::Await { method, .. } => {
                self.effect(unit, span, Effect::Suspend);
                self.link(unit, span, Link::Await, self.method(*method));
            }
            ExprKind::New(class, _) => {
                self.effect(unit, span, Effect::New(*class));
                self.link(unit, span, Link::Evaluate, self.births[*class]);
            }
            ExprKind::Inout(place) => self.change(unit, place),
            ExprKind::Change { place, change, .. } => {
                self.change(unit, place);
                if *change == Change::Shuffle {
                    self.effect(unit, span, Effect::Random);
                }
            }
            ExprKind::Builtin(builtin, _) => {
                if let Some(effect) = self.builtin_effect(unit, *builtin) {
                    self.effect(unit, span, effect);
                }
            }
            _ => {}
        }
    }

    /// A built-in that is out of its place is an error already, and has no effect here.
    fn builtin_effect(&self, unit: UnitId, builtin: Builtin) -> Option<Effect> {
        let unit = &self.units[unit];
        match builtin {
            Builtin::Frame => Some(Effect::Frame),
            Builtin::Region => Some(Effect::Region),
            Builtin::Draw(_) => Some(Effect::Draw),
            Builtin::Rand => Some(Effect::Random),
            Builtin::Send => Some(Effect::Send),
            Builtin::Print => Some(Effect::Print),
            Builtin::Watch if unit.class.is_some() => Some(Effect::Watch),
            Builtin::Player(_) if unit.is_server_code(self.program) => Some(Effect::Player),
            _ => None,
        }
    }

    fn is_private(&self, unit: UnitId, field: usize) -> bool {
        self.units[unit].class.is_some_and(|class| !self.program.classes[class].fields[field].public)
    }

    fn method(&self, method: Method) -> UnitId {
        match method {
            Method::Class(function) => self.functions[function],
            Method::Interface(interface, place) => self.signatures[interface][place],
        }
    }

    fn change(&mut self, unit: UnitId, place: &Expr) {
        if let Some(Root::OwnField(field)) = place.place_root() {
            self.effect(unit, place.span, Effect::Write(field));
        }
    }

    fn effect(&mut self, unit: UnitId, span: Span, effect: Effect) {
        self.units[unit].sites.push(Site { span, action: Action::Effect(effect) });
    }

    fn link(&mut self, unit: UnitId, span: Span, link: Link, target: UnitId) {
        self.units[unit].sites.push(Site { span, action: Action::Use(link, target) });
    }
}
