//! Finds the fields and methods that some code reaches through a reference.
//!
//! Only those fields are copied for readers at the end of a frame, and they lie close together there.

use std::collections::HashSet;

use la_arena::ArenaMap;

use crate::program::{
    Body, Builtin, ClassId, ExprKind, FunctionId, Implementation, InterfaceId, Method, Node, PlayerFunction, Program,
    StmtKind, Type,
};

#[derive(Debug, Default)]
pub struct Exposed {
    pub fields: HashSet<(ClassId, usize)>,
    pub methods: HashSet<FunctionId>,
    pub interface_fields: HashSet<(InterfaceId, usize)>,
    pub interface_methods: HashSet<(InterfaceId, usize)>,
    /// The methods that some code awaits, in the order of their first use.
    pub awaited: Vec<Method>,
    /// Whether anything can pass between regions.
    pub travels: bool,
    /// Each class that implements an interface, and the place of that among its implementations.
    pub implementers: ArenaMap<InterfaceId, Vec<(ClassId, usize)>>,
}

impl Exposed {
    pub(super) fn of(program: &Program) -> Exposed {
        let mut exposed = Exposed::default();
        let (mut methods, mut awaited) = (Vec::new(), HashSet::new());
        walk_program(program, &mut |node| {
            exposed.travels |= travels(node);
            let Node::Expr(expr) = node else { return };
            match &expr.kind {
                ExprKind::ReadField(target, field) => match target.ty {
                    Type::Class(class) => drop(exposed.fields.insert((class, *field))),
                    Type::Interface(interface) => drop(exposed.interface_fields.insert((interface, *field))),
                    _ => unreachable!("only classes and interfaces have fields to read"),
                },
                &(ExprKind::CallThrough { method, .. } | ExprKind::Await { method, .. }) => {
                    match method {
                        Method::Class(method) => methods.push(method),
                        Method::Interface(interface, method) => {
                            exposed.interface_methods.insert((interface, method));
                        }
                    }
                    if matches!(expr.kind, ExprKind::Await { .. }) && awaited.insert(method) {
                        exposed.awaited.push(method);
                    }
                }
                _ => {}
            }
        });
        exposed.follow_interfaces(program, &mut methods);
        exposed.follow_methods(program, methods);
        exposed
    }

    /// Each class that implements an interface, and how.
    pub fn implementations<'a>(
        &'a self,
        program: &'a Program,
        id: InterfaceId,
    ) -> impl Iterator<Item = (ClassId, &'a Implementation)> {
        self.implementers[id].iter().map(|&(class, place)| (class, &program.classes[class].implements[place]))
    }

    fn follow_interfaces(&mut self, program: &Program, methods: &mut Vec<FunctionId>) {
        self.implementers = program.interfaces.iter().map(|(id, _)| (id, Vec::new())).collect();
        for (id, class) in program.classes.iter() {
            for (place, implementation) in class.implements.iter().enumerate() {
                let interface = implementation.interface;
                self.implementers[interface].push((id, place));
                for (member, &field) in implementation.fields.iter().enumerate() {
                    let used = self.interface_fields.contains(&(interface, member));
                    self.fields.extend(field.filter(|_| used).map(|field| (id, field)));
                }
                for (member, &method) in implementation.methods.iter().enumerate() {
                    methods.extend(method.filter(|_| self.interface_methods.contains(&(interface, member))));
                }
            }
        }
    }

    fn follow_methods(&mut self, program: &Program, mut methods: Vec<FunctionId>) {
        while let Some(id) = methods.pop() {
            let method = &program.functions[id];
            let (Some(class), Body::Block(body)) = (method.class, &method.body) else { continue };
            if self.methods.insert(id) {
                body.walk(&mut |node| match node {
                    Node::Expr(expr) => match expr.kind {
                        ExprKind::OwnField(field) => drop(self.fields.insert((class, field))),
                        ExprKind::Call(callee, _) => methods.push(callee),
                        _ => {}
                    },
                    Node::Stmt(_) => {}
                });
            }
        }
    }
}

fn travels(node: Node<'_>) -> bool {
    match node {
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Migrate { .. }),
        Node::Expr(expr) => {
            matches!(
                expr.kind,
                ExprKind::Await { .. } | ExprKind::Builtin(Builtin::Player(PlayerFunction::Transfer), _)
            )
        }
    }
}

fn walk_program<'a>(program: &'a Program, visit: &mut impl FnMut(Node<'a>)) {
    for function in program.functions.values() {
        if let Body::Block(body) = &function.body {
            body.walk(visit);
        }
    }
    let record_fields = program.records.values().flat_map(|record| &record.fields);
    let fields = record_fields.chain(program.classes.values().flat_map(|class| &class.fields));
    let values = fields.filter_map(|field| field.initialiser.as_ref()).chain(&program.roots);
    let values = values.chain(program.constants.values().map(|constant| &constant.value));
    values.for_each(|value| Node::Expr(value).walk(visit));
}
